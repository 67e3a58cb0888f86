import csv
import json
import os
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
from PIL import Image
from scipy import stats

import mark1
from mark1.studies.sweep import entry
from tests.cli.calling import called, default_ctrl_c

UNITS, RULE = "machine.association.units", "training.rule"
SHORT = {"steps.0.train.trials": 40}
OVER = {UNITS: [16, 64], RULE: ["forced", "error-correction"]}
ARGUMENTS = ("e-vs-x", f"--over={UNITS}=16,64", f"--over={RULE}=forced, error-correction", "--seeds=3")
ARGUMENTS += ("--set=steps.0.train.trials=40",)


def small(over=OVER, seeds=3, **options):
    return mark1.sweep("e-vs-x", over, seeds, **{"overrides": SHORT, "jobs": 1, "report": False} | options)


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reference")
    return small(out=folder), folder


@pytest.fixture
def performed(monkeypatch):
    """The seeds of the runs that are really done."""
    seeds, perform = [], entry.perform
    monkeypatch.setattr(entry, "perform", lambda job: seeds.append(job.seed) or perform(job))
    return seeds


def test_each_row_is_the_run_that_it_names(reference):
    rows = reference[0].rows
    places = [(units, rule, seed) for units in OVER[UNITS] for rule in OVER[RULE] for seed in (1960, 1961, 1962)]
    assert [(row[UNITS], row[RULE], row["seed"]) for row in rows] == places
    for row in rows:
        alone = mark1.run("e-vs-x", row["seed"], SHORT | {key: row[key] for key in OVER})
        assert alone.headline().items() <= row.items()
    assert len({row["accuracy"] for row in rows}) > 6


def test_means_and_intervals_are_students(reference):
    done, folder = reference
    values = done.table["accuracy"][:3]
    low, high = stats.t.interval(0.95, 2, np.mean(values), stats.sem(values))
    first = read(folder / "means.csv")[0]
    assert (first[UNITS], first[RULE], first["measure"], first["count"]) == ("16", "forced", "accuracy", "3")
    assert [float(first[key]) for key in ("mean", "low", "high")] == pytest.approx([np.mean(values), low, min(high, 1)])


def test_a_words_mean_is_its_share_of_the_runs():
    done = mark1.sweep("parity", {"machine.association.window": [12, None]}, 2, jobs=1)
    assert [own["verdict = impossible"].mean for _, own in done.summaries] == [1, 0]
    difference = done.contrasts[1]["verdict = impossible"]
    assert difference.mean == -1 and difference.high > 0  # two seeds prove nothing


def test_the_command_on_two_processes_gives_the_same_files(command, tmp_path, reference):
    printed = command("sweep", *ARGUMENTS, "--jobs=2", "--out=two").stdout
    for name in ("sweep.csv", "means.csv", "differences.csv"):
        assert (tmp_path / "two" / name).read_bytes() == (reference[1] / name).read_bytes()
    assert np.asarray(Image.open(tmp_path / "two/sweep.png")).std() > 5
    assert "Over 3 seeds, the mean accuracy ran from" in printed


@pytest.mark.skipif(os.name == "nt" and "WINEPREFIX" in os.environ, reason="Dask does not start under Wine")
def test_a_dask_cluster_gives_the_same_table(command, tmp_path, reference):
    from distributed import Client, LocalCluster

    settings = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard": False}}
    with LocalCluster(n_workers=2, threads_per_worker=1, **settings) as cluster, Client(cluster) as client:
        command(
            "sweep", *ARGUMENTS, "--scheduler", cluster.scheduler_address, "--out=far", "--keep-runs", "--no-report"
        )
        done = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert len(done) == 2
    assert all(done.values())
    assert (tmp_path / "far/sweep.csv").read_bytes() == (reference[1] / "sweep.csv").read_bytes()
    assert len(list((tmp_path / "far/runs").iterdir())) == 12


def test_an_interrupted_sweep_keeps_its_runs_and_resumes(tmp_path, reference, performed):
    def stop_after_five(what, done, total):
        if (what, done) == ("running", 5):
            raise KeyboardInterrupt

    with pytest.raises(mark1.InterruptedSweep) as stop:
        small(out=tmp_path, progress=stop_after_five)
    assert len(stop.value.sweep) == len(read(tmp_path / "sweep.csv")) == 5
    journal = tmp_path / "finished.jsonl"
    journal.write_bytes(journal.read_bytes()[:-20])  # as a power cut might leave it
    small(out=tmp_path)
    assert len(performed) == 5 + 8
    assert (tmp_path / "sweep.csv").read_bytes() == (reference[1] / "sweep.csv").read_bytes()


@pytest.mark.skipif(os.name == "nt", reason="sends POSIX signals")
@pytest.mark.parametrize(
    ("send", "name"), [("killpg", "SIGINT"), ("killpg", "SIGHUP"), ("kill", "SIGTERM"), ("kill", "SIGKILL")]
)
def test_however_a_sweep_is_ended_its_workers_end_and_its_runs_are_kept(tmp_path, send, name):
    arguments = [sys.executable, "-m", "mark1", "sweep", "tiny", "--seeds=20000", "--jobs=2", "--out=o"]
    options = {"cwd": tmp_path, "stderr": subprocess.PIPE, "text": True, "start_new_session": True}
    options["preexec_fn"] = lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)  # even under nohup
    with default_ctrl_c(), subprocess.Popen(arguments, **options) as sweep:
        try:
            journal = tmp_path / "o/finished.jsonl"
            while sweep.poll() is None and not (journal.exists() and journal.read_text().count("\n") > 20):
                time.sleep(0.05)
            getattr(os, send)(sweep.pid, getattr(signal, name))
            said = sweep.communicate(timeout=60)[1]  # which waits for the workers too, since they share the pipe
        finally:
            sweep.kill()
    if name == "SIGKILL":  # its lock is gone, so the folder is judged by what it holds
        with pytest.raises(mark1.InputError, match="holds a different sweep"):
            small(out=tmp_path / "o")
        return
    assert sweep.returncode == 130 and "Traceback" not in said and "Warning" not in said
    assert f"with {len(read(tmp_path / 'o/sweep.csv'))} of 20,000 runs kept" in said


@pytest.mark.skipif(os.name == "nt", reason="only on POSIX does a new process inherit an ignored signal")
def test_ctrl_c_does_not_reach_a_worker_that_is_still_starting(command, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import signal, sys\n"
        "if 'popen_loky' in ' '.join(sys.orig_argv):\n"
        "    open('struck', 'w').close()\n"
        "    signal.raise_signal(signal.SIGINT)\n"
        "else:\n"
        "    signal.signal(signal.SIGINT, signal.default_int_handler)\n"
    )
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path])}
    done = command("sweep", "tiny", "--seeds", 2, "--jobs", 2, "--no-report", "--json", env=environment)
    assert (tmp_path / "struck").exists() and len(json.loads(done.stdout)) == 2


def test_a_sweep_can_grow_but_never_replaces_another(tmp_path, performed):
    small({UNITS: [16]}, 2, out=tmp_path)
    assert len(small({UNITS: [32, 16]}, 3, out=tmp_path)) == len(performed) == 6
    before = (tmp_path / "sweep.csv").read_bytes()
    for over, seeds, overrides in ({UNITS: [16]}, 3, SHORT), ({UNITS: [32, 16]}, 2, SHORT), ({UNITS: [32, 16]}, 3, {}):
        with pytest.raises(mark1.InputError, match="holds a different sweep"):
            small(over, seeds, overrides=overrides, out=tmp_path)
    assert (tmp_path / "sweep.csv").read_bytes() == before


def test_a_resumed_sweep_can_add_a_seed_before_the_others(tmp_path, performed):
    small({UNITS: [16]}, [5, 6], out=tmp_path)
    assert small({UNITS: [16]}, [4, 5, 6], out=tmp_path).table["seed"] == [4, 5, 6]
    assert len(performed) == 3


def test_a_folder_of_other_files_is_left_alone(tmp_path):
    (tmp_path / "sweep.csv").write_text("mine")
    with pytest.raises(mark1.InputError, match="not an empty folder"):
        small(out=tmp_path)
    assert (tmp_path / "sweep.csv").read_text() == "mine"


def test_files_are_found_beside_the_scenario_and_a_changed_one_stops_a_resume(tmp_path):
    pictures = np.random.default_rng(0).integers(0, 256, (8, 20, 20), np.uint8)
    np.savez(tmp_path / "set.npz", x_train=pictures, y_train=np.arange(8) % 2)
    (tmp_path / "own.yaml").write_text("cards: {dataset: set.npz}\nsteps: [{train: {passes: 2}}, test]")
    done = mark1.sweep(tmp_path / "own.yaml", seeds=2, jobs=1, out=tmp_path / "out", keep_runs=True, report=False)
    assert [mark1.load(path).summary["title"] for path in done.runs] == ["own", "own"]
    np.savez(tmp_path / "set.npz", x_train=pictures[::-1], y_train=np.arange(8) % 2)
    with pytest.raises(mark1.InputError, match="holds a different sweep"):
        mark1.sweep(tmp_path / "own.yaml", seeds=2, jobs=1, out=tmp_path / "out")


def test_a_data_set_in_memory_is_swept_and_reported(tmp_path):
    data = {"x_train": np.random.default_rng(0).integers(0, 256, (600, 20, 20)), "y_train": np.arange(600) % 2}
    scenario = {"cards": {}, "steps": [{"train": {"passes": 1}}]}
    done = mark1.sweep(scenario, {UNITS: [8, 16]}, 1, overrides={"cards.dataset": data}, jobs=1, out=tmp_path)
    assert done.table["trials"] == [600, 600] and (tmp_path / "report.html").stat().st_size < 500_000


def test_editing_the_file_in_mid_sweep_changes_nothing(tmp_path):
    path, text = tmp_path / "own.yaml", "cards: {letters: EX}\nsteps: [{train: {trials: %d}}]"
    path.write_text(text % 5)
    done = mark1.sweep(path, seeds=3, jobs=1, progress=lambda what, *_: what == "running" and path.write_text(text % 9))
    assert done.table["trials"] == [5, 5, 5]


def test_whole_runs_are_kept_on_request_even_afterwards(tmp_path):
    over = {"cards.vary.shift.x": [[-1, 0], [1, 0]]}  # alike in a file's name
    assert small(over, 1, out=tmp_path).runs == []
    kept = [mark1.load(path) for path in small(over, 1, out=tmp_path, keep_runs=True).runs]
    assert [run.scenario["cards"]["vary"]["shift"]["x"] for run in kept] == [[-1, 0], [0, 1]]
    assert kept[0].record.name == "e-vs-x"
    again = mark1.sweep(small(over, 1, out=tmp_path, keep_runs=True).runs[0], seeds=1, jobs=1)
    assert again.table["accuracy"] == [kept[0].headline()["accuracy"]]


@pytest.mark.parametrize(
    ("over", "options", "message"),
    [
        ({UNITS: [16, 32, "many"]}, {}, r'"many" is not a number.*With machine.association.units=many'),
        ({RULE: ["error-correction", "forced"], "training.pulse": ["until-right"]}, {}, "needs error correction"),
        ({"machine.association.unit": [1]}, {}, 'Did you mean "units"'),
        ({"cards.vary.noise": ["10%", 0.1]}, {}, "the same scenario"),
        ({UNITS: 16}, {}, "expected a list"),
        ({UNITS: []}, {}, "no values"),
        ({UNITS: [16], "machine": [{}]}, {}, "would replace"),
        ({UNITS: range(1, 1000)}, {"seeds": 1000}, "999,000"),
        ({}, {"seeds": 0}, "from 1 to"),
        ({}, {"seeds": [1, 1]}, "given twice"),
        ({}, {"seeds": [0.5]}, "not a whole number"),
        ({}, {"measures": [lambda run: 1]}, "needs a name of its own"),
        ({}, {"measures": {"seed": len}}, 'already has a column "seed"'),
        ({}, {"measures": {"mine": 3}}, "not a function"),
        ({}, {"jobs": 0}, "not a number of processes"),
    ],
)
def test_a_bad_sweep_is_refused_before_anything_runs(tmp_path, performed, over, options, message):
    with pytest.raises(mark1.InputError, match=message):
        small(over, out=tmp_path / "out", **options)
    assert performed == []
    assert not (tmp_path / "out").exists()


OWN_RULE = {"train": {"trials": 4, "rule": "forced"}}
DECAY = "machine.potentiometers.decay_time"


@pytest.mark.parametrize(
    ("key", "values", "changes"),
    [
        (RULE, ["forced", "spontaneous"], {"steps": [OWN_RULE, "test", {"repeat": {"times": 2, "steps": [OWN_RULE]}}]}),
        ("training.pulse", ["1 s", "2 s"], {"steps": ["test"]}),
        (DECAY, ["1 h", "2 h"], {"steps": [{"set": {DECAY: "3 h"}}, OWN_RULE]}),
        ("steps.1.set." + DECAY, ["1 h", "2 h"], {"steps": [OWN_RULE, {"set": {DECAY: "3 h"}}]}),
        ("cards.vary.noise", [0, 0.1], {"steps": [{"test": {"vary": {"noise": 0.2}}}]}),
        ("cards.size", [10, 12], {"cards": {"classes": {name: {"letter": name, "size": 9} for name in "EX"}}}),
        ("decks.spare.vary.rotate", [0, 10], {}),
        ("operator.give_up", ["5 s", "9 s"], {}),
        ("machine.association.window", [5, 9], {"machine": {"association": {"wiring": "direct"}}}),
    ],
)
def test_a_key_that_reaches_no_step_is_refused(key, values, changes, performed):
    scenario = {"cards": {"letters": "EX"}, "steps": [OWN_RULE]} | changes
    with pytest.raises(mark1.InputError, match=f"^{key} would change nothing"):
        mark1.sweep(scenario, {"machine.retina.threshold": [0.4, 0.5], key: values}, 1, jobs=1)
    assert performed == []


def test_a_key_that_reaches_one_step_of_one_combination_is_swept():
    scenario = {"cards": {"letters": "EX"}, "steps": [{"train": {"trials": 4}}]}
    over = {"operator.glance": ["0.1 s", "0.3 s"], "training.pulse": ["1 s", "until-right"]}
    assert len(mark1.sweep(scenario, over, 1, jobs=1)) == 4
    assert len(mark1.sweep(scenario, {"cards.vary.noise": ["0.01%", "0.02%"]}, 1, jobs=1)) == 2


def test_a_deck_that_no_step_shows_can_be_swept_if_retention_is_measured_on_it():
    changes = {"decks.spare": {}, "probe.deck": "spare", "steps": [{"train": {"trials": 40}}, {"wait": "1 h"}]}
    done = small({"decks.spare.vary.noise": [0, 0.5]}, 1, overrides=changes)
    assert done.table["accuracy_after"][0] > done.table["accuracy_after"][1] + 0.2
    assert done.data.scale("good_share").label.words.endswith("on deck “spare”")


def test_a_key_that_turns_out_to_make_no_difference_is_named():
    stops = "machine.potentiometers.end_stops"
    done = small({stops: [[-500, 500], None], UNITS: [16, 32]}, 2)
    assert done.warnings(0)[:1] == [f"{stops} made no difference to any measure."]
    assert UNITS not in " ".join(done.warnings(0))


def test_a_mistyped_measure_is_refused_before_the_sweep(tmp_path, performed):
    with pytest.raises(mark1.InputError, match=r'no measure "updtes". Did you mean "updates"'):
        called(tmp_path, "sweep", "and-gate", "--jobs=1", "--measure=ended_by = perfect", "--measure=updtes")
    assert performed == list(tmp_path.iterdir()) == []


def test_a_measure_can_be_any_function_of_a_run():
    def largest(run):
        return abs(run.weights[-1]).max()

    done = small({UNITS: [16]}, 2, measures=[largest, "ended_by"])
    assert done.table["largest"] == [largest(mark1.run("e-vs-x", seed, SHORT | {UNITS: 16})) for seed in (1960, 1961)]
    assert done.measures() == ["largest", "ended_by = trials"]
    for function, said in ((lambda run: 1 / 0, "raised ZeroDivisionError"), (lambda run: run.times, "gave a ndarray")):
        with pytest.raises(mark1.InputError, match=f'the measure "mine" {said}.*seed=1960'):
            small({}, 1, measures={"mine": function})


def test_a_function_that_fails_late_leaves_the_finished_runs():
    def measure(run):
        return 1 / (run.summary["a_units"] - 32)

    def rule(reading, wanted):
        return wanted * (1 // (len(reading.firing) - 32))

    for code in ({"measures": [measure]}, {"rule": rule}):
        with pytest.raises(mark1.PartError, match="ZeroDivisionError") as failure:
            small({UNITS: [16, 32]}, 1, **code)
        assert failure.value.sweep.table[UNITS] == [16]


def test_a_sweep_resumes_only_while_its_functions_are_the_same(tmp_path):
    def over(limit):
        return {"moved": lambda run: (abs(run.weights[-1]) > limit).sum()}

    small({}, 1, measures=over(0), out=tmp_path)
    assert len(small({}, 2, measures=over(0), out=tmp_path)) == 2
    for measures in (over(1), {"moved": lambda run: (run.weights[-1] != 0).sum()}, ()):
        with pytest.raises(mark1.InputError, match="holds a different sweep"):
            small({}, 2, measures=measures, out=tmp_path)


def test_a_second_sweep_into_a_folder_is_refused_while_the_first_runs(tmp_path):
    refused = []

    def start_another(what, done, total):
        if what == "running":
            with pytest.raises(mark1.InputError, match="still running"):
                small({UNITS: [32]}, 1, out=tmp_path)
            refused.append(done)

    small({UNITS: [16]}, 1, out=tmp_path, progress=start_another)
    assert refused == [0, 1] and [row[UNITS] for row in read(tmp_path / "sweep.csv")] == ["16"]
    assert sorted(path.name for path in tmp_path.iterdir()) == [
        "finished.jsonl",
        "means.csv",
        "sweep.csv",
        "sweep.json",
    ]


def test_values_on_the_command_line(tmp_path):
    stops, faults = "machine.potentiometers.end_stops", "[],[{kind: dead-unit, count: 1, at: 0 s}]"
    over = (f"--over={stops}=[-1, 1],none", f"--over=faults={faults}", "--over=seed=7", "--set=steps.0.train.passes=5")
    rows = json.loads(called(tmp_path, "sweep", "tiny", *over, "--jobs=1", "--json", "--no-report").stdout)
    assert [(row[stops], row["seed"], row["faults (result)"]) for row in rows] == [
        (value, 7, count) for value in ("[-1, 1]", "none") for count in (0, 1)
    ]
    with pytest.raises(mark1.InputError, match="lacks a value"):
        called(tmp_path, "sweep", "tiny", f"--over={UNITS}")


def test_users_text_stays_text(tmp_path):
    overrides = SHORT | {"title": r"$\nothing$ <b>", "steps.1.test.name": "$5 to $^"}
    small(
        {"steps.0.train.name": ["=1+1", "../$x^$"]}, 2, overrides=overrides, out=tmp_path, keep_runs=True, report=True
    )
    assert "<b>" not in (tmp_path / "report.html").read_text("utf-8")
    assert [row["steps.0.train.name"] for row in read(tmp_path / "sweep.csv")[::2]] == ["'=1+1", "../$x^$"]
    assert len(list((tmp_path / "runs").iterdir())) == 4


@pytest.mark.parametrize(
    ("name", "key", "values"), [("and-gate", "neuron.rate", [0.5, 1]), ("xor-mlp", "mlp.rate", [0.5, 1])]
)
def test_the_textbook_models_sweep_too(tmp_path, name, key, values):
    done = mark1.sweep(name, {key: values}, [3], jobs=1, out=tmp_path, keep_runs=True, report=False)
    assert mark1.run(name, 3, {key: values[1]}).headline().items() <= done.rows[1].items()
    assert mark1.load(done.runs[1]).headline().items() <= done.rows[1].items()


def test_the_figure_shows_the_means_to_scale():
    done = small({"cards.vary.noise": ["0%", "40%", "10%"]}, 2)
    (axes,) = done.figure("accuracy").axes
    means = [100 * own["accuracy"].mean for _, own in done.summaries]
    assert [[0, means[0]], [0.1, means[2]], [0.4, means[1]]] in [line.get_xydata().tolist() for line in axes.lines]
    assert (axes.get_xlabel(), axes.get_title("left")) == ("noise", "accuracy (%)")
    with pytest.raises(mark1.InputError, match='Did you mean "accuracy"'):
        done.figure("acuracy")


def test_going_on_removes_the_outdated_report_and_no_figure_of_the_users(tmp_path):
    small({UNITS: [16]}, 1, out=tmp_path, report=True)
    assert (tmp_path / "report.html").exists() and (tmp_path / "sweep.png").exists()
    (tmp_path / "map.png").write_text("mine")
    small({UNITS: [16]}, 2, out=tmp_path)
    assert [file.name for file in tmp_path.iterdir() if file.suffix in (".png", ".html")] == ["map.png"]
