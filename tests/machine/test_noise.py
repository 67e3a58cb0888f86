"""Read noise and write noise, each against its statistics. The random scenarios hold them to the invariants."""

import numpy as np
import pytest
from scipy import stats

import mark1

SHAFTS = "machine.potentiometers"


def noisy(steps, response=None, **shafts):
    machine = {"preset": "ideal", "association": {"units": 200}, "potentiometers": shafts, "response": response or {}}
    return {"machine": machine, "cards": {"letters": "EXO"}, "steps": steps}


def assert_standard_normal(values):
    assert len(values) >= 200 and stats.kstest(values, "norm").pvalue > 0.001
    assert np.std(values) == pytest.approx(1, abs=4 / np.sqrt(2 * len(values)))


@pytest.mark.parametrize("response", [{}, {"gain": 3, "source_sets": "shared"}, {"decision": "mean", "feedback": True}])
def test_each_firing_wiper_adds_its_own_noise_to_each_reading(response):
    events = []
    run = mark1.run(noisy([{"test": {"trials": 400}}], response, read_noise=0.2), trace=events.append)
    read = [event.instant for event in events if event.kind == "read"]
    counts = np.array([np.bincount(run.r_unit, np.isin(run.a_unit, each.active)) for each in read])
    expected = 0.2 * response.get("gain", 1) * np.sqrt(counts) / (counts if "decision" in response else 1)
    deviates = np.array([each.sums for each in read]) / expected  # the weights are all 0
    assert_standard_normal(deviates.ravel())
    for one, other in ((deviates[:, 0], deviates[:, 1]), (deviates[1:, 0], deviates[:-1, 0])):
        assert abs(np.corrcoef(one, other)[0, 1]) < 4 / np.sqrt(400)
    assert not run.weights.any()


def test_each_glance_is_a_new_reading():
    events = []
    step = {"train": {"trials": 5, "pulse": "until-right"}}
    mark1.run(noisy([step], {"dead_zone": 1000}, read_noise=0.2, end_stops=[0, 1e-9]), trace=events.append)
    glances = [event.instant for event in events if event.kind == "glance"]
    assert_standard_normal([each.sums[0] / 0.2 / np.sqrt((each.active < 100).sum()) for each in glances])


def test_tests_the_curve_and_looks_all_find_the_accuracy_that_the_noise_leaves():
    steps = [{"train": {"until": "perfect"}}, {"set": {f"{SHAFTS}.read_noise": 4}}, {"wait": "1 s"}]
    sim = mark1.Simulator(noisy(steps))
    sim.finish()
    clean = mark1.Simulator(noisy(steps[:1]))
    clean.finish()
    readings = [clean.look(name) for name in "EXO"]
    margins = [abs(each.sums) / 4 / np.sqrt(each.firing.reshape(2, -1).sum(axis=1)) for each in readings]
    expected = stats.norm.cdf(margins).prod(axis=1).mean()
    assert 0.3 < expected < 0.9
    assert sim.do({"test": {"trials": 3000}})["accuracy"] == pytest.approx(expected, abs=4 * 0.5 / np.sqrt(3000))
    run = sim.result()
    assert run.accuracy["cards"][-1] == run.headline()["accuracy_after"] == pytest.approx(expected, abs=0.1)

    cards = np.random.default_rng(0).random((300, 20, 20)) < 0.3
    seen, exact = sim.look(cards), clean.look(cards)
    assert_standard_normal(
        ((seen.sums - exact.sums) / 4 / np.sqrt(seen.firing.reshape(300, 2, -1).sum(axis=2))).ravel()
    )
    np.testing.assert_array_equal(sim.look(cards[7]).sums, seen.sums[7])


def test_cards_shown_by_hand_get_fresh_noise_and_looking_changes_none():
    sim, watched = (mark1.Simulator(noisy([], read_noise=1, write_noise="30%")) for _ in range(2))
    sums = []
    for name in "EX" * 5:
        sums.append(sim.show(name).sums[0])
        watched.look(name)
        assert watched.show(name).sums[0] == sums[-1]
        watched = watched.fork()
        sim.teach(name), watched.teach(name)
    assert len(set(sums)) == 10 and sim.weights.any()
    np.testing.assert_array_equal(watched.weights, sim.weights)
    np.testing.assert_array_equal(mark1.run(sim.result().scenario).weights[-1], sim.weights)


@pytest.mark.parametrize("drift", [{}, {"decay_time": "10 years"}, {"retention": [["1 year", "99%"]]}])
def test_each_pulse_moves_each_shaft_with_an_error_of_its_own(drift):
    events = []
    step = {"train": {"trials": 30, "rule": "forced", "pulse": "2 s"}}
    run = mark1.run(noisy([step], write_noise="30%", **drift), trace=events.append)
    pressed, released = ([event.instant for event in events if event.kind == kind] for kind in ("press", "release"))
    errors = np.full((30, 200), np.nan)
    for row, before, after in zip(errors, pressed, released, strict=True):
        shafts, drive = before.motors
        row[shafts] = (after.weights - before.weights)[shafts] / (2 * drive) - 1
    assert_standard_normal(errors[~np.isnan(errors)] / 0.3)
    often = (~np.isnan(errors)).sum(axis=0) >= 10
    assert np.nanstd(errors[:, often], axis=0, ddof=1).mean() == pytest.approx(0.3, rel=0.1)  # no shaft keeps its error
    np.testing.assert_allclose(run.ledger["write_noise"], run.weights[-1] - run.ledger["commanded"], atol=1e-4)
    assert not run.ledger["motor_error"].any()


def test_the_twin_has_neither_noise():
    step = {"train": {"trials": 40}}
    run = mark1.run(noisy([step], read_noise=1, write_noise="30%"))
    np.testing.assert_array_equal(run.twin["weights"][-1], mark1.run(noisy([step])).weights[-1])
    assert run.twin["distance"][-1] > 1


def test_a_spread_can_pass_the_whole_but_then_needs_its_sign():
    run = mark1.run(noisy([{"wait": "1 s"}], decay_time="1 h", decay_spread="110%"))
    assert mark1.run(run.scenario).record.scenario == run.record.scenario
    with pytest.raises(mark1.InputError, match='could be "30%" or "3000%"'):
        mark1.run(noisy([{"wait": "1 s"}], write_noise=30))
