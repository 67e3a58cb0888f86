"""Trials that are played at once against the same trials played event by event."""

import pytest

import mark1
from mark1.scenario.faults import KINDS
from tests.simulation.random_scenarios import assert_same

UNTIL_RIGHT = {"pulse": "until-right", "trainer_error": "30%"}
FADING = {"retention": [["2 s", "90%"], ["1 min", "70%"]], "retention_spread": "30%"}


@pytest.mark.parametrize(
    "training", [{"trainer_error": "20%"}, {"rule": "forced"}, {"rule": "spontaneous"}, UNTIL_RIGHT], ids=str
)
@pytest.mark.parametrize(
    "shafts",
    [
        {},
        {"decay_time": "5 min", "decay_spread": "30%", "creep_spread": "1 per min"},
        {"read_noise": 0.5},
        {"write_noise": "50%"},
        FADING,
        FADING | {"decay_time": "5 min", "write_noise": "50%"},
    ],
    ids=" ".join,
)
def test_fast_forward_is_exact_where_many_trials_in_a_row_are_corrected(training, shafts):
    scenario = {
        "machine": {"association": {"units": 60, "bias": True}, "potentiometers": shafts | {"end_stops": [-3, 4]}},
        "cards": {"letters": "EXO", "vary": {"shift": 2}},
        "steps": [{"fault": {"kind": kind, "count": 6}} for kind in ("stuck-motor", "reversed-motor", "dead-unit")]
        + [{"train": training | {"trials": 300}}, {"train": training | {"for": "5 min", "until": {"streak": 9}}}],
        "probe": {"samples": 5},
    }
    fast = mark1.run(scenario)
    assert fast.summary["steps"][3]["corrections"] > 80 and fast.ledger["stops"].any()
    assert_same(fast, mark1.run(scenario, trace=lambda event: None))


def test_fast_forward_is_exact_over_many_blocks_of_trials():
    faults = [
        {"kind": kind, "share": "5%", "about_every": "20 min", "lasts": None if kind == "jolt" else "5 min"}
        for kind in KINDS
    ]
    changes = {"steps.0.train.trials": 2500, "faults": faults, "machine.potentiometers.decay_time": "1 h"}
    skipped = mark1.run("e-vs-x", overrides=changes)
    assert skipped.summary["faults"] > 20
    assert_same(skipped, mark1.run("e-vs-x", overrides=changes, trace=lambda event: None))
