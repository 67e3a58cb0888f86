"""Many equal pulses in a row, worked out on the whole rack at once and booked together.

The shafts end exactly where `Potentiometers.drive` would leave them: a shaft that is not driven has 0 added to it.
"""

from functools import lru_cache

import numpy as np

from mark1.arrays import Array, Floats
from mark1.machine import ledger
from mark1.machine.clock import seconds
from mark1.machine.laws import reach
from mark1.machine.mechanics import Mechanics
from mark1.machine.potentiometers import Potentiometers, wipers


@lru_cache(maxsize=1)
def _motor_rates(parts: Mechanics) -> dict[str, Floats]:
    """The motors' terms of the ledger for each second of drive: up, and then down."""
    count = len(parts.normal)
    rates = ledger.motors(parts, np.tile(np.arange(count), 2), np.repeat([1.0, -1.0], count))
    return {cause: rate.reshape(2, count) for cause, rate in rates.items()}


class Pulses:
    """For shafts that move only when driven. A pulse is then an add and a clip."""

    def __init__(self, rack: Potentiometers, pulse: int) -> None:
        self.rack, self.parts, self.pulse = rack, rack.mechanics, pulse
        self.anchor, self.position = rack.anchor, rack.at_anchor
        # Arrays are quicker to compare with than numbers.
        self._low, self._high = (np.full(len(self.position), stop) for stop in (self.parts.low, self.parts.high))
        self._unstopped: list[Floats] = []
        self._wipers = wipers(self.position)

    def push(self, speed: Floats) -> Floats:
        """What `run` needs to know of motors that turn at these speeds."""
        return speed * seconds(self.pulse)

    def wipers(self, now: int) -> Floats:
        return self._wipers

    def run(self, now: int, push: Floats) -> None:
        """One pulse from now. `push` is 0 for the shafts that are not driven, and is used up."""
        push += self.position
        self._unstopped.append(push)
        self.position, self.anchor = self._held(push), now + self.pulse
        self._wipers = wipers(self.position)

    def finish(self, counts: Floats) -> None:
        """Hand the result to the rack. `counts` has each shaft's number of pulses up, and then down."""
        unstopped = np.array(self._unstopped)
        within = self.parts.low <= unstopped.min() and unstopped.max() <= self.parts.high
        self._hand_over(counts, {} if within else self._lost_at_stops(unstopped, self._held(unstopped)))

    def run_all(self, end: int, pushes: Floats, counts: Floats) -> Floats:
        """Pulses that are known in advance, of which the last is over at `end`. Gives the positions before each."""
        path = np.empty((len(pushes) + 1, len(self.position)))
        path[0] = position = self.position
        for push, after in zip(pushes, path[1:], strict=True):
            push += position
            position = self._held(push, after)
        self.position, self.anchor = position, end
        self._hand_over(counts, self._lost_at_stops(pushes, path[1:]))
        return path[:-1]

    def _lost_at_stops(self, unstopped: Floats, positions: Floats) -> dict[str, Array]:
        return {"stops": np.ones(len(positions)).dot(np.subtract(positions, unstopped, out=unstopped))}

    def _hand_over(self, counts: Floats, causes: dict[str, Array]) -> None:
        held = counts * seconds(self.pulse)
        causes |= {cause: up * held[0] + down * held[1] for cause, (up, down) in _motor_rates(self.parts).items()}
        self.rack.skip_to(self.anchor, self.position, causes)

    def _held(self, position: Floats, out: Floats | None = None) -> Floats:
        held: Floats = np.minimum(np.maximum(position, self._low), self._high, out=out)
        return held


class DriftingPulses(Pulses):
    """For shafts under decay and creep. `wipers` must be called at the start of each pulse."""

    def __init__(self, rack: Potentiometers, pulse: int) -> None:
        super().__init__(rack, pulse)
        assert self.parts.decay
        self._velocity_at = self.parts.decay.velocity
        self._velocity = self._velocity_at(self.position)
        self._reaches: dict[int, Array] = {}
        self._intervals: list[tuple[Floats, Floats, int]] = []

    def push(self, speed: Floats) -> Floats:
        return speed

    def wipers(self, now: int) -> Floats:
        self._latest = self._travel(self.position, self._velocity, now - self.anchor)
        return wipers(self._latest)

    def run(self, now: int, push: Floats) -> None:
        driven = self._velocity_at(self._latest, push)
        self._intervals += (self.position, self._velocity, now - self.anchor), (self._latest, driven, self.pulse)
        self.position, self.anchor = self._travel(self._latest, driven, self.pulse), now + self.pulse
        self._velocity = self._velocity_at(self.position)

    def finish(self, counts: Floats) -> None:
        positions, velocities, ticks = map(np.array, zip(*self._intervals, strict=True))
        self._hand_over(counts, ledger.drift_and_stops(self.parts, positions, velocities, ticks * seconds(1)))

    def _travel(self, position: Floats, velocity: Floats, ticks: int) -> Floats:
        if ticks not in self._reaches:
            self._reaches[ticks] = np.array(reach(seconds(ticks), self.parts.decay_time))
        moved: Floats = velocity * self._reaches[ticks]
        moved += position
        return self._held(moved)
