"""What the machine makes of a scenario's cards before any training, and what about that could mislead."""

from dataclasses import dataclass

import numpy as np

from mark1.arrays import Bools, Floats, Ints, Light
from mark1.cards.deck import Deck, Pile
from mark1.errors import quoted
from mark1.lab.setup import Setup
from mark1.machine.clock import ticks
from mark1.machine.perceptron import Perceptron
from mark1.scenario import limits
from mark1.wording import first_few

FEW, MANY = 0.002, 0.9  # shares of A-units firing that leave little to learn from
CARDS_A_CLASS = 32


@dataclass(frozen=True)
class ClassView:
    """A few cards of one class, each in the middle of its ranges."""

    name: str
    code: str
    cards: int  # in the deck
    light: Light  # a few cards × rows × columns
    lit: Bools
    active_share: float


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


def _machine(setup: Setup) -> tuple[Perceptron, float]:
    machine = Perceptron(setup.scenario.machine, setup.parts, setup.start.weights)
    return machine, machine.photocells.steady_gain(ticks(setup.scenario.operator.exposure))


def decks(setup: Setup) -> dict[str, Deck]:
    """`cards`, under the empty name, and each of `decks`, as training would show them."""
    return {name: setup.library.named(name, testing=False) for name in setup.test_decks}


def views(setup: Setup, deck: Deck) -> list[ClassView]:
    machine, gain = _machine(setup)
    retina, light = setup.scenario.machine.retina, deck.typical()
    found = []
    for number in np.unique(deck.classes):
        own = np.flatnonzero(deck.classes == number)
        few = light[own[:CARDS_A_CLASS]]
        firing = machine.excite(few, gain).counts.mean() - machine.sets.always_on
        shape = (-1, retina.rows, retina.columns)
        lit = machine.photocells.lit(few, gain).reshape(shape)
        share = float(firing / machine.a_units.wired)
        found.append(
            ClassView(setup.classes[number], setup.parts.codes[number], len(own), few.reshape(shape), lit, share)
        )
    return found


def contacts(setup: Setup, across: int, rows: int) -> list[Contacts]:
    """Every class of every deck, sharing about so many rows of cards."""
    piles = {deck: setup.library.piles(deck) for deck in setup.test_decks}
    groups = [
        (deck, number) for deck, own in piles.items() for number in np.unique(np.concatenate([p.classes for p in own]))
    ]
    most = across * max(1, rows // max(1, len(groups)))
    return [_contacts(setup, deck, piles[deck], number, across, most) for deck, number in groups[: limits.CLASSES]]


def _contacts(setup: Setup, deck: str, piles: list[Pile], number: int, across: int, most: int) -> Contacts:
    machine, gain = _machine(setup)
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
        files += ["" if pile.marks is None else library.supply.files.get(int(pile.marks[each]), "") for each in which]
    light, shape = np.concatenate(lights)[:most], (-1, retina.rows, retina.columns)
    lit = machine.photocells.lit(light, gain).reshape(shape)
    return Contacts(deck, setup.classes[number], count, light.reshape(shape), lit, np.concatenate(held), files)


def card_notes(setup: Setup) -> list[str]:
    """Cards that are cut off, blank, or the same as those of another class."""
    machine, gain = _machine(setup)
    supply = setup.library.supply
    notes = [note for job in setup.jobs.values() for note in job.deck.notes]
    for deck in dict.fromkeys(job.deck for number, job in setup.jobs.items() if setup.tasks[number].kind != "show"):
        lit = machine.photocells.lit(deck.typical(), gain)
        if (blank := ~lit.any(axis=1)).any():
            in_time = gain >= setup.scenario.machine.retina.threshold
            cause = "they are empty, faint or off the retina" if in_time else "the exposure is too short for the lag"
            notes.append(f"Blank cards in {_names(setup, deck.classes[blank])}: no S-unit comes on, because {cause}.")
        if len(alike := _lookalikes(lit[~blank], deck.classes[~blank])):
            notes.append(
                f"Some cards of {_names(setup, alike)} look the same on the retina, so no machine can tell them apart."
                + " If they differ only in place or size on the page, write fit: page." * bool(supply.files)
            )
    if supply.loose:
        notes.append(f"Not used, being in no class's subfolder: {first_few([quoted(name) for name in supply.loose])}.")
    if supply.blank:
        notes.append(f"No figure was found in {first_few([quoted(name) for name in supply.blank])}.")
    return list(dict.fromkeys(notes))


def firing_note(share: float, setup: Setup) -> list[str]:
    """A word on a share of firing A-units that leaves little to learn from."""
    if share * setup.scenario.machine.units < 1 or share < FEW:
        return [
            f"Almost no A-units fire ({share:.2%}): too few cells are lit for their threshold, or they are dead. "
            "Use larger or brighter cards, or a lower machine.association.threshold."
        ]
    if share > MANY:
        return [
            f"Almost all A-units fire ({share:.0%}), so cards look alike to them. Raise machine.association.threshold."
        ]
    return []


def stops_share(weights: Floats, stops: tuple[float, float]) -> float:
    """The share of shafts that sit at a stop. A stop at 0, where they start, is a floor and not counted."""
    return float(np.isin(weights, [stop for stop in stops if stop]).mean())


def _lookalikes(lit: Bools, classes: Ints) -> Ints:
    """The classes that share a pattern of lit cells with another."""
    first: dict[bytes, int] = {}
    alike: set[int] = set()
    for pattern, number in zip(map(bytes, np.packbits(lit, axis=1)), classes.tolist(), strict=True):
        if first.setdefault(pattern, number) != number:
            alike |= {first[pattern], number}
    return np.array(sorted(alike), int)


def _names(setup: Setup, classes: Ints) -> str:
    names = [quoted(setup.classes[number]) for number in np.unique(classes)]
    return f"class{'es' * (len(names) > 1)} {first_few(names)}"
