"""The demonstration behind the panel, with no browser: exact rewinds, hand actions, and what is saved."""

import random
import time

import numpy as np
import pytest
import yaml

import mark1
from mark1.console import desk as desk_module
from mark1.console import history as history_module
from mark1.console.actions import DEEDS, obey
from mark1.console.desk import Desk
from mark1.console.handouts import scenario_file
from mark1.console.shelf import script_of
from mark1.console.transport import SPEEDS
from mark1.errors import InputError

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
CONTROLS = ("furthest", "moving", "racing")


def do(desk, action, **arguments):
    obey(desk, {"do": action, **arguments})


def settle(desk):
    while desk.transport.look_ahead():
        desk.transport.tick(0.25)
    return desk


def opened(source):
    return settle(Desk(script_of(source)))


def frame(desk):
    return {key: value for key, value in desk.view().frame.items() if key not in CONTROLS}


def weights(desk):
    return desk.head.scene().instant.weights


def saved_run(desk):
    return mark1.run(yaml.safe_load(scenario_file(desk.demonstration())))


@pytest.mark.parametrize("speed", range(2, len(SPEEDS)))
def test_playing_at_any_speed_ends_where_a_run_does(speed):
    desk, run = opened(TROUBLED), mark1.run(TROUBLED)
    do(desk, "speed", number=speed)
    do(desk, "play")
    settle(desk)
    assert run.weights[-1].any()
    assert np.array_equal(weights(desk), run.weights[-1])
    assert frame(desk)["time"] == run.summary["machine_time_s"]


def test_stepping_back_gives_exactly_the_frames_that_were_shown():
    desk = opened(TROUBLED)
    do(desk, "twin", on=True)
    shown = [frame(desk)]
    while not desk.head.at_end:
        desk.head.next_event()
        shown.append(frame(desk))
    assert len(shown) > 300
    assert any("stuck" in each["sentence"] for each in shown)
    for expected in reversed(shown[:-1]):
        do(desk, "step", stride="event", back=True)
        assert frame(desk) == expected


def test_the_paper_machine_is_told_event_by_event():
    desk = opened("tiny")
    sentences = []
    for _ in range(4):
        desk.head.next_event()
        sentences.append(frame(desk)["sentence"])
    assert sentences == [  # T lights cells 0 1 2 4 7, which fire A0, A2 and A3
        "Light falls on T, and the photocells begin to respond.",
        "Card T lights 5 photocells and fires 3 A-units. The machine is undecided.",
        "The button is held: 3 motors drive R0 down, toward T.",
        "Shown T, the machine was undecided. 3 motors ran for 1 s, and now it says T.",
    ]
    assert weights(desk).tolist() == [-1, 0, -1, -1]


def test_shafts_turn_with_the_wall_clock_and_the_lamps_stay_on_while_the_card_is_changed():
    desk = opened("tiny")
    do(desk, "play")
    desk.transport.tick(2.75)  # the reading is at 2.5 s
    assert weights(desk).tolist() == [-0.25, 0, -0.25, -0.25]
    desk.transport.tick(1.75)
    assert (frame(desk)["time"], frame(desk)["answer"], frame(desk)["sums"]) == (4.5, 0, [-3])


def test_next_mistake_finds_the_runs_mistakes():
    desk, run = opened("e-vs-x"), mark1.run("e-vs-x")
    for time_s in run.trials["time_s"][run.trials["right"] == 0][:5]:
        do(desk, "mistake")
        assert frame(desk)["time"] == time_s


def test_the_curves_and_the_twin_are_those_of_the_run():
    desk, run = opened(TROUBLED), mark1.run(TROUBLED)
    do(desk, "seek", step=99, done=0)
    last = desk.view().samples[-1]
    assert not np.allclose(run.twin["weights"][-1], run.weights[-1])
    assert np.array_equal(desk.head.twin(), run.twin["weights"][-1])
    assert last.real.scores == [run.accuracy["cards"][-1]]
    assert last.twin.scores == [run.twin["accuracy"]["cards"][-1]]


def random_action(chance):
    return chance.choice(
        [
            {"do": "seek", "step": chance.randrange(14), "done": chance.choice([0.3, 1.0, 3.0, 11.0])},
            {"do": "step", "stride": chance.choice(["event", "trial", "step"]), "back": chance.random() < 0.3},
            {"do": "deed", "name": chance.choice([name for name in DEEDS if name not in ("train", "test")])},
            {"do": "harm", "kind": "stuck-motor", "dial": chance.randrange(48)},
            {"do": "draw", "cells": chance.sample(range(400), 90)},
            {"do": "press", "number": chance.randrange(3)},
            {"do": chance.choice(["play", "undo", "show", "release"])},
        ]
    )


@pytest.mark.parametrize("seed", range(5, 11))
def test_any_demonstration_is_saved_as_a_scenario_with_the_same_weights(seed, monkeypatch):
    monkeypatch.setattr(desk_module, "TAP_S", seed % 2 * 100)
    chance, desk = random.Random(seed), opened(TROUBLED)
    for _ in range(40):
        try:
            obey(desk, random_action(chance))
        except InputError as refusal:
            assert "nothing to teach" in refusal.message or "no hand action" in refusal.message
        for _ in range(chance.randrange(3)):
            desk.transport.look_ahead()
            desk.transport.tick(chance.uniform(0, 1.5))
        desk.view()
    script = desk.history.script
    assert script.by_hand
    assert {script.setup.tasks[number].kind for number in script.by_hand}.isdisjoint({"train", "test"})
    do(desk, "pause")
    if desk.head.told.place[0] < max(script.by_hand):
        do(settle(desk), "seek", step=99, done=0)
    run = saved_run(desk)
    assert np.array_equal(weights(desk), run.weights[-1])
    assert frame(desk)["time"] == run.summary["machine_time_s"]


def test_a_hand_action_leaves_the_past_alone_and_the_rest_of_the_step_still_to_do():
    desk = opened("e-vs-x")
    do(desk, "seek", step=0, done=300)
    before, untouched = frame(desk), desk.view().timeline
    do(desk, "deed", name="pull")
    assert frame(desk)["sentence"].startswith("60 A-units are pulled out. On this card the machine")
    steps = [(step["kind"], step["length"], step["byHand"]) for step in desk.view().timeline]
    assert steps == [("train", 300, False), ("fault", 1, True), ("train", 700, False), ("test", 200, False)]
    do(desk, "step", stride="trial", back=True)
    assert all(frame(desk)[key] == before[key] for key in ("weights", "light", "dials", "time"))
    do(desk, "undo")
    do(desk, "put_down")
    assert (frame(desk), desk.view().timeline) == (before, untouched)


def test_saving_after_a_rewind_keeps_the_later_hand_actions():
    desk = opened("tiny")
    do(desk, "seek", step=0, done=2)
    do(desk, "deed", name="jolt")
    jolted = weights(desk)
    do(desk, "seek", step=0, done=0)
    assert np.array_equal(saved_run(desk).weights[-1], jolted)


def test_a_held_button_gives_its_own_length_and_a_tap_one_second():
    desk = opened("tiny")
    do(desk, "specimen", number=1)  # L, which fires A1 and A2
    do(desk, "press", number=1)
    time.sleep(desk_module.TAP_S)
    desk.transport.tick(1.4)
    do(desk, "release")
    assert weights(desk).tolist() == [0, 1.4, 1.4, 0]
    do(desk, "press", number=0)
    do(desk, "release")
    assert weights(settle(desk)) == pytest.approx([0, 0.4, 0.4, 0])


def test_looking_at_a_card_changes_nothing_and_a_nudge_can_be_taken_back():
    desk = opened("e-vs-x")
    do(desk, "seek", step=0, done=500)
    before = frame(desk)
    do(desk, "specimen", number=0)
    centred = frame(desk)
    for right in [1] * 15 + [-1] * 15:
        do(desk, "nudge", right=right, down=0)
        assert (frame(desk)["time"], frame(desk)["weights"]) == (before["time"], before["weights"])
    assert frame(desk) == centred
    assert "off the retina" not in centred["sentence"]
    for _ in range(4):  # the E is 16 cells high
        do(desk, "nudge", right=0, down=1)
    assert "partly off the retina" in frame(desk)["sentence"]
    assert centred["answer"] == 0


def test_a_new_wiring_differs_and_undo_brings_back_the_demonstration():
    desk = opened("e-vs-x")
    do(desk, "seek", step=0, done=50)
    do(desk, "deed", name="jolt")
    wires, jolted = desk.view().layout["excitatory"], weights(desk)
    do(desk, "rewire")
    assert desk.view().layout["excitatory"] != wires
    do(desk, "undo")
    assert desk.view().layout["excitatory"] == wires
    assert np.array_equal(weights(desk), jolted)


def test_a_blank_machine_is_examined_on_what_it_was_taught():
    desk = opened("tiny")
    do(desk, "blank", classes=["no", "011"])
    for number, letter in enumerate("OI"):
        do(desk, "pick", kind="letter", name=letter)
        do(desk, "press", number=number)
        do(desk, "release")
        settle(desk)
    assert [sample.real.scores for sample in desk.view().samples] == [[0], [1], [1]]
    run = saved_run(desk)
    assert run.classes == ["no", "011"]
    assert np.array_equal(run.weights[-1], weights(desk))


def test_a_saved_scenario_finds_its_pictures_from_another_folder(tmp_path):
    from PIL import Image

    (tmp_path / "home").mkdir()
    for name, box in (("a", (5, 5, 35, 15)), ("b", (5, 5, 15, 35))):
        picture = Image.new("L", (40, 40), 255)
        picture.paste(0, box)
        picture.save(tmp_path / "home" / f"{name}.png")
    own = tmp_path / "home" / "own.yaml"
    own.write_text("cards: {classes: {a: {images: a.png}, b: {images: b.png}}}\nsteps: [{train: {trials: 9}}]")
    desk = opened(own)
    do(desk, "seek", step=0, done=5)
    (tmp_path / "saved.yaml").write_bytes(scenario_file(desk.demonstration()))
    assert np.array_equal(mark1.run(tmp_path / "saved.yaml").weights[-1], weights(desk))


def test_a_long_run_keeps_few_samples_and_checkpoints_and_still_rewinds_exactly(monkeypatch):
    monkeypatch.setattr(history_module, "CHECKPOINT_BYTES", 30_000)
    long = {"cards": {"letters": "EX"}, "machine": {"association": {"units": 16}}, "training": {"trainer_error": "1%"}}
    desk = opened(long | {"steps": [{"train": {"trials": 100_000}}]})
    assert len(desk.history.samples) < 300
    assert len(desk.history.checkpoints) < 15
    do(desk, "seek", step=0, done=23_456)
    assert np.array_equal(weights(desk), mark1.run(long | {"steps": [{"train": {"trials": 23_456}}]}).weights[-1])


def test_a_large_machine_shows_a_sample_of_its_dials_and_its_true_sum():
    large = {
        "cards": {"letters": "EX"},
        "machine": {"association": {"units": 5000}},
        "steps": [{"train": {"trials": 1}}],
    }
    desk = opened(large)
    do(desk, "step", stride="trial")
    layout = desk.view().layout
    assert (len(layout["aUnit"]), layout["potentiometers"], bool(layout["beyond"])) == (512, 5000, True)
    assert frame(desk)["sums"] == pytest.approx([mark1.run(large).weights[-1].sum()])
