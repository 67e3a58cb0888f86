"""How many figures a page's ink makes, and whether it is one figure on plain paper."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import ndimage
from scipy.sparse.csgraph import connected_components

from mark1.arrays import Array, Bools
from mark1.cards.photos import clutter
from mark1.cards.photos.fitting import Box, box

MOST_MARKS = 2000  # on one page
NEAR = 0.25  # of the longer mark's length: the widest gap within a figure
DOT = 0.35  # of a typical figure's length: anything shorter is a part of the nearest figure


@dataclass(frozen=True)
class Figure:
    box: Box
    own: Bools  # its pixels within the box, which may hold parts of its neighbours too


def split(marked: Bools) -> list[Figure] | None:
    """The figures in reading order, or None if the marks are too many to count."""
    numbered, count = ndimage.label(marked, clutter.TOUCHING)
    if count > MOST_MARKS:
        return None
    if not count:
        return []
    numbered = _merged(numbered, _near)
    numbered = _merged(numbered, _dots_to_nearest)
    boxes = ndimage.find_objects(numbered)
    return _in_reading_order([Figure(own, numbered[own] == number) for number, own in enumerate(boxes, 1)])


def doubt(marked: Bools) -> str:
    """Why some ink may not be one figure on plain paper, or "" if it is."""
    if (figures := split(marked)) is None:
        return "has too many marks to be a figure on plain paper. Crop it"
    if len(figures) > 3 or (figures and max(max(f.own.shape) for f in figures) < 0.4 * max(marked[box(marked)].shape)):
        return f"seems to hold {len(figures)} figures. Write fit: each for a card of each"
    if _has_sheet_edges(marked):
        return "has long straight lines beside its figure, as the edges of a sheet are. Crop it to the paper"
    return ""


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


def _near(gaps: Array, lengths: Array) -> Array:
    near: Array = gaps <= NEAR * np.maximum.outer(lengths, lengths)
    return near


def _dots_to_nearest(gaps: Array, lengths: Array) -> Array:
    dots = lengths < DOT * np.quantile(lengths, 0.75)
    links = np.zeros(gaps.shape, bool)
    links[dots, np.where(dots, np.inf, gaps[dots]).argmin(axis=1)] = True
    return links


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
