"""Figures as they lie before the camera, centred and not yet placed."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mark1.arrays import Array, Bools, Floats, Ints, Light
from mark1.cards.typefaces import CAPITAL
from mark1.errors import InputError
from mark1.scenario.machine import Retina


def digest(pixels: Array) -> int:
    """A number that is the same for the same pixels."""
    return int.from_bytes(hashlib.sha256(pixels.tobytes()).digest()[:8], signed=True)


@dataclass(frozen=True)
class Images:
    """Figures of one size.

    With a `detail` of 1 they are retina-sized, a pixel to a cell. Letters and shapes have `detail` pixels to a
    cell, a dark border, and in each pixel the light on a whole photocell centred there.
    """

    light: Light  # figures × height × width
    detail: int = 1

    def __len__(self) -> int:
        return len(self.light)

    @cached_property
    def digests(self) -> Ints:
        return np.array([digest(figure) for figure in self.light], np.int64)

    @cached_property
    def corners(self) -> Floats:
        """The (x, y) points, in cells from the centre, that bound the lit part of all the figures."""
        lit: Array = self.light.max(axis=0) >= 128
        rows = np.flatnonzero(lit.any(axis=1))
        height, width = lit.shape
        left, right = lit[rows].argmax(axis=1), width - lit[rows, ::-1].argmax(axis=1)
        points = [(x - width / 2, y - height / 2) for x in (left, right) for y in (rows, rows + 1)]
        return np.concatenate(points, axis=1).T / self.detail


def from_outline(outline: Bools, size: float, retina: Retina) -> Images:
    """A letter or shape whose capital height, or its own if that is more, is `size` cells."""
    detail = max(2, min(16, 320 // max(retina.rows, retina.columns)))
    pixels_a_cell = max(CAPITAL, len(outline)) / size
    ink: Array = outline
    for _ in "yx":  # average over a cell's width one way, then the other
        reach = int((len(ink) / pixels_a_cell / 2 + 0.5) * detail) + 1
        centres = np.arange(-reach, reach + 1) / detail
        before = np.concatenate([np.zeros_like(ink[:1], np.int64), np.cumsum(ink, axis=0, dtype=np.int64)])
        start, stop = (np.rint(len(ink) / 2 + (centres + edge) * pixels_a_cell).astype(int) for edge in (-0.5, 0.5))
        total = before.take(stop, axis=0, mode="clip") - before.take(start, axis=0, mode="clip")
        ink = (total * (255 if ink is outline else 1) // np.maximum(stop - start, 1)[:, None]).T
    return Images(ink.astype(np.uint8)[None], detail)


def from_bitmap(rows: Sequence[str], retina: Retina) -> Images:
    return centred(255 * np.array([[[cell == "X" for cell in row] for row in rows]], np.uint8), retina)


def centred(pixels: Light, retina: Retina) -> Images:
    """Small pictures in the middle of the retina, cell for cell."""
    _, height, width = pixels.shape
    if height > retina.rows or width > retina.columns:
        raise InputError(
            f"{height} rows by {width} columns would be cut off by a retina of {retina.rows} by {retina.columns}. "
            "Make it smaller, or the retina larger."
        )
    return Images(_padded(pixels, retina.rows, retina.columns))


def scaled(pixels: Light, retina: Retina) -> Light:
    """Pictures × height × width, made as large as the retina allows and centred on it, unstretched."""
    _, height, width = pixels.shape
    factor = min(retina.rows / height, retina.columns / width)
    if factor != 1:
        down, across = (_resampling(side, max(1, round(side * factor))) for side in (height, width))
        pixels = np.rint(down @ pixels @ across.T).astype(np.uint8)
    return _padded(pixels, retina.rows, retina.columns)


def _resampling(pixels: int, cells: int) -> Array:
    """Cells × pixels: the share of each pixel in each cell. It is the mean going down, and linear going up."""
    step = pixels / cells
    reach = max(step, 1) / 2
    centres, edges = (np.arange(cells)[:, None] + 0.5) * step, np.arange(pixels)
    overlap = (np.minimum(centres + reach, edges + 1) - np.maximum(centres - reach, edges)).clip(0)
    # As binary fractions, their sums are exact in any order, and so a card is the same on every processor.
    shares: Array = np.rint(overlap / overlap.sum(axis=1, keepdims=True) * 2**20) / 2**20
    return shares


def centres_of_mass(cards: Light) -> Floats:
    """Each card's (row, column)."""
    along = [cards.sum(axis=axis) @ np.arange(cards.shape[3 - axis]) for axis in (2, 1)]
    centres: Floats = np.stack(along, axis=1) / np.maximum(cards.sum(axis=(1, 2)), 1)[:, None]
    return centres


def joined(parts: Sequence[Images]) -> Images:
    """Several sets of figures with the same detail, as one."""
    if len(parts) == 1:
        return parts[0]
    height, width = (max(part.light.shape[axis] for part in parts) for axis in (1, 2))
    return Images(np.concatenate([_padded(part.light, height, width) for part in parts]), parts[0].detail)


def _padded(pixels: Light, height: int, width: int) -> Light:
    count, own_height, own_width = pixels.shape
    top, left = (height - own_height) // 2, (width - own_width) // 2
    canvas = np.zeros((count, height, width), np.uint8)
    canvas[:, top : top + own_height, left : left + own_width] = pixels
    return canvas
