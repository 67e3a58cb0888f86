"""How shafts move: dv/dt = drive × speed + creep − v / decay_time, between the end stops, in closed form.

That DC motors drove the shafts is reported. We assume how fast they ran, how much they differed and where they stopped.
Ours start and stop at once, and their gears have no play.
"""

import math

import numpy as np

from mark1.arrays import Array, Floats, Ints
from mark1.scenario.machine import Potentiometers

SOUND, STUCK, REVERSED = 1.0, 0.0, -1.0


def draw_quirks(count: int, generator: np.random.Generator) -> Floats:
    """What makes each shaft itself, before the settings scale it: its speed, imbalance, creep and start."""
    normal, even = generator.standard_normal((2, count)), generator.uniform(-1, 1, (2, count))
    return np.array([normal[0], even[0], normal[1], even[1]])


class Mechanics:
    """The parts as they are between two changes. `gear` is SOUND, STUCK or REVERSED for each shaft."""

    def __init__(self, settings: Potentiometers, quirks: Floats, gear: Floats | None) -> None:
        self.gear = gear
        self.low, self.high = settings.stops
        self.decay_time = settings.decay_time
        self.exact = not (settings.speed_spread or settings.imbalance)
        self.drifts = bool(settings.creep or settings.creep_spread or settings.decay_time)
        if not self.exact:
            sigma = math.sqrt(math.log1p(settings.speed_spread**2))
            speed = np.exp(sigma * quirks[0] - sigma**2 / 2)  # log-normal: never negative, with a mean of 1
            lean = settings.imbalance * quirks[1]
            self.speeds = np.column_stack([speed * (1 - lean), speed * (1 + lean)]).ravel()  # each shaft's down and up
        if self.drifts:
            free = np.ones(quirks.shape[1]) if gear is None else abs(gear)  # a stuck shaft does not even slip
            self.creep = free * (settings.creep + settings.creep_spread * quirks[2])
            self.leak = free / (settings.decay_time or math.inf)

    def motor(self, shafts: Ints, drive: Floats) -> Floats:
        """How fast the motors would turn if none were faulty."""
        return drive if self.exact else drive * self.speeds[shafts + shafts + (drive > 0)]

    def driven(self, shafts: Ints, drive: Floats) -> Floats:
        """How fast they do turn their shafts."""
        return self.motor(shafts, drive) if self.gear is None else self.motor(shafts, drive) * self.gear[shafts]

    def drifting(self, shafts: Ints, drive: Floats, position: Floats) -> Floats:
        """dv/dt for every shaft, with no stop in the way, when only these are driven."""
        velocity: Floats = self.creep.copy()
        if len(shafts):
            velocity[shafts] += self.driven(shafts, drive)
        velocity -= position * self.leak
        return velocity

    def reach(self, seconds: Array | float) -> Array | float:
        """How far a shaft gets in that time for each unit of its first velocity: decay slows it as it goes."""
        return -self.decay_time * np.expm1(-seconds / self.decay_time) if self.decay_time else seconds

    def travel(self, position: Floats, velocity: Floats, seconds: Array | float) -> Floats:
        """Where shafts are after a time. None turns back unless its drive changes, so a stop just cuts it short."""
        moved = velocity * self.reach(seconds)
        moved += position
        return self.held(moved)

    def held(self, position: Floats) -> Floats:
        """Put the positions between the stops, in place."""
        if self.low > -math.inf:
            np.maximum(position, self.low, out=position)
        if self.high < math.inf:
            np.minimum(position, self.high, out=position)
        return position
