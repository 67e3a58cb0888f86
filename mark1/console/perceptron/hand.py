"""The card in the lecturer's hand: drawn or picked, and moved about in front of the camera."""

import re
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from mark1.arrays import Bools, Light
from mark1.cards.library import NO_CLASS
from mark1.errors import InputError
from mark1.scenario.steps import TAUGHT, Show, Step
from mark1.simulation import editing, script
from mark1.simulation.setup import PerceptronSetup
from mark1.simulation.tasks.task import Task
from mark1.simulation.tasks.trials import ShowTask, TrainTask

Ink = Literal["dark", "light", "auto"]
FIGURE_SIZE = 0.7  # of the retina's height, for a built-in letter or shape
WOBBLE = {"shift": 2, "rotate": 10, "scale": "20%"}
REHEARSED_A_LESSON, MOST_REHEARSED = 50, 1000  # trials
FAINTEST_INK = 30  # of 255. Less contrast than this is not stretched, so that bare paper lights nothing
STRONGEST = 0.95  # the quantile of the cells that counts as full ink


@dataclass(frozen=True)
class HeldCard:
    """Each cell is light or dark, so that a scenario can hold it as a bitmap."""

    ink: Bools  # rows × columns
    right: int = 0  # how far it has been moved. What leaves the retina comes back with the card
    down: int = 0
    taught: bool = False  # then the next stroke begins another card

    @classmethod
    def of(cls, light: Light | None, setup: PerceptronSetup) -> "HeldCard":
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
    def text(self) -> str:
        """Its cells, four to a hexadecimal digit."""
        return np.packbits(self.cells).tobytes().hex()

    @classmethod
    def from_text(cls, text: str, setup: PerceptronSetup) -> "HeldCard | None":
        """None unless it is a card's `text` for this retina."""
        retina = setup.scenario.machine.retina
        if not re.fullmatch(f"[0-9a-f]{{{-(-retina.cells // 8) * 2}}}", text):
            return None
        return cls.of(255 * np.unpackbits(np.frombuffer(bytes.fromhex(text), np.uint8))[: retina.cells], setup)

    @property
    def light(self) -> Light:
        return self.cells.ravel() * np.uint8(255)

    def drawn_on(self, cells: list[int], erase: bool) -> "HeldCard":
        if not all(0 <= cell < self.ink.size for cell in cells):
            raise InputError(f"The retina's cells run from 0 to {self.ink.size - 1}.")
        ink = self.cells.copy()
        ink.flat[cells] = not erase
        return HeldCard(ink)

    def moved(self, right: int, down: int) -> "HeldCard":
        rows, columns = self.ink.shape
        right, down = max(-columns, min(columns, self.right + right)), max(-rows, min(rows, self.down + down))
        return replace(self, right=right, down=down, taught=False)

    def shown(self, **teaching: Any) -> Step:
        """The step that shows it."""
        bitmap = ["".join(".X"[cell] for cell in row) for row in self.cells.tolist()]
        return Step.model_validate({"show": {"bitmap": bitmap, **teaching}})


def rehearsal(lessons: int) -> Step:
    """Training on the cards taught so far, each time placed a little differently, as the next drawing will be."""
    trials = min(MOST_REHEARSED, REHEARSED_A_LESSON * lessons)
    return Step.model_validate({"train": {"name": "rehearsal", "deck": TAUGHT, "trials": trials, "vary": WOBBLE}})


def rehearses(task: Task) -> bool:
    return isinstance(task, TrainTask) and task.rehearses


def hand_actions(setup: PerceptronSetup) -> list[int]:
    """The numbers of the steps that were put in by hand."""
    return [number for number, task in enumerate(setup.tasks) if task.added]


def lessons(setup: PerceptronSetup) -> dict[int, ShowTask]:
    """The hand actions that teach a card, by the number of their step."""
    shown = ((number, task) for number, task in enumerate(setup.tasks) if isinstance(task, ShowTask))
    return {number: task for number, task in shown if task.added and task.reinforces}


def without_lesson(setup: PerceptronSetup, lesson: int) -> PerceptronSetup:
    """The setup as if a card had never been taught, nor rehearsed at once."""
    gone = {lesson}
    while (after := max(gone) + 1) < len(setup.tasks) and rehearses(setup.tasks[after]):
        gone.add(after)
    first_left = min(lessons(setup).keys() - gone, default=len(setup.tasks))
    gone |= {number for number in hand_actions(setup) if number < first_left and rehearses(setup.tasks[number])}
    for number in sorted(gone, reverse=True):
        setup = editing.spliced(setup, number, number + 1, [])
    return setup if setup.tasks else editing.spliced(setup, 0, 0, [script.Line(script.IDLE, ())])


def through_camera(cells: Light, ink: Ink, setup: PerceptronSetup) -> HeldCard:
    """The card that a camera sees, given the mean light on each cell.

    The exposure is set so that bare paper is dark, even if it is lit from one side, and the strongest ink is bright.
    """
    retina = setup.scenario.machine.retina
    light_ink = ink == "light" or (ink == "auto" and cells.mean() > np.median(cells))
    seen = cells * (1.0 if light_ink else -1.0)
    rows, columns = np.indices((retina.rows, retina.columns)).reshape(2, -1)
    plane = np.column_stack([np.ones(retina.cells), rows, columns])
    paper = np.ones(retina.cells, bool)
    for _ in range(3):  # fit a plane to the cells that the last fit left barest
        strength = seen - plane @ np.linalg.lstsq(plane[paper], seen[paper])[0]
        paper = strength <= np.median(strength)
    full = max(FAINTEST_INK, np.quantile(strength, STRONGEST))
    return HeldCard.of(np.rint(255 * (strength / full).clip(0, 1)).astype(np.uint8), setup)


def figure(setup: PerceptronSetup, kind: str, name: str) -> Light:
    """A built-in `letter` or `shape`, in the middle of the retina."""
    retina = setup.scenario.machine.retina
    source = {kind: name, "size": max(1, FIGURE_SIZE * min(retina.rows, retina.columns))}
    show = Show.model_validate(source | ({"typeface": "sans"} if kind == "letter" else {}))
    light: Light = setup.library.one_card(show).typical()[0]
    return light


def specimen(setup: PerceptronSetup, number: int, turn: int) -> Light:
    """One of the scenario's own cards of a class; each turn gives the next."""
    deck = setup.test_decks.get("")
    own = np.flatnonzero((deck.classes if deck else np.array([NO_CLASS])) == number)
    if not deck or not len(own):
        raise InputError("The scenario has no card of that class.")
    light: Light = deck.typical()[own[turn % len(own)]]
    return light
