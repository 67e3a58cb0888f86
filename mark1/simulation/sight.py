"""Which A-units fire for the cards in a tray, remembered until a fault or a setting changes it."""

import numpy as np

from mark1.arrays import Bools
from mark1.cards.deck import Deck
from mark1.machine.activity import Activity
from mark1.machine.perceptron import Perceptron
from mark1.simulation.batch import BLOCK, TrialBatch
from mark1.simulation.state import Progress

MEMORY = 600_000_000  # bytes for the activity of whole decks


class ActivityCache:
    """A `patient` one works out a whole deck only after it has spent as much on single trays."""

    def __init__(self, machine: Perceptron, progress: Progress, patient: bool) -> None:
        self.machine, self.progress = machine, progress
        self._conditions: tuple[int, int] | None = None
        self._decks: dict[Deck, Activity | None] = {}  # None: too large to keep
        self._computed = 0  # cards, since the conditions last changed
        self._patient = patient
        self._tray: TrialBatch | None = None
        self._dead: Bools | None = None

    def of(self, tray: TrialBatch) -> Activity:
        """The activity of the tray's cards that are still to come, for exposures in which the lamp is steady."""
        machine = self.machine
        if (conditions := (machine.sight_changes, tray.job.exposure)) != self._conditions:
            self._patient |= tray is self._tray  # a fault came in mid-step, and another may come soon
            self._conditions, self._tray, self._decks, self._computed = conditions, None, {}, 0
        if tray is not self._tray:
            self._tray, self._dead = tray, None
            self._sound = self._surviving = self._excite(tray)
        if machine.a_units.dead is not self._dead:
            self._dead, self._surviving = machine.a_units.dead, machine.a_units.surviving(self._sound)
        return self._surviving

    def _excite(self, tray: TrialBatch) -> Activity:
        job, deck, excite = tray.job, tray.job.deck, self.machine.excite
        gain = self.machine.photocells.steady_gain(job.exposure)
        repeats = deck.finite and job.most > len(deck)
        if repeats and deck not in self._decks and (not self._patient or self._computed + BLOCK >= len(deck)):
            light = deck.light(np.arange(len(deck)), 0, 0)
            needed = excite(light[:64], gain).firing.nbytes / 64 * len(deck) if len(deck) > BLOCK else 0
            used = sum(kept.firing.nbytes for kept in self._decks.values() if kept)
            self._decks[deck] = excite(light, gain) if used + needed < MEMORY else None
        if whole := self._decks.get(deck):
            return whole.take(tray.cards)
        done = self.progress.trial - tray.start
        self._computed += len(tray.cards) - done
        coming = excite(tray.light[done:], gain)
        return coming.take(np.arange(-done, len(tray.cards) - done).clip(0)) if done else coming
