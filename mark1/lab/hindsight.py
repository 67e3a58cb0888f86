"""Accuracy over time, worked out afterwards from the samples, so that the run is never disturbed."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from mark1.arrays import Array, Floats, Ints, Light
from mark1.chance import stream
from mark1.lab import faults
from mark1.lab.logbook import lamp_counts, matched_accuracy
from mark1.lab.setup import Setup
from mark1.lab.snapshot import Damage
from mark1.machine.clock import ticks
from mark1.machine.perceptron import Perceptron
from mark1.machine.potentiometers import wipers
from mark1.scenario import limits

CARDS = 400  # of each deck; the same ones at every sample
SEEING = ("dead-unit", "dead-photocell", "stuck-photocell", "dim-lamp")


def machines(setup: Setup, steps: Array, changes: Array, history: list[Any]) -> Iterator[Perceptron]:
    """One machine, given in turn the settings and the faults of sight that it had at each sample."""
    machine = Perceptron(setup.scenario.machine, setup.parts, setup.start.weights)
    pending = sorted(_changes(history), key=lambda change: -change[0])
    for step, change in zip(steps, changes, strict=True):
        if (settings := setup.settings_at(step)) is not machine.settings:
            machine.adjust(0, settings)
        while pending and pending[-1][0] <= change:
            faults.apply(machine, 0, *pending.pop()[1:])
        yield machine


def _changes(history: list[Any]) -> Iterator[tuple[int, Damage, bool]]:
    for entry in history:
        damage = Damage(**{key: value for key, value in entry.items() if key != "repair"})
        if damage.kind in SEEING:
            yield damage.number, damage, False
            if entry["repair"]:
                yield entry["repair"][0], damage, True


def steady_gain(setup: Setup, machine: Perceptron, steps_done: int) -> float:
    pace = setup.tasks[steps_done - 1].conditions.operator if steps_done else setup.scenario.operator
    return machine.photocells.steady_gain(ticks(pace.exposure))


def live_weights(machine: Perceptron, weights: Floats) -> Floats:
    """The weights that reach the R-units, as A-units × R-units: those of dead units do not."""
    table = machine.sets.table(wipers(weights))
    if machine.a_units.dead is not None:
        table[machine.a_units.dead] = 0
    return table


def exam_cards(setup: Setup) -> list[tuple[Light, Ints]]:
    """The light and the classes of some cards from each test deck."""
    shown = []
    for deck in setup.test_decks.values():
        count = min(CARDS, len(deck)) if deck.finite else max(CARDS // len(deck) * len(deck), min(CARDS, len(deck)))
        cards = np.resize(stream(setup.seed, "hindsight").permutation(len(deck)), count)
        shown.append((deck.light(cards, limits.STEPS, 0), deck.classes[cards]))
    return shown


def is_matched(setup: Setup) -> bool:
    """Whether accuracy is taken under the best relabelling, as it is where the machine learns with no teacher."""
    return any(job.training.rule == "spontaneous" and job.reinforces for job in setup.jobs.values())


class Exam:
    """The same cards, put to a machine again and again."""

    def __init__(self, setup: Setup, shown: list[tuple[Light, Ints]] | None = None) -> None:
        self.setup, self.shown = setup, exam_cards(setup) if shown is None else shown
        self.matching = is_matched(setup)
        self._seen: tuple[Perceptron, int, float] | None = None

    def score(self, machine: Perceptron, weights: Floats, steps_done: int) -> list[float]:
        """Each deck's accuracy, if the machine had these weights."""
        gain = steady_gain(self.setup, machine, steps_done)
        if self._seen != (seen := (machine, machine.sight, gain)):
            self._seen, self._activities = seen, [machine.excite(light, gain) for light, _ in self.shown]
        table, scores = live_weights(machine, weights), []
        for activity, (_, classes) in zip(self._activities, self.shown, strict=True):
            sums = activity.sums(0, len(classes), table)
            scores.append(
                matched_accuracy(lamp_counts(classes, machine.r_units.lamps(sums)))
                if self.matching
                else float(np.mean(machine.r_units.answers(sums) == classes))
            )
        return scores


def accuracy(setup: Setup, weights: Floats, samples: Mapping[str, Array], history: list[Any]) -> Floats:
    """Each test deck's accuracy at each sample: decks × samples."""
    exam, steps = Exam(setup), samples["step"]
    moments = zip(machines(setup, steps, samples["changes"], history), weights, steps, strict=True)
    return np.array([exam.score(*moment) for moment in moments]).T
