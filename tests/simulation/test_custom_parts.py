"""Rules and laws from the user's own code."""

import itertools
import pickle

import numpy as np
import pytest

import mark1
from tests.simulation.random_scenarios import assert_same

FAULTS = [{"kind": kind, "count": 5, "about_every": "2 min"} for kind in ("stuck-motor", "reversed-motor", "jolt")]
SCENARIO = {
    "machine": {"association": {"units": 60}, "potentiometers": {"end_stops": [-2, 3]}},
    "cards": {"letters": "EXO", "vary": {"shift": 2}},
    "steps": [{"train": {"trials": 60}}, {"wait": "10 min"}, {"test": {"trials": 10}}],
    "faults": FAULTS,
}


def correction(reading, wanted):
    return wanted * (reading.signs != wanted)


def spontaneous(reading, wanted):
    return np.where(reading.signs, reading.signs, np.where(reading.coins < 0.5, 1, -1))


def forced(reading, wanted):
    return wanted


def decay(shafts, seconds):
    toward = shafts.speed * 300
    return {"leak": (toward - shafts.position) * (1 - np.exp(-seconds / 300)) - shafts.speed * seconds}


def failing(part, after, result):
    calls = itertools.count()

    def flaky(*arguments):
        return part(*arguments) if next(calls) < after else result(*arguments)

    return flaky


@pytest.mark.parametrize(
    ("rule", "name"), [(correction, "error-correction"), (forced, "forced"), (spontaneous, "spontaneous")]
)
def test_a_copy_of_a_built_in_rule_gives_its_weights(rule, name):
    ours, built_in = mark1.run(SCENARIO, rule=rule), mark1.run(SCENARIO, overrides={"training.rule": name})
    assert ours.summary["steps"][0]["rule"] == rule.__name__
    assert ours.summary["steps"][0]["corrections"] > 10
    np.testing.assert_array_equal(ours.weights[-1], built_in.weights[-1])


def test_a_copy_of_the_built_in_law_gives_its_weights_and_has_its_own_term():
    ours = mark1.run(SCENARIO, law=decay)
    built_in = mark1.run(SCENARIO, overrides={"machine.potentiometers.decay_time": "300 s"})
    np.testing.assert_allclose(ours.weights, built_in.weights, atol=1e-9)
    assert abs(ours.ledger["leak"]).max() > 1 and abs(ours.ledger["stops"]).max() > 1
    np.testing.assert_allclose(sum(ours.ledger.values()), ours.weights[-1] - ours.weights[0], atol=1e-9)
    np.testing.assert_allclose(sum(ours.ledger_over_time.values()), ours.weights - ours.weights[0], atol=1e-4)


def halving(shafts, seconds):
    return {"halving": shafts.position * (0.5 ** (seconds / 200) - 1)}


def halving_since_driven(shafts, seconds):
    return {"decay": shafts.when_driven * 0.5 ** (shafts.idle_s / 200) * (0.5 ** (seconds / 200) - 1)}


DECAY = {"decay_time": "5 min", "decay_spread": "150%"}
FADING = {"retention": [["1 min", "50%"], ["1 h", "9%"]], "decay_time": "9 min"}


def test_a_law_that_goes_by_the_last_write_is_refused_on_top_of_retention():
    with pytest.raises(mark1.PartError, match="proportion"):
        mark1.run(SCENARIO, overrides={"machine.potentiometers": FADING}, law=halving_since_driven)


@pytest.mark.parametrize(("law", "built_in"), [(halving, DECAY), (halving, FADING), (halving_since_driven, DECAY)])
def test_on_top_of_the_built_in_laws_the_shares_lost_multiply(law, built_in):
    """The weights are set, and not trained, so that they start alike. Faults cut the wait into many intervals."""
    faults = [{"kind": "reversed-motor", "count": 1, "about_every": "30 s"}]
    steps = [{"weights": np.linspace(-2, 3, 60).tolist()}, {"wait": "10 min"}]
    changes = {"steps": steps, "faults": faults} | {
        f"machine.potentiometers.{key}": each for key, each in built_in.items()
    }
    alone, both = mark1.run(SCENARIO, overrides=changes), mark1.run(SCENARIO, overrides=changes, law=law)
    assert both.summary["faults"] > 2 and 0.01 < abs(alone.weights[-1]).mean() < 0.5
    np.testing.assert_allclose(both.weights[-1], alone.weights[-1] / 8, atol=1e-12)
    np.testing.assert_allclose(sum(both.ledger.values()), both.weights[-1] - both.weights[0], atol=1e-9)


def test_a_stored_run_opens_without_its_parts_and_runs_only_with_them(tmp_path):
    run = mark1.run(SCENARIO, rule=correction, law=decay)
    path = run.save(tmp_path / "run", report=False)
    for bare in (mark1.load(path), pickle.loads(pickle.dumps(run))):
        assert_same(bare, run)
        assert bare.accuracy["cards"].max() > 0.4
        for again in (lambda: bare.twin, lambda: bare.figure("timeline"), lambda: mark1.run(bare.scenario)):  # noqa: B023
            with pytest.raises(mark1.InputError, match=r'needs the (rule "correction"|law "decay")'):
                again()
    with pytest.raises(mark1.InputError, match='needs the law "decay"'):
        mark1.run(SCENARIO | {"machine": {"from": path}})
    assert mark1.run(path, rule=correction, law=decay).summary["same_as_original"]
    assert mark1.load(path, rule=correction).twin["distance"].any()
    with pytest.raises(mark1.InputError, match='had the rule "correction", not "forced"'):
        mark1.load(path, rule=forced)


def test_no_figure_comes_from_a_second_run_that_differs(tmp_path):
    path = mark1.run(SCENARIO, rule=correction).save(tmp_path / "run", report=False)

    def impostor(reading, wanted):
        return 0.5 * wanted * (reading.signs != wanted)

    impostor.__name__ = "correction"
    with pytest.raises(mark1.InputError, match="no longer comes out"):
        mark1.load(path, rule=impostor).figure("timeline", trial=1)


@pytest.mark.parametrize(
    ("kind", "after", "result", "message"),
    [
        ("rule", 20, lambda *_: [1], r"returned the shape \(1,\). Return \(2,\)"),
        ("rule", 20, lambda *_: [0, np.nan], "returned nan for R-unit 1"),
        ("rule", 20, lambda *_: [0, 3], "from -1 to 1"),
        ("rule", 20, lambda *_: None, "Return a number for each R-unit"),
        ("rule", 20, lambda *_: 1 / 0, "raised ZeroDivisionError"),
        ("law", 50, lambda shafts, _: shafts.position, "Return a dict"),
        ("law", 51, lambda shafts, _: {"stops": shafts.position}, 'names a cause "stops"'),
        ("law", 52, lambda shafts, _: {"leak": shafts.position[1:]}, r"Return \(60,\)"),
        ("law", 400, lambda shafts, _: {"leak": shafts.position + np.nan}, "returned nan"),
        ("law", 400, lambda *_: {}["x"], "raised KeyError"),
    ],
)
def test_a_part_that_misbehaves_is_named_and_the_run_so_far_is_kept(tmp_path, kind, after, result, message):
    sound = correction if kind == "rule" else decay
    with pytest.raises(mark1.PartError, match=f'the {kind} "flaky" .*{message}') as caught:
        mark1.run(SCENARIO, **{kind: failing(sound, after, result)})
    run, whole = mark1.load(caught.value.run.save(tmp_path / "run", report=False)), mark1.run(SCENARIO, **{kind: sound})
    assert run.summary["interrupted"] and 0 < run.times[-1] < whole.times[-1]
    assert len(run.trials["answer"]) >= 5
    np.testing.assert_array_equal(run.weights[:-1], whole.weights[: len(run.weights) - 1])
    np.testing.assert_allclose(sum(run.ledger.values()), run.weights[-1] - run.weights[0], atol=1e-9)


def test_a_law_that_draws_at_random_is_refused():
    generator = np.random.default_rng(0)
    with pytest.raises(mark1.PartError, match="two answers"):
        mark1.run(SCENARIO, law=lambda shafts, seconds: {"walk": generator.normal(0, seconds**0.5, 60)})


def test_a_law_that_fails_only_while_the_wait_is_measured_leaves_the_whole_run():
    calls = []
    sim = mark1.Simulator(SCENARIO, law=lambda *given: 1 / 0 if calls else decay(*given))
    sim.finish()
    calls.append("from now on")
    with pytest.raises(mark1.PartError) as caught:
        sim.result()
    assert caught.value.run.times[-1] == sim.time_s and not caught.value.run.summary["interrupted"]


@pytest.mark.parametrize(
    ("parts", "overrides", "message"),
    [
        ({"rule": forced}, {"training.rule": "forced"}, "which no step here uses"),
        ({"rule": "forced"}, {}, "takes a function"),
    ],
)
def test_a_part_that_would_be_ignored_is_refused(parts, overrides, message):
    with pytest.raises(mark1.InputError, match=message):
        mark1.run(SCENARIO, overrides=overrides, **parts)
