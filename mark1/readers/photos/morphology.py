"""The largest or smallest value in a window round each pixel: as in SciPy's filters, and several times as fast."""

import numpy as np

from mark1.arrays import Array

Size = int | tuple[int, int]  # a window's side, or its height and width, in odd numbers of pixels


def dilated(picture: Array, size: Size) -> Array:
    return _filtered(picture, size, np.maximum)


def eroded(picture: Array, size: Size) -> Array:
    return _filtered(picture, size, np.minimum)


def opened(mask: Array, size: Size) -> Array:
    """Where the window fits inside a mask."""
    return dilated(eroded(np.pad(mask, 1), size), size)[1:-1, 1:-1]


def closed(grey: Array, width: int) -> Array:
    """The picture with dark lines narrower than that painted out. Past its edges, it goes on as it ends."""
    margin = width // 2
    size = 2 * margin + 1
    return eroded(dilated(np.pad(grey, margin, "edge"), size), size)[margin:-margin, margin:-margin]


def _filtered(picture: Array, size: Size, choose: np.ufunc) -> Array:
    """Down the columns, and then along the rows. Each pass doubles how far the window reaches."""
    for side in (size, size) if isinstance(size, int) else size:
        reach = 0
        while step := min(reach + 1, side // 2 - reach):
            before, picture = picture, picture.copy(order="K")
            choose(picture[step:], before[:-step], out=picture[step:])
            choose(picture[:-step], before[step:], out=picture[:-step])
            reach += step
        picture = picture.T
    return picture
