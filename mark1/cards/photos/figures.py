"""How many figures a page's ink makes, and whether it is one figure on plain paper."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import ndimage
from scipy.sparse.csgraph import connected_components

from mark1.arrays import Array, Bools
from mark1.cards.photos import clutter
from mark1.cards.photos.fitting import Box, box

MOST_MARKS = 2000  # on one page
NEAR, APART = 0.25, 0.55  # of the longer one's length: marks this near are one figure, and those this far apart are two
DOT = 0.35  # of a typical figure's length: anything shorter is a part of the nearest figure, or else dirt


@dataclass(frozen=True)
class Figure:
    box: Box
    own: Bools  # its pixels within the box, which may hold parts of its neighbours too


def split(marked: Bools) -> list[Figure] | None:
    """The figures in reading order, or None if the marks are too many to count."""
    if (numbered := _figures(marked)) is None:
        return None
    found = [Figure(own, numbered[own] == number) for number, own in enumerate(ndimage.find_objects(numbered), 1)]
    if not found:
        return []
    dirt = _dots(np.array([max(figure.own.shape) for figure in found]))
    return _in_reading_order([figure for figure, is_dirt in zip(found, dirt, strict=True) if not is_dirt])


def doubt(marked: Bools) -> str:
    """Why some ink may not be one figure on plain paper, and what to do; or "" if it is."""
    if ndimage.label(marked, clutter.TOUCHING)[1] < 2:
        return ""
    if (numbered := _figures(marked)) is None:
        return "has too many marks to be a figure on plain paper. Crop it"
    if (count := numbered.max()) > 3 or _merged(numbered, partial(_within, APART)).max() > 1:
        return f"seems to hold {count} figures. Write fit: each for a card of each, crop it to one"
    if _has_sheet_edges(marked):
        return "has long straight lines beside its figure, as the edges of a sheet are. Crop it to the paper"
    return ""


def _figures(marked: Bools) -> Array | None:
    """Each pixel's figure, numbered from 1."""
    numbered, count = ndimage.label(marked, clutter.TOUCHING)
    if count > MOST_MARKS:
        return None
    return _merged(_merged(numbered, partial(_within, NEAR)), _dots_to_nearest)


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
    dots: Array = lengths < DOT * np.quantile(lengths, 0.75, method="higher")
    return dots


def _dots_to_nearest(gaps: Array, lengths: Array) -> Array:
    dots = _dots(lengths)
    links = np.zeros(gaps.shape, bool)
    links[dots, np.where(dots, np.inf, gaps[dots]).argmin(axis=1)] = True
    near: Array = links & _within(APART, gaps, lengths)
    return near


def _in_reading_order(figures: list[Figure]) -> list[Figure]:
    lines: list[list[Figure]] = []
    for figure in sorted(figures, key=lambda figure: figure.box[0].start):
        rows = figure.box[0]
        if not lines or (rows.start + rows.stop) / 2 > lines[-1][0].box[0].stop:
            lines.append([])
        lines[-1].append(figure)
    return [figure for line in lines for figure in sorted(line, key=lambda figure: figure.box[1].start)]


def _has_sheet_edges(marked: Bools) -> bool:
    """Whether straight lines run along much of the picture, well apart from a smaller figure in its middle."""
    numbered, count = clutter.marks(marked)
    if count < 2:
        return False
    edges = np.zeros_like(marked)
    for number, own in enumerate(ndimage.find_objects(numbered), 1):
        mark = numbered[own] == number
        if max(np.divide(mark.shape, marked.shape)) > 0.5 and _is_straight(mark):
            edges[own] |= mark
    rest = marked & ~edges
    if not edges.any() or not rest[clutter.middle(rest)].any():
        return False
    length = max(rest[box(rest)].shape)
    is_dot = rest.sum() > length**2 / 2
    gap = ndimage.distance_transform_cdt(~edges)[rest].min()
    return bool(not is_dot and gap > NEAR * length / 2 and length < 0.7 * max(edges[box(edges)].shape))


def _is_straight(mark: Bools) -> bool:
    """Whether a mark lies along the sides of the quadrilateral that its outermost points make."""
    y, x = np.nonzero(mark)
    points = x + 1j * y
    corners = points[[np.argmin(x + y), np.argmin(x - y), np.argmax(x + y), np.argmax(x - y)]]
    sides = np.roll(corners, -1) - corners
    along = ((points[:, None] - corners) * sides.conj()).real / np.maximum(abs(sides) ** 2, 1)
    distances = abs(points[:, None] - corners - along.clip(0, 1) * sides).min(axis=1)
    return bool(np.quantile(distances, 0.95) < 0.03 * max(mark.shape))
