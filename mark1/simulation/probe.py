"""The probe: it samples the weights and the ledger, in bounded memory, and changes nothing."""

from dataclasses import dataclass

import numpy as np

from mark1.arrays import Array, Floats
from mark1.machine.clock import TICKS_A_SECOND
from mark1.machine.ledger import CAUSES
from mark1.results.record import grouped
from mark1.simulation.bench import Bench
from mark1.simulation.faults import FaultInjector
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


class Probe:
    """Each step has a budget of its own, and keeps both its ends. A quarter goes to its start, where most changes."""

    def __init__(self, bench: Bench, workshop: FaultInjector, budget: int) -> None:
        self.bench, self.workshop = bench, workshop
        self._early_budget = (budget - 2) // 4
        self._even_budget = budget - 2 - self._early_budget
        self._early: list[Sample] = []
        self._even: list[Sample] = []
        self._samples = [self._sample()]

    def watch(self, shortest: int, longest: int, closest: int) -> None:
        """Sample the step that is beginning, no more often than `closest`."""
        env, step = self.bench.env, self.bench.progress.step
        if self._even_budget and shortest:
            env.process(self._evenly(step, max(closest, -(-shortest // (self._even_budget * 2 // 3 + 2)))))
        first = max(closest, min(TICKS_A_SECOND, longest // 1000))
        if self._early_budget and first < longest // 32:
            ever_rarer = np.geomspace(first, longest // 32, self._early_budget) // closest * closest
            env.process(self._at(step, sorted({self.bench.now + int(offset) for offset in ever_rarer})))

    def end_step(self) -> None:
        end = self._sample()
        inside = {sample.time: sample for sample in self._early + self._even if sample.time < end.time}
        self._samples += [*(inside[time] for time in sorted(inside)), end]
        self._early, self._even = [], []

    def _at(self, step: int, times: list[int]) -> Process:
        for time in times:
            yield Alarm(self.bench.env, time - self.bench.now, PROBE)
            if self.bench.progress.step != step:
                return
            self._early.append(self._sample())

    def _evenly(self, step: int, spacing: int) -> Process:
        start = self.bench.now
        while True:
            yield Alarm(self.bench.env, start + (len(self._even) + 1) * spacing - self.bench.now, PROBE)
            if self.bench.progress.step != step:
                return
            self._even.append(self._sample())
            if len(self._even) > self._even_budget:  # the step goes on: keep every second sample, and slow down
                self._even, spacing = self._even[1::2], 2 * spacing

    def _sample(self) -> Sample:
        now, machine, progress = self.bench.now, self.bench.machine, self.bench.progress
        pressing, shafts = machine.directions is not None, machine.shafts
        changes = self.workshop.changes
        return Sample(now, progress.step, progress.trial, pressing, changes, shafts.position(now), shafts.causes(now))

    def arrays(self) -> dict[str, Array]:
        samples = self._samples
        nothing = np.zeros_like(samples[0].weights)
        causes = [cause for cause in CAUSES if cause in samples[-1].ledger]
        over_time = {cause: np.array([s.ledger.get(cause, nothing) for s in samples], np.float32) for cause in causes}
        places = {
            name: np.array([getattr(s, name) for s in samples]) for name in ("step", "trial", "pressing", "changes")
        }
        return {
            "times": np.array([sample.time for sample in samples]) / TICKS_A_SECOND,
            "weights": np.array([sample.weights for sample in samples]),
            **grouped("samples", places),
            **grouped("ledger", {cause: samples[-1].ledger.get(cause, nothing) for cause in CAUSES}),
            **grouped("ledger_over_time", over_time),
        }
