"""What the machine makes of a scenario's cards before any training."""

from dataclasses import dataclass

import numpy as np

from mark1.arrays import Bools, Light
from mark1.cards.deck import Deck
from mark1.machine.clock import ticks
from mark1.machine.perceptron import Perceptron
from mark1.simulation.setup import Setup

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


def untrained(setup: Setup) -> tuple[Perceptron, float]:
    """The machine before its first step, and its photocells' gain at the end of an exposure."""
    machine = Perceptron(setup.scenario.machine, setup.parts, setup.start)
    return machine, machine.photocells.steady_gain(ticks(setup.scenario.operator.exposure))


def decks(setup: Setup) -> dict[str, Deck]:
    """`cards`, under the empty name, and each of `decks`, as training would show them."""
    return {name: setup.library.named(name, testing=False) for name in setup.test_decks}


def views(setup: Setup, deck: Deck) -> list[ClassView]:
    machine, gain = untrained(setup)
    light = deck.typical()
    found = []
    for number in np.unique(deck.classes):
        own = np.flatnonzero(deck.classes == number)
        few = light[own[:CARDS_A_CLASS]]
        reading = machine.read(few, 0, gain)
        firing = reading.firing.sum(axis=1).mean() - machine.sets.always_on
        share = float(firing / machine.a_units.wired)
        name, code = setup.classes[number], setup.parts.codes[number]
        found.append(ClassView(name, code, len(own), few.reshape(reading.lit.shape), reading.lit, share))
    return found
