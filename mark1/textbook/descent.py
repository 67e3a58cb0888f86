"""Going downhill: how gradients become changes of weight."""

from collections.abc import Callable, Iterator
from itertools import count

import numpy as np

from mark1.arrays import Array
from mark1.textbook.network import Network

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


def descend(
    network: Network, x: Array, targets: Array, method: Method, batch: int, chance: np.random.Generator
) -> Iterator[Array]:
    """Train pass after pass, and give the mean loss that each one met."""
    while True:
        order = chance.permutation(len(x)) if batch < len(x) else None
        total = 0.0
        for at in range(0, len(x), batch):
            rows = None if order is None else order[at : at + batch]
            inputs, wanted = (x, targets) if rows is None else (x.take(rows, 0), targets.take(rows, 0))
            signals = network.forward(inputs)
            total += network.loss(signals[-1], wanted) * len(wanted)
            network.parameters -= method(network.backward(signals, wanted))
        yield np.asarray(total / len(x))
