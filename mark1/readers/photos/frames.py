"""What surrounds a figure with straight sides: a desk, a screenshot's rim, a plot's axes, the shadow of a sheet's edge.

A frame is either an area of another grey, from which the sheet is cut out, or lines, which are rubbed out.
"""

from collections.abc import Iterator

import numpy as np
from scipy import ndimage

from mark1.arrays import Array, Bools
from mark1.readers.photos.clutter import TOUCHING, border, middle
from mark1.readers.photos.fitting import box
from mark1.readers.photos.morphology import dilated

PHOTOGRAPH = 128  # pixels: in a picture with a shorter side, only a stark frame can be told from a bold figure
TRIM = 0.05  # of the way from a sheet's corner to its centre, for its ragged edge; half that if it is stark


def sheets(grey: Array) -> Iterator[Array]:
    """The corners of a four-sided area that is lighter than what lies around it, and then of one that is darker."""
    if min(grey.shape) < 12:
        return
    for tones in (grey, 1 - grey):
        inner = tones[middle(tones)][::2, ::2]
        desk, paper = np.quantile(border(tones), 0.15), np.quantile(inner, 0.8)
        if paper - desk < 0.1:
            continue
        lightness = (tones - desk) / (paper - desk)
        # A program's frame is stark, with no greys between the two. In a photograph, blur hides the desk's grain; a
        # low line keeps the paper's shadows, and a high one loses the desk's highlights.
        stark = paper - desk > 0.6 * np.ptp(grey) and (abs(lightness - 0.5) < 0.4).mean() < 0.12
        # What is darker than its surroundings may be ink, a shadow or close writing, and no sheet.
        is_ink = tones is not grey and (paper > 0.5 or np.median(inner) - desk < 0.05)
        if not stark and (is_ink or min(grey.shape) < PHOTOGRAPH):
            continue
        lightness = lightness if stark else ndimage.uniform_filter(lightness, max(grey.shape) // 60 | 1)
        for line in (0.5,) if stark else (0.1, 0.17, 0.25, 0.35, 0.5):
            if (corners := _sheet(lightness > line, stark)) is not None:
                yield corners
                break


def holds_figure(marked: Bools, drawn: bool) -> bool:
    """Whether a supposed sheet has a figure on it. A broad drawn square looks like a sheet whose ink is its hole."""
    if not marked.any() or border(marked).mean() > 0.1 * drawn:
        return False
    figure = marked[box(marked)]
    return not (drawn and figure.mean() > 0.97 and min(np.divide(figure.shape, marked.shape)) > 0.25)


def _sheet(light: Bools, stark: bool) -> Array | None:
    """The trimmed corners of the widest area, if it is four-sided and nearly solid."""
    areas, count = ndimage.label(light)
    if not count:
        return None
    sizes = np.array([light[own].size for own in ndimage.find_objects(areas)])
    if (sizes > 0.9 * sizes.max()).sum() > 2:  # the boxes of a grid
        return None
    widest = areas == 1 + sizes.argmax()
    runs_off = border(widest).mean() > 0.05
    if runs_off and not (stark and border(widest[box(widest)]).mean() > 0.9):  # a rim is upright, unlike a shadow
        return None
    outside, _ = ndimage.label(np.pad(~widest, 1, constant_values=True))
    sheet = outside[1:-1, 1:-1] != outside[0, 0]
    corners = _corners(sheet)
    area = abs((corners.conj() * np.roll(corners, 1)).imag.sum()) / 2
    perimeter = abs(corners - np.roll(corners, 1)).sum()
    least = (0.4 if runs_off or min(light.shape) < PHOTOGRAPH else 0.1) * light.size
    four_sided = 0.9 * area < sheet.sum() < 1.06 * area + perimeter / 2
    if area < least or not four_sided or light[sheet].mean() < 0.7:
        return None
    corners = (corners + TRIM / (1 + stark) * (corners.mean() - corners)).round()
    outline = np.linspace(corners, np.roll(corners, 1), 50).round()
    clear = sheet[outline.imag.astype(int), outline.real.astype(int)].mean()
    return corners if clear >= (1 if runs_off else 0.9) else None  # paper also runs off between a cropped E's strokes


def _corners(mark: Bools) -> Array:
    """Its outermost points, each as x + iy: top left, and on anticlockwise."""
    y, x = np.nonzero(mark)
    corners: Array = (x + 1j * y)[[np.argmin(x + y), np.argmin(x - y), np.argmax(x + y), np.argmax(x - y)]]
    return corners


def within_lines(marked: Bools) -> Bools:
    """Where the figure may be: inside any long straight lines that enclose other marks and stand apart from them."""
    numbered, _ = ndimage.label(marked, TOUCHING)
    lines = np.zeros_like(marked)
    for number, own in enumerate(ndimage.find_objects(numbered), 1):
        if max(np.divide(marked[own].shape, marked.shape)) > 0.5 and _is_straight(mark := numbered[own] == number):
            lines[own] |= mark
    everywhere, inside = np.ones_like(marked), np.zeros_like(marked)
    if not lines.any() or min(np.divide(lines[box(lines)].shape, marked.shape)) < 0.4:
        return everywhere
    side = max(lines[box(lines)].shape)
    inside[box(lines)] = True
    figure = marked & inside & ~lines
    clear = figure & ~dilated(lines, side // 8 | 1)
    if clear.sum() <= 0.9 * figure.sum() or max(clear[box(clear)].shape) < side / 8:  # a stroke of an E; a dot in a box
        return everywhere
    return inside & ~dilated(lines, 5)


def _is_straight(mark: Bools) -> bool:
    """Whether a mark lies along the sides of the quadrilateral that its corners make."""
    y, x = np.nonzero(mark)
    corners = _corners(mark)
    points, sides = (x + 1j * y)[:, None] - corners, np.roll(corners, -1) - corners
    along = (points * sides.conj()).real / np.maximum(abs(sides) ** 2, 1)
    distances = abs(points - along.clip(0, 1) * sides).min(axis=1)
    return bool(np.quantile(distances, 0.95) < 0.03 * max(mark.shape))
