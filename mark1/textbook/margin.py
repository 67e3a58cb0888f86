"""The convergence theorem's quantities: from zero weights, the rule makes at most (R/γ)² updates.

R is the longest of the rows z = y·(x, 1). γ is the best margin of any unit vector, which is also the distance from
the origin to the rows' convex hull. Only a few rows touch that margin, so both searches here work on a small set of
rows, check their answer against all of them, and take in the worst until none is left.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mark1.arrays import Floats
from mark1.theory.separability import separator

CLOSE = 1e-9  # how nearly, as a share, every row must keep the margin


@dataclass(frozen=True)
class Geometry:
    radius: float
    margin: float | None = None  # None if no weights part the rows
    direction: Floats | None = None  # the unit vector that has that margin
    exact: bool = True  # false if the gap is too thin to measure, and `margin` is only one that can be reached

    @property
    def bound(self) -> float | None:
        # Twelve figures, so that a bound of 3 is not 2.9999999999999996.
        return None if self.margin is None else float(f"{(self.radius / self.margin) ** 2:.12g}")


def measure(z: Floats) -> Geometry:
    radius = float(np.sqrt(np.einsum("ij,ij->i", z, z).max()))
    best, suspects = _for_all_rows(z, _widest, 1 - CLOSE, np.zeros(len(z), bool))
    w = best
    if w is None:  # no margin was found, which is no proof that there is none
        w, _ = _for_all_rows(z, lambda rows: separator(rows, np.ones(len(rows))), np.finfo(float).tiny, suspects)
    if w is None:
        return Geometry(radius)
    direction = w / np.linalg.norm(w)
    return Geometry(radius, float((z @ direction).min()), direction, exact=best is not None)


def _for_all_rows(
    z: Floats, solve: Callable[[Floats], Floats | None], least: float, chosen: np.ndarray
) -> tuple[Floats | None, np.ndarray]:
    """Weights that give every row a sum of `least` or more, or None; and the rows that decided it."""
    step = 50 + 2 * z.shape[1]
    chosen[:: max(1, len(z) // step)] = True
    while (w := solve(z[chosen])) is not None:
        sums = z @ w
        short = np.flatnonzero(sums < least)
        if not len(short):
            return w, chosen
        if chosen[short].any():  # the solver is at the end of its precision
            break
        chosen[short[np.argsort(sums[short])[:step]]] = True
    return None, chosen


def _widest(z: Floats) -> Floats | None:
    """The shortest w that gives every row a sum of 1 or more. Its margin is 1/‖w‖."""
    from scipy.optimize import nnls

    if not (size := np.abs(z).max()):
        return None
    # The point of the hull that is nearest the origin is a mixture of the rows that touch the margin.
    mixture, _ = nnls(np.vstack([z.T / size, np.ones(len(z))]), np.r_[np.zeros(z.shape[1]), 1], maxiter=100 * len(z))
    touching = z[mixture > 0]
    w: Floats = np.linalg.lstsq(touching, np.ones(len(touching)))[0]
    return w
