"""The devices, wired together: light → S-units → plugboard → A-units → potentiometers → R-units."""

import math
from collections.abc import Mapping

import numpy as np

from mark1.arrays import Bools, Floats, Ints, Light
from mark1.machine.activity import Activity
from mark1.machine.association import AssociationUnits
from mark1.machine.mechanics import REVERSED, SOUND, STUCK, Mechanics
from mark1.machine.parts import Parts
from mark1.machine.photocells import Photocells
from mark1.machine.potentiometers import NO_SHAFTS, Potentiometers, wipers
from mark1.machine.response import ResponseUnits
from mark1.scenario.faults import Kind
from mark1.scenario.machine import Machine


class Perceptron:
    def __init__(
        self, settings: Machine, parts: Parts, weights: Floats, anchor: int = 0, ledger: Mapping[str, Floats] = {}
    ) -> None:
        self.settings, self.parts, self.sets = settings, parts, parts.sets
        self.photocells = Photocells(settings.retina)
        self.a_units = AssociationUnits(settings.association, parts.plugboard, parts.sets.always_on)
        self.shafts = Potentiometers(Mechanics(settings.potentiometers, parts.quirks, None), anchor, weights, ledger)
        self.r_units = ResponseUnits(settings.response, parts.codes)
        self.latched = NO_SHAFTS  # the A-units that fired at the last reading
        self.directions: Floats | None = None  # for each R-unit, while the button is held
        self.sight_changes = 0  # those that could alter which S-units or sound A-units come on
        self._gamma = False
        self._faults: dict[Kind, Ints] = {}  # how many faults of a kind each part has
        self._dimming: list[float] = []
        self._wipers = self.sets.table(wipers(weights))

    def work(self, activity: Activity) -> int:
        """Roughly how many numbers are handled to find one card's sums."""
        return 4 * len(self.sets) if self.shafts.moving else activity.work

    def excite(self, light: Light, gain: float) -> Activity:
        """What sound A-units do for a batch of cards."""
        return self.a_units.excited(self.photocells.lit(light, gain))

    def sums(self, activity: Activity, start: int, stop: int, first: int, apart: int = 1) -> Floats:
        """The R-units' sums for some of a batch's cards, the first read at tick `first` and the rest so far apart."""
        if not self.shafts.moving:
            return activity.sums(start, stop, self._wipers)
        times = np.arange(first, first + (stop - start) * apart, apart)
        return self.sets.sums(activity.table(start, stop), wipers(self.shafts.positions(times)))

    def latched_sums(self, now: int) -> Floats:
        """The sums for the card that is up, as one row."""
        firing = np.zeros((1, self.sets.a_units), bool)
        firing[0, self.latched] = True
        return self.sets.sums(firing, wipers(self.shafts.positions(np.array([now]))))

    def press(self, now: int, directions: Floats, gamma: bool) -> None:
        """Run the motors of the latched A-units: for each R-unit up (+1), down (−1) or not at all."""
        if self.directions is not None:
            self.release(now)
        self.directions, self._gamma = directions, gamma
        self.shafts.drive(now, *(self.sets.gamma if gamma else self.sets.alpha)(self.latched, directions))

    def release(self, now: int) -> None:
        turned, self.directions = self.shafts.driven[0], None
        self.shafts.drive(now)
        if not self.shafts.moving:
            self._wipers.ravel()[self.sets.slots[turned]] = wipers(self.shafts.at_anchor[turned])

    def adjust(self, now: int, settings: Machine) -> None:
        """Change settings that are not structural."""
        before, self.settings = self.settings, settings
        self.photocells.settings, self.r_units.settings = settings.retina, settings.response
        self.a_units.adjust(settings.association)
        self.sight_changes += 1
        if settings.potentiometers != before.potentiometers:
            self._refit(now)

    def move(self, now: int, target: Floats, cause: str) -> None:
        self.shafts.move(now, target, cause)
        self._wipers = self.sets.table(wipers(self.shafts.at_anchor))

    def broken(self, kind: Kind) -> Bools | None:
        """Which parts have that kind of fault, if any has."""
        faults = self._faults.get(kind)
        return faults > 0 if faults is not None and faults.any() else None

    def dim(self, now: int, lost: float, repaired: bool) -> None:
        """The lamp loses a share of its light, or gets that loss back."""
        (self._dimming.remove if repaired else self._dimming.append)(1 - lost)
        self.photocells.set_lamp(math.prod(self._dimming), now)
        self.sight_changes += 1

    def harm(self, now: int, kind: Kind, parts: Ints, repaired: bool) -> None:
        """Give parts a fault, or take it away. A part is sound again once all of its faults are repaired."""
        self._faults.setdefault(kind, np.zeros(self.parts.count(kind, self.settings), np.int32))[parts] += (
            -1 if repaired else 1
        )
        if kind == "dead-unit":
            dead = self.broken(kind)
            self.a_units.dead = None if dead is None else np.append(dead, [False] * self.sets.always_on).astype(bool)
            if self.a_units.dead is not None:
                self.latched = self.latched[~self.a_units.dead[self.latched]]
            if self.directions is not None:  # the motor of a unit that dies in mid-pulse stops
                self.press(now, self.directions, self._gamma)
        elif kind in ("dead-photocell", "stuck-photocell"):
            self.photocells.dead = self.broken("dead-photocell")
            self.photocells.stuck_on = self.broken("stuck-photocell")
            self.sight_changes += 1
        else:
            self._refit(now)

    def _refit(self, now: int) -> None:
        gear = np.full(len(self.sets), SOUND)
        for broken, state in ((self.broken("reversed-motor"), REVERSED), (self.broken("stuck-motor"), STUCK)):
            if broken is not None:
                gear[broken] = state
        faulty = gear if (gear != SOUND).any() else None
        self.shafts.refit(now, Mechanics(self.settings.potentiometers, self.parts.quirks, faulty))
        self._wipers = self.sets.table(wipers(self.shafts.at_anchor))
