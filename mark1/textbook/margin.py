"""The convergence theorem's quantities: from zero weights, the rule makes at most (R/γ)² updates.

R is the longest of the rows z = y·(x, 1). γ is the best margin of any unit vector. That is 1/‖w‖ for the shortest w
that gives every row a sum of 1 or more, which Goldfarb and Idnani's active-set method finds. Only a few rows touch
the margin, so each search works on a small set of rows, and takes in the worst of the others until none is left.
"""

from dataclasses import dataclass

import numpy as np

from mark1.arrays import Floats, Ints
from mark1.theory.separability import separator

CLOSE = 1e-9  # how nearly, as a share, every row must keep the margin
DEPENDENT = 1e-13  # a row that is this near the span of others, as a share of its length, is taken to lie in it


@dataclass(frozen=True)
class Geometry:
    radius: float
    margin: float | None = None  # None if no weights part the rows
    direction: Floats | None = None  # the unit vector that has that margin
    exact: bool = True  # false if the gap is too thin to measure, and `margin` is only one that can be reached

    @property
    def separable(self) -> bool:
        return self.margin is not None

    @property
    def bound(self) -> float | None:
        if self.margin is None:
            return None
        ratio = self.radius / max(self.margin, 1e-150 * self.radius)  # whose square a float can hold
        return float(f"{ratio**2:.12g}")  # so that a bound of 3 is not 2.9999999999999996


def measure(z: Floats) -> Geometry:
    radius = float(np.sqrt(np.einsum("ij,ij->i", z, z).max()))
    shortest, deciding = _shortest_weights(z)
    w = _any_weights(z, deciding) if shortest is None else shortest  # rounding can hide a very thin gap
    if w is None:
        return Geometry(radius)
    direction = w / np.hypot.reduce(w)
    return Geometry(radius, float((z @ direction).min()), direction, exact=shortest is not None)


def _shortest_weights(z: Floats) -> tuple[Floats | None, Ints]:
    """The shortest w that gives every row a sum of 1 or more, or None; and the rows that decided it."""
    active = _ActiveSet(z)
    chosen = _worst(z, active.w, 1 - CLOSE)
    rows = z[chosen]
    for _ in range(100 * (len(z.T) + 50)):
        sums = rows @ active.w
        if sums.min() < 1 - CLOSE:
            row = int(chosen[sums.argmin()])
            if row in active.rows or not active.add(row):
                return None, np.unique([*active.rows, row])
        elif len(more := _worst(z, active.w, 1 - CLOSE)):
            chosen = np.r_[chosen, more]
            rows = z[chosen]
        else:
            return active.w, np.array(active.rows)
    return None, chosen


class _ActiveSet:
    """Independent rows whose sums are held at exactly 1. Then w is a mixture of them, with no negative multiplier."""

    def __init__(self, z: Floats) -> None:
        self.z = z
        self.rows: list[int] = []
        self.w = np.zeros(len(z.T))
        self.multipliers = np.zeros(0)
        self.basis = np.zeros((0, len(z.T)))  # orthonormal vectors that span the rows
        self.mixtures = np.zeros((0, 0))  # basis = mixtures @ z[rows]

    def add(self, row: int) -> bool:
        """Raise one more row's sum to 1, and let go of rows that no longer bind. False if it cannot be raised."""
        new, multiplier = self.z[row], 0.0
        while True:
            mixture, across = self._split(new)
            size = across @ across
            independent = size > DEPENDENT**2 * (new @ new)
            needed = (1 - new @ self.w) / size if independent else np.inf
            room = np.divide(self.multipliers, mixture, out=np.full(len(mixture), np.inf), where=mixture > 0)
            step = room.min(initial=needed)
            if step == np.inf:
                return False
            if independent:
                self.w += step * across
            self.multipliers -= step * mixture
            multiplier += step
            if step == needed:
                break
            self._drop(int(room.argmin()))
        self.rows.append(row)
        self.multipliers = np.append(self.multipliers, multiplier)
        self.basis = np.vstack([self.basis, across / size**0.5])
        widened = np.column_stack([self.mixtures, np.zeros(len(mixture))])
        self.mixtures = np.vstack([widened, np.append(-mixture, 1) / size**0.5])
        self.w += self.mixtures @ (1 - self.z[self.rows] @ self.w) @ self.basis  # so that rounding does not build up
        return True

    def _split(self, vector: Floats) -> tuple[Floats, Floats]:
        """The nearest mixture of the rows, and what is left at right angles to them."""
        along = self.basis @ vector
        across = vector - along @ self.basis
        across -= self.basis @ across @ self.basis  # Gram and Schmidt's method is accurate only when done twice
        return along @ self.mixtures, across

    def _drop(self, place: int) -> None:
        """Reflect the basis so that only its last vector uses this row, and then leave both out."""
        mirror = self.mixtures[:, place] / np.hypot.reduce(self.mixtures[:, place])
        mirror[-1] += np.copysign(1, mirror[-1])
        scaled = 2 * mirror[:-1] / (mirror @ mirror)
        self.basis = self.basis[:-1] - np.outer(scaled, mirror @ self.basis)
        self.mixtures = np.delete(self.mixtures[:-1] - np.outer(scaled, mirror @ self.mixtures), place, axis=1)
        self.multipliers = np.delete(self.multipliers, place)
        del self.rows[place]


def _any_weights(z: Floats, chosen: Ints) -> Floats | None:
    """Weights that give every row a sum above 0, or None. The search starts from the chosen rows."""
    while (w := separator(z[chosen], np.ones(len(chosen)))) is not None:
        more = _worst(z, w, np.finfo(float).tiny)
        if not len(more):
            return w
        if np.isin(more, chosen).any():  # the gap is lost in rounding
            return None
        chosen = np.r_[chosen, more]
    return None


def _worst(z: Floats, w: Floats, least: float) -> Ints:
    """Some of the rows whose sums are furthest below `least`."""
    sums = z @ w
    short, most = np.flatnonzero(sums < least), 200 + 4 * len(w)
    return short if len(short) <= most else short[np.argpartition(sums[short], most)[:most]]
