"""New cards, shown to the machine that a run left."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from mark1.analysis import accuracy
from mark1.api.classify_input import ClassifyInput
from mark1.arrays import Bools
from mark1.machine.perceptron import Perceptron
from mark1.machine.potentiometers import wipers
from mark1.machine.response import INVALID, lamp_text
from mark1.reporter import Reporter, silent
from mark1.results.record import Record
from mark1.scenario.experiment import Experiment
from mark1.simulation import faults
from mark1.simulation.setup import Setup, stored_snapshot

AT_ONCE = 2**22  # cards × A-units


@dataclass(frozen=True, eq=False)
class Reading:
    """What the machine made of one card."""

    picture: str  # its file, or its place among the arrays
    answer: str | None  # a class; None if the lamps are undecided or show no class's code
    lamps: str  # the R-units, as a code with ? for undecided
    sums: list[float]  # of each R-unit
    active_units: int
    note: str  # why there is no answer, or why it may mislead
    lit: Bools = field(repr=False)  # the S-units, rows × columns


def classify(
    record: Record[Experiment], setup: Setup, cards: Any, ink: str | None = None, progress: Reporter = silent
) -> list[Reading]:
    """A reading for each card. `cards` is a path, a Pillow image, an array, or a list or stack of those."""
    steps_done, retina = len(record.summary["steps"]), setup.scenario.machine.retina
    weights = record.arrays["weights"][-1]
    machine = Perceptron(setup.settings_at(steps_done), setup.parts, weights)
    for damage in stored_snapshot(record, "last").damage:
        faults.apply(machine, 0, damage)
    gain, table = accuracy.steady_gain(setup, machine, steps_done), machine.sets.table(wipers(weights))

    mount = ClassifyInput(setup, ink)
    given = list(mount.each(cards))
    readings = []
    for start in range(0, len(given), batch := max(1, AT_ONCE // machine.sets.a_units)):
        some, lights = given[start : start + batch], []
        for number, card in enumerate(some, start):
            progress("classifying", number + 1, len(given))
            lights.append(mount.light(card, _name(card, number)).ravel())
        lit = machine.photocells.lit(np.array(lights), gain)
        activity = machine.a_units.surviving(machine.a_units.excited(lit))
        sums = activity.sums(0, len(some), table)
        lamps, answers = machine.r_units.lamps(sums), machine.r_units.answers(sums)
        for row, (card, answer) in enumerate(zip(some, answers.tolist(), strict=True)):
            firing = int(activity.counts[row]) - machine.sets.always_on
            readings.append(
                Reading(
                    _name(card, start + row),
                    setup.classes[answer] if answer >= 0 else None,
                    lamp_text(lamps[row]),
                    sums[row].tolist(),
                    firing,
                    _note(answer, bool(lit[row].any()), firing),
                    lit[row].reshape(retina.rows, retina.columns),
                )
            )
    return readings


def _name(card: Any, number: int) -> str:
    return card.as_posix() if isinstance(card, Path) else f"card {number}"


def _note(answer: int, seen: bool, firing: int) -> str:
    if not seen:
        return "blank: no S-unit comes on"
    if not firing:
        return "no A-unit fires"
    return "" if answer >= 0 else "no class has this code" if answer == INVALID else "undecided"
