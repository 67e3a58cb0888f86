"""The optimisers, which turn gradients into changes of weight."""

from collections.abc import Callable
from itertools import count

import numpy as np

from mark1.arrays import Array

Method = Callable[[Array], Array]  # from a gradient to what is taken off the parameters


def gradient_descent(rate: float, momentum: float) -> Method:
    """A step against the gradient, plus a share of the last step."""
    change: Array | float = 0.0

    def step(gradient: Array) -> Array:
        nonlocal change
        change = momentum * change + rate * gradient
        return change

    return step


def adam(rate: float, momentum: float, memory: float = 0.999) -> Method:
    """Each weight's recent mean gradient over its root mean square, so that all move at about `rate`."""
    mean: Array | float = 0.0
    square: Array | float = 0.0
    steps = count(1)

    def step(gradient: Array) -> Array:
        nonlocal mean, square
        mean = momentum * mean + (1 - momentum) * gradient
        square = memory * square + (1 - memory) * gradient * gradient
        n = next(steps)
        unbiased = rate * (1 - memory**n) ** 0.5 / (1 - momentum**n)  # both averages start from zero
        change: Array = unbiased * mean / (np.sqrt(square) + 1e-8)
        return change

    return step


METHODS: dict[str, Callable[[float, float], Method]] = {"adam": adam, "gradient-descent": gradient_descent}
