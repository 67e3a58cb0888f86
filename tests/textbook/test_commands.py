"""The textbook's models through the same commands and stored runs as the Mark I."""

import csv
import json
import signal
import subprocess
import sys

import pytest

import mark1
from tests.cli.calling import called, default_ctrl_c

TABLE = "$a$,<b>,kind\n1,2,=1+1\n2,1,=1+1\n4,5,$5 to $6\n5,4.5,$5 to $6\n"


@pytest.mark.parametrize("model", ["neuron", "mlp"])
def test_a_run_opens_and_repeats_without_its_table(tmp_path, model):
    (own := tmp_path / "own").mkdir()
    (own / "t.csv").write_text(TABLE)
    (own / "s.yaml").write_text(f"title: <b>[red]\nmodel: {model}\ndata: {{table: t.csv, label_column: Kind}}\n")
    assert "Class =1+1 (positive): 2 examples" in called(tmp_path, "check", "own/s.yaml").stdout
    first = json.loads(called(tmp_path, "run", "own/s.yaml", "--out", "first", "--json").stdout)
    (own / "t.csv").unlink()
    assert first["accuracy"] == 1 and "<b>" not in (tmp_path / "first" / "report.html").read_text(encoding="utf-8")

    assert mark1.run(tmp_path / "first").summary == first | {"same_as_original": True}
    assert mark1.run(tmp_path / "first", overrides={f"{model}.passes": 1}).summary["passes"] == 1
    run = mark1.load(tmp_path / "first")
    assert run.predict([[0, 0], [6, 6]]).tolist() == ["=1+1", "$5 to $6"]
    with (run.export(tmp_path / "tables") / "predictions.csv").open(encoding="utf-8-sig") as file:
        row = next(csv.DictReader(file))
    assert (row["answer"], float(row["input: <b>"])) == ("'=1+1", 2)


def test_the_cycle_is_printed_step_by_step(tmp_path):
    said = called(tmp_path, "run", "xor", "--no-report", "--trace").stdout
    lines = [" ".join(line.split()) for line in said.splitlines()]
    assert "4 1 (1, 1) 0 3 (0, 0) 0" in lines
    assert "pass 1, example 4 (1, 1) is 0: sum 3, so w = (0, 0), b = 0" in lines
    assert "The classes are not separable: no line parts them." in lines


def test_three_classes_are_refused_with_the_way_to_choose_two(tmp_path):
    (tmp_path / "t.csv").write_text("x,kind\n1,a\n2,b\n3,c\n")
    (tmp_path / "s.yaml").write_text("model: neuron\ndata: {table: t.csv}\n")
    with pytest.raises(mark1.InputError, match=r"^s\.yaml:2: .*only: \[a, b\]"):
        called(tmp_path, "run", "s.yaml")
    assert not (tmp_path / "runs").exists()
    assert mark1.run(tmp_path / "s.yaml", overrides={"data.only": ["a", "b"]}).summary["examples"] == 2


@pytest.mark.parametrize(
    ("name", "overrides", "said"),
    [
        ("and-gate", {"mlp.hidden": 2}, 'no setting "mlp"'),
        ("and-gate", {"data.label_column": "a"}, "belongs to a table"),
        ("and-gate", {"data.table": "t.csv"}, "has both gate and table"),
        ("and-gate", {"data": {"table": "absent.csv"}}, "absent.csv cannot be read"),
        ("and-gate", {"data": {"curve": "sine"}}, "is for model: mlp"),
        ("and-gate", {"data.gate": "011"}, "not a truth table"),
        ("and-gate", {"data": {"points": [[1, 2, "a"], [1, "b"]]}}, "has 1 coordinates"),
        ("and-gate", {"data": {"points": [[1, "a"], [2, "a"]]}}, "Two classes are needed"),
        ("and-gate", {"data": {"points": [[1, "a"], [2, "b"]], "names": ["x"]}}, "needs a name for each"),
        ("and-gate", {"data.hold_out": "1%"}, "keeps none"),
        ("and-gate", {"neuron.start": [1, 2, 3]}, "has 3 weights"),
        ("and-gate", {"neuron.rate": 0}, "too small"),
        ("and-gate", {"model": ""}, "Add model: neuron"),
        ("convergence", {"data.generated.points": 1e9}, "past the limit"),
        ("xor-mlp", {"mlp.hidden": [10**5, 10**5]}, "past the memory limit"),
        ("xor-mlp", {"compare.widths": 10**6}, "past the memory limit"),
        ("xor-mlp", {"mlp.start": [{"weights": [[1, 1]], "biases": 0}] * 2}, "needs 4 rows of 2 weights and 4 biases"),
        ("approximation", {"mlp.method": "gradient-descent", "mlp.rate": 50}, "mlp.rate: the weights grew without end"),
    ],
)
def test_a_bad_scenario_is_refused(name, overrides, said):
    with pytest.raises(mark1.InputError, match=said):
        mark1.run(name, overrides=overrides)


@pytest.mark.parametrize("name", ["and-gate", "convergence", "xor-mlp"])
def test_the_resolved_scenario_runs_the_same(name):
    run = mark1.run(name)
    assert mark1.run(run.scenario).summary == run.summary


@pytest.mark.parametrize("name", ["and-gate", "xor-mlp"])
def test_ctrl_c_keeps_what_was_done(name):
    def interrupt(what, done, total):
        if done == 3:
            signal.raise_signal(signal.SIGINT)

    with default_ctrl_c(), pytest.raises(mark1.Interrupted) as interruption:
        mark1.run(name, progress=interrupt)
    assert [interruption.value.run.summary[key] for key in ("passes", "ended_by")] == [3, "interrupted"]


def test_a_run_of_the_mark_i_loads_none_of_this(tmp_path):
    arguments = [sys.executable, "-v", "-m", "mark1", "run", "e-vs-x", "--no-report"]
    said = subprocess.run(arguments, cwd=tmp_path, capture_output=True, check=True).stderr
    assert b"import 'mark1.simulation.simulation'" in said
    assert b"import 'mark1.textbook" not in said and b"import 'mark1.textbook.scenario" not in said


@pytest.mark.parametrize("model", ["neuron", "mlp"])
def test_an_accuracy_stands_beside_that_of_the_commonest_class(tmp_path, model):
    rows = [f"{n % 2},{'ill' if n < 4 else 'well'}" for n in range(100)]  # the input tells nothing
    (tmp_path / "t.csv").write_text("\n".join(["x,state", *rows]))
    (tmp_path / "s.yaml").write_text(f"model: {model}\ndata: {{table: t.csv, hold_out: 25%}}\n")
    said = " ".join(called(tmp_path, "run", "s.yaml", "--no-report").stdout.split())
    assert '2 classes in column "state"' in said
    assert '96% right on 25 held-out examples (95% interval 80% to 99%); always answering "well" scores 96%.' in said
    assert 'no better than always answering "well"' in said
