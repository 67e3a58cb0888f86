"""The devices, wired together: light → S-units → plugboard → A-units → potentiometers → R-units."""

import math

import numpy as np

from mark1.arrays import Bools, Floats, Ints, Light
from mark1.machine.association import AssociationUnits
from mark1.machine.laws import Law
from mark1.machine.mechanics import REVERSED, SOUND, STUCK, Mechanics
from mark1.machine.parts import Parts
from mark1.machine.photocells import Photocells
from mark1.machine.potentiometers import NO_SHAFTS, Potentiometers, RackState, wipers
from mark1.machine.reading import Reading
from mark1.machine.response import ResponseUnits
from mark1.scenario.faults import Kind
from mark1.scenario.machine import Machine


class Perceptron:
    def __init__(self, settings: Machine, parts: Parts, rack: RackState, law: Law | None = None) -> None:
        self.settings, self.parts, self.sets, self.law = settings, parts, parts.sets, law
        self.photocells = Photocells(settings.retina)
        self.a_units = AssociationUnits(settings.association, parts.plugboard, parts.sets.always_on)
        self.shafts = Potentiometers(self._mechanics(None), rack)
        self.r_units = ResponseUnits(settings.response, dict(zip(parts.classes, parts.codes, strict=True)))
        self.latched = NO_SHAFTS  # the A-units that fired for the card that is up
        self.directions: Floats | None = None  # for each R-unit, while the button is held
        self.sight_changes = 0  # faults and settings so far that could alter which sound A-units fire for a card
        self._gamma = False
        self._faults: dict[Kind, Ints] = {}  # how many faults of a kind each part has
        self._dimming: list[float] = []

    def read(self, light: Light, now: int, gain: float) -> Reading:
        """What the machine makes of one card's light, or of a row for each of many. Nothing changes.

        `gain` is how far the photocells have risen toward full light.
        """
        lit = self.photocells.lit(light, gain)
        firing = self.a_units.firing(lit.reshape(-1, lit.shape[-1]))
        return self._respond(lit, firing.reshape(*lit.shape[:-1], -1), now)

    def read_latched(self, light: Light, now: int, gain: float) -> Reading:
        """The same for the card that is up. Its A-units stay as they were when it was first read."""
        firing = np.zeros(self.sets.a_units, bool)
        firing[self.latched] = True
        return self._respond(self.photocells.lit(light, gain), firing, now)

    def _respond(self, lit: Bools, firing: Bools, now: int) -> Reading:
        retina = self.settings.retina
        sums = self.sets.sums(firing, wipers(self.shafts.position(now)))
        return Reading(lit.reshape(*lit.shape[:-1], retina.rows, retina.columns), firing, sums, self.r_units)

    def sight(self) -> tuple[object, ...]:
        """All that decides which A-units fire for a given light and gain, in a form that can be compared."""
        broken = self.photocells.dead, self.photocells.stuck_on, self.a_units.dead
        return self.settings.retina, self.settings.association, *(each is None or each.tobytes() for each in broken)

    def press(self, now: int, directions: Floats, gamma: bool) -> None:
        """Run the motors of the latched A-units: for each R-unit up (+1), down (−1) or not at all."""
        self.directions, self._gamma = directions, gamma
        self.shafts.drive(now, *(self.sets.gamma if gamma else self.sets.alpha)(self.latched, directions))

    def release(self, now: int) -> None:
        self.directions = None
        self.shafts.drive(now)

    def adjust(self, now: int, settings: Machine) -> None:
        """Change settings that are not structural."""
        before, self.settings = self.settings, settings
        self.photocells.settings, self.r_units.settings = settings.retina, settings.response
        self.a_units.adjust(settings.association)
        self.sight_changes += 1
        if settings.potentiometers != before.potentiometers:
            self._refit(now)
            self.shafts.restart_idle_time()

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
        faults = self._faults.setdefault(kind, np.zeros(self.parts.count(kind, self.settings), np.int32))
        faults[parts] += -1 if repaired else 1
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
        self.shafts.refit(now, self._mechanics(gear if (gear != SOUND).any() else None))

    def _mechanics(self, gear: Floats | None) -> Mechanics:
        return Mechanics(self.settings.potentiometers, self.parts.quirks, self.parts.spreads, gear, self.law)
