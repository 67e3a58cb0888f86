"""The steps from a picture to its cards: cut out its sheet, find its ink, fit that, and judge the result."""

from dataclasses import dataclass, replace

import numpy as np

from mark1.arrays import Array, Bools, Light
from mark1.cards.images import digest
from mark1.errors import InputError
from mark1.readers.photos import copies, figures, fitting, frames, ink
from mark1.readers.photos.figures import Figure
from mark1.readers.photos.morphology import closed, dilated, eroded, opened
from mark1.readers.photos.picture import WORKING_SIDE, Picture
from mark1.scenario.cards import Look
from mark1.scenario.machine import Retina

LEGIBLE = 20  # pixels: a page of smaller figures is read again in more detail
ALL_ITS_INK = "or write fit: figure to make one card of all its ink"
BLANK = "gives a blank card, though it is not blank. Crop it to its figure, or take it again on plain paper"
BLOCK = f"gives a nearly solid card, as a grid or a page of text does. Crop it, {ALL_ITS_INK}"
PAPER = "gives a nearly solid card: its paper seems to be taken for ink. Crop off any rim or shadow"
MANY = f"seems to hold {{}} figures. Write fit: each for a card of each, crop it to one, {ALL_ITS_INK}"


@dataclass(frozen=True)
class Card:
    name: str
    light: Light  # rows × columns
    digest: int  # the same for the same pixels
    fingerprint: Array  # nearly the same for near copies
    figures: int = 1  # how many its ink seems to be, if that was not stated
    misread: str = ""  # why it cannot be the picture's card
    overlooked: bool = False  # it stands for a mark that was too faint to read, or cut off by the page's edge


def cards(picture: Picture, name: str, retina: Retina, look: Look, always_fit: bool = False) -> list[Card]:
    """One card, or under `fit: each` one for each figure. `always_fit` fits even a picture of the retina's size."""
    own_digest = digest(picture.small)
    if look.fit == "auto" and picture.grey.size == (retina.columns, retina.rows) and not always_fit:
        strength = ink.stretched(picture.small, ink.colour(picture.small, picture.ink or look.ink))
        fingerprint = copies.fingerprint(strength, (0, 0), strength.shape)
        return [Card(name, fitting.light_of(strength), own_digest, fingerprint)]

    page, found = _page_and_figures(picture, look)
    if look.fit == "each" and found is None:
        raise InputError(f"{name} is past the limit of {figures.MOST_MARKS:,} marks on a page.")
    if look.fit == "each" and found:
        overlooked = [page.overlooked_card(name, box, retina) for box in figures.overlooked(page.traces, found)]
        if len(found) == 1:
            return [page.whole_card(name, own_digest, found, retina, look), *overlooked]
        return [
            page.card(f"{name} #{number}", digest(np.array([own_digest, number])), figure, retina, look)
            for number, figure in enumerate(found, 1)
        ] + overlooked
    return [page.whole_card(name, own_digest, found, retina, look)]


def usable(cards: list[Card]) -> list[bool]:
    """Which of a folder's cards can be used. An odd card is judged by what most of the others are.

    Among single figures, a picture in a few pieces is one figure too, and any other odd card is left out.
    """
    if 2 * sum(card.figures > 1 for card in cards) > len(cards):
        raise InputError(next(f"{card.name} {MANY.format(card.figures)}." for card in cards if card.figures > 1))
    good = [bool(card.light.any()) and not card.misread for card in cards]
    if 2 * sum(good) >= sum(not card.overlooked for card in cards):
        return good
    if misread := next((card for card in cards if card.misread), None):
        raise InputError(f"{misread.name} {misread.misread}.")
    return [True] * len(cards)  # a class of blank pages


@dataclass(frozen=True)
class Page:
    """The paper, and the ink that was found on it."""

    picture: Picture
    colour: ink.Ink
    strength: Array  # at the size of `picture.small`: 0 for paper, and 0.5 or more for ink
    traces: Bools  # of any mark, even one that was not taken for ink

    def whole_card(self, name: str, own_digest: int, found: list[Figure] | None, retina: Retina, look: Look) -> Card:
        """The one card of a page, judged against the picture."""
        marked = self.strength >= 0.5
        whole = fitting.box(marked) if marked.any() else (slice(0, 1), slice(0, 1))
        figure = found[0] if found and len(found) == 1 else Figure(whole, marked[whole])
        card = self.card(name, own_digest, figure, retina, look)
        if not card.light.any():
            has_marks = ink.strokes(self.picture.small).sum() > max(marked.shape) / 4
            return replace(card, misread=BLANK if has_marks else "")
        count, misread = len(found or [figure]), ""
        if found is None or (count == 1 and (found or look.ink == "auto") and self._is_block(figure, card.light)):
            misread = PAPER if figure.own.mean() > 0.5 else BLOCK * (found != [])  # `fit` can ask for dense lines
        return replace(card, figures=count, misread=MANY.format(count) if count > figures.PIECES else misread)

    def overlooked_card(self, name: str, box: fitting.Box, retina: Retina) -> Card:
        """A blank card, named after the mark's place on the page, so that the user is told of it."""
        down, across = ((part.start + part.stop) / 2 / side for part, side in zip(box, self.traces.shape, strict=True))
        name = f"{name}, {across:.0%} across and {down:.0%} down"
        return Card(name, np.zeros((retina.rows, retina.columns), np.uint8), 0, np.zeros(0), overlooked=True)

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

    def _is_block(self, figure: Figure, light: Light) -> bool:
        """Whether a figure's card has lost strokes that lie within it, so that it is paper or lines taken for ink."""
        lit = (light >= light.max() / 2)[fitting.box(light >= light.max() / 2)]
        # Bold ink may fill more of its card, and the two sides of a narrow outline may merge.
        is_solid = lit.mean() > 0.75 + 0.2 * figure.own.mean() and 3 * min(lit.shape) > max(lit.shape)
        if not is_solid and (self.colour == "dark" or ink.is_drawn(self.picture.small)):
            return False  # only in a photograph is the lit part of a sheet taken for a light figure
        reach = max(3, figure.length // 8 | 1)
        broad = opened(closed(figure.own, reach), figure.length // 5 | 1)
        lost = ink.strokes(self.picture.small, reach)[figure.box] & eroded(np.pad(broad, 1), reach)[1:-1, 1:-1]
        return bool(lost.sum() > figure.length / 2)

    def _closer(self, box: fitting.Box, near: Array) -> Array:
        """A small figure on a large page, looked at again with all of its pixels."""
        times = self.picture.reduction
        grey = np.asarray(self.picture.part(box)) / np.float32(255)
        near = near.repeat(times, 0).repeat(times, 1)[: len(grey), : grey.shape[1]]
        closer: Array = (ink.stretched(grey, self.colour) / (2 * ink.EDGE)).clip(0, 1) * near
        return closer


def _page_and_figures(picture: Picture, look: Look) -> tuple[Page, list[Figure] | None]:
    """The page and its figures, which are not looked for if all the ink is to be one card."""
    page = _page(picture, look)
    found = figures.split(page.strength >= 0.5, look.fit == "auto") if look.fit in ("auto", "each") else []
    is_tiny = look.fit == "each" and (not found or np.median([figure.length for figure in found]) < LEGIBLE)
    if is_tiny and picture.reduction > 1 and picture.side < 4 * WORKING_SIDE:
        return _page_and_figures(replace(picture, side=2 * picture.side), look)
    return page, found


def _page(picture: Picture, look: Look) -> Page:
    """A sheet that has a figure on it, or else the whole picture."""

    def inked(paper: Picture) -> Page:
        colour = ink.colour(paper.small, paper.ink or look.ink)
        return Page(paper, colour, *ink.find(paper.small, colour, look.fit))

    for corners in frames.sheets(picture.small):
        page = inked(picture.squared_up(corners))
        if frames.holds_figure(page.strength >= 0.5, ink.is_drawn(picture.small)):
            return page
    return inked(picture)
