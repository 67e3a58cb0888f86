"""The card in the lecturer's hand: drawn or picked, and moved about in front of the camera."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mark1.arrays import Bools, Light
from mark1.cards.library import NO_CLASS
from mark1.errors import InputError
from mark1.scenario.steps import Step
from mark1.simulation.setup import Setup

FIGURE_SIZE = 0.7  # of the retina's height, for a built-in letter or shape


@dataclass(frozen=True)
class Card:
    """Each cell is light or dark, so that a scenario can hold it as a bitmap."""

    ink: Bools  # rows × columns
    right: int = 0  # how far it has been moved. What leaves the retina comes back with the card
    down: int = 0

    @classmethod
    def of(cls, light: Light | None, setup: Setup) -> "Card":
        """The cells of some light that reach the photocells' threshold. With no light, a blank card."""
        retina = setup.scenario.machine.retina
        ink = np.zeros(retina.cells, bool) if light is None else light >= 255 * retina.threshold
        return cls(ink.reshape(retina.rows, retina.columns))

    @property
    def cells(self) -> Bools:
        rows, columns = self.ink.shape
        framed = np.pad(self.ink, ((rows, rows), (columns, columns)))
        return framed[rows - self.down :, columns - self.right :][:rows, :columns]

    @property
    def light(self) -> Light:
        return self.cells.ravel() * np.uint8(255)

    def drawn_on(self, cells: list[int], erase: bool) -> "Card":
        if not all(0 <= cell < self.ink.size for cell in cells):
            raise InputError(f"The retina's cells run from 0 to {self.ink.size - 1}.")
        ink = self.cells.copy()
        ink.flat[cells] = not erase
        return Card(ink)

    def moved(self, right: int, down: int) -> "Card":
        rows, columns = self.ink.shape
        right, down = max(-columns, min(columns, self.right + right)), max(-rows, min(rows, self.down + down))
        return replace(self, right=right, down=down)

    def shown(self, **teaching: Any) -> Step:
        """The step that shows it."""
        bitmap = ["".join(".X"[cell] for cell in row) for row in self.cells.tolist()]
        return Step.model_validate({"show": {"bitmap": bitmap, **teaching}})


def figure(setup: Setup, kind: str, name: str) -> Light:
    """A built-in `letter` or `shape`, in the middle of the retina."""
    retina = setup.scenario.machine.retina
    source = {kind: name, "size": max(1, FIGURE_SIZE * min(retina.rows, retina.columns))}
    step = Step.model_validate({"show": source | ({"typeface": "sans"} if kind == "letter" else {})})
    light: Light = setup.library.deck(replace(setup.tasks[0], step=step, key=())).typical()[0]
    return light


def specimen(setup: Setup, number: int, turn: int) -> Light:
    """One of the scenario's own cards of a class; each turn gives the next."""
    deck = setup.test_decks.get("")
    own = np.flatnonzero((deck.classes if deck else np.array([NO_CLASS])) == number)
    if not deck or not len(own):
        raise InputError("The scenario has no card of that class.")
    light: Light = deck.typical()[own[turn % len(own)]]
    return light
