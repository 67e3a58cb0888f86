"""Could any weights at all give these answers? Linear programming says, where training can only fail to find them."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mark1.arrays import Floats, Ints

NO_ROOM = 1e-9  # a clearance below this is the solver's rounding


@dataclass(frozen=True)
class Clearance:
    """The best that weights can do for the worst of some rows."""

    size: float  # the least of row · weights
    weights: Floats
    binding: Ints  # rows that, by themselves, allow no more


def clearance(rows: Floats, bounds: tuple[float, float], enough: float) -> Clearance:
    """Make the least of row · w as large as weights within the bounds can, or else `enough`."""
    from scipy.optimize import linprog

    count, width = rows.shape
    best = linprog(  # the unknowns are w and t: maximise t, where t − row · w ≤ 0
        np.r_[np.zeros(width), -1],
        np.c_[-rows, np.ones(count)],
        np.zeros(count),
        bounds=[bounds] * width + [(-math.inf, enough)],
    )
    if not best.success:  # there is always an optimum, so this is the solver's own trouble
        raise ArithmeticError(best.message)
    return Clearance(float(best.x[-1]), best.x[:-1], np.flatnonzero(abs(best.ineqlin.marginals) > NO_ROOM))


def separable(inputs: ArrayLike, signs: ArrayLike) -> bool:
    """Whether some w has signs[i] × (w · inputs[i]) > 0 for every row. For a bias, append a column of ones."""
    return separator(inputs, signs) is not None


def separator(inputs: ArrayLike, signs: ArrayLike) -> Floats | None:
    """Weights that put every row strictly on the side of its sign (+1 or −1), or None if there are none."""
    rows = np.asarray(inputs, float) * np.asarray(signs, float)[:, None]
    if not rows.any(axis=1).all():
        return None
    # The answer does not depend on the coordinates, so take orthonormal ones. The solver's tolerances then mean
    # the same for millimetres as for light years, and for points huddled far from the origin.
    scale = np.abs(rows).max(axis=0)
    scale[scale == 0] = 1
    scaled = rows / scale
    basis, sizes, axes = np.linalg.svd(scaled / np.linalg.norm(scaled, axis=1)[:, None], full_matrices=False)
    kept = sizes > sizes[0] * max(rows.shape) * np.finfo(float).eps
    best = clearance(basis[:, kept] * np.sqrt(len(rows)), (-1, 1), enough=1)
    if best.size <= NO_ROOM:
        return None
    weights: Floats = axes[kept].T @ (best.weights / sizes[kept]) / scale
    return weights
