"""The lookahead: a simulation that runs ahead of the panel, and leaves checkpoints and the curves' samples."""

import bisect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from mark1.analysis.accuracy import Scorer, card_count, is_matched
from mark1.analysis.twin import twin_setup
from mark1.analysis.verdict import Verdict, verdict
from mark1.arrays import Floats, Ints
from mark1.console.panel import Data, packed
from mark1.console.perceptron.hand import only_card
from mark1.console.perceptron.script import Script, rehearses
from mark1.machine.clock import ticks
from mark1.simulation.setup import Setup
from mark1.simulation.simulation import Simulation
from mark1.simulation.state import Place, Snapshot
from mark1.simulation.trial_plan import BLOCK

MOST_DIALS, SAMPLED_DIALS = 1024, 512  # a machine with more than the first shows the second
LARGEST_TWIN = 100_000  # potentiometers
CHECKPOINT_BYTES = 100_000_000
SAMPLES, SAMPLES_A_STEP, SAMPLES_A_WAIT, SAMPLES_A_REHEARSAL = 600, 120, 24, 6
TAUGHT_CARDS = 50  # a machine with no cards of its own is scored on the last so many that it was taught
SLICE = 256  # trials run at once


@dataclass(frozen=True)
class Checkpoint:
    real: Snapshot
    twin: Snapshot
    samples: int  # taken up to here

    @property
    def place(self) -> Place:
        return self.real.progress.step, self.real.progress.trial


def dials_of(setup: Setup) -> Ints:
    """The potentiometers that the rack shows."""
    count = len(setup.parts.sets)
    return np.arange(count) if count <= MOST_DIALS else np.arange(SAMPLED_DIALS) * count // SAMPLED_DIALS


class Lookahead:
    def __init__(self, script: Script) -> None:
        setup, start = script.setup, script.setup.start
        self.dials = dials_of(setup)
        self.has_twin = len(start.weights) <= LARGEST_TWIN
        self.matched = is_matched(setup)  # whether classes are scored under their best relabelling
        self.checkpoints = [Checkpoint(start, Snapshot(start.weights), 0)]
        self.samples: list[Data] = []  # as the page takes them
        self.entries: list[dict[str, Any]] = []
        self._room = max(4, CHECKPOINT_BYTES // (5 * start.weights.nbytes + 2000))
        self._stride = 1  # samples to a checkpoint
        self._scorers = Scorer(setup), Scorer(setup)  # each remembers what its machine sees
        self._cards = [card_count(deck) for deck in setup.test_decks.values()]
        self._after_training: dict[int, Floats] = {}  # the weights, by step
        self._twin_setup = setup  # of which no step is kept
        self.amend(script, (0, 0))

    def amend(self, script: Script, place: Place) -> None:
        """Go on with another script, which is the same as the last up to that place."""
        start = self.checkpoint(place)
        self.checkpoints = [each for each in self.checkpoints if each.place <= place]
        self.samples, self.entries = self.samples[: start.samples], self.entries[: start.place[0]]
        self.script, self.setup = script, script.setup
        trials = {number: plan.most for number, plan in self.setup.plans.items()}
        trials |= {number: entry.get("trials", 0) for number, entry in enumerate(self.entries)}
        self._twin_setup = twin_setup(self.setup, trials, self._twin_setup, start.place[0])
        for scorer in self._scorers:
            scorer.setup = self.setup
        self._real = Simulation(self.setup, start.real, recorded=False)
        self._twin: Simulation | None = None
        self._twin_behind: Simulation | None = None  # where the panel is
        self._lessons: list[int] | None = None  # that the scorers hold
        self._verdicts: dict[int, Verdict | None] = {}
        self._last_trainings = {plan.deck: n for n, plan in self.setup.plans.items() if self.setup.tasks[n].step.train}
        self._share = max(1, min(SAMPLES_A_STEP, SAMPLES // max(1, len(self.setup.plans))))
        if not self.samples:
            self._sample(0, 0, self._real.now)

    @property
    def frontier(self) -> Place:
        return self._real.place

    @property
    def finished(self) -> bool:
        return self._real.finished

    def has_trials(self, step: int) -> bool:
        """The actions of a `by_hand` step count as trials."""
        return step in self.setup.plans or bool(self.setup.tasks[step].step.by_hand)

    def length(self, step: int) -> int:
        """How many beats a step has, at most if it has not been run. A beat is a trial, or a step that has none."""
        if step not in self.setup.plans:
            return len(self.setup.tasks[step].step.by_hand or ()) or 1
        return int(self.entries[step].get("trials", 1)) if step < len(self.entries) else self.setup.plans[step].most

    def after(self, place: Place) -> Place:
        """Where the beat that begins at a place ends."""
        while self.frontier <= place and not self.finished:
            self.extend()
        return self._within(place[0], place[1] + 1)

    def before(self, place: Place) -> Place | None:
        step, trial = place
        return (step, trial - 1) if trial else (step - 1, self.length(step - 1) - 1) if step else None

    def lead(self, place: Place) -> int:
        """How many beats the lookahead is ahead of a place."""
        step, trial = self.frontier
        return sum(map(self.length, range(place[0], step))) + trial - place[1]

    def checkpoint(self, place: Place) -> Checkpoint:
        """The last one at or before a place."""
        return self.checkpoints[bisect.bisect(self.checkpoints, place, key=lambda each: each.place) - 1]

    def real_at(self, place: Place, spare: Simulation | None) -> Simulation:
        """A simulation halted at a place: the spare one if that is on its way and near, or else a new one."""
        return self._brought_to(place, self.setup, self.checkpoint(place).real, spare)

    def twin_weights(self, place: Place) -> Floats:
        if self._twin and self._twin.place == place:
            return self._twin.weights
        self._twin_behind = self._twin_at(place, self._twin_behind)
        return self._twin_behind.weights

    def verdict(self, before: Place) -> Verdict | None:
        """Why the last training before a place failed, if it was the last on a fixed deck and did."""
        step = max((number for number in self.setup.plans if number < before[0] and self._trains(number)), default=None)
        if step is None or step not in self._last_trainings.values() or step not in self._after_training:
            return None
        if step not in self._verdicts:
            plan, weights = self.setup.plans[step], self._after_training[step]
            self._verdicts[step] = verdict(self.setup, plan, self.entries[step], weights)
        return self._verdicts[step]

    def extend(self, play_trial: Callable[[Simulation], None] | None = None) -> None:
        """Run on a little. The last trial before a sample is left to `play_trial`, if that is given."""
        real = self._real
        step, trial = real.place
        due = self._next_sample(step) if self.has_trials(step) else 1
        if self.setup.tasks[step].kind == "wait":
            self._sit_out(step)
        elif play_trial and step in self.setup.plans and (last := min(due, self.length(step)) - 1) < trial + SLICE:
            real.advance((step, last))
            if real.place[0] == step:
                play_trial(real)
                real.listener = None
        else:
            real.advance(self._within(step, min(due, trial + SLICE)))
        if real.place[0] > step:
            self._end_step(step)
            due = self.length(step)
        if self.has_twin:
            self._twin = self._twin_at(real.place, self._twin)
        if real.place >= (step, due):
            self._sample(step, due, real.now)
            self._keep_checkpoint()

    def _twin_at(self, place: Place, spare: Simulation | None) -> Simulation:
        return self._brought_to(place, self._twin_setup, self.checkpoint(place).twin, spare)

    def _trains(self, step: int) -> bool:
        return self.setup.tasks[step].kind == "train"

    def _within(self, step: int, trials: int) -> Place:
        return (step, trials) if trials < self.length(step) else (step + 1, 0)

    def _brought_to(self, place: Place, setup: Setup, start: Snapshot, spare: Simulation | None) -> Simulation:
        near = min(self.checkpoint(place).place, (place[0], place[1] - BLOCK))
        if not (spare and spare.setup is setup and spare.between_trials and near <= spare.place <= place):
            spare = Simulation(setup, start, recorded=False)
        spare.listener = None
        spare.advance(place)
        return spare

    def _end_step(self, step: int) -> None:
        self.entries.append(self._real.entries[-1])
        if self._trains(step):
            self._twin_setup.plans[step].most = self.entries[step].get("trials", 0)  # which is known only now
            if self.setup.plans[step].deck.finite and step in self._last_trainings.values():
                self._after_training[step] = self._real.weights
            else:
                self._after_training.pop(step, None)

    def _next_sample(self, step: int) -> int:
        """Samples are close together early in a step, where most is learned, and at most a fixed share of it apart."""
        last_step, done = self.samples[-1]["position"]
        last, length, task = int(done) if last_step == step else 0, self.length(step), self.setup.tasks[step]
        if rehearses(task.step):
            return last - (-length // SAMPLES_A_REHEARSAL)
        widest = -(-length // self._share)
        return last + (max(widest, length // 12) if task.step.test else min(widest, 1 + last * 6 // self._share))

    def _sit_out(self, step: int) -> None:
        real, task = self._real, self.setup.tasks[step]
        began = real.now
        lasts = (began if task.since is None else real.starts[task.since]) + ticks(task.step.wait or 0) - began
        count = min(SAMPLES_A_WAIT, self._share, lasts)
        for part in range(1, count):
            real.head_for((step, 1))
            real.run_until(now := began + lasts * part // count)
            self._sample(step, part / count, now)
        real.advance((step, 1))

    def _sample(self, step: int, done: float, now: int) -> None:
        if not self.setup.test_decks:
            self._score_on_lessons(step)
        real, twin = self._scored(self._real, now, self._scorers[0]), None
        if self.has_twin:
            self._twin = self._twin_at(self._real.place, self._twin)
            twin = self._scored(self._twin, self._twin.now, self._scorers[1])
        self.samples.append({"position": (step, done), "cards": self._cards, "real": real, "twin": twin})

    def _scored(self, simulation: Simulation, now: int, scorer: Scorer) -> Data:
        weights = simulation.machine.shafts.position(now)
        scores = scorer.scores(simulation.machine, weights[None], simulation.place[0])
        return {"weights": packed(weights[self.dials], "<f4"), "scores": scores[:, 0].tolist()}

    def _score_on_lessons(self, step: int) -> None:
        lessons = [number for number in self.script.lessons if number <= step][-TAUGHT_CARDS:]
        if lessons != self._lessons:
            decks = [self.setup.plans[number].deck for number in lessons]
            light, classes = [only_card(deck) for deck in decks], [deck.classes[0] for deck in decks]
            shown = [(np.array(light), np.array(classes))] if decks else []
            self._scorers = Scorer(self.setup, shown=shown), Scorer(self.setup, shown=shown)
            self._lessons, self._cards = lessons, [len(lessons)]

    def _keep_checkpoint(self) -> None:
        if len(self.samples) - self.checkpoints[-1].samples < self._stride:
            return
        twin = self._twin.snapshot() if self._twin else self.checkpoints[0].twin
        self.checkpoints.append(Checkpoint(self._real.snapshot(), twin, len(self.samples)))
        if len(self.checkpoints) > self._room:
            self.checkpoints, self._stride = self.checkpoints[::2], 2 * self._stride
