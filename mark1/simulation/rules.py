"""The training rules: which way the operator drives each R-unit. +1 is up, −1 down, and 0 leaves it alone.

The wanted lamps are +1 for 1 and −1 for 0. The built-in rules look only at the R-units' sums.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from mark1.arrays import Bools, Floats
from mark1.errors import quoted
from mark1.machine import custom
from mark1.machine.reading import Reading
from mark1.machine.response import TIE, Decision, wrong
from mark1.scenario.steps import Training

Rule = Callable[[Reading, Floats], Floats]
NAMES = {
    "error-correction": "error correction",
    "forced": "forced learning",
    "spontaneous": "spontaneous learning",
    "reward": "the 1958 theory's trial and error",
}


def forced(sums: Floats, wanted: Floats, decision: Decision) -> Floats:
    """Drive every R-unit toward the card's code, whatever it shows.

    Where the largest sum wins, only the right R-unit goes up, and the first of its strongest rivals down.
    """
    if not decision.largest:
        return wanted
    right, rivals = wanted.argmax(), sums.copy()
    rivals[right] = -np.inf
    directions = np.zeros(len(wanted))
    directions[(rivals >= rivals[rivals.argmax()] - TIE).argmax()] = -1
    directions[right] = 1
    return directions


def error_correction(sums: Floats, wanted: Floats, mistaken: Bools, decision: Decision) -> Floats:
    """Drive only the R-units that are `mistaken`, being wrong or undecided, toward the card's code."""
    if decision.largest and mistaken[mistaken.argmax()]:
        return forced(sums, wanted, decision)
    return wanted * mistaken


def own_answer(sums: Floats, coins: Floats, decision: Decision) -> Floats:
    """The machine's lamps, with a coin tossed wherever they are undecided. Spontaneous learning forces this."""
    if decision.largest:
        own = np.full(len(sums), -1.0)
        own[(coins + (sums >= sums.max() - TIE)).argmax()] = 1
        return own
    return np.copysign(1.0, np.where(np.abs(sums) > decision.edge, sums, 0.5 - coins))


def reward(own: Floats, wanted: Floats, decision: Decision) -> Floats:
    """Trial and error, as in the theory of 1958. The operator says only whether the machine's `own` answer is right.

    A reward drives the R-units that are on up, and those that are off down. A punishment does the reverse.
    """
    drives = np.maximum(own, 0.0) if decision.feedback else own  # feedback has silenced those that are off
    return drives if (own == wanted).all() else -drives


def directions_by(
    rule: str, sums: Floats, wanted: Floats, mistaken: Bools, coins: Floats, decision: Decision
) -> Floats:
    """The directions that a built-in rule gives."""
    if rule == "error-correction":
        return error_correction(sums, wanted, mistaken, decision)
    if rule == "forced":
        return forced(sums, wanted, decision)
    own = own_answer(sums, coins, decision)
    return forced(sums, own, decision) if rule == "spontaneous" else reward(own, wanted, decision)


def chosen(training: Training, own: Rule | None) -> Rule:
    """The rule that the settings name. The user's `own` takes the place of error correction."""
    return partial(_checked, own) if own and training.rule == "error-correction" else partial(_built_in, training)


def _built_in(training: Training, reading: Reading, wanted: Floats) -> Floats:
    assert reading.coins is not None
    sums, decision = reading.sums, reading.r_units.decision(training.handicap)
    return directions_by(training.rule, sums, wanted, wrong(sums, wanted, decision), reading.coins, decision)


def _checked(rule: Rule, reading: Reading, wanted: Floats) -> Floats:
    name = f"the rule {quoted(custom.name_of(rule))}"
    own = replace(reading, sums=reading.sums.copy())  # which the rule may change without harm
    return custom.numbers(name, custom.call(name, rule, own, wanted.copy()), len(wanted), "R-unit", 1)
