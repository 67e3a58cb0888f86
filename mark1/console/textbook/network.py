"""The network's panel: its settings, the drawn curve, and the choice of what is followed."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from mark1.console.panel import Data, action
from mark1.console.textbook import datasets
from mark1.console.textbook.network_history import LONG_STRIDE, NetworkHistory, scenario_of
from mark1.console.textbook.panel import Along, Number, State, TextbookPanel, Word
from mark1.errors import InputError
from mark1.scenario.textbook import PASSES


class NetworkPanel(TextbookPanel):
    HISTORY = NetworkHistory
    STRIDES = ("stage", "pass", f"{LONG_STRIDE} passes")
    DATASETS = datasets.FOR_NETWORK

    def _settings(self) -> Data:
        settings = scenario_of(self.demonstration).mlp
        shown = settings.model_dump(include={"hidden", "activation", "method", "rate"})
        return shown | {"usedRate": self.history.trainer.rate if isinstance(self.history, NetworkHistory) else None}

    def _usual_speed(self) -> float:
        return 30 if self.demonstration.examples.classes else 300

    def restore(self, state: State) -> None:
        before = getattr(self, "history", None)
        super().restore(state)
        if isinstance(before, NetworkHistory) and isinstance(self.history, NetworkHistory):
            self.history.followed = before.followed

    @action
    def mistake(self) -> None:
        raise InputError("A network learns from every example at each step, and not from its mistakes alone.")

    @action
    def set(self, key: Literal["hidden", "activation", "method", "rate"], value: Word) -> str:
        changes: Data = {key: value}
        if key == "hidden":
            changes = {"hidden": value.split(",") if "," in value else value, "start": None}
        self._change(self.demonstration.with_settings(**changes))
        return "the change of a setting"

    @action
    def train_longer(self) -> str:
        limit = self.history.trainer.limit if isinstance(self.history, NetworkHistory) else 0
        return self._go_on_with(passes=min(PASSES, max(3000, 3 * limit)))

    @action
    def draw_curve(self, places: Annotated[list[Along], Field(min_length=2, max_length=2000)]) -> str:
        """Redraw the target under a stroke, whose places are given across and up in turn."""
        self._change(self.demonstration.with_stroke(np.array(places[: len(places) // 2 * 2]).reshape(-1, 2)))
        return "the stroke"

    @action
    def follow(self, point: Number | None, unit: Number) -> None:
        """Choose the example and the unit whose numbers are written out."""
        if isinstance(self.history, NetworkHistory):
            self.history.followed = point, unit
            self._go(self._wanted)
