"""The neuron's panel: its settings, and a line of the user's own."""

import math
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from mark1.console.panel import Data, action
from mark1.console.textbook import datasets
from mark1.console.textbook.demonstration import FEW, Demonstration
from mark1.console.textbook.neuron_history import NeuronHistory, settings_of
from mark1.console.textbook.panel import Along, Number, TextbookPanel, Word
from mark1.errors import InputError
from mark1.textbook.scenario import PASSES

NO_NEXT_MISTAKE = {
    "converged": "The neuron makes no more mistakes in this run.",
    "cycle": "The run ends at its cycle. From there, the same mistakes would come round for ever.",
    "limit": "The run stops at its limit before the next mistake.",
}


class NeuronPanel(TextbookPanel):
    HISTORY = NeuronHistory
    STRIDES = ("example", "update", "pass")
    DATASETS = datasets.FOR_NEURON

    def _settings(self) -> Data:
        settings = settings_of(self.demonstration)
        shown = settings.model_dump(include={"rate", "form", "bias", "order", "products", "a_units"})
        return shown | {"fromZero": not any(settings.start.weights) and not settings.start.bias}

    def _usual_speed(self) -> float:
        count = len(self.demonstration.examples)
        return 3 if count <= FEW else 30 if count <= 100 else 300

    def _change(self, demonstration: Demonstration) -> None:
        """Drop any limit on updates: it marked a moment of the old training."""
        limited = settings_of(demonstration).updates is not None
        super()._change(demonstration.with_settings(updates=None) if limited else demonstration)

    @action
    def mistake(self) -> None:
        following = self.history.next_stop(self.moment, "update", back=False)
        if following == self.moment or "update" not in self.history.strides_ending(following):
            raise InputError(self.demonstration.problem or NO_NEXT_MISTAKE[self.history.ended_by or "limit"])
        self._stop_at(following)

    @action
    def set(self, key: Literal["rate", "form", "bias", "order", "start"], value: Word) -> str:
        other_weights = {"start": None} if key == "bias" else {}
        self._change(self.demonstration.with_settings(**other_weights | {key: value}))
        return "the change of a setting"

    @action
    def add_inputs(self, products: bool, a_units: Number) -> str:
        self._change(self.demonstration.with_settings(start=None, products=products, a_units=a_units))
        return "the change of inputs"

    @action
    def train_longer(self) -> str:
        settings = settings_of(self.demonstration)
        if settings.updates is not None:
            return self._go_on_with(updates=None)
        return self._go_on_with(passes=min(PASSES, 4 * settings.passes))

    @action
    def try_line(self, across: Along, up: Along, angle: Annotated[float, Field(ge=-100, le=100)]) -> str:
        """Start from the line through a place, with its positive side toward an angle in radians."""
        history, window = self.history, self.demonstration.window
        if not isinstance(history, NeuronHistory):
            raise InputError(self.demonstration.problem)
        length = math.hypot(*history.weights_at(self.moment)[: len(window.plane.origin)]) or 1
        w, bias = window.weights_of_line(np.array([across, up]), angle, length)
        start = {"weights": [*w.tolist(), *[0] * len(history.added)], "bias": bias if history.settings.bias else 0}
        self._playing = False
        self.restore((self.demonstration.with_settings(start=start, updates=None), 0))
        return "your line"
