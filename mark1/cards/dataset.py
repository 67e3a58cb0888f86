"""A data set in the Keras layout: `x_train` and `y_train`, and perhaps `x_test` and `y_test`."""

import math
from functools import lru_cache
from pathlib import Path

import numpy as np

from mark1 import npz
from mark1.arrays import Array, Light
from mark1.cards import listing
from mark1.cards.images import centred
from mark1.errors import InputError, plain, quoted
from mark1.scenario import limits
from mark1.scenario.machine import Retina

MNIST = "https://storage.googleapis.com/tensorflow/tf-keras-datasets/mnist.npz"
LAYOUT = "Save it as numpy.savez(file, x_train=..., y_train=..., x_test=..., y_test=...)."


def read(start: Path, typed: str, crop: int | None, retina: Retina) -> dict[str, Array]:
    """Its `classes`, its pictures' `shape`, and each part's retina-sized cards (`x_`) and class numbers (`y_`)."""
    if "mnist" in typed.lower() and not listing.locate(start, typed).exists():
        raise InputError(
            f"there is no file {quoted(typed)} in {plain(str(start))}. MNIST in this layout is at {MNIST}. "
            "Put it there, or give --set cards.dataset=PATH."
        )
    path = listing.file(start, typed)
    stamp = path.stat()
    return _read(path.resolve(), (stamp.st_mtime_ns, stamp.st_size), crop, retina.rows, retina.columns)


@lru_cache(maxsize=1)  # a sweep asks for the same file again and again
def _read(path: Path, stamp: tuple[int, int], crop: int | None, rows: int, columns: int) -> dict[str, Array]:
    arrays = _arrays(path)
    parts = [part for part in ("train", "test") if f"x_{part}" in arrays]
    labels = [_labels(arrays[f"y_{part}"], len(arrays[f"x_{part}"]), f"y_{part}") for part in parts]
    classes = np.unique(labels[0])
    if len(classes) > limits.CLASSES:
        raise InputError(f"y_train has {len(classes):,} different labels, past the limit of {limits.CLASSES} classes.")
    if strangers := set(labels[-1].tolist()) - set(classes.tolist()):
        raise InputError(f"y_test has the label {quoted(min(strangers))}, which y_train lacks.")
    if (count := sum(map(len, labels))) * rows * columns > limits.MEMORY_BYTES / 4:
        raise InputError(f"{count:,} cards of {rows}×{columns} would not fit the memory limit of 2 GB.")
    found = {"classes": np.array([str(label) for label in classes.tolist()])}
    for part, own in zip(parts, labels, strict=True):
        pixels = as_light(_stack(arrays[f"x_{part}"], f"x_{part}"), f"x_{part}")
        found.setdefault("shape", np.array(pixels.shape[1:]))
        found[f"x_{part}"] = cropped(pixels, crop, Retina.model_construct(rows=rows, columns=columns))
        found[f"y_{part}"] = np.searchsorted(classes, own).astype(np.uint8)
    for array in found.values():
        array.flags.writeable = False  # runs share them
    return found


def _arrays(path: Path) -> dict[str, Array]:
    try:
        held = npz.names(path)
        wanted = ["x_train", "y_train", *(["x_test", "y_test"] if {"x_test", "y_test"} & set(held) else [])]
        missing = [name for name in wanted if name not in held]
        arrays = {} if missing else npz.read(path, wanted, limits.MEMORY_BYTES // 2)
    except Exception as error:  # zipfile, zlib and NumPy each have many ways to say the same thing
        raise InputError(f"{quoted(path.name)} cannot be read as an .npz: {plain(str(error))}. {LAYOUT}") from None
    if missing:
        raise InputError(f"{quoted(path.name)} has no {missing[0]}, only {quoted(', '.join(held))}. {LAYOUT}")
    for name, array in arrays.items():
        if not array.ndim or not array.size:
            raise InputError(f"{name} is empty. {LAYOUT}")
    return arrays


def _labels(labels: Array, count: int, name: str) -> Array:
    if labels.ndim == 2 and labels.shape[1] > 1 and np.isin(labels, (0, 1)).all() and (labels.sum(axis=1) == 1).all():
        labels = labels.argmax(axis=1)  # one-hot
    if labels.shape not in ((count,), (count, 1)):
        raise InputError(f"{name} has the shape {labels.shape}. Give one label for each of its {count:,} pictures.")
    if labels.dtype.kind == "S":
        labels = np.char.decode(labels, "utf-8", "replace")
    elif labels.dtype.kind == "f" and (abs(labels) < 2**53).all() and (labels == labels.round()).all():
        labels = labels.astype(np.int64)
    if labels.dtype.kind not in "biuU":
        raise InputError(f"{name} must hold whole numbers or text, one for each picture.")
    return labels.ravel()


def _stack(pixels: Array, name: str) -> Array:
    """Pictures × height × width, from rows of a square or from a single channel."""
    if pixels.ndim == 2 and (side := math.isqrt(pixels.shape[1])) ** 2 == pixels.shape[1]:
        return pixels.reshape(-1, side, side)
    if pixels.ndim == 4 and 1 in (pixels.shape[1], pixels.shape[3]):
        return pixels.squeeze(3 if pixels.shape[3] == 1 else 1)
    if pixels.ndim != 3:
        raise InputError(f"{name} has the shape {pixels.shape}. Give grey pictures, as pictures × height × width.")
    return pixels


def as_light(pixels: Array, name: str) -> Light:
    """Pixels from 0 to 255, or from 0 to 1 if none is larger."""
    if pixels.dtype.kind not in "biuf":
        raise InputError(f"{name} does not hold numbers. Give pixels from 0 to 255, or from 0 to 1.")
    low, high = float(pixels.min()), float(pixels.max())
    if not 0 <= low <= high <= 255:
        raise InputError(f"{name} runs from {low:g} to {high:g}. Give pixels from 0 to 255, or from 0 to 1.")
    if high <= 1:
        pixels = pixels * np.float32(255)
    light: Light = (pixels.round() if pixels.dtype.kind == "f" else pixels).astype(np.uint8, copy=False)
    return light


def cropped(pixels: Light, crop: int | None, retina: Retina) -> Light:
    """A stack's central squares, in the middle of the retina."""
    _, height, width = pixels.shape
    if crop and crop > min(height, width):
        raise InputError(f"{crop} is larger than the pictures, which are {height}×{width}.", ("cards", "crop"))
    if (crop or height) > retina.rows or (crop or width) > retina.columns:
        raise InputError(
            f"pictures of {crop or height}×{crop or width} would be cut off by a retina of {retina.rows}×"
            f"{retina.columns}. Write crop: {min(retina.rows, retina.columns)}, or make the retina larger."
        )
    if crop:
        top, left = (height - crop) // 2, (width - crop) // 2
        pixels = pixels[:, top : top + crop, left : left + crop]
    return centred(pixels, retina).light
