"""What the machine makes of a scenario's cards before any training, and what about that could mislead."""

from dataclasses import dataclass

import numpy as np

from mark1.arrays import Bools, Floats, Ints, Light
from mark1.cards.deck import Deck
from mark1.errors import quoted
from mark1.lab.setup import Setup
from mark1.machine.clock import ticks
from mark1.machine.perceptron import Perceptron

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
        some = light[own[:CARDS_A_CLASS]]
        firing = machine.excite(some, gain).counts.mean() - machine.sets.always_on
        shape = (-1, retina.rows, retina.columns)
        lit = machine.photocells.lit(some, gain).reshape(shape)
        share = float(firing / machine.a_units.wired)
        found.append(
            ClassView(setup.classes[number], setup.parts.codes[number], len(own), some.reshape(shape), lit, share)
        )
    return found


def card_notes(setup: Setup) -> list[str]:
    """Cards that are cut off, blank, or the same as those of another class."""
    machine, gain = _machine(setup)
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
            )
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
    return f"class{'es' * (len(names) > 1)} {', '.join(names[:6])}{', ...' * (len(names) > 6)}"
