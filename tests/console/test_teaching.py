"""Teaching by hand, and keeping what was taught, with no browser."""

import base64
import gc
import io
import weakref
import zipfile
from types import SimpleNamespace

import numpy as np
import pytest

import mark1
from mark1.api.entry import prepare
from mark1.console import saving, server
from mark1.console.autosave import Autosave
from mark1.console.session import UNDONE_OPENINGS, Session
from mark1.errors import InputError
from mark1.scenario.saved import NOTE
from tests.cli.calling import called
from tests.console import drawings
from tests.console.sessions import accuracy, do, frame, opened, saved_run, settle, taught, weights

THREE, FIVE = ["ring", "cross", "tree"], ["ring", "cross", "A", "E", "T"]


@pytest.fixture
def chance():
    return np.random.default_rng(0)


def lessons(session):
    return [lesson["class"] for lesson in session.view()["lessons"]]


@pytest.mark.parametrize("names", [THREE, FIVE])
def test_four_drawings_of_each_class_teach_it(names, chance):
    assert np.mean([accuracy(taught(names, 4, chance), names, chance, each=10) for _ in range(2)]) >= 0.9


def test_forced_teaching_is_still_there_and_fails(chance):
    assert accuracy(taught(THREE, 4, chance, "force"), THREE, chance, each=10) < 0.7


def test_the_hall_sees_the_rehearsal(chance):
    session, said = taught(THREE, 1, chance), set()
    do(session, "take_last_card")
    do(session, "press", number=2)
    while session.tick(0.25):
        said.add(frame(session)["sentence"])
    assert "The teacher rehearses the 4 cards taught so far, each slightly moved." in said


def test_a_dot_that_fires_no_unit_is_said_to_teach_nothing():
    session = opened("tiny")
    do(session, "draw", cells=[8])
    do(session, "press", number=0)
    assert "No motor ran" in frame(settle(session))["sentence"]


def test_the_button_corrects_only_the_r_units_that_are_wrong(chance):
    session = taught(THREE, 2, chance)
    do(session, "take_last_card")  # a tree, whose code is 10
    before, r_unit = weights(session), session.panel.weights()["r_unit"]
    do(session, "press", number=2, how="correct")
    assert "nothing to correct" in frame(settle(session))["sentence"]
    assert np.array_equal(weights(session), before)
    do(session, "press", number=0, how="correct")
    assert set(r_unit[weights(settle(session)) != before]) == {0}


@pytest.mark.parametrize("how", ["correct", "force"])
def test_a_tap_and_a_slow_click_give_the_same_lesson(how):
    def lesson(held):
        session = opened("tiny")
        do(session, "specimen", number=1)
        do(session, "press", number=1, how=how)
        session.panel.tick(held)
        do(session, "release")
        return weights(settle(session)).tolist()

    assert lesson(0) == lesson(0.45) == [0, 1, 1, 0]


def test_a_removed_card_leaves_the_machine_that_was_never_shown_it(chance):
    session = taught(THREE, 1, chance)
    three, first = weights(session), session.view()["lessons"][0]["step"]
    do(session, "draw", cells=drawings.cells("A", chance))
    do(session, "press", number=0)
    assert not np.array_equal(weights(settle(session)), three)
    do(session, "remove_lesson", step=session.view()["lessons"][-1]["step"])
    assert np.array_equal(weights(settle(session)), three)
    for left in ([1, 2], [2], []):
        do(session, "remove_lesson", step=first)
        assert lessons(settle(session)) == left
        assert np.array_equal(saved_run(session).weights[-1], weights(session))
    for _ in range(3):
        do(session, "undo")
    assert np.array_equal(weights(session), three)


def test_undo_goes_back_through_everything_and_redo_returns(chance):
    session = taught(THREE, 10, chance, "correct")
    before = weights(session)
    for name in ("tiny", "e-vs-x"):
        do(session, "open_scenario", name=name)
    undone = []
    while what := session.view()["session"]["undo"]:
        undone.append(what)
        do(session, "undo")
    assert undone[:5] == ['opening "e-vs-x"', 'opening "tiny"', "clearing the card", "the lesson “tree”", "the stroke"]
    assert (len(undone), lessons(session), weights(session).any()) == (63, [], False)
    for _ in undone[2:]:
        do(session, "redo")
    assert np.array_equal(weights(session), before)


def test_undo_lets_go_of_the_oldest_demonstrations():
    session = opened("tiny")
    do(session, "open_blank", classes=["a", "b"])
    oldest = weakref.ref(session.panel.setup)
    for _ in range(UNDONE_OPENINGS + 1):
        do(session, "open_scenario", name="tiny")
    gc.collect()
    assert oldest() is None
    for _ in range(UNDONE_OPENINGS):
        do(session, "undo")
    assert (session.panel.name, session.view()["session"]["undo"]) == ("tiny", None)


@pytest.mark.parametrize("saved", ["with its note", "without it", "as a run"])
def test_a_saved_demonstration_reopens_taught_and_goes_on(saved, chance, tmp_path):
    session = taught(THREE, 2, chance)
    text = saving.text_of(session.panel, whole=False)
    if saved == "as a run":
        again = opened(saved_run(session).save(tmp_path / "run", report=False))
    else:
        again = opened("tiny")
        again.open_text(text if saved == "with its note" else text.partition(NOTE)[0])
    assert np.array_equal(weights(settle(again)), weights(session))
    do(again, "draw", cells=drawings.cells("ring", chance))
    do(again, "press", number=0)
    assert lessons(settle(again)) == [0, 0, 1, 1, 2, 2, 0]
    assert np.array_equal(saved_run(again).weights[-1], weights(again))
    with pytest.raises(InputError, match="come to its end"):
        do(again, "play")


def test_the_whole_text_holds_the_moment_and_what_comes_after():
    session, again = opened("e-vs-x"), opened("tiny")
    do(session, "seek", step=0, done=40)
    do(session, "intervene", name="jolt")
    do(session, "seek", step=2, done=7)
    again.open_text(session.text())
    assert frame(settle(again))["position"] == (2, 7)
    assert again.view()["timeline"] == settle(session).view()["timeline"]
    assert np.array_equal(weights(again), weights(session))


def test_only_work_by_hand_is_kept_and_each_demonstration_has_its_own_file(tmp_path):
    session = opened("tiny")
    autosave = Autosave(session, tmp_path)

    def files_after(action, **arguments):
        do(session, action, **arguments)
        autosave.keep()
        return sorted(mark1.run(file).summary["faults"] for file in tmp_path.iterdir())

    assert files_after("draw", cells=[1]) == []
    assert files_after("intervene", name="jolt") == [1]
    assert files_after("open_scenario", name="tiny") == [1]
    assert files_after("intervene", name="night") == [0, 1]
    for _ in range(2):
        files_after("undo")
    assert files_after("intervene", name="jolt") == [2]
    assert files_after("open_edited", **do(session, "source")) == [2, 2]


def test_earlier_work_is_listed_as_it_is_now_and_can_be_deleted(tmp_path):
    session, other = opened("tiny"), opened("tiny")
    autosaves = [Autosave(each, tmp_path) for each in (session, other)]

    def listed_after(action, on=session, **arguments):
        do(on, action, **arguments)
        for autosave in autosaves:
            autosave.keep()
        return {entry["about"]: entry["key"] for entry in do(session, "earlier")["entries"]}

    def teach(number, on=session):
        do(on, "pick", kind="letter", name="OI"[number])
        return listed_after("press", on, number=number)

    do(session, "open_blank", classes=["o", "i"])
    assert list(teach(0)) == ["Classes o, i; taught 1 card of o"]
    assert listed_after("undo") == {}
    (key,) = listed_after("redo").values()
    for each in (session, other):  # two consoles go on from one file
        do(each, "open_earlier", key=key)
    assert teach(0) == {"Classes o, i; taught 2 cards of o": key}
    assert len(teach(1, other)) == 2
    assert listed_after("intervene", name="night")["Classes o, i; taught 2 cards of o; added wait 16 h"] == key
    assert list(listed_after("delete_earlier", key=key)) == ["Classes o, i; taught 1 card of o and 1 card of i"]
    with pytest.raises(InputError, match="no longer kept"):
        do(session, "delete_earlier", key=f"../{tmp_path.name}/{next(tmp_path.iterdir()).name}")


def test_a_folder_that_cannot_be_written_is_reported(tmp_path):
    (tmp_path / "file").touch()
    session = opened("tiny")
    autosave = Autosave(session, tmp_path / "file" / "kept")
    do(session, "intervene", name="jolt")
    autosave.keep()
    assert "Your work is not being kept" in session.connect().update()
    with pytest.raises(InputError, match="could not be kept"):
        autosave.finish()


def test_work_that_could_not_be_written_goes_with_the_next_change_to_any_demonstration(tmp_path):
    (obstacle := tmp_path / "kept").touch()
    session = opened("tiny")
    autosave = Autosave(session, tmp_path / "kept")
    do(session, "intervene", name="jolt")
    autosave.keep()
    obstacle.unlink()
    do(session, "open_scenario", name="tiny")
    do(session, "intervene", name="night")
    autosave.keep()
    assert sorted(mark1.run(file).summary["faults"] for file in (tmp_path / "kept").iterdir()) == [0, 1]
    assert "being kept again" in session.connect().update()


def test_work_that_could_not_be_written_is_written_when_the_console_stops(tmp_path, monkeypatch):
    def web_server(session, autosave, port, guides):
        def run(listeners):
            (obstacle := tmp_path / "kept").touch()
            do(settle(session), "intervene", name="jolt")
            autosave.keep()
            obstacle.unlink()
            raise KeyboardInterrupt

        return SimpleNamespace(run=run)

    monkeypatch.setattr(server, "web_server", web_server)
    called(tmp_path, "console", "tiny", "--port=0", "--no-browser", "--keep=kept")
    assert [mark1.run(file).summary["faults"] for file in (tmp_path / "kept").iterdir()] == [1]


def test_a_blank_machine_saves_as_a_run_with_its_report(chance, tmp_path):
    session = taught(THREE, 1, chance)
    with zipfile.ZipFile(io.BytesIO(base64.b64decode(do(session, "handout", kind="run")["data"]))) as archive:
        archive.extractall(tmp_path)
    assert (tmp_path / "by-hand-demonstration" / "report.html").is_file()
    assert np.array_equal(mark1.load(tmp_path / "by-hand-demonstration").weights[-1], weights(session))


@pytest.mark.parametrize(("ink", "paper", "stroke"), [("dark", 150, -70), ("light", 40, 90), ("dark", 230, -35)])
def test_the_camera_finds_ink_on_unevenly_lit_paper(ink, paper, stroke, chance):
    session, card = Session(prepare("e-vs-x")), np.isin(np.arange(400), drawings.cells("E", chance))
    bare = paper + np.tile(np.linspace(-20, 20, 20), 20) + chance.normal(0, 2, 400)
    for light, lit in ((bare + stroke * card, card), (bare, card & False)):
        do(session, "camera", light=base64.b64encode(light.clip(0, 255).astype(np.uint8)).decode(), ink=ink)
        assert np.array_equal(session.panel.card.cells.ravel(), lit)
