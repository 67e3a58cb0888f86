"""What a test says of its cards follows from what the machine was really shown."""

import shutil

import numpy as np
import pytest

import mark1
from mark1.results.steps import StepResult
from tests.cards.showing import scenario
from tests.readers.drawing import drawn

TRAIN, SMALL = {"train": {"passes": 1}}, {"association": {"units": 32}}
LETTERS, FOLDER = {"letters": "EX"}, {"folder": "cards"}


def last_test(cards, steps, **rest):
    run = mark1.run(scenario(cards, steps, **{"machine": SMALL} | rest))
    step = run.summary["steps"][-1]
    return step["cards"], step["taught"]


def varied(**vary):
    return {"test": {"vary": vary}}


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ([TRAIN, "test"], ("training", 1)),
        ([TRAIN, varied(shift=2)], ("fresh", 1)),
        ([TRAIN, varied(noise="5%")], ("altered", 1)),
        ([TRAIN, varied(shift=[2])], ("altered", 1)),
        ([{"train": {"passes": 1, "vary": {"shift": [2]}}}, varied(shift=[2])], ("training", 1)),
        ([TRAIN, {"test": {"deck": "serif"}}], ("untaught", 0)),
        ([TRAIN, {"test": {"deck": "serif", "vary": {"shift": 1}}}], ("fresh", 0)),
        (["test"], ("untaught", 0)),
        ([TRAIN, {"reset": "weights"}, "test"], ("untaught", 0)),
        ([{"train": {"trials": 1}}, "test"], ("mixed", 0.5)),
        ([{"show": {"letter": "E", "teach": "E"}}, {"show": {"letter": "X"}}, "test"], ("mixed", 0.5)),
        ([{"show": {"letter": "E", "teach": "E"}}, {"test": {"deck": "taught"}}], ("training", 1)),
    ],
    ids=str,
)
def test_letters(steps, expected):
    assert last_test(LETTERS, steps, decks={"serif": {"typeface": "serif"}}) == expected


def test_pictures(initials):
    for figure in "FR":
        (initials.parent / "new" / figure).mkdir(parents=True)
        drawn(figure, (70, 70), 0.5).save(f"new/{figure}/0.png")
    decks = {"noisy": {"vary": {"noise": "5%"}}, "new": {"folder": "new"}, "again": {"folder": "cards", "size": 12}}
    decks["listed"] = {"classes": {name: {"images": f"new/{name}"} for name in "FR"}}

    def on(deck, cards=FOLDER):
        return last_test(cards, [TRAIN, {"test": {"deck": deck}}], decks=decks)

    assert on("") == on("again") == ("training", 1) and on("noisy") == ("altered", 1)
    assert on("new") == on("listed") == on("noisy", FOLDER | {"hold_out": "25%"}) == ("held-out", 0)
    assert on("again", FOLDER | {"hold_out": "25%"}) == ("mixed", 0.75)
    assert last_test(FOLDER, [{"train": {"trials": 4}}, "test"]) == ("mixed", 0.25)
    crossed = mark1.run(scenario(FOLDER, [{"train": {"deck": "new", "passes": 1}}, "test"], decks=decks)).summary
    assert crossed["steps"][1]["cards"] == "untaught" and "same pictures" not in " ".join(crossed["notes"])
    shutil.copy("cards/F/0.png", "new/F/1.png")
    assert on("new") == ("mixed", 1 / 3)


def test_a_machine_that_goes_on_remembers_what_it_was_taught(tmp_path):
    mark1.run(scenario(LETTERS, [TRAIN], machine=SMALL)).save(tmp_path / "run", report=False)
    assert last_test(LETTERS, ["test"], machine={"from": tmp_path / "run"}) == ("training", 1)


def test_a_data_sets_test_part_is_held_out_unless_it_repeats_the_training_part():
    x, y = np.random.default_rng(0).random((12, 8, 8)), np.arange(12) % 2
    for start, expected in ((8, ("held-out", 0)), (4, ("mixed", 0.5))):
        dataset = {"x_train": x[:8], "y_train": y[:8], "x_test": x[start:], "y_test": y[start:]}
        assert last_test({"dataset": dataset}, [TRAIN, "test"]) == expected


def test_the_words_say_how_much_was_taught():
    def words(**cards):
        return StepResult(accuracy=1, count=200, **cards).score()

    assert words(cards="mixed", taught=0.25) == "100% right on 200 cards, 25% of them taught"
    assert "never taught" in words(cards="fresh", taught=0)
    assert words(cards="fresh") == words(cards="fresh", taught=1) == "100% right on 200 freshly placed cards"


def test_trials_name_their_picture(initials):
    steps = [{"train": {"trials": 5, "order": "listed", "vary": {"shift": 1, "copies": 2}}}, {"wait": "1 s"}]
    steps += [{"show": {"letter": "F"}}, {"show": {"images": "cards/R/3.png"}}]
    run = mark1.run(scenario(FOLDER, steps, machine=SMALL))
    names = run.tables()["trials"]["picture"].tolist()
    assert names == [*(f"cards/F/{number}.png" for number in (0, 0, 1, 1, 2)), "", "cards/R/3.png"]
    assert "picture" not in mark1.run("tiny").trials


def test_what_is_taught_by_hand_counts(initials):
    machine = mark1.Simulator({"cards": FOLDER | {"hold_out": "25%"}, "machine": SMALL})
    for name in machine.result().setup.test_decks[""].names[:2]:
        machine.show(name)
    machine.wait("1 s")
    machine.teach("F")
    assert machine.do("test")["taught"] == 0.25

    machine = mark1.Simulator({"cards": LETTERS | {"vary": {"shift": 1}}, "machine": SMALL})
    machine.show("E")
    machine.teach("E")
    assert machine.do("test")["taught"] == 0.5
