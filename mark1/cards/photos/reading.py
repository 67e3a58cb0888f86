"""The steps from a picture to its cards: take off its frame, square up its sheet, find its ink, and fit that."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from mark1.arrays import Array, Light
from mark1.cards.images import digest
from mark1.cards.photos import clutter, copies, figures, fitting, frames, ink
from mark1.cards.photos.figures import Figure
from mark1.cards.photos.morphology import dilated
from mark1.cards.photos.picture import Picture
from mark1.errors import InputError
from mark1.scenario.cards import Look
from mark1.scenario.machine import Retina


@dataclass(frozen=True)
class Card:
    name: str
    light: Light  # rows × columns
    digest: int  # the same for the same pixels
    fingerprint: Array  # nearly the same for near copies


def cards(picture: Picture, name: str, retina: Retina, look: Look, always_fit: bool = False) -> list[Card]:
    """One card, or under `fit: each` one for each figure. `always_fit` fits even a picture of the retina's size."""
    own_digest, stated = digest(picture.small), picture.ink or look.ink
    if look.fit == "auto" and picture.grey.size == (retina.columns, retina.rows) and not always_fit:
        strength = ink.stretched(picture.small, ink.colour(picture.small, stated))
        fingerprint = copies.fingerprint(strength, (0, 0), strength.shape)
        return [Card(name, fitting.light_of(strength), own_digest, fingerprint)]

    if inside := frames.inside(picture.small):
        picture, stated = Picture(picture.part(inside), None), look.ink
    page = _page(picture, stated)
    marked = page.strength >= 0.5
    if look.fit == "auto" and (doubt := figures.doubt(marked)):
        raise InputError(f"{name} {doubt}, or write fit: figure to make one card of all its ink.")
    found = figures.split(marked) if look.fit == "each" else []
    if found is None:
        raise InputError(f"{name} is past the limit of {figures.MOST_MARKS:,} marks on a page.")
    if len(found) > 1:
        return [
            page.card(f"{name} #{number}", digest(np.array([own_digest, number])), figure, retina, look)
            for number, figure in enumerate(found, 1)
        ]
    whole = fitting.box(marked) if marked.any() else (slice(0, 1), slice(0, 1))
    return [page.card(name, own_digest, found[0] if found else Figure(whole, marked[whole]), retina, look)]


@dataclass(frozen=True)
class Page:
    """The paper, and the ink that was found on it."""

    picture: Picture
    colour: ink.Ink
    strength: Array  # at the size of `picture.small`: 0 for paper, and 0.5 or more for ink

    def card(self, name: str, own_digest: int, figure: Figure, retina: Retina, look: Look) -> Card:
        # The figure's box and pixels, with one more all round for its blurred edge.
        rows, columns = figure.box
        top, left = max(0, rows.start - 1), max(0, columns.start - 1)
        box = slice(top, rows.stop + 1), slice(left, columns.stop + 1)
        near = np.zeros(self.strength[box].shape, bool)
        near[rows.start - top : rows.stop - top, columns.start - left : columns.stop - left] = figure.own
        near = dilated(near, 3)
        strength = self.strength[box]
        if (neighbours := (strength >= 0.5) & ~near).any():
            strength = strength * ~dilated(neighbours, 3)
        if look.fit == "page":
            light = fitting.page(self.strength, retina)
        elif self.picture.reduction > 1 and figure.own.any() and max(near.shape) <= ink.SMALL:
            light = fitting.figure(self._closer(box, near), retina, look.picture_size)
        else:
            light = fitting.figure(strength, retina, look.picture_size)
        return Card(name, light, own_digest, copies.fingerprint(strength, (top, left), self.strength.shape))

    def _closer(self, box: fitting.Box, near: Array) -> Array:
        """A small figure on a large page, looked at again with all of its pixels."""
        times = self.picture.reduction
        grey = np.asarray(self.picture.part(box)) / np.float32(255)
        near = near.repeat(times, 0).repeat(times, 1)[: len(grey), : grey.shape[1]]
        closer: Array = (ink.stretched(grey, self.colour) / (2 * ink.EDGE)).clip(0, 1) * near
        return closer


def _page(picture: Picture, stated: ink.Ink) -> Page:
    if sheet := _squared_up(picture, stated):
        strength = ink.find(sheet.small, "dark")
        if strength.max() >= 0.5 > ink.border(strength).max():
            return Page(sheet, "dark", strength)
    colour = ink.colour(picture.small, stated)
    return Page(picture, colour, ink.find(picture.small, colour))


def _squared_up(picture: Picture, stated: ink.Ink) -> Picture | None:
    """The paper alone and seen squarely, if the picture shows it lying on a desk."""
    if stated == "light" or picture.ink or min(picture.small.shape) < 2 * ink.SMALL:
        return None
    if (corners := clutter.paper_corners(picture.small, float(np.median(ink.border(picture.small))))) is None:
        return None
    corners = (0.95 * corners + 0.05 * corners.mean(axis=0)) * picture.reduction  # without its ragged edge
    left, bottom, right, top = np.linalg.norm(corners - np.roll(corners, -1, axis=0), axis=1)
    size = round((top + bottom) / 2), round((left + right) / 2)
    grey = picture.grey.transform(size, Image.Transform.QUAD, corners.ravel().tolist(), Image.Resampling.BILINEAR)
    return Picture(grey, "dark")
