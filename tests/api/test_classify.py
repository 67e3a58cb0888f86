"""New cards for a stored machine, and the commands that start from a folder of pictures."""

import json
import shutil

import numpy as np
import pytest
from PIL import Image

import mark1
from mark1 import InputError
from tests.cards.showing import light_of, scenario, shown
from tests.readers.drawing import drawn, overlap

FR = {"letters": "FR", "size": 14, "vary": {"shift": 1}}
TRAIN = {"train": {"trials": 300}}


@pytest.fixture(scope="module")
def trained():
    return mark1.run(scenario(FR, [TRAIN]))


def test_sums_are_those_worked_by_hand():
    run = mark1.run("tiny")
    (reading,) = run.classify([[1, 1, 1], [0, 1, 0], [0, 1, 0]])  # the T fires A-units 0, 2 and 3
    assert reading.sums == [run.weights[-1][[0, 2, 3]].sum()] != [0]
    assert (reading.answer, reading.lamps, reading.active_units, reading.note) == ("T", "0", 3, "")


@pytest.mark.parametrize(
    "change",
    [
        {"fault": {"kind": "dead-unit", "share": "40%"}},
        {"fault": {"kind": "dead-photocell", "share": "30%"}},
        {"fault": {"kind": "stuck-photocell", "share": "10%"}},
        {"fault": {"kind": "dim-lamp", "share": "40%"}},
        {"set": {"machine.association.threshold": 1}},
        {"set": {"operator.exposure": "30 ms"}},
    ],
    ids=str,
)
def test_the_stored_machine_answers_as_it_did_in_its_last_step(change, trained, tmp_path):
    events, card = [], shown({"letter": "R", "size": 13})[0]
    run = mark1.run(scenario(FR, [TRAIN, change, {"show": {"letter": "R", "size": 13}}]), trace=events.append)
    last = [event for event in events if event.kind == "read"][-1].instant
    (reading,) = mark1.load(run.save(tmp_path / "run", report=False)).classify(card)
    assert reading.sums == last.sums.tolist() != trained.classify(card)[0].sums
    assert reading.active_units == len(last.active)


def test_an_untrained_machine_and_a_blank_card_give_no_answer(trained):
    (reading,) = mark1.run(scenario(FR)).classify(shown({"letter": "F"}))
    assert (reading.answer, reading.lamps, reading.note) == (None, "?", "undecided")
    assert trained.classify(np.zeros((20, 20)))[0].note.startswith("blank")


def test_arrays_come_in_many_shapes(trained):
    cards = light_of(trained.setup.test_decks[""]) >= 128
    expected = [each.sums for each in trained.classify(cards)]
    assert [each.answer for each in trained.classify(cards)] == ["F", "R"]
    for given in (cards * 1.0, cards * 255, cards.reshape(2, -1), list(cards), (cards * 1).tolist(), cards[..., None]):
        assert [each.sums for each in trained.classify(given)] == expected
    assert [each.sums for each in trained.classify(cards[1].ravel())] == expected[1:]


def test_each_card_of_a_stack_runs_to_1_or_to_255_by_itself(trained):
    f, r = light_of(trained.setup.test_decks[""]) >= 128
    assert [each.answer for each in trained.classify(np.array([f * 1, r * 255]))] == ["F", "R"]


@pytest.mark.parametrize("given", [np.zeros(7), np.full((20, 20), -1), [[1, 0], [1]], None, {"a": 1}, "nothing.png"])
def test_what_is_no_card_is_refused(trained, given):
    with pytest.raises(InputError):
        trained.classify(given)


def test_a_picture_is_made_as_large_as_the_cards_that_were_learned(trained, tmp_path):
    picture = drawn("R", (410, 300), pen=0.2)
    picture.save(tmp_path / "r.png")
    readings = trained.classify([tmp_path / "r.png", picture, np.asarray(picture), np.asarray(picture.convert("RGB"))])
    assert [each.answer for each in readings] == ["R"] * 4 and readings[0].lit.any(axis=1).sum() == 14
    assert all(overlap(each.lit, readings[0].lit) == 1 for each in readings)


def test_a_picture_is_fitted_as_the_runs_own_were(initials):
    run = mark1.run(scenario({"folder": "cards", "fit": "page"}))
    assert (
        np.array([each.lit for each in run.classify("cards")]) == (light_of(run.setup.trial_tasks[0].deck) >= 128)
    ).all()


def test_from_a_folder_of_pictures_to_an_answer(initials, command, tmp_path):
    initials.rename("my: #cards" if "/" in str(tmp_path) else "my #cards")
    (folder,) = tmp_path.iterdir()
    (folder / "F").rename(folder / "[red]$5 to $6 {x}")
    command("new", "work/mine", "--pictures", folder)
    said = command("check", "work/mine.yaml", "--sheet", "sheet.png").stdout
    assert "[red]$5 to $6 {x} = 1" in said and "4 held out" in said and "Note" not in said
    with Image.open("sheet.png") as sheet:
        assert 0.03 < (np.asarray(sheet.convert("L")) == 0).mean() < 0.5
    summary = json.loads(command("run", "work/mine.yaml", "--json", "--no-report", "--out", "run").stdout)
    assert (summary["steps"][1]["accuracy"], summary["steps"][1]["cards"]) == (1, "held-out")
    shutil.rmtree(folder)
    assert mark1.run("run").summary["same_as_original"]
    for figure in "FR":
        drawn(figure, pen=3).save(f"{figure}.jpg")
    readings = json.loads(command("classify", "run", "F.jpg", "R.jpg", "--json").stdout)
    assert [(each["picture"], each["answer"]) for each in readings] == [("F.jpg", "[red]$5 to $6 {x}"), ("R.jpg", "R")]
    assert f"{readings[1]['sums'][0]:+.2f}" in command("classify", "run", "*.JPG").stdout
    with pytest.raises(InputError, match=r'no picture or folder "G\.jpg"'):
        mark1.load("run").classify("G.jpg")


def test_new_refuses_a_folder_that_could_not_be_trained_on(initials, command):
    shutil.rmtree(initials / "R")
    assert "one class" in command("new", "mine", "--pictures", "cards", status=2).stderr
    assert not (initials.parent / "mine.yaml").exists()


def test_a_textbook_run_has_no_camera(command, tmp_path):
    mark1.run({"model": "neuron", "data": {"gate": "and"}}).save(tmp_path / "run", report=False)
    assert "no camera" in command("classify", "run", "a.png", status=2).stderr


def test_a_hundred_flat_cards_that_are_much_alike_are_a_hundred_cards(trained):
    cards = shown({"letter": "F", "size": 14}, 100, {"shift": 0.2}).reshape(100, -1)
    for given in (cards, cards.tolist(), cards / 255):
        assert [each.answer for each in trained.classify(given)] == ["F"] * 100


def test_a_labelled_folder_is_scored_and_its_mistakes_marked(trained, command, tmp_path):
    trained.save(tmp_path / "run", report=False)
    for name, figure in {"F/a": "F", "F/old/b": "F", "F/slip": "R", "R/c": "R", "other/d": "R"}.items():
        (tmp_path / "own" / name).parent.mkdir(parents=True, exist_ok=True)
        drawn(figure, pen=0.2).save(tmp_path / "own" / f"{name}.png")
    said = command("classify", "run", "own").stdout
    assert [line.split()[0] for line in said.splitlines() if "WRONG: it is F" in line] == ["own/F/slip.png"]
    assert "75% right on 4 pictures" in said and "class: 1 picture" in said
    readings = json.loads(command("classify", "run", "own", "--json").stdout)
    assert [each.get("right") for each in readings] == [True, True, False, True, None]
