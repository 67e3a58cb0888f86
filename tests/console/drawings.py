"""Made-up drawings, as unsteady as those of a finger: each has its own place, size, tilt and wobble."""

import numpy as np

FIGURES = {
    "ring": [[(np.cos(angle), np.sin(angle)) for angle in np.linspace(0, 2 * np.pi, 14)]],
    "cross": [[(-1, -1), (1, 1)], [(1, -1), (-1, 1)]],
    "tree": [[(0, 1), (0, 0.3)], [(-0.9, 0.3), (0, -1), (0.9, 0.3), (-0.9, 0.3)]],
    "house": [[(-1, 1), (-1, 0), (0, -1), (1, 0), (1, 1), (-1, 1)]],
    "A": [[(-0.8, 1), (0, -1), (0.8, 1)], [(-0.45, 0.2), (0.45, 0.2)]],
    "E": [[(0.7, -1), (-0.7, -1), (-0.7, 1), (0.7, 1)], [(-0.7, 0), (0.5, 0)]],
    "T": [[(-1, -1), (1, -1)], [(0, -1), (0, 1)]],
}


def strokes(name, chance):
    """Points in cells, on a retina of 20 by 20."""
    size = chance.uniform(5, 7.5) * chance.uniform(0.9, 1.1, 2)
    middle, tilt = chance.normal(10, 0.9, 2), chance.normal(0, 0.08)
    turned = np.array([[np.cos(tilt), np.sin(tilt)], [-np.sin(tilt), np.cos(tilt)]])
    return [(size * line) @ turned + middle + chance.normal(0, 0.4, (len(line), 2)) for line in FIGURES[name]]


def cells(name, chance):
    """Those under the page's brush, which is two cells wide."""
    points = np.concatenate([np.linspace(line[:-1], line[1:], 40).reshape(-1, 2) for line in strokes(name, chance)])
    x, y = (np.rint(points - 1)[:, None] + [(0, 0), (0, 1), (1, 0), (1, 1)]).clip(0, 19).astype(int).T
    return np.unique(20 * y + x).tolist()
