"""`mark1 why` finds the cause that was planted, names none on a sound machine, and its rows can be repeated."""

import json
import shlex
from functools import partial
from itertools import product
from statistics import fmean

import numpy as np
import pytest

import mark1
from mark1.scenario.parameters import parameters
from mark1.scenario.presets import IDEAL
from tests.cli.calling import called
from tests.figures.layout import layout_faults

why = partial(mark1.why, jobs=1)
SHAFTS = "machine.potentiometers"
TRAIN, NIGHT = {"train": {"trials": 400}}, {"wait": "10 h"}
# A sound machine, with several imperfections that are too slight to matter.
SOUND = {
    "machine": {
        "association": {"units": 200},
        "potentiometers": {"decay_time": "90 days", "creep_spread": "0.01 per day", "read_noise": 0.02},
    },
    "cards": {"letters": "HOX", "vary": {"shift": 1}},
    "training": {"trainer_error": "0.01%"},
    "steps": [TRAIN, NIGHT, {"test": {"trials": 150}}],
    "faults": [{"kind": "stuck-motor", "count": 2}, {"kind": "jolt", "size": 0.01, "about_every": "3 h"}],
}


def before_the_test(step):
    return {"steps": [TRAIN, NIGHT, step, SOUND["steps"][-1]]}


def timed(**fault):
    return {"faults": [*SOUND["faults"], fault]}


PLANTED = [
    ("decay", {f"{SHAFTS}.decay_time": "1 h"}),
    ("decay", {"steps": [TRAIN, {"set": {"machine": {"potentiometers": {"decay_time": "1 h"}}}}, NIGHT, "test"]}),
    ("creep", {f"{SHAFTS}.creep_spread": "1 per hour"}),
    ("creep", {f"{SHAFTS}.creep": "0.5 per hour"}),
    ("retention", {f"{SHAFTS}.retention": [["1 h", "99%"], ["10 h", "1%"]]}),
    ("read noise", {f"{SHAFTS}.read_noise": 15}),
    ("write noise", {f"{SHAFTS}.write_noise": "1000%"}),
    ("end stops", {f"{SHAFTS}.end_stops": [0, 30]}),
    ("dead zone", {"machine.response.dead_zone": 900}),
    ("lag", {"machine.retina.lag": "5 s"}),
    ("trainer", {"training.trainer_error": "35%"}),
    ("trainer", {"steps.0.train.trainer_error": "35%"}),
    ("stuck motors", timed(kind="stuck-motor", share="95%")),
    ("reversed motors", timed(kind="reversed-motor", share="50%")),
    ("jolts", timed(kind="jolt", size=9, at="5 h")),
    ("dead A-units", before_the_test({"fault": {"kind": "dead-unit", "share": "90%"}})),
    ("dead photocells", timed(kind="dead-photocell", share="70%", at="2 h")),
    ("stuck photocells", before_the_test({"fault": {"kind": "stuck-photocell", "share": "50%"}})),
    ("dim lamp", {"faults": {"kind": "dim-lamp", "share": "70%", "at": "1 h"}}),
    ("times the training", {"steps.0.train.trials": 20}),
    ("noise on the cards", {"cards.vary.noise": "35%"}),
    ("threshold", before_the_test({"set": {"machine.association.threshold": 9}})),
    ("cards of that test", {"steps.2.test.vary.rotate": [90]}),
    ("move", {"cards.vary": {"shift": 3, "rotate": 30}}),
]
HARMLESS = ("decay", "creep", "read noise", "trainer", "stuck motors", "jolts")


@pytest.mark.parametrize(("cause", "changes"), PLANTED, ids=[cause for cause, _ in PLANTED])
def test_a_planted_cause_is_found_among_harmless_ones(cause, changes):
    found = why(SOUND, 5, overrides=changes)
    assert found.result < 0.9 and cause in found.answer
    assert [each for each in HARMLESS if each != cause and each in found.answer] == []
    row = next(row for row in found.rows if cause in row["change"])
    again = mark1.sweep(SOUND, seeds=5, overrides=row["settings"], jobs=1)
    assert fmean(again.table["accuracy"]) == pytest.approx(row["result"]) == found.result + row["difference"]


@pytest.mark.parametrize("scenario", [SOUND, "e-vs-x", "alphabet", "shapes", "tiny", "and-gate"], ids=str)
def test_on_a_sound_machine_no_cause_is_named(scenario):
    found = why(scenario, 4)
    assert found.result >= 0.9 and not any(row["change"] in found.answer.lower() for row in found.rows)


def named(found):
    return [row["change"] for row in found.rows if row["change"].lower() in found.answer.lower()]


@pytest.mark.parametrize(
    ("scenario", "causes", "assumed"),
    [
        ("overnight", ["without creep", "without decay"], True),
        ("parity", ["without the A-units' window"], True),
        ("new-positions", ["with its last training on the cards of that test"], False),
        ("xor", ["with the inputs' products as added inputs", "with 50 A-units as added inputs"], False),
    ],
)
def test_the_built_in_failures(scenario, causes, assumed):
    found = why(scenario, 5)
    assert sorted(named(found)) == sorted(causes) and found.rows[0]["assumed"] == assumed
    assert all(row["low"] > 0 for row in found.rows if row["change"] in causes)


def test_a_retraining_that_its_last_corrections_undid_is_put_down_to_luck_and_to_their_size():
    steps = [{"train": {"trials": 1500}}, "test", {"fault": {"kind": "dead-unit", "share": "33%"}}, "test"]
    shapes = {name: {"shape": name} for name in ("square", "triangle", "ring")}
    scenario = {
        "cards": {"classes": shapes, "vary": {"shift": 3, "scale": "25%"}},
        "steps": [*steps, {"train": {"trials": 1500}}, "test"],
    }
    found, own = why(scenario, 8, measure="accuracy"), mark1.run(scenario).headline()["accuracy"]
    assert own < found.result - 0.1 and f"{own:.1%}" in found.answer
    row = next(row for row in found.rows if row["settings"] == {"steps.4.train.pulse": "0.25 s"})
    assert row["result"] > 0.9 > found.result


def test_parity_of_six_bits_fails_because_of_the_end_stops():
    def card(bits):
        top, bottom = ("".join("..XXXX" if bit else "......" for bit in half) + ".." for half in (bits[:3], bits[3:]))
        return {"bitmap": [*["." * 20] * 2, *[top] * 4, *["." * 20] * 2, *[bottom] * 4, *["." * 20] * 7, "X" * 20]}

    cards = {str(odd): [card(bits) for bits in product((0, 1), repeat=6) if sum(bits) % 2 == odd] for odd in (0, 1)}
    steps = [{"train": {"passes": 1500, "until": "perfect"}}, "test"]
    assert "end stops" in mark1.why({"cards": {"classes": cards}, "steps": steps}, 4).answer


def test_faults_that_come_with_a_stored_machine_are_named(tmp_path):
    stuck = [{"fault": {"kind": "stuck-motor", "share": "97%"}}]
    worn = mark1.run({"cards": SOUND["cards"], "steps": stuck}).save(tmp_path / "worn", report=False)
    scenario = {"machine": {"from": worn}, "cards": SOUND["cards"], "steps": [TRAIN, "test"]}
    for source in (scenario, mark1.run(scenario).save(tmp_path / "later", report=False)):
        found = why(source, 4)
        assert named(found) == ["without the stuck motors"]
        assert mark1.run(source, overrides=found.rows[0]["settings"]).steps[-1].accuracy > 0.9


def test_two_causes_that_each_suffice_to_spoil_it_are_tried_together():
    found = why(SOUND, 5, overrides={f"{SHAFTS}.read_noise": 40, "training.trainer_error": "35%"})
    (pair,) = (row for row in found.rows if " and " in row["change"])
    assert "read noise" in pair["change"] and "trainer" in pair["change"] and pair["result"] > 0.9
    assert pair["change"] in named(found)


def test_where_nothing_helps_nothing_is_named():
    found = why({"cards": {"classes": {name: {"letter": "E"} for name in "ab"}}, "steps": [TRAIN, "test"]}, 4)
    assert found.result <= 0.5 and named(found) == []


def test_a_failure_of_one_wiring_is_not_hidden_by_the_others():
    scenario = {
        "cards": {"letters": "A-Z"},
        "steps": [{"train": {"passes": 40}}, "test"],
        "probe": {"good_enough": 0.98},
    }
    assert mark1.run(scenario).steps[-1].accuracy < 0.98
    found = why(scenario, 6)
    assert found.result > 0.98 and "1 of 6" in found.answer


def test_other_measures_and_the_accuracy_after_a_wait():
    scenario = SOUND | {"steps": [TRAIN, NIGHT]}
    for measure in (None, "lasted_s"):
        found = why(scenario, 6, overrides={f"{SHAFTS}.creep_spread": "1 per hour"}, measure=measure)
        assert named(found)[0] == "without creep" and found.rows[0]["low"] > 0
    fewer = why(SOUND, 4, overrides={"training.trainer_error": "20%"}, measure="corrections")
    assert "trainer" in fewer.rows[0]["change"] and fewer.rows[0]["high"] < 0


def test_a_wait_after_the_last_test_is_explained_if_it_ends_worse():
    scenario = SOUND | {"steps": [TRAIN, "test", NIGHT]}
    found = why(scenario, 4, overrides={f"{SHAFTS}.decay_time": "30 min"})
    assert found.result < 0.5 and named(found)[0] == "without decay"


def test_a_large_gain_that_is_not_clear_is_shown_and_not_named():
    found = why(
        {
            "cards": {"letters": "EX"},
            "steps": [{"train": {"trials": 100}}, "test", {"fault": {"kind": "jolt", "size": 20}}, "test"],
        }
    )
    row = next(row for row in found.rows if "jolt" in row["change"])
    assert row["result"] == 1 and row["low"] < 0 and named(found) == []
    assert row["change"] in [cells[0] for cells in found.table().rows]


def test_the_textbooks_limit_on_updates_and_a_wild_rate_are_found():
    assert named(why("and-gate", 3, overrides={"neuron.updates": 2}))[0] == "with no limit on its updates"
    assert why("xor-mlp", 4, overrides={"mlp.rate": 100}).rows[0]["settings"] == {"mlp.rate": 0.3}


def test_a_network_is_given_more_units_and_a_change_that_fails_is_left_out():
    assert named(why("xor-mlp", 4, overrides={"mlp.hidden": 1})) == ["with 4 hidden units"]
    steep = {"mlp": {"hidden": 3, "activation": "relu", "method": "gradient-descent", "rate": 0.7, "passes": 200}}
    found = why("approximation", 3, overrides=steep)
    assert all(np.isfinite(row["result"]) for row in found.rows)


def test_the_command_agrees_with_python_and_each_row_can_be_typed(tmp_path):
    changes = ["--set", "faults=[{kind: dead-unit, share: 90%, at: 2 h}]", "--seeds", 3, "--jobs", 1]
    printed = json.loads(called(tmp_path, "why", "overnight", *changes, "--json", "--out", "out").stdout)
    found = why("overnight", 3, overrides={"faults": [{"kind": "dead-unit", "share": "90%", "at": "2 h"}]})
    assert (printed["answer"], printed["rows"]) == (found.answer, json.loads(json.dumps(found.rows)))
    assert {path.name for path in (tmp_path / "out").iterdir()} == {"why.csv", "why.png", "report.html"}
    row, *_ = found.table().rows
    summary = called(tmp_path, "run", "overnight", *changes[:2], *shlex.split(row[-1]), "--json", "--no-report").stdout
    assert json.loads(summary)["steps"] == mark1.run("overnight", None, found.rows[0]["settings"]).summary["steps"]


@pytest.mark.parametrize("look", [{}, {"style": "paper", "width": "86mm"}], ids=["slide", "column"])
@pytest.mark.parametrize("scenario", ["overnight", "tiny", "projection-area"])
def test_its_figure_fits(scenario, look):
    assert layout_faults(why(scenario, 3).figure(**look)) == []


@pytest.mark.parametrize(
    "given", [{"seeds": 1}, {"measure": "acuracy"}, {"measure": "ended_by"}, {"overrides": {"steps": [TRAIN]}}], ids=str
)
def test_a_question_that_cannot_be_answered_is_refused(given):
    with pytest.raises(mark1.InputError):
        why("tiny", **given)


def test_the_ideal_preset_has_no_imperfection():
    ideal = mark1.run("tiny", overrides={"machine.preset": "ideal"}).setup.scenario.machine
    assert ideal.with_perfect_parts == ideal
    flaws = {each.key for each in parameters(ideal) if each.imperfection}
    assert {(device, key) for device, own in IDEAL.items() for key in own} - flaws == {("retina", "sockets")}
