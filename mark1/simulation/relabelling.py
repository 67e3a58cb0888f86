"""Accuracy under the best relabelling, for a machine that sorted its cards with no teacher."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from mark1.arrays import Floats, Ints
from mark1.machine.response import lamp_text


def lamp_counts(classes: Ints, lamps: Floats) -> Counter[str]:
    """How often each class lit each pattern of lamps, keyed as "class pattern"."""
    pairs = Counter(map(tuple, np.column_stack([classes, lamps]).tolist()))
    return Counter({f"{pair[0]:.0f} {lamp_text(pair[1:])}": count for pair, count in pairs.items()})


def matched_accuracy(counts: Mapping[str, int]) -> float:
    """The accuracy when each class is given the pattern of lamps, all different, that suits the machine best."""
    classes, patterns = (np.unique(each, return_inverse=True)[1] for each in zip(*map(str.split, counts), strict=True))
    table = np.zeros((classes.max() + 1, max(classes.max(), patterns.max()) + 1))
    table[classes, patterns] = [0 if "?" in key else count for key, count in counts.items()]
    return float(table[np.arange(len(table)), best_assignment(table)].sum() / sum(counts.values()))


def best_assignment(gains: Floats) -> Ints:
    """A different column for each row, with the greatest total, by the Hungarian method. A browser has no SciPy."""
    rows, columns = gains.shape
    price, owner = np.zeros(columns), np.full(columns, -1)
    for row in range(rows):
        # Dijkstra's search for the cheapest chain of swaps that ends at a free column.
        cost, came_from, settled = price - gains[row], np.full(columns, -1), np.zeros(columns, bool)
        while owner[column := np.where(settled, np.inf, cost).argmin()] >= 0:
            settled[column] = True
            swap = price - gains[owner[column]]
            through = cost[column] + swap - swap[column]
            cheaper = (through < cost) & ~settled
            cost[cheaper], came_from[cheaper] = through[cheaper], column
        price[settled] += cost[column] - cost[settled]
        while came_from[column] >= 0:
            owner[column] = owner[came_from[column]]
            column = came_from[column]
        owner[column] = row
    return np.argsort(owner)[columns - rows :]
