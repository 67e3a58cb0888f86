"""A run's measures over time: its mean and worst accuracy, and the share of the time for which it was good enough.

They are taken from one curve for each memory. Inside a wait, it has the points that `curve.py` finds. Inside any other
step it has the probe's samples, and a point on both sides of every fault and repair.
"""

import math
from bisect import bisect_right
from typing import Any

import numpy as np

from mark1.analysis.curve import AccuracyCurve, Points
from mark1.analysis.samples import sampled
from mark1.arrays import Floats
from mark1.machine.clock import TICKS_A_SECOND, ticks
from mark1.results.measures import Memory, memories, teaches
from mark1.results.record import Record
from mark1.results.steps import StepResult
from mark1.scenario.perceptron import PerceptronScenario
from mark1.simulation.simulation import Simulation


class OverTime:
    """Measures a simulation that has ended. `steps`, `summary` and `arrays` are what its record then gains."""

    def __init__(self, curve: AccuracyCurve, simulation: Simulation, record: Record[PerceptronScenario]) -> None:
        log = simulation.log
        assert log
        self._curve, self._simulation, self._record = curve, simulation, record
        self.steps: list[StepResult] = list(log.results)  # with each wait's measures
        self._waits: dict[int, Points] = {}
        for number, step in enumerate(self.steps):
            if step.kind == "wait":
                self._waits[number] = curve.of_recorded_wait(simulation, number)
                self.steps[number] = step.plus(**curve.wait_measures(self._waits[number]))
        self._ends = np.searchsorted(record.arrays["samples/step"], np.arange(len(self.steps) + 1))  # steps' first rows
        repairs = [tick for _, tick in log.repairs.values()]
        self._changes = sorted([each.struck for each in log.faults] + repairs)

        points: Points = []
        by_memory = {}
        for memory in memories(self.steps):
            if (first := self._first_measured(memory)) is not None:
                own = self._points(range(first, memory.numbers.stop))
                since = self.steps[first : memory.numbers.stop]
                by_memory[memory.name] = _measures(own, curve.good_enough) | {
                    "retraining_s": round(sum(step.length_s for step in since if teaches(step)), 6),
                    "downtime_s": round(sum(step.length_s for step in since if step.trials), 6),
                }
                points += own
        self.summary: dict[str, Any] = {}
        self.arrays: dict[str, Floats] = {}
        if by_memory:
            self.summary |= next(iter(by_memory.values())) if len(by_memory) == 1 else {"memories": by_memory}
            self.summary["measured_on"] = curve.deck
            times, accuracy = np.array(points).T
            self.arrays = {"times": times / TICKS_A_SECOND, "accuracy": accuracy}

    def _first_measured(self, memory: Memory) -> int | None:
        """The step from whose start a memory is measured. None if it is empty, or has had no wait and no fault."""
        setup, numbers = self._simulation.setup, memory.numbers
        struck = self._record.arrays["samples/changes"][self._ends[numbers.stop]]
        if not (struck or any(number in self._waits for number in numbers)):
            return None
        came_trained = setup.start.weights.any() and (memory.taught_by is None or setup.scenario.machine.from_)
        if came_trained and not numbers.start:
            return 0
        return None if memory.taught_by is None else self._end_of_first_training(range(memory.taught_by, numbers.stop))

    def _end_of_first_training(self, numbers: range) -> int:
        """The step after all the teaching that comes before the first wait or fault.

        A timed fault in mid-training has the same effect whether or not that training is cut in two. So it ends the
        first training only after a goal has been reached, or before a training that follows a test.
        """
        starts, end = [*self._simulation.bench.starts, self._simulation.now], numbers.start + 1
        first_fault = next((tick for tick in self._changes if tick > starts[numbers.start]), math.inf)
        tested = reached_goal = False
        for number in numbers:
            step = self.steps[number]
            struck = (tested and first_fault <= starts[number]) or (reached_goal and first_fault <= starts[number + 1])
            if struck or step.kind in ("wait", "fault"):
                break
            if teaches(step):
                end, tested, reached_goal = number + 1, False, step.reached_goal
            tested |= step.is_test
        return end

    def _points(self, numbers: range) -> Points:
        """The curve through some steps, from the start of the first to the end of the last."""
        ends, others = self._ends, [number for number in numbers if number not in self._waits]
        rows = [
            ends[numbers.start],
            *(row for number in others for row in range(ends[number] + 1, ends[number + 1] + 1)),
        ]
        at_samples = iter(self._curve.points(sampled(self._simulation.setup, self._record, rows)))
        points = [next(at_samples)]
        for number in numbers:
            if number in self._waits:
                points += self._waits[number][1:]
            else:
                own = [next(at_samples) for _ in range(ends[number], ends[number + 1])]
                points += sorted(self._around_changes(number) + own, key=lambda point: point[0])
        return points

    def _around_changes(self, number: int) -> Points:
        """The points on both sides of the timed faults and repairs in a step, for which the step is played again."""
        start, end = ticks(self.steps[number].start_s), ticks(self.steps[number].end_s)
        inside = self._changes[bisect_right(self._changes, start) : bisect_right(self._changes, end)]
        return self._curve.points(self._simulation.replay(number).instants(inside[-1:])) if inside else []


def _measures(points: Points, good_enough: float) -> dict[str, float]:
    """The mean and worst of a curve, and the share of its time that is good. It changes half way between its points."""
    times, accuracy = np.array(points).T

    def mean(values: Floats) -> float:
        return float(np.trapezoid(values, times) / np.ptp(times) if np.ptp(times) else values[-1])

    good = (accuracy >= good_enough).astype(float)
    return {"mean_accuracy": mean(accuracy), "worst_accuracy": float(accuracy.min()), "good_share": mean(good)}
