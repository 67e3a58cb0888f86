"""Near copies: a picture that was resized, or saved again as JPEG, must not be tested after its original was taught."""

from collections.abc import Sequence

import numpy as np
from PIL import Image
from scipy.spatial import KDTree

from mark1.arrays import Array, Ints

SIDE = 12  # of a fingerprint's thumbnail
NEAR = 0.12  # the greatest distance between the fingerprints of copies


def fingerprint(ink: Array, corner: tuple[int, int], page: tuple[int, ...]) -> Array:
    """Where the ink lies on its page and how far it spreads, then a thumbnail of it whose length is 1.

    `ink` is the part of the page from `corner` on. Moments change little with blur or noise, where a box would jump.
    """
    if not (total := ink.sum()):
        return np.zeros(3 + SIDE**2, np.float16)
    profiles = ink.sum(axis=1) / total, ink.sum(axis=0) / total
    y, x = (profile @ (np.arange(len(profile)) + 0.5) for profile in profiles)
    variance = sum(p @ (np.arange(len(p)) + 0.5 - mean) ** 2 for p, mean in zip(profiles, (y, x), strict=True))
    reach = 1.5 * np.sqrt(variance) + 0.5
    margin = int(reach) + 1
    window = margin + np.array([x - reach, y - reach, x + reach, y + reach])
    height, width = ink.shape
    padded = Image.fromarray(ink.astype(np.float32)).crop((-margin, -margin, width + margin, height + margin))
    thumbnail = np.asarray(padded.resize((SIDE, SIDE), Image.Resampling.BILINEAR, tuple(window.tolist()))).ravel()
    place = np.array([corner[0] + y, corner[1] + x, reach]) / max(page)
    return np.concatenate([3 * place, thumbnail / (np.linalg.norm(thumbnail) or 1)]).astype(np.float16)


def shared_digests(digests: Ints, fingerprints: Array, earlier: Sequence[tuple[Ints, Array]], taught: Ints) -> Ints:
    """New pictures' digests, with near copies given that of one picture.

    That is one of the `earlier` digests and fingerprints if possible, or else one that the machine was `taught`.
    """
    old = sum(len(own) for own, _ in earlier)
    shared = np.concatenate([*(own for own, _ in earlier), digests])
    prints = np.concatenate([*(own for _, own in earlier), fingerprints]).astype(np.float32)
    # Sums over blocks of the thumbnail, scaled so that they are never further apart than the fingerprints are.
    blocks = prints[:, 3:].reshape(-1, 3, SIDE // 3, 3, SIDE // 3).sum(axis=(2, 4)).reshape(-1, 9) / (SIDE // 3)
    coarse = np.hstack([prints[:, :3], blocks])
    tree = KDTree(coarse)
    rank = np.argsort(np.argsort(np.append(np.zeros(old), 2 - np.isin(digests, taught)), kind="stable"))
    original = np.arange(len(shared)) < old  # whether later pictures may take this one's digest
    settled: dict[int, int] = {}  # each new picture's own digest → its shared one
    for number in np.argsort(rank)[old:]:
        own = int(shared[number])
        if own not in settled:
            near = np.array(tree.query_ball_point(coarse[number], NEAR), np.intp)
            near = near[original[near]]
            near = near[np.linalg.norm(prints[near] - prints[number], axis=1) <= NEAR]
            settled[own] = int(shared[near[rank[near].argmin()]]) if len(near) else own
            original[number] = not len(near)
        shared[number] = settled[own]
    return shared[old:]
