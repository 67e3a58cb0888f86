import json
import random
from dataclasses import replace
from functools import partial
from unittest.mock import Mock

import pytest
from PIL import Image

from mark1.api.entry import prepare
from mark1.cli import reproduce as commands
from mark1.scenario.cards import Look
from mark1.scenario.machine import Machine
from mark1.scenario.parameters import parameters
from mark1.studies.published import claims, fit, search
from mark1.studies.published.candidates import UNTUNED, Candidate
from mark1.studies.published.figures import record
from mark1.studies.published.search import STORED, ResultTable, SearchSize
from tests.figures.layout import layout_faults

SMALL = SearchSize(candidates=150, rounds=((8, 2), (2, 3)), judged=4, confirmed=6)


def invented(candidate, name, wiring):
    """A world in which only the eight letters and the aerial pictures depend on the candidate."""
    luck = random.Random(f"{name}{wiring}").gauss(0, 0.003)
    return {
        "e-vs-x": {name: 1.0},
        "eight-letters": {name: 0.97 - 0.06 * abs(candidate.height - 15) + luck},
        "alphabet": {name: 1.0, "faultless passes": 1.0},
        "aerial-pictures": {name: 0.97 - 2 * abs(candidate.misplacement - 0.1) + luck},
        "e-vs-x-noise": {name: 1.0, "second with noise": 1 - (candidate.noise or 0), "second without noise": 1.0},
    }.get(name, {name: 0.85})


def searched(monkeypatch, world):
    monkeypatch.setattr(Candidate, "measure", world)
    return search.search(ResultTable(jobs=1), SMALL)


def test_the_search_finds_a_planted_machine_and_its_region(monkeypatch):
    found = searched(monkeypatch, invented)
    closest = min(abs(each.misplacement - 0.1) for each in found.race.candidates if each.height == 15)
    assert (found.best.height, found.pair.noise) == (15, 0.25)
    assert abs(found.best.misplacement - 0.1) == pytest.approx(closest)
    assert all(found.judge(claim, 6).agrees for claim in claims.RECORD)
    assert {each.height for each in fit.near(found)} == {14, 15, 16}


def test_a_fit_learns_nothing_of_the_result_that_it_leaves_out(monkeypatch):
    def other_aerial_results(candidate, name, wiring):
        return invented(replace(candidate, misplacement=candidate.misplacement + 0.08), name, wiring)

    one, other = searched(monkeypatch, invented), searched(monkeypatch, other_aerial_results)
    assert one.best != other.best
    assert one.without[(claims.AERIAL_PICTURES,)] == other.without[(claims.AERIAL_PICTURES,)]


def test_the_judging_wirings_have_no_part_in_the_choice(monkeypatch):
    def bad_when_judged(candidate, name, wiring):
        measures = invented(candidate, name, wiring)
        return dict.fromkeys(measures, 0.0) if wiring < SMALL.confirmed and candidate.height == 15 else measures

    one, other = searched(monkeypatch, invented), searched(monkeypatch, bad_when_judged)
    assert (one.pair, one.without) == (other.pair, other.without)
    assert one.judge(claims.E_VS_X, 4).agrees and not other.judge(claims.E_VS_X, 4).agrees


def test_results_that_exclude_each_other_are_named(monkeypatch):
    def either_or(candidate, name, wiring):
        wanted = {"e-vs-x": candidate.height < 15, "aerial-pictures": candidate.height >= 15}
        return {name: float(wanted[name])} if name in wanted else invented(candidate, name, wiring)

    conflict = fit.worst_conflict(searched(monkeypatch, either_or))
    assert (conflict.claims, conflict.together) == ((claims.E_VS_X, claims.AERIAL_PICTURES), 0)
    assert conflict.if_unrelated == pytest.approx(150 * 3 / 7 * 4 / 7, rel=0.1)


@pytest.mark.parametrize(
    ("claim", "met", "missed"),
    [(claims.TWO_TYPEFACES, 0.899, 0.9), (claims.NO_ERRORS, 0.51, 0.5), (claims.EIGHT_LETTERS, 0.9, 0.899)],
)
def test_a_claim_ends_where_the_manual_says(claim, met, missed):
    assert claim.is_met({claim.measure: met}) and not claim.is_met({claim.measure: missed})


def test_the_stored_search_is_whole_and_runs_nothing(monkeypatch, tmp_path):
    monkeypatch.setattr(Candidate, "measure", Mock(side_effect=AssertionError))
    table = replace(ResultTable.read(STORED), jobs=1)
    search.search(table, SearchSize())
    table.write(tmp_path / "again.csv")
    assert (tmp_path / "again.csv").read_text("utf-8") == STORED.read_text("utf-8")


@pytest.mark.parametrize("name", record.READY)
def test_the_figures_that_need_no_run_fit_one_column(name):
    assert layout_faults(record.READY[name](style="paper", width="3.4in")) == []


def settings(scenario, **overrides):
    found = prepare(scenario, overrides=overrides).scenario.resolved()
    del found["seed"], found["title"], found["about"], found["machine"]["preset"]
    return found


@pytest.mark.parametrize("name", [*search.EXPERIMENTS, "e-vs-x-noise"])
def test_the_preset_and_its_scenarios_are_the_stored_winner(name):
    shipped = (
        settings(name, **{"machine.preset": "fitted"}) if name == "aerial-pictures" else settings(f"{name}-fitted")
    )
    assert shipped == settings(search.stored().pair.scenario(name))


def test_the_presets_values_are_marked_as_fitted_until_they_are_changed():
    machine = Machine.model_validate({"preset": "fitted", "association": {"threshold": 3}})
    marked = [each.key[-1] for each in parameters(machine) if each.standing == "fitted"]
    assert marked == ["excitatory", "inhibitory", "window"]


def test_the_untuned_values_are_the_defaults():
    height = Look.model_fields["size"].default
    assert settings(UNTUNED.scenario("eight-letters")) == settings("eight-letters", **{"cards.size": height})


@pytest.mark.filterwarnings("error")  # Matplotlib warns if it cannot lay out so few candidates
def test_the_command_repeats_the_start_of_the_stored_search(monkeypatch, tmp_path, capsys):
    monkeypatch.setattr(search, "SearchSize", partial(SearchSize, rounds=((1, 1),), judged=1, confirmed=2))
    commands.fit(candidates=2, jobs=1, out=tmp_path / "fit", width="4in", as_json=True)
    assert len(json.loads(capsys.readouterr().out)["left_out"]) == 9
    assert {file.name for file in (tmp_path / "fit").iterdir()} == {"search.csv", "region.png", "report.html"}
    with Image.open(tmp_path / "fit/region.png") as picture:
        assert picture.width == 4 * 300
    now, then = ResultTable.read(tmp_path / "fit/search.csv").entries, ResultTable.read(STORED).entries
    assert len(both := now.keys() & then.keys()) >= 2
    assert all(now[entry] == then[entry] for entry in both)


def test_an_interrupted_search_keeps_its_table(monkeypatch, tmp_path):
    measures = [{"e-vs-x": 1.0}] * len(search.EXPERIMENTS)
    monkeypatch.setattr(Candidate, "measure", Mock(side_effect=[*measures, KeyboardInterrupt]))
    with pytest.raises(KeyboardInterrupt):
        commands.fit(jobs=1, out=tmp_path / "fit")
    assert len(ResultTable.read(tmp_path / "fit/search.csv").entries) == 1
