"""Which of an array's values mean dark, and which mean full light.

The training pictures settle this once. Every later picture is read in the same way, whatever else is in its batch.
"""

import math

import numpy as np

from mark1.arrays import Array, Light
from mark1.errors import InputError

Levels = tuple[float, float]  # the values that mean dark and full light
MANY = 10  # a batch of so many pictures, all blank, is on another scale even if some training pictures were blank
GLARE = 4  # times full light


def extremes(pixels: Array, name: str) -> Levels:
    """The lowest and highest values. Anything but finite numbers is refused."""
    if pixels.dtype.kind not in "biuf":
        raise InputError(f"{name} does not hold numbers. Give the pixels' values.")
    low, high = float(pixels.min()), float(pixels.max())
    if not math.isfinite(high - low):
        raise InputError(f"{name} runs from {low:g} to {high:g}. Give a finite number for every pixel.")
    return low, high


def stated_levels(levels: Array) -> Levels:
    if levels.shape != (2,) or extremes(levels, "levels")[0] == levels[1]:
        raise InputError("levels must be two numbers: the value that is dark, and a larger one that is full light.")
    return extremes(levels, "levels")


def levels_of(pixels: Array, name: str) -> Levels:
    """A typical picture's range, which a few stray pixels cannot move."""
    low, high = extremes(pixels, name)
    if low == high:
        return (0, high) if high > 0 else (low, low + 1)
    rows = pixels.reshape(len(pixels), -1)
    darkest, lightest = (float(np.median(ends.astype(float))) for ends in (rows.min(axis=1), rows.max(axis=1)))
    if darkest == lightest:  # most of the pictures are all one grey
        return low, high
    if (quartiles := _scaled_quartiles(rows)) and quartiles[1] < (darkest + lightest) / 2:
        return quartiles  # a picture's range would leave the usual pixels dark
    return darkest, lightest


def _scaled_quartiles(rows: Array) -> Levels | None:
    """A typical pixel's quartiles, if each pixel has been scaled to put them 1 apart, as `RobustScaler` does.

    Such scaling leaves the largest values in the pixels that are seldom used, so a picture's range means nothing.
    """
    sample = rows[:: 1 + len(rows) // 2000].astype(float)
    lower, upper = np.quantile(sample, [0.25, 0.75], axis=0)
    used = lower < upper
    if used.any() and (sample % 1).any() and np.median(abs(upper - lower - 1)[used]) < 0.15:
        return float(np.median(lower[used])), float(np.median(upper[used]))
    return None


def gives_blanks(pixels: Array, levels: Levels, threshold: float) -> bool:
    """Whether any picture lights no cell, or every cell. `threshold` is the share of full light that lights one."""
    rows, lit = pixels.reshape(len(pixels), -1), levels[0] + threshold * (levels[1] - levels[0])
    return bool(((rows.max(axis=1) < lit) | (rows.min(axis=1) >= lit)).any())


def check_scale(pixels: Array, name: str, levels: Levels, threshold: float, blanks_are_usual: bool = True) -> None:
    """Refuse pictures that are plainly on another scale."""
    (low, high), (dark, full) = extremes(pixels, name), levels
    rows = pixels.reshape(len(pixels), -1)
    lit, glare = dark + threshold * (full - dark), dark + GLARE * (full - dark)
    if (len(rows) >= MANY or not blanks_are_usual) and low < high and not low < lit <= high:
        result = "blank"
    elif high > glare and (2 * (rows > glare).sum(axis=1) >= (rows >= lit).sum(axis=1)).all():
        result = "far too bright"
    else:
        return
    raise InputError(
        f"{name} runs from {low:g} to {high:g}, but in training {dark:g} was dark and {full:g} was full light, so "
        f"every card would be {result}. Scale these pictures as the training pictures were scaled."
    )


def as_light(pixels: Array, levels: Levels) -> Light:
    low, high = levels
    if pixels.dtype == np.uint8 and (low, high) == (0, 255):
        return pixels
    light: Light = np.rint((pixels.astype(float).clip(low, high) - low) / (high - low) * 255).astype(np.uint8)
    return light


def usual_light(pixels: Array, name: str) -> Light:
    """The light of pictures that belong to no data set. Each runs from 0 to 1, or else from 0 to 255."""
    low, high = extremes(pixels, name)
    if low < 0 or high > 255:
        raise InputError(f"{name} runs from {low:g} to {high:g}. Give pixels from 0 to 255, or from 0 to 1.")
    return np.array([as_light(picture, (0, 1 if picture.max() <= 1 else 255)) for picture in pixels])
