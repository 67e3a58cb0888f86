"""The demonstration behind the panel, with no browser: exact rewinds, hand actions, and what is saved."""

import json
import random
import re

import numpy as np
import pytest

import mark1
from mark1.api.entry import prepare
from mark1.console import saving
from mark1.console.constants import MACHINE_SPEEDS as SPEEDS
from mark1.console.perceptron import timeline
from mark1.console.perceptron.panel import INTERVENTIONS
from mark1.console.session import Session
from mark1.errors import InputError
from mark1.results.steps import step_results
from mark1.scenario.faults import KINDS
from tests.console.sessions import do, frame, opened, saved_run, settle, weights

TROUBLED = {
    "seed": 5,
    "machine": {"association": {"units": 48}, "potentiometers": {"decay_time": "2 h", "end_stops": [-4, 4]}},
    "cards": {"letters": "EXT", "vary": {"shift": 1, "noise": "2%"}},
    "steps": [
        {"train": {"trials": 30, "pulse": "until-right"}},
        {"set": {"machine.association.threshold": 1}},
        {"repeat": {"times": 3, "every": "1 h", "steps": [{"train": {"for": "1 min"}}, {"test": {"trials": 7}}]}},
        {"repair": "jolt"},
        {"show": {"letter": "E", "teach": "X"}},
        {"train": {"until": {"streak": 4}, "trials": 40}},
    ],
    "faults": [
        {"kind": "stuck-motor", "about_every": "10 min", "lasts": "20 min"},
        {"kind": "dead-unit", "at": "20 s", "lasts": "9.3 s", "count": 9},
        {"kind": "dim-lamp", "at": "2.2 s", "lasts": "1 min", "share": "20%"},
    ],
}


@pytest.mark.parametrize("speed", [2, 4, len(SPEEDS) - 1])
def test_playing_at_any_speed_ends_where_a_run_does(speed):
    session, run = opened(TROUBLED), mark1.run(TROUBLED)
    do(session, "speed", number=speed)
    do(session, "play")
    settle(session)
    assert run.weights[-1].any()
    assert np.array_equal(weights(session), run.weights[-1])
    assert frame(session)["time"] == run.summary["machine_time_s"]


def test_stepping_back_gives_exactly_the_frames_that_were_shown():
    session = opened(TROUBLED)
    do(session, "twin", on=True)
    shown = [frame(session)]
    while not session.panel.cursor.at_end:
        cursor = session.panel.cursor
        if cursor.task.kind == "wait" and not cursor.beat_over:  # a stride also stops at round times there
            do(session, "step", stride="event")
        else:
            cursor.next_event()
        shown.append(frame(session))
    assert len(shown) > 300
    assert any("stuck" in each["sentence"] for each in shown)
    for expected in reversed(shown[:-1]):
        do(session, "step", stride="event", back=True)
        assert frame(session) == expected


def test_the_paper_machine_is_told_event_by_event():
    session = opened("tiny")
    sentences = []
    for _ in range(4):
        session.panel.cursor.next_event()
        sentences.append(frame(session)["sentence"])
    assert sentences == [  # T lights cells 0 1 2 4 7, which fire A0, A2 and A3
        "Card T goes up in front of the eye.",
        "Card T lights 5 spots in the eye, and through the wires, 3 dials. "
        "The machine is undecided, which counts as wrong.",
        "Wrong: it was undecided, but this is T. The teacher holds the button, and motors turn 3 lit dials toward T.",
        "Wrong: it was undecided, but this is T. Motors turned 3 dials for 1 s, and now it says T.",
    ]
    assert weights(session).tolist() == [-1, 0, -1, -1]


def test_shafts_turn_with_the_wall_clock_and_the_lamps_stay_on_while_the_card_is_changed():
    session = opened("tiny")
    do(session, "play")
    session.panel.tick(2.75)  # the reading is at 2.5 s
    assert weights(session).tolist() == [-0.25, 0, -0.25, -0.25]
    session.panel.tick(1.75)
    assert (frame(session)["time"], frame(session)["answer"], frame(session)["sums"]) == (4.5, 0, [-3])


def test_next_mistake_finds_the_runs_mistakes():
    session, run = opened("e-vs-x"), mark1.run("e-vs-x")
    for time_s in run.trials["time_s"][run.trials["right"] == 0][:5]:
        do(session, "mistake")
        assert frame(session)["time"] == time_s


def test_the_curves_and_the_twin_are_those_of_the_run():
    session, run = opened(TROUBLED), mark1.run(TROUBLED)
    do(session, "seek", step=99, done=0)
    last = session.view()["samples"][-1]
    assert not np.allclose(run.twin["weights"][-1], run.weights[-1])
    assert np.array_equal(twin_weights(session), run.twin["weights"][-1])
    assert last["real"]["scores"] == [run.accuracy["cards"][-1]]
    assert last["twin"]["scores"] == [run.twin["accuracy"]["cards"][-1]]


def twin_weights(session):
    return session.panel.timeline.twin_at(session.panel.cursor.finished_up_to).weights


def random_action(chance):
    return chance.choice(
        [
            {"do": "seek", "step": chance.randrange(14), "done": chance.choice([0.3, 1.0, 3.0, 11.0])},
            {"do": "step", "stride": chance.choice(["event", "trial", "step"]), "back": chance.random() < 0.3},
            {
                "do": "intervene",
                "name": chance.choice([name for name in INTERVENTIONS if name not in ("train", "test")]),
            },
            {"do": "harm", "kind": "stuck-motor", "dial": chance.randrange(48)},
            {"do": "draw", "cells": chance.sample(range(400), 90)},
            {"do": "press", "number": chance.randrange(3), "how": chance.choice(["correct", "force"])},
            {"do": chance.choice(["play", "undo", "undo", "redo", "show", "release"])},
        ]
    )


@pytest.mark.parametrize("seed", range(5, 9))
def test_any_demonstration_is_saved_as_a_scenario_with_the_same_weights(seed):
    chance, session = random.Random(seed), opened(TROUBLED)
    for _ in range(50):
        try:
            session.obey(random_action(chance))
        except InputError as refusal:
            assert "nothing to" in refusal.message or "has come to its end" in refusal.message
        for _ in range(chance.randrange(3)):
            session.panel.tick(chance.uniform(0, 1.5))
        session.view()
    kinds = {task.kind for task in session.panel.setup.tasks if task.added}
    assert kinds and kinds.isdisjoint({"train", "test"})
    do(session, "pause")
    run = saved_run(session)
    assert np.array_equal(weights(session), run.weights[-1])
    assert frame(session)["time"] == run.summary["machine_time_s"]


def test_a_hand_action_leaves_the_past_alone_and_the_rest_of_the_step_still_to_do():
    session = opened("e-vs-x")
    do(session, "seek", step=0, done=300)
    before, untouched = frame(session), session.view()["timeline"]
    do(session, "intervene", name="pull")
    assert frame(session)["sentence"].startswith("60 A-units are pulled out. On this card the machine")
    steps = [(step["kind"], step["length"], step["byHand"]) for step in session.view()["timeline"]]
    assert steps == [("train", 300, False), ("fault", 1, True), ("train", 700, False), ("test", 200, False)]
    do(session, "step", stride="trial", back=True)
    assert all(frame(session)[key] == before[key] for key in ("weights", "light", "dials", "time"))
    do(session, "undo")
    do(session, "put_down")
    assert (frame(settle(session)), session.view()["timeline"]) == (before, untouched)


def test_saving_after_a_rewound_action_gives_the_panels_weights_and_can_keep_the_later_ones():
    session = opened("tiny")
    for done in (3, 1):
        do(session, "seek", step=0, done=done)
        do(session, "intervene", name="jolt")
    jolted = weights(session)
    assert frame(session)["goesOn"]
    assert np.array_equal(saved_run(session).weights[-1], jolted)
    assert saved_run(session, whole=True).summary["faults"] == 2
    do(session, "seek", step=0, done=0)
    assert saved_run(session).summary["faults"] == 2


def test_a_forced_lesson_in_the_middle_of_a_step_is_taken_back_whole():
    session, run = opened("e-vs-x"), mark1.run("e-vs-x")
    do(session, "seek", step=0, done=30)
    do(session, "press", number=0, how="force")
    do(session, "release")
    do(settle(session), "undo")
    do(settle(session), "seek", step=99, done=0)
    assert np.array_equal(weights(session), run.weights[-1])


def test_a_held_button_gives_its_own_length_and_a_tap_one_second():
    session = opened("tiny")
    do(session, "specimen", number=1)  # L, which fires A1 and A2
    do(session, "press", number=1, how="force")
    session.panel.tick(1.4)
    do(session, "release")
    assert weights(session).tolist() == [0, 1.4, 1.4, 0]
    do(session, "press", number=0, how="force")
    do(session, "release")
    assert weights(settle(session)) == pytest.approx([0, 0.4, 0.4, 0])


def test_looking_at_a_card_changes_nothing_and_a_nudge_can_be_taken_back():
    session = opened("e-vs-x")
    do(session, "seek", step=0, done=500)
    before = frame(session)
    do(session, "specimen", number=0)
    centred = frame(session)
    for right in [1] * 15 + [-1] * 15:
        do(session, "nudge", right=right, down=0)
        assert (frame(session)["time"], frame(session)["weights"]) == (before["time"], before["weights"])
    assert frame(session) == centred
    assert "out of sight" not in centred["sentence"]
    for _ in range(4):  # the E is 16 cells high
        do(session, "nudge", right=0, down=1)
    assert "partly out of sight" in frame(session)["sentence"]
    assert centred["answer"] == 0


def test_a_new_wiring_differs_and_undo_brings_back_the_demonstration():
    session = opened("e-vs-x")
    do(session, "seek", step=0, done=50)
    do(session, "intervene", name="jolt")
    wires, jolted = session.view()["layout"]["excitatory"], weights(session)
    do(session, "rewire")
    assert session.view()["layout"]["excitatory"] != wires
    do(session, "undo")
    assert session.view()["layout"]["excitatory"] == wires
    assert np.array_equal(weights(session), jolted)


def test_a_blank_machine_is_examined_on_what_it_was_taught():
    session = opened("tiny")
    do(session, "open_blank", classes=["no", "011"])
    for number, letter in enumerate("OI"):
        do(session, "pick", kind="letter", name=letter)
        do(session, "press", number=number, how="correct")
        do(session, "release")
        settle(session)
    assert [sample["real"]["scores"] for sample in session.view()["samples"]] == [[], [1], [1]]
    run = saved_run(session)
    assert run.classes == ["no", "011"]
    assert np.array_equal(run.weights[-1], weights(session))


def test_a_saved_scenario_finds_its_pictures_from_another_folder(tmp_path):
    from PIL import Image

    (tmp_path / "home").mkdir()
    for name, box in (("a", (5, 5, 35, 15)), ("b", (5, 5, 15, 35))):
        picture = Image.new("L", (40, 40), 255)
        picture.paste(0, box)
        picture.save(tmp_path / "home" / f"{name}.png")
    own = tmp_path / "home" / "own.yaml"
    own.write_text("cards: {classes: {a: {images: a.png}, b: {images: b.png}}}\nsteps: [{train: {trials: 9}}]")
    session = opened(own)
    do(session, "seek", step=0, done=5)
    (tmp_path / "saved.yaml").write_bytes(saving.text_of(session.panel, False).encode())
    assert np.array_equal(mark1.run(tmp_path / "saved.yaml").weights[-1], weights(session))


def test_a_long_run_keeps_few_samples_and_checkpoints_and_still_rewinds_exactly(monkeypatch):
    monkeypatch.setattr(timeline, "CHECKPOINT_BYTES", 30_000)
    long = {"cards": {"letters": "EX"}, "machine": {"association": {"units": 16}}, "training": {"trainer_error": "1%"}}
    session = opened(long | {"steps": [{"train": {"trials": 100_000}}]})
    assert len(session.panel.timeline.samples) < 300
    assert len(session.panel.timeline.checkpoints) < 15
    do(session, "seek", step=0, done=23_456)
    assert np.array_equal(weights(session), mark1.run(long | {"steps": [{"train": {"trials": 23_456}}]}).weights[-1])


def test_a_large_machine_shows_a_sample_of_its_dials_and_its_true_sum():
    large = {
        "cards": {"letters": "EX"},
        "machine": {"association": {"units": 5000}},
        "steps": [{"train": {"trials": 1}}],
    }
    session = opened(large)
    do(session, "step", stride="trial")
    layout = session.view()["layout"]
    assert (len(layout["aUnit"]), layout["potentiometers"], bool(layout["beyond"])) == (512, 5000, True)
    assert frame(session)["sums"] == pytest.approx([mark1.run(large).weights[-1].sum()])


MALFORMED = [
    "",
    "[]",
    "{",
    "[" * 100_000,
    '{"do": "explode"}',
    '{"do": "restore"}',
    '{"do": ["play"]}',
    '{"do": "\\ud800"}',
    '{"do": "play", "self": 1}',
    '{"do": "play", "\\ud800": 1}',
    '{"do": "seek"}',
    '{"do": "seek", "step": -1, "done": 0}',
    '{"do": "seek", "step": 0, "done": NaN}',
    '{"do": "speed", "number": 99}',
    '{"do": "draw", "cells": [9]}',
    '{"do": "draw", "cells": "all"}',
    '{"do": "press", "number": 2}',
    '{"do": "specimen", "number": 2}',
    '{"do": "remove_lesson", "step": 0}',
    '{"do": "harm", "kind": "dead-unit", "dial": 4}',
    '{"do": "pick", "kind": "letter", "name": "two"}',
    '{"do": "pick", "kind": "letter", "name": "\\u732b"}',
    '{"do": "picture", "data": "bm90IGEgcGljdHVyZQ=="}',
    '{"do": "camera", "light": "AAAA", "ink": "dark"}',
    '{"do": "camera", "light": "\\u732b", "ink": "dark"}',
    '{"do": "intervene", "name": "burn"}',
    '{"do": "open_blank", "classes": ["a", "a"]}',
    '{"do": "open_blank", "classes": ["a", "\\ud800"]}',
    '{"do": "open_text", "text": "cards: ["}',
]


def test_a_malformed_message_is_refused_and_changes_nothing():
    session = opened("tiny")
    do(session, "seek", step=0, done=2)
    page = session.connect()
    assert json.loads(page.update())["parts"]["frame"]["time"] == 7
    for message in MALFORMED:
        page.receive(message)
        update = json.loads(page.update())
        assert (list(update), list(update["replies"][0])) == (["replies"], ["id", "error"]), message
    assert page.update() is None


def sentences(session):
    said = []
    while not session.panel.cursor.at_end:
        session.panel.cursor.next_event()
        said.append(frame(session)["sentence"])
    return said


def test_a_night_of_faults_and_their_repairs_are_told_in_words():
    faults = [{"kind": "jolt", "at": at} for at in ("1 h", "2 h")]
    faults.append({"kind": "stuck-motor", "count": 30, "at": "3 h", "lasts": "1 h"})
    assert sentences(opened({"cards": {"letters": "EX"}, "steps": [{"wait": "8 h"}], "faults": faults}))[2:] == [
        "A jolt knocks 512 dials out of place.",
        "30 motors are stuck.",
        "30 motors are freed.",
        "8 h have passed, with 2 jolts, 1 fault and 1 repair. "
        "It went from 0% right to 50%, and began below the “good enough” line of 90%.",
    ]


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_fault_is_shown_and_told(kind):
    steps = [{"fault": {"kind": kind, "share": "50%"}}]
    session = opened({"cards": {"letters": "EX"}, "machine": {"association": {"units": 8}}, "steps": steps})
    sound = frame(session)
    assert ("jolt" if kind == "jolt" else KINDS[kind].broken) in sentences(session)[0]
    assert any(frame(session)[part] != sound[part] for part in ("dials", "cells", "weights", "lamp"))


def test_a_repair_says_what_only_training_can_mend():
    session, said = opened("tiny"), []
    for name in ("jolt", "repair", "train", "repair", "decay-on", "night", "stick", "repair"):
        do(session, "intervene", name=name)
        do(settle(session), "put_down")
        said += [frame(session)["sentence"]] * (name == "repair")
    assert said[0].startswith("No part is broken. The jolt moved the dials") and "train it" in said[0]
    assert said[1] == "No part is broken."
    assert "The dials have drifted" in said[2]


def test_a_slow_run_suggests_going_faster_and_an_end_suggests_what_comes_next():
    def advice_in_play(speed):
        session = opened({"cards": {"letters": "EX", "vary": {"shift": 1}}, "steps": [{"train": {"trials": 300}}]})
        do(session, "speed", number=speed)
        do(session, "seek", step=0, done=3)
        do(session, "play")
        return session.view()["frame"]["advice"]

    assert "Choose a faster one" in advice_in_play(1) and not advice_in_play(3)
    do(session := opened("tiny"), "seek", step=9, done=0)
    assert settle(session).view()["frame"]["advice"]


def test_the_panel_names_a_tests_cards_as_the_run_does():
    do(session := opened("left-or-right"), "seek", step=9, done=0)
    run = mark1.run("left-or-right")
    assert run.summary["steps"][-1]["cards"] == "fresh"
    assert frame(settle(session))["sentence"] == run.setup.tasks[-1].sentence(step_results(run.summary)[-1])


def test_short_strides_stop_early_in_a_wait_and_at_its_fall_below_good_enough():
    session, lasted = opened("overnight"), mark1.run("overnight").summary["steps"][2]["lasted_s"]
    do(session, "seek", step=2, done=0)
    began, stops = frame(session)["time"], []
    for back in [False] * 5 + [True] * 5:
        do(session, "step", stride="trial", back=back)
        stops.append(frame(session)["time"] - began)
        if len(stops) == 4:
            assert "It fell below the “good enough” line of 90%" in frame(session)["sentence"]
    inside = [60, 3600, 6 * 3600, lasted]
    assert stops == pytest.approx([*inside, 16 * 3600, *reversed(inside), 0])


@pytest.mark.parametrize(
    ("name", "preset", "remark"),
    [
        ("e-vs-x", "mark1", "^$"),
        ("e-vs-x", "ideal", "perfect parts"),
        ("e-vs-x", "modern", "more than the real"),
        ("e-vs-x", "photoperceptron", "theory of 1958"),
        ("left-or-right", "mark1", "IBM 704"),
    ],
)
def test_what_is_not_the_mark_i_is_remarked_on(name, preset, remark):
    assert re.search(remark, Session(prepare(name, None, {"machine.preset": preset})).view()["layout"]["remark"])


def test_with_no_teacher_there_is_no_mistake_to_go_to():
    with pytest.raises(InputError, match="no teacher"):
        do(opened("spontaneous"), "mistake")


def test_a_built_in_scenario_finds_its_data_in_the_working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pictures = np.random.default_rng(0).integers(0, 256, (20, 28, 28), np.uint8)
    np.savez("mnist.npz", x_train=pictures, y_train=np.arange(20) % 2)
    session = opened("tiny")
    do(session, "open_scenario", name="kussul-mnist")
    assert session.view()["layout"]["classes"] == ("0", "1")


def test_a_programs_own_actions_and_skipped_training_play_and_can_be_interrupted():
    steps = [{"train": {"trials": 20}}, {"test": {}}, {"train": {"trials": 5, "if_below": "1%"}}]
    simulator = mark1.Simulator("tiny", overrides={"steps": steps})
    simulator.finish()
    for name in "TL":
        simulator.show(name)
        simulator.teach("T")
    simulator.press([1], "2 s")
    run = simulator.result()
    session = opened(run.scenario)
    said = sentences(session)
    assert "Training was skipped, since the last test was good enough." in said
    assert np.array_equal(weights(session), run.weights[-1])
    assert np.array_equal(twin_weights(session), run.weights[-1])
    do(session, "seek", step=3, done=2)
    do(session, "intervene", name="jolt")
    do(settle(session), "seek", step=99, done=0)
    assert np.array_equal(saved_run(session).weights[-1], weights(session))
