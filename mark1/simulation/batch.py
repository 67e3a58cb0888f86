"""A batch: one block of a step's trials, laid out in advance, with room for the result of each."""

from functools import cached_property, lru_cache

import numpy as np

from mark1.arrays import Floats, Ints, Light
from mark1.cards.deck import Deck
from mark1.rng import stream
from mark1.simulation.state import Card

BLOCK = 1024  # trials whose random draws share an address


@lru_cache(maxsize=2)
def _shuffled(seed: int, address: int, number: int, size: int) -> Ints:
    """The order of the cards in as many whole passes as fit a block, and at least one. Each pass is shuffled."""
    passes = np.tile(np.arange(size), (max(1, BLOCK // size), 1))
    return stream(seed, "order", address, number).permuted(passes, axis=1).ravel()


@lru_cache(maxsize=2)
def coins(seed: int, address: int, block: int, r_units: int) -> Floats:
    """A number from 0 to 1 for each trial of a block and each R-unit."""
    return stream(seed, "coins", address, block).random((BLOCK, r_units))


@lru_cache(maxsize=2)
def read_noise(seed: int, address: int, block: int, r_units: int) -> Floats:
    """A standard normal deviate for each trial of a block and each R-unit."""
    return stream(seed, "read noise", address, block).standard_normal((BLOCK, r_units))


class TrialBatch:
    """The cards and results of up to BLOCK trials. Its arrays are indexed by slot: the trial's number less `start`.

    `address` is that of the step's random draws, `lies` the chance that the operator takes a card for another class,
    `signs` each class's lamps, and `noisy` whether the machine has read noise.
    """

    def __init__(
        self, deck: Deck, address: int, trials: range, shuffled: bool, lies: float, signs: Floats, noisy: bool
    ) -> None:
        self.deck, self.address, self.start, self.stop = deck, address, trials.start, trials.stop
        self.block = self.start // BLOCK
        self.cards = self._shuffled() if shuffled and len(deck) > 1 else np.arange(self.start, self.stop) % len(deck)
        self.classes = self.told = deck.classes[self.cards]  # `told` is what the operator takes each for
        if lies and len(signs) > 1:
            lie, other = stream(deck.seed, "lies", address, self.block).random((len(trials), 2)).T
            mistaken = (self.classes + 1 + (other * (len(signs) - 1)).astype(int)) % len(signs)
            self.told = np.where(lie < lies, mistaken, self.classes)
        self.wanted = signs[self.told]
        self.noise = read_noise(deck.seed, address, self.block, signs.shape[1]) if noisy else None
        self.repeats = False  # whether the step shows fixed cards again
        self.sums = np.zeros_like(self.wanted)
        self.active = np.zeros(len(trials), np.int32)
        self.held = np.zeros(len(trials), np.int64)  # ticks of the button
        self.unwritten: tuple[int, int] | None = None  # the first slot that the logbook lacks, and the tick it began

    def _shuffled(self) -> Ints:
        size = len(self.deck)
        span = size * max(1, BLOCK // size)
        first, last = self.start // span, (self.stop - 1) // span
        parts = [_shuffled(self.deck.seed, self.address, number, size) for number in range(first, last + 1)]
        cards = np.concatenate(parts) if len(parts) > 1 else parts[0]
        return cards[self.start - first * span : self.stop - first * span]

    @cached_property
    def light(self) -> Light:
        return self.deck.light(self.cards, self.address, self.block)

    @cached_property
    def coins(self) -> Floats:
        return coins(self.deck.seed, self.address, self.block, self.wanted.shape[1])

    def card(self, slot: int) -> Card:
        noise = None if self.noise is None else self.noise[slot]
        return Card(self.light[slot], self.classes.item(slot), self.told.item(slot), self.coins[slot].copy(), noise)
