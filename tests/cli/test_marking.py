"""`mark1 export` of what students hand in: everyone gets a row, whatever the others' files do."""

import base64
import csv
import os
import shutil
import signal
import textwrap
from concurrent.futures import BrokenExecutor
from contextlib import closing
from pathlib import Path

import pytest

import mark1
from mark1.cli.export_rows import NOT_REACHED
from mark1.console.homework import marking
from mark1.studies.workers import TimedWorker
from tests.cli.calling import called, default_ctrl_c
from tests.console.sessions import do, opened, weights
from tests.page.conftest import pictures  # noqa: F401

QUICK = "machine: {association: {units: 8}}\ncards: {letters: IO}\nsteps: [{train: {trials: %d}}]\n"
LONG_WAIT = """\
cards: {letters: EX}
steps: [{wait: 1 year}]
faults: [{kind: stuck-motor, about_every: 6 min, lasts: 1 h}]
"""


@pytest.fixture
def here(monkeypatch):
    """Run the files in this process, which is quicker than starting another."""
    monkeypatch.setattr(TimedWorker, "do", lambda self, perform, *arguments: perform(*arguments))


def hand_in(path, student, scenario=QUICK % 4):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"# Student: {student}\n# > {student} says T\n{scenario}")  # as 0.2.0 wrote it
    return path


def marks(folder, *arguments, status=0):
    """The rows that `mark1 export` writes, by the names of their files."""
    said = called(folder, "export", *arguments, status=status).stdout
    with (folder / said.split()[1].rstrip(":")).open(encoding="utf-8-sig", newline="") as table:
        return {Path(row["run"]).name: row for row in csv.DictReader(table)}


def test_every_file_is_run_afresh_and_earlier_output_is_passed_over(tmp_path, here):
    hand_in(tmp_path / "ann.yaml", "Ann")
    hand_in(tmp_path / "bo/bo.yaml", "Bo")
    (tmp_path / "essay.pdf").write_bytes(b"%PDF\0")
    called(tmp_path, "run", "ann.yaml", "--no-report")
    called(tmp_path / "bo", "run", "bo.yaml", "--no-report")
    hand_in(tmp_path / "bo/bo.yaml", "Bo", QUICK % 6)
    first = marks(tmp_path, ".", "--tables")
    assert list(first) == ["ann.yaml", "bo.yaml", "essay.pdf"]
    assert [(row["student"], row["trials"]) for row in first.values()] == [("Ann", "4"), ("Bo", "6"), ("", "")]
    assert marks(tmp_path, ".") == first
    assert f"own output in {Path('bo/runs/bo-1')}" in called(tmp_path, "export", ".").stderr


def test_a_run_that_lies_among_the_files_stands_for_nobody(tmp_path, here):
    mark1.run("tiny").save(tmp_path / "class", report=False)
    hand_in(tmp_path / "class/ann.yaml", "Ann")
    assert list(marks(tmp_path, "class")) == ["ann.yaml"]


def test_a_folder_of_runs_may_hold_their_scenarios_and_an_earlier_export(tmp_path):
    mark1.run("tiny").save(tmp_path / "a", report=False)
    (tmp_path / "a/copy.yaml").write_text(QUICK % 4)
    shutil.copytree(tmp_path / "a", tmp_path / "b")
    for _ in range(2):
        assert list(marks(tmp_path, ".")) == ["a", "b"]
    assert "weights.csv" in called(tmp_path, "export", "a/run.json").stdout


@pytest.mark.skipif(os.name == "nt", reason="making a link needs a privilege on Windows")
def test_a_link_gets_an_error_and_is_never_followed(tmp_path, here):
    outside = hand_in(tmp_path / "private/answers.yaml", "Secret")
    hand_in(tmp_path / "class/ann.yaml", "Ann")
    links = {"file.yaml": outside, "folder": outside.parent, "gone.yaml": tmp_path / "gone", "loop": "loop"}
    for name, target in links.items():
        (tmp_path / "class" / name).symlink_to(target)
    rows = marks(tmp_path, "class")
    assert [name for name, row in rows.items() if "is a link" in row["error"]] == list(links)
    assert rows["ann.yaml"]["student"] == "Ann" and "Secret" not in str(rows)
    assert "is a link" in marks(tmp_path, "class/file.yaml")["file.yaml"]["error"]

    mark1.run("tiny").save(tmp_path / "runs/a", report=False)
    (tmp_path / "runs/b").symlink_to(outside.parent)
    (tmp_path / "runs/c").mkdir()
    (tmp_path / "runs/c/run.json").symlink_to(outside)
    assert ["is a link" in row["error"] for row in marks(tmp_path, "runs").values()] == [False, True, True]
    assert marks(tmp_path, "runs/b")["answers.yaml"]["student"] == "Secret"  # the marker named this folder


def test_a_long_wait_is_stopped_and_the_next_file_is_marked(tmp_path, monkeypatch):
    usual = TimedWorker.do

    def do(worker, perform, scenario, *others):
        worker.seconds = 0.5 if scenario == LONG_WAIT else 600
        return usual(worker, perform, scenario, *others)

    monkeypatch.setattr(TimedWorker, "do", do)
    hand_in(tmp_path / "ann.yaml", "Ann", LONG_WAIT)
    hand_in(tmp_path / "bo.yaml", "Bo")
    ann, bo = marks(tmp_path, ".", "--tables").values()
    assert ann["student"] == "Ann" and "stopped after 0.5 s" in ann["error"]
    assert (bo["trials"], bo["error"]) == ("4", "")
    assert (tmp_path / "exports/runs-1/2-bo-yaml/trials.csv").is_file()


def test_the_rows_go_to_another_folder_if_theirs_fails(tmp_path, here, monkeypatch):
    def marked(scenario, task, name, keep_run, usual=marking.marked):
        (tmp_path / "marks/taken").mkdir(parents=True)
        return usual(scenario, task, name, keep_run)

    monkeypatch.setattr(marking, "marked", marked)
    hand_in(tmp_path / "ann.yaml", "Ann")
    assert marks(tmp_path, "ann.yaml", "--out=marks")["ann.yaml"]["trials"] == "4"


def test_a_worker_that_dies_is_replaced():
    with closing(TimedWorker(600)) as worker:
        with pytest.raises(BrokenExecutor):
            worker.do(os._exit, 1)
        assert worker.do(abs, -2) == 2


def test_neither_a_crash_nor_ctrl_c_loses_the_finished_rows(tmp_path, here, monkeypatch):
    def marked(scenario, task, name, keep_run, usual=marking.marked):
        if name == "bo.yaml":
            raise ZeroDivisionError
        if name == "cy.yaml":
            signal.raise_signal(signal.SIGINT)
        return usual(scenario, task, name, keep_run)

    monkeypatch.setattr(marking, "marked", marked)
    for name in ("ann", "bo", "cy", "di"):
        hand_in(tmp_path / f"{name}.yaml", name)
    with default_ctrl_c():
        ann, bo, cy, di = marks(tmp_path, ".", status=130).values()
    assert ann["trials"] == "4" and "ZeroDivisionError" in bo["error"]
    assert cy["error"] == di["error"] == NOT_REACHED


ANSWER = "=2+2 für Zoë, 猫 😀 \\\n\n# Answer: {}\n" + "a-long-address/" * 9 + " and many words" * 9
POST = {
    "windows-1252": lambda text: text.replace("\n", "\r\n").encode("cp1252", "replace"),
    "utf-16": lambda text: text.encode("utf-16"),
    "wrapped": lambda text: "\n".join(textwrap.fill(line, 76) for line in text.splitlines()).encode(),
    "pasted": lambda text: text.replace("  ", " \xa0").replace("\n", " \n").encode(),
    "mailed": lambda text: f"Dear marker,\n\n{text}\n-- \nSent from a phone\n".encode(),
}


def downloaded(student, text=ANSWER, assignment="lab", edit=("", "")):
    """The file of a student who answers one question beside `tiny`, and leaves another."""
    session = opened("tiny")
    do(session, "open_edited", text="# Zoë’s\n" + do(session, "source")["text"].replace(*edit))
    first = {"question": "1a", "text": text, "time": 1e12, "scenario": do(session, "present_work", tasks=[])["text"]}
    do(session, "intervene", name="jolt")
    answers = [first | {"tasks": ["tiny"]}, {"question": "1b"}, {"question": ""}]
    titled = {"id": assignment, "title": assignment}
    return do(session, "hand_in", student=student, assignment=titled, answers=answers)["text"]


def test_a_file_comes_through_the_post_under_any_name(tmp_path, here):
    text = downloaded("Zoë Ng")
    for name, post in POST.items():
        (tmp_path / f"{name}.txt").write_bytes(post(text))
    rows = marks(tmp_path, ".")
    assert len(rows) == len(POST)
    for name, row in rows.items():
        assert (row["student"], row["1a answer"], row["1b answer"], row["error"]) == ("Zoë Ng", f"'{ANSWER}", "", "")
        assert (row["1a result"], row["1a changes"], row["faults"]) == ("accuracy: 100%", "none", "1")
        assert row["flags"].startswith("The same student also")
        session, data = opened("tiny"), base64.b64encode((tmp_path / name).read_bytes()).decode()
        do(session, "open_file", data=data, name="theirs")
        assert weights(session).any() and do(session, "source")["text"].startswith("# Zoë’s\n")
    (tmp_path / "whole.yaml").write_text(text, encoding="utf-8")
    assert mark1.run(tmp_path / "whole.yaml").summary["faults"] == 1


def test_a_file_of_0_3_0_opens_whole(tmp_path, here):
    (tmp_path / "ann.yaml").write_bytes(Path(__file__).with_name("homework_of_0_3.yaml").read_bytes())
    (row,) = marks(tmp_path, ".").values()
    assert (row["student"], row["1a answer"], row["flags"], row["error"]) == ("Ann", "Two units", "", "")
    assert row["1a changes"] == row["changes"] == "added fault {kind: jolt}"


def test_a_name_is_one_in_any_encoding_and_only_this_assignment_can_be_the_latest(tmp_path, here):
    files = {"a": downloaded("Zoë", "a"), "b": downloaded("Zoe\u0308", "b", "week 2"), "c": downloaded("Bo", "c")}
    for name, text in (files | {"d": QUICK % 4}).items():
        (tmp_path / f"{name}.yaml").write_text(text, encoding="utf-8")
    a, b, c, d = (row["flags"] for row in marks(tmp_path, ".").values())
    assert "b.yaml" in a and "latest" in a and "a.yaml" in b and "latest" not in b and not c and "no student" in d


def test_a_file_of_0_2_0_comes_through_too(tmp_path, here):
    answer = "Zoë says" + " many words" * 20
    for name, post in POST.items():
        if name not in ("pasted", "mailed"):
            (tmp_path / f"{name}.txt").write_bytes(
                post(f"# Student: Zoë\n# > {answer}\n# >\n# > {answer}\n{QUICK % 4}")
            )
    found = {(row["student"], row["answers"], row["trials"]) for row in marks(tmp_path, ".").values()}
    assert found == {("Zoë", f"{answer}\n\n{answer}", "4")}
    (row,) = marks(tmp_path, "wrapped.txt", "--task=e-vs-x").values()
    assert "machine.association.units: 240 → 8" in row["changes"]


def test_the_sheet_says_what_was_changed_and_what_looks_amiss(tmp_path, here, pictures):  # noqa: F811
    whole = downloaded("Fay", "whole")
    files = {
        "ann": downloaded("Ann", "mine", edit=("until: perfect", "trials: 1")),
        "bo": downloaded("Bo", "ours"),
        "cy": downloaded("Cy", "ours"),
        "di": downloaded("Di", "other", assignment="week 2"),
        "ed": downloaded("Ed", "edited").replace("kind: jolt", "kind: dead-unit"),
        "fay": whole[: whole.index("# Scenario") + 12],
        "nosy": f"{pictures.read_text()}relative_to: {pictures.parent.as_posix()}",
    }
    for name, text in files.items():
        (tmp_path / f"{name}.yaml").write_text(text, encoding="utf-8")
    ann, bo, cy, di, ed, fay, nosy = marks(tmp_path, ".").values()
    assert (ann["1a changes"], ann["flags"]) == (
        "steps.0.train.until: perfect → none; steps.0.train.trials: none → 1",
        "",
    )
    assert ann["1a result"] != bo["1a result"] and "added fault {kind: jolt}" in bo["changes"]
    assert "same as those in cy.yaml" in bo["flags"] and "same as those in bo.yaml" in cy["flags"]
    assert (di["1a answer"], di["answers"]) == ("", "1a: other") and "another assignment" in di["flags"]
    assert "changed after the download" in ed["flags"] and ed["changes"] == bo["changes"]
    assert (fay["student"], fay["1a answer"]) == ("Fay", "whole") and "cut short" in fay["error"]
    assert "is a file" in nosy["error"]


@pytest.mark.parametrize("form", ["signed", "binary"])
def test_homework_of_0_2_0_keeps_the_class_that_was_then_positive(tmp_path, here, form):
    text = "model: neuron\ndata: {points: [[0, 1, %s], [1, 0, %s], [1, 1, %s]]}\nneuron: {form: %s, start: "
    text += '{weights: [1, -1], bias: 0}}\n# mark1 console: {"moment": 0, "whole": true, "typed": false%s}\n'
    seen = mark1.run(hand_in(tmp_path / "letters.yaml", "s1", text % ("a", "b", "a", form, "")))  # + came before -
    old = hand_in(tmp_path / "class/old.yaml", "s1", text % ("+", "'-'", "+", form, ""))
    hand_in(tmp_path / "class/new.yaml", "s2", text % ("+", "'-'", "+", form, ', "limit": null'))
    called(tmp_path, "export", "class", "--out", "marks")
    with (tmp_path / "marks/summary.csv").open(encoding="utf-8-sig") as file:
        updates = {row["student"]: int(row["updates"]) for row in csv.DictReader(file)}
    assert updates["s1"] == seen.summary["updates"] != updates["s2"]
    session = opened("tiny")
    do(session, "open_text", text=old.read_text())
    do(session, "open_text", text=session.text())  # saved by this release, and opened again
    assert session.panel.classes == ("+", "-")


def test_a_fault_that_struck_nothing_in_a_demonstration_of_0_3_0_still_strikes_nothing(tmp_path):
    text = QUICK.replace("}}]", "}}, {fault: {kind: dead-unit, share: 1%%}}]") % 4
    session = opened("tiny")
    do(session, "open_text", text=text + '# mark1 console: {"at": [0, 0], "typed": true}\n')
    run = mark1.run(hand_in(tmp_path / "again.yaml", "s1", session.text()))
    assert run.faults["parts"].tolist() == [""]


@pytest.mark.parametrize("kind", ["zip", "tar", "gztar"])
def test_an_archive_is_refused_as_one_to_unpack(tmp_path, kind):
    hand_in(tmp_path / "class/s1.yaml", "s1")
    with pytest.raises(mark1.InputError, match="Unpack"):
        called(tmp_path, "export", shutil.make_archive(tmp_path / "all", kind, tmp_path / "class"))
