"""Each drift scenario teaches its point: on its own seed, and on at least eight of ten others."""

import numpy as np
import pytest

import mark1


def scores(run):
    """The mean accuracy of the tests of each name."""
    tests = [step for step in run.summary["steps"] if step["kind"] == "test"]
    return {test["name"]: np.mean([t["accuracy"] for t in tests if t["name"] == test["name"]]) for test in tests}


def overnight(run, score):
    return score["morning"] < score["evening"] - 0.1 and score["retrained"] > 0.9


def phase_change(run, score):
    trained = run.weights[np.searchsorted(run.record.arrays["samples/step"], 2)]
    left = run.weights[-1][trained != 0] / trained[trained != 0]
    one_memory = [step["kind"] for step in run.summary["steps"]].count("wait") == 1
    return one_memory and 0.3 < np.median(left) < 0.5 and left.std() > 0.05 and score["a year later"] < score["trained"]


def end_stops(run, score):
    steps = run.record.arrays["samples/step"]
    forced, gamma, corrected = (abs(run.weights[np.searchsorted(steps, done)]) for done in (1, 4, 7))
    return np.mean(forced > 29) > 0.3 and np.mean(gamma > 29) > 0.3 and corrected.max() < 15


def worn_machine(run, score):
    return score["next morning"] < score["after the lesson"] - 0.03 and run.summary["repairs"] > 10


def damage(run, score):
    by_degrees = score["whole"] > score["50% out"] > 0.6 and score["25% out"] > score["75% out"]
    return by_degrees and score["retrained"] > (score["whole"] + score["75% out"]) / 2


def lying_trainer(run, score):
    honest, _, lied_to, *_ = run.summary["steps"]
    return score["lied to"] < 0.95 < score["recovered"] and lied_to["corrections"] > 5 * honest["corrections"]


def forgetting(run, score):
    return score["learned"] > 0.95 and score["forgotten"] < 0.25 and score["together"] > 0.9


@pytest.mark.parametrize(
    "lesson", [overnight, phase_change, end_stops, worn_machine, damage, lying_trainer, forgetting]
)
def test_the_scenario_teaches_its_point(lesson):
    name = lesson.__name__.replace("_", "-")
    runs = (mark1.run(name, seed, {"probe.samples": 2}) for seed in (None, *range(100, 110)))
    own, *others = (lesson(run, scores(run)) for run in runs)
    assert own
    assert sum(others) >= 8
