"""Cover's count (1965) of the labellings that one threshold unit can learn.

It holds for points in general position, which sparse patterns of A-units need not be.
"""

import math


def separable_labellings(points: int, dimensions: int) -> int:
    """How many of the 2^points labellings a plane through the origin can make."""
    return 2 * sum(math.comb(points - 1, k) for k in range(dimensions))


def separable_share(points: int, dimensions: int) -> float:
    """The chance that random labels can be learned. It is a half at twice as many points as dimensions."""
    return separable_labellings(points, dimensions) / (1 << points)
