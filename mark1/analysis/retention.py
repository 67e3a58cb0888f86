"""How long a machine remembered: when it first fell below `probe.good_enough`, and its accuracy since training."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

import numpy as np

from mark1.analysis.accuracy import Scorer
from mark1.arrays import Array, Floats, Ints
from mark1.machine.clock import TICKS_A_SECOND, seconds, ticks
from mark1.simulation.setup import Setup
from mark1.simulation.simulation import Simulation

# Where a wait is scored, as shares of its length, before the first fall is narrowed down.
LOOKS = np.concatenate([[0], np.geomspace(1e-4, 1 / 24, 6, endpoint=False), np.linspace(0, 1, 25)[1:]])
SAMPLES_A_STEP = 10  # that are scored of any other step
PRECISION = 0.01  # of `lasted_s`


class Stopped(Exception):
    """Ctrl-C came while the measures were being taken."""


def measured_deck(setup: Setup) -> str | None:
    """The deck that `probe.deck` names, or else that of the first training, or else the first."""
    trained = [task.step.train.deck for task in setup.tasks if task.step.train]
    wanted = [setup.scenario.probe.deck] if setup.scenario.probe.deck else trained
    return next((name for name in [*wanted, *setup.test_decks] if name in setup.test_decks), None)


class Waits:
    """Measures the waits of a simulation, by playing each again from its start."""

    def __init__(self, simulation: Simulation, deck: str, stop: Callable[[], bool] | None = None) -> None:
        self.simulation, self.scorer, self.stop = simulation, Scorer(simulation.setup, [deck]), stop
        self.good_enough = simulation.setup.scenario.probe.good_enough
        faults, repairs = simulation.faults.history, simulation.faults.repairs
        times = [(each.kind, each.struck) for each in faults]
        times += [(each.kind, repairs[each.number][1]) for each in faults if each.number in repairs]
        self._changes = sorted(time for _, time in times)
        self._jumps = sorted(time for kind, time in times if not kind.endswith("motor"))  # accuracy can jump at these

    def measure(self, number: int) -> tuple[dict[str, Any], dict[int, float]]:
        """What the wait's entry in the summary gains, and the accuracy at each tick that was looked at."""
        start, entry = self.simulation.starts[number], self.simulation.entries[number]
        end = start + ticks(entry["end_s"] - entry["start_s"])
        jumps = self._jumps[bisect_right(self._jumps, start) : bisect_right(self._jumps, end)]
        times = {*(start + round(share * (end - start)) for share in LOOKS), *jumps, *(time - 1 for time in jumps)}
        scores = self._scores(number, sorted(times))
        while (fall := self._first_fall(scores)) is not None and fall > start:
            looked = sorted(scores)
            before = looked[bisect_left(looked, fall) - 1]
            if fall - before <= max(1, PRECISION * (before - start)):
                break
            scores |= self._scores(number, sorted({before + (fall - before) * part // 12 for part in range(1, 12)}))
        lasted = None if fall is None else seconds(fall - start)
        return {"accuracy_before": scores[start], "accuracy_after": scores[end], "lasted_s": lasted}, scores

    def _first_fall(self, scores: Mapping[int, float]) -> int | None:
        return min((time for time, score in scores.items() if score < self.good_enough), default=None)

    def _scores(self, number: int, times: Sequence[int]) -> dict[int, float]:
        start = replace(self.simulation.before_waits[number], starts=tuple(self.simulation.starts[: number + 1]))
        again = Simulation(self.simulation.setup, start, recorded=False)
        again.head_for((number + 1, 0))
        scores: dict[int, float] = {}
        for _, group in groupby(times, lambda time: bisect_right(self._changes, time)):  # with no change between them
            if self.stop and self.stop():
                raise Stopped
            alike = list(group)
            again.run_until(alike[0])
            weights = np.array([again.machine.shafts.position(time) for time in alike])
            scores |= zip(alike, self.scorer.scores(again.machine, weights, number)[0].tolist(), strict=True)
        return scores


def measure(
    simulation: Simulation, arrays: Mapping[str, Array], history: list[Any], stop: Callable[[], bool] | None
) -> "Measures | None":
    """None for a run with no wait and no fault, or with no cards to score, or if `stop` says so."""
    deck = measured_deck(simulation.setup)
    if deck is None or simulation.abandoned or not (simulation.before_waits or history):
        return None
    try:
        return Measures(Waits(simulation, deck, stop), deck, arrays, history)
    except Stopped:
        return None


class Measures:
    """`waits` has what each wait's entry gains, and `summary` what the run's does. `curve` is what that is from."""

    def __init__(self, waits: Waits, deck: str, arrays: Mapping[str, Array], history: list[Any]) -> None:
        simulation, entries = waits.simulation, waits.simulation.entries
        measured = {number: waits.measure(number) for number in simulation.before_waits}
        self.waits = {number: gained for number, (gained, _) in measured.items()}
        self.summary: dict[str, Any] = {}
        self.curve: dict[str, Floats] = {}
        taught = [number for number, entry in enumerate(entries) if teaches(entry)]
        if not taught and not simulation.setup.start.weights.any():
            return
        first = taught[0] + 1 if taught and not simulation.setup.scenario.machine.from_ else 0  # the step after

        ends = np.searchsorted(arrays["samples/step"], np.arange(len(entries) + 1))
        chosen = [ends[first:]] + [
            np.linspace(ends[number], ends[number + 1], SAMPLES_A_STEP).astype(int)
            for number in range(first, len(entries))
            if number not in measured and ends[number + 1] > ends[number] + 1
        ]
        rows: Ints = np.unique(np.concatenate(chosen))
        samples = {name: arrays[f"samples/{name}"][rows] for name in ("step", "changes")}
        times = [arrays["times"][rows]]
        scores = [waits.scorer.at_samples(arrays["weights"][rows], samples, history)[0]]
        for number, (_, looks) in measured.items():
            inside = sorted(looks)[1:-1] if number >= first else []
            times.append(np.array(inside) / TICKS_A_SECOND)
            scores.append(np.array([looks[time] for time in inside]))
        order = np.argsort(np.concatenate(times), kind="stable")
        self.curve = {"times": np.concatenate(times)[order], "accuracy": np.concatenate(scores)[order]}
        retraining = sum(entry["end_s"] - entry["start_s"] for entry in entries[first:] if teaches(entry))
        self.summary = over_time(**self.curve, good_enough=waits.good_enough)
        self.summary |= {"retraining_s": round(retraining, 6), "measured_on": deck}


def teaches(entry: dict[str, Any]) -> bool:
    """Whether a step of the summary reinforced the machine, or gave it weights."""
    return "corrections" in entry or entry["kind"] == "weights"


def over_time(times: Floats, accuracy: Floats, good_enough: float) -> dict[str, Any]:
    """The mean and worst of a curve that is straight between its points, and the share of its time that is good."""
    if times[-1] == times[0]:
        mean, good = accuracy[-1], accuracy[-1] >= good_enough
    else:
        low, high = np.minimum(accuracy[1:], accuracy[:-1]), np.maximum(accuracy[1:], accuracy[:-1])
        crossing = (low < good_enough) & (good_enough <= high)
        above = np.divide(high - good_enough, high - low, out=(low >= good_enough).astype(float), where=crossing)
        mean, good = (np.average(each, weights=np.diff(times)) for each in ((low + high) / 2, above))
    return {"mean_accuracy": float(mean), "worst_accuracy": float(accuracy.min()), "good_share": float(good)}
