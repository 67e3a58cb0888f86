"""The perceptron rule.

Both textbook forms are one rule on the rows z = y·(x, 1), with y = ±1: when w·z is below zero, add z to w.
They differ only when w·z is exactly zero. The signed form always corrects that tie. The binary form reads it as
the negative class, and so corrects it only for a positive example.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from mark1.arrays import Bools, Floats, Ints


def one_pass(z: Floats, w: Floats, least: Floats) -> list[int]:
    """Correct `w` at each row whose sum is below that row's `least`, and list those rows.

    Weights change only at a mistake, so the rows up to the next one are judged together.
    """
    mistakes, at, ahead = [], 0, 32
    while at < len(z):
        end = at + ahead
        first = (z[at:end].dot(w) < least[at:end]).tobytes().find(True)
        if first < 0:
            at, ahead = end, 2 * ahead
        else:
            w += z[at + first]
            mistakes.append(at + first)
            at, ahead = at + first + 1, 32 + first
    return mistakes


def least_sums(positive: Bools, form: str) -> Floats:
    """The least w·z that is no mistake, for each row: zero itself, or the first number above it."""
    return np.where(positive | (form == "signed"), np.finfo(float).tiny, 0.0)


def passes(z: Floats, w: Floats, least: Floats, orders: Iterable[Ints | None]) -> Iterator[list[int]]:
    """The rows corrected in each pass, until there are none. An order of None is that of the rows themselves."""
    for order in orders:
        mistakes = one_pass(z, w, least) if order is None else order[one_pass(z[order], w, least[order])].tolist()
        yield mistakes
        if not mistakes:
            return
