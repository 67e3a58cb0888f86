"""Accuracy against time, and how long it stays good enough in a wait.

A wait's curve has a point on both sides of every fault and repair, and more points wherever it changes.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from mark1.analysis.accuracy import Scorer, scored_decks
from mark1.machine.clock import seconds, ticks
from mark1.results.measures import TIME_ERROR
from mark1.simulation.events import Instant
from mark1.simulation.setup import PerceptronSetup
from mark1.simulation.simulation import Simulation

# Where a wait is first scored, as shares of its length.
LOOKS = np.concatenate([np.geomspace(1e-4, 1 / 24, 6, endpoint=False), np.linspace(0, 1, 25)[1:]])
STEEP = 0.1  # a change of accuracy between two points that is narrowed down
PARTS = 12  # into which a gap is divided each time

Points = list[tuple[int, float]]  # ticks, each with the accuracy then


class Stopped(Exception):
    """Ctrl-C came while the measures were being taken."""


def measured_deck(setup: PerceptronSetup) -> str | None:
    """The deck that `probe.deck` names, or else that of the first training, or else the first."""
    decks, wanted = scored_decks(setup), setup.scenario.probe.deck or setup.last_conditions.first_deck
    return wanted if wanted in decks else next(iter(decks), None)


class AccuracyCurve:
    """Scores one deck at many instants. It raises Stopped as soon as `stop` returns true."""

    def __init__(self, setup: PerceptronSetup, deck: str, stop: Callable[[], bool] = lambda: False) -> None:
        self.deck, self.scorer, self.stop = deck, Scorer(setup, [deck]), stop
        self.good_enough = setup.scenario.probe.good_enough

    def points(self, instants: Iterable[Instant]) -> Points:
        times = []

        def noted() -> Iterator[Instant]:
            for instant in instants:
                if self.stop():
                    raise Stopped
                times.append(instant.now)
                yield instant

        scores = self.scorer.scores(noted())[0].tolist()
        return list(zip(times, scores, strict=True))

    def of_wait(self, replay: Callable[[], Simulation], length: int) -> Points:
        """The points of a wait that is `length` ticks long. `replay` gives a new simulation at the wait's start."""
        first = replay()
        start, looks = first.now, sorted({first.now + round(share * length) for share in LOOKS})
        points = self.points([first.instant(with_card=False)]) + self.points(first.instants(looks))
        while times := self._times_to_add(points, start):
            points = sorted(points + self.points(_at(replay(), times)))
        return points

    def _times_to_add(self, points: Points, start: int) -> list[int]:
        """More times inside each gap that is still wide, if the accuracy changes steeply there or crosses the line."""
        times = set()
        for (early, before), (late, after) in pairwise(points):
            crosses = (before < self.good_enough) != (after < self.good_enough)
            if (crosses or abs(after - before) > STEEP) and late - early > max(1, TIME_ERROR * (early - start)):
                times |= {early + (late - early) * part // PARTS for part in range(1, PARTS)} - {early}
        return sorted(times)

    def first_fall(self, points: Points) -> int | None:
        """The first tick at which the accuracy is not good enough."""
        return next((time for time, accuracy in points if accuracy < self.good_enough), None)

    def wait_measures(self, points: Points) -> dict[str, Any]:
        """The measures that are added to a wait's result."""
        fall = self.first_fall(points)
        lasted = None if fall is None else seconds(fall - points[0][0])
        return {"accuracy_before": points[0][1], "accuracy_after": points[-1][1], "lasted_s": lasted}

    def of_recorded_wait(self, simulation: Simulation, number: int) -> Points:
        assert simulation.log
        return self.of_wait(partial(simulation.replay, number), ticks(simulation.log.results[number].length_s))


def _at(simulation: Simulation, times: list[int]) -> Iterator[Instant]:
    for time in times:
        simulation.run_until(time)
        yield simulation.instant(with_card=False)
