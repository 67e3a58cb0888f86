"""The probe: it samples the weights and the ledger, in bounded memory, and changes nothing."""

from dataclasses import dataclass, field, replace

import numpy as np
import simpy

from mark1.arrays import Array, Floats
from mark1.machine.clock import TICKS_A_SECOND
from mark1.machine.ledger import CAUSES
from mark1.machine.perceptron import Perceptron
from mark1.results.record import grouped
from mark1.simulation.faults import FaultInjector
from mark1.simulation.state import Progress
from mark1.simulation.timing import PROBE, Alarm, Process


@dataclass(frozen=True)
class Sample:
    time: int
    step: int  # steps finished
    trial: int  # trials finished of the next
    pressing: bool
    changes: int  # faults and repairs so far
    weights: Floats
    ledger: dict[str, Floats]


@dataclass
class Schedule:
    """The samples inside one step: some early ones, where most changes, and the rest evenly spaced."""

    start: int
    early_times: tuple[int, ...]
    spacing: int | None
    most_even: int
    early: list[Sample] = field(default_factory=list)
    even: list[Sample] = field(default_factory=list)

    def next_early(self) -> int | None:
        return self.early_times[len(self.early)] if len(self.early) < len(self.early_times) else None

    def next_even(self) -> int | None:
        return self.spacing and self.start + (len(self.even) + 1) * self.spacing

    def add(self, sample: Sample) -> None:
        if sample.time == self.next_early():
            self.early.append(sample)
        if self.spacing and sample.time == self.next_even():
            self.even.append(sample)
            if len(self.even) > self.most_even:  # the step goes on: keep every second sample, and slow down
                self.even, self.spacing = self.even[1::2], 2 * self.spacing


class Probe:
    """Each step keeps both its ends, and has a budget of its own for samples in between."""

    def __init__(self, env: simpy.Environment, machine: Perceptron, progress: Progress, faults: FaultInjector) -> None:
        self.env, self.machine, self.progress, self.faults = env, machine, progress, faults
        self._samples = [self._sample(int(env.now))]
        self._schedule: Schedule | None = None

    def go_on_from(self, other: "Probe") -> None:
        self._samples = list(other._samples)
        if schedule := other._schedule:
            self._follow(replace(schedule, early=list(schedule.early), even=list(schedule.even)))

    def watch(self, budget: int, shortest: int, longest: int, closest: int) -> None:
        """Sample the step that is beginning, no more often than `closest`. A quarter of the budget goes early."""
        now, most_early = int(self.env.now), (budget - 2) // 4
        most_even = budget - 2 - most_early
        spacing = max(closest, -(-shortest // (most_even * 2 // 3 + 2))) if most_even and shortest else None
        first, early = max(closest, min(TICKS_A_SECOND, longest // 1000)), []
        if most_early and first < longest // 32:
            ever_rarer = np.geomspace(first, longest // 32, most_early) // closest * closest
            early = sorted({now + int(offset) for offset in ever_rarer})
        self._follow(Schedule(now, tuple(early), spacing, most_even))

    def end_step(self, now: int) -> None:
        if schedule := self._schedule:
            inside = {sample.time: sample for sample in schedule.early + schedule.even if sample.time < now}
            self._samples += [inside[time] for time in sorted(inside)]
        self._samples.append(self._sample(now))
        self._schedule = None

    def _follow(self, schedule: Schedule) -> None:
        self._schedule = schedule
        self.env.process(self._sampling(schedule))

    def _sampling(self, schedule: Schedule) -> Process:
        while due := min(filter(None, (schedule.next_early(), schedule.next_even())), default=None):
            yield Alarm(self.env, due - int(self.env.now), PROBE)
            if schedule is not self._schedule:
                return
            schedule.add(self._sample(due))

    def _sample(self, now: int) -> Sample:
        progress, shafts, pressing = self.progress, self.machine.shafts, self.machine.directions is not None
        changes = self.faults.changes
        return Sample(now, progress.step, progress.trial, pressing, changes, shafts.position(now), shafts.causes(now))

    def arrays(self) -> dict[str, Array]:
        samples = self._samples
        nothing, last = np.zeros_like(samples[0].weights), samples[-1].ledger
        causes = [*CAUSES, *sorted(last.keys() - CAUSES)]
        over_time = {
            cause: np.array([sample.ledger.get(cause, nothing) for sample in samples], np.float32)
            for cause in causes
            if cause in last
        }
        places = {
            name: np.array([getattr(sample, name) for sample in samples])
            for name in ("step", "trial", "pressing", "changes")
        }
        return {
            "times": np.array([sample.time for sample in samples]) / TICKS_A_SECOND,
            "weights": np.array([sample.weights for sample in samples]),
            **grouped("samples", places),
            **grouped("ledger", {cause: last.get(cause, nothing) for cause in causes}),
            **grouped("ledger_over_time", over_time),
        }
