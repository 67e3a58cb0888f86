"""The measures over time, against integrals worked by hand, and under changes that should change nothing."""

import numpy as np
import pytest

import mark1
from mark1.analysis.over_time import _measures
from mark1.analysis.summing_up import all_waits
from mark1.wording import span
from tests.cli.calling import called
from tests.console.sessions import do, frame, opened, settle

OVER_TIME = ("mean_accuracy", "worst_accuracy", "good_share", "retraining_s")
LETTERS = {"machine": {"potentiometers": {"decay_time": "1 h"}}, "cards": {"letters": "A-D"}}


def train(trials):
    return {"train": {"trials": trials, "order": "listed"}}


def test_the_mean_is_the_area_under_the_curve():
    # A fall from 1 to 0.5 in 2 ticks, 4 ticks there, and a rise to 0.9 in 4: (1.5 + 2 + 2.8) / 10.
    found = _measures([(0, 1.0), (2, 0.5), (6, 0.5), (10, 0.9)], good_enough=0.9)
    assert found == pytest.approx({"mean_accuracy": 0.63, "worst_accuracy": 0.5, "good_share": 0.3})


def test_the_mean_accuracy_of_a_decaying_memory_is_what_its_two_sums_give():
    shafts = {"start": [-1, 2, 0, -2], "decay_time": "1 h"}
    changes = {"machine.potentiometers": shafts, "machine.response.dead_zone": 0.5, "steps": [{"wait": "3 h"}]}
    sim = mark1.Simulator("tiny", overrides=changes)
    hours = sorted(np.log(abs(sim.look(card).sums[0]) / 0.5) for card in sim.classes)  # until each is undecided
    summary = mark1.run("tiny", overrides=changes).summary
    assert 0 < hours[0] < hours[1] < 3
    assert summary["mean_accuracy"] == pytest.approx(sum(hours) / 2 / 3, abs=2e-3)
    assert summary["good_share"] == pytest.approx(hours[0] / 3, abs=2e-3)


@pytest.mark.parametrize("between", [[], [{"show": {"letter": "A"}}], ["test"]], ids=["cut", "a card", "a test"])
def test_all_teaching_before_the_first_wait_is_the_first_training(between):
    rest = [{"wait": "1 h"}, train(8)]
    whole = mark1.run(LETTERS | {"steps": [train(204), *rest]}).summary
    cut = mark1.run(LETTERS | {"steps": [train(4), *between, train(200), *rest]}).summary
    assert 20 <= whole["retraining_s"] < 30
    assert [cut[name] for name in OVER_TIME] == pytest.approx([whole[name] for name in OVER_TIME], abs=0.01)


def test_a_timed_fault_in_a_training_counts_alike_whether_or_not_that_is_cut():
    faults = {"faults": [{"kind": "dead-unit", "share": "50%", "at": "1 min", "lasts": "1 min"}]}
    for steps in ([train(204)], [train(4), train(200)], [train(100), train(104)]):
        summary = mark1.run(LETTERS | faults | {"steps": [*steps, {"wait": "1 s"}]}).summary
        assert (summary["worst_accuracy"], summary["retraining_s"]) == (1, 0)


@pytest.mark.parametrize(("at", "retrains"), [(0, False), ("5 min", False), ("5 s", True)])
def test_a_test_parts_two_trainings_only_if_a_fault_has_come_since_the_first_began(at, retrains):
    faults = {"faults": [{"kind": "stuck-motor", "count": 1, "at": at}]}
    summary = mark1.run(LETTERS | faults | {"steps": [train(4), "test", train(200), {"wait": "1 s"}]}).summary
    assert bool(summary["retraining_s"]) == retrains


def test_one_wait_does_not_differ_from_the_same_wait_in_thirty_parts():
    cards = {"letters": "HKNR", "size": 14, "vary": {"shift": 1, "noise": "3%"}}
    machine = {"machine": {"potentiometers": {"creep_spread": "0.1 per day"}}, "cards": cards}
    waits = {"wait": "60 days"}, {"repeat": {"times": 30, "steps": [{"wait": "2 days"}]}}
    done = mark1.sweep([machine | {"steps": [{"train": {"trials": 1000}}, each]} for each in waits], seeds=8, jobs=1)
    assert 0.1 < done.summaries[0][1]["good_share"].mean < 0.9
    for name in ("good_share", "mean_accuracy", "worst_accuracy", "lasted_s"):
        assert done.contrasts[1][name].low <= 0 <= done.contrasts[1][name].high
    assert abs(done.contrasts[1]["good_share"].mean) < 0.002


def test_the_command_and_the_panel_sum_up_all_the_waits(tmp_path):
    steps = [{"train": {"until": "perfect"}}, {"wait": "1 min"}, {"wait": "5 h"}, train(40), {"wait": "1 min"}, "test"]
    run = mark1.run(LETTERS | {"steps": steps})
    assert [step.lasted_s is None for step in run.steps if step.kind == "wait"] == [True, False, True]
    said = all_waits(run.setup, run.steps)
    assert "1 of the 3" in said and "2nd wait" in said and span(60 + run.steps[2].lasted_s) in said
    run.save(tmp_path / "run", report=False)
    assert said in " ".join(called(tmp_path, "run", "run", "--no-report").stdout.split())
    session = opened(run.scenario)
    for step, words in {
        3: span(run.steps[2].lasted_s),
        5: "1 of the 3",
        6: "1 of the 3",
    }.items():  # ends of waits, and the end
        do(session, "seek", step=step, done=0)
        assert words in frame(settle(session))["sentence"]
