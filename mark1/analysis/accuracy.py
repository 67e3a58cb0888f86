"""Accuracy at an instant: the share of a fixed sample of cards that the machine would then get right.

It is worked out from a copy of the machine, so that a run is never disturbed. Under read noise it is the share of
right readings: a small sample is read several times over, and the draws of noise are the same at every instant.
"""

from collections.abc import Iterable, Sequence
from itertools import groupby, islice

import numpy as np

from mark1.arrays import Array, Floats, Ints, Light
from mark1.cards.deck import Deck
from mark1.machine.clock import ticks
from mark1.machine.perceptron import Perceptron
from mark1.machine.response import ResponseUnits
from mark1.rng import stream
from mark1.scenario import limits
from mark1.scenario.steps import TAUGHT
from mark1.simulation.conditions import Conditions
from mark1.simulation.events import Instant
from mark1.simulation.relabelling import lamp_counts, matched_accuracy
from mark1.simulation.setup import PerceptronSetup
from mark1.threads import one_thread

CARDS = 400  # of each deck; the same ones at every instant
BATCH = 2**18  # weights that are scored at once
AS_FLOATS = 2**22  # the most of the A-units' activity that is turned into floats at once

Labelled = tuple[Light, Ints]  # some cards' light, and their classes


def scored_decks(setup: PerceptronSetup) -> list[str]:
    """The names of the decks. A machine with no cards of its own is scored on the last that it was taught by hand."""
    return list(setup.test_decks) or [TAUGHT] * bool(setup.last_conditions.lessons)


def card_count(setup: PerceptronSetup, deck: str, conditions: Conditions) -> int:
    """How many cards a deck is scored on."""
    if deck not in setup.test_decks:
        return len(conditions.lessons)
    return _count(setup.library.named(deck, True, conditions.vary))


def _count(deck: Deck) -> int:
    """Cards that are placed afresh are scored in whole passes."""
    return min(CARDS, len(deck)) if deck.finite else max(CARDS // len(deck) * len(deck), min(CARDS, len(deck)))


def is_matched(setup: PerceptronSetup) -> bool:
    """Whether accuracy is taken under the best relabelling, as it is where the machine learns with no teacher."""
    return setup.last_conditions.ever_spontaneous


class Scorer:
    """Scores the machine on some decks. Each is a name from `scored_decks`, or else the cards themselves."""

    def __init__(self, setup: PerceptronSetup, decks: Sequence[str | Labelled]) -> None:
        self.setup, self.decks, self.matching = setup, decks, is_matched(setup)
        self._samples: dict[Deck, Labelled] = {}
        self._seen: object = None

    def scores(self, instants: Iterable[Instant]) -> Floats:
        """Each deck's accuracy at each instant: decks × instants."""
        sets, found = self.setup.parts.sets, [np.zeros((len(self.decks), 0))]
        at_once = max(1, BATCH // (max(CARDS, sets.a_units) * sets.r_units))
        with one_thread():
            for seen, alike in groupby(instants, self._sight):
                while batch := list(islice(alike, at_once)):
                    if seen != self._seen:
                        self._seen, self._machine = seen, self.setup.machine(batch[0])
                        self._read = self._fire(self._machine, batch[0].conditions)
                    found.append(self._score(self._machine, np.array([each.weights for each in batch])))
        return np.hstack(found)

    def _sight(self, instant: Instant) -> object:
        """Everything that a score depends on, apart from the weights, in a form that can be compared."""
        conditions = instant.conditions
        scored_lessons = () if self.setup.test_decks else conditions.lessons
        lessons = [(each.light.tobytes(), each.number) for each in scored_lessons]
        return conditions.machine, conditions.operator, conditions.vary, lessons, instant.faults.in_sight

    def _fire(self, machine: Perceptron, conditions: Conditions) -> list[tuple[Array, Ints]]:
        """For each deck, the A-units that its cards fire, and the cards' classes."""
        found: list[tuple[Array, Ints]] = []
        exposure = ticks(conditions.operator.exposure)
        for deck in self.decks:
            light, classes = self.cards(deck, conditions) if isinstance(deck, str) else deck
            firing = machine.a_units.firing(machine.lit(light, exposure)) if len(light) else np.zeros((0, 0))
            found.append((firing.astype(float) if firing.size * len(self.decks) < AS_FLOATS else firing, classes))
        return found

    def cards(self, name: str, conditions: Conditions) -> Labelled:
        if name not in self.setup.test_decks:
            lessons = conditions.lessons
            return np.array([each.light for each in lessons]), np.array([each.number for each in lessons])
        deck = self.setup.library.named(name, True, conditions.vary)
        if deck not in self._samples:
            cards = np.resize(stream(self.setup.seed, "hindsight").permutation(len(deck)), _count(deck))
            self._samples[deck] = deck.light(cards, limits.STEPS, 0), deck.classes[cards]
        return self._samples[deck]

    def _score(self, machine: Perceptron, weights: Floats) -> Floats:
        new = np.append(True, (weights[1:] != weights[:-1]).any(axis=1))  # most instants find nothing moved
        tables = machine.sets.table(machine.wipers(weights[new])).swapaxes(0, 1).reshape(machine.sets.a_units, -1)
        scores = np.zeros((len(self._read), new.sum()))
        for row, (firing, classes) in enumerate(self._read):
            if len(classes):
                parts = np.array_split(firing, 1 + firing.size // AS_FLOATS)
                sums = np.vstack([np.asarray(part, float) @ tables for part in parts])
                by_instant = sums.reshape(len(classes), -1, machine.sets.r_units).swapaxes(0, 1)
                noise = None
                if machine.read_noise:
                    cards = np.tile(np.arange(len(classes)), max(1, CARDS // len(classes)))
                    by_instant, firing, classes = by_instant[:, cards], firing[cards], classes[cards]
                    noise = stream(self.setup.seed, "hindsight noise").standard_normal(by_instant.shape[1:])
                scores[row] = self._share_right(machine.r_units, machine.compared(by_instant, firing, noise), classes)
        return scores[:, new.cumsum() - 1]

    def _share_right(self, r_units: ResponseUnits, sums: Floats, classes: Ints) -> Array:
        lamps = r_units.lamps(sums)
        if self.matching:
            return np.array([matched_accuracy(lamp_counts(classes, each)) for each in lamps])
        right: Array = (lamps == r_units.signs[classes]).all(axis=2).mean(axis=1)
        return right
