"""`mark1 run`, as a user meets it."""

import json
import signal

import pytest

import mark1


def test_the_main_job(command, tmp_path):
    said = command("run", "e-vs-x").stdout
    folder = tmp_path / "runs" / "e-vs-x-1"
    train, test = mark1.load(folder).summary["steps"]
    for part in ("█", f"{train['corrections']} corrections", f"{100 * test['accuracy']:g}% right on freshly placed"):
        assert part in said
    assert "Machine time: 50 min" in said and "e-vs-x-1" in said
    assert {"run.json", "arrays.npz", "drift.png", "learning.png", "report.html"} <= {f.name for f in folder.iterdir()}


def test_json_is_alone_on_standard_output_and_is_the_python_summary(command):
    done = command(
        "run", "e-vs-x", "--seed=3", "--set=machine.association.units=64", "--json", "--no-report", "--trace"
    )
    assert json.loads(done.stdout) == mark1.run("e-vs-x", 3, {"machine.association.units": 64}).summary


def test_a_run_is_never_written_over_an_earlier_one(command, tmp_path):
    for _ in range(2):
        command("run", "tiny", "--no-report")
    first = tmp_path / "runs" / "tiny-1" / "run.json"
    before = first.read_bytes()
    assert "already exists" in command("run", "e-vs-x", "--out", first.parent, status=2).stderr
    assert first.read_bytes() == before
    assert sorted(path.name for path in (tmp_path / "runs").glob("*/*")) == ["arrays.npz"] * 2 + ["run.json"] * 2


def test_the_trace_shows_a_correction(command):
    lines = [" ".join(line.split()) for line in command("run", "tiny", "--trace", "--no-report").stdout.splitlines()]
    assert "2.500 s press R0 down; motors start from w0 = +0.000, w2 = +0.000, w3 = +0.000" in lines
    assert "3.500 s release w0 = -1.000, w2 = -1.000, w3 = -1.000; now sum -3.000; lamps 0: T" in lines


def test_a_mistyped_name_gets_a_suggestion_and_writes_nothing(command, tmp_path):
    assert 'Did you mean "e-vs-x"?' in command("run", "e-v-x", status=2).stderr
    assert not list(tmp_path.iterdir())


def test_ctrl_c_keeps_what_was_done(tmp_path):
    def interrupt(what, done, total):
        if done > 2000:
            signal.raise_signal(signal.SIGINT)

    usual = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts with it ignored
    try:
        with pytest.raises(mark1.Interrupted) as interruption:
            mark1.run("e-vs-x", overrides={"steps.0.train.trials": 20_000}, progress=interrupt)
    finally:
        signal.signal(signal.SIGINT, usual)
    kept = mark1.load(interruption.value.run.save(tmp_path / "run"))
    (train,) = kept.summary["steps"]
    assert kept.summary["interrupted"] and train["ended_by"] == "interrupted"
    assert "same_as_original" not in mark1.run(tmp_path / "run").summary
    whole = mark1.run("e-vs-x", overrides={"steps": [{"train": {"trials": train["trials"]}}]})
    assert (kept.weights[-1] == whole.weights[-1]).all()


def test_the_list_names_every_scenario(command):
    listed = {row["name"]: row["title"] for row in json.loads(command("list", "--json").stdout)}
    assert listed["e-vs-x"] == "E against X"
    assert all(listed.values())
