"""The convergence theorem's quantities: from zero weights, the rule makes at most (R/γ)² updates.

R is the longest of the rows z = y·(x, 1). γ is the best margin of any unit vector, which is also the distance from
the origin to the rows' convex hull. Only a few rows touch that margin, so both searches here work on a small set of
rows, check their answer against all of them, and take in the worst until none is left.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mark1.arrays import Array, Floats, Ints
from mark1.theory.separability import separator

CLOSE = 1e-9  # how nearly, as a share, every row must keep the margin
Solver = Callable[[Floats], tuple[Floats | None, Ints]]  # from rows to weights, and the rows that decide them


@dataclass(frozen=True)
class Geometry:
    radius: float
    margin: float | None = None  # None if no weights part the rows
    direction: Floats | None = None  # the unit vector that has that margin
    exact: bool = True  # false if the gap is too thin to measure, and `margin` is only one that can be reached

    @property
    def bound(self) -> float | None:
        if self.margin is None:
            return None
        ratio = self.radius / max(self.margin, 1e-150 * self.radius)  # whose square a float can hold
        return float(f"{ratio**2:.12g}")  # so that a bound of 3 is not 2.9999999999999996


def measure(z: Floats) -> Geometry:
    radius = float(np.sqrt(np.einsum("ij,ij->i", z, z).max()))
    best, suspects = _for_all_rows(z, _widest, 1 - CLOSE, np.arange(0, len(z), max(1, len(z) // _step(z))))
    w = best
    if w is None:  # no margin was found, which is no proof that there is none
        w, _ = _for_all_rows(z, _any, np.finfo(float).tiny, suspects)
    if w is None:
        return Geometry(radius)
    direction = w / np.hypot.reduce(w)
    return Geometry(radius, float((z @ direction).min()), direction, exact=best is not None)


def _for_all_rows(z: Floats, solve: Solver, least: float, chosen: Ints) -> tuple[Floats | None, Ints]:
    """Weights that give every row a sum of `least` or more, or None; and the rows that decided it."""
    while True:
        w, deciding = solve(z[chosen])
        if w is None or ((sums := z @ w)[chosen] < least).any():
            return None, chosen[deciding]
        if not len(short := np.flatnonzero(sums < least)):
            return w, chosen[deciding]
        chosen = np.r_[chosen, short[np.argsort(sums[short])[: _step(z)]]]


def _step(z: Floats) -> int:
    return 50 + 2 * len(z.T)


def _widest(z: Floats) -> tuple[Floats, Ints]:
    """The shortest w that gives every row a sum of 1 or more, if any does. Its margin is 1/‖w‖."""
    from scipy.optimize import nnls

    # The point of the hull that is nearest the origin is a mixture of the rows that touch the margin.
    hull = np.vstack([z.T / (np.abs(z).max() or 1), np.ones(len(z))])
    mixture, _ = nnls(hull, np.r_[np.zeros(len(z.T)), 1], maxiter=100 * len(z))
    touching = np.flatnonzero(mixture)
    w: Array = np.linalg.lstsq(z[touching], np.ones(len(touching)))[0]
    return w, touching


def _any(z: Floats) -> tuple[Floats | None, Ints]:
    return separator(z, np.ones(len(z))), np.arange(len(z))
