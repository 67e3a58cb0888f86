"""Which pictures are kept for tests. They are known by their digests, so a copy of one is never trained on either."""

from collections.abc import Sequence

import numpy as np

from mark1.arrays import Ints
from mark1.rng import stream

NONE: Ints = np.zeros(0, np.int64)


def choose(by_class: Sequence[Ints], share: float, seed: int, trained_before: Ints) -> Ints:
    """A share of each class's different pictures: at least one, never all, and none that the machine has learned."""
    chosen = [NONE]
    for number, digests in enumerate(map(np.unique, by_class)):
        count = min(max(1, int(share * len(digests) + 0.5)), len(digests) - 1)
        unseen = stream(seed, "hold-out", number).permutation(digests[~np.isin(digests, trained_before)])
        chosen.append(unseen[: max(count, 0)])
    held = np.concatenate(chosen)
    for digests in by_class:  # a picture that stands in two classes could leave one of them nothing to learn from
        if np.isin(digests, held).all():
            held = held[~np.isin(held, digests[:1])]
    return held
