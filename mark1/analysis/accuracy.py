"""Accuracy over time, worked out afterwards from sampled weights, so that the run is never disturbed."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from mark1.arrays import Array, Bools, Floats, Ints, Light
from mark1.cards.deck import Deck
from mark1.machine.perceptron import Perceptron
from mark1.machine.potentiometers import wipers
from mark1.rng import stream
from mark1.scenario import limits
from mark1.simulation import faults
from mark1.simulation.relabelling import lamp_counts, matched_accuracy
from mark1.simulation.setup import Setup
from mark1.simulation.state import Damage
from mark1.threads import one_thread

CARDS = 400  # of each deck; the same ones at every sample
BATCH = 2**18  # weights that are scored at once
SEEING = ("dead-unit", "dead-photocell", "stuck-photocell", "dim-lamp")
Labelled = tuple[Light, Ints]  # some cards' light, and their classes


def machines(setup: Setup, steps: Array, changes: Array, history: list[Any]) -> Iterator[Perceptron]:
    """One machine, given in turn the settings and the faults of sight that it had at each sample."""
    machine = Perceptron(setup.scenario.machine, setup.parts, setup.start)
    pending = sorted(_changes(history), key=lambda change: -change[0])
    for step, change in zip(steps, changes, strict=True):
        if (settings := setup.settings_at(step)) is not machine.settings:
            machine.adjust(0, settings)
        while pending and pending[-1][0] <= change:
            faults.apply(machine, 0, *pending.pop()[1:])
        yield machine


def _changes(history: list[Any]) -> Iterator[tuple[int, Damage, bool]]:
    for entry in history:
        if entry["kind"] in SEEING:
            damage = Damage(**{key: value for key, value in entry.items() if key != "repair"})
            yield damage.number, damage, False
            if entry["repair"]:
                yield entry["repair"][0], damage, True


def live_weights(machine: Perceptron, weights: Floats) -> Floats:
    """The weights that reach the R-units, as A-units × R-units: those of dead units do not."""
    table = machine.sets.table(wipers(weights))
    if machine.a_units.dead is not None:
        table[machine.a_units.dead] = 0
    return table


def card_count(deck: Deck) -> int:
    """How many cards a deck is scored on: whole passes, if its cards are placed afresh."""
    return min(CARDS, len(deck)) if deck.finite else max(CARDS // len(deck) * len(deck), min(CARDS, len(deck)))


def is_matched(setup: Setup) -> bool:
    """Whether accuracy is taken under the best relabelling, as it is where the machine learns with no teacher."""
    return any(plan.training.rule == "spontaneous" and plan.reinforces for plan in setup.plans.values())


class Scorer:
    """Scores weights on some cards of each of `decks`, as `set` steps have left them; or else on the cards `shown`."""

    def __init__(self, setup: Setup, decks: Sequence[str] | None = None, shown: Sequence[Labelled] = ()) -> None:
        self.setup, self.matching = setup, is_matched(setup)
        self._names, self._shown = list(setup.test_decks) if decks is None else decks, shown
        self._cards: dict[Deck, Labelled] = {}
        self._seen: object = None

    def scores(self, machine: Perceptron, weights: Floats, steps_done: int) -> Floats:
        """Each deck's accuracy if the machine had each row of weights: decks × rows."""
        new = np.append(True, (weights[1:] != weights[:-1]).any(axis=1))  # most samples find nothing moved
        tables = machine.sets.table(wipers(weights[new])).swapaxes(0, 1).reshape(machine.sets.a_units, -1)
        scores = []
        for firing, classes in self._firing(machine, steps_done):
            parts = np.array_split(firing, 1 + firing.size // 2**22)
            sums = np.vstack([part.astype(float) @ tables for part in parts])
            lamps = machine.r_units.lamps(sums.reshape(len(classes), -1, machine.sets.r_units)).swapaxes(0, 1)
            if self.matching:
                scores.append(np.array([matched_accuracy(lamp_counts(classes, each)) for each in lamps]))
            else:
                scores.append((lamps == machine.r_units.signs[classes]).all(axis=2).mean(axis=1))
        return np.reshape(scores, (len(scores), new.sum()))[:, new.cumsum() - 1]

    def at_samples(self, weights: Floats, samples: Mapping[str, Array], history: list[Any]) -> Floats:
        """Each deck's accuracy at each sample: decks × samples. Samples that find the same machine go together."""
        steps, changes, sets = samples["step"], samples["changes"], self.setup.parts.sets
        batches = np.arange(len(steps)) // max(1, BATCH // (max(CARDS, sets.a_units) * sets.r_units))
        starts = np.flatnonzero(np.diff([steps, changes, batches], prepend=-1).any(axis=0))
        found = machines(self.setup, steps[starts], changes[starts], history)
        groups = zip(found, np.split(weights, starts[1:]), steps[starts], strict=True)
        with one_thread():
            return np.hstack([self.scores(*group) for group in groups])

    def _firing(self, machine: Perceptron, steps_done: int) -> list[tuple[Bools, Ints]]:
        """The A-units' activity for each deck's cards, read again only when the cards or the machine's sight change."""
        setup, vary = self.setup, self.setup.conditions_at(steps_done).vary
        gain = machine.photocells.steady_gain(setup.exposure_at(steps_done))
        if self._seen != (seen := (vary, gain, machine.sight())):
            decks = (self._cards_of(setup.library.named(name, True, vary)) for name in self._names)
            self._seen = seen
            self._read = [
                (machine.read(light, machine.shafts.anchor, gain).firing, classes)
                for light, classes in self._shown or decks
            ]
        return self._read

    def _cards_of(self, deck: Deck) -> Labelled:
        if deck not in self._cards:
            cards = np.resize(stream(self.setup.seed, "hindsight").permutation(len(deck)), card_count(deck))
            self._cards[deck] = deck.light(cards, limits.STEPS, 0), deck.classes[cards]
        return self._cards[deck]
