"""What a tab does besides the console's own work: links, kept work and limits."""

import json
import subprocess
import sys

import numpy as np
import pytest

import mark1
from mark1.api.entry import perform, prepare
from mark1.console import catalogue
from mark1.console.source import Source
from mark1.console.untrusted import untrusted
from mark1.errors import InputError
from mark1.page import links
from mark1.page.portable import portable_text
from mark1.scenario import limits
from tests.cli.calling import called
from tests.console.sessions import frame, weights

STEPS = "\nsteps: [test]"
LARGE = "machine: {association: {units: %d}}\nprobe: {samples: 2}\ncards: {letters: AB}" + STEPS


def taught(tab):
    tab.ask("open_scenario", name="e-vs-x")
    tab.ask("seek", step=0, done=25.0)
    tab.ask("intervene", name="jolt")
    return tab


def test_the_mark_i_starts_without_the_code_for_tables_and_networks():
    listed = json.dumps([["mine", "Mine", "cards: {letters: AB}" + STEPS, False]])
    start = f"import sys, mark1.page.tab as tab; tab.Tab({listed!r}).update(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", start], text=True).split()
    assert {"mark1.simulation", "mark1.readers.tables", "mark1.textbook"} & set(loaded) == {"mark1.simulation"}


def test_a_link_to_a_listed_scenario_names_it_and_the_moment(new_tab):
    lecturer, student = new_tab(), new_tab()
    lecturer.ask("open_scenario", name="e-vs-x")
    lecturer.ask("seek", step=0, done=25.0)
    assert lecturer.ask("link") == {"fragment": "scenario=e-vs-x&at=0:25"}
    student.ask("open_link", fragment="scenario=e-vs-x&at=0:25")
    assert weights(student.session).any()
    assert np.array_equal(weights(student.session), weights(lecturer.session))


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_link_and_a_reload_open_at_the_very_event_with_the_twin(new_tab, by_hand):
    lecturer = taught(new_tab()) if by_hand else new_tab()
    if not by_hand:
        lecturer.ask("open_scenario", name="e-vs-x")
    lecturer.ask("seek", step=0, done=2.0)
    lecturer.ask("twin", on=True)
    lecturer.ask("mistake")
    for _ in range(3):
        student, reloaded = new_tab(), new_tab()
        student.ask("open_link", **lecturer.ask("link"))
        reloaded.ask("reopen", text=lecturer.session.text(), is_work=by_hand)
        assert frame(student.session) == frame(reloaded.session) == frame(lecturer.session)
        lecturer.ask("step", stride="event")


def test_a_link_opens_in_the_middle_of_a_wait_and_at_a_stage_of_the_network(new_tab):
    lecturer = new_tab()
    lecturer.ask("intervene", name="night")
    lecturer.ask("seek", step=0, done=0.37)
    for _ in range(2):
        (student := new_tab()).ask("open_link", **lecturer.ask("link"))
        assert frame(student.session) == frame(lecturer.session)
        lecturer.ask("open_scenario", name="xor-mlp")
        lecturer.ask("step", stride="stage")
    assert lecturer.ask("link")["fragment"].startswith("scenario=xor-mlp")


@pytest.mark.parametrize(
    ("fragment", "refusal"),
    [
        (links.to_text("cards: {letters: AB}" + STEPS)[:-8], "cut off"),
        ("text=%%%é", "cut off"),
        (links.to_text("#" * 30_000_000), "limit of 1 MB"),
        (links.to_text("cards: {folder: /home}" + STEPS), "is a file"),
        (links.to_text(LARGE % 400_000), "limit of 0.25 GB"),
        (links.to_text(LARGE % 20_001), "limit of 20,000"),
        ("scenario=nothing", "no scenario"),
        ("scenario=e-vs-x&at=soon", "not a moment"),
    ],
    ids=lambda value: value[:16],
)
def test_a_bad_link_is_refused_and_changes_nothing(new_tab, fragment, refusal):
    tab = new_tab()
    with pytest.raises(InputError, match=refusal):
        tab.ask("open_link", fragment=fragment)
    assert tab.session.panel.name == "tiny"
    assert limits.MEMORY_BYTES == 2_000_000_000


def test_work_is_given_once_after_each_change_even_if_another_scenario_is_opened_first(new_tab):
    tab = new_tab()
    assert tab.work() is None
    jolted = weights(taught(tab).session)
    tab.ask("open_scenario", name="tiny")
    news = json.loads(tab.work())
    (work,) = news["changed"]
    assert work["about"].startswith("Classes E, X; steps.0.train interrupted after 25; ") and "jolt" in work["about"]
    assert (news["shown"]["worked_on"], tab.work()) == (False, None)
    (reloaded := new_tab()).ask("reopen", text=work["text"], is_work=True)
    assert np.array_equal(weights(reloaded.session), jolted)
    assert json.loads(reloaded.work())["changed"] == []


def test_a_typed_seed_outlasts_a_hand_action(new_tab):
    (tab := new_tab()).ask("open_edited", text="seed: s1234567\n" + tab.ask("source")["text"])
    tab.ask("intervene", name="jolt")
    tab.ask("reopen", text=tab.session.text(), is_work=True)
    assert "seed: s1234567" in tab.ask("source")["text"]
    assert "seed: 0 → s1234567" in tab.session.work().about


def test_an_edit_is_kept_as_it_was_typed(new_tab):
    tab, reopened = new_tab(), new_tab()
    text = tab.ask("source")["text"].replace("threshold: 2", "threshold: 1  # mine")
    tab.ask("open_edited", text=text)
    (work,) = json.loads(tab.work())["changed"]
    assert work["about"] == "Classes T, L; machine.association.threshold: 2 → 1"
    reopened.ask("open_text", text=work["text"])
    assert reopened.ask("source") == {"text": text}


@pytest.mark.parametrize(
    "text",
    [
        "cards: {folder: .}" + STEPS,
        "cards: {dataset: a.npz}" + STEPS,
        "cards: {letters: AB, typeface: [sans, a.ttf]}" + STEPS,
        "cards: {letters: AB}\ndecks: {other: {folder: a}}" + STEPS,
        "cards: {letters: AB}\nmachine: {from: a}" + STEPS,
        "cards: {letters: AB}\nmachine: {potentiometers: {retention: a.csv}}" + STEPS,
        "cards: {letters: AB}\nsteps: [repeat: {times: 2, steps: [show: {images: a.png}]}]",
        "model: neuron\ndata: {table: a.csv}",
    ],
)
def test_untrusted_text_names_no_file(text):
    with pytest.raises(InputError, match=r"^theirs:\d: .* is a file"):
        untrusted(text, "theirs")


def test_untrusted_text_may_name_the_files_of_an_allowed_scenario_in_that_folder(pictures):
    allowed, text = prepare(pictures), pictures.read_text()
    assert untrusted(f"{text}Relative-To: /elsewhere", "ours", allowed).classes == ("F", "O")
    with pytest.raises(InputError, match="is a file"):
        untrusted(text.replace("private-folder", "private-folder/.."), "ours", allowed)


def test_pictures_and_tables_go_in_without_their_names(pictures, tmp_path):
    (tmp_path / "private.csv").write_text("a,b,class\n" + "".join(f"{n / 4},{n % 3},{n % 2}\n" for n in range(12)))
    table = {"model": "mlp", "mlp": {"passes": 5}, "data": {"table": tmp_path / "private.csv", "hold_out": "25%"}}
    for source in (pictures, table):
        text = portable_text(prepare(source))
        assert "private" not in text
        assert perform(untrusted(text, "x")).headline() == mark1.run(source).headline()


def test_a_lecturers_comments_go_in_and_no_file_name_with_them(pictures, tmp_path):
    (plain := tmp_path / "plain.yaml").write_text("# Try 8 units\ncards: {letters: AB}  # two" + STEPS + "\n")
    assert portable_text(*catalogue.load(str(plain))) == plain.read_text()
    commented = "# Ours\n" + pictures.read_text().replace("}}\n", "}}  # look\n")
    text = portable_text(prepare(pictures), Source(commented))
    assert text.startswith("# Ours\n# look\n# machine: {association: {units: 64}}  # look\n")
    assert "private" not in text


COMMENTED = """\
# For the marker: SECRET
title: "# kept"  # SECRET
cards:
  classes:
    T:
      bitmap: |  # SECRET
        ###
        .#.
    # SECRET
    L: {letter: L}
steps: [test]  # SECRET
"""


def test_a_scenarios_comments_reach_the_students_only_when_asked_for(fetched, tmp_path):
    (tmp_path / "task.yaml").write_text(COMMENTED)
    bare = Source(COMMENTED).uncommented()
    assert bare.resolved == Source(COMMENTED).resolved and bare.text.count("\n") == COMMENTED.count("\n") - 2
    for options, count in (([], 0), (["--comments", "--force"], 5)):
        called(tmp_path, "page", "task.yaml", *options)
        html = (tmp_path / "mark1.html").read_text("utf-8").partition('data-archive="')[0]
        assert html.count("SECRET") == count and "# of each step" in html  # as in the built-in worn-machine
