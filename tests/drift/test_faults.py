"""Faults that land in mid-trial, worked by hand.

In `tiny` the first card is read at 2.5 s, and the button then drives w0, w2 and w3 down until 3.5 s.
"""

import numpy as np
import pytest

import mark1


def first_trial(*faults, **changes):
    return mark1.run("tiny", overrides={"steps": [{"train": {"trials": 1}}], "faults": list(faults)} | changes)


def test_a_motor_stuck_in_mid_pulse_has_travelled_exactly_the_part_before():
    run = first_trial({"kind": "stuck-motor", "units": [2], "at": "2.75 s"})
    assert run.weights[-1].tolist() == [-1, 0, -0.25, -1]
    assert run.ledger["commanded"].tolist() == [-1, 0, -1, -1]
    assert run.ledger["faults"].tolist() == [0, 0, 0.75, 0]


def test_overlapping_faults_hold_a_motor_until_the_last_is_mended():
    stuck = {"kind": "stuck-motor", "units": [0], "lasts": "0.5 s"}
    run = first_trial(stuck | {"at": "2.625 s"}, stuck | {"at": "2.75 s"})
    assert run.weights[-1, 0] == -(0.125 + 0.25)
    assert run.faults["repaired_s"].tolist() == [3.125, 3.25]


def test_a_motor_reversed_in_mid_pulse_turns_back():
    assert first_trial({"kind": "reversed-motor", "units": [3], "at": "2.75 s"}).weights[-1, 3] == -0.25 + 0.75


def test_the_motor_of_a_unit_that_dies_in_mid_pulse_stops():
    assert first_trial({"kind": "dead-unit", "units": [0], "at": "3 s"}).weights[-1].tolist() == [-0.5, 0, -1, -1]


def test_a_jolt_shakes_every_shaft_by_its_size():
    run = mark1.run("alphabet", overrides={"steps": [{"fault": {"kind": "jolt", "size": 2}}]})
    assert run.weights[-1].all()
    assert run.weights[-1].std() == pytest.approx(2, abs=4 * 2 / np.sqrt(2 * 512))
    np.testing.assert_array_equal(run.ledger["faults"], run.weights[-1])


def test_random_faults_come_about_as_often_as_asked():
    fault = {"kind": "dead-photocell", "about_every": "1 h", "lasts": "10 min"}
    faults = mark1.run("e-vs-x", overrides={"steps": [{"wait": "400 h"}], "faults": [fault]}).faults
    assert len(faults["kind"]) == pytest.approx(400, abs=4 * 20)
    assert (faults["repaired_s"] - faults["time_s"])[:-3] == pytest.approx(600)
