"""A scenario that cannot mean what it says is refused, or its run says what happened."""

import _thread

import pytest

import mark1
from mark1.simulation.setup import PerceptronSetup
from tests.cli.calling import called, default_ctrl_c

SHAFTS = "machine.potentiometers"
ROUNDS = {"times": 3, "steps": [{"train": {"trials": 2}}]}  # 5 s with no correction, and 7 s with two
MEANINGLESS = [
    (
        {"steps": [{"repeat": ROUNDS | {"every": "4 s"}}]},
        "every: 4 s is shorter than one round, which takes at least 5 s",
    ),
    ({"cards": {"letters": "T", "size": 3}}, "only the one class"),
    ({f"{SHAFTS}.end_stops": [-30, 30], f"{SHAFTS}.start": 50}, "start: puts a weight at 50"),
    ({f"{SHAFTS}.end_stops": [0, 30], f"{SHAFTS}.start_spread": 1}, "start_spread: puts a weight at -1"),
    ({"training.handicap": "10%"}, "handicap: has no effect"),
    ({"machine.response": {"decision": "largest", "dead_zone": 2}}, "dead_zone: a dead zone has no effect"),
    ({f"{SHAFTS}.decay_spread": "10%"}, "no effect without decay_time"),
    ({"faults": [{"kind": "jolt", "lasts": "1 s"}]}, "nothing to repair"),
]


@pytest.mark.parametrize(("overrides", "message"), MEANINGLESS)
def test_it_is_refused_but_a_run_stored_with_it_opens_and_repeats(tmp_path, monkeypatch, overrides, message):
    overrides = {"steps": [{"train": {"trials": 4}}]} | overrides  # some of these machines could never be perfect
    with pytest.raises(mark1.InputError, match=message):
        mark1.run("tiny", overrides=overrides)
    with monkeypatch.context() as as_before:
        as_before.setattr(PerceptronSetup, "check_meaning", lambda *_: None)
        path = mark1.run("tiny", overrides=overrides).save(tmp_path / "run", report=False)
    assert mark1.run(path).summary["same_as_original"]


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ([{"train": {"trials": 1, "if_below": "90%"}}], "Put a test step before it"),
        ([{"repeat": {"for": "1 h", "steps": ["test"]}}], "needs every too"),
        ([{"repeat": {"for": "1 h", "times": 2, "every": "1 min", "steps": ["test"]}}], "one of times and for"),
    ],
)
def test_a_schedule_that_is_not_whole_is_refused(steps, message):
    with pytest.raises(mark1.InputError, match=message):
        mark1.run("tiny", overrides={"steps": steps})


@pytest.mark.parametrize(
    ("name", "overrides", "note"),
    [
        ("tiny", {"steps": [{"repeat": ROUNDS | {"every": "6.5 s"}}]}, "1 round of a repeat ran over by up to 0.5 s"),
        ("tiny", {"faults": [{"kind": "jolt", "at": "1 h"}], "steps.0.train": {"until": "perfect"}}, "never struck"),
        ("tiny", {"steps": [{"wait": "1 week"}]}, "set decay_time"),
        ("overnight", {f"{SHAFTS}.creep_spread": 0, "steps.2.wait": "3 days"}, r"dead zone (0.5) is our assumption"),
    ],
)
def test_what_only_the_run_can_tell_is_said(name, overrides, note):
    assert note in " ".join(mark1.run(name, overrides=overrides).summary["notes"])
    assert note not in " ".join(mark1.run(name).summary["notes"])


@pytest.mark.parametrize("decay_time", ["8 h", "4 h", "3 h", "1 h"])  # a week of the last three leaves only rounding
@pytest.mark.parametrize(
    ("machine", "limit"),
    [({}, "(0.5)"), ({"machine.response.dead_zone": 0}, "(1.5e-05)"), ({"machine.preset": "modern"}, "(1.5e-05)")],
)
def test_decay_alone_changes_no_sign_and_the_note_names_the_limit_that_hides_that(decay_time, machine, limit):
    steps = [{"train": {"until": "perfect"}}, {"wait": "7 days"}, "test"]
    run = mark1.run("alphabet", overrides={"steps": steps, f"{SHAFTS}.decay_time": decay_time} | machine)
    assert run.headline()["undecided"] == 1
    assert "score 100%" in run.summary["notes"][-1] and limit in run.summary["notes"][-1]


def test_a_memory_that_was_reset_is_not_said_to_be_merely_faint():
    steps = [{"train": {"until": "perfect"}}, {"wait": "16 h"}, {"reset": "weights"}, "test"]
    run = mark1.run("alphabet", overrides={"steps": steps, f"{SHAFTS}.decay_time": "8 h"})
    assert run.headline()["accuracy"] == 0 < run.headline()["accuracy_after"] < 0.8
    assert "would score" not in " ".join(run.summary["notes"])


@pytest.mark.parametrize("study", [mark1.why, lambda name, measure: mark1.sweep(name, measures=[measure])])
def test_a_measure_that_needs_another_step_says_which(study):
    with pytest.raises(mark1.InputError, match="wait step"):
        study("alphabet", measure="lasted_s")


def test_a_fault_step_says_how_many_parts_it_strikes(command):
    printed = command("run", "e-vs-x", "--set", "steps.1={fault: {kind: dead-unit, share: 33%}}").stdout
    run = mark1.run("e-vs-x", overrides={"steps.1": {"fault": {"kind": "dead-unit", "share": "33%"}}})
    assert len(run.faults["parts"][0].split()) == 79 and "79 A-units" in printed


def test_a_round_that_ran_over_shows_in_a_row_of_results():
    run = mark1.run("tiny", overrides={"steps": [{"repeat": ROUNDS | {"every": "6.5 s"}}]})
    assert run.headline()["late_rounds"] == 1


def test_ctrl_c_breaks_off_a_wait_at_its_next_event():
    def interrupt(event):
        if event.kind == "fault" and event.instant.time_s > 3600:
            _thread.interrupt_main()

    overrides = {"steps": [{"wait": "90000 min"}], "faults": [{"kind": "jolt", "about_every": "1 min"}]}
    with default_ctrl_c(), pytest.raises(mark1.Interrupted) as caught:
        mark1.run("tiny", overrides=overrides, trace=interrupt)
    run = caught.value.run
    assert run.summary["interrupted"] and run.times[-1] == run.faults["time_s"][-1] > 3600 > run.faults["time_s"][-2]


@pytest.mark.parametrize("nothing", ["", {}])
def test_a_set_step_can_empty_the_shift(nothing):
    run = mark1.run("tiny", overrides={"steps": [{"set": {"cards.vary.shift": nothing}}, "test"]})
    assert run.summary["steps"][1]["trials"] == 2


NAMED = [
    {"train": {"name": "lesson", "trials": 4}},
    {"wait": "1 h", "name": "night"},
    {"name": "upkeep", "repeat": {"times": 2, "every": "1 min", "steps": [{"test": {"name": "check"}}]}},
]


def test_a_step_is_found_by_its_name():
    changes = {"steps.lesson.train.trials": 2, "steps.night.wait": "2 h", "steps.check.test.trials": 5}
    run = mark1.run("tiny", overrides={"steps": NAMED} | changes | {"steps.upkeep.repeat.times": 3})
    row = run.headline()
    assert (row["trials"], row["waited_s: night"], row["waited_s: upkeep"]) == (2, 7200, 2 * (60 - 12.5))
    assert "after step 2, wait (night)" in str(list(run.figure("receptive", step="night").texts))


@pytest.mark.parametrize(
    ("key", "message"),
    [
        ("steps.3.wait", r"that is a test step\. In a key, steps count from 0.* The wait step is steps\.2\.$"),
        ("steps.mornin.test.trials", 'there is no step "mornin".*Did you mean "morning"'),
        ("steps.train.train.for", '2 steps go by "train"'),
        ("steps.6.wait", "numbers from 0 to 5"),
    ],
)
def test_a_key_that_means_no_step_or_another_kind_is_refused(key, message):
    with pytest.raises(mark1.InputError, match=message):
        mark1.run("overnight", overrides={key: "1 h"})


def test_a_fault_that_can_never_come_is_pointed_out_before_the_run(tmp_path):
    said = called(tmp_path, "check", "tiny", "--set", "faults=[{kind: jolt, at: 200 days}]").stdout
    assert "The jolt at 200 days never comes" in said


@pytest.mark.parametrize("place", ["steps", "faults"])
def test_a_fault_whose_share_is_no_part_is_refused(place):
    def run(share):
        fault = {"kind": "dead-unit", "share": share}
        return mark1.run("tiny", overrides={place: [{"fault": fault} if place == "steps" else fault]})

    assert [run(share).faults["parts"][0].count(" ") for share in ("13%", "50%")] == [0, 1] and run(0)
    with pytest.raises(mark1.InputError, match=rf"{place}\.0.*share"):
        run("12%")


def test_a_number_that_names_one_step_and_counts_another_is_refused():
    scenario = {"cards": {"letters": "EX"}, "steps": [{"wait": "1 h", "name": name} for name in (1, 2, 7)]}
    assert mark1.run(scenario, overrides={"steps.7.wait": "9 h"}).steps[2].length_s == 9 * 3600
    with pytest.raises(mark1.InputError, match="name of one step"):
        mark1.run(scenario, overrides={"steps.1.wait": "9 h"})
    with pytest.raises(mark1.InputError, match="name of step 1"):
        mark1.run(scenario, overrides={"steps.0.name": 3}).figure("histogram", step="3")
