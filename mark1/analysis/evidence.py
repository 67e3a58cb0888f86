"""Cards that show why a test came out as it did, set side by side with the A-units that they fire."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from mark1.analysis.verdict import Verdict
from mark1.arrays import Bools, Floats, Ints, Light
from mark1.cards.deck import Deck
from mark1.scenario import limits
from mark1.simulation.events import Instant
from mark1.simulation.setup import PerceptronSetup
from mark1.simulation.tasks.trials import TrainTask
from mark1.theory.separability import NO_ROOM, clearance

FEW_CARDS = 32  # the most that are searched for a clash on the retina itself
SHOWINGS = 50  # of a figure, from which the places where it was taught are known
ELSEWHERE = 1.5  # cells, by which a figure's centre must lie outside those places


@dataclass(frozen=True)
class Side:
    light: Light  # a row for each card
    classes: Ints
    firing: Bools  # cards × A-units


@dataclass(frozen=True)
class Evidence:
    """What the cards of two sides, or of one, have in common.

    - `same dials`: between them, each side's cards fire every A-unit equally often.
    - `clash`, `stops`, `silent`: the cards of a verdict, with that cause.
    - `same spots`: each side's cards light every S-unit equally often, but `a_unit` fires more for one side.
    - `places`: one figure, where it was taught and where it is tested.
    """

    kind: Literal["same dials", "clash", "stops", "silent", "same spots", "places"]
    sides: Sequence[Side]
    a_unit: int | None = None


def of_verdict(setup: PerceptronSetup, verdict: Verdict, now: Instant) -> Evidence | None:
    """The cards that make learning impossible."""
    if not (proof := verdict.proof):
        return None
    sides = _by_class(setup, now, proof.deck, proof.cards)
    is_even = proof.cause == "clash" and len(sides) == 2 and _balance(*(side.firing for side in sides))
    return Evidence("same dials" if is_even else proof.cause, sides)


def of_success(setup: PerceptronSetup, deck: Deck, now: Instant) -> Evidence | None:
    """Where the photocells alone could not have parted two classes, the A-unit that does most to part them."""
    if not deck.finite or len(deck) > FEW_CARDS or len(pair := np.unique(deck.classes)) != 2:
        return None
    lit = _side(setup, now, deck, np.arange(len(deck))).light
    rows = np.c_[setup.lit(lit), np.ones(len(deck))] * np.where(deck.classes == pair[0], -1, 1)[:, None]
    if (best := clearance(rows, (-1, 1), 1)).size > NO_ROOM:
        return None
    sides = _by_class(setup, now, deck, best.binding)
    if len(sides) != 2 or not _balance(*(setup.lit(side.light) for side in sides)):
        return None
    signs = setup.machine(now).r_units.signs
    votes = setup.parts.sets.table(now.weights) @ (signs[pair[1]] - signs[pair[0]])  # for the second class
    gains = votes * (sides[1].firing.sum(axis=0) - sides[0].firing.sum(axis=0))
    return Evidence("same spots", sides, int(gains.argmax())) if gains.max() > 0 else None


def of_failure(setup: PerceptronSetup, step: int, deck: Deck, now: Instant) -> Evidence | None:
    """Where a figure is tested in a place in which no training has shown it, that figure in both places."""
    trainings = [task.deck for task in setup.tasks[:step] if isinstance(task, TrainTask)]
    taught = [(each, int(own[0])) for each in trainings if len(own := np.flatnonzero(each.digests == deck.digests[0]))]
    if not taught or deck in trainings:
        return None
    shown = np.vstack([each.light(np.full(SHOWINGS, card), limits.STEPS, 0) for each, card in dict.fromkeys(taught)])
    sides = [_side(setup, now, each, np.array([card])) for each, card in (taught[-1], (deck, 0))]
    places, (here,) = _centres(setup, shown), _centres(setup, sides[1].light)
    is_elsewhere = np.maximum(places.min(axis=0) - here, here - places.max(axis=0)).max() >= ELSEWHERE
    there, tested = (side.firing[0] for side in sides)
    return Evidence("places", sides) if is_elsewhere and 2 * (there & tested).sum() < tested.sum() else None


def _side(setup: PerceptronSetup, now: Instant, deck: Deck, cards: Ints) -> Side:
    light = deck.light(cards, 0, 0) if deck.finite else deck.typical()[cards]
    return Side(light, deck.classes[cards], setup.look(now, light).firing)


def _by_class(setup: PerceptronSetup, now: Instant, deck: Deck, cards: Ints) -> list[Side]:
    """A side for each of two classes; or else all the cards on one."""
    classes = deck.classes[cards]
    parts = [cards[classes == each] for each in np.unique(classes)]
    return [_side(setup, now, deck, part) for part in (parts if len(parts) == 2 else [cards])]


def _balance(one: Bools, other: Bools) -> bool:
    return bool((one.sum(axis=0) == other.sum(axis=0)).all())


def _centres(setup: PerceptronSetup, light: Light) -> Floats:
    """The row and the column at the middle of each card's light."""
    cells = np.divmod(np.arange(light.shape[1]), setup.scenario.machine.retina.columns)
    centres: Floats = light @ np.transpose(cells) / np.maximum(1, light.sum(axis=1, keepdims=True))
    return centres
