"""The camera: it projects a batch of figures on the retina, each shifted, turned and scaled.

Documented: a bellows camera faced white figures on black. Assumed: a photocell sees the mean light on its square.
Not modelled: focus, and uneven lighting.
"""

from dataclasses import dataclass

import numpy as np

from mark1.arrays import Array, Floats, Ints, Light
from mark1.cards.images import Images
from mark1.scenario.machine import Retina
from mark1.scenario.vary import Vary

CHUNK = 200_000  # cells rendered at once, so that the work stays in the processor's cache


@dataclass(frozen=True)
class Camera:
    retina: Retina

    def photograph(self, figures: Images, which: Ints, vary: Vary, chances: Floats) -> Light:
        """The chosen figures as cards. Each has four `chances`, from 0 to 1 along the ranges of `vary`."""
        if figures.detail == 1 and vary.in_place:
            return figures.light.reshape(len(figures), -1)[which]
        low, high = np.array(vary.ranges).T
        places = (low + chances * (high - low)).T.astype(np.float32)
        light = np.empty((self.retina.rows, self.retina.columns, len(which)), np.uint8)
        chunk = max(1, CHUNK // self.retina.cells // (1 if vary.rotate == (0, 0) else 3))  # turning takes more room
        for start in range(0, len(which), chunk):
            part = slice(start, start + chunk)
            x, y = self._looks_at(places[:, part], vary)
            light[..., part] = (_blend if figures.detail == 1 else _sample)(figures, which[part], x, y)
        return light.reshape(self.retina.cells, -1).T

    def moved(self, cards: Light, offsets: Floats) -> Light:
        """Retina-sized cards, each moved by its own (rows, columns)."""
        down, right = offsets.T.astype(np.float32)
        x, y = self._looks_at(np.array([right, down, 0 * down, 0 * down + 1]), Vary.model_construct())
        return _blend(Images(cards), np.arange(len(cards)), x, y).transpose(2, 0, 1)

    def _looks_at(self, places: Array, vary: Vary) -> tuple[Array, Array]:
        """The point of its figure that each photocell sees, in cells from the centre: rows × columns × cards."""
        shift_x, shift_y, degrees, scale = places
        rows, columns = self.retina.rows, self.retina.columns
        x = np.arange(columns, dtype=np.float32)[None, :, None] - (columns - 1) / 2 - shift_x
        y = np.arange(rows, dtype=np.float32)[:, None, None] - (rows - 1) / 2 - shift_y
        if vary.wrap:
            x, y = (x + columns / 2) % columns - columns / 2, (y + rows / 2) % rows - rows / 2
        x, y = x / scale, y / scale
        if vary.rotate == (0, 0):
            return x, y
        cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
        return cos * x - sin * y, sin * x + cos * y

    def overhang(self, figures: Images, vary: Vary) -> float:
        """The furthest, in cells, that a placement can put any of the figures past the retina's edge."""
        x, y = figures.corners.T[:, :, None]
        if not x.size:
            return 0.0
        angles = np.radians(np.linspace(*vary.rotate, 1 if vary.rotate[0] == vary.rotate[1] else 73))
        turned = x * np.cos(angles) + y * np.sin(angles), y * np.cos(angles) - x * np.sin(angles)
        shifts = ((0.0, 0.0), (0.0, 0.0)) if vary.wrap else (vary.shift.x, vary.shift.y)
        return max(
            float(max(along.max() * scale + shift[1], -along.min() * scale - shift[0]) - side / 2)
            for along, shift, side in zip(turned, shifts, (self.retina.columns, self.retina.rows), strict=True)
            for scale in vary.scale
        )


def _sample(figures: Images, which: Ints, x: Array, y: Array) -> Light:
    """Read finely drawn figures at the nearest pixel. Past their edge lies their dark border."""
    _, height, width = figures.light.shape
    row_starts = _pixel(y, figures.detail, height)
    row_starts += (which * height).astype(np.int32)
    row_starts *= width
    light: Light = figures.light.take(np.add(row_starts, _pixel(x, figures.detail, width), dtype=np.intp))
    return light


def _pixel(cells: Array, detail: int, side: int) -> Array:
    """The pixel that lies so many cells from the centre. It overwrites `cells`."""
    cells *= detail
    cells += side / 2
    return cells.clip(0, side - 1, out=cells).astype(np.int32)


def _blend(figures: Images, which: Ints, x: Array, y: Array) -> Light:
    """Read retina-sized figures: a photocell overlaps up to four pixels, and gets its share of each."""
    _, height, width = figures.light.shape
    framed = np.zeros((len(which), height + 3, width + 3), np.float32)
    framed[:, 1:-2, 1:-2] = figures.light[which]
    x, y = (x + (width + 1) / 2).clip(0, width + 1), (y + (height + 1) / 2).clip(0, height + 1)
    column, row = np.floor(x), np.floor(y)
    right, down = x - column, y - row
    left = 1 - right
    corner = ((np.arange(len(which), dtype=np.float32) * (height + 3) + row) * (width + 3) + column).astype(np.intp)
    pixels = framed.ravel()
    upper, lower = (
        pixels[start:].take(corner) * left + pixels[start + 1 :].take(corner) * right for start in (0, width + 3)
    )
    light: Light = np.rint(upper + (lower - upper) * down).astype(np.uint8)
    return light
