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

    shafts: Ints
    drive: Floats
    position: Floats  # at its start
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
        self._size += len(stretch.shafts) + 1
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
        *columns, lengths = zip(*stretches, strict=True)
        shafts, drive, position, velocity = map(np.concatenate, columns)
        seconds = np.array(lengths).repeat([len(part) for part in columns[0]])
        totals = dict(self._totals)
        for cause, movement in _causes(mechanics, shafts, drive, position, velocity, seconds).items():
            if movement.any():
                totals[cause] = np.add(totals.get(cause, 0.0), np.bincount(shafts, movement, self._count))
        return totals


def _causes(
    parts: Mechanics, shafts: Ints, drive: Floats, position: Floats, velocity: Floats, seconds: Floats
) -> dict[str, Array]:
    motor = parts.motor(shafts, drive)
    causes = {"commanded": drive * seconds}
    if not parts.exact:
        causes["motor_error"] = (motor - drive) * seconds
    if parts.gear is not None:
        causes["faults"] = motor * (parts.gear.take(shafts) - 1) * seconds
    if parts.drifts:
        causes["creep"] = parts.creep.take(shafts) * seconds

    # A shaft that meets a stop runs free until then, and loses all that pushes it from then on.
    reach = np.array(parts.reach(seconds))
    unstopped = position + velocity * reach
    hit = np.flatnonzero((unstopped > parts.high) | (unstopped < parts.low))
    stop = parts.held(unstopped[hit])
    reach[hit] = (stop - position[hit]) / velocity[hit]
    free = seconds.copy()
    free[hit] = _time_to(reach[hit], seconds[hit], parts.decay_time)
    if len(hit):
        causes["stops"] = np.zeros(len(shafts))
        causes["stops"][hit] = -parts.velocity(shafts[hit], drive[hit], stop) * (seconds[hit] - free[hit])

    if parts.decay_time:
        area = position * free + velocity * parts.decay_time * (free - reach)  # under the position's curve
        area[hit] += stop * (seconds[hit] - free[hit])
        causes["decay"] = -parts.leak.take(shafts) * area
    return causes


def _time_to(reach: Floats, longest: Floats, decay_time: float | None) -> Floats:
    """The inverse of `Mechanics.reach`."""
    if not decay_time:
        return reach
    time: Floats = -decay_time * np.log1p(-np.minimum(reach / decay_time, 1 - 1e-16))
    return np.minimum(time, longest)
