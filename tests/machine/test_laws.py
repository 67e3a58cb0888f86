"""The built-in laws against their closed forms, on shafts that start at 10 and are left alone."""

import numpy as np
import pytest

import mark1

UNITS = 4000
POWER_LAW = [["20 s", 1], ["2000 s", 100**-0.1]]


def resting(steps, **shafts):
    machine = {"preset": "ideal", "association": {"units": UNITS}, "potentiometers": {"start": 10, **shafts}}
    return mark1.run(
        {"machine": machine, "cards": {"classes": {"a": [], "b": []}}, "steps": steps, "probe": {"samples": 9}}
    )


def test_each_shaft_decays_at_a_rate_of_its_own_with_the_stated_mean_and_spread():
    run = resting([{"wait": "2 h"}], decay_time="1 h", decay_spread="30%")
    hours = -2 / np.log(run.weights[-1] / 10)
    assert hours.mean() == pytest.approx(1, abs=4 * 0.3 / np.sqrt(UNITS))
    assert hours.std() == pytest.approx(0.3, abs=0.03)
    np.testing.assert_allclose(run.weights, 10 * np.exp(-run.times[:, None] / 3600 / hours))
    area = 10 * hours * (1 - np.exp(-2 / hours))
    np.testing.assert_allclose(run.ledger["decay"], -area)
    np.testing.assert_allclose(run.ledger["decay_spread"], area - area / hours, atol=1e-9)


def test_retention_is_a_power_law_between_its_points_and_after_them():
    run = resting([{"wait": "1 day"}], retention=POWER_LAW)
    np.testing.assert_allclose(run.weights[:, 0], 10 * np.maximum(run.times / 20, 1) ** -0.1)
    np.testing.assert_allclose(run.ledger["retention"], run.weights[-1] - 10)
    assert any("continued as a power law" in note for note in run.summary["notes"])


def test_the_exponents_of_retention_have_the_stated_spread():
    run = resting([{"wait": "2000 s"}], retention=POWER_LAW, retention_spread="40%")
    exponents = -np.log(run.weights[-1] / 10) / np.log(100)
    assert exponents.mean() == pytest.approx(0.1, abs=4 * 0.04 / np.sqrt(UNITS))
    assert exponents.std() == pytest.approx(0.04, abs=0.004)


def test_retention_decay_and_creep_together_do_not_depend_on_how_a_wait_is_divided():
    shafts = {"retention": POWER_LAW, "decay_time": "1 h", "creep": "2 per hour"}
    nudge = {"fault": {"kind": "jolt", "size": 0}}
    for steps in ([{"wait": "2000 s"}], [{"wait": "10 s"}, nudge, {"wait": "990 s"}, nudge, {"wait": "1000 s"}]):
        fading = np.exp(-2000 / 3600)
        np.testing.assert_allclose(resting(steps, **shafts).weights[-1], 10 * 100**-0.1 * fading + 2 * (1 - fading))


def test_each_pulse_fades_from_its_own_end_and_into_the_next_run(tmp_path):
    """In `tiny`, T drives shafts 0, 2 and 3 until 3.5 s. L drives 1 and 2 until 207 s."""
    teach = [
        {"show": {"bitmap": card, "teach": name, "rule": "forced"}}
        for name, card in (("T", ["XXX", ".X.", ".X."]), ("L", ["X..", "X..", "XXX"]))
    ]
    steps = [teach[0], {"wait": "200 s"}, teach[1], {"wait": "100 s"}]
    run = mark1.run("tiny", overrides={"steps": steps, "machine.potentiometers.retention": POWER_LAW})

    def left(seconds):
        return (seconds / 20) ** -0.1

    assert run.weights[-1] == pytest.approx([-left(303.5), left(100), left(100) - left(303.5), -left(303.5)])
    later = mark1.Simulator(mark1.load(run.save(tmp_path / "run", report=False)))
    later.wait("500 s")
    assert later.weights[:2] == pytest.approx([-left(803.5), left(600)])


@pytest.mark.parametrize(
    "change", [{"end_stops": [-1, 1]}, {"retention": [["1 h", "99%"], ["1 week", "1%"]]}, {"decay_time": None}], ids=str
)
def test_retention_never_changes_a_sign_after_a_change_of_settings(change):
    steps = [{"wait": "10 h"}, {"set": {"machine.potentiometers": change}}, {"wait": "1 week"}]
    run = resting(steps, retention=[["1 day", "90%"], ["1 week", "10%"]], decay_time="2 days")
    assert run.weights.min() > 0 and (np.diff(run.weights, axis=0) <= 0).all()


def test_recurring_jolts_are_a_random_walk():
    machine = {"preset": "ideal", "association": {"units": UNITS}}
    jolts = {"kind": "jolt", "size": 0.1, "about_every": "1 h"}
    run = mark1.run(
        {"machine": machine, "cards": {"classes": {"a": [], "b": []}}, "steps": [{"wait": "100 h"}], "faults": jolts}
    )
    assert run.weights[-1].std() == pytest.approx(0.1 * np.sqrt(run.summary["faults"]), rel=4 / np.sqrt(2 * UNITS))


@pytest.mark.parametrize(
    "text",
    [
        "time (s),left\n20,1\n2000,0.5\n",
        "Time [min];Left %\n0,333333333333;100\n33,3333333333;50\n",
        "t,r\n20 s,100%\n2000 s,50%",
    ],
)
def test_a_retention_table_gives_what_its_pairs_do(tmp_path, text):
    (tmp_path / "curve.csv").write_text(text)
    run = resting([{"wait": "2000 s"}], retention=tmp_path / "curve.csv")
    assert run.weights[-1, 0] == pytest.approx(5)
    assert run.scenario["machine"]["potentiometers"]["retention"] == [["20 s", 1], ["2000 s", 0.5]]


@pytest.mark.parametrize(
    ("curve", "message"),
    [
        ([[20, 1]], "has no unit"),
        ([["0 s", 0.9], ["1 h", 0.5]], "whole weight"),
        ([["1 h", 0.9], ["60 min", 0.5]], "two shares"),
        ([1, 2], "expected pairs"),
        ([["1 h", "10%"], ["2 h", "50%"]], "not that lost"),
        ([["1 h", "50%"], ["2 h", "0%"]], "never reaches 0"),
    ],
)
def test_a_curve_that_is_unclear_is_refused(curve, message):
    with pytest.raises(mark1.InputError, match=message):
        resting([{"wait": "1 s"}], retention=curve)
