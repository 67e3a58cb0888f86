"""Which A-units fire for each of a batch of cards: a table, or lists where the table would be nearly empty."""

import sys
import threading
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from mark1.arrays import Array, Bools, Floats, Ints

HAS_SCIPY = sys.platform != "emscripten"  # a browser has none
NO_LIST = np.zeros(0, np.int32)


class Activity(NamedTuple):
    """The firing A-units of some cards. They are held either in `table`, or in `listed` and `starts`."""

    counts: Ints  # of each card's firing units
    table: Bools  # cards × units
    listed: Array = NO_LIST  # each card's firing units, one card after another
    starts: Array = NO_LIST  # where each card's begin in that list, and where the last card's end

    @classmethod
    def of_lists(cls, listed: Array, counts: Ints, units: int) -> "Activity":
        return cls(counts, np.zeros((0, units), bool), listed, np.append(0, counts.cumsum()).astype(np.int32))

    @property
    def work(self) -> int:
        """Roughly what one card's sums cost, in numbers handled."""
        return 1 + 16 * len(self.listed) // len(self.counts) if len(self.starts) else self.table.shape[1]

    @property
    def nbytes(self) -> int:
        return self.table.nbytes + self.listed.nbytes

    def rows(self, first: int, stop: int) -> Bools:
        """Some cards, as a table."""
        if not len(self.starts):
            return self.table[first:stop]
        table = np.zeros((stop - first, self.table.shape[1]), bool)
        cards = np.arange(stop - first).repeat(self.counts[first:stop])
        table[cards, self.listed[self.starts[first] : self.starts[stop]]] = True
        return table

    def take(self, cards: Ints) -> "Activity":
        counts = self.counts[cards]
        if not len(self.starts):
            return Activity(counts, self.table.take(cards, axis=0))
        if (np.diff(cards) == 1).all():
            listed = self.listed[self.starts[cards[0]] : self.starts[cards[-1] + 1]]
        else:
            moved = (self.starts[cards] - (counts.cumsum() - counts)).repeat(counts)
            listed = self.listed.take(np.arange(len(moved)) + moved)
        return Activity.of_lists(listed, counts, self.table.shape[1])

    def units(self, card: int) -> Ints:
        """Those that fire for one card."""
        if len(self.starts):
            return self.listed[self.starts[card] : self.starts[card + 1]].astype(np.intp)
        units: Ints = self.table[card].nonzero()[0]
        return units

    def sums(self, first: int, stop: int, weights: Floats) -> Floats:
        """The sums of some cards, as cards × R-units. `weights` is A-units × R-units."""
        if len(self.starts):
            return _sparse_product(self.listed, self.starts[first : stop + 1], weights)
        sums: Floats = self.table[first:stop].astype(np.float64).dot(weights)
        return sums


def _sparse_product(listed: Array, starts: Array, weights: Floats) -> Floats:
    cards = _empty_matrix(len(starts) - 1, len(weights), threading.get_ident())
    # Filling a matrix that is already there takes a tenth of the time of making one.
    cards.indices, cards.indptr = listed[starts[0] : starts[-1]], starts - starts[0]
    cards.data = _ones(len(cards.indices).bit_length())[: len(cards.indices)]
    sums: Floats = cards @ weights
    cards.indices = NO_LIST  # or the cache would keep a whole deck's lists
    return sums


@lru_cache(maxsize=256)
def _empty_matrix(rows: int, columns: int, thread: int) -> Any:
    from scipy.sparse import csr_array

    return csr_array((rows, columns))


@lru_cache(maxsize=32)
def _ones(bits: int) -> Floats:
    return np.ones(2**bits)


def gather(chunks: Iterable[Bools], cards: int) -> Activity:
    """Join consecutive chunks of units × cards into one activity. They have `cards` cards in all."""
    rest = iter(chunks)
    first = next(rest)
    units = len(first)
    if HAS_SCIPY and units > 2048 and np.count_nonzero(first) < first.size / 16:
        listed, counts = zip(*map(_listed, chain([first], rest)), strict=True)
        return Activity.of_lists(np.concatenate(listed), np.concatenate(counts), units)
    activity = Activity(np.empty(cards, np.intp), np.empty((cards, units), bool))
    done = 0
    for chunk in chain([first], rest):
        part = slice(done, done := done + chunk.shape[1])
        activity.table[part] = chunk.T
        activity.counts[part] = chunk.view(np.uint8).sum(axis=0, dtype=np.min_scalar_type(units))
    return activity


def _listed(chunk: Bools) -> tuple[Array, Array]:
    units, cards = np.divmod(np.flatnonzero(chunk).astype(np.int32), chunk.shape[1])
    return units[np.argsort(cards.astype(np.uint16), kind="stable")], np.bincount(cards, minlength=chunk.shape[1])
