"""Accuracy over time, and the ideal twin."""

import numpy as np
import pytest

import mark1
from mark1.analysis import accuracy


@pytest.mark.parametrize(
    "change",
    [
        {"fault": {"kind": "dead-unit", "share": "40%"}},
        {"fault": {"kind": "stuck-photocell", "share": "5%"}},
        {"fault": {"kind": "dead-photocell", "share": "20%"}},
        {"fault": {"kind": "dim-lamp", "share": "45%"}},
        {"fault": {"kind": "jolt", "size": 2}},
        {"set": {"machine.response.dead_zone": 4}},
        {"set": {"machine.association.threshold": 4}},
    ],
    ids=str,
)
def test_on_a_fixed_deck_accuracy_over_time_is_what_a_test_finds(change, monkeypatch):
    monkeypatch.setattr(accuracy, "BATCH", 20_000)  # several batches to a step
    steps = [{"train": {"passes": 8}}, {"test": {}}, change, {"test": {}}, {"repair": "all"}, {"test": {}}]
    run = mark1.run("alphabet", overrides={"steps": steps})
    tests = [run.summary["steps"][number]["accuracy"] for number in (1, 3, 5)]
    assert tests[1] < tests[0]
    assert run.accuracy["cards"][np.searchsorted(run.record.arrays["samples/step"], [2, 4, 6])].tolist() == tests


def test_accuracy_is_lost_at_the_moment_that_decay_brings_the_sums_into_the_dead_zone():
    changes = {"machine.potentiometers.decay_time": "1 h", "machine.response.dead_zone": 0.5}
    teach = {"train": {"trials": 1}}
    run = mark1.run("tiny", overrides=changes | {"steps": [teach, {"wait": "3 h"}]})
    waiting = run.times >= 3.5
    lost = 3.5 + 3600 * np.log(abs(run.weights[waiting][0].sum()) / 0.5)  # T fires all three units that moved
    assert run.accuracy["cards"][waiting].tolist() == np.where(run.times[waiting] < lost, 0.5, 0).tolist()
    assert len(set(run.accuracy["cards"][waiting])) == 2


def test_some_samples_give_what_all_of_them_do():
    run, samples = mark1.run("worn-machine"), np.arange(3, 900, 41)
    some = run.accuracy_at(samples)["cards"]
    assert len(set(some)) > 10
    np.testing.assert_array_equal(some, run.accuracy["cards"][samples])


def test_a_deck_named_cards_does_not_hide_the_cards():
    run = mark1.run("tiny", overrides={"decks": {"cards": {"only": ["T"]}}, "steps": [{"train": {"trials": 1}}]})
    assert {deck: scores[-1] for deck, scores in run.accuracy.items()} == {"(cards)": 0.5, "cards": 1}


def test_the_twin_of_a_machine_with_a_stuck_motor():
    changes = {"steps": [{"train": {"trials": 1}}], "faults": [{"kind": "stuck-motor", "units": [2]}]}
    twin = mark1.run("tiny", overrides=changes).twin
    assert twin["weights"][-1].tolist() == [-1, 0, -1, -1]
    assert twin["distance"][-1] == 1
    assert twin["angle_deg"][-1] == pytest.approx(np.degrees(np.arccos(2 / np.sqrt(2 * 3))))


def test_the_twin_has_the_same_trials_though_the_real_machine_was_given_a_time():
    run = mark1.run("overnight", overrides={"steps": [{"train": {"for": "5 min"}}, {"wait": "1 day"}]})
    trials = [{"train": {"trials": run.summary["steps"][0]["trials"]}}]
    perfect = {"end_stops": None, "speed_spread": 0, "imbalance": 0}
    machine = {"association": {"units": 240}, "retina": {"lag": None}, "response": {"dead_zone": 0}}
    ideal = mark1.run("overnight", overrides={"steps": trials, "machine": machine | {"potentiometers": perfect}})
    assert ideal.weights[-1].any()
    np.testing.assert_array_equal(run.twin["weights"][-1], ideal.weights[-1])
    assert run.twin["accuracy"]["cards"][-1] > run.accuracy["cards"][-1]
