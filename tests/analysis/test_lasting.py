"""How long a machine lasts, worked by hand on `tiny`. With these weights T's sum is -3 and L's is +2."""

import numpy as np
import pytest

import mark1

WEIGHTS = [-1.5, 2, 0, -1.5]


def tiny(steps, faults=(), **shafts):
    changes = {"machine.potentiometers": {"start": WEIGHTS, **shafts}, "machine.response.dead_zone": 0.5}
    return mark1.run("tiny", overrides=changes | {"steps": steps, "faults": list(faults)})


@pytest.mark.parametrize("wait", ["90 min", "3 days", "100 years"])
def test_decay_lasts_until_the_smaller_sum_reaches_the_dead_zone(wait):
    (entry,) = tiny([{"wait": wait}], decay_time="1 h").summary["steps"]
    assert (entry["accuracy_before"], entry["accuracy_after"]) == (1, 0.5 if wait == "90 min" else 0)
    assert entry["lasted_s"] == pytest.approx(3600 * np.log(2 / 0.5), rel=0.01)


def test_the_measures_over_time():
    run = tiny([{"wait": "2 h"}], decay_time="1 h")
    both, one = np.log(2 / 0.5) / 2, np.log(3 / 0.5) / 2  # the shares of the wait for which so many cards are right
    assert run.summary["good_share"] == pytest.approx(both, rel=0.01)
    assert run.summary["mean_accuracy"] == pytest.approx((both + one) / 2, abs=0.5 / 48)
    assert (run.summary["worst_accuracy"], run.summary["retraining_s"]) == (0, 0)


def test_a_brief_fault_between_samples_is_not_missed():
    run = tiny([{"wait": "3 days"}], [{"kind": "dead-unit", "units": [1], "at": "1000 min", "lasts": "1 s"}])
    assert run.headline() | {"accuracy_after": 1, "lasted_s": 60_000, "worst_accuracy": 0.5} == run.headline()
    assert run.summary["good_share"] == pytest.approx(1 - 1 / 259_200)


def test_the_first_of_hundreds_of_brief_faults_is_found():
    run = tiny([{"wait": "300 h"}], [{"kind": "dead-unit", "units": [1], "about_every": "1 h", "lasts": "1 s"}])
    assert run.summary["faults"] > 250
    assert run.summary["steps"][0]["lasted_s"] == run.faults["time_s"][0]


def test_by_hand_the_clock_starts_with_the_first_lesson_and_later_ones_are_retraining():
    sim = mark1.Simulator("tiny", overrides={"steps": [], "training.rule": "forced"})
    sim.show("T")
    for _ in range(3):
        sim.wait("1 h")
        for name in "TLTL":
            sim.show(name)
            sim.teach(name)
    summary = sim.result().summary
    assert (summary["worst_accuracy"], summary["retraining_s"]) == (1, 2 * 4 * 3.5)


def test_a_score_from_before_a_reset_does_not_excuse_training():
    steps = ["test", {"weights": [0] * 4}, {"train": {"trials": 1, "if_below": "90%"}}]
    test, _, training = tiny(steps).summary["steps"]
    assert (test["accuracy"], training["corrections"]) == (1, 1)


def test_a_machine_that_never_falls_has_no_time_and_one_that_starts_low_has_zero():
    steps = tiny([{"wait": "1 week"}, {"weights": [0] * 4}, {"wait": "1 h"}]).summary["steps"]
    assert (steps[0]["lasted_s"], steps[2]["lasted_s"]) == (None, 0)


def test_the_headline_takes_waits_together_and_gives_a_repeated_test_three_columns():
    rounds = {"repeat": {"times": 4, "steps": [{"wait": "30 min"}, {"test": {"name": "check"}}]}}
    row = tiny([rounds], decay_time="1 h").headline()
    assert [row[f"{which}_accuracy: check"] for which in ("mean", "worst", "last")] == [0.625, 0, 0]
    assert (row["waited_s"], row["undecided"], row["retraining_s"]) == (7200, 1, 0)
    assert row["lasted_s"] == pytest.approx(3600 * np.log(4) - 10, rel=0.01)


def test_the_curve_follows_the_cards_in_force():
    steps = [{"train": {"trials": 300}}, {"set": {"cards.vary.noise": "30%"}}, {"test": {"trials": 400}}]
    run = mark1.run("e-vs-x", overrides={"steps": steps})
    tested = run.summary["steps"][-1]["accuracy"]
    assert run.accuracy["cards"][-3] > 0.95 > 0.85 > tested
    assert run.accuracy["cards"][-1] == pytest.approx(tested, abs=4 * np.sqrt(2 * 0.25 / 400))


def test_an_accuracy_that_is_just_good_enough_has_not_fallen():
    run = mark1.run(tiny([{"wait": "2 h"}], decay_time="1 h").scenario, overrides={"probe.good_enough": "50%"})
    assert run.summary["steps"][0]["lasted_s"] == pytest.approx(3600 * np.log(3 / 0.5), rel=0.01)


@pytest.mark.parametrize("step", [{"train": {"for": "90 min"}}, {"test": {"trials": 2160}}], ids=["train", "test"])
@pytest.mark.parametrize("at", [42, 52])
def test_a_fault_in_the_middle_of_trials_counts_for_just_as_long_as_it_lasts(step, at):
    fault = {"kind": "dead-unit", "share": "100%", "at": f"{at} min", "lasts": "7 min"}
    changes = {"steps": [{"train": {"until": "perfect"}}, step], "faults": [fault], "probe.samples": 3}
    summary = mark1.run("tiny", overrides=changes).summary
    assert (summary["worst_accuracy"], summary["good_share"]) == (0, pytest.approx(1 - 7 / 90, abs=1e-3))


def test_memories_that_a_reset_parts_are_never_pooled():
    decay = {"set": {"machine.potentiometers.decay_time": "1 h"}}
    steps = [{"wait": "1 year", "name": "sound"}, {"weights": [-3, 4, 0, -3]}, decay, {"wait": "1 h"}, {"wait": "2 h"}]
    run = tiny(steps)
    row = run.headline()
    assert not {"lasted_s", "waited_s", "mean_accuracy", "worst_accuracy"} & (row.keys() | run.summary.keys())
    assert (row["lasted_s: sound"], row["worst_accuracy: sound"], row["waited_s: memory 2"]) == (None, 1, 3 * 3600)
    assert row["lasted_s: memory 2"] == pytest.approx(3600 * np.log(4 / 0.5), rel=0.01)
    assert row["worst_accuracy: memory 2"] == 0 and set(row) <= set(run.measures(run.setup))
    assert "In “memory 2”" in " ".join(run.report_content().paragraphs)


CURVE = {"retention": [["1 min", "50%"], ["1 day", "10%"]]}


@pytest.mark.parametrize(
    "harmless",
    [
        lambda sim: setattr(sim, "weights", sim.weights.copy()),
        lambda sim: sim.do({"set": {"machine.potentiometers.speed_spread": "5%"}}),
        lambda sim: sim.do({"set": {"machine.response.gain": 4}}),
    ],
    ids=["the same weights", "another setting", "a gain"],
)
def test_a_shaft_that_is_not_moved_keeps_its_age(harmless):
    sim = mark1.Simulator("tiny", overrides={"steps": [], "machine.potentiometers": {"start": WEIGHTS, **CURVE}})
    for _ in range(4):
        sim.wait("6 h")
        harmless(sim)
    assert sim.weights == pytest.approx(0.1 * np.array(WEIGHTS))
    assert sim.result().headline()["waited_s"] == 86_400


def test_setting_a_shaft_writes_the_difference_and_a_new_curve_keeps_the_ages():
    moved = tiny([{"wait": "1 day"}, {"weights": [8, 1, 0, 0]}, {"wait": "1 min"}], **CURVE)
    assert moved.weights[-1][:2] == pytest.approx([4, 0.2 + 0.8 / 2], rel=1e-3)  # the first has changed its sign
    other = {"set": {"machine.potentiometers.retention": [["1 day", "50%"], ["2 days", "25%"]]}}
    assert tiny([{"wait": "1 day"}, other, {"wait": "1 day"}], **CURVE).weights[-1][1] == pytest.approx(2 * 0.1 / 2)
    afresh = tiny([{"wait": "1 day"}, {"reset": "weights"}, {"wait": "1 min"}], **CURVE)
    assert afresh.weights[-1] == pytest.approx(np.array(WEIGHTS) / 2)


def test_downtime_counts_the_tests_that_retraining_on_demand_needs():
    rounds = {"repeat": {"times": 3, "steps": [{"wait": "1 h"}, "test", {"train": {"trials": 2, "if_below": "1%"}}]}}
    summary = mark1.run("tiny", overrides={"steps": [{"train": {"until": "perfect"}}, rounds]}).summary
    assert (summary["retraining_s"], summary["downtime_s"]) == (0, 3 * 2 * 2.5)


def test_a_new_decay_time_acts_from_then_on_and_leaves_the_age_alone():
    steps = [{"wait": "22 h"}, {"set": {"machine.potentiometers.decay_time": "2 h"}}, {"wait": "2 h"}]
    expected = 2 * 0.1 * np.exp(-22 / 11 - 2 / 2)
    assert tiny(steps, decay_time="11 h", **CURVE).weights[-1][1] == pytest.approx(expected)
    first = tiny(steps[:1], decay_time="11 h", **CURVE)
    sim = mark1.Simulator(first, overrides={"machine.potentiometers.decay_time": "2 h"})
    sim.wait("2 h")
    assert sim.weights[1] == pytest.approx(expected)


def test_a_gain_lifts_faded_sums_out_of_the_dead_zone_and_moves_no_shaft():
    run = tiny([{"wait": "1 day"}, "test", {"set": {"machine.response.gain": 10}}, "test"], **CURVE)
    assert [run.summary["steps"][number]["accuracy"] for number in (1, 3)] == [0, 1] and run.accuracy["cards"][-1] == 1
    assert not run.ledger["reset"].any()
