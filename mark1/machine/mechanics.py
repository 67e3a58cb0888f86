"""The motors, the end stops, and the law of drift that the shafts obey.

That DC motors drove the shafts is reported. We assume how fast they ran, how much they differed and where they stopped.
Ours start and stop at once, and their gears have no play.
"""

from dataclasses import dataclass

import numpy as np

from mark1.arrays import Floats, Ints
from mark1.machine.faults import SOUND, Faults
from mark1.machine.laws import CustomLaw, DecayAndCreep, Law, log_normal
from mark1.machine.retention import Curve
from mark1.scenario.machine import Potentiometers

ZERO = np.array(0.0)


def draw_quirks(count: int, generator: np.random.Generator) -> Floats:
    """Each shaft's draws for its speed, imbalance, creep and start, before the settings scale them."""
    normal, even = generator.standard_normal((2, count)), generator.uniform(-1, 1, (2, count))
    return np.array([normal[0], even[0], normal[1], even[1]])


@dataclass(slots=True)
class Motors:
    """The motors that are running. Each field has a number for every one of them."""

    shafts: Ints
    drive: Floats
    ways: Ints  # its index in an array such as `Mechanics.speeds`: 2n if shaft n goes down, and 2n + 1 if up
    speed: Floats
    errors: Floats | None

    def only(self, shafts: Ints) -> "Motors":
        """Some of them, if these are all the motors and have no noise."""
        return Motors(shafts, self.drive[shafts], self.ways[shafts], self.speed[shafts], None)


class Mechanics:
    """The parts as they are between two faults or changes of setting.

    `spreads` has each shaft's draws for decay and retention.
    """

    def __init__(
        self, settings: Potentiometers, quirks: Floats, spreads: Floats, faults: Faults = SOUND, law: Law | None = None
    ) -> None:
        self.settings, self.normal = settings, spreads[1]
        self.low, self.high = map(np.array, settings.stops)  # NumPy is quicker with these than with numbers
        speed, lean = log_normal(settings.speed_spread, quirks[0]), settings.imbalance * quirks[1]
        self.sound_speeds = np.column_stack([speed * (1 - lean), speed * (1 + lean)]).ravel()  # each one's down and up
        self.gear = np.ones(len(self.normal))  # what its faults leave of each motor's speed
        self.gear.put(*faults.levels("motor"))
        self.speeds = self.sound_speeds * self.gear.repeat(2)
        self.free = self.gear != 0  # a stuck shaft does not even slip or fade

        self.decay: DecayAndCreep | None = None
        self.retention: Curve | None = None
        if settings.decay_time or settings.creep or settings.creep_spread:
            self.decay = DecayAndCreep(settings, quirks[2], spreads[0], self.free)
        if settings.retention:
            self.retention = Curve(settings.retention, log_normal(settings.retention_spread, spreads[1]), self.free)
        self.law = law and CustomLaw(law, settings)
        self.drifts = bool(law) or settings.drifts

    def held(self, position: Floats) -> Floats:
        """The positions, put between the stops."""
        return position.clip(self.low, self.high)

    def running(self, shafts: Ints, drive: Floats, errors: Floats | None) -> Motors:
        """Some motors that are driven. Under write noise, `errors` has the share by which every motor runs fast."""
        ways = shafts + shafts
        ways += drive > ZERO
        speed = drive * self.speeds[ways]
        if errors is not None:
            errors = errors[shafts]
            speed *= 1 + errors
        return Motors(shafts, drive, ways, speed, errors)
