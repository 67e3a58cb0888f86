"""The cards that go on a contact sheet."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from mark1.analysis.preview import untrained
from mark1.arrays import Bools, Light
from mark1.cards.deck import CardGroup
from mark1.scenario import limits
from mark1.simulation.setup import Setup


@dataclass(frozen=True)
class Contacts:
    """One class of one deck on a contact sheet: its pictures unmoved, or some showings of its drawn figures."""

    deck: str
    name: str
    cards: int  # in all
    light: Light  # those shown × rows × columns
    lit: Bools
    held: Bools
    files: list[str]


def contacts(setup: Setup, across: int, rows: int) -> list[Contacts]:
    """Every class of every deck, sharing about so many rows of cards."""
    piles = {deck: setup.library.piles(deck) for deck in setup.test_decks}
    groups = [
        (deck, number) for deck, own in piles.items() for number in np.unique(np.concatenate([p.classes for p in own]))
    ]
    most = across * max(1, rows // max(1, len(groups)))
    machine, gain = untrained(setup)
    see = partial(machine.photocells.lit, gain=gain)
    return [_contacts(setup, see, deck, piles[deck], number, across, most) for deck, number in groups[: limits.CLASSES]]


def _contacts(
    setup: Setup, see: Callable[[Light], Bools], deck: str, piles: list[CardGroup], number: int, across: int, most: int
) -> Contacts:
    library, retina = setup.library, setup.scenario.machine.retina
    own = [pile.only(pile.classes == number) for pile in piles if number in pile.classes]
    count = sum(len(pile.figures) for pile in own)
    lights, held, files = [], [], []
    for place, pile in enumerate(own):
        if pile.marks is not None or len(pile.figures) > 1:
            which = np.arange(min(len(pile.figures), max(1, most * len(pile.figures) // count)))
            lights.append(pile.figures.light[which].reshape(len(which), -1))
        else:
            which = np.zeros(1 if pile.steady else max(1, across // len(own)), np.intp)
            lights.append(pile.light(library.camera, which, setup.seed, number, place))
        held.append(library.held(pile)[which])
        files += ["" if pile.marks is None else library.loader.files.get(int(pile.marks[each]), "") for each in which]
    light, shape = np.concatenate(lights)[:most], (-1, retina.rows, retina.columns)
    lit = see(light).reshape(shape)
    return Contacts(deck, setup.classes[number], count, light.reshape(shape), lit, np.concatenate(held), files)
