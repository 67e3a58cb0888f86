"""Ready-made examples that a panel offers. Those that no scenario key can name are saved as their points."""

from collections.abc import Callable
from typing import Any

import numpy as np

from mark1.arrays import Array, Floats
from mark1.rng import stream

POINTS = 200
Shape = Callable[[np.random.Generator], tuple[Floats, Array]]  # gives the points, and the number of each one's class


def _polar(radius: Floats, turns: Floats) -> Floats:
    return np.column_stack([radius * np.cos(2 * np.pi * turns), radius * np.sin(2 * np.pi * turns)])


def _ring(rng: np.random.Generator) -> tuple[Floats, Array]:
    outer = np.arange(POINTS) % 2
    radius = np.where(outer, rng.uniform(0.7, 1, POINTS), 0.45 * np.sqrt(rng.random(POINTS)))
    return _polar(radius, rng.random(POINTS)), outer


def _quadrants(rng: np.random.Generator) -> tuple[Floats, Array]:
    points = rng.uniform(0.1, 1, (POINTS, 2)) * rng.choice([-1, 1], (POINTS, 2))
    return points, (points.prod(axis=1) < 0).astype(int)


def _spirals(rng: np.random.Generator) -> tuple[Floats, Array]:
    arm, along = np.arange(POINTS) % 2, rng.uniform(0.1, 1, POINTS)
    return _polar(along, 1.25 * along + arm / 2) + rng.normal(0, 0.02, (POINTS, 2)), arm


def _three_clouds(rng: np.random.Generator) -> tuple[Floats, Array]:
    cloud = np.arange(POINTS) % 3
    return _polar(np.full(POINTS, 0.6), cloud / 3 + 0.25) + rng.normal(0, 0.17, (POINTS, 2)), cloud


# Each one's title, and its `data` or the function that draws its points.
FOR_NEURON: dict[str, tuple[str, dict[str, Any] | Shape]] = {
    "and": ("AND", {"gate": "and"}),
    "or": ("OR", {"gate": "or"}),
    "xor": ("XOR", {"gate": "xor"}),
    "gap": ("Two classes and a gap", {"generated": {"points": 40, "margin": 0.2}}),
    "quadrants": ("Four quadrants", _quadrants),
    "ring": ("A ring around a disc", _ring),
    "spirals": ("Two spirals", _spirals),
}
FOR_NETWORK = FOR_NEURON | {
    "three": ("Three clouds", _three_clouds),
    "wave": ("A wave to fit", {"curve": "wave"}),
    "jump": ("A jump to fit", {"curve": "jump"}),
}


def data_of(source: dict[str, Any] | Shape, seed: int) -> dict[str, Any]:
    if isinstance(source, dict):
        return source
    points, classes = source(stream(seed, "dataset"))
    return {"points": [[*point, "ABC"[n]] for point, n in zip(points.round(2).tolist(), classes, strict=True)]}
