"""A run of each format, kept as it was written, still opens whole."""

from pathlib import Path

import pytest

import mark1
from mark1.results.storage import FORMAT
from tests.readers.drawing import drawn

KEPT = Path(__file__).with_name("format_1")


@pytest.fixture(scope="module", params=range(1, FORMAT + 1))
def folder(request):
    return KEPT.with_name(f"format_{request.param}")


@pytest.fixture(scope="module")
def run(folder):
    return mark1.load(folder)


def trials(run):
    return sum(step.get("trials", 0) for step in run.summary["steps"])


def test_its_numbers_are_all_there(run):
    assert run.classes == ["F", "O"]
    assert [step["kind"] for step in run.summary["steps"]] == ["train", "fault", "wait", "test"]
    assert run.weights.shape == (len(run.times), 48) and run.weights[-1].any()
    assert sum(run.ledger.values()) == pytest.approx(run.weights[-1] - run.weights[0], abs=1e-9)
    assert {len(column) for column in run.trials.values()} == {trials(run)}
    assert run.faults["kind"].tolist() == ["dead-unit"]
    assert run.accuracy["cards"][-1] == run.summary["steps"][-1]["accuracy"] == 1


def test_its_machine_and_cards_still_work(run, folder):
    assert [each.answer for each in run.classify([drawn("F"), drawn("O")])] == ["F", "O"]
    # Formats 2 and 3 restarted a whole weight's retention at each pulse.
    near = 1e-3 if folder.name in ("format_2", "format_3") else 1e-9
    assert mark1.run(folder).weights == pytest.approx(run.weights, abs=near)


def test_its_figures_report_and_tables_can_be_made(run, tmp_path):
    assert {"drift.png", "report.html"} <= {path.name for path in run.save(tmp_path / "again").iterdir()}
    assert (run.export(tmp_path / "tables") / "trials.csv").read_text().count("\n") == trials(run) + 1


def test_the_docs_name_every_array(run):
    page = (KEPT.parents[2] / "docs" / "runs.md").read_text("utf-8")
    names = {name.partition("/")[0] + "/" * ("/" in name) for name in run.record.arrays}
    assert [name for name in names if f"`{name}" not in page] == []


@pytest.mark.parametrize("key", ["machine.preset", "Machine.Preset"])
def test_a_preset_that_could_change_nothing_is_refused_in_any_spelling(key):
    with pytest.raises(mark1.InputError, match="a preset would change nothing"):
        mark1.run(KEPT, overrides={key: "ideal"})
