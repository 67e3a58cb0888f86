"""Repeating a stored run, and going on with its machine."""

import shutil

import numpy as np
import pytest

import mark1
from mark1 import InputError

CARDS = {"letters": "EX"}
TRAIN = {"train": {"trials": 6, "rule": "forced", "order": "listed"}}
MACHINE = {"association": {"units": 60}, "potentiometers": {"end_stops": [-9, 9]}}
CHANGES = [{"fault": {"kind": "stuck-motor", "share": "30%"}}, {"set": {"machine.association.threshold": 1}}]


@pytest.fixture
def first(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = mark1.run({"machine": MACHINE, "cards": CARDS, "steps": [TRAIN, *CHANGES], "seed": 5})
    run.save("first", report=False)
    return run


def going_on(machine=None, **rest):
    return mark1.run({"machine": {"from": "first"} | (machine or {}), "cards": CARDS, "steps": [TRAIN]} | rest)


def test_going_on_equals_an_unbroken_run(first):
    whole = mark1.run({"machine": MACHINE, "cards": CARDS, "steps": [TRAIN, *CHANGES, TRAIN], "seed": 5})
    later = going_on(seed=77)
    assert (later.weights[0] == first.weights[-1]).all() and (later.weights[-1] != first.weights[-1]).any()
    assert later.weights[-1] == pytest.approx(whole.weights[-1], abs=1e-9)


def test_settings_that_are_not_built_in_can_change(first):
    later = going_on({"potentiometers": {"decay_time": "1 h"}}, steps=[{"wait": "1 h"}, {"repair": "all"}])
    stuck = first.record.details["last"]["damage"][0]["parts"]
    free = np.setdiff1d(np.arange(60), stuck)
    assert later.weights[-1][free] == pytest.approx(first.weights[-1][free] / np.e) and later.summary["repairs"] == 1


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"machine": {"association": {"units": 61}}}, "units: is built into the stored machine"),
        ({"machine": {"preset": "ideal"}}, "preset: is built into"),
        ({"machine": {"from": "frist"}}, "machine.from: .* is not a run"),
        ({"cards": {"letters": "XE"}}, "same order"),
        ({"cards": {"letters": "EXO"}}, "1 R-units, and these classes need 2"),
    ],
)
def test_what_the_stored_machine_cannot_do_is_refused(first, changes, said):
    with pytest.raises(InputError, match=said):
        going_on(**changes)


def test_a_continued_run_repeats_and_varies_without_its_parent(first):
    later = going_on()
    later.save("later", report=False)
    shutil.rmtree("first")
    assert mark1.run("later").summary["same_as_original"]
    shorter = mark1.run("later", overrides={"steps.0.train.trials": 1})
    assert (shorter.weights[0] == later.weights[0]).all() and shorter.summary["steps"][0]["trials"] == 1
    assert shorter.record.details["first"] == later.record.details["first"]


def test_a_repeat_that_differs_says_so(first):
    first.record.arrays["weights"][-1, 0] += 1e-9
    assert mark1.run("first").summary["same_as_original"]
    assert not mark1.run(first.save("altered", report=False)).summary["same_as_original"]


def test_a_machine_that_goes_on_meets_new_cards_and_faults(tmp_path):
    tosses = {"cards": {"classes": {"a": {"dots": "50%"}, "b": {"dots": "50%"}}}}
    tosses["faults"] = [{"kind": "stuck-motor", "about_every": "1 min"}]
    runs = [mark1.run(tosses | {"steps": [{"train": {"trials": 100, "rule": "forced"}}]})]
    for number in range(2):
        machine = {"from": runs[-1].save(tmp_path / str(number), report=False)}
        runs.append(mark1.run(tosses | {"machine": machine, "steps": [{"test": {"trials": 100}}]}))
        assert runs[-1].summary["steps"][0]["accuracy"] < 0.7  # on the cards that it was taught, it scores over 0.9
    assert len({tuple(run.trials["active"]) for run in runs}) == 3
    assert len({run.faults["time_s"][run.faults["time_s"] > 0][0] for run in runs}) == 3
