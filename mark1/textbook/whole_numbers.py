"""Count in units so small that the inputs and weights are whole numbers.

In binary, 0.1 + 0.2 − 0.3 is 6e-17 and not 0, so a tie would pass for a decision and a cycle would never close.
Whole numbers add and multiply exactly up to 2⁵³, and a change of unit changes no sum's sign.
"""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from mark1.arrays import Floats

PLACES = 6  # longer decimals are measurements, where exact ties do not arise


def whole_units(z: Floats, start: Sequence[float], rate: float) -> tuple[Floats, Floats, Fraction]:
    """The rows and the first weights for a rate of 1, and the true size of a weight of 1."""
    eta = Fraction(repr(rate))
    first = [Fraction(repr(weight)) / eta for weight in start]
    places = next((n for n in range(PLACES + 1) if _written_to(z[:50], n) and _written_to(z, n)), None)
    scale = math.lcm(10 ** (places or 0), *(weight.denominator for weight in first))
    if places is None or scale > 10 ** (2 * PLACES):
        return z, np.array(first, float), eta
    return z if scale == 1 else np.rint(z * scale), np.array([weight * scale for weight in first], float), eta / scale


def true_size(weights: Floats, unit: Fraction) -> Floats:
    return weights * float(unit.numerator) / float(unit.denominator) + 0.0  # adding 0 turns −0 into 0


def _written_to(z: Floats, places: int) -> bool:
    return all((part.round(places) == part).all() for part in np.split(z, range(1000, len(z), 1000)))
