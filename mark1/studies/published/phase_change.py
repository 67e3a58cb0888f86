"""The scenario `phase-change` against a model of measured devices, on the same trained weights.

That model is the drift of aihwkit's `PCMLikeNoiseModel`, after Nandakumar and others (ICECS 2019). A weight falls as
(t / t0)^−ν, and the mean and spread of ν depend on its size. The scenario's curve was fitted to this comparison.
"""

from dataclasses import replace

import numpy as np

from mark1.analysis.accuracy import Scorer
from mark1.arrays import Floats
from mark1.rng import stream
from mark1.studies.estimate import estimate
from mark1.studies.published.claims import CLOSE, WIRINGS
from mark1.studies.published.row import Finding, Row
from mark1.studies.published.wirings import on_wiring, shipped

FIRST_READING_S = 20
DRAWS = 20  # of every device's ν, for each wiring


def measured_drift(weights: Floats, seconds: float, normal: Floats) -> Floats:
    """The weights after so long. `normal` has a standard normal deviate for each."""
    size = np.log(np.maximum(abs(weights) / abs(weights).max(), 1e-7))
    mean, spread = (0.0244 - 0.0155 * size).clip(0.049, 0.1), (-0.0059 - 0.0125 * size).clip(0.008, 0.045)
    left: Floats = (1 + seconds / FIRST_READING_S) ** -abs(mean + spread * normal)
    return weights * left


def a_year() -> Finding:
    found = np.array([_one_wiring(wiring) for wiring in range(WIRINGS)])  # wirings × measures × (ours, theirs)
    note = "The scenario's curve and spread are fitted to these rows, so their agreement is no test of the simulator."
    rows = []
    for what, pairs in zip(("Letters right", "Share of the weights left"), found.transpose(1, 2, 0), strict=True):
        ours, theirs = estimate(pairs[0].tolist()), round(float(pairs[1].mean()), 2)
        agrees = abs(ours.mean - theirs) <= CLOSE
        rows.append(Row(f"{what} after a year", "aihwkit 1.1, PCM drift", "documented", theirs, ours, agrees, note))
    return Finding(rows)


def _one_wiring(wiring: int) -> list[list[float]]:
    run = on_wiring(shipped("phase-change"), wiring)
    number, wait = next((number, step) for number, step in enumerate(run.steps) if step.kind == "wait")
    trained, ours = run.weights[np.searchsorted(run.record.arrays["samples/step"], [number, number + 1])]
    normal = stream(run.setup.seed, "measured drift").standard_normal((DRAWS, len(trained)))
    weights = np.vstack([ours, measured_drift(trained, wait.length_s, normal)])
    (right,) = Scorer(run.setup, [""]).scores(replace(run.setup.first_instant, weights=each) for each in weights)
    left = abs(weights).sum(axis=1) / abs(trained).sum()
    return [[each[0], each[1:].mean()] for each in (right, left)]
