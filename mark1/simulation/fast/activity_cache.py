"""Which A-units fire for a batch's cards, remembered until a fault or a setting changes it."""

import numpy as np

from mark1.arrays import Light
from mark1.cards.deck import Deck
from mark1.machine.activity import Activity
from mark1.machine.perceptron import Perceptron
from mark1.simulation.batch import BLOCK, TrialBatch

MEMORY = 600_000_000  # bytes for the activity of whole decks


class ActivityCache:
    """Works out the activity of a whole deck and keeps it, if the cards are fixed and a step shows them again.

    A simulation that is `resumed`, or has had a fault in mid-step, may not run for long. It works out single batches,
    until they have cost as much as the whole deck would.
    """

    def __init__(self, machine: Perceptron, resumed: bool) -> None:
        self.machine = machine
        self._sight: object = None
        self._decks: dict[Deck, Activity | None] = {}  # None if it is too large to keep
        self._computed = 0  # cards, since the sight last changed
        self._eager = not resumed
        self._batch: TrialBatch | None = None

    def of(self, batch: TrialBatch, slot: int, exposure: int) -> Activity:
        """The activity of a batch's cards from a slot on, for exposures in which the lamp is steady."""
        if (sight := (self.machine.sight, exposure)) != self._sight:
            self._eager &= batch is not self._batch
            self._sight, self._batch, self._decks, self._computed = sight, None, {}, 0
        if batch is not self._batch:
            self._batch, self._activity = batch, self._work_out(batch, slot, exposure)
        return self._activity

    def _work_out(self, batch: TrialBatch, slot: int, exposure: int) -> Activity:
        deck = batch.deck

        def activity(light: Light) -> Activity:
            return self.machine.a_units.activity(self.machine.lit(light, exposure))

        if batch.repeats and deck not in self._decks and (self._eager or self._computed + BLOCK >= len(deck)):
            light = deck.light(np.arange(len(deck)), 0, 0)
            needed = activity(light[:64]).nbytes / 64 * len(deck) if len(deck) > BLOCK else 0
            used = sum(kept.nbytes for kept in self._decks.values() if kept)
            self._decks[deck] = activity(light) if used + needed < MEMORY else None
        if whole := self._decks.get(deck):
            return whole.take(batch.cards)
        self._computed += len(batch.cards) - slot
        coming = activity(batch.light[slot:])
        return coming.take(np.arange(-slot, len(batch.cards) - slot).clip(0)) if slot else coming
