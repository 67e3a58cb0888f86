"""What a saved demonstration says beyond its scenario, so that it reopens as it was and can go on.

A scenario that is saved before the end has a limit that stops `mark1 run` at the weights shown. The note holds
the limit that the panel had, which the panel takes again.
"""

from dataclasses import replace
from typing import Annotated, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from mark1.console.panel import Data
from mark1.console.textbook.demonstration import Demonstration
from mark1.console.textbook.history import NOTHING_CHOSEN, Choice
from mark1.textbook.network_training import longer, with_defaults
from mark1.textbook.scenario import PASSES, NetworkScenario

LIMIT_KEYS = {"neuron": "updates", "mlp": "passes"}
Span = Annotated[float, Field(gt=0)]


class Note(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, defer_build=True)

    moment: Annotated[float, Field(ge=0, lt=1e18)] = 0
    stop: int | None = None  # the limit that stops a run at the moment
    limit: Annotated[int, Field(ge=0, le=PASSES)] | None = None  # the panel's own
    low: tuple[float, float] | None = None  # of the window
    span: tuple[Span, Span] | None = None
    choice: Choice = NOTHING_CHOSEN

    @classmethod
    def of(cls, demonstration: Demonstration, moment: float, stop: int | None, choice: Choice) -> Self:
        low, span = (tuple(pair.tolist()) for pair in (demonstration.window.low, demonstration.window.span))
        limit = _limit(demonstration)
        return cls.model_construct(moment=float(moment), stop=stop, limit=limit, low=low, span=span, choice=choice)

    @classmethod
    def read(cls, written: Data, opened: Demonstration) -> "Note":
        """A damaged note is ignored."""
        try:
            note = cls.model_validate(written)
        except ValidationError:
            return cls()
        cut_short = written.get("whole") is False and not written.get("typed")
        return note._as_of_0_2(opened) if cut_short and "limit" not in written else note

    def applied_to(self, opened: Demonstration) -> Demonstration:
        """With its own limit and window, unless the scenario has since been edited so that they do not fit."""
        scenario = opened.scenario
        if self.stop is not None and self.stop == _limit(opened):
            settings = getattr(scenario, scenario.model).model_copy(update={LIMIT_KEYS[scenario.model]: self.limit})
            opened = replace(opened, scenario=scenario.model_copy(update={scenario.model: settings}))
        if self.low and self.span:
            framed = replace(opened, window=replace(opened.window, low=np.array(self.low), span=np.array(self.span)))
            if (abs(framed.places - 0.5) < 0.51).all():
                return framed
        return opened

    def _as_of_0_2(self, opened: Demonstration) -> Self:
        """Release 0.2.0 did not note the panel's own limit, so the usual one is taken, or else a longer one."""
        stop = _limit(opened)
        if stop is None or not isinstance(opened.scenario, NetworkScenario):
            return self.model_copy(update={"stop": stop})
        usual = with_defaults(opened.scenario, opened.training, passes=None).passes
        limit = None if usual and stop < usual else longer(stop)
        return self.model_copy(update={"stop": stop, "limit": limit, "moment": stop + self.moment % 1})


def _limit(demonstration: Demonstration) -> int | None:
    scenario = demonstration.scenario
    limit: int | None = getattr(getattr(scenario, scenario.model), LIMIT_KEYS[scenario.model])
    return limit
