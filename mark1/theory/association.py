"""How a randomly wired A-unit responds: equations 1 and 2 of Rosenblatt, Psychological Review 65(6), 1958.

Each of a unit's x excitatory and y inhibitory wires is drawn independently from the retina. It fires when the
lit excitatory ones outnumber the lit inhibitory ones by the threshold. The paper misprints the inner limits of
equation 2; the sums here are the ones that give its figures.
"""

import math

import numpy as np

from mark1.arrays import Floats


def pa(x: int, y: int, threshold: int, lit: float) -> float:
    """The chance that a unit fires for a stimulus that lights a share `lit` of the retina."""
    return float(_binomial(x, lit) @ _fires(x, y, threshold) @ _binomial(y, lit))


def pc(x: int, y: int, threshold: int, lit: float, lost: float, gained: float) -> float:
    """The chance that a unit that fires for one stimulus fires for a second. It is nan if none fires for the first.

    The second has lost a share `lost` of the first's lit cells, and gained a share `gained` of its dark ones.
    """
    fires = _fires(x, y, threshold)
    again = _second_counts(x, lost, gained) @ fires @ _second_counts(y, lost, gained).T
    both = float(_binomial(x, lit) @ (fires * again) @ _binomial(y, lit))
    return both / first if (first := pa(x, y, threshold, lit)) else math.nan


def pc_equal_areas(x: int, y: int, threshold: int, lit: float, overlap: float) -> float:
    """Pc for two stimuli of one size, which have a share `overlap` of their cells in common."""
    if lit * (2 - overlap) > 1 + 1e-12:
        raise ValueError(f"two stimuli that each light {lit:g} of the retina must overlap by more than {overlap:g}")
    return pc(x, y, threshold, lit, 1 - overlap, min(1.0, lit * (1 - overlap) / (1 - lit)) if lit < 1 else 0.0)


def _binomial(n: int, chance: float) -> Floats:
    if not 0 <= chance <= 1:
        raise ValueError(f"{chance:g} is not a share from 0 to 1")
    return np.array([math.comb(n, k) * chance**k * (1 - chance) ** (n - k) for k in range(n + 1)], float)


def _fires(x: int, y: int, threshold: int) -> Floats:
    """1 where so many lit excitatory (rows) and inhibitory (columns) origins fire the unit."""
    fires: Floats = (np.subtract.outer(np.arange(x + 1), np.arange(y + 1)) >= threshold).astype(float)
    return fires


def _second_counts(n: int, lost: float, gained: float) -> Floats:
    """Of n origins, with so many lit at first (rows), the chance that so many are lit afterwards (columns)."""
    return np.array([np.convolve(_binomial(k, 1 - lost), _binomial(n - k, gained)) for k in range(n + 1)])
