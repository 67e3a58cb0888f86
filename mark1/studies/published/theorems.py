"""The theorems on what a perceptron cannot learn, tested on the simulator. They are known to us at second hand."""

from typing import Any

import numpy as np

from mark1.rng import stream
from mark1.studies.estimate import Estimate, estimate
from mark1.studies.published.claims import LEARNED
from mark1.studies.published.row import Finding, Row
from mark1.studies.published.wirings import wirings
from mark1.theory.capacity import separable_share
from mark1.theory.separability import separable

PERCEPTRONS = "Minsky and Papert, Perceptrons, 1969"


def xor() -> Finding:
    return _impossible("XOR without A-units", "xor-direct", "With its A-units", "xor-a-units")


def parity() -> Finding:
    return _impossible("Parity, if no A-unit sees every input", "parity", "With no window", "parity", window=None)


def connectedness() -> Finding:
    name = "connectedness"
    return _impossible("Connectedness, with local A-units", name, "With no window", name, window=None)


def _impossible(what: str, name: str, otherwise: str, control: str, **changes: Any) -> Finding:
    """The verdict does not depend on how long training lasts, so it is kept short."""
    runs = wirings(name, train={"passes": 10, "until": "perfect"})
    proved = runs.share(lambda row: row["verdict"] == "impossible")
    learned = wirings(control, **changes).count(lambda row: row["ended_by"] == "perfect")
    ours, note = Estimate(len(runs.rows), proved), f"{otherwise}, the machine learns the same cards on {learned}."
    measure = "of wirings proved unable"
    return Finding([Row(what, PERCEPTRONS, "reported", "impossible", ours, proved == 1, note, measure=measure)])


def new_positions() -> Finding:
    runs = wirings("new-positions")
    ours, note = (
        runs.mean("accuracy: elsewhere"),
        f"Where they were taught, they score {runs.mean_text('accuracy: where taught')}.",
    )
    what, source = "Letters in a position never taught", "follows from random wiring"
    return Finding([Row(what, source, "inferred", "not recognised", ours, ours.mean < LEARNED, note)])


def capacity() -> Finding:
    """Random points have random labels already, so every sign may as well be +1."""
    points, dimensions = 20, 10
    clouds = stream(1965, "points").normal(size=(200, points, dimensions))
    ours = estimate([float(separable(cloud, np.ones(points))) for cloud in clouds])
    count = separable_share(points, dimensions)
    what = f"Separable labellings of {points} points in {dimensions} dimensions"
    return Finding([Row(what, "Cover 1965", "reported", count, ours, abs(ours.mean - count) <= 0.1)])
