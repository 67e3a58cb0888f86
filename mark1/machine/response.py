"""The R-units: each sums the weights of its active A-units and lights a lamp for 1 or 0, or neither.

Documented: there were eight, with states 1 and 0. Reported: they were read together, as a code.
Assumed: the dead zone. Rival responses and their feedback follow the theory of 1958. The Mark I had feedback loops too,
but no source says how they were wired.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from mark1.arrays import Bools, Floats, Ints
from mark1.errors import InputError, quoted
from mark1.scenario.machine import Response

UNDECIDED, INVALID = -1, -2  # answers that name no class
TIE = 2.0**-16  # above the wipers' rounding, and far below any pulse: a sum this small is no decision


def assign_codes(classes: Sequence[str], own: Sequence[str | None], settings: Response) -> tuple[str, ...]:
    """Each class's code: its own, or else the one that its place gives it."""
    count = len(classes)
    one_hot = settings.coding == "one-hot"
    width = next((len(code) for code in own if code), count if one_hot else max(1, (count - 1).bit_length()))
    owners: dict[str, str] = {}
    for number, (name, given) in enumerate(zip(classes, own, strict=True)):
        code = given or (("0" * number + "1").ljust(width, "0") if one_hot else f"{number:0{width}b}")
        key = ("cards", "classes", name, *(["code"] if given else []))
        if len(code) != width:
            raise InputError(f'its code "{code}" does not have {width} digits, as another has. Make them equal.', key)
        if code in owners:
            raise InputError(f'the code "{code}" is also that of {quoted(owners[code])}. Give each its own.', key)
        if settings.has_winner and code.count("1") != 1:
            raise InputError(
                f'under decision: {settings.decision} a code has a single 1, which "{code}" does not.', key
            )
        owners[code] = name
    return tuple(owners)


class ResponseUnits:
    """Turns sums into lamps. Both have R-units as their last axis. A lamp is +1 for 1, −1 for 0, or 0 if undecided."""

    def __init__(self, settings: Response, codes: Mapping[str, str]) -> None:
        self.settings, self.classes = settings, tuple(codes)
        self.largest, self.mean, self.feedback = settings.has_winner, settings.decision == "mean", settings.feedback
        self.signs: Floats = np.array([[1.0 if digit == "1" else -1.0 for digit in code] for code in codes.values()])

    @property
    def edge(self) -> float:
        """The greatest sum that is undecided, where each R-unit decides alone."""
        return self.settings.dead_zone + TIE

    def decision(self, handicap: float) -> "Decision":
        return Decision(self.largest, self.edge, handicap, self.mean, self.settings.feedback)

    def lamps(self, sums: Floats) -> Floats:
        lamps: Floats
        if self.largest:
            leading = sums >= sums.max(axis=-1, keepdims=True) - TIE
            lamps = np.where(leading, leading.sum(axis=-1, keepdims=True) == 1, -1.0)
        else:
            lamps = signs(sums, self.edge)
        return lamps

    def answers(self, sums: Floats) -> Ints:
        """The class whose code the lamps show, or UNDECIDED, or INVALID."""
        lamps = self.lamps(sums)
        matches = lamps.dot(self.signs.T) == lamps.shape[-1]
        no_class = np.where(lamps.all(axis=-1), INVALID, UNDECIDED)
        return np.where(matches.any(axis=-1), matches.argmax(axis=-1), no_class)


class Decision(NamedTuple):
    """What decides whether an R-unit is wrong."""

    largest: bool  # whether the largest sum wins
    edge: float  # if not, the greatest sum that is undecided
    handicap: float  # if so, the share that the right sum must be able to lose
    mean: bool  # whether each sum is first divided by the number of its firing units
    feedback: bool


def signs(sums: Floats, edge: float) -> Floats:
    """The lamps of R-units that decide alone."""
    lamps: Floats = np.sign(sums) * (np.abs(sums) > edge) + 0.0  # adding 0 turns −0 into 0
    return lamps


def wrong(sums: Floats, wanted: Floats, decision: Decision) -> Bools:
    """The R-units that stand in the way of the wanted answer, for one card or a row for each."""
    if not decision.largest:
        return sums * wanted <= decision.edge
    own: Floats = (sums * (wanted > 0)).dot(np.ones((sums.shape[-1], 1)))
    return (sums >= own - decision.handicap * np.abs(own) - TIE) & (wanted < 0)


def means(sums: Floats, counts: Floats) -> Floats:
    """Each source set's mean weight, given how many of its units fire. With none, it is 0."""
    found: Floats = sums / np.maximum(counts, 1.0)
    return found


def one_response(directions: Floats) -> Floats:
    """What feedback leaves of the operator's drives. Only one response can be on, and it silences the other sets.

    It is the one that is driven up the hardest. If none is driven up, it is the one that is being punished.
    """
    on = directions.argmax() if directions.max() > 0 else directions.argmin()
    left = np.zeros(len(directions))
    left[on] = directions[on]
    return left


def lamp_text(lamps: Iterable[float]) -> str:
    """One card's lamps as a code, with ? for undecided."""
    return "".join("?10"[int(lamp)] for lamp in lamps)
