"""The timeline: the whole demonstration, run ahead of the panel. It keeps checkpoints, and the samples of the charts.

It is measured in beats. A beat is a trial, or a whole step that has no trials.
"""

import bisect
from dataclasses import dataclass
from functools import partial

import numpy as np

from mark1.analysis.accuracy import Scorer, card_count, is_matched
from mark1.analysis.curve import AccuracyCurve, Points, measured_deck
from mark1.analysis.twin import follow, twin_setup
from mark1.analysis.verdict import Verdict, last_trainings, verdict
from mark1.arrays import Floats, Ints
from mark1.console.panel import Data, Position, packed
from mark1.console.perceptron.hand import rehearses
from mark1.machine.clock import ticks
from mark1.results.steps import StepResult
from mark1.scenario.steps import TAUGHT
from mark1.simulation import editing
from mark1.simulation.batch import BLOCK
from mark1.simulation.events import Instant
from mark1.simulation.setup import PerceptronSetup
from mark1.simulation.simulation import Simulation
from mark1.simulation.state import Place, Snapshot
from mark1.simulation.tasks.upkeep import WaitTask

MOST_DIALS, SAMPLED_DIALS = 1024, 512  # a machine with more than the first shows the second
LARGEST_TWIN = 100_000  # potentiometers
CHECKPOINT_BYTES = 100_000_000
SAMPLES, SAMPLES_A_STEP, SAMPLES_A_REHEARSAL = 600, 120, 6
MOST_SAMPLES = 2000  # past which faults in mid-step get none of their own
SLICE = 256  # trials run at once
NEVER = 2**62  # a tick


@dataclass(frozen=True)
class Checkpoint:
    real: Snapshot
    twin: Snapshot
    samples: int  # taken up to here

    @property
    def place(self) -> Place:
        return self.real.progress.step, self.real.progress.trial


def dials_of(setup: PerceptronSetup) -> Ints:
    """The potentiometers that the rack shows."""
    count = len(setup.parts.sets)
    return np.arange(count) if count <= MOST_DIALS else np.arange(SAMPLED_DIALS) * count // SAMPLED_DIALS


class Accuracy:
    """Scores one machine as the panel shows it. It remembers what that machine sees, so each needs its own."""

    def __init__(self, setup: PerceptronSetup) -> None:
        self._decks = list(setup.test_decks) or [TAUGHT]
        self._scorer = Scorer(setup, self._decks)

    def cards(self, instant: Instant) -> list[int]:
        return [card_count(self._scorer.setup, deck, instant.conditions) for deck in self._decks]

    def scores(self, instant: Instant) -> list[float]:
        """For each deck. A machine that has no cards, and has been taught none, has no score."""
        has_cards = self._scorer.setup.test_decks or instant.conditions.lessons
        return self._scorer.scores([instant])[:, 0].tolist() if has_cards else []


class Timeline:
    def __init__(self, setup: PerceptronSetup) -> None:
        start = setup.start
        self.setup, self.dials = setup, dials_of(setup)
        self.has_twin = len(start.weights) <= LARGEST_TWIN
        self.matched = is_matched(setup)  # whether classes are scored under their best relabelling
        self.measured = TAUGHT if (deck := measured_deck(setup)) is None else deck  # on which forgetting is measured
        self.checkpoints = [Checkpoint(start, twin_setup(setup).start, 0)]
        self.samples: list[Data] = []  # as the page takes them
        self.results: list[StepResult] = []  # of the steps that have been run
        self._most_checkpoints = max(4, CHECKPOINT_BYTES // (5 * start.weights.nbytes + 2000))
        self._samples_a_checkpoint = 1
        self._accuracy, self._twin_accuracy = Accuracy(setup), Accuracy(setup)
        self._after_training: dict[int, Floats] = {}  # the weights, by step
        self._start_at((0, 0))
        self._sample((0, 0), self._real.instant())

    def amend(self, setup: PerceptronSetup) -> None:
        """Change to a setup that was made from the present one, or the other way round, and run what differs again."""
        place, self.setup = editing.first_difference(self.setup, setup), setup
        self._start_at(place)

    def _start_at(self, place: Place) -> None:
        start = self.checkpoint(place)
        self.checkpoints = [each for each in self.checkpoints if each.place <= place]
        self.samples, self.results = self.samples[: max(1, start.samples)], self.results[: start.place[0]]
        self._real, self._twin_setup = Simulation(self.setup, start.real), twin_setup(self.setup)
        self._twin: Simulation | None = None
        self._twin_on_panel: Simulation | None = None
        self._verdicts: dict[int, Verdict | None] = {}
        self._judged = last_trainings(self.setup, range(len(self.setup.tasks)))
        self._samples_a_step = max(1, min(SAMPLES_A_STEP, SAMPLES // max(1, len(self.setup.trial_tasks))))

    @property
    def frontier(self) -> Place:
        """How far it has been run."""
        return self._real.place

    @property
    def finished(self) -> bool:
        return self._real.finished

    def length(self, step: int) -> int:
        """How many beats a step has, or can have if it has not been run."""
        if step < len(self.results) and step in self.setup.trial_tasks:
            return self.results[step].trials or 1
        return self.setup.tasks[step].length

    def began(self, step: int) -> int:
        """The tick at which a step began, once those before it have been run."""
        return ticks(self.results[step - 1].end_s) if step else self.setup.start.now

    def after(self, place: Place) -> Place:
        """Where the beat that begins at a place ends."""
        while self.frontier <= place and not self.finished:
            self.extend()
        return self._within(place[0], place[1] + 1)

    def before(self, place: Place) -> Place | None:
        """Where the beat that ends at a place begins."""
        step, trial = place
        return (step, trial - 1) if trial else (step - 1, self.length(step - 1) - 1) if step else None

    def lead(self, place: Place) -> int:
        """How many beats it has been run beyond a place."""
        step, trial = self.frontier
        return sum(map(self.length, range(place[0], step))) + trial - place[1]

    def checkpoint(self, place: Place) -> Checkpoint:
        """The last one at or before a place."""
        return self.checkpoints[bisect.bisect(self.checkpoints, place, key=lambda each: each.place) - 1]

    def real_at(self, place: Place, spare: Simulation | None) -> Simulation:
        """A simulation halted at a place."""
        simulation = self._reused_or_new(place, self.setup, self.checkpoint(place).real, spare)
        simulation.advance(place)
        return simulation

    def twin_at(self, place: Place) -> Instant:
        """The ideal twin after the trials that the real machine has had by a place."""
        self._twin_on_panel = self._twin_brought_to(place, self._twin_on_panel)
        return self._twin_on_panel.instant(with_card=False)

    def verdict(self, before: Place) -> Verdict | None:
        """Why the last training before a place failed, if it was the last on a fixed deck and did."""
        step = next((number for number in reversed(range(before[0])) if self.setup.tasks[number].kind == "train"), None)
        if step is None or step not in self._judged or step not in self._after_training:
            return None
        if step not in self._verdicts:
            self._verdicts[step] = verdict(self.setup, step, self.results[step], self._after_training[step])
        return self._verdicts[step]

    def extend(self) -> None:
        """Run on a little."""
        real, measures = self._real, {}
        (step, trial), task = real.place, real.task
        due = self._next_sample(step) if task.has_trials else 1
        if isinstance(task, WaitTask):
            measures = self._run_wait(step, task.left(real.bench))
        else:
            self._run_trials(self._within(step, min(due, trial + SLICE)))
        if real.result and real.place[0] > step:
            self.results.append(real.result.plus(**measures))
            due = self.length(step)
            self._after_training.pop(step, None)
            if step in self._judged:
                self._after_training[step] = real.weights
        if self.has_twin:
            self._twin = self._twin_brought_to(real.place, self._twin)
        if real.place >= (step, due):
            self._sample((step, due), real.instant(with_card=False))
            self._keep_checkpoint()

    def _run_trials(self, end: Place) -> None:
        """Run to a place in the present step, with a sample on both sides of each fault and repair."""
        real = self._real
        real.head_for(end)
        for instant in real.instants([NEVER]) if real.faults.may_act else ():
            if not real.halted and len(self.samples) < MOST_SAMPLES:
                self._sample(max(self.samples[-1]["position"], (instant.step, instant.trial + 0.5)), instant)
        real.advance(end)

    def _run_wait(self, step: int, length: int) -> Data:
        """Run a wait, with samples at the points of its curve. Gives its measures."""
        real, start, curve = self._real, self._real.now, AccuracyCurve(self.setup, self.measured)
        points = curve.of_wait(partial(_about_to_step, self.setup, real.snapshot()), length)
        real.head_for((step + 1, 0))
        for time in _sample_times(points, 2 * self._samples_a_step):
            real.run_until(time)
            self._sample((step, (time - start) / length), real.instant(with_card=False))
        real.advance((step + 1, 0))
        return curve.wait_measures(points)

    def _within(self, step: int, trials: int) -> Place:
        """The place after so many of a step's trials. After the last, that is the start of the next step."""
        return (step, trials) if trials < self.length(step) else (step + 1, 0)

    def _twin_brought_to(self, place: Place, spare: Simulation | None) -> Simulation:
        twin = self._reused_or_new(place, self._twin_setup, self.checkpoint(place).twin, spare)
        follow(twin, place, self.results)
        return twin

    def _reused_or_new(
        self, place: Place, setup: PerceptronSetup, start: Snapshot, spare: Simulation | None
    ) -> Simulation:
        """The spare simulation, if it is halted a little before a place; or else a new one from a snapshot."""
        near = min(self.checkpoint(place).place, (place[0], place[1] - BLOCK))
        if spare and spare.setup is setup and spare.halted and near <= spare.place <= place:
            spare.listener = None
            return spare
        return Simulation(setup, start)

    def _next_sample(self, step: int) -> int:
        """Samples are close together early in a step, where most is learned, and at most a fixed share of it apart."""
        last_step, done = self.samples[-1]["position"]
        last, length, task = int(done) if last_step == step else 0, self.length(step), self.setup.tasks[step]
        if rehearses(task):
            return last - (-length // SAMPLES_A_REHEARSAL)
        widest = -(-length // self._samples_a_step)
        if task.kind == "test":
            return last + max(widest, length // 12)
        return last + min(widest, 1 + last * 6 // self._samples_a_step)

    def _sample(self, position: Position, real: Instant) -> None:
        def scored(instant: Instant, accuracy: Accuracy) -> Data:
            return {"weights": packed(instant.weights[self.dials], "<f4"), "scores": accuracy.scores(instant)}

        twin = None
        if self.has_twin:
            self._twin = self._twin_brought_to((real.step, real.trial), self._twin)
            twin = scored(self._twin.instant(with_card=False), self._twin_accuracy)
        self.samples.append(
            {"position": position, "time": real.time_s, "real": scored(real, self._accuracy), "twin": twin}
        )

    def _keep_checkpoint(self) -> None:
        if len(self.samples) - self.checkpoints[-1].samples < self._samples_a_checkpoint:
            return
        twin = self._twin.snapshot() if self._twin else self.checkpoints[0].twin
        self.checkpoints.append(Checkpoint(self._real.snapshot(), twin, len(self.samples)))
        if len(self.checkpoints) > self._most_checkpoints:
            self.checkpoints, self._samples_a_checkpoint = self.checkpoints[::2], 2 * self._samples_a_checkpoint


def _about_to_step(setup: PerceptronSetup, start: Snapshot) -> Simulation:
    """A simulation that is about to do the next step."""
    simulation = Simulation(setup, start)
    simulation.head_for((start.progress.step + 1, 0))
    return simulation


def _sample_times(points: Points, most: int) -> list[int]:
    """The ticks of a curve's inner points. Of too many, half are taken evenly, and half where it changes most."""
    times, accuracy = zip(*points, strict=True)
    chosen = np.arange(len(times))
    if len(times) > most:
        steepest = np.argsort(-abs(np.diff(accuracy)), kind="stable")[: most // 4]
        evenly = np.searchsorted(times, np.linspace(times[0], times[-1], most // 2))
        chosen = np.unique([*evenly, *steepest, *(steepest + 1)])
    return [times[place] for place in chosen if 0 < place < len(times) - 1]
