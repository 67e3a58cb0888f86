import json
import re
from functools import partial
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest
from PIL import Image

import mark1
from mark1.cli.reproduce import reproduce
from mark1.reporter import silent
from mark1.scenario import builtin
from mark1.scenario.document import Document
from mark1.studies.published import claims, comparisons, kussul, report
from mark1.studies.published.figures.curves import draw_curves
from mark1.studies.published.search import stored
from mark1.studies.published.wirings import Wirings, wirings
from tests.cli.calling import called
from tests.figures.layout import layout_faults
from tests.studies import manual

RECORD = ["left-or-right", "e-vs-x", "e-vs-x-noise", "eight-letters", "alphabet", "second-typeface", "two-typefaces"]
RECORD += ["aerial-pictures", "bars", "square-or-circle", "spontaneous"]


@pytest.fixture(scope="module")
def findings():
    return {name: compare() for name, compare in comparisons.COMPARISONS.items()}


@pytest.fixture
def here(monkeypatch):
    """Compare in this process, which is quicker than starting others."""
    monkeypatch.setattr(comparisons, "shared_out", partial(comparisons.shared_out, jobs=1))


@pytest.fixture(scope="module")
def rows(findings):
    return report.as_data(findings)


def test_the_record_is_set_against_theory_within_its_tolerances(rows):
    rows = [row for row in rows if row["name"] not in report.PHOTOPERCEPTRON]
    counted = [row for row in rows if row["formula"] is not None]
    assert len(counted) == 22
    for row in counted:
        assert row["ours"] == pytest.approx(row["formula"], abs=0.02)
        assert row["formula"] == pytest.approx(row["published"], abs=0.02)
    assert [row["verdict"] for row in rows if row["name"].startswith("figure")] == ["agrees"] * 25


def test_every_simulated_dot_lies_on_its_curve(findings):
    figures = [findings[name].figures[name] for name in ("figure-4", "figure-5", "figure-6")]
    curves = [curve for figure in figures for panel in figure.panels for curve in panel.curves]
    assert len(curves) == 18
    for curve in curves:
        x, y = np.array(curve.simulated).T
        assert y == pytest.approx(np.interp(x, *np.array(curve.line).T), abs=0.02)


@pytest.mark.parametrize("name", ["figure-4", "figure-7", "figure-10"])
def test_the_papers_figures_fit_one_column(findings, name):
    assert layout_faults(draw_curves(findings[name].figures[name], style="paper", width="3.4in")) == []


def test_the_manual_holds_todays_table(findings):
    page = manual.PAGE.read_text(encoding="utf-8")
    assert page.count("| agrees |") >= 9
    assert page == manual.filled(page, findings), "rewrite it with: python -m tests.studies.manual"


def test_the_real_machines_record_is_counted_apart(findings):
    assert report.tally(findings) == [
        "The real Mark I's record, on the default machine: 3 of 8 in agreement.",
        "The same record, on the machine fitted to it: 5 of 8 in agreement.",
        "Formulas and theorems: 30 of 30 in agreement.",
        "The 1958 paper's claims for its photoperceptron: 20 of 24 in agreement; 6 not comparable.",
        "Today's phase-change memory, on a curve fitted to it: 2 of 2 in agreement.",
        "Other experiments: 1 of 1 in agreement; 3 not comparable.",
    ]
    assert report.tally({"bars": findings["bars"]}) == ["Other experiments: 1 not comparable."]


def test_disagreements_are_reported_with_a_finding(rows):
    disagreeing = {row["name"]: row["note"] for row in rows if row["verdict"] == "disagrees"}
    assert {"second-typeface", "two-typefaces"} <= disagreeing.keys()
    assert all(disagreeing.values())
    assert all(re.search(r"\d%", disagreeing[name]) for name in disagreeing.keys() & set(RECORD))


@pytest.mark.parametrize("name", RECORD)
def test_the_record_is_run_on_the_default_machine(name, rows):
    document = Document.open(builtin.paths()[name])
    assert document.get("machine") in (None, {"association": {"units": "240"}})
    assert document.get("operator") is None
    assert "assumption" in document.get("about")
    assert name in {row["name"] for row in rows}


def most(name, holds, **changes):
    return wirings(name, 8, **changes).share(holds) >= 0.75


def test_each_scenarios_own_claim_holds_on_most_seeds():
    assert most("new-positions", lambda row: row["accuracy: where taught"] > 0.95 and row["accuracy: elsewhere"] < 0.7)
    assert most("bars", lambda row: row["accuracy"] > 0.95)
    assert most("bars", lambda row: row["accuracy"] < 0.7, wiring="direct")
    assert most("xor-a-units", lambda row: row["accuracy"] == 1)
    for name in ("parity", "connectedness"):
        assert most(name, lambda row: row["accuracy"] == 1, window=None)
        assert most(name, lambda row: row["verdict"] == "impossible", units=5000, train={"passes": 1})


def test_the_command_prints_json_and_draws(command, tmp_path):
    look = ("--style=paper", "--width=4in")
    found = json.loads(command("reproduce", "Figure 6", "figure-11", "--json", "--out=here", *look).stdout)
    assert [row["name"] for row in found] == ["figure-6"] * 3 + ["figure-11"] * 3
    assert {"source", "standing", "published", "ours", "low", "high", "verdict"} <= found[0].keys()
    for name in ("figure-6.png", "figure-11.png"):
        with Image.open(tmp_path / "here" / name) as picture:
            assert np.asarray(picture).std() > 5 and picture.width == 4 * 300
    page = (tmp_path / "here/report.html").read_text("utf-8")
    assert page.count("<img") == 2 and "Limit of learning, 500" in page and "The fitted values" not in page


@pytest.mark.parametrize(("option", "message"), [("--out=.", "already exists"), ("--width=4", "with its unit")])
def test_a_bad_folder_or_width_is_refused_before_the_work(tmp_path, monkeypatch, option, message):
    monkeypatch.delattr(comparisons, "compare")
    (tmp_path / "mine.txt").touch()
    with pytest.raises(mark1.InputError, match=message):
        called(tmp_path, "reproduce", option)


def test_the_command_prints_source_standing_and_verdict(tmp_path, here):
    printed = called(tmp_path, "reproduce", "xor", "--no-report").stdout
    assert "Minsky and Papert, Perceptrons, 1969 [reported]" in printed
    assert "agrees" in printed and "Formulas and theorems: 1 of 1" in printed


def test_the_fitted_machine_stands_beside_each_untuned_result(findings, rows, tmp_path):
    """Its rows are run afresh, so this also shows that the stored search is still true of the simulator."""
    fitted = [row for row in rows if row["fitted"] is not None]
    assert [row["what"] for row in fitted] == [claim.what for claim in claims.RECORD]
    for row, claim in zip(fitted, claims.RECORD, strict=True):
        then = stored().judge(claim, 12)
        assert (row["fitted"], row["fitted_verdict"]) == (then.ours.mean, then.verdict)
    assert [sum(row[key] == "agrees" for row in fitted) for key in ("verdict", "fitted_verdict")] == [3, 5]
    report.write_comparisons({"alphabet": findings["alphabet"]}, tmp_path)
    page = (tmp_path / "report.html").read_text("utf-8")
    assert page.count(report.FITTED) == 2 and "Each result left out" in page


@pytest.mark.parametrize("stop", [KeyboardInterrupt(), mark1.InputError("a worker was killed")])
def test_finished_rows_outlive_an_interruption_or_a_failure(stop, tmp_path, here, monkeypatch, capsys):
    monkeypatch.setitem(comparisons.COMPARISONS, "xor", Mock(side_effect=stop))
    with pytest.raises(type(stop)):
        reproduce(["figure-11", "xor"], out=tmp_path / "kept")
    assert "kept in" in capsys.readouterr().err
    assert (tmp_path / "kept/validation.csv").read_text("utf-8").count("figure-11") == 3


def test_a_wrong_name_or_data_set_is_refused(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(mark1.InputError, match='Did you mean "parity"'):
        comparisons.choose(["parrity"])
    for missing in (lambda: comparisons.choose(["kussul-mnist"]), lambda: mark1.run("kussul-mnist")):
        with pytest.raises(mark1.InputError, match=r"https://\S+/mnist.npz"):
            missing()
    np.savez("other.npz", x_train=np.full((4, 28, 28), 255, np.uint8), y_train=[0, 1, 0, 1])
    with pytest.raises(mark1.InputError, match="is not MNIST"):
        comparisons.choose(mnist=Path("other.npz"))


def test_kussuls_scenario_is_near_his_table(mnist):
    run = mark1.run("kussul-mnist", overrides={"cards.dataset": mnist, "machine.association.units": 2000})
    assert 10_000 * (1 - run.headline()["accuracy"]) == pytest.approx(kussul.TABLE[2000], rel=kussul.CLOSE)
    assert run.summary["beyond_mark1"]


def test_kussuls_rows_count_errors_and_can_disagree(monkeypatch):
    monkeypatch.setattr(kussul, "wirings", lambda *_, **__: Wirings([{"accuracy": 0.95}, {"accuracy": 0.96}]))
    first, *_, finding = kussul.table(Path("mnist.npz"), silent)
    assert len(first.rows) == 1
    assert [(row.published, row.ours.mean) for row in finding.rows if row.agrees] == [(451, 450)]
    assert len(finding.rows) == len(finding.figures["kussul"].panels[0].curves[0].simulated) == 6
