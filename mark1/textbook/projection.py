"""A flat view of examples that may have any number of inputs, for the figures and the console."""

from dataclasses import dataclass

import numpy as np

from mark1.arrays import Array, Floats
from mark1.rng import stream

DRAWN = 2000  # the most examples; of more, a random sample


@dataclass(frozen=True)
class Plane:
    """A point at (u, v) stands for the inputs origin + u·axes[0] + v·axes[1]."""

    origin: Floats
    axes: Floats
    onto: Floats  # inputs × 2: from inputs less the origin, to (u, v)
    labels: tuple[str, str]
    caption: str = ""  # what was projected, if anything was

    @classmethod
    def of(cls, points: Floats, names: tuple[str, ...], normal: Floats | None = None, called: str = "w") -> "Plane":
        """Above two dimensions, look along the boundary that has this normal, so that it is seen exactly as a line.

        Without a normal, take the two directions in which the standardised points spread most.
        """
        count = points.shape[1]
        if count <= 2:
            return cls(np.zeros(count), np.eye(2, count), np.eye(count, 2), (names[0], names[1] if count == 2 else ""))
        points = points[sample(len(points))]
        centre = points.mean(axis=0)
        if normal is None or not normal.any():
            spread = np.where(np.ptp(points, axis=0) > 0, points.std(axis=0), 1)
            main = _widest((points - centre) / spread)
            caption = f"{count} dimensions, projected on their two main components"
            return cls(centre, main * spread, (main / spread).T, ("First component", "Second component"), caption)
        along = normal / np.linalg.norm(normal)
        across = _widest(points - centre - np.outer((points - centre) @ along, along))[0]
        axes = np.array([along, across - (across @ along) * along])
        caption = f"{count} dimensions, projected on {called} and the widest direction across it"
        return cls(centre - (centre @ along) * along, axes, axes.T, (f"Along {called}", f"Across {called}"), caption)

    def project(self, points: Floats) -> Floats:
        return (points - self.origin) @ self.onto

    def unproject(self, places: Floats) -> Floats:
        return self.origin + places @ self.axes

    def cut(self, weights: Floats) -> Floats:
        """The weights and bias that give the same sums from (u, v)."""
        return np.append(self.axes @ weights[:-1], weights[-1] + self.origin @ weights[:-1])


def _widest(centred: Floats) -> Floats:
    """The two directions of most spread, each pointing the way of its largest part."""
    rows = centred[: max(2, 500_000 // centred.shape[1])]
    directions = np.linalg.svd(rows, full_matrices=False)[2][:2]
    turned: Floats = directions * np.sign(directions[[0, 1], np.abs(directions).argmax(axis=1)])[:, None]
    return turned


def sample(count: int) -> Array:
    """The examples to draw."""
    return np.arange(count) if count <= DRAWN else stream(0, "drawn").permutation(count)[:DRAWN]
