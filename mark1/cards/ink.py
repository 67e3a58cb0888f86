"""Telling ink from paper, in a picture whose greys run from 0 to 1.

A photograph's paper is not one grey: it has shadows and bright spots. So ink is whatever is darker than the paper
around it. Light ink is found in the same way, in the negative.
"""

from typing import Literal

import numpy as np
from scipy import ndimage

from mark1.arrays import Array
from mark1.cards import clutter

Ink = Literal["auto", "dark", "light"]
SMALL = 64  # pixels: a picture with a shorter side is taken for a drawing, with even paper and no clutter
FAINTEST = 0.03  # the least contrast that can be ink
EDGE = 0.35  # of the pen's own contrast: where a stroke ends


def border(grey: Array) -> Array:
    return np.concatenate([grey[0], grey[-1], grey[:, 0], grey[:, -1]])


def colour(grey: Array, stated: Ink) -> Ink:
    """Whether the ink is dark or light: it is what stands out from the border."""
    if stated != "auto":
        return stated
    low, high = grey.min(), grey.max()
    darker, middle, lighter = np.quantile(border(grey), (0.1, 0.5, 0.9))
    if min(grey.shape) >= SMALL:
        grey = _calmed(grey)
        drawn = _two_toned(grey)
        if not drawn or lighter - darker > (high - low) / 4:  # the border may be in shadow, but no shadow is pen-thin
            dark, light = _pen_work(grey), _pen_work(1 - grey)
            if max(dark, light) > 2 * min(dark, light):
                return "dark" if dark > light else "light"
        if not drawn and (step := _step_inward(grey)):
            return "dark" if step < 0 else "light"
    return "dark" if middle > (low + high) / 2 else "light"


def stretched(grey: Array, ink: Ink) -> Array:
    """On even paper: 0 for paper and 1 for the strongest ink."""
    grey = grey if ink == "light" else 1 - grey
    if np.ptp(grey) < FAINTEST:
        return np.zeros_like(grey)
    paper = np.median(grey[grey < (grey.min() + grey.max()) / 2])
    strength: Array = ((grey - paper) / (grey.max() - paper)).clip(0, 1)
    return strength


def find(grey: Array, ink: Ink) -> Array:
    """0 for paper, shadows, ruled lines and specks, and 0.5 or more for the figure."""
    if min(grey.shape) < SMALL:
        return stretched(grey, ink)
    grey = grey if ink == "dark" else 1 - grey
    grey = _calmed(grey)
    paper = _paper(grey)
    drawn = _two_toned(grey) and ((_grain(grey) == 0 and grey.min() < grey.max() / 3) or not _pen_work(grey))
    if drawn:  # what is dark is ink, even if it is broad and runs off the edge
        paper = np.where(paper < grey.max() - np.ptp(grey) / 5, grey.max(), paper)
    contrast = (paper - grey) / np.maximum(paper, max(paper.max() / 2, 0.1))
    contrast -= min(np.quantile(contrast[::4, ::4], 0.4), 0.15) * (not drawn)  # grain makes all paper seem a bit dark
    floor = max(FAINTEST, 6 * _grain(contrast))
    contrast[paper < paper.max() / 3] = 0  # too dark to be paper in shade
    contrast = clutter.without_ruling(contrast, floor)
    if not (pen := _pen_contrast(contrast, floor)):
        return np.zeros_like(grey)
    edge = max(EDGE * pen, floor)
    kept = clutter.figure(contrast >= edge, photograph=not drawn)
    strength: Array = (contrast / (2 * edge)).clip(0, 1) * ndimage.maximum_filter(kept, 3)
    return strength


def _calmed(grey: Array) -> Array:
    calmed: Array = ndimage.gaussian_filter(grey, 0.7) if _grain(grey) > 0.003 else grey
    return calmed


def _step_inward(grey: Array) -> float:
    """Coming in from the border, how much lighter it gets across the first sharp edge that encloses something."""
    steep = ndimage.morphological_gradient(grey, size=5)
    flat, _ = ndimage.label(steep < max(FAINTEST, steep.max() / 5))
    outside = np.isin(flat, border(flat)) & (flat > 0)
    inside = ~outside & (flat > 0)
    reach = max(grey.shape) // 25
    near = [side & ndimage.maximum_filter(other, reach) for side, other in ((inside, outside), (outside, inside))]
    return float(grey[near[0]].mean() - grey[near[1]].mean()) if near[0].any() and near[1].any() else 0.0


def _grain(grey: Array) -> float:
    """The standard deviation of noise, from the differences between near pixels."""
    return float(np.median(abs(grey[::4, 3::2] - grey[::4, :-3:2])) * 1.05)


def _two_toned(grey: Array) -> bool:
    """Whether every flat area is either paper or ink, with no shadow between the two."""
    low, span = grey.min(), np.ptp(grey)
    between = abs(grey - low - span / 2) < 0.3 * span
    return bool(ndimage.minimum_filter(between, 5).mean() < 0.005)


def _pen_work(grey: Array) -> float:
    """How much thin dark line there is, or 0 if it is shorter than half the picture."""
    side = max(grey.shape)
    lines = _closed(grey, max(3, side // 40)) - grey
    strong = lines > max(FAINTEST, 6 * _grain(grey), lines.max() / 4, np.ptp(grey) / 10)
    length = (np.count_nonzero(np.diff(strong, axis=0)) + np.count_nonzero(np.diff(strong, axis=1))) / 2
    return float(np.square(lines[strong]).sum()) if length > side / 2 else 0.0


def _closed(grey: Array, width: int) -> Array:
    """The picture with dark lines narrower than that painted out. Past its edges, it goes on as it ends."""
    margin = width // 2
    closed: Array = ndimage.grey_closing(np.pad(grey, margin, "edge"), size=2 * margin + 1)
    return closed[margin:-margin, margin:-margin]


def _paper(grey: Array) -> Array:
    """The picture with its ink painted out: first strokes, and then broad shapes that paper surrounds."""
    paper = _closed(grey, max(grey.shape) // 12)
    step = max(1, max(grey.shape) // 64)
    coarse = paper[::step, ::step]
    level = coarse.copy()  # water poured on the picture, with dark as low, drains over the border down to this
    level[1:-1, 1:-1] = 1
    while (level != (level := np.maximum(coarse, ndimage.minimum_filter(level, 3)))).any():
        pass
    pools = ndimage.maximum_filter(np.where(level - coarse > 0.05, level, 0), 3)
    return np.maximum(paper, pools.repeat(step, 0).repeat(step, 1)[: len(paper), : paper.shape[1]])


def _pen_contrast(contrast: Array, floor: float) -> float:
    """The contrast of the chief mark, so that a black speck does not outshine a pencil. 0 if there is none."""
    marks, count = ndimage.label(contrast > max(floor, contrast.max() / 6), np.ones((3, 3)))
    if not count:
        return 0.0
    chief = 1 + np.bincount(marks.ravel(), np.square(contrast).ravel())[1:].argmax()
    own = contrast[marks == chief]
    pen = float(np.quantile(own, 0.9))
    return pen if pen > 2.5 * floor or len(own) > max(contrast.shape) / 8 else 0.0  # less is only grain
