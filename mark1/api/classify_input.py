"""Puts new cards before the camera as a run's own were put."""

import math
import os
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from mark1.arrays import Array, Bools, Light
from mark1.cards import dataset, listing
from mark1.cards.images import centres_of_mass
from mark1.errors import InputError
from mark1.scenario.cards import Look
from mark1.scenario.values import word
from mark1.simulation.setup import Setup


class ClassifyInput:
    def __init__(self, setup: Setup, ink: str | None) -> None:
        self.library, self.retina = setup.library, setup.scenario.machine.retina
        self.crop = setup.scenario.cards.crop
        self.data_shape = tuple(self.library.loader.dataset["shape"].tolist()) if setup.scenario.cards.dataset else None
        self.shapes = [(self.retina.rows, self.retina.columns), *filter(None, [self.data_shape])]
        try:
            self.ink = ink and word(ink, ("auto", "dark", "light"))
        except ValueError as error:
            raise InputError(f"ink: {error}") from None

    def each(self, cards: Any) -> Iterator[Any]:
        """Paths of pictures, Pillow images, and arrays of one card each."""
        if isinstance(cards, str | os.PathLike):
            yield from listing.pictures(Path(), os.fspath(cards))
        elif hasattr(cards, "getbands"):
            yield cards
        elif isinstance(cards, list | tuple) and not any(map(_is_row, cards[:1])):
            for card in cards:
                yield from self.each(card)
        else:
            yield from self._split(cards)

    def _split(self, cards: Any) -> Iterator[Array]:
        try:
            array = np.asarray(cards)
        except ValueError:
            raise InputError("a card's rows differ in length. Make them equal.") from None
        if not array.size or not 1 <= array.ndim <= 4:
            raise InputError(f"cannot classify this {type(cards).__name__}. Give paths, images or arrays of pixels.")
        array = dataset.as_light(array, "the array")
        rows = [shape for shape in self.shapes if array.shape[-1] == math.prod(shape)]
        if array.shape[-2:] in self.shapes:
            yield from array.reshape(-1, *array.shape[-2:])
        elif array.ndim > 2 and array.shape[-1] in (1, 3, 4):  # colours
            stack = array.reshape(-1, *array.shape[-3:])
            yield from stack[..., 0] if array.shape[-1] == 1 else stack
        elif rows and array.ndim <= 2 and not _is_page(array):
            yield from array.reshape(-1, *rows[0])
        elif array.ndim == 1:
            raise InputError(f"{len(array)} values are not a card. Give {self.retina.cells}, or rows of pixels.")
        else:
            yield from array.reshape(-1, *array.shape[-2:])

    def light(self, card: Any, name: str) -> Light:
        if isinstance(card, np.ndarray) and card.shape in self.shapes:
            return self._as_it_is(card)
        from PIL import Image

        from mark1.cards import fitting, picture
        from mark1.cards.page import open_page, page_of

        if isinstance(card, Path):
            page = open_page(card, name)
        else:
            page = page_of(Image.fromarray(card) if isinstance(card, np.ndarray) else card)
        if page.grey.size[::-1] == self.data_shape:
            light = self._as_it_is(picture.cell_for_cell(page, self._look))
        else:
            light = picture.to_card(page, self.retina, self._look)
            if self._centre is not None and light.any():
                light = fitting.balanced(light, self._centre)
        return ~light if self._dark_on_light else light

    def _as_it_is(self, pixels: Light) -> Light:
        card: Light = (
            dataset.cropped(pixels[None], self.crop, self.retina)[0] if pixels.shape == self.data_shape else pixels
        )
        return card

    @cached_property
    def _dark_on_light(self) -> bool:
        """A data set is used as it is, so the machine may have learned dark figures."""
        return bool(self.data_shape and self.library.loader.dataset["x_train"][:500].mean() > 127)

    @cached_property
    def _centre(self) -> Array | None:
        """Where a data set puts each figure's centre of mass, if it is always the same place, as MNIST's is."""
        if not self.data_shape:
            return None
        cards = self.library.loader.dataset["x_train"][:500] ^ np.uint8(255 * self._dark_on_light)
        centres = centres_of_mass(cards)
        return np.asarray(centres.mean(axis=0)) if centres.std(axis=0).max() < 0.5 else None

    @cached_property
    def _look(self) -> Look:
        """That of the run's own pictures; or, if it had none, one that makes a figure as large as its cards' were."""
        library = self.library
        pictures = [source for sources in library.sources.values() for source in sources if source.images]
        changes: dict[str, Any] = {"ink": self.ink or library.look().ink}
        if not pictures and library.has_cards:
            lit: Array = (library.named("", testing=False).typical()[:500] >= 128) ^ self._dark_on_light
            lit = lit[lit.any(axis=1)].reshape(-1, self.retina.rows, self.retina.columns)
            spans = [_span(np.asarray(lit.any(axis))) for axis in (1, 2)]
            changes |= {"size": float(np.median(np.maximum(*spans)))} if len(lit) else {}
        return library.look(*pictures[:1]).model_copy(update=changes)


def _span(lit: Bools) -> Array:
    """Each row's length from its first lit cell to its last."""
    span: Array = lit.shape[1] - lit[:, ::-1].argmax(axis=1) - lit.argmax(axis=1)
    return span


def _is_page(array: Light) -> bool:
    """Whether rows as long as a flattened card are one picture all the same: there, each row is much like the next."""
    return len(array) >= 64 and array.ndim == 2 and bool(np.diff(array >= 128, axis=0).mean() < 0.03)


def _is_row(item: Any) -> bool:
    """Whether the first item of a list is a pixel or a row of them, and not a card."""
    return isinstance(item[0] if isinstance(item, list | tuple) and item else item, int | float | np.number | np.bool_)
