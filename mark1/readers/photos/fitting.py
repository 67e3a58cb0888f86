"""Bringing ink down to the retina's few cells, unstretched, and bold enough to light them."""

import math

import numpy as np
from PIL import Image
from scipy import ndimage

from mark1.arrays import Array, Light
from mark1.errors import InputError
from mark1.scenario.machine import Retina

USUAL_SIZE = 0.8  # of the retina, which leaves room for `vary`
DETAIL = 8  # pixels to a cell while strokes are thickened
STROKE = 0.1  # of the retina's side: the least width of a stroke
THINNEST = 1.5  # cells: a narrower stroke can pass between cells and light none
Box = tuple[slice, slice]  # rows and columns


def light_of(strength: Array) -> Light:
    light: Light = np.rint(255 * strength.clip(0, 1)).astype(np.uint8)
    return light


def box(ink: Array) -> Box:
    """The rows and columns that hold all of some ink."""
    rows, columns = (np.flatnonzero(ink.any(axis=axis)) for axis in (1, 0))
    return slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)


def figure(strength: Array, retina: Retina, size: float | None) -> Light:
    """The ink alone, centred, with its longer side `size` cells long."""
    if not (strength >= 0.5).any():
        return np.zeros((retina.rows, retina.columns), np.uint8)
    rows, columns = box(strength >= 0.5)
    ink = strength[rows, columns]
    room = (size, size) if size else (USUAL_SIZE * retina.rows, USUAL_SIZE * retina.columns)
    if size and size > max(retina.rows, retina.columns):
        raise InputError(f"a size of {size:g} would be cut off by a retina of {retina.rows} by {retina.columns}.")
    room = min(room[0], retina.rows), min(room[1], retina.columns)
    growth = _growth(ink, _scale(ink, *room), min(room) / USUAL_SIZE)
    return _cells(ink, _scale(ink, *(side - 2 * growth for side in room)), growth, retina)


def page(strength: Array, retina: Retina) -> Light:
    """The whole page, so that the figure keeps its place and size on it."""
    scale = _scale(strength, retina.rows, retina.columns)
    return _cells(strength, scale, _growth(strength, scale, min(retina.rows, retina.columns)), retina)


def _scale(ink: Array, rows: float, columns: float) -> float:
    """How many cells one pixel covers, when the ink just fits so many rows and columns."""
    return float(min(rows / ink.shape[0], columns / ink.shape[1]))


def _growth(ink: Array, scale: float, side: float) -> float:
    """How far, in cells, each edge of a stroke must move out. A stroke's width is twice its area over its outline."""
    outline = np.hypot(*np.gradient(np.pad(ink, 2))).sum()
    width = max(1.0, 2 * ink.sum() / max(outline, 1)) * scale
    return float(max(0, min(max(STROKE * side, THINNEST), side / 4) - width) / 2)


def _cells(ink: Array, scale: float, growth: float, retina: Retina) -> Light:
    """The ink centred on the retina, at `scale` cells to a pixel, with its strokes thickened by `growth`."""
    detail = max(2, min(DETAIL, 320 // max(retina.rows, retina.columns)))
    height, width = (max(1, round(side * scale * detail)) for side in ink.shape)
    fine = _resized(ink, width, height)
    canvas = np.zeros((retina.rows * detail, retina.columns * detail), np.float32)
    top, left = (len(canvas) - height) // 2, (canvas.shape[1] - width) // 2
    canvas[top : top + height, left : left + width] = fine
    if growth * detail >= 0.5:
        # A stroke much thinner than a pixel here has faded, so any trace of one counts.
        core = canvas >= 0.5 * min(1, scale * detail) * canvas.max()
        distance = ndimage.distance_transform_edt(~core)
        canvas = np.maximum(canvas, (growth * detail + 1 - distance).clip(0, 1)) if canvas.any() else canvas
    return light_of(canvas.reshape(retina.rows, detail, retina.columns, detail).mean(axis=(1, 3)))


def _resized(ink: Array, width: int, height: int) -> Array:
    method = Image.Resampling.BOX if math.prod(ink.shape) > width * height else Image.Resampling.BILINEAR
    return np.asarray(Image.fromarray(ink.astype(np.float32)).resize((width, height), method))
