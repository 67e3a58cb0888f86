"""The rack of potentiometers: where each weight stands now, and which motors are running.

Reported: each weight was a potentiometer with a motor on its shaft. Assumed: the figures in mechanics.py, and both
noises. Read noise is what a wiper adds to a reading, and write noise is a motor's error in one pulse.
Not modelled: noise that lasts from one reading to the next, or that grows with the weight.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Self

import numpy as np

from mark1.arrays import Array, Bools, Floats, Ints
from mark1.machine.clock import TICKS_A_SECOND
from mark1.machine.laws import Seconds, drift_velocity, reach
from mark1.machine.ledger import Ledger
from mark1.machine.mechanics import Mechanics, Motors

RESOLUTION = 2.0**-26
ROUNDER = np.array(1.5 * 2**52 * RESOLUTION)  # floats near this are RESOLUTION apart, so adding it rounds
NO_SHAFTS: Ints = np.zeros(0, np.intp)
NO_DRIVE: Floats = np.zeros(0)


def wipers(position: Floats, gain: float) -> Floats:
    """Positions as the R-units read them: to a binary fraction, so that sums are exact in any order."""
    reading: Floats = (position if gain == 1 else position * gain) + ROUNDER
    reading -= ROUNDER
    return reading


@dataclass(frozen=True)
class RackState:
    """The rack at its anchor, as plain data."""

    weights: Floats
    anchor: int = 0
    ledger: Mapping[str, Floats] = field(default_factory=dict)
    history: Mapping[str, Array] = field(default_factory=dict)  # what fading shafts need besides: see `fading.py`


class Potentiometers:
    """Shafts that only their motors move. `Drifting`, below, and the racks in `fading.py` also move by themselves.

    Positions are worked out from the anchor: the last moment at which a motor was switched or a part changed.
    """

    def __init__(self, mechanics: Mechanics, state: RackState) -> None:
        self.mechanics, self.anchor, self.at_anchor = mechanics, state.anchor, state.weights.copy()
        self.ledger = Ledger(state.ledger, mechanics)
        self.changes = 0  # until this changes, shafts that are not `moving` stay where they are
        self.errors: Floats | None = None  # of the pulse that is under way
        self._start(None)

    @property
    def moving(self) -> bool:
        return self.mechanics.drifts or self._motors is not None

    @property
    def driven(self) -> tuple[Ints, Floats]:
        """The shafts whose motors are running, and each one's drive."""
        return (self._motors.shafts, self._motors.drive) if self._motors else (NO_SHAFTS, NO_DRIVE)

    @property
    def known_until(self) -> int:
        """The latest time for which the positions are sure to be known, if a user's law has failed."""
        return self.anchor

    # Looking, which changes nothing

    def position(self, now: int) -> Floats:
        """Every shaft at a time since the anchor."""
        if not self.moving:
            return self.at_anchor.copy()
        return self.mechanics.held(self.speed() * ((now - self.anchor) / TICKS_A_SECOND) + self.at_anchor)

    def positions(self, times: range, needed: Bools) -> Floats:
        """Shafts that drift, at several times, as times × shafts. Only those that are `needed` must be right."""
        raise NotImplementedError

    def speed(self) -> Floats:
        """How fast each shaft's motor is turning it."""
        speed = np.zeros(len(self.at_anchor))
        if self._motors:
            speed[self._motors.shafts] = self._motors.speed
        return speed

    def state(self) -> RackState:
        return RackState(self.at_anchor.copy(), self.anchor, self.ledger.totals())

    def state_at(self, now: int) -> RackState:
        """The state that the rack would have if its anchor were moved to now."""
        other = self._copy()
        other.settle(now)
        return other.state()

    def causes(self, now: int) -> Mapping[str, Floats]:
        """The ledger up to this moment."""
        return self.state_at(now).ledger if self.moving else self.ledger.totals()

    def _copy(self) -> Self:
        other = type(self)(self.mechanics, self.state())
        other._start(self._motors)
        return other

    # Changes

    def drive(self, now: int, shafts: Ints = NO_SHAFTS, drive: Floats = NO_DRIVE, errors: Floats | None = None) -> None:
        """Run these motors from now on, and no others. `errors` has every motor's write noise in this pulse."""
        self.errors = errors
        self._switch(now, self.mechanics.running(shafts, drive, errors) if len(shafts) else None)

    def pulse(self, now: int, ticks: int, motors: Motors) -> None:
        """Run some motors for so many ticks, in which nothing else happens."""
        if self.mechanics.drifts:
            self._switch(now, motors)
            self._switch(now + ticks, None)
        else:
            self._turn(motors, ticks / TICKS_A_SECOND)
            self.anchor = now + ticks

    def _switch(self, now: int, motors: Motors | None) -> None:
        self.settle(now)
        self._start(motors)

    def move(self, now: int, target: Floats, cause: str, afresh: bool = False) -> None:
        """Put the shafts that are not stuck somewhere else at once, as far as the stops allow.

        With `afresh`, nothing is left of what they held.
        """
        self.settle(now)
        before = self.state().weights
        target = np.where(self.mechanics.free, target, before)
        self.ledger.add({cause: target - before})
        self.at_anchor = self.mechanics.held(target)
        self.ledger.add({"stops": self.at_anchor - target})
        self.changes += 1
        self._moved(before, cause == "faults", afresh)
        self._start(self._motors)

    def settle(self, now: int) -> None:
        """Move the anchor to now. `_start` must follow before the rack is read."""
        if now > self.anchor and (self._motors or self.mechanics.drifts):
            self._advance(now, (now - self.anchor) / TICKS_A_SECOND)
        self.anchor = now

    def _start(self, motors: Motors | None) -> None:
        """Begin an interval at the anchor."""
        self._motors = motors

    def _advance(self, now: int, seconds: float) -> None:
        """End the interval: move the shafts, and tell the ledger."""
        assert self._motors
        self._turn(self._motors, seconds)

    def _turn(self, motors: Motors, seconds: float) -> None:
        unstopped = self.at_anchor[motors.shafts] + (motors.speed if seconds == 1 else motors.speed * seconds)
        self.at_anchor[motors.shafts] = self.mechanics.held(unstopped)
        self.ledger.note_run(motors, seconds, unstopped)
        self.changes += 1

    def _moved(self, before: Floats, jolted: bool, afresh: bool) -> None:
        """The shafts have been put at `at_anchor`."""


class Drifting(Potentiometers):
    """Shafts that decay and creep. None turns back within an interval, so a stop just cuts its travel short."""

    def __init__(self, mechanics: Mechanics, state: RackState) -> None:
        assert mechanics.decay
        self._creep, self._leak = mechanics.decay.creep, mechanics.decay.leak
        self._reach = lru_cache(32)(partial(_reach, mechanics.decay.decay_time))  # the same times come again and again
        super().__init__(mechanics, state)

    def position(self, now: int) -> Floats:
        return self._after(now - self.anchor)

    def positions(self, times: range, needed: Bools) -> Floats:
        return self._after(range(times.start - self.anchor, times.stop - self.anchor, times.step))

    def _after(self, ticks: int | range) -> Floats:
        unstopped = self._velocity * self._reach(ticks)
        unstopped += self.at_anchor
        return self.mechanics.held(unstopped)

    def _start(self, motors: Motors | None) -> None:
        super()._start(motors)
        push = self._creep
        if motors:
            push = push.copy()
            push[motors.shafts] += motors.speed
        self._velocity = drift_velocity(self.at_anchor, push, self._leak)

    def _advance(self, now: int, seconds: float) -> None:
        self.ledger.note_drift(self.at_anchor, self._velocity, seconds)
        if self._motors:
            self.ledger.note_run(self._motors, seconds)
        self.at_anchor = self._after(now - self.anchor)


def _reach(decay_time: Seconds | None, ticks: int | range) -> Floats:
    times = np.array(ticks, np.int64)[..., None] if isinstance(ticks, range) else np.array(ticks, np.int64)
    return np.asarray(reach(times / TICKS_A_SECOND, decay_time))
