"""The probe: it samples the weights and the ledger, in bounded memory, and changes nothing."""

from dataclasses import dataclass

import numpy as np

from mark1.arrays import Array, Floats
from mark1.lab.bench import Bench
from mark1.lab.faults import Workshop
from mark1.lab.timing import PROBE, Alarm, Process
from mark1.machine.clock import TICKS_A_SECOND
from mark1.machine.ledger import CAUSES
from mark1.results.record import grouped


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
    """Each step has a budget of its own, and keeps both its ends."""

    def __init__(self, bench: Bench, workshop: Workshop, budget: int) -> None:
        self.bench, self.workshop = bench, workshop
        self._between = budget - 2
        self._inside: list[Sample] = []
        self._samples = [self._sample()]

    def watch(self, shortest: int, closest: int) -> None:
        """Sample the step that is beginning, which takes at least `shortest`, no more often than `closest`."""
        if self._between and shortest:
            spacing = max(closest, -(-shortest // (self._between * 2 // 3 + 2)))
            self.bench.env.process(self._watch(self.bench.progress.step, spacing))

    def end_step(self) -> None:
        end = self._sample()
        self._samples += [*(sample for sample in self._inside if sample.time < end.time), end]
        self._inside = []

    def _watch(self, step: int, spacing: int) -> Process:
        start = self.bench.now
        while True:
            yield Alarm(self.bench.env, start + (len(self._inside) + 1) * spacing - self.bench.now, PROBE)
            if self.bench.progress.step != step:
                return
            self._inside.append(self._sample())
            if len(self._inside) > self._between:  # the step goes on: keep every second sample, and slow down
                self._inside, spacing = self._inside[1::2], 2 * spacing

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
