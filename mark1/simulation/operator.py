"""The operator, who shows a card, reads the lamps, and holds the button if they are wrong.

Documented: that procedure. Assumed: how long each part of it took.
"""

from dataclasses import dataclass

import numpy as np
import simpy

from mark1.arrays import Floats
from mark1.machine.clock import ticks
from mark1.machine.perceptron import Perceptron
from mark1.machine.reading import Reading
from mark1.machine.response import wrong
from mark1.rng import stream
from mark1.scenario.steps import Training
from mark1.simulation.conditions import Conditions
from mark1.simulation.events import Tell
from mark1.simulation.rules import Rule
from mark1.simulation.state import Card
from mark1.simulation.timing import OPERATOR, Alarm, Process, Returning


@dataclass(frozen=True)
class Procedure:
    """How the operator goes about a trial. Times are in ticks."""

    change_card: int
    exposure: int
    delay: int  # before a response comes on, under feedback
    pulse: int | None  # None to hold the button until the answer is right
    glance: int
    give_up: int
    training: Training
    reinforces: bool = True  # or else it only reads the lamps

    @classmethod
    def of(cls, conditions: Conditions, training: Training) -> "Procedure":
        pace, response = conditions.operator, conditions.machine.response
        return cls(
            ticks(pace.change_card),
            ticks(pace.exposure),
            ticks(response.delay) if response.feedback else 0,
            None if training.pulse == "until-right" else ticks(training.pulse),
            ticks(pace.glance),
            ticks(pace.give_up),
            training,
        )

    @property
    def to_reading(self) -> int:
        return self.change_card + self.exposure + self.delay

    @property
    def corrects_errors(self) -> bool:
        return self.reinforces and self.training.rule == "error-correction"


class Operator:
    """Most methods are SimPy processes: each yields a pause, and goes on when that time has passed."""

    def __init__(self, env: simpy.Environment, machine: Perceptron, tell: Tell, generation: int) -> None:
        self.env, self.machine, self.tell = env, machine, tell
        self.generation = generation  # earlier runs of this machine, whose clocks also began at 0
        self.card: Card | None = None  # that is up
        self.gain: float | None = None  # of the photocells, once that card has been read
        self.racing = False  # whether A-units are firing, and no response is on yet

    def trial(self, card: Card, wanted: Floats, rule: Rule | None, procedure: Procedure) -> Returning[Reading]:
        """Show one card, read the lamps, and reinforce as the rule says. A test has no rule."""
        reading = yield from self.show(card, procedure)
        if rule:
            yield from self.teach(reading, wanted, rule, procedure)
        return reading

    def show(self, card: Card, procedure: Procedure) -> Returning[Reading]:
        """Put up a card, wait for the photocells, and read the lamps."""
        self.card = self.gain = None
        self.tell("change")
        yield self.pause(procedure.change_card)

        self.card = card
        self.machine.photocells.expose(self.now)
        self.tell("expose")
        yield self.pause(procedure.exposure)

        self.gain = self.machine.photocells.gain(self.now)
        reading = self.machine.read(self.machine.photocells.lit(card.light, self.gain), self.now, card.noise)
        self.machine.latched = reading.firing.nonzero()[0]
        if procedure.delay:
            reading = yield from self.race(procedure.delay)
        reading.coins = card.coins
        self.tell("read")
        return reading

    def race(self, delay: int) -> Returning[Reading]:
        """Under feedback, A-units fire all over the machine for a moment, until one response comes on."""
        self.racing = True
        self.tell("fire")
        yield self.pause(delay)
        self.racing = False
        return self.glance()

    def teach(self, reading: Reading, wanted: Floats, rule: Rule, procedure: Procedure) -> Process:
        directions = rule(reading, wanted)
        if np.count_nonzero(directions):
            yield from self.reinforce(directions, wanted, procedure)

    def reinforce(self, directions: Floats, wanted: Floats, procedure: Procedure) -> Process:
        """Hold the button: for a fixed pulse, or until each R-unit is seen to be right."""
        self.machine.press(self.now, directions, procedure.training.system, self.write_errors())
        self.tell("press")
        if procedure.pulse:
            yield self.pause(procedure.pulse)
        else:
            yield from self.hold_until_right(directions, wanted, procedure)
        self.machine.release(self.now)
        self.tell("release")

    def hold_until_right(self, directions: Floats, wanted: Floats, procedure: Procedure) -> Process:
        machine, give_up, noise = self.machine, self.now + procedure.give_up, None
        decision = machine.r_units.decision(procedure.training.handicap)
        while self.now < give_up:
            yield self.pause(min(procedure.glance, give_up - self.now))
            if machine.read_noise:  # each glance is a new reading
                noise = self.deviates("glance", len(wanted))
                self.card = self.card and self.card._replace(noise=noise)
            self.tell("glance")
            mistaken = wrong(machine.sums(machine.latched_firing(), self.now, noise), wanted, decision)
            still = directions * (mistaken.any() if decision.largest else mistaken)
            if not (running := np.count_nonzero(still)):
                return
            if running < np.count_nonzero(directions):
                directions = still
                machine.press(self.now, directions, procedure.training.system, machine.shafts.errors)
                self.tell("press")

    def glance(self) -> Reading:
        """Read the lamps again, for the card that is up, with the noise of its last reading."""
        assert self.card and self.gain is not None
        lit = self.machine.photocells.lit(self.card.light, self.gain)
        return self.machine.read_latched(lit, self.now, self.card.noise)

    def write_errors(self) -> Floats | None:
        """Under write noise, the share by which each motor runs fast in a pulse that begins now."""
        noise = self.machine.settings.potentiometers.write_noise
        return noise * self.deviates("write noise", len(self.machine.sets)) if noise else None

    def deviates(self, purpose: str, count: int) -> Floats:
        """Standard normal deviates from the random stream of this tick."""
        return stream(self.machine.parts.seed, purpose, self.generation, self.now).standard_normal(count)

    def pause(self, ticks: int) -> Alarm:
        return Alarm(self.env, ticks, OPERATOR)

    @property
    def now(self) -> int:
        return int(self.env.now)
