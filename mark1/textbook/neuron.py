"""One neuron: its sums, its answers, and the perceptron rule.

Both textbook forms are one rule on the rows z = y·(x, 1), with y = ±1: when w·z is below zero, add z to w.
They differ only when w·z is exactly zero. The signed form always corrects that tie. The binary form reads it as
the negative class, and so corrects it only for a positive example.
"""

import numpy as np

from mark1.arrays import Array, Bools, Floats
from mark1.textbook.examples import Examples


def one_pass(z: Floats, w: Floats, least: Floats) -> list[int]:
    """Correct `w` at each row whose sum is below that row's `least`, and list those rows.

    Weights change only at a mistake, so the rows up to the next one are judged together.
    """
    mistakes, at, ahead = [], 0, 32
    while at < len(z):
        first = (z[at : at + ahead].dot(w) < least[at : at + ahead]).tobytes().find(True)
        if first < 0:
            at, ahead = at + ahead, 2 * ahead
        else:
            w += z[at + first]
            mistakes.append(at + first)
            at, ahead = at + first + 1, 32 + first
    return mistakes


def least_sums(positive: Bools, form: str) -> Floats:
    """The least w·z that is no mistake, for each row: zero itself, or the first number above it."""
    return np.where(positive | (form == "signed"), np.finfo(float).tiny, 0.0)


def signed_rows(examples: Examples, bias: bool) -> Floats:
    """The rows z = y·(x, 1). Without a bias the 1 is a 0, so that the last weight never moves."""
    signs = 2.0 * examples.targets - 1
    z = np.empty((len(examples), len(examples.columns) + 1))
    np.multiply(examples.inputs, signs[:, None], out=z[:, :-1])
    z[:, -1] = signs * bias
    return z


def sums(inputs: Floats, weights: Floats) -> Floats:
    """w·x + b for each row of inputs, under one row of weights or a row for each. A sum within rounding of 0 is 0."""
    w, b = weights[..., :-1], weights[..., -1]
    total = np.vecdot(inputs, w) + b
    rounding = 4e-16 * weights.shape[-1] * (np.vecdot(abs(inputs), abs(w)) + abs(b))
    return np.where(np.abs(total) <= rounding, 0.0, total)


def answers(form: str, inputs: Floats, weights: Floats) -> Array:
    """Each row's class number; −1 where the signed form is undecided."""
    total = sums(inputs, weights)
    return np.where((total == 0) & (form == "signed"), -1, total > 0)
