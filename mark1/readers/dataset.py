"""A data set's arrays as retina-sized cards."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from mark1.arrays import Array, Light
from mark1.cards.images import centred, scaled
from mark1.errors import InputError, blaming, plain, quoted
from mark1.readers import dataset_files, listing
from mark1.readers.levels import Levels, as_light, check_scale, extremes, gives_blanks, levels_of, stated_levels
from mark1.scenario import limits
from mark1.scenario.cards import Cards, InMemory
from mark1.scenario.machine import Retina

MNIST = "https://storage.googleapis.com/tensorflow/tf-keras-datasets/mnist.npz"
LAYOUT = "A data set has x_train and y_train, and perhaps x_test and y_test."
AT_ONCE = 2**20  # pixels


@dataclass(frozen=True)
class Framing:
    """How a data set's pictures are brought to the retina."""

    retina: Retina
    crop: int | None = None
    transpose: bool = False

    def cards(self, pixels: Array, levels: Levels) -> Light:
        """Pictures × height × width as cards."""
        cards = np.empty((len(pixels), self.retina.rows, self.retina.columns), np.uint8)
        step = max(1, AT_ONCE // max(pixels[0].size, self.retina.cells))
        for start in range(0, len(pixels), step):
            light = as_light(self.cropped(pixels[start : start + step]), levels)
            if self.transpose:
                light = light.swapaxes(1, 2)
            fits = self.crop and self.crop <= min(self.retina.rows, self.retina.columns)
            cards[start : start + step] = centred(light, self.retina).light if fits else scaled(light, self.retina)
        return cards

    def cropped(self, pixels: Array) -> Array:
        _, height, width = pixels.shape
        if not (crop := self.crop):
            return pixels
        if crop > min(height, width):
            raise InputError(f"{crop} is larger than the pictures, which are {height}×{width}.", ("cards", "crop"))
        top, left = (height - crop) // 2, (width - crop) // 2
        return pixels[:, top : top + crop, left : left + crop]

    def ink_cut(self, pixels: Array, levels: Levels) -> float:
        """The share of the ink that cropping loses, in an even sample of the pictures."""
        lit = as_light(pixels[:: 1 + pixels.size // AT_ONCE], levels) >= 128
        ink = lit ^ (lit.mean() > 0.5)
        return float(1 - self.cropped(ink).sum() / ink.sum()) if ink.any() else 0.0


def read(start: Path, cards: Cards, retina: Retina) -> dict[str, Array]:
    """Each part's cards (`x_`) and class numbers (`y_`), with `classes`, `shape`, `levels` and `ink_cut`."""
    assert cards.dataset
    framing = Framing(retina, cards.crop, cards.transpose)
    with blaming(("cards", "test_set")):
        test = _located(start, cards.test_set) if cards.test_set else None
    if isinstance(cards.dataset, InMemory):
        return _as_cards(cards.dataset.arrays | _test_part(test), framing)
    path = _located(start, cards.dataset)
    return _from_files(path, test, framing, tuple(dataset_files.stamp(file) for file in (path, test) if file))


def _located(start: Path, typed: str) -> Path:
    if typed.startswith(InMemory.PREFIX):
        raise InputError("was given as arrays, which a scenario's text does not hold. Give them again, or run the run.")
    if not (path := listing.locate(start, typed)).exists() and "mnist.npz" in typed.lower():
        raise InputError(
            f"there is no file {quoted(typed)} in {plain(str(start))}. MNIST in this layout is at {MNIST}. "
            "Put it there, or give --set cards.dataset=PATH."
        )
    return (path if path.is_dir() else listing.file(start, typed)).resolve()


@lru_cache(maxsize=1)  # a sweep asks for the same files again and again
def _from_files(path: Path, test: Path | None, framing: Framing, stamps: object) -> dict[str, Array]:
    """`stamps` is only part of the cache's key, so that a file that has changed is read again."""
    return _as_cards(dataset_files.read(path) | _test_part(test), framing)


def _test_part(path: Path | None) -> dict[str, Array]:
    """The test pictures of `test_set`: its own test part, or else all of it."""
    if not path:
        return {}
    with blaming(("cards", "test_set")):
        arrays = dataset_files.read(path)
        part = _parts(arrays)[-1]
    return {"x_test": arrays[f"x_{part}"], "y_test": arrays[f"y_{part}"]}


def _parts(arrays: Mapping[str, Array]) -> list[str]:
    parts = ["train", "test"] if {"x_test", "y_test"} & set(arrays) else ["train"]
    for name in (f"{axis}_{part}" for part in parts for axis in "xy"):
        if name not in arrays:
            raise InputError(f"has no {name}. {LAYOUT}")
        if not arrays[name].ndim or not arrays[name].size:
            raise InputError(f"{name} is empty, or is not an array. {LAYOUT}")
    return parts


def _as_cards(arrays: Mapping[str, Array], framing: Framing) -> dict[str, Array]:
    parts, retina = _parts(arrays), framing.retina
    pixels = {part: _pictures(arrays[f"x_{part}"], f"x_{part}", retina) for part in parts}
    labels = {part: _labels(arrays[f"y_{part}"], len(pixels[part]), f"y_{part}") for part in parts}
    classes = _classes(arrays.get("classes"), labels)
    if (count := sum(map(len, labels.values()))) * retina.cells > limits.MEMORY_BYTES / 4:
        raise InputError(
            f"{count:,} cards of {retina.rows}×{retina.columns} would not fit the memory limit of {limits.memory()}."
        )
    stated = "levels" in arrays
    levels = stated_levels(arrays["levels"]) if stated else levels_of(pixels["train"], "x_train")
    if "test" in parts and not stated:
        usual = gives_blanks(pixels["train"], levels, retina.threshold)
        check_scale(pixels["test"], "x_test", levels, retina.threshold, usual)
    found = {
        "classes": np.array([str(label) for label in classes.tolist()]),
        "shape": np.array(pixels["train"].shape[1:]),
        "levels": np.array(levels),
        "levels_stated": np.array(stated),
        "ink_cut": np.array(framing.ink_cut(pixels["train"], levels)),
    }
    order = classes.argsort().astype(np.uint8)
    for part in parts:
        found[f"x_{part}"] = framing.cards(pixels[part], levels)
        found[f"y_{part}"] = order[np.searchsorted(classes, labels[part], sorter=order.astype(np.intp))]
    for array in found.values():
        array.flags.writeable = False  # runs share them
    return found


def _classes(stated: Array | None, labels: Mapping[str, Array]) -> Array:
    """The different labels, in the order stated or else sorted."""
    classes = np.unique(labels["train"]) if stated is None else _labels(stated, stated.size, "classes")
    if len(np.unique(classes)) < len(classes):
        raise InputError("classes holds a label twice.")
    if len(classes) > limits.CLASSES:
        raise InputError(f"y_train has {len(classes):,} different labels, past the limit of {limits.CLASSES} classes.")
    for part, own in labels.items():
        if strangers := set(np.unique(own).tolist()) - set(classes.tolist()):
            lacking = "y_train" if stated is None else "classes"
            raise InputError(f"y_{part} has the label {quoted(min(strangers))}, which {lacking} lacks.")
    return classes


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


def _pictures(pixels: Array, name: str, retina: Retina) -> Array:
    """Pictures × height × width, from rows of a square or from a single channel."""
    extremes(pixels, name)  # refuses anything but finite numbers
    if pixels.ndim == 4 and 1 in (pixels.shape[1], pixels.shape[3]):
        pixels = pixels.squeeze(3 if pixels.shape[3] == 1 else 1)
    is_line = pixels.ndim == 3 and 1 in pixels.shape[1:] and min(retina.rows, retina.columns) > 1
    if (pixels.ndim == 2 or is_line) and (side := math.isqrt(pixels[0].size)) ** 2 == pixels[0].size:
        return pixels.reshape(-1, side, side)
    if pixels.ndim != 3:
        raise InputError(f"{name} has the shape {pixels.shape}. Give grey pictures, as pictures × height × width.")
    return pixels
