"""How a scenario's own cards look, so that new pictures can be made to look the same."""

from dataclasses import dataclass

import numpy as np

from mark1.arrays import Array, Bools, Floats, Light
from mark1.cards.camera import Camera
from mark1.cards.images import centres_of_mass
from mark1.scenario.cards import Look

SAMPLE = 500  # cards
OFF_CENTRE = 0.15  # of the retina: a data set whose figures' places differ by more than this is about place


@dataclass(frozen=True)
class Style:
    look: Look
    of_dataset: bool = False
    dark_on_light: bool = False  # a data set keeps its colours, so the machine may have learned dark figures
    centre: Floats | None = None  # where every figure's centre of mass is, as in MNIST

    @classmethod
    def like(cls, cards: Light, look: Look, of_dataset: bool) -> "Style":
        """The style of some cards × rows × columns: `look`, with figures as large as theirs."""
        cards = cards[:: 1 + len(cards) // SAMPLE]
        dark_on_light = bool(of_dataset and cards.mean() > 127)
        figures = ~cards if dark_on_light else cards
        figures = figures[figures.max(axis=(1, 2)) >= 128]
        if not len(figures):
            return cls(look, of_dataset, dark_on_light)
        lit = figures >= 128
        size = np.median(np.maximum(_lengths(lit.any(axis=1)), _lengths(lit.any(axis=2))))
        look = look.model_copy(update={"size": float(size)})
        if not of_dataset:
            return cls(look)
        centres = centres_of_mass(figures)
        spread = centres.std(axis=0).max()
        if spread > OFF_CENTRE * max(cards.shape[1:]):
            look = look.model_copy(update={"fit": "page"})
        return cls(look, True, dark_on_light, centres.mean(axis=0) if spread < 0.5 else None)

    def applied(self, cards: Light, camera: Camera) -> Light:
        """Cards that were fitted by `look`, with the data set's centre and colours."""
        if self.centre is not None:
            cards = camera.moved(cards, self.centre - centres_of_mass(cards))
        return ~cards if self.dark_on_light else cards


def _lengths(lit: Bools | Array) -> Array:
    """Each row's length from its first lit cell to its last."""
    lengths: Array = lit.shape[1] - lit[:, ::-1].argmax(axis=1) - lit.argmax(axis=1)
    return lengths
