"""Could any weights at all give these answers? Linear programming says, where training can only fail to find them.

The simplex method is written out here because it must also run in a browser, which has NumPy but no SciPy.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mark1.arrays import Floats, Ints
from mark1.rng import stream

NO_ROOM = 1e-9  # a clearance below this is the solver's rounding
ZERO = 1e-10  # an entry of the tableau below this is rounding
JITTER = 1e-10  # about how far each row is relaxed, so that no two tie and the method cannot go round in circles


@dataclass(frozen=True)
class Clearance:
    """The best that weights can do for the worst of some rows."""

    size: float  # the least of row · weights
    weights: Floats
    binding: Ints  # rows that, by themselves, allow no more


def clearance(rows: Floats, bounds: tuple[float, float], enough: float) -> Clearance:
    """Make the least of row · w as large as weights within the bounds can, or else `enough`.

    The variables are each row's slack, row · w − t, then the weights, then t, which is maximised.
    """
    count, width = rows.shape
    weights = np.zeros(width).clip(*bounds)
    least = min((rows @ weights).min(), enough)
    values = np.r_[rows @ weights - least, weights, least]
    low = np.r_[-JITTER * stream(0, "jitter").uniform(1, 2, count), np.full(width, bounds[0]), -np.inf]
    high = np.r_[np.full(count, np.inf), np.full(width, bounds[1]), enough]
    tableau = np.block([[rows, np.full((count, 1), -1.0)], [np.zeros(width), 1.0]])
    basic, others = _simplex(tableau, values, low, high)

    tight = others < count
    values[basic] -= tableau[:-1, tight] @ values[others[tight]]  # take the jitter out again
    weights = values[count:-1].clip(*bounds)
    binding = np.sort(others[tight & (abs(tableau[-1]) > NO_ROOM)])
    return Clearance(float(min((rows @ weights).min(), enough)), weights, binding)


def _simplex(tableau: Floats, values: Floats, low: Floats, high: Floats) -> tuple[Ints, Ints]:
    """Maximise, in place, from values that are within their bounds. Returns the basic variables and the others.

    The tableau says how each basic variable, and in its last row the objective, changes with each of the others.
    """
    basic, others = np.split(np.arange(len(values)), [len(tableau) - 1])
    gains = tableau[-1]
    for _ in range(100 * len(values)):
        free_to_move = np.where(gains > 0, values[others] < high[others], values[others] > low[others])
        useful = free_to_move & (abs(gains) > ZERO)
        if not useful.any():
            return basic, others
        column = (useful * gains**2 / (1 + np.einsum("ij,ij->j", tableau, tableau))).argmax()  # the steepest edge

        # Move that variable until it, or a basic one, meets a bound.
        moving = np.append(basic, others[column])
        rates = np.sign(gains[column]) * np.append(tableau[:-1, column], 1)
        stops = np.where(rates > 0, high[moving], low[moving])
        room = np.divide(stops - values[moving], rates, out=np.full(len(rates), np.inf), where=abs(rates) > ZERO)
        row = room.argmin()
        values[moving] += max(room[row], 0) * rates
        values[moving[row]] = stops[row]
        if row < len(basic):
            _pivot(tableau, int(row), int(column))
            basic[row], others[column] = others[column], basic[row]
    raise ArithmeticError("the simplex method did not finish")


def _pivot(tableau: Floats, row: int, column: int) -> None:
    """Exchange a row's variable with a column's."""
    pivot, old_column = tableau[row, column], tableau[:, column].copy()
    new_row = -tableau[row] / pivot
    new_row[column] = 1 / pivot
    tableau[:, column] = 0
    tableau += np.outer(old_column, new_row)
    tableau[row] = new_row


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
