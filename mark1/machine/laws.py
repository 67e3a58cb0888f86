"""The laws of drift: how shafts move by themselves between two events.

All of them are assumptions. Decay and creep have a closed form. `retention.py` has fading along a measured curve. A
user's law is a function of the shafts and a time, which gives each shaft's movement in that time, by cause.
"""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mark1.arrays import Array, Bools, Floats, Ints
from mark1.errors import PartError, quoted
from mark1.machine import custom
from mark1.scenario.machine import Potentiometers

Seconds = Array | float
Which = Ints | slice  # some of the shafts
ALL = slice(None)
MACHINE_CAUSES = ("commanded", "motor_error", "stops", "faults", "reset")  # the ledger's terms that no law may use


@dataclass(frozen=True)
class Shafts:
    """The shafts at the last event. Each field has a number for every shaft."""

    position: Floats
    speed: Floats  # at which its motor turns it until the next event; 0 at rest
    idle_s: Floats  # since its motor last ran, or it was last turned
    when_driven: Floats  # its position at that time
    normal: Floats  # a standard normal deviate that it keeps for life, to give shafts a spread


Law = Callable[[Shafts, Any], Mapping[str, Floats]]


def log_normal(spread: float, normal: Floats) -> Floats:
    """Factors that are never negative, with a mean of 1 and a standard deviation of `spread`."""
    sigma = math.sqrt(math.log1p(spread**2))
    factors: Floats = np.exp(sigma * normal - sigma**2 / 2)
    return factors


def reach(seconds: Seconds, decay_time: Seconds | None) -> Seconds:
    """How far a shaft gets in that time for each unit of its first velocity: decay slows it as it goes."""
    return seconds if decay_time is None else -decay_time * np.expm1(-seconds / decay_time)


def drift_velocity(position: Floats, push: Floats, leak: Floats) -> Floats:
    """Each shaft's velocity. `push` is its creep plus its motor's speed, and `leak` is 1 / its decay time."""
    return push - position * leak


class DecayAndCreep:
    """dv/dt = speed + creep − v / decay_time, in closed form. A shaft that is not `free` does neither."""

    def __init__(self, settings: Potentiometers, creep_normal: Floats, decay_normal: Floats, free: Bools) -> None:
        self.creep = free * (settings.creep + settings.creep_spread * creep_normal)
        self.decay_time: Seconds | None = settings.decay_time
        self.leak = self._mean_leak = free / (settings.decay_time or math.inf)
        if settings.decay_time and settings.decay_spread:
            self.decay_time = settings.decay_time * log_normal(settings.decay_spread, decay_normal)
            self.leak = free / self.decay_time

    def reach(self, seconds: Seconds, shafts: Which = ALL) -> Seconds:
        own = self.decay_time
        return reach(seconds, own[shafts] if isinstance(own, np.ndarray) else own)

    def area(self, position: Floats, velocity: Floats, seconds: Floats) -> Floats:
        """The area under each shaft's curve of position against time. Decay takes a fixed share of it.

        It is the total over some intervals, and the first two arrays are intervals × shafts.
        """
        if self.decay_time is None:
            return np.zeros(len(self.leak))  # nothing depends on it
        lengths = seconds[:, None]
        lag = self.decay_time * (lengths - reach(lengths, self.decay_time))
        area: Floats = seconds @ position + (lag[:, 0] @ velocity if lag.shape[1] == 1 else (lag * velocity).sum(0))
        return area

    def causes(self, area: Floats, seconds: Seconds) -> dict[str, Floats]:
        causes = {"creep": self.creep * seconds, "decay": -self._mean_leak * area}
        if self.leak is not self._mean_leak:
            causes["decay_spread"] = (self._mean_leak - self.leak) * area
        return causes


class CustomLaw:
    """A law from the user's own code, with whatever it returns checked."""

    def __init__(self, law: Law, settings: Potentiometers) -> None:
        self.on_top = bool(settings.decay_time or settings.retention)
        # Decay takes the same share of `when_driven` as of the position. Writes of many ages do not.
        self._scaled = ("position", "speed") if settings.retention else ("position", "speed", "when_driven")
        self.law, self.name = law, f"the law {quoted(custom.name_of(law))}"
        self._tried_s = 0.0  # the longest time over which it has been seen to move shafts soundly

    def __call__(self, shafts: Shafts, seconds: float) -> dict[str, Floats]:
        causes = self._checked(shafts, seconds)
        if seconds > 2 * self._tried_s and any(each.any() for each in causes.values()):
            self._try_out(shafts, seconds, causes)
            self._tried_s = seconds
        return causes

    def _try_out(self, shafts: Shafts, seconds: float, causes: dict[str, Floats]) -> None:
        """Refuse a law whose effect would depend on how often it is asked, and so on events that are unrelated."""

        def gives(factor: float) -> bool:
            scaled = {name: factor * getattr(shafts, name) for name in self._scaled}
            again = self._checked(replace(shafts, **scaled), seconds)
            return again.keys() == causes.keys() and all(np.allclose(again[key], factor * causes[key]) for key in again)

        if not gives(1):
            raise PartError(
                f"{self.name} gave two answers for the same shafts and time. For a spread use shafts.normal, "
                "and for a random walk, recurring jolts."
            )
        if self.on_top and not gives(0.5):
            raise PartError(
                f"{self.name} does not move a weight in proportion to its position, so it cannot be combined with "
                "decay_time or retention. Remove those, and write their effect into your law."
            )

    def _checked(self, shafts: Shafts, seconds: float) -> dict[str, Floats]:
        own = Shafts(*(field.copy() for field in vars(shafts).values()))  # which it may change without harm
        causes = custom.call(self.name, self.law, own, seconds)
        if not isinstance(causes, Mapping):
            example = '{"drift": movements}'
            raise PartError(f"{self.name} returned a {type(causes).__name__}. Return a dict, such as {example}.")
        for cause in causes:
            if cause in MACHINE_CAUSES or not (isinstance(cause, str) and re.fullmatch(r"\w[\w -]{0,39}", cause)):
                taken = ", ".join(MACHINE_CAUSES)
                raise PartError(f"{self.name} names a cause {quoted(cause)}. Use a word or two, other than {taken}.")
        count = len(shafts.position)
        return {cause: custom.numbers(self.name, each, count, "shaft", 1e15) for cause, each in causes.items()}
