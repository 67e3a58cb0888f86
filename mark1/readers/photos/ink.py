"""Telling ink from paper, in a picture whose greys run from 0 to 1.

A photograph's paper is not one grey: it has shadows and bright spots. So ink is whatever is darker than the paper
around it. Light ink is found in the same way, in the negative.
"""

from typing import Literal

import numpy as np
from scipy import ndimage

from mark1.arrays import Array, Bools
from mark1.readers.photos import clutter, frames
from mark1.readers.photos.clutter import border
from mark1.readers.photos.morphology import closed, dilated, eroded

Ink = Literal["auto", "dark", "light"]
SMALL = 64  # pixels: a picture with a shorter side is taken for a drawing, with even paper and no clutter
FAINTEST = 0.03  # the least contrast that can be ink
EDGE = 0.35  # of the pen's own contrast: where a stroke ends
PALEST = 0.25  # of the pen's own contrast: the palest figure that is read on a page of many. Ink shows through less.
FILLED_BOXES = {"each": 2, "auto": 4}  # for each `fit` that counts figures, how many show that lines are a grid


def colour(grey: Array, stated: Ink) -> Ink:
    """Whether the ink is dark or light: it is what stands out from the border."""
    if stated != "auto":
        return stated
    rim = min(grey.shape) // 200  # skip a hairline rim, which is too faint to be cut off but would hide the border
    darker, middle, lighter = np.quantile(border(grey[rim : -rim or None, rim : -rim or None]), (0.1, 0.5, 0.9))
    low, high = grey.min(), grey.max()
    plain_border = min(lighter - low, high - darker) < (high - low) / 10
    if min(grey.shape) < SMALL or plain_border or is_drawn(_denoised(grey)):
        return "dark" if middle > (low + high) / 2 else "light"
    # A photograph's border may be in shadow, or on the desk. It takes a dark one and plainly light marks to mean chalk.
    return "light" if middle < 0.5 and _marks_are_light(grey) else "dark"


def stretched(grey: Array, ink: Ink) -> Array:
    """On even paper: 0 for paper and 1 for the strongest ink."""
    grey = grey if ink == "light" else 1 - grey
    if np.ptp(grey) < FAINTEST:
        return np.zeros_like(grey)
    paper = np.median(grey[grey < (grey.min() + grey.max()) / 2])
    strength: Array = ((grey - paper) / (grey.max() - paper)).clip(0, 1)
    return strength


def find(grey: Array, ink: Ink, fit: str) -> tuple[Array, Bools]:
    """The ink's strength: 0 for paper, shadows, ruled lines and specks, and 0.5 or more for a figure.

    Also where there is any trace of a mark, whether or not it was kept.
    """
    if min(grey.shape) < SMALL:
        strength = stretched(grey, ink)
        return strength, _marked(strength, FAINTEST)
    grey = _denoised(grey if ink == "dark" else 1 - grey)
    if drawn := is_drawn(grey):  # what is dark is ink, even if it is broad and runs off the edge
        contrast = stretched(grey, "dark")
        floor = min(max(FAINTEST, 6 * _grain(contrast)), 0.2)
    else:
        paper = _paper(grey)
        contrast = (paper - grey) / np.maximum(paper, max(paper.max() / 2, 0.1))
        contrast -= min(np.quantile(contrast[::4, ::4], 0.4), 0.15)  # grain makes all paper seem a bit dark
        floor = max(FAINTEST, 6 * _grain(contrast))
        contrast[paper < paper.max() / 3] = 0  # too dark to be paper in shade
        contrast = _without_tips(contrast, floor, grey, paper)
    contrast = clutter.without_ruling(contrast, floor)
    if fit in FILLED_BOXES:
        contrast = clutter.without_grid(contrast, _marked(contrast, floor), FILLED_BOXES[fit])
    contrast *= frames.within_lines(_marked(contrast, floor))
    if not (pen := _pen_contrast(contrast, floor)):
        return np.zeros_like(grey), np.zeros(grey.shape, bool)
    traces = contrast > max(floor, pen * PALEST / 2)
    if fit == "each":
        contrast = _evened(contrast, traces, pen)
    edge = max(EDGE * pen, floor)
    kept = clutter.without_strays(contrast >= edge, contrast >= max(edge, pen / 2), photograph=not drawn)
    return (contrast / (2 * edge)).clip(0, 1) * dilated(kept, 3), traces


def strokes(grey: Array, widest: int = 15) -> Array:
    """Where there are plain lines of either colour, which neither blank paper nor a filled shape has in any light."""
    found: Array = np.maximum(closed(grey, widest) - grey, closed(-grey, widest) + grey) > 0.15 + 4 * _grain(grey)
    return found


def _marked(contrast: Array, floor: float) -> Bools:
    """Where there may be ink, before the pen's contrast is known. `floor` is the most that grain can reach."""
    marked: Bools = contrast > max(floor, contrast.max() / 6)
    return marked


def _evened(contrast: Array, traces: Bools, pen: float) -> Array:
    """Make pale figures as strong as the pen's, since a page of figures may be written with several pens."""
    marks, count = ndimage.label(traces, clutter.TOUCHING)
    peaks = np.zeros(count + 1, contrast.dtype)
    np.maximum.at(peaks, marks[traces], contrast[traces])
    areas = np.bincount(marks[traces], minlength=count + 1)
    is_pale_figure = (PALEST * pen <= peaks) & (peaks < pen) & (areas > np.median(areas[peaks >= pen / 2]) / 4)
    evened: Array = contrast * (pen / np.where(is_pale_figure, peaks, pen))[marks]
    return evened


def _denoised(grey: Array) -> Array:
    smooth: Array = ndimage.gaussian_filter(grey, 0.7) if _grain(grey) > 0.003 else grey
    return smooth


def _marks_are_light(grey: Array) -> bool:
    """A median filter wipes out marks but not shadows, so the difference that it makes is the marks."""
    step = max(1, max(grey.shape) // 48)
    coarse = ndimage.uniform_filter(grey, step)[::step, ::step]
    marks = (coarse - ndimage.median_filter(coarse, 15, mode="nearest"))[clutter.middle(coarse)] ** 3
    return bool(marks[marks > 0].sum() > -3 * marks[marks < 0].sum())


def _grain(grey: Array) -> float:
    """The standard deviation of noise, from the differences between near pixels."""
    differences = abs(grey[::4, 3::2] - grey[::4, :-3:2])
    return float(np.median(differences) * 1.05) if differences.size else 0.0


def is_drawn(grey: Array) -> bool:
    """Whether a picture is plain paper and ink with no shading, as a program draws it, and so is no photograph."""
    low, span = grey.min(), np.ptp(grey)
    greys, paper = eroded(abs(grey - low - span / 2) < 0.3 * span, 5).mean(), np.median(border(grey))
    if greys > 0.005:  # as in shadows; or beside broad ink on pure white or black, in a small picture enlarged
        return bool(abs(paper - 0.5) > 0.47 and greys < 8 * eroded(abs(grey - paper) > 0.7 * span, 5).mean())
    if span > 0.7 and not _grain(grey):
        return True
    side = max(grey.shape)  # a hard shadow also gives two plain greys, but then there are faint strokes too
    lines = closed(grey, max(side // 30, min(side // 8, 12))) - grey
    pen = lines > max(FAINTEST, 6 * _grain(grey), lines.max() / 4, span / 10)
    return bool(np.count_nonzero(np.diff(pen, axis=0)) + np.count_nonzero(np.diff(pen, axis=1)) < side / 2)


def _paper(grey: Array) -> Array:
    """The picture with its ink painted out: first strokes, and then broad shapes that paper surrounds."""
    paper: Array = closed(grey, max(grey.shape) // 12)
    step = max(1, max(grey.shape) // 64)
    coarse = paper[::step, ::step]
    level = coarse.copy()  # water poured on the picture, with dark as low, drains over the border down to this
    level[1:-1, 1:-1] = 1
    while ((drained := np.maximum(coarse, eroded(level, 3))) != level).any():
        level = drained
    depth = level - coarse
    filled = depth > 0.05
    if filled.mean() > 0.25 and np.median(depth[filled]) < 0.25:  # the sheet itself, on a desk that is a little whiter
        return paper
    pools = dilated(np.where(filled, level, 0), 3)
    np.maximum(paper, pools.repeat(step, 0).repeat(step, 1)[: len(paper), : paper.shape[1]], out=paper)
    return paper


def _without_tips(contrast: Array, floor: float, grey: Array, paper: Array) -> Array:
    """Rub out the tips of a broad thing of their own grey, such as a thumb, which `_paper` rounds off."""
    marked = _marked(contrast, floor)
    if not (grey[marked] > paper.min() - np.ptp(paper) / 2).any():  # nothing broad is nearly as dark as any mark
        return contrast
    beside = eroded(paper, max(grey.shape) // 40 | 1)
    outline = marked & ~eroded(marked, 3)
    joined = outline & (abs(grey - beside) < (paper - beside) / 3)
    marks, count = ndimage.label(marked, clutter.TOUCHING)
    joined_length, length = (np.bincount(marks[part], minlength=count + 1) for part in (joined, outline))
    return np.where((joined_length > length / 6)[marks], 0, contrast)


def _pen_contrast(contrast: Array, floor: float) -> float:
    """The contrast of the chief mark, so that a black speck does not outshine a pencil. 0 if there is none."""
    marks, count = ndimage.label(_marked(contrast, floor), clutter.TOUCHING)
    if not count:
        return 0.0
    chief = 1 + np.bincount(marks.ravel(), np.square(contrast).ravel())[1:].argmax()
    own = contrast[marks == chief]
    pen = float(np.quantile(own, 0.9))
    return pen if pen > 2.5 * floor or len(own) > max(contrast.shape) / 8 else 0.0  # less is only grain
