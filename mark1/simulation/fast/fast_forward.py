"""Many trials at once, while no event falls between them. The result is exactly what the operator gets card by card.

The weights do not change course until the button is pressed, so the cards up to the next correction are read together.
The correction itself is the operator's own, on a clock that need not wait for SimPy.
"""

from typing import Any, NamedTuple

import numpy as np

from mark1.arrays import Floats, Ints
from mark1.machine.response import wrong
from mark1.simulation.batch import TrialBatch
from mark1.simulation.fast.activity_cache import ActivityCache
from mark1.simulation.fast.read_ahead import ReadAhead
from mark1.simulation.operator import Operator, Procedure
from mark1.simulation.rules import directions_by


class Played(NamedTuple):
    trials: int
    ticks: int
    mistakes: Ints  # the numbers of the trials that were read wrongly


class Hurried(Operator):
    """An operator whose pauses only move a clock of its own."""

    now = 0

    def pause(self, ticks: int) -> Any:
        self.now += ticks

    def hold(self, directions: Floats, wanted: Floats, procedure: Procedure) -> Ints:
        """Do all that `reinforce` does. Gives the shafts that were driven."""
        if pulse := procedure.pulse:
            driven = self.machine.pulse(self.now, pulse, directions, procedure.training.system, self.write_errors())
            self.now += pulse
            return driven
        motors = [self.machine.shafts.driven[0] for _ in self.reinforce(directions, wanted, procedure)]
        return motors[0]  # after the first glance, some may only stop


class FastForward:
    def __init__(self, operator: Operator, resumed: bool) -> None:
        self.operator, self.machine = operator, operator.machine
        self.hurried = Hurried(operator.env, operator.machine, _unheard, operator.generation)
        self._activity, self._reader = ActivityCache(self.machine, resumed), ReadAhead(self.machine)

    def play(self, procedure: Procedure, batch: TrialBatch, first: int, stop: int, end: float) -> Played | None:
        """Play a batch's slots from `first` to `stop`, as far as they end before tick `end` and any other event.

        Gives None if the next trial is for the operator. So is a correction that might not fit, or is the last trial.
        """
        hurried, machine, reader, slot = self.hurried, self.machine, self._reader, first
        hurried.now, end = self.operator.now, int(min(self.operator.env.peek(), end, 2**62)) - 1
        to_reading, longest_hold = procedure.to_reading, procedure.pulse or procedure.give_up
        cards = self._activity.of(batch, first, procedure.exposure)
        rule, decision = procedure.training.rule, machine.r_units.decision(procedure.training.handicap)
        reader.begin(procedure, batch, cards, decision)

        while (most := min(stop - slot, (end - hurried.now) // to_reading)) > 0:
            passed, mistaken = reader.read(slot, most, hurried.now)
            slot, hurried.now = slot + passed, hurried.now + passed * to_reading
            if mistaken is None:
                continue
            if slot + 1 == stop or hurried.now + to_reading + longest_hold > end:
                break
            pressed = hurried.now = hurried.now + to_reading
            machine.latched, wanted = cards.units(slot), batch.wanted[slot]
            directions = directions_by(rule, batch.sums[slot], wanted, mistaken, batch.coins[slot], decision)
            reader.turned(hurried.hold(directions, wanted, procedure))
            batch.held[slot] = hurried.now - pressed
            slot += 1

        if slot == first:
            return None
        batch.active[first:slot] = cards.counts[first:slot]
        if slot == stop:  # otherwise another card follows at once
            self.operator.card, machine.latched = batch.card(slot - 1), cards.units(slot - 1)
            self.operator.gain = machine.photocells.steady_gain(procedure.exposure)
        mistaken = wrong(batch.sums[first:slot], batch.wanted[first:slot], decision) & procedure.reinforces
        mistakes = batch.start + first + np.flatnonzero(mistaken.any(axis=1))
        return Played(slot - first, hurried.now - self.operator.now, mistakes)


def _unheard(kind: str, text: str = "", damage: object = None) -> None:
    """Nobody listens while trials are played at once."""
