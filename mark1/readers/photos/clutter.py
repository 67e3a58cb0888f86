"""What lies on a page besides its figure: ruled lines, specks, and whatever pokes in at the edge."""

import numpy as np
from scipy import ndimage

from mark1.arrays import Array, Bools
from mark1.readers.photos.fitting import box
from mark1.readers.photos.morphology import dilated, opened

TOUCHING = np.ones((3, 3))
SPECK = 0.12  # of the largest mark's length
MANY = 4  # parallel lines: an E has three
DOTS = 4  # more specks than this are dirt, and none of them is the dot of an i


def border(picture: Array) -> Array:
    return np.concatenate([picture[0], picture[-1], picture[:, 0], picture[:, -1]])


def middle(picture: Array) -> tuple[slice, ...]:
    """The central two thirds each way."""
    return tuple(slice(side // 6, side - side // 6) for side in picture.shape)


def without_ruling(contrast: Array, floor: float) -> Array:
    """Rub out thin lines that cross the page, if they are many or faint, and something else is drawn on it."""
    marked = contrast > floor
    across, down = _ruled(marked), _ruled(marked.T).T
    if not (lines := across | down).any():
        return contrast
    count = max(np.median((each[1:] & ~each[:-1]).sum(axis=0)) for each in (across, down.T))
    level = np.zeros_like(contrast)
    for own in (across, down):  # a margin may be darker than the lines
        if own.any():
            np.maximum(level, np.quantile(contrast[own], 0.9) * dilated(own, 5), out=level)
    broad = opened(contrast > np.quantile(contrast[lines], 0.5), (5, 5))
    rest: Array = contrast * ((contrast > 1.4 * level) | broad)
    rest[dilated(across, 5) & dilated(down, 5) & (contrast < 2 * level) & ~broad] = 0
    stronger = np.sort(rest, axis=None)[-max(contrast.shape) // 3]  # so much of the rest is at least this strong
    usual = np.quantile(contrast[lines], 0.9)
    if stronger > 1.8 * usual:
        rest[contrast < 1.2 * usual] = 0  # the short lines in the page's corners too
    return rest if stronger > (0.5 if count >= MANY else 1.5) * usual else contrast


def without_grid(contrast: Array, marked: Bools, least: int) -> Array:
    """Rub out the lines of the widest mark, if they are a grid with a figure in `least` of its boxes or more."""
    numbered, count = ndimage.label(marked, TOUCHING)
    if count <= least:
        return contrast
    top, bottom, left, right = extents(numbered)
    widest = numbered == 1 + np.argmax((bottom - top) * (right - left))
    within = box(widest)
    grid, lines = widest[within], np.zeros_like(widest)
    lines[within] = _ruled(grid) | _ruled(grid.T).T
    lines = dilated(lines, 5)
    if lines[widest].mean() < 0.7:
        return contrast
    inner = tuple(slice(side // 20, side - side // 20) for side in grid.shape)  # a sloping line stops short of the edge
    boxes, _ = ndimage.label(~lines[within][inner])
    written = boxes * (marked & ~widest)[within][inner]
    areas = np.bincount(boxes.ravel())
    sizes = {number: max(written[own].shape) for number, own in enumerate(ndimage.find_objects(written), 1) if own}
    filled = sum(size > np.sqrt(areas[number]) / 5 for number, size in sizes.items())
    return contrast * ~lines if filled >= least else contrast


def _ruled(marked: Bools) -> Bools:
    """The thin parts of lines that run most of the way from left to right. They may slope or bend a little."""
    width = marked.shape[1]
    if marked.any(axis=0).mean() < 0.6:
        return np.zeros_like(marked)
    runs, _ = ndimage.label(opened(dilated(marked, (3, 3)), (1, width // 30 | 1)), TOUCHING)
    spans = np.array([0] + [(columns.stop - columns.start) / width for _, columns in ndimage.find_objects(runs)])
    long = spans > (0.6 if (spans > 0.6).sum() >= MANY else 0.9)
    thin = marked & ~opened(marked, (max(5, max(marked.shape) // 60) | 1, 1))
    lines: Bools = long[runs] & thin
    return lines


def marks(marked: Bools) -> tuple[Array, int]:
    """The marks numbered from 1, and how many there are. Strokes that all but touch are one mark."""
    numbered, count = ndimage.label(dilated(marked, max(marked.shape) // 80 | 1), TOUCHING)
    return numbered * marked, count


def extents(numbered: Array) -> Array:
    """Four rows: each mark's top, bottom, left and right."""
    return np.array([(y.start, y.stop, x.start, x.stop) for y, x in ndimage.find_objects(numbered)]).T


def without_strays(marked: Bools, strong: Bools, photograph: bool) -> Bools:
    """Drop specks, marks that only poke in at the edge, and marks that are nowhere `strong`, such as a crease."""
    height, width = marked.shape
    groups, count = marks(marked)
    if count < 2:
        return marked
    by_the_pen = np.bincount(groups[strong], minlength=count + 1) > 0
    if by_the_pen.any() and not by_the_pen[1:].all():
        return without_strays(by_the_pen[groups], strong, photograph)
    top, bottom, left, right = extents(groups)
    length = np.maximum(bottom - top, right - left)
    at_edge = (top <= 1) | (left <= 1) | (bottom >= height - 1) | (right >= width - 1)
    central, whole = (np.bincount(part.ravel(), minlength=count + 1)[1:] for part in (groups[middle(groups)], groups))
    cropped_close = not photograph and at_edge[central.argmax()]
    stray = at_edge & (central < whole / 4) & (not cropped_close)
    if (stray | (length < SPECK * length.max())).all():
        stray[:] = False
    large = ~stray & (length >= SPECK * length[~stray].max())
    small = ~stray & ~large
    if small.sum() > DOTS:
        large &= length >= 3 * SPECK * length[large].max()  # specks that lie close together
    elif small.any():
        rows, columns = box(np.append(False, large)[groups])
        gap = np.max([rows.start - bottom, top - rows.stop, columns.start - right, left - columns.stop], axis=0)
        large |= small & (gap < 0.4 * length[large].max()) & (length >= length[large].max() / 40)
    kept: Bools = np.append(False, large)[groups]
    return kept
