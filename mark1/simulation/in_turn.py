"""Fast-forward for trials that are corrected often: each in turn, on the whole rack of a machine of the Mark I's size.

The rule is asked once for each class and pattern of lamps, and its answer is kept as a push for every shaft.
"""

import numpy as np

from mark1.arrays import Bools, Floats
from mark1.machine.perceptron import Perceptron
from mark1.machine.potentiometers import wipers
from mark1.machine.pulses import DriftingPulses, Pulses
from mark1.machine.reading import Reading
from mark1.simulation.batch import TrialBatch
from mark1.simulation.rules import Rule, forced, spontaneous

Response = tuple[Floats, Floats | None]  # the rule's directions, and each shaft's push if any motor runs


class InTurn:
    def __init__(self, machine: Perceptron) -> None:
        self.machine, self.sets = machine, machine.sets
        self._own = self.sets.r_unit * len(self.sets) + np.arange(len(self.sets))  # in a table of R-units × shafts
        self._conditions: object = None
        self._responses: dict[tuple[int, bytes], Response] = {}
        self._pushes: dict[bytes, Floats] = {}

    def play(self, batch: TrialBatch, rule: Rule, first: int, firing: Bools, now: int, end: int) -> int:
        """Play the cards from slot `first` on, whose A-units are `firing`, until tick `end`. Gives how many it did."""
        shafts = self.machine.shafts
        assert batch.plan.pulse
        if self._conditions != (conditions := (batch.plan, shafts.mechanics)):
            self._conditions, self._responses, self._pushes = conditions, {}, {}
        pulses = (DriftingPulses if shafts.moving else Pulses)(shafts, batch.plan.pulse)
        if rule is forced and not shafts.moving:
            return self._forced(batch, pulses, first, firing, now, end)

        to_reading, pulse, responses = batch.plan.to_reading, pulses.pulse, self._responses
        cards, lamps_of = firing.astype(float), self.machine.r_units.edges.searchsorted
        driven: list[Floats] = []
        by_r_unit = cards[:, None] if self.sets.r_units == 1 else cards[:, None] * self.sets.members.T
        for card, inputs, sums, told in zip(
            cards, by_r_unit, batch.sums[first:], batch.told[first:].tolist(), strict=False
        ):
            now += to_reading
            if now + pulse >= end:
                break
            inputs.dot(pulses.wipers(now), out=sums)
            key = told, lamps_of(sums).tobytes()
            directions, push = responses.get(key) or self._ask(rule, batch, first + len(driven), pulses, key)
            driven.append(directions)
            if push is not None:
                pulses.run(now, card * push)
                now += pulse

        all_directions = np.concatenate(driven).reshape(len(driven), -1)
        batch.held[first : first + len(driven)] = pulse * all_directions.any(axis=1)
        if all_directions.any():
            pulses.finish(self._pulses_each_way(all_directions, cards[: len(driven)]))
        return len(driven)

    def _forced(self, batch: TrialBatch, pulses: Pulses, first: int, firing: Bools, now: int, end: int) -> int:
        """Forced learning pays no heed to the lamps, so the shafts move first and the sums are worked out after."""
        each = batch.plan.to_reading + pulses.pulse
        cards = firing[: (end - 1 - now) // each].astype(float)
        trials = slice(first, first + len(cards))
        classes, places = np.unique(batch.told[trials], return_inverse=True)
        pushes = np.array([self._push(self.machine.r_units.signs[told], pulses) for told in classes])[places]
        pushes *= cards
        path = pulses.run_all(now + len(cards) * each, pushes, self._pulses_each_way(batch.wanted[trials], cards))
        batch.sums[trials], batch.held[trials] = self.sets.sums(cards, wipers(path)), pulses.pulse
        return len(cards)

    def _ask(self, rule: Rule, batch: TrialBatch, slot: int, pulses: Pulses, key: tuple[int, bytes]) -> Response:
        reading = Reading.of_sums(batch.sums[slot], self.machine.r_units, batch.coins(slot))
        directions = rule(reading, batch.wanted[slot])
        response = directions, self._push(directions, pulses) if directions.any() else None
        tossed = rule is spontaneous and not reading.signs.all()  # the coin may fall the other way next time
        if not tossed and len(self._responses) < 4096:
            self._responses[key] = response
        return response

    def _push(self, directions: Floats, pulses: Pulses) -> Floats:
        if (key := directions.tobytes()) not in self._pushes:
            every_motor = self.sets.alpha(np.arange(self.sets.a_units), directions)
            if len(self._pushes) > 1024:
                self._pushes.clear()
            self._pushes[key] = pulses.push(self.machine.shafts.mechanics.speed(*every_motor))
        return self._pushes[key]

    def _pulses_each_way(self, directions: Floats, cards: Floats) -> Floats:
        """How many times each shaft is driven up, and how many down."""
        ways = np.vstack([directions.T > 0, directions.T < 0], dtype=float)
        by_r_unit: Floats = ways.dot(cards).reshape(2, -1)
        return by_r_unit.take(self._own, axis=1)
