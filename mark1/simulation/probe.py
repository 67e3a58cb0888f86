"""The probe: it samples the weights and the ledger, in bounded memory, and changes nothing."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import simpy

from mark1.arrays import Array, Floats
from mark1.machine.clock import TICKS_A_SECOND
from mark1.machine.ledger import CAUSES
from mark1.results.record import grouped
from mark1.simulation.timing import PROBE, Alarm, Process


@dataclass(frozen=True)
class Sample:
    time: int
    step: int  # steps finished
    trial: int  # trials finished of the next
    pressing: bool
    changes: int  # faults and repairs so far
    gain: float
    weights: Floats
    ledger: Mapping[str, Floats]


@dataclass(frozen=True)
class Schedule:
    """The samples inside one step: some early ones, where most changes, and the rest evenly spaced."""

    start: int
    early_times: tuple[int, ...]
    spacing: int | None
    most_even: int

    @classmethod
    def of(cls, now: int, budget: int, shortest: int, longest: int, closest: int) -> "Schedule":
        """For a step that takes from `shortest` to `longest` ticks. A quarter of the budget of samples goes early."""
        most_early = (budget - 2) // 4
        most_even = budget - 2 - most_early
        spacing = max(closest, -(-shortest // (most_even * 2 // 3 + 2))) if most_even and shortest else None
        first, early = max(closest, min(TICKS_A_SECOND, longest // 1000)), []
        if most_early and first < longest // 32:
            ever_rarer = np.geomspace(first, longest // 32, most_early) // closest * closest
            early = sorted({now + int(offset) for offset in ever_rarer})
        return cls(now, tuple(early), spacing, most_even)


@dataclass
class Samples:
    """Each step keeps both its ends, and the samples that its schedule takes in between."""

    kept: list[Sample] = field(default_factory=list)
    schedule: Schedule | None = None  # of the step that is under way, like the two lists
    early: list[Sample] = field(default_factory=list)
    even: list[Sample] = field(default_factory=list)

    def __copy__(self) -> "Samples":
        return Samples(list(self.kept), self.schedule, list(self.early), list(self.even))

    @property
    def due(self) -> int | None:
        """The tick of the next sample."""
        return min(filter(None, self._next()), default=None)

    def _next(self) -> tuple[int | None, int | None]:
        """The tick of the next early sample, and of the next even one."""
        if not (schedule := self.schedule):
            return None, None
        early = schedule.early_times[len(self.early)] if len(self.early) < len(schedule.early_times) else None
        return early, schedule.spacing and schedule.start + (len(self.even) + 1) * schedule.spacing

    def add(self, sample: Sample) -> None:
        early, even = self._next()
        if sample.time == early:
            self.early.append(sample)
        if sample.time == even and (schedule := self.schedule) and schedule.spacing:
            self.even.append(sample)
            if len(self.even) > schedule.most_even:  # the step goes on: keep every second sample, and slow down
                self.even, self.schedule = self.even[1::2], replace(schedule, spacing=2 * schedule.spacing)

    def end_step(self, last: Sample) -> None:
        inside = {sample.time: sample for sample in self.early + self.even if sample.time < last.time}
        self.kept += [*(inside[time] for time in sorted(inside)), last]
        self.schedule, self.early, self.even = None, [], []

    def arrays(self) -> dict[str, Array]:
        samples = self.kept
        nothing, last = np.zeros_like(samples[0].weights), samples[-1].ledger
        causes = [*CAUSES, *sorted(last.keys() - CAUSES)]
        over_time = {
            cause: np.array([sample.ledger.get(cause, nothing) for sample in samples], np.float32)
            for cause in causes
            if cause in last
        }
        places = {
            name: np.array([getattr(sample, name) for sample in samples])
            for name in ("step", "trial", "pressing", "changes", "gain")
        }
        return {
            "times": np.array([sample.time for sample in samples]) / TICKS_A_SECOND,
            "weights": np.array([sample.weights for sample in samples]),
            **grouped("samples", places),
            **grouped("ledger", {cause: last.get(cause, nothing) for cause in causes}),
            **grouped("ledger_over_time", over_time),
        }


def probe(env: simpy.Environment, samples: Samples, kept: int, take: Callable[[], Sample]) -> Process:
    """Take the samples of one step. `kept` is the length of `samples.kept`, which grows only when the step ends."""
    while len(samples.kept) == kept and (due := samples.due):
        yield Alarm(env, due - int(env.now), PROBE)
        if len(samples.kept) == kept:
            samples.add(take())
