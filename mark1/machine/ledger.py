"""The ledger: each shaft's movement, split by cause. Every cause has its own formula; none is the remainder."""

from collections.abc import Mapping, Sequence

import numpy as np

from mark1.arrays import Array, Floats
from mark1.machine.laws import reach
from mark1.machine.mechanics import Mechanics, Motors

CAUSES = ("commanded", "motor_error", "stops", "decay", "creep", "faults", "reset")  # a law may add its own
BATCH = 20_000  # movements that are booked at once


# Some motors, the seconds that they ran, and, if nothing else moves shafts, where each would end without the stops.
Run = tuple[Motors, float, Floats | None]


def plus(totals: Mapping[str, Floats], movements: Mapping[str, Array]) -> dict[str, Floats]:
    """The totals with some movements added. Only causes that have moved something are listed."""
    added = {cause: np.add(totals.get(cause, 0.0), each) for cause, each in movements.items() if np.count_nonzero(each)}
    return {**totals, **added}


class Ledger:
    """Each shaft's total movement by cause, while the parts stay the same.

    Movements are noted as they come, and booked many at once. An array of totals is never changed, so it can be shared.
    """

    def __init__(self, totals: Mapping[str, Floats], parts: Mechanics) -> None:
        self._totals, self._parts = dict(totals), parts
        self._runs: list[Run] = []
        self._drifts: list[tuple[Floats, Floats, float]] = []
        self._noted = 0

    def add(self, movements: Mapping[str, Array]) -> None:
        """Book movements of every shaft that are already split by cause."""
        self._totals = plus(self._totals, movements)

    def note_run(self, motors: Motors, seconds: float, unstopped: Floats | None = None) -> None:
        self._runs.append((motors, seconds, unstopped))
        self._noted += 16 + len(motors.ways)
        if self._noted > BATCH:
            self.totals()

    def note_drift(self, position: Floats, velocity: Floats, seconds: float) -> None:
        """Note an interval under decay and creep alone, by each shaft's first position and velocity."""
        self._drifts.append((position, velocity, seconds))
        self._noted += len(position)
        if self._noted > BATCH:
            self.totals()

    def totals(self) -> dict[str, Floats]:
        if self._runs:
            self.add(motor_causes(self._parts, self._runs))
        if self._drifts:
            self.add(drift_and_stops(self._parts, *map(np.array, zip(*self._drifts, strict=True))))
        self._runs, self._drifts, self._noted = [], [], 0
        return self._totals


def motor_causes(parts: Mechanics, runs: Sequence[Run]) -> dict[str, Floats]:
    """What was asked of the motors, and how they differed from it. The runs all state the same things."""
    motors, seconds, unstopped = zip(*runs, strict=True)
    ways, errors = [each.ways for each in motors], [each.errors for each in motors]
    way, asked = np.concatenate(ways), np.concatenate([each.drive for each in motors])
    asked *= seconds[0] if len(set(seconds)) == 1 else np.repeat(seconds, list(map(len, ways)))

    def by_shaft(movements: Floats, speeds: Floats | float = 1.0) -> Floats:
        by_way = np.bincount(way, movements, len(parts.speeds)) * speeds
        return by_way[::2] + by_way[1::2]

    by_way = np.bincount(way, asked, len(parts.speeds))
    commanded, sound = (each[::2] + each[1::2] for each in (by_way, by_way * parts.sound_speeds))
    causes = {"commanded": commanded, "motor_error": sound - commanded, "faults": sound * (parts.gear - 1)}
    if errors[0] is not None:
        causes["write_noise"] = by_shaft(asked * np.concatenate(errors), parts.speeds)
    if unstopped[0] is not None:
        ends = np.concatenate(unstopped)
        if len(ends) and (ends.min() < parts.low or ends.max() > parts.high):
            causes["stops"] = by_shaft(parts.held(ends) - ends)
    return causes


def drift_and_stops(parts: Mechanics, position: Floats, velocity: Floats, seconds: Floats) -> dict[str, Array]:
    """Split the movement in some intervals into decay, creep and stops. The first two arrays are intervals × shafts.

    A shaft that meets a stop runs free until then. Whatever pushes it after that is lost at the stop.
    """
    assert parts.decay
    count, lengths = position.shape[1], seconds[:, None]
    area, stops = parts.decay.area(position, velocity, seconds), np.zeros(count)
    unstopped = velocity * reach(lengths, parts.decay.decay_time)
    unstopped += position
    if unstopped.min() < parts.low or unstopped.max() > parts.high:
        intervals, shafts = hit = np.nonzero((unstopped < parts.low) | (unstopped > parts.high))
        gap, push = parts.held(unstopped[hit]) - position[hit], velocity[hit]
        if parts.decay.decay_time is None:
            resting = seconds[intervals] - gap / push
        else:
            decay_time = np.broadcast_to(parts.decay.decay_time, count)[shafts]
            arrival = -decay_time * np.log1p(-np.minimum(gap / push / decay_time, 1 - 1e-16))
            resting, push = np.maximum(seconds[intervals] - arrival, 0), push - gap / decay_time
            area -= np.bincount(shafts, push * decay_time * (resting - reach(resting, decay_time)), count)
        stops -= np.bincount(shafts, push * resting, count)
    return parts.decay.causes(area, seconds.sum()) | {"stops": stops}


def cause_name(cause: str) -> str:
    """What figures and the panel call a cause."""
    names = {
        "commanded": "training",
        "stops": "lost at the stops",
        "decay_spread": "unequal decay",
        "retention": "retention loss",
        "reset": "resets",
    }
    return names.get(cause, cause.replace("_", " "))
