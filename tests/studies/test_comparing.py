"""Sweeps of whole scenarios, rules and laws; their paired differences and tables; and drawing a stored sweep again."""

import html
import re
import shutil
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from markdown_it import MarkdownIt
from scipy import stats

import mark1
from mark1.figures import markup
from mark1.figures.page import TextTable
from mark1.studies.sweep import entry
from mark1.wording import amount
from tests.cli.calling import called
from tests.figures.layout import drawn_texts, layout_faults
from tests.studies.test_drift_sweep import DECAY, MINUTES, NIGHT, OVER, ZONE, halves

KEPT = Path(__file__).with_name("sweep_0_2_0")  # as that release wrote OVER, but without the report's pictures
TITLES = ["Shafts of 1960 that decay overnight (assumed)", r"[Noisy] cells: 50% & $x_1$ | <b>*y*</b> \z"]
UNITS = "machine.association.units"


def machine(title, seed, **shafts):
    steps = [{"train": {"trials": 80}}, {"wait": "1 day"}, {"test": {"trials": 50}}]
    settings = {"association": {"units": 100}, "potentiometers": shafts}
    return {
        "title": title,
        "seed": seed,
        "machine": settings,
        "cards": {"letters": "EX", "vary": {"shift": 1}},
        "steps": steps,
    }


MACHINES = [machine(TITLES[0], 3, decay_time="12 h"), machine(TITLES[1], 50, read_noise=0.3)]


@pytest.fixture(scope="module")
def compared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("compared")
    return mark1.sweep(MACHINES, seeds=4, measures="accuracy", jobs=1, out=folder), folder


def test_scenarios_run_on_the_first_ones_seeds_under_their_titles(compared):
    rows = compared[0].rows
    assert [(row["scenario"], row["seed"]) for row in rows] == [
        (title, seed) for title in TITLES for seed in range(3, 7)
    ]
    assert mark1.run(MACHINES[1], seed=6).headline().items() <= rows[-1].items()
    (legend,) = compared[0].figure(kind="time").legends
    assert TITLES[0] in [text.get_text() for text in legend.texts]


def test_a_difference_has_the_interval_of_a_paired_test_and_opens_the_report(compared):
    done, folder = compared
    first, second = np.reshape(done.table["accuracy"], (2, 4))
    row = done.differences["measure"].index("accuracy")
    expected = [(second - first).mean(), *stats.ttest_rel(second, first).confidence_interval()]
    assert [done.differences[key][row] for key in ("mean", "low", "high")] == pytest.approx(expected)
    assert float(re.search(r"a difference of \+([\d.]+) points", done.answer)[1]) == pytest.approx(
        100 * expected[0], abs=0.5
    )
    assert (
        html.unescape(re.search("<p dir=.*?>(.*?)</p>", (folder / "report.html").read_text("utf-8"))[1]) == done.answer
    )


def test_an_interval_of_a_share_stays_possible_and_agreeing_runs_prove_no_certainty():
    done = mark1.sweep("e-vs-x", seeds=2, overrides={"steps.0.train.trials": 150}, jobs=1)
    accuracy, ended = (done.summaries[0][1][name] for name in ("accuracy", "ended_by = trials"))
    assert accuracy.mean + 12.7 * accuracy.sd / np.sqrt(2) > accuracy.high == 1
    assert (ended.low, ended.high) == pytest.approx(stats.binomtest(2, 2).proportion_ci(method="wilson"), abs=1e-4)


def test_tables_keep_users_text_as_text(compared, tmp_path):
    for name in ("t.md", "t.tex"):
        called(tmp_path, "plot", compared[1], "--out", name)
    page = MarkdownIt().enable("table").render((tmp_path / "t.md").read_text("utf-8"))
    assert [html.unescape(cell) for cell in re.findall("<td>(.*?)</td>", page)] == TITLES and "<b>" not in page
    assert r"{[}Noisy] cells: 50\% \& \$x\_1\$ $|$ $<$b$>${*}y{*}$<$/b$>$ \textbackslash{}z & " in (
        tmp_path / "t.tex"
    ).read_text("utf-8")


def test_a_latex_table_wraps_only_if_it_would_be_wider_than_the_page():
    def table(measures):
        headings = ["scenario", *["accuracy"] * measures]
        return markup.latex(TextTable(headings, [["Quiet", *["84.4% (81.1 to 87.7)"] * measures]], headings[1:]), "")

    assert r"\begin{tabular}{lrr}" in table(2)
    assert table(4).count("arraybackslash}X") == 4


def test_scenarios_of_one_title_go_by_their_files_and_a_repeated_one_is_refused(tmp_path):
    for name, trials in (("a", 2), ("b", 4)):
        (tmp_path / f"{name}.yaml").write_text(
            f"title: Same\ncards: {{letters: EX}}\nsteps: [{{train: {{trials: {trials}}}}}]"
        )
    called(tmp_path, "sweep", "a.yaml", "b.yaml", f"--over={UNITS}=8,16", "--seeds=1", "--jobs=1", "--no-report")
    table = mark1.load_sweep(tmp_path / "runs/a-vs-b-sweep-1").table
    assert (table["scenario"], table[UNITS], table["trials"]) == (["a", "b"] * 2, [8, 8, 16, 16], [2, 4] * 2)
    with pytest.raises(mark1.InputError, match="is the same scenario as"):
        mark1.sweep([MACHINES[0], MACHINES[0] | {"title": "Again", "seed": 9}])


def leak(shafts, seconds, hours):
    return {"leak": shafts.position * np.expm1(-seconds / 3600 / hours)}


def test_a_sweep_ranges_over_laws_and_rules_and_resumes_only_with_the_same(tmp_path):
    night = NIGHT | {ZONE: 0.2}

    def swept(slow):
        laws = {"none": None, "fast": partial(leak, hours=1), "slow": partial(leak, hours=slow)}
        options = {"overrides": night, "jobs": 1, "out": tmp_path, "report": False}
        return laws, mark1.sweep("tiny", {"rule": [None, halves, "forced"]}, 1, law=laws, **options)

    laws, done = swept(3)
    assert list(dict.fromkeys(done.table["rule"])) == ["built-in rule", "halves", "forced"]
    for row in done.rows:
        changes = night | ({"training.rule": "forced"} if row["rule"] == "forced" else {})
        alone = mark1.run("tiny", 0, changes, rule=halves if row["rule"] == "halves" else None, law=laws[row["law"]])
        assert alone.headline().items() <= row.items()
    assert len(set(done.table["mean_accuracy"])) > 4
    with pytest.raises(mark1.InputError, match="one of your functions has changed"):
        swept(2)
    with pytest.raises(mark1.InputError, match="a name of its own"):
        mark1.sweep("tiny", law=[partial(leak, hours=1), partial(leak, hours=2)])


def test_a_stored_sweep_is_drawn_again_without_running(compared, tmp_path, monkeypatch):
    done, folder = compared
    monkeypatch.delattr(entry, "perform")
    called(tmp_path, "plot", folder, "--figure", "time")
    assert next(tmp_path.iterdir()).read_bytes() == (folder / "over-time.png").read_bytes()
    look = ("--style=paper", "--width=86mm", "--title=", "-o", "f.svg")
    caption = "Time until accuracy falls below 90%, by scenario."
    assert caption in called(tmp_path, "plot", folder, "--measure=lasted_s", *look).stdout
    assert "time until accuracy falls below 90%" in (tmp_path / "f.svg").read_text("utf-8")
    assert mark1.load_sweep(folder).means == done.means
    refusals = {
        "--units=3": "no use for --units",
        "--measure=acuracy": 'Did you mean "accuracy"',
        "--figure=time --log-time --linear-time": "both logarithmic and linear",
    }
    for options, message in refusals.items():
        with pytest.raises(mark1.InputError, match=message):
            called(tmp_path, "plot", folder, *options.split())


def test_a_sweep_of_the_last_release_opens_whole(tmp_path):
    old, now = mark1.load_sweep(KEPT), mark1.sweep("tiny", OVER, 2, overrides=NIGHT, jobs=1)
    assert (old.plan.title, old.plan.labels, old.plan.good_enough) == (now.plan.title, now.plan.labels, 0.9)
    assert np.array(old.table["lasted_s"][::2], float) / 60 == pytest.approx(MINUTES, rel=0.02, nan_ok=True)
    assert [band.cells for band in old.bands] == [
        {DECAY: decay, ZONE: zone} for decay in ("1h", "3h") for zone in (0.2, 0.5)
    ]
    assert [band.mean[-1] for band in old.bands] == [band.mean[-1] for band in now.bands]

    bare = shutil.copytree(KEPT, tmp_path / "bare", ignore=shutil.ignore_patterns("report.html"))
    assert mark1.load_sweep(bare).table == old.table
    (bare / "sweep.csv").write_text((KEPT / "sweep.csv").read_text("utf-8").replace("5800.0", "1"))
    with pytest.raises(mark1.InputError, match="has been edited"):
        mark1.load_sweep(bare)


def test_every_figure_of_a_sweep_fits_one_column(compared):
    two_keys = mark1.sweep(MACHINES, {UNITS: [32, 64, 128]}, 2, measures="lasted_s", jobs=1)
    figures = [(two_keys, kind, ()) for kind in ("means", "time", "map")]
    for done, kind, measures in [*figures, (compared[0], "means", ("accuracy", "lasted_s", "trials"))]:
        assert layout_faults(done.figure(*measures, kind=kind, style="paper", width="3.4in")) == []


def test_a_resumed_sweep_sees_a_changed_law_that_only_a_later_combination_shows(tmp_path):
    hours = [1]

    def leak(shafts, seconds):
        late = np.maximum(0, shafts.idle_s + seconds - 3600) - np.maximum(0, shafts.idle_s - 3600)
        return {"leak": -shafts.when_driven * late / 3600 / 100 / hours[0]}

    sweeping = partial(mark1.sweep, "tiny", {"steps.1.wait": ["1 min", "8 h"]}, 2, overrides=NIGHT, law=leak, jobs=1)
    first = sweeping(out=tmp_path / "sweep", report=False)
    assert sweeping(out=tmp_path / "sweep", report=False).rows == first.rows
    hours[0] = 2
    assert sweeping().rows == first.rows  # no measure shows it, but the weights do
    with pytest.raises(mark1.InputError, match="different sweep"):
        sweeping(out=tmp_path / "sweep", report=False)


def test_seeds_that_are_all_one_run_give_no_interval():
    changes = {"steps": NIGHT["steps"], DECAY: "1 h", ZONE: 0.5}
    done = mark1.sweep("tiny", {"machine.potentiometers.speed_spread": [0, "10%"]}, 6, overrides=changes, jobs=1)
    assert done.one_run == [True, False]
    alike, varied = (own["lasted_s"] for _, own in done.summaries)
    assert (alike.count, alike.low, alike.high) == (1, None, None) and varied.low < varied.high
    assert done.summaries[0][1]["ended_by = perfect"].low is None and done.contrasts[1]["lasted_s"].count == 6
    assert "seed changes nothing" in done.markdown()


def test_a_sweep_takes_seeds_of_text_as_a_run_does(tmp_path):
    done = mark1.sweep(MACHINES[0], seeds=["s1024", 7], jobs=1, out=tmp_path / "sweep", report=False)
    assert done.table["seed"] == mark1.load_sweep(tmp_path / "sweep").table["seed"] == ["s1024", 7]
    assert done.table["accuracy"][0] == mark1.run(MACHINES[0], "s1024").headline()["accuracy"]


@pytest.fixture(scope="module")
def wide():
    over = {ZONE: [0.1, 0.2], DECAY: [f"{hours} h" for hours in range(1, 17)]}
    return mark1.sweep("tiny", over, 2, overrides=NIGHT, measures="mean_accuracy", jobs=1)


def test_no_combination_is_left_out_of_a_figure(wide):
    curves = [line for axes in wide.figure(kind="time").axes for line in axes.lines if len(line.get_xdata()) > 2]
    assert len(curves) == 32
    points = [y for axes in wide.figure().axes for line in axes.lines if line.get_marker() == "o" for y in line._y]
    assert sorted(points) == pytest.approx(sorted(100 * own["mean_accuracy"].mean for _, own in wide.summaries))


@pytest.mark.parametrize("width", [None, "170mm", "120mm", "86mm"])
def test_a_map_shows_the_intervals_that_it_promises(width):
    over = {UNITS: [10, 20, 30, 40, 50, 60], "training.pulse": ["1 s", "2 s"]}
    done = mark1.sweep(MACHINES[0] | {"steps": [{"train": {"trials": 20}}, "test"]}, over, 3, jobs=1)
    figure = done.figure("accuracy", kind="map", width=width)
    written = " ".join(text.get_text() for text in drawn_texts(figure))
    assert all(amount(100 * own["accuracy"].low) in written for _, own in done.summaries) and "…" not in written


def test_latex_has_only_what_pdftex_can_set_or_says_that_it_does_not():
    assert markup.latex(TextTable(["ν ≤ 0.1"], [["Ω"]]), "ΑΒΓ αβγ").isascii()
    assert "LuaLaTeX" in markup.latex(TextTable(["感知机"], [["1"]]), "")


@pytest.mark.parametrize("kind", ["means", "time"])
def test_the_figures_of_five_keys_can_be_read(kind):
    over = {ZONE: [0.1, 0.2], "training.rule": ["forced", "error-correction"], "training.system": ["alpha", "gamma"]}
    over |= {"training.pulse": ["1 s", "2 s", "3 s"], DECAY: ["1 h", "8 h"]}
    changes = {"steps": [{"train": {"trials": 4}}, {"wait": "4 h"}]}
    figure = mark1.sweep("tiny", over, 1, overrides=changes, jobs=1).figure(kind=kind)
    titles = [axes.get_title("left") for axes in figure.axes]
    assert layout_faults(figure) == [] and len(set(titles)) == len(titles)
    assert min(figure.room(axes)[1] for axes in figure.axes) > 5


def test_a_range_of_seeds_is_not_taken_for_a_text():
    with pytest.raises(mark1.InputError, match="--seeds"):
        mark1.sweep("tiny", {"seed": ["1-5"]})


def test_values_can_have_names_and_a_time_a_logarithmic_axis(tmp_path):
    def service(rounds):
        return [*NIGHT["steps"], *[{"train": {"trials": 4}}] * rounds]

    over = {"steps": {"never": service(0), "once": service(1), "often": service(200)}}
    mark1.sweep("tiny", over, 1, measures="downtime_s", jobs=1, out=tmp_path / "sweep", report=False)
    done = mark1.load_sweep(tmp_path / "sweep")
    assert (done.table["steps"], done.table["downtime_s"]) == (list(over["steps"]), [0, 10, 2000])
    figure = done.figure(log_time=True)
    places = figure.axes[0].transLimits.transform(
        figure.axes[0].transScale.transform([[0, 0], [0, 10 * done.data.scale("downtime_s").factor]])
    )
    assert 0 < places[0, 1] < 0.1 and places[1, 1] > 0.15 and layout_faults(figure) == []
    with pytest.raises(mark1.InputError, match="no axis of time"):
        done.figure("mean_accuracy", log_time=True)
