"""The lookahead: a simulation that runs ahead of the panel, and leaves checkpoints and the curves' samples."""

import bisect
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mark1.analysis.accuracy import Exam, is_matched
from mark1.analysis.twin import twin_setup
from mark1.arrays import Array, Ints
from mark1.console.panel import Data, packed
from mark1.console.perceptron.labs import lab_at, place_of, run_until, weights_of
from mark1.console.perceptron.script import Script, rehearses
from mark1.machine.clock import ticks
from mark1.simulation.lab import Lab
from mark1.simulation.setup import Setup
from mark1.simulation.state import Place, Snapshot

MOST_DIALS, SAMPLED_DIALS = 1024, 512  # a machine with more than the first shows the second
LARGEST_TWIN = 100_000  # potentiometers
CHECKPOINT_BYTES = 100_000_000
SAMPLES, SAMPLES_A_STEP, SAMPLES_A_WAIT, SAMPLES_A_REHEARSAL = 600, 120, 24, 6
TAUGHT_CARDS = 50  # a machine with no cards of its own is examined on the last so many that it was taught
SLICE = 256  # trials run at once


@dataclass(frozen=True)
class Checkpoint:
    real: Snapshot
    twin: Snapshot
    samples: int  # taken up to here


def dials_of(setup: Setup) -> Ints:
    """The potentiometers that the rack shows."""
    count = len(setup.parts.sets)
    return np.arange(count) if count <= MOST_DIALS else np.arange(SAMPLED_DIALS) * count // SAMPLED_DIALS


class Lookahead:
    def __init__(self, script: Script) -> None:
        start = script.setup.start
        self.dials = dials_of(script.setup)
        self.has_twin = len(start.weights) <= LARGEST_TWIN
        self.matched = is_matched(script.setup)  # whether classes are scored under their best relabelling
        self.checkpoints = [Checkpoint(start, Snapshot(start.weights), 0)]
        self.samples: list[Data] = []  # as the page takes them
        self.entries: list[dict[str, Any]] = []
        self._room = max(4, CHECKPOINT_BYTES // (5 * start.weights.nbytes + 2000))
        self._stride = 1  # samples to a checkpoint
        self._exams = Exam(script.setup), Exam(script.setup)
        self.amend(script, (0, 0))

    def amend(self, script: Script, place: Place) -> None:
        """Go on with another script, which is the same as the last up to that place."""
        start = self.checkpoint(place)
        self.checkpoints = [each for each in self.checkpoints if place_of(each.real) <= place]
        self.samples, self.entries = self.samples[: start.samples], self.entries[: start.real.progress.step]
        self.script, self.setup = script, replace(script.setup, scenario=script.setup.scenario.unwatched())
        self.twin_setup = twin_setup(self.setup, {number: self.length(number) for number in self.setup.plans})
        for exam in self._exams:
            exam.setup = self.setup
        self._lab = Lab(self.setup, start.real)
        self._twin: Lab | None = None
        self._resumed = bool(self.samples)  # then the cards taught may be others
        self._share = max(1, min(SAMPLES_A_STEP, SAMPLES // max(1, len(self.setup.plans))))
        if not self.samples:
            self._sample(0, 0, self._lab.bench.now)

    @property
    def frontier(self) -> Place:
        return self._lab.place

    @property
    def finished(self) -> bool:
        return self._lab.finished

    def length(self, step: int) -> int:
        """How many beats a step has, at most if it has not been run. A beat is a trial, or a step that has none."""
        if step < len(self.entries):
            return int(self.entries[step].get("trials", 1))
        return self.setup.plans[step].most if step in self.setup.plans else 1

    def after(self, place: Place) -> Place:
        """Where the beat that begins at a place ends."""
        while self.frontier <= place and not self.finished:
            self.extend()
        step, trial = place
        return (step, trial + 1) if trial + 1 < self.length(step) else (step + 1, 0)

    def before(self, place: Place) -> Place | None:
        step, trial = place
        return (step, trial - 1) if trial else (step - 1, self.length(step - 1) - 1) if step else None

    def lead(self, place: Place) -> int:
        """How many beats the lookahead is ahead of a place."""
        step, trial = self.frontier
        return sum(map(self.length, range(place[0], step))) + trial - place[1]

    def checkpoint(self, place: Place) -> Checkpoint:
        """The last one at or before a place."""
        return self.checkpoints[bisect.bisect(self.checkpoints, place, key=lambda each: place_of(each.real)) - 1]

    def twin_at(self, place: Place, twin: Lab | None) -> Lab:
        return lab_at(place, self.twin_setup, self.checkpoint(place).twin, twin)

    def extend(self) -> None:
        """Run on a little."""
        lab = self._lab
        step, trial = lab.place
        due = self._next_sample(step) if step in self.setup.plans else 1
        if self.setup.tasks[step].kind == "wait":
            self._sit_out(step)
        else:
            lab = self._lab = lab_at((step, min(due, trial + SLICE)), self.setup, self.checkpoints[-1].real, lab)
        if lab.place[0] > step:
            self.entries.append(lab.entries[-1])
            due = self.length(step)
            if step in self.setup.plans:  # only now is it known how many trials the twin is to have
                self.twin_setup.plans[step].most = due
        if self.has_twin:
            self._twin = self.twin_at(lab.place, self._twin)
        if lab.place >= (step, due):
            self._sample(step, due, lab.bench.now)
            self._keep_checkpoint()

    def _next_sample(self, step: int) -> int:
        """Samples are close together early in a step, where most is learned, and at most a fixed share of it apart."""
        last_step, done = self.samples[-1]["position"]
        last = int(done) if last_step == step else 0
        job = self.setup.plans[step]
        if rehearses(self.setup.tasks[step].step):
            return last - (-job.most // SAMPLES_A_REHEARSAL)
        widest = -(-job.most // self._share)
        return last + (min(widest, 1 + last * 6 // self._share) if job.reinforces else max(widest, job.most // 12))

    def _sit_out(self, step: int) -> None:
        lab, task = self._lab, self.setup.tasks[step]
        began = lab.bench.now
        lasts = (began if task.since is None else lab.starts[task.since]) + ticks(task.step.wait or 0) - began
        count = min(SAMPLES_A_WAIT, self._share, lasts)
        for part in range(1, count):
            lab.head_for((step, 1))
            run_until(lab, now := began + lasts * part // count)
            self._sample(step, part / count, now)
        lab.advance((step, 1))

    def _sample(self, step: int, done: float, now: int) -> None:
        lab, twin = self._lab, None
        if not self.setup.test_decks and (self.setup.tasks[step].kind == "show" or self._resumed):
            self._resumed = False
            self._exams = (self._exam_on_taught(step),) * 2
        if self.has_twin:
            self._twin = self.twin_at(lab.place, self._twin)
            twin = self._read(self._twin, weights_of(self._twin), self._exams[1])
        real = self._read(lab, lab.bench.machine.shafts.position(now), self._exams[0])
        cards = [len(classes) for _, classes in self._exams[0].shown]
        self.samples.append({"position": (step, done), "cards": cards, "real": real, "twin": twin})

    def _read(self, lab: Lab, weights: Array, exam: Exam) -> Data:
        scores = exam.score(lab.bench.machine, weights, lab.place[0])
        return {"weights": packed(weights[self.dials], "<f4"), "scores": scores}

    def _exam_on_taught(self, step: int) -> Exam:
        shown = (job for job in self.setup.plans.values() if self.setup.tasks[job.number].kind == "show")
        decks = [job.deck for job in shown if job.number <= step and job.reinforces]
        if not (decks := decks[-TAUGHT_CARDS:]):
            return Exam(self.setup, [])
        light, classes = [deck.typical() for deck in decks], [deck.classes for deck in decks]
        return Exam(self.setup, [(np.concatenate(light), np.concatenate(classes))])

    def _keep_checkpoint(self) -> None:
        if len(self.samples) - self.checkpoints[-1].samples < self._stride:
            return
        twin = self._twin.snapshot() if self._twin else self.checkpoints[0].twin
        self.checkpoints.append(Checkpoint(self._lab.snapshot(), twin, len(self.samples)))
        if len(self.checkpoints) > self._room:
            self.checkpoints, self._stride = self.checkpoints[::2], 2 * self._stride
