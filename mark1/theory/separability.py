"""Could any weights at all give these answers? Linear programming says, where training can only fail to find them."""

import numpy as np
from numpy.typing import ArrayLike

from mark1.arrays import Floats

_NO_ROOM = 1e-9  # a clearance below this is the solver's rounding


def separable(inputs: ArrayLike, signs: ArrayLike) -> bool:
    """Whether some w has signs[i] × (w · inputs[i]) > 0 for every row. For a bias, append a column of ones."""
    return separator(inputs, signs) is not None


def separator(inputs: ArrayLike, signs: ArrayLike) -> Floats | None:
    """Weights that put every row strictly on the side of its sign (+1 or −1), or None if there are none."""
    from scipy.optimize import linprog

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
    basis, count = basis[:, kept] * np.sqrt(len(rows)), int(kept.sum())
    # Maximise t, where basis · u ≥ t and −1 ≤ u ≤ 1.
    best = linprog(np.r_[np.zeros(count), -1], np.c_[-basis, np.ones(len(rows))], np.zeros(len(rows)), bounds=(-1, 1)).x
    if best[-1] <= _NO_ROOM:
        return None
    weights: Floats = axes[kept].T @ (best[:-1] / sizes[kept]) / scale
    return weights
