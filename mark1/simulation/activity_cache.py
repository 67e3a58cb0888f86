"""Which A-units fire for a batch's cards, remembered until a fault or a setting changes it."""

import numpy as np

from mark1.arrays import Bools, Light
from mark1.cards.deck import Deck
from mark1.machine.activity import Activity
from mark1.machine.perceptron import Perceptron
from mark1.simulation.batch import TrialBatch
from mark1.simulation.state import Progress
from mark1.simulation.trial_plan import BLOCK

MEMORY = 600_000_000  # bytes for the activity of whole decks


class ActivityCache:
    """A deck of fixed cards is worked out whole, and kept.

    In a `resumed` simulation, or after a fault in mid-step, that waits until single batches have cost as much.
    """

    def __init__(self, machine: Perceptron, progress: Progress, resumed: bool) -> None:
        self.machine, self.progress = machine, progress
        self._conditions: tuple[int, int] | None = None
        self._decks: dict[Deck, Activity | None] = {}  # None: too large to keep
        self._computed = 0  # cards, since the conditions last changed
        self._eager = not resumed
        self._batch: TrialBatch | None = None
        self._dead: Bools | None = None

    def of(self, batch: TrialBatch) -> Activity:
        """The activity of the batch's cards that are still to come, for exposures in which the lamp is steady."""
        if (conditions := (self.machine.sight_changes, batch.plan.exposure)) != self._conditions:
            self._eager &= batch is not self._batch
            self._conditions, self._batch, self._decks, self._computed = conditions, None, {}, 0
        if batch is not self._batch:
            self._batch, self._dead = batch, None
            self._sound = self._surviving = self._of_sound_units(batch)
        if (dead := self.machine.a_units.dead) is not self._dead:
            self._dead, self._surviving = dead, self._sound if dead is None else self._sound.without(dead)
        return self._surviving

    def _of_sound_units(self, batch: TrialBatch) -> Activity:
        plan, deck = batch.plan, batch.plan.deck
        gain = self.machine.photocells.steady_gain(plan.exposure)

        def excited(light: Light) -> Activity:
            return self.machine.a_units.excited(self.machine.photocells.lit(light, gain))

        repeats = deck.finite and plan.most > len(deck)
        if repeats and deck not in self._decks and (self._eager or self._computed + BLOCK >= len(deck)):
            light = deck.light(np.arange(len(deck)), 0, 0)
            needed = excited(light[:64]).firing.nbytes / 64 * len(deck) if len(deck) > BLOCK else 0
            used = sum(kept.firing.nbytes for kept in self._decks.values() if kept)
            self._decks[deck] = excited(light) if used + needed < MEMORY else None
        if whole := self._decks.get(deck):
            return whole.take(batch.cards)
        done = self.progress.trial - batch.start
        self._computed += len(batch.cards) - done
        coming = excited(batch.light[done:])
        return coming.take(np.arange(-done, len(batch.cards) - done).clip(0)) if done else coming
