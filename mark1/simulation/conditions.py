"""The conditions under which a step is performed: the settings in force, and what earlier steps have left."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple

from pydantic import ValidationError

from mark1.arrays import Light
from mark1.errors import InputError, Key, quoted
from mark1.scenario.machine import Machine, Pace
from mark1.scenario.reader import explain
from mark1.scenario.steps import Training
from mark1.scenario.values import spelling
from mark1.scenario.vary import Vary

SETTABLE = ("machine", "operator", "training", "cards.vary")
LESSONS_KEPT = 50


class HandCard(NamedTuple):
    """A card that is shown by hand."""

    light: Light
    number: int  # its class, or NO_CLASS


@dataclass(frozen=True, eq=False)
class Conditions:
    machine: Machine
    operator: Pace
    training: Training
    vary: Vary

    auto_gain: bool = False  # whether the gain is found as the machine runs, so that `machine` does not have it
    card_is_up: bool = False
    hand_card: HandCard | None = None  # the last one, until it is taught
    lessons: tuple[HandCard, ...] = ()  # the last cards that were taught by hand
    tested: bool = False
    first_deck: str | None = None  # that was trained on
    spontaneous: bool = False  # whether the weights come from learning with no teacher
    ever_spontaneous: bool = False

    def with_setting(self, name: str, value: Any, key: Key) -> "Conditions":
        """The conditions after a `set` step's dotted key is given a value. A refusal blames `key`."""
        parts = [spelling(part) for part in name.split(".")]
        sets_gain = parts == ["machine", "response", "gain"]
        if sets_gain and spelling(str(value)) == "auto":
            return replace(self, auto_gain=True)
        if parts[:2] == ["cards", "vary"]:
            parts = parts[1:]
        elif parts[0] not in SETTABLE:
            raise InputError(f"{quoted(name)} cannot be set. Keys start with {', '.join(SETTABLE)}.", key)
        try:
            changed = {parts[0]: getattr(self, parts[0]).changed(parts[1:], value)}
            return replace(self, auto_gain=self.auto_gain and not sets_gain, **changed)
        except ValidationError as error:
            raise InputError(explain(error).message, key) from None
        except InputError as error:
            raise InputError(error.message, key) from None

    def with_gain(self, gain: float) -> "Conditions":
        """The conditions with the gain that `auto` has come to, if that is in force."""
        return _with_gain(self, gain) if self.auto_gain else self

    def with_lessons(self, lessons: list[HandCard]) -> "Conditions":
        return replace(self, lessons=(*self.lessons, *lessons)[-LESSONS_KEPT:])


@lru_cache(maxsize=16)
def _with_gain(conditions: Conditions, gain: float) -> Conditions:
    response = conditions.machine.response.model_copy(update={"gain": gain})
    return replace(conditions, machine=conditions.machine.model_copy(update={"response": response}))
