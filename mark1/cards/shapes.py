"""The built-in shapes, as outlines like those of letters."""

from collections.abc import Callable

import numpy as np

from mark1.arrays import Array, Bools
from mark1.cards.typefaces import CAPITAL

# Whether a point is inside, with x to the right and y downward, each from -1 to 1.
_INSIDE: dict[str, Callable[[Array, Array], Array]] = {
    "square": lambda x, y: np.maximum(abs(x), abs(y)) <= 1,
    "circle": lambda x, y: x * x + y * y <= 1,
    "triangle": lambda x, y: 2 * abs(x) <= 1 + y,
    "diamond": lambda x, y: abs(x) + abs(y) <= 1,
    "cross": lambda x, y: np.minimum(abs(x), abs(y)) <= 1 / 3,
    "ring": lambda x, y: (x * x + y * y <= 1) & (x * x + y * y >= 0.36),
    "horizontal-bar": lambda x, y: abs(y) <= 1 / 3,
    "vertical-bar": lambda x, y: abs(x) <= 1 / 3,
}


def outline(shape: str) -> Bools:
    along = (2 * np.arange(CAPITAL) + 1) / CAPITAL - 1
    return _INSIDE[shape](*np.meshgrid(along, along))
