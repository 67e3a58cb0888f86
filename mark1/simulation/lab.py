"""The lab: it performs a scenario's steps, and can halt between any two trials."""

import sys
from copy import deepcopy
from typing import Any

import simpy

from mark1.errors import plain
from mark1.machine.clock import ticks
from mark1.rng import stream
from mark1.scenario.plan import Task
from mark1.simulation import budget
from mark1.simulation.batch import TrialBatch
from mark1.simulation.bench import Bench, Listener
from mark1.simulation.faults import FaultInjector
from mark1.simulation.logbook import Logbook
from mark1.simulation.operator import Operator
from mark1.simulation.probe import Probe
from mark1.simulation.setup import Setup
from mark1.simulation.state import Place, Progress, Snapshot
from mark1.simulation.summary import step_entry
from mark1.simulation.timing import Process
from mark1.simulation.trial_plan import TrialPlan
from mark1.threads import one_thread

END: Place = (sys.maxsize, 0)
CLOSEST_SAMPLES = ticks(0.25)  # while cards are shown


class Lab:
    """With a listener, every trial is played event by event. The results are the same."""

    def __init__(self, setup: Setup, start: Snapshot | None = None, listener: Listener | None = None) -> None:
        start = start or setup.start
        self.setup, self.progress, self.starts = setup, deepcopy(start.progress), list(start.starts)
        self.bench = Bench(setup, start, self.progress)
        self.bench.listener = listener
        self.workshop = FaultInjector(self.bench, start, setup.scenario.faults)
        samples = budget.samples_a_step(setup.scenario, len(setup.tasks), setup.parts.sets.r_units)
        self.probe = Probe(self.bench, self.workshop, samples)
        self.logbook = Logbook(self.bench.machine, self.progress)
        self.operator = Operator(self.bench)
        self.entries: list[dict[str, Any]] = []  # the summary of each step finished
        self.finished = False
        self._halt_at = self.place
        self._halted: simpy.Event | None = None
        self.bench.env.process(self._perform())
        self._run()

    @property
    def place(self) -> Place:
        return self.progress.step, self.progress.trial

    @property
    def between_trials(self) -> bool:
        return self.finished or self._halted is not None

    def advance(self, to: Place = END) -> None:
        """Run to a place, or to the first one after it, and halt there."""
        self.head_for(to)
        self._run()

    def head_for(self, to: Place) -> None:
        """Set the operator going toward a place, for a caller who steps `bench.env` itself."""
        self._halt_at = to
        if self._halted and self.place < to:
            self._halted.succeed()
            self._halted = None

    def _run(self) -> None:
        step = self.bench.env.step
        with one_thread():
            while not (self._halted or self.finished):
                step()

    def snapshot(self) -> Snapshot:
        assert self.between_trials
        shafts, workshop = self.bench.machine.shafts, self.workshop
        return Snapshot(
            weights=shafts.at_anchor.copy(),
            anchor=shafts.anchor,
            now=self.bench.now,
            ledger=shafts.causes(shafts.anchor),
            progress=deepcopy(self.progress),
            starts=tuple(self.starts),
            damage=tuple(workshop.broken.values()),
            changes=workshop.changes,
            hazards=tuple(workshop.hazards),
            generation=self.setup.start.generation,
        )

    def abandon(self) -> None:
        """End the run at this halt, keeping what the step in hand has done."""
        if not self.finished and self.progress.trial:
            self._end_step()
        self.finished = True

    def _perform(self) -> Process:
        yield self.operator.pause(0)  # faults that are there from the start come first
        while self.progress.step < len(self.setup.tasks):
            if self.place >= self._halt_at:
                yield self._halt()
            number = self.progress.step
            task, job = self.setup.tasks[number], self.setup.plans.get(number)
            if number == len(self.starts):
                self.starts.append(self.bench.now)
                self.bench.tell("step", f"{number + 1}: {plain(task.label)}")
            yield from self._show_cards(job) if job else self._do(task)
            self._end_step()
        self.finished = True

    def _halt(self) -> simpy.Event:
        self._halted = self.bench.env.event()
        return self._halted

    def _show_cards(self, job: TrialPlan) -> Process:
        bench, progress, began = self.bench, self.progress, self.starts[-1]
        self._watch(job.shortest, job.longest, CLOSEST_SAMPLES, job.reinforces)
        tray = None
        while job.left(progress, bench.now - began) > 0:
            if self.place >= self._halt_at:
                yield self._halt()
            if not tray or progress.trial == tray.stop:
                tray = TrialBatch(
                    job, self.setup.seed, self.setup.address(job.number), progress.trial, bench.machine.r_units.signs
                )
            first, since = progress.trial, bench.now
            while (ahead := min(self._room(tray), job.left(progress, bench.now - began))) > 0:
                yield from self.operator.trial(job, tray, 0 if bench.listener else ahead)
            self.logbook.enter(tray, first, since)

    def _room(self, tray: TrialBatch) -> int:
        """The trials before the tray is empty or the operator must halt."""
        step, trial = self._halt_at
        stop = tray.stop if step > self.progress.step else min(tray.stop, trial) if step == self.progress.step else 0
        return stop - self.progress.trial

    def _do(self, task: Task) -> Process:
        step = task.step
        if step.wait is not None:
            left = max(0, self.starts[-1 if task.since is None else task.since] + ticks(step.wait) - self.bench.now)
            self._watch(left, left, 1, False)
            yield self.operator.pause(left)
        elif step.set is not None:
            changes = ", ".join(f"{key} = {value}" for key, value in step.set.items())
            self.bench.set(task.conditions.machine, plain(changes) or "nothing")
        elif step.fault:
            self.workshop.strike(step.fault, stream(self.setup.seed, "fault", self.setup.address(self.progress.step)))
        elif step.repair:
            self.workshop.repair(step.repair)
        else:
            self.bench.reset()

    def _watch(self, shortest: int, longest: int, closest: int, reinforces: bool) -> None:
        """Start the probe, unless nothing can change before the step's end."""
        expected = self.setup.scenario.faults or any(damage.due for damage in self.workshop.broken.values())
        if reinforces or expected or self.bench.machine.shafts.moving:
            self.probe.watch(shortest, longest, closest)

    def _end_step(self) -> None:
        number = self.progress.step
        self.entries.append(step_entry(self.setup, self.progress, self.starts[number], self.bench.now))
        self.logbook.end_step(self.setup.tasks[number].kind == "test")
        vars(self.progress).update(vars(Progress(number + 1)))  # in place, since the operator and the probe hold it
        self.probe.end_step()
