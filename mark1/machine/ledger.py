"""The ledger: each shaft's movement, split by cause. Every cause has its own formula; none is the remainder."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from mark1.arrays import Array, Floats, Ints
from mark1.machine.mechanics import Mechanics

CAUSES = ("commanded", "motor_error", "stops", "decay", "creep", "faults", "reset")
BATCH = 20_000  # shaft movements that are booked at once


class Stretch(NamedTuple):
    """Some shafts' movement from one anchor to the next."""

    shafts: Ints  # that are driven
    drive: Floats
    position: Floats  # at its start: of those shafts or, on a machine that drifts, of all
    velocity: Floats
    seconds: float


class Ledger:
    """Totals for the causes that have moved anything. An array is replaced, never changed, so it can be shared."""

    def __init__(self, count: int, totals: Mapping[str, Floats]) -> None:
        self._count = count
        self._totals = dict(totals)
        self._pending: list[Stretch] = []
        self._size = 0

    def enter(self, stretch: Stretch, mechanics: Mechanics) -> None:
        self._pending.append(stretch)
        self._size += len(stretch.position) + 1
        if self._size > BATCH:
            self.totals(mechanics)

    def jump(self, cause: str, movement: Floats) -> None:
        """Book a movement of every shaft that took no time."""
        if movement.any():
            self._totals[cause] = np.add(self._totals.get(cause, 0.0), movement)

    def totals(self, mechanics: Mechanics, unfinished: Stretch | None = None) -> dict[str, Floats]:
        """Book what is pending, which must be done before the parts change, and give the totals."""
        if self._pending:
            self._totals = self._with(self._pending, mechanics)
            self._pending, self._size = [], 0
        return self._with([unfinished], mechanics) if unfinished else dict(self._totals)

    def _with(self, stretches: list[Stretch], mechanics: Mechanics) -> dict[str, Floats]:
        totals = dict(self._totals)
        for cause, movement in _causes(mechanics, stretches, self._count).items():
            if movement.any():
                totals[cause] = np.add(totals.get(cause, 0.0), movement)
        return totals


def _causes(parts: Mechanics, stretches: list[Stretch], count: int) -> dict[str, Array]:
    driven, drives, positions, velocities, lengths = zip(*stretches, strict=True)
    shafts, drive, seconds = np.concatenate(driven), np.concatenate(drives), np.array(lengths)
    held = seconds.repeat([len(each) for each in driven])
    causes = {cause: np.bincount(shafts, rate * held, count) for cause, rate in _motors(parts, shafts, drive).items()}

    if parts.drifts:  # every shaft moves in every stretch: these are stretches × shafts
        shafts, position, velocity = np.arange(count), np.array(positions), np.array(velocities)
        causes["creep"] = parts.creep * seconds.sum()
        if parts.decay_time:
            area = seconds @ position + (parts.decay_time * (seconds - parts.reach(seconds))) @ velocity
            causes["decay"] = -parts.leak * area  # the area is that under the position's curve
        seconds = seconds[:, None]
    else:
        position, velocity, seconds = np.concatenate(positions), np.concatenate(velocities), held

    unstopped = position + velocity * parts.reach(seconds)
    if unstopped.min() < parts.low or unstopped.max() > parts.high:
        hit = np.nonzero((unstopped < parts.low) | (unstopped > parts.high))
        shafts, *moves = (each[hit] for each in np.broadcast_arrays(shafts, position, velocity, seconds))
        for cause, movement in _stops(parts, parts.held(unstopped[hit]), *moves).items():
            causes[cause] = np.add(causes.get(cause, 0.0), np.bincount(shafts, movement, count))
    return causes


def _motors(parts: Mechanics, shafts: Ints, drive: Floats) -> dict[str, Floats]:
    """What was asked of the motors, and how they differed from it, as speeds."""
    motor, rates = parts.motor(shafts, drive), {"commanded": drive}
    if not parts.exact:
        rates["motor_error"] = motor - drive
    if parts.gear is not None:
        rates["faults"] = motor * (parts.gear[shafts] - 1)
    return rates


def _stops(parts: Mechanics, stop: Floats, position: Floats, velocity: Floats, seconds: Floats) -> dict[str, Floats]:
    """A shaft that meets a stop runs free until then, and loses all that pushes it from then on."""
    reach = (stop - position) / velocity
    if not parts.decay_time:
        return {"stops": -velocity * (seconds - reach)}
    resting = seconds - _time_to(reach, seconds, parts.decay_time)
    push = velocity - (stop - position) / parts.decay_time
    # The decay booked so far is that of a shaft that went on past the stop.
    return {"stops": -push * resting, "decay": push * (resting - parts.reach(resting))}


def _time_to(reach: Floats, longest: Floats, decay_time: float) -> Floats:
    """The inverse of `Mechanics.reach`."""
    time: Floats = -decay_time * np.log1p(-np.minimum(reach / decay_time, 1 - 1e-16))
    return np.minimum(time, longest)
