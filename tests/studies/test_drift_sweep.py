"""Sweeps that ask how long a machine remembers: their medians, figures and report, and users' rules and laws."""

import html
import re
import shlex

import numpy as np
import pytest
from matplotlib.text import Text
from scipy import stats

import mark1
from mark1.api.entry import prepare
from mark1.figures.labels import key_labels
from mark1.results.measures import measure_of
from mark1.scenario.machine import TRAVEL
from mark1.studies.sweep import curves
from mark1.studies.sweep.words import worded
from tests.cli.calling import called
from tests.scenario.reference import SWEEPS, with_measures
from tests.studies.test_sweep import read

DECAY, ZONE = "machine.potentiometers.decay_time", "machine.response.dead_zone"
# The tiny machine's weaker sum is 1. Decay takes that into the dead zone after decay_time × ln(1 / zone).
NIGHT = {
    "steps": [{"train": {"until": "perfect"}}, {"wait": "4 h"}],
    "machine.potentiometers.speed_spread": "0.01%",  # or else all seeds would give one run
}
OVER = {DECAY: ["1 h", "3 h"], ZONE: [0.2, 0.5]}
MINUTES = 60 * np.array([np.log(5), np.log(2), np.nan, 3 * np.log(2)])  # the third would be 4.8 h


@pytest.fixture(scope="module")
def night(tmp_path_factory):
    folder = tmp_path_factory.mktemp("night")
    return mark1.sweep("tiny", OVER, 6, overrides=NIGHT, measures="lasted_s", jobs=1, out=folder), folder


def test_runs_that_never_fall_are_counted_and_never_averaged(night):
    rows = [row for row in read(night[1] / "means.csv") if row["measure"] == "lasted_s"]
    assert [(row["count"], row["outlasted"], row["mean"]) for row in rows] == [
        ("6", outlasted, "") for outlasted in "0060"
    ]
    assert [float(row["median"] or "nan") / 60 for row in rows] == pytest.approx(MINUTES, rel=0.02, nan_ok=True)
    assert (float(rows[2]["median_at_least"]), rows[2]["high"]) == (4 * 3600, "")


def test_the_figure_of_medians_marks_the_runs_that_outlasted_the_wait(night):
    (axes,) = night[0].figure().axes
    assert (axes.get_title("left"), axes.get_xlabel()) == ("time until accuracy falls below 90% (min)", "decay time")
    assert pytest.approx([MINUTES[0], np.nan], rel=0.02, nan_ok=True) in [list(line.get_ydata()) for line in axes.lines]
    assert [line.get_ydata().tolist() for line in axes.lines if line.get_marker() == "^"] == [[240]]
    assert "6 of 6" in [text.get_text() for text in axes.texts]


def test_the_map_has_the_first_key_across_and_the_second_up(night):
    axes = night[0].figure(kind="map").axes[0]
    expected = np.nan_to_num(MINUTES, nan=240).reshape(2, 2).T
    assert axes.images[0].get_array().data == pytest.approx(expected, rel=0.02)
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("decay time", f"dead zone ({TRAVEL})")
    assert "> 240" in [text.get_text() for text in axes.texts]


def test_the_report_has_the_figures_and_a_command_that_repeats_the_sweep(night, tmp_path):
    page = html.unescape((night[1] / "report.html").read_text("utf-8"))
    assert page.count("data:image/png") == len(list(night[1].glob("*.png"))) == 3
    assert "over 4 h; 6 of 6 outlasted the wait" in page
    options = shlex.split(re.search("mark1 sweep SCENARIO (.*)</p>", page)[1])
    printed = called(tmp_path, "sweep", "tiny", *options, "--jobs=1", "--no-report", "--out=again").stdout
    assert "Medians over 6 seeds" in printed and "6 of 6" in printed
    assert read(tmp_path / "again/sweep.csv") == read(night[1] / "sweep.csv")


def test_a_band_is_students_interval_of_the_runs_own_curves():
    done = mark1.sweep("overnight", seeds=3, overrides={"steps": [{"train": {"trials": 60}}, {"wait": "9 h"}]}, jobs=1)
    after = done.table["accuracy_after"]
    (axes,) = done.figure(kind="time").axes
    (band,) = done.bands
    assert pytest.approx([9 * 3600, 100 * np.mean(after)]) in [list(line.get_xydata()[-1]) for line in axes.lines]
    assert (band.low[-1], band.high[-1]) == pytest.approx(stats.t.interval(0.95, 2, np.mean(after), stats.sem(after)))


def test_a_sweep_with_no_wait_shows_how_accuracy_was_learned():
    (band,) = mark1.sweep("tiny", seeds=1, jobs=1).bands
    run = mark1.run("tiny")
    assert band.mean.tolist() == np.interp(band.times, run.times, run.accuracy["cards"]).tolist()
    assert (band.times[0], band.mean[0], band.times[-1], band.mean[-1]) == (0, 0, run.times[-1], 1)


def test_a_long_curve_keeps_its_ends_and_its_worst_moments(monkeypatch):
    run, accuracy = mark1.run("tiny"), np.ones(10_000)
    accuracy[[77, 9001]] = 0.25
    monkeypatch.setattr(run, "accuracy_curve", lambda: (np.arange(10_000.0), accuracy))
    times, kept = map(np.array, curves.curve_of(run))
    assert len(times) <= curves.MOST_POINTS + 2 and [times[0], *times[kept < 1], times[-1]] == [0, 77, 9001, 9999]


@pytest.mark.parametrize("name", ["worn-machine", "spontaneous", "retraining", "tiny", "and-gate", "approximation"])
def test_every_column_is_known_before_the_run(name):
    shorter = {"worn-machine": {"steps.0.repeat.times": 2}, "retraining": {"steps.1.repeat.for": "1 day"}}
    run = mark1.run(name, overrides=shorter.get(name))
    assert set(run.headline()) <= set(run.measures(run.setup))


@pytest.mark.parametrize(
    ("keys", "labels"),
    [
        (["decks.right.vary.shift.x"], ["horizontal shift in deck right (cells)"]),
        (["Machine.Association.Units", "cards.vary.rotate"], ["A-units", "rotation (degrees)"]),
        ([f"steps.1.set.{ZONE}", "faults.size"], [f"dead zone ({TRAVEL})", f"size of a jolt ({TRAVEL})"]),
        (["steps.0.wait", "steps.2.wait"], ["steps.0.wait", "steps.2.wait"]),
    ],
)
def test_keys_have_words_and_units(keys, labels):
    steps = [{"wait": "1 h"}, {"set": {ZONE: 1}}, {"wait": "1 h"}]
    scenario = {"cards": {"letters": "EX"}, "decks": {"right": {}}, "steps": steps, "faults": {"kind": "jolt"}}
    assert list(map(str, key_labels(keys, prepare(scenario).scenario).values())) == labels


def halves(reading, wanted):
    return wanted * (reading.sums * wanted <= 0) / 2


class Leak:
    """A law that counts its calls."""

    calls = 0

    def __call__(self, shafts, seconds):
        self.calls += 1
        return {"leak": -shafts.position * -np.expm1(-seconds / 3600)}


def test_a_users_rule_and_law_reach_every_run_afresh(tmp_path):
    def total(run):
        return abs(run.weights[-1]).sum()

    options = {"overrides": NIGHT, "rule": halves, "measures": total, "keep_runs": True, "report": False}
    done = mark1.sweep("tiny", {ZONE: [0.1, 0.2]}, 2, law=(law := Leak()), jobs=1, out=tmp_path / "sweep", **options)
    alone = [mark1.run("tiny", row["seed"], NIGHT | {ZONE: row[ZONE]}, rule=halves, law=Leak()) for row in done.rows]
    assert done.table["total"] == list(map(total, alone))
    assert law.calls == 0

    page = (mark1.load(done.runs[0]).save(tmp_path / "without") / "report.html").read_text("utf-8")
    assert "The twin figure is left out" in page and "with the rule “halves” and the law “Leak”" in page


def test_by_default_a_sweep_shows_the_test_that_its_keys_changed():
    over = {"machine.potentiometers.decay_time": ["1 h", "30 h"], "steps.night.wait": ["1 h", "16 h"]}
    done = mark1.sweep("overnight", over, seeds=1, overrides={"steps.0.train.for": "10 min"}, jobs=1)
    assert done.measures()[0] == "accuracy: morning"
    assert done.data.scale("accuracy").label.words == "accuracy in the last test, “retrained”"
    assert "accuracy in “morning” (%)" in [text.get_text() for text in done.figure(kind="map").findobj(Text)]


def test_every_interface_words_a_measure_alike():
    assert [measure_of(name).words(0.875) for name in ("good_share", "undecided", "last_accuracy: a")] == ["87.5%"] * 3
    done = mark1.sweep("e-vs-x-noise", seeds=3, overrides={"steps.0.train.trials": 5}, jobs=1)
    assert "% (" in worded(done.summaries[0][1]["accuracy"], done.data.scale("accuracy"))


def test_the_docs_list_every_measure():
    page = SWEEPS.read_text("utf-8")
    assert "| `good_share` |" in page and with_measures(page) == page
