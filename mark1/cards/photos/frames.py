"""The exact frames that programs leave around a figure: a screenshot's rim, a grid's lines, a plot's axes."""

import numpy as np
from scipy import ndimage

from mark1.arrays import Array, Bools
from mark1.cards.photos import ink
from mark1.cards.photos.fitting import Box, box

RIM = 0.015  # of the picture's side: the widest rim or axis, unless that is under two pixels
PLOT = 0.6  # of the picture's height or width: the least that a plot's axes span


def inside(grey: Array) -> Box | None:
    """The part of a picture that a frame surrounds, if there is a frame and something is drawn in it."""
    if min(grey.shape) < 12 or np.ptp(grey) < 0.2:
        return None
    widest = max(2, round(RIM * max(grey.shape)))
    return _inside_rim(grey, widest) or _inside_axes(grey, widest)


def _inside_rim(grey: Array, widest: int) -> Box | None:
    """Lines along some edges, of another grey than the paper."""
    paper, contrast = np.median(grey[::2, ::2]), np.ptp(grey) / 4
    if not (abs(ink.border(grey) - paper) > contrast).any():
        return None
    sides = grey, grey[::-1], grey.T, grey.T[::-1]
    full = [(abs(side[: widest + 1] - paper) > contrast).mean(axis=1) > 0.95 for side in sides]
    widths = [int(lines.argmin()) for lines in full]  # which is 0 for a band that is wider than a rim
    if not any(widths):
        return None
    top, bottom, left, right = (width + bool(width) for width in widths)  # a rim's inner edge may be blurred
    found = slice(top, len(grey) - bottom), slice(left, grey.shape[1] - right)
    drawn = abs(grey[found] - paper) > contrast
    # A figure that is cropped close can have a stroke along an edge, as an E has. The rest of it reaches the edges.
    return found if drawn.any() and ink.border(drawn).mean() <= (0.1 if all(widths) else 0) else None


def _inside_axes(grey: Array, widest: int) -> Box | None:
    """A large upright rectangle, outlined or filled, with margins and perhaps labels around it."""
    if min(grey.shape) < 2 * ink.SMALL or np.ptp(ink.border(grey)) > 0.05:  # a photograph's margins are never so even
        return None
    marked = _marked(grey)
    if max(marked.mean(axis=0).max(), marked.mean(axis=1).max()) < PLOT or not (frame := _rectangle(marked)):
        return None
    rows, columns = (slice(side.start + widest, side.stop - widest) for side in frame)
    if min(grey[rows, columns].shape) < ink.SMALL or np.ptp(grey[rows, columns]) < np.ptp(grey) / 4:
        return None
    drawn = _marked(grey[rows, columns])
    # Inside a square that is drawn with a broad line, there is only a smaller square.
    return (rows, columns) if ink.border(drawn).mean() <= 0.1 and not _is_square_hole(drawn) else None


def _is_square_hole(drawn: Bools) -> bool:
    return not drawn.any() or bool((hole := _rectangle(drawn)) and max(drawn[hole].shape) > max(drawn.shape) / 4)


def _marked(grey: Array) -> Bools:
    marked: Bools = abs(grey - np.median(ink.border(grey))) > np.ptp(grey) / 4
    return marked


def _rectangle(marked: Bools) -> Box | None:
    """Where the largest mark is, if it has four straight sides. Ticks may stick out of them."""
    numbered, _ = ndimage.label(marked)
    boxes = ndimage.find_objects(numbered)
    largest = numbered == 1 + np.argmax([marked[own].size for own in boxes])
    across, down = largest.sum(axis=1), largest.sum(axis=0)
    found = box(np.outer(across >= 0.8 * across.max(), down >= 0.8 * down.max()))
    whole = largest[found].size > 0.8 * largest[box(largest)].size
    return found if whole and ink.border(largest[found]).mean() > 0.97 else None
