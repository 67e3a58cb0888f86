"""Accuracy over time in a sweep: each run's curve, kept small, and their mean over seeds."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from mark1.analysis.curve import measured_deck
from mark1.api.perceptron import PerceptronRun
from mark1.api.run import Run
from mark1.arrays import Floats
from mark1.results.setup import Setup
from mark1.simulation.setup import PerceptronSetup
from mark1.studies.estimate import standard_errors
from mark1.studies.sweep.figures.data import Band

RunCurve = list[list[float]]  # machine seconds, and the accuracy at each
MOST_CURVES = 2000  # in a sweep: those of its first seeds
MOST_POINTS = 2000  # in a curve


def deck_of(setup: Setup) -> str:
    """The name of the deck that accuracy over time is measured on. The main deck has none."""
    return (measured_deck(setup) or "") if isinstance(setup, PerceptronSetup) else ""


def curve_of(run: Run) -> RunCurve | None:
    """A run's accuracy over time: since its first training if it has a wait or a fault, and otherwise as it learns."""
    if (found := run.accuracy_curve() or _learning_curve(run)) is None or np.ptp(found[0]) < 0.01:
        return None
    times, accuracy = found
    if len(times) > MOST_POINTS:  # the ends, and the best and worst of each stretch
        stretches = np.array_split(np.arange(len(times)), MOST_POINTS // 2)
        extremes = [each[pick(accuracy[each])] for each in stretches for pick in (np.argmin, np.argmax)]
        kept = np.unique([0, *extremes, len(times) - 1])
        times, accuracy = times[kept], accuracy[kept]
    return [times.round(3).tolist(), accuracy.round(4).tolist()]


def _learning_curve(run: Run) -> tuple[Floats, Floats] | None:
    if not isinstance(run, PerceptronRun) or (deck := measured_deck(run.setup)) is None:
        return None
    # Most is learned at the start, so the first samples are close together.
    shares = np.concatenate([np.geomspace(1e-3, 0.1, 10), np.linspace(0, 1, 9)])
    samples = np.unique(np.searchsorted(run.times, shares * run.times[-1]))
    named = {own: name for name, own in run.decks.items()}
    return (run.times[samples], run.accuracy_at(samples)[named[deck]]) if deck in named else None


def band(cells: Mapping[str, Any], curves: Sequence[RunCurve]) -> Band:
    """The mean of some curves, each timed from its own start, with its interval. It ends where the shortest ends."""
    elapsed = [np.array(times) - times[0] for times, _ in curves]
    end = min(own[-1] for own in elapsed)
    times = np.append(elapsed[0][elapsed[0] < end], end)
    accuracy = np.array([np.interp(times, own, curve[1]) for own, curve in zip(elapsed, curves, strict=True)])
    count, mean = len(curves), accuracy.mean(axis=0)
    reach = standard_errors(count) * accuracy.std(axis=0, ddof=1) / np.sqrt(count) if count > 1 else 0
    return Band(cells, count, times + curves[0][0][0], mean, (mean - reach).clip(0), (mean + reach).clip(max=1))
