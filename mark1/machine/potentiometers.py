"""The rack of potentiometers: where each weight stands now, and which motors are running.

Reported: each weight was a potentiometer with a motor on its shaft. Assumed: the figures in mechanics.py.
Not modelled: electrical noise on the wipers.
"""

from collections.abc import Mapping

import numpy as np

from mark1.arrays import Floats, Ints
from mark1.machine.clock import TICKS_A_SECOND
from mark1.machine.ledger import Ledger, Stretch
from mark1.machine.mechanics import Mechanics

RESOLUTION = 2.0**-26
ROUNDER = 1.5 * 2**52 * RESOLUTION  # floats near this are RESOLUTION apart, so adding it rounds
NO_SHAFTS: Ints = np.zeros(0, np.intp)
NO_DRIVE: Floats = np.zeros(0)


def wipers(position: Floats) -> Floats:
    """Positions as the R-units read them: to a binary fraction, so that sums are exact in any order."""
    reading = position + ROUNDER
    reading -= ROUNDER
    return reading


class Potentiometers:
    """Positions are worked out from the anchor: the last moment at which a motor was switched or a part changed."""

    def __init__(self, mechanics: Mechanics, anchor: int, position: Floats, booked: Mapping[str, Floats]) -> None:
        self.mechanics = mechanics
        self.anchor = anchor
        self.at_anchor = position.copy()
        self.ledger = Ledger(len(position), booked)
        self._start(NO_SHAFTS, NO_DRIVE)

    def position(self, now: int) -> Floats:
        position: Floats = self.positions(np.array([now]))[0]
        return position

    def positions(self, times: Ints) -> Floats:
        """Every shaft at each of some times since the anchor: times × shafts."""
        if self.moving:
            seconds = ((times - self.anchor) / TICKS_A_SECOND)[:, None]
            moved = self.mechanics.travel(self._from, self._velocity, seconds)
            if self.mechanics.drifts:
                return moved
        positions = self.at_anchor[None].repeat(len(times), axis=0)
        if self.moving:
            positions[:, self.driven[0]] = moved
        return positions

    def causes(self, now: int) -> dict[str, Floats]:
        """The ledger up to this moment."""
        return self.ledger.totals(self.mechanics, self._stretch(now) if self.moving and now > self.anchor else None)

    def drive(self, now: int, shafts: Ints = NO_SHAFTS, drive: Floats = NO_DRIVE) -> None:
        """Run these motors from now on, and no others."""
        self._settle(now)
        self._start(shafts, drive)

    def refit(self, now: int, mechanics: Mechanics) -> None:
        """Change the parts. Motors that are running go on."""
        self._settle(now)
        self.ledger.totals(self.mechanics)
        self.mechanics = mechanics
        self.move(now, self.at_anchor, "stops")

    def move(self, now: int, target: Floats, cause: str) -> None:
        """Put the shafts that are not stuck somewhere else at once, as far as the stops allow."""
        self._settle(now)
        if self.mechanics.gear is not None:
            target = np.where(self.mechanics.gear, target, self.at_anchor)
        self.ledger.jump(cause, target - self.at_anchor)
        self.at_anchor = self.mechanics.held(target.copy())
        self.ledger.jump("stops", self.at_anchor - target)
        self._start(*self.driven)

    def _start(self, shafts: Ints, drive: Floats) -> None:
        self.driven = shafts, drive
        self.moving = self.mechanics.drifts or len(shafts) > 0
        if self.mechanics.drifts:  # then shafts move whether they are driven or not
            self._from, self._velocity = self.at_anchor, self.mechanics.drifting(shafts, drive, self.at_anchor)
        elif self.moving:
            self._from, self._velocity = self.at_anchor[shafts], self.mechanics.driven(shafts, drive)

    def _stretch(self, now: int) -> Stretch:
        return Stretch(*self.driven, self._from, self._velocity, (now - self.anchor) / TICKS_A_SECOND)

    def _settle(self, now: int) -> None:
        """Move the anchor to now."""
        if self.moving and now > self.anchor:
            stretch = self._stretch(now)
            moved = self.mechanics.travel(self._from, self._velocity, stretch.seconds)
            if self.mechanics.drifts:
                self.at_anchor = moved
            else:
                self.at_anchor[stretch.shafts] = moved
            self.ledger.enter(stretch, self.mechanics)
        self.anchor = now
