"""The devices, wired together: light → S-units → plugboard → A-units → potentiometers → R-units."""

import zlib
from collections.abc import Callable
from functools import cached_property, lru_cache

import numpy as np

from mark1.arrays import Array, Bools, Floats, Ints, Light
from mark1.machine import fading
from mark1.machine.association import AssociationUnits
from mark1.machine.faults import SOUND, Damage, Faults
from mark1.machine.laws import Law
from mark1.machine.mechanics import Mechanics, Motors
from mark1.machine.parts import Parts
from mark1.machine.photocells import Photocells
from mark1.machine.potentiometers import NO_SHAFTS, RackState, wipers
from mark1.machine.reading import Reading
from mark1.machine.response import ResponseUnits, means, one_response
from mark1.rng import stream
from mark1.scenario.machine import Machine


class Perceptron:
    """One machine. `rack` is where its shafts stand, and `law` is a law of drift from the user's own code."""

    def __init__(
        self, settings: Machine, parts: Parts, rack: RackState, faults: Faults = SOUND, law: Law | None = None
    ) -> None:
        self.settings, self.parts, self.sets, self.faults, self.law = settings, parts, parts.sets, faults, law
        self.photocells = Photocells(settings.retina, faults)
        first = None
        if settings.projection and parts.projection:
            first = AssociationUnits(settings.projection, parts.projection)
        self.a_units = AssociationUnits(settings.association, parts.plugboard, parts.sets.always_on, faults, first)
        self.shafts = fading.rack(self._mechanics(), rack)
        self.r_units = ResponseUnits(settings.response, dict(zip(parts.classes, parts.codes, strict=True)))
        self.latched = NO_SHAFTS  # the A-units that fired for the card that is up
        self.directions: Floats | None = None  # for each R-unit, while the button is held
        self._system = "alpha"  # of the button that is held

    @property
    def sight(self) -> tuple[object, ...]:
        """All that decides which A-units fire for a card and an exposure, in a form that can be compared."""
        return self.settings.retina, self.settings.association, self.faults.in_sight

    @property
    def gain(self) -> float:
        return self.settings.response.gain

    @property
    def read_noise(self) -> float:
        """The standard deviation of one wiper's noise as an R-unit gets it. The gain amplifies that too."""
        return self.settings.potentiometers.read_noise * self.gain

    def lit(self, light: Light, exposure: int) -> Bools:
        """Which S-units a card turns on in an exposure of so many ticks, or a row for each of many cards."""
        return self.photocells.lit(light, self.photocells.steady_gain(exposure))

    def look(self, light: Light, exposure: int, now: int) -> Reading:
        """What the machine makes of a card, or of many, after such an exposure. Nothing changes."""
        lit = self.lit(light, exposure)
        return self.read(lit, now, self._noise_of_look(lit) if self.read_noise else None)

    def _noise_of_look(self, lit: Bools) -> Floats:
        """The read noise of a look. It is seeded by the card's own cells, so that looking twice gives the same."""
        cards = np.packbits(lit.reshape(-1, lit.shape[-1]), axis=1)
        draws = (stream(self.parts.seed, "look", zlib.crc32(card.tobytes())) for card in cards)
        shape = (*lit.shape[:-1], self.sets.r_units)
        return np.reshape([each.standard_normal(shape[-1]) for each in draws], shape)

    def read(self, lit: Bools, now: int, noise: Floats | None = None) -> Reading:
        """What the A-units and the R-units make of the S-units that are on. Nothing changes.

        `noise` has a standard normal deviate for each sum. Without it, the reading has no noise.
        """
        return self._respond(lit, self.a_units.firing(lit), now, noise)

    def read_latched(self, lit: Bools, now: int, noise: Floats | None) -> Reading:
        """Read the card that is up again. Its A-units stay as they were when it was first read."""
        return self._respond(lit, self.latched_firing(), now, noise)

    def latched_firing(self) -> Bools:
        firing = np.zeros(self.sets.a_units, bool)
        firing[self.latched] = True
        return firing

    def _respond(self, lit: Bools, firing: Bools, now: int, noise: Floats | None) -> Reading:
        retina, sums = self.settings.retina, self.sums(firing, now, noise)
        return Reading(lit.reshape(*lit.shape[:-1], retina.rows, retina.columns), firing, sums, self.r_units)

    def sums(self, firing: Bools, now: int, noise: Floats | None) -> Floats:
        """What the R-units compare, if these A-units fire."""
        return self.compared(self.sets.sums(firing, self.wipers(self.shafts.position(now))), firing, noise)

    def compared(self, sums: Floats, firing: Array, noise: Floats | None = None) -> Floats:
        """What the R-units compare: their sums with any read noise, or under `decision: mean`, their means."""
        if noise is None and not self.r_units.mean:
            return sums
        counts = firing.dot(self.sets.members)
        if noise is not None:  # n wipers' normal errors add up to √n times one, so one draw will do
            sums = sums + np.sqrt(counts) * (noise * self.read_noise)
        return means(sums, counts) if self.r_units.mean else sums

    def wipers(self, position: Floats) -> Floats:
        """The weights that the R-units read from shafts in these positions."""
        return wipers(position, self.gain)

    def size_of_readings(self, now: int) -> float:
        """The mean size of a weight as it is read, which is what drift compensation keeps steady."""
        return float(abs(self.shafts.position(now)).mean() * self.gain)

    def press(self, now: int, directions: Floats, system: str, errors: Floats | None = None) -> None:
        """Run the motors of the latched A-units: for each R-unit up (+1), down (−1) or not at all.

        Under write noise, `errors` has the share by which each motor runs fast in this pulse.
        """
        self.directions, self._system = self._felt(directions), system
        self.shafts.drive(now, *self.sets.motors_to_run(system, self.latched, self.directions), errors)

    def pulse(self, now: int, ticks: int, directions: Floats, system: str, errors: Floats | None) -> Ints:
        """Press, and release so many ticks later, with no event in between. Gives the shafts that were driven."""
        directions = self._felt(directions)
        if system == "alpha" and errors is None and not self.sets.shared:  # A-unit n has shaft n
            motors = self._every_motor(self.shafts.mechanics, directions.tobytes()).only(self.latched)
        else:
            motors = self.shafts.mechanics.running(*self.sets.motors_to_run(system, self.latched, directions), errors)
        self.shafts.pulse(now, ticks, motors)
        return motors.shafts

    @cached_property
    def _every_motor(self) -> Callable[[Mechanics, bytes], Motors]:
        """The motors if every A-unit fired, under the alpha system. The same directions come again and again."""
        r_unit = self.sets.r_unit

        @lru_cache(maxsize=2**19 // len(r_unit))
        def every_motor(mechanics: Mechanics, directions: bytes) -> Motors:
            return mechanics.running(np.arange(len(r_unit)), np.frombuffer(directions)[r_unit], None)

        return every_motor

    def _felt(self, directions: Floats) -> Floats:
        return one_response(directions) if self.r_units.feedback else directions

    def release(self, now: int) -> None:
        self.directions = None
        self.shafts.drive(now)

    def adjust(self, now: int, settings: Machine) -> None:
        """Change settings that are not structural."""
        before, self.settings = self.settings, settings
        self.photocells.settings, self.r_units.settings = settings.retina, settings.response
        self.a_units.adjust(settings.association)
        if settings.potentiometers != before.potentiometers:
            self._refit(now)

    def harm(self, now: int, damage: Damage, repaired: bool = False) -> None:
        """Give the machine a fault that lasts, or take it away."""
        self.faults = self.faults.after(damage, self.parts.count(damage.part, self.settings), repaired)
        match damage.part:
            case "lamp":
                self.photocells.set_lamp(self.faults.lamp, now)
            case "photocell":
                self.photocells.faulty = self.faults.levels("photocell")
            case "motor":
                self._refit(now)
            case "A-unit":
                units, levels = self.a_units.faulty = self.faults.levels("A-unit")
                self.latched = np.setdiff1d(self.latched, units[levels == 0])
                if self.directions is not None:  # the motor of a unit that dies in mid-pulse stops
                    self.press(now, self.directions, self._system, self.shafts.errors)

    def _refit(self, now: int) -> None:
        """Give the rack its new parts. Running motors go on, and stops that have closed in push shafts back."""
        old, mechanics = self.shafts, self._mechanics()
        old.settle(now)
        if (before := old.state().weights).min() < mechanics.low or before.max() > mechanics.high:
            old.move(now, mechanics.held(before), "stops")
        self.shafts = fading.rack(mechanics, fading.refitted(old.state(), old.mechanics, mechanics))
        self.shafts.drive(now, *old.driven, old.errors)

    def _mechanics(self) -> Mechanics:
        parts = self.parts
        return Mechanics(self.settings.potentiometers, parts.quirks, parts.spreads, self.faults, self.law)
