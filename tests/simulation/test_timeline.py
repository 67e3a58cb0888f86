"""Runs of `tiny`, worked by hand.

T fires A-units 0, 2 and 3, and has the code 0. L fires units 1 and 2, and has the code 1.
A card goes up in 2 s, is exposed for 0.5 s, and a correction takes 1 s.
"""

import numpy as np
import pytest

import mark1


def tiny(steps=None, **changes):
    """The run, and its events."""
    events = []
    overrides = {key.replace("__", "."): value for key, value in changes.items()}
    run = mark1.run("tiny", overrides=overrides | ({"steps": steps} if steps else {}), trace=events.append)
    return run, events


def times(events, kind):
    return [event.instant.time_s for event in events if event.kind == kind]


def test_the_whole_timeline():
    run, events = tiny()
    seen = [(event.instant.time_s, event.kind, event.instant.weights.tolist()) for event in events]
    untrained, once, twice = [0, 0, 0, 0], [-1, 0, -1, -1], [-1, 1, 0, -1]
    assert seen[:11] == [
        (0, "step", untrained),
        (0, "change", untrained),
        (2, "expose", untrained),
        (2.5, "read", untrained),  # T sums to 0: undecided
        (2.5, "press", untrained),
        (3.5, "release", once),
        (3.5, "change", once),
        (5.5, "expose", once),
        (6, "read", once),  # L sums to −1: wrong
        (6, "press", once),
        (7, "release", twice),
    ]
    assert times(events, "read")[2:] == [9.5, 12, 14.5, 17]
    assert run.trials["answer"].tolist() == ["(undecided)", "T", "T", "L", "T", "L"]
    assert run.trials["time_s"].tolist() == times(events, "read")
    train, test = run.summary["steps"]
    assert (train["trials"], train["corrections"], train["running_accuracy"]) == (4, 2, 0.5)
    assert (train["ended_by"], train["active_share"]) == ("perfect", 5 / 8)
    assert (test["start_s"], test["accuracy"], run.summary["machine_time_s"]) == (12, 1, 17)
    assert (run.times[0], run.times[-1], run.weights[-1].tolist()) == (0, 17, twice)


def test_each_instant_shows_the_sum_of_its_own_weights():
    instants = [event.instant for event in tiny()[1] if event.instant.sums is not None]
    assert len({float(instant.sums[0]) for instant in instants}) > 2
    assert all(instant.sums[0] == instant.weights[instant.active].sum() for instant in instants)


def test_forced_training_presses_on_every_card():
    run, _ = tiny([{"train": {"passes": 3, "rule": "forced"}}])
    assert (run.weights[-1].tolist(), run.summary["machine_time_s"]) == ([-3, 3, 0, -3], 21)


def test_spontaneous_learning_drives_toward_its_own_answer():
    steps = [{"train": {"passes": 1, "rule": "spontaneous"}}, "test"]
    run, _ = tiny(steps, machine__potentiometers__start=[1, -5, 0, 0])
    assert run.weights[-1].tolist() == [2, -6, 0, 1]  # T is taken for L, and L for T
    assert (run.summary["steps"][1]["accuracy"], run.summary["steps"][1]["matched_accuracy"]) == (0, 1)


def test_gamma_takes_from_the_idle_units_what_it_gives_the_active():
    run, _ = tiny([{"train": {"trials": 1, "system": "gamma"}}])
    assert run.weights[-1].tolist() == [-0.25, 0.75, -0.25, -0.25]


def test_until_right_lets_go_at_the_first_glance_that_is_right():
    run, events = tiny([{"train": {"trials": 1, "pulse": "until-right"}}], machine__response__dead_zone=0.5)
    assert times(events, "glance") == [2.6, 2.7]  # the sum is −0.3, then −0.6
    assert run.weights[-1] == pytest.approx([-0.2, 0, -0.2, -0.2])


def test_until_right_gives_up_at_a_stop():
    changes = {"machine__response__dead_zone": 7, "machine__potentiometers__end_stops": [-2, 2]}
    run, events = tiny([{"train": {"trials": 1, "pulse": "until-right"}}], **changes)
    assert times(events, "release") == [12.5]
    assert (run.weights[-1].tolist(), run.ledger["stops"].tolist()) == ([-2, 0, -2, -2], [8, 0, 8, 8])


def test_until_right_lets_go_of_each_r_unit_apart():
    run, _ = tiny(
        [{"train": {"trials": 1, "pulse": "until-right"}}],
        machine__response={"coding": "one-hot"},
        machine__potentiometers__start=[-0.15, 0, 0.95, 0],
    )
    assert run.weights[-1] == pytest.approx([0.05, 0, 0.45, -0.5])  # after 0.2 s and 0.5 s


def test_the_largest_sum_must_win_by_its_handicap():
    def weights(handicap):
        run, _ = tiny(
            [{"train": {"trials": 1, "handicap": handicap}}],
            machine__response={"decision": "largest"},
            machine__potentiometers__start=[10, 0, 9.5, 0],
        )
        return run.weights[-1].tolist()

    assert weights("4%") == [10, 0, 9.5, 0]
    assert weights("10%") == [11, 0, 8.5, -1]


def test_of_two_rivals_that_tie_the_first_is_driven_down():
    machine = {
        "preset": "ideal",
        "retina": {"rows": 1, "columns": 2},
        "association": {"wiring": "direct"},
        "response": {"decision": "largest", "source_sets": "shared"},
        "potentiometers": {"start": [0, 0, 0.1, 0.1, 0.2, 0]},  # as wipers read them, 0.1 + 0.1 is less than 0.2
    }
    classes = {name: {"bitmap": [cells]} for name, cells in zip("abc", ("XX", "X.", ".X"), strict=True)}
    show = {"show": {"bitmap": ["XX"], "teach": "a"}}
    run = mark1.run({"machine": machine, "cards": {"classes": classes}, "steps": [show]})
    assert run.weights[-1] == pytest.approx([1, 1, -0.9, -0.9, 0.2, 0])


@pytest.mark.parametrize("nothing", ["", "none", None, []])
def test_an_empty_list_of_faults_is_no_fault(nothing):
    assert tiny(faults=nothing)[0].summary["faults"] == 0


def test_a_trainer_who_always_errs_teaches_the_opposite():
    run, _ = tiny(training__trainer_error="100%")
    assert (run.weights[-1].tolist(), run.summary["steps"][1]["accuracy"]) == ([1, -1, 0, 1], 0)


def test_show_set_wait_and_reset():
    show = {"show": {"bitmap": ["X..", "X..", "XXX"], "teach": "L", "pulse": "1.4 s"}}
    decay = {"set": {"machine.potentiometers.decay_time": "8 h"}}
    run, _ = tiny([show, decay, {"wait": "16 h"}, {"reset": "weights"}])
    assert [step["start_s"] for step in run.summary["steps"]] == [0, 3.9, 3.9, 57_603.9]
    assert run.weights[-2] == pytest.approx(np.array([0, 1.4, 1.4, 0]) * np.exp(-2))
    assert run.weights[-1].tolist() == [0, 0, 0, 0]
    assert run.ledger["reset"].tolist() == (-run.weights[-2]).tolist()


def test_rounds_are_timed_from_start_to_start():
    run, _ = tiny([{"repeat": {"times": 3, "every": "1 min", "steps": [{"train": {"for": "8 s"}}, "test"]}}])
    trainings = [step for step in run.summary["steps"] if step["kind"] == "train"]
    assert [(step["start_s"], step["trials"], step["ended_by"]) for step in trainings] == [
        (0, 3, "time"),  # trials begin at 0, 3.5 and 7 s
        (60, 4, "time"),
        (120, 4, "time"),
    ]


def test_a_streak_ends_training():
    (train,) = tiny([{"train": {"until": {"streak": 5}}}])[0].summary["steps"]
    assert (train["trials"], train["ended_by"]) == (7, "streak")


@pytest.mark.parametrize(
    ("fault", "weights"),
    [
        ({"kind": "stuck-motor", "at": "2.75 s"}, [-0.25, 0, -1, -1]),
        ({"kind": "stuck-motor", "at": "2.75 s", "lasts": "0.5 s"}, [-0.5, 0, -1, -1]),
        ({"kind": "reversed-motor", "at": "2.75 s"}, [0.5, 0, -1, -1]),
        ({"kind": "dead-unit", "at": "2.75 s"}, [-0.25, 0, -1, -1]),
        ({"kind": "dead-unit", "at": "2.5 s", "lasts": "1 ms"}, [0, 0, -1, -1]),  # it comes before the reading
        ({"kind": "dead-unit", "at": "1 s", "lasts": "1.5 s"}, [-1, 0, -1, -1]),  # and so does a repair
        ({"kind": "dead-photocell"}, [-1, 0, 0, -1]),
        ({"kind": "stuck-photocell", "units": [3, 6]}, [-1, -1, -1, -1]),
    ],
)
def test_a_fault_in_the_first_trial(fault, weights):
    run, _ = tiny([{"train": {"trials": 1}}], faults=[{"units": [0]} | fault])
    assert run.weights[-1].tolist() == weights


def test_a_part_is_sound_only_when_all_its_faults_are_mended():
    stuck = {"kind": "stuck-motor", "units": [0], "lasts": "0.375 s"}
    run, _ = tiny([{"train": {"trials": 1}}], faults=[stuck | {"at": "2.625 s"}, stuck | {"at": "2.875 s"}])
    assert (run.weights[-1, 0], run.ledger["faults"][0]) == (-0.375, 0.625)
    assert run.faults["repaired_s"].tolist() == [3, 3.25]


@pytest.mark.parametrize(("at", "firing"), [("2.01 s", 0), ("2.1 s", 3)])
def test_a_lamp_that_dims_in_mid_exposure_blinds_only_cells_not_yet_on(at, firing):
    dimming = {"kind": "dim-lamp", "share": "80%", "at": at}
    run, _ = tiny([{"train": {"passes": 1}}], machine__retina__lag="30 ms", faults=[dimming])
    assert run.trials["active"].tolist() == [firing, 0]


def test_a_repair_comes_before_a_fault_on_the_same_tick():
    everything = {"kind": "dead-unit", "count": 4}
    run, events = tiny([{"wait": "3 s"}], faults=[everything | {"at": "2 s"}, everything | {"lasts": "2 s"}])
    assert [event.kind for event in events if event.instant.time_s == 2] == ["repair", "fault"]
    assert run.faults["parts"].tolist() == ["0 1 2 3", "0 1 2 3"]


def test_a_fault_strikes_only_sound_parts():
    run, _ = tiny([{"fault": {"kind": "dead-photocell", "count": 2}}] * 5)
    assert sorted(" ".join(run.faults["parts"]).split()) == list("012345678")


def test_the_handicap_lowers_a_negative_sum_too():
    """T's own sum is -10.2 and its rival's -10.5. Less 10% of its size it is -11.22, and so it is corrected."""
    response = {"decision": "largest", "source_sets": "shared"}
    steps = [{"weights": [-3.4] * 4 + [-3.5] * 4}, {"train": {"trials": 1, "handicap": "10%"}}]
    run, _ = tiny(steps, machine__response=response)
    assert (run.trials["right"].tolist(), run.trials["corrected"].tolist()) == ([1], [1])


def test_a_repeat_with_a_length_has_it_whatever_its_interval():
    for every, starts in (("20 s", [0, 20, 40]), ("25 s", [0, 25, 50]), ("5 min", [0])):
        run, _ = tiny([{"repeat": {"for": "1 min", "every": every, "steps": [{"test": {}}]}}])
        assert [step["start_s"] for step in run.summary["steps"] if step["kind"] == "test"] == starts
        assert run.summary["machine_time_s"] == 60


def test_training_is_skipped_when_the_last_test_was_good_enough():
    run, _ = tiny([{"repeat": {"times": 2, "steps": ["test", {"train": {"until": "perfect", "if_below": "100%"}}]}}])
    _, first, second_test, second = run.summary["steps"]
    assert first["corrections"] and second_test["accuracy"] == 1
    assert second["skipped"] and second["start_s"] == second["end_s"]
    assert not run.twin["distance"].any()
