"""A deck: the cards that one step shows, and the light that each showing throws on the retina."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from mark1.arrays import Bools, Ints, Light
from mark1.cards.camera import Camera, is_steady
from mark1.cards.images import Images, stacked
from mark1.rng import stream
from mark1.scenario.cards import Vary

Kind = Literal["training", "fresh", "held-out"]


@dataclass(frozen=True)
class CardGroup:
    """Figures that are placed alike."""

    figures: Images
    classes: Ints  # of each figure
    vary: Vary
    dots: float = 0.0  # the chance of a cell being lit at random
    marks: Ints | None = None  # of each figure that is one of the user's pictures
    for_tests: bool = False  # as a data set's test part is

    def only(self, kept: Bools) -> "CardGroup":
        if kept.all():
            return self
        marks = None if self.marks is None else self.marks[kept]
        figures = Images(self.figures.light[kept], self.figures.detail)
        return replace(self, figures=figures, classes=self.classes[kept], marks=marks)

    @property
    def steady(self) -> bool:
        return is_steady(self.vary) and self.dots in (0, 1)

    def light(self, camera: Camera, which: Ints, seed: int, *address: int) -> Light:
        """One fresh showing of each chosen figure. Earlier showings do not depend on later ones."""
        chances = stream(seed, "placement", *address).random((len(which), 4))
        light = camera.photograph(self.figures, which, self.vary, chances)
        for purpose, share in (("dots", self.dots), ("noise", self.vary.noise)):
            if share:  # dots are flipped cells too, on a dark card
                light = light ^ (_flips(stream(seed, purpose, *address), light.shape, share) * np.uint8(255))
        return light

    def fixed(self, camera: Camera, copies: int, seed: int, *address: int) -> "CardGroup":
        """A steady pile of so many placements of each figure."""
        which = np.arange(len(self.figures)).repeat(copies)
        light = self.light(camera, which, seed, *address)
        cards = np.ascontiguousarray(light).reshape(-1, camera.retina.rows, camera.retina.columns)
        return CardGroup(Images(cards), self.classes[which], Vary.model_construct())


def _flips(generator: np.random.Generator, shape: tuple[int, ...], share: float) -> Bools:
    return generator.integers(0, 2**16, shape, np.uint16) < round(share * 2**16)


class Deck:
    """Cards numbered from 0 in the order listed. A pass shows each once."""

    def __init__(self, piles: Sequence[CardGroup], camera: Camera, seed: int, kind: Kind, notes: Sequence[str]) -> None:
        self.camera, self.seed, self.kind, self.notes = camera, seed, kind, notes
        self.classes: Ints = np.concatenate([pile.classes for pile in piles])
        self.finite = all(pile.steady for pile in piles)  # whether a card is the same each time
        self._piles: list[CardGroup] = []
        self._pile_of = np.empty(len(self), np.intp)
        self._figure_of = np.empty(len(self), np.intp)
        alike: dict[object, list[int]] = {}  # piles that one pass of the camera can render
        for place, pile in enumerate(piles):
            alike.setdefault((pile.figures.detail, pile.vary, pile.dots), []).append(place)
        owner = np.arange(len(piles)).repeat([len(pile.figures) for pile in piles])
        for places in alike.values():
            cards = np.flatnonzero(np.isin(owner, places))
            self._pile_of[cards], self._figure_of[cards] = len(self._piles), np.arange(len(cards))
            figures = stacked([piles[place].figures for place in places])
            self._piles.append(replace(piles[places[0]], figures=figures, classes=self.classes[cards]))

    def __len__(self) -> int:
        return len(self.classes)

    def light(self, cards: Ints, step: int, block: int) -> Light:
        """A showing of each of the cards, placed by the draws of that step and block."""
        if len(self._piles) == 1:
            return self._piles[0].light(self.camera, cards, self.seed, step, block, 0)
        light = np.empty((len(cards), self.camera.retina.cells), np.uint8)
        for number, pile in enumerate(self._piles):
            if (mine := self._pile_of[cards] == number).any():
                light[mine] = pile.light(self.camera, self._figure_of[cards[mine]], self.seed, step, block, number)
        return light

    def typical(self) -> Light:
        """Every card once, in the middle of its ranges and without noise."""
        light = np.empty((len(self), self.camera.retina.cells), np.uint8)
        for number, pile in enumerate(self._piles):
            which = np.arange(len(pile.figures))
            light[self._pile_of == number] = (
                pile.light(self.camera, which, self.seed, number)
                if pile.dots
                else self.camera.photograph(pile.figures, which, pile.vary, np.full((len(which), 4), 0.5))
            )
        return light
