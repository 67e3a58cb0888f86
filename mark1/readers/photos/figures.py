"""How many figures a page's ink makes."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import ndimage
from scipy.sparse.csgraph import connected_components

from mark1.arrays import Array, Bools
from mark1.readers.photos import clutter
from mark1.readers.photos.fitting import Box

MOST_MARKS = 2000  # on one page
NEAR, APART = 0.25, 0.55  # of the longer one's length: marks this near are one figure, and those this far apart are two
PIECES = 3  # the most that one figure falls into
DOT = 0.35  # of a typical figure's length: anything shorter is a part of the nearest figure, or else dirt


@dataclass(frozen=True)
class Figure:
    box: Box
    own: Bools  # its pixels within the box, which may hold parts of its neighbours too

    @property
    def length(self) -> int:
        return int(max(self.own.shape))


def split(marked: Bools, as_one: bool) -> list[Figure] | None:
    """The figures in reading order, without dirt, or None if the marks are too many to count.

    If the ink is expected `as_one` figure, a few pieces may lie further apart and still be one.
    """
    numbered, count = ndimage.label(marked, clutter.TOUCHING)
    if count > MOST_MARKS:
        return None
    numbered = _merged(_merged(numbered, partial(_within, NEAR)), _dots_to_nearest)
    if as_one and numbered.max() <= PIECES:
        numbered = _merged(numbered, partial(_within, APART))
    found = [Figure(own, numbered[own] == number) for number, own in enumerate(ndimage.find_objects(numbered), 1)]
    dirt = _dots(np.array([figure.length for figure in found])) if found else ()
    return _in_reading_order([figure for figure, is_dirt in zip(found, dirt, strict=True) if not is_dirt])


def overlooked(traces: Bools, found: list[Figure]) -> list[Box]:
    """The boxes of marks that are about as large as the figures found, and belong to none of them."""
    numbered, _ = ndimage.label(traces, clutter.TOUCHING)
    taken = set(np.concatenate([numbered[figure.box][figure.own] for figure in found]).tolist())
    usual = np.median([figure.length for figure in found])
    others = (own for number, own in enumerate(ndimage.find_objects(numbered), 1) if number not in taken)
    return [own for own in others if usual / 2 < max(traces[own].shape) < 2 * usual]


def _merged(numbered: Array, links: Callable[[Array, Array], Array]) -> Array:
    """Numbered marks, with one number for those that `links` connects, given their gaps and lengths."""
    if numbered.max() < 2:
        return numbered
    top, bottom, left, right = clutter.extents(numbered)
    down, across = top[:, None] - bottom, left[:, None] - right
    gaps = np.maximum(np.maximum(down, down.T), np.maximum(across, across.T))
    _, figure = connected_components(links(gaps, np.maximum(bottom - top, right - left)), directed=False)
    merged: Array = np.append(0, figure + 1)[numbered]
    return merged


def _within(share: float, gaps: Array, lengths: Array) -> Array:
    near: Array = gaps <= share * np.maximum.outer(lengths, lengths)
    return near


def _dots(lengths: Array) -> Array:
    """Which marks are too short to be figures."""
    dots: Array = lengths < DOT * np.quantile(lengths, 0.75, method="higher")
    return dots


def _dots_to_nearest(gaps: Array, lengths: Array) -> Array:
    dots = _dots(lengths)
    links = np.zeros(gaps.shape, bool)
    links[dots, np.where(dots, np.inf, gaps[dots]).argmin(axis=1)] = True
    near: Array = links & _within(0.8, gaps, lengths)
    return near


def _in_reading_order(figures: list[Figure]) -> list[Figure]:
    lines: list[list[Figure]] = []
    for figure in sorted(figures, key=lambda figure: figure.box[0].start):
        rows = figure.box[0]
        if not lines or (rows.start + rows.stop) / 2 > lines[-1][0].box[0].stop:
            lines.append([])
        lines[-1].append(figure)
    return [figure for line in lines for figure in sorted(line, key=lambda figure: figure.box[1].start)]
