"""New cards for a trained machine: files, Pillow images and arrays, each treated as the run's own cards were."""

import math
import os
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import numpy as np

from mark1.arrays import Array, Light
from mark1.cards.images import centred
from mark1.cards.style import Style
from mark1.errors import InputError
from mark1.readers import dataset, listing
from mark1.readers.levels import check_scale, extremes, usual_light
from mark1.reporter import Reporter, silent
from mark1.scenario.cards import Look
from mark1.scenario.values import word
from mark1.simulation.setup import PerceptronSetup

if TYPE_CHECKING:
    from mark1.readers.photos.reading import Card


class ClassifyInput:
    """`ink` and `fit` overrule the run's own, for pictures."""

    def __init__(self, setup: PerceptronSetup, ink: str | None = None, fit: str | None = None) -> None:
        self.library, self.retina = setup.library, setup.scenario.machine.retina
        self.data = self.library.from_files.dataset if setup.scenario.cards.dataset else {}
        self.data_shape = tuple(self.data["shape"].tolist()) if self.data else None
        self.shapes = [*filter(None, [self.data_shape]), (self.retina.rows, self.retina.columns)]
        self.stated = {key: _choice(key, value) for key, value in (("ink", ink), ("fit", fit)) if value}

    def cards(self, given: Any, progress: Reporter = silent) -> Iterator[tuple[str, Light]]:
        """Each card's name and its light, rows × columns. `given` is one card or picture, or a list or stack."""
        items = list(self._items(given))
        names = [item.as_posix() if isinstance(item, Path) else f"card {number}" for number, item in enumerate(items)]
        return iter(self._cards_of(items, names, progress))

    def stack(self, given: Any) -> Light:
        """The light of all the cards, with a row for each."""
        if isinstance(given, np.ndarray) and (cards := self._from_array(given)).shape[1:] == self.shapes[-1]:
            return cards.reshape(len(cards), -1)
        return np.array([light.ravel() for _, light in self.cards(given)])

    def one(self, given: Any) -> Light:
        """The light of a single card or picture."""
        items = list(self._items(given))
        name = items[0].as_posix() if items and isinstance(items[0], Path) else "the picture"
        cards = self._cards_of(items, [name]) if len(items) == 1 else items
        if len(cards) != 1:
            raise InputError(f"these are {len(cards):,} cards. Give one.")
        light: Light = cards[0][1]
        return light

    def _items(self, given: Any) -> Iterator[Any]:
        """Paths of pictures, files' contents, Pillow images, and arrays of light for one card or picture each."""
        if isinstance(given, str | os.PathLike):
            yield from listing.pictures(Path(), os.fspath(given))
        elif isinstance(given, bytes) or hasattr(given, "getbands"):
            yield given
        elif isinstance(given, list | tuple) and not any(map(_is_row, given[:1])):
            for item in given:
                yield from self._items(item)
        else:
            yield from self._from_array(given)

    def _from_array(self, given: Any) -> Array:
        """Cards, if the array has the retina's shape or the data set's, flat or not. Otherwise pictures."""
        try:
            array = np.asarray(given)
        except ValueError:
            raise InputError("a card's rows differ in length. Make them equal.") from None
        if not array.size or not 1 <= array.ndim <= 4:
            raise InputError(f"cannot classify this {type(given).__name__}. Give paths, images or arrays of pixels.")
        if array.ndim > 2 and array.shape[-2:] not in self.shapes and sum(side > 1 for side in array.shape[1:]) == 1:
            array = array.reshape(len(array), -1)  # rows of pixels, with an axis to spare
        flat = [shape for shape in self.shapes if array.ndim <= 2 and array.shape[-1] == math.prod(shape)]
        if array.shape[-2:] in self.shapes:
            array = array.reshape(-1, *array.shape[-2:])
        elif array.ndim > 2 and array.shape[-1] in (1, 3, 4):  # colours
            array = array.reshape(-1, *array.shape[-3:])
            array = array[..., 0] if array.shape[-1] == 1 else array
        elif flat:
            array = array.reshape(-1, *flat[0])
        elif array.ndim == 1:
            sizes = " or ".join(dict.fromkeys(str(math.prod(shape)) for shape in self.shapes))
            raise InputError(f"{len(array)} values are not a card. Give {sizes}, or rows of pixels.")
        else:
            array = array.reshape(-1, *array.shape[-2:])
        if array.shape[1:] == self.data_shape:
            return self._like_the_dataset(array)
        return usual_light(array, "the array")

    def _like_the_dataset(self, pixels: Array) -> Light:
        cards = self.library.scenario.cards
        framing = dataset.Framing(self.retina, cards.crop, cards.transpose)
        if "levels" in self.data:
            levels = tuple(self.data["levels"].tolist())
            extremes(pixels, "the array")  # refuses anything but finite numbers
            if not self.data["levels_stated"]:
                check_scale(pixels, "the array", levels, self.retina.threshold)
            return framing.cards(pixels, levels)
        # A run stored by 0.1.0 scaled neither its light nor its pictures.
        return centred(usual_light(framing.cropped(pixels), "the array"), self.retina).light

    def _cards_of(self, items: list[Any], names: list[str], progress: Reporter = silent) -> list[tuple[str, Light]]:
        cards: list[tuple[str, Light]] = []
        pictures: dict[int, Card] = {}  # by their places among the cards
        for number, (item, name) in enumerate(zip(items, names, strict=True)):
            progress("classifying", number + 1, len(items))
            if isinstance(item, np.ndarray) and item.shape == (self.retina.rows, self.retina.columns):
                cards.append((name, item))
                continue
            for card in self._read(item, name):
                pictures[len(cards)] = card
                cards.append((card.name, self._style.applied(card.light[None], self.library.camera)[0]))
        if pictures:
            from mark1.readers.photos.reading import usable

            for place, is_usable in zip(pictures, usable(list(pictures.values())), strict=True):
                if not is_usable:  # a blank card gets no answer
                    cards[place] = cards[place][0], np.zeros_like(cards[place][1])
        return cards

    def _read(self, item: Any, name: str) -> list["Card"]:
        from PIL import Image

        from mark1.readers.photos import reading
        from mark1.readers.photos.picture import from_image, open_picture

        if isinstance(item, Path | bytes):
            picture = open_picture(item, name)
        else:
            picture = from_image(Image.fromarray(item) if isinstance(item, np.ndarray) else item)
        return reading.cards(picture, name, self.retina, self._style.look, self._style.of_dataset)

    @cached_property
    def _style(self) -> Style:
        style = self.library.style
        return replace(style, look=style.look.model_copy(update=self.stated))


def _choice(key: str, value: str) -> str:
    try:
        return word(value, get_args(Look.model_fields[key].annotation))
    except ValueError as error:
        raise InputError(f"{key}: {error}") from None


def _is_row(item: Any) -> bool:
    """Whether the first item of a list is a pixel or a row of them, and not a card."""
    return isinstance(item[0] if isinstance(item, list | tuple) and item else item, int | float | np.number | np.bool_)
