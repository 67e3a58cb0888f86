"""Accuracy over time, worked out afterwards from the samples, so that the run is never disturbed."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from mark1.arrays import Array, Floats, Ints, Light
from mark1.machine.clock import ticks
from mark1.machine.perceptron import Perceptron
from mark1.machine.potentiometers import wipers
from mark1.rng import stream
from mark1.scenario import limits
from mark1.simulation import faults
from mark1.simulation.logbook import lamp_counts, matched_accuracy
from mark1.simulation.setup import Setup
from mark1.simulation.state import Damage
from mark1.threads import one_thread

CARDS = 400  # of each deck; the same ones at every sample
BATCH = 2**18  # weights that are examined at once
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
    return any(job.training.rule == "spontaneous" and job.reinforces for job in setup.plans.values())


class Exam:
    """The same cards, put to a machine again and again."""

    def __init__(self, setup: Setup, shown: list[tuple[Light, Ints]] | None = None) -> None:
        self.setup, self.shown = setup, exam_cards(setup) if shown is None else shown
        self.matching = is_matched(setup)
        self._seen: tuple[Perceptron, int, float] | None = None

    def score(self, machine: Perceptron, weights: Floats, steps_done: int) -> list[float]:
        """Each deck's accuracy, if the machine had these weights."""
        return [float(each) for each in self.scores(machine, weights[None], steps_done)[:, 0]]

    def scores(self, machine: Perceptron, weights: Floats, steps_done: int) -> Floats:
        """The same for each row of weights: decks × rows."""
        gain = steady_gain(self.setup, machine, steps_done)
        if self._seen != (seen := (machine, machine.sight_changes, gain)):
            self._seen, self._activities = seen, [machine.excite(light, gain) for light, _ in self.shown]
        new = np.append(True, (weights[1:] != weights[:-1]).any(axis=1))  # most samples find nothing moved
        tables = np.hstack([live_weights(machine, row) for row in weights[new]])
        scores = np.empty((len(self.shown), new.sum()))
        for own, activity, (_, classes) in zip(scores, self._activities, self.shown, strict=True):
            sums = activity.sums(0, len(classes), tables).reshape(-1, machine.sets.r_units)
            if self.matching:
                lamps = machine.r_units.lamps(sums).reshape(len(classes), len(own), -1).swapaxes(0, 1)
                own[:] = [matched_accuracy(lamp_counts(classes, each)) for each in lamps]
            else:
                wanted = machine.r_units.signs[classes].repeat(len(own), axis=0)
                own[:] = (machine.r_units.lamps(sums) == wanted).all(axis=1).reshape(len(classes), -1).mean(axis=0)
        return scores[:, new.cumsum() - 1]


def accuracy(setup: Setup, weights: Floats, samples: Mapping[str, Array], history: list[Any]) -> Floats:
    """Each test deck's accuracy at each sample: decks × samples. Samples that find the same machine go together."""
    exam, steps, changes, sets = Exam(setup), samples["step"], samples["changes"], setup.parts.sets
    batches = np.arange(len(steps)) // max(1, BATCH // (max(CARDS, sets.a_units) * sets.r_units))
    starts = np.flatnonzero(np.diff([steps, changes, batches], prepend=-1).any(axis=0))
    found = machines(setup, steps[starts], changes[starts], history)
    groups = zip(found, np.split(weights, starts[1:]), steps[starts], strict=True)
    with one_thread():
        return np.hstack([exam.scores(*group) for group in groups])
