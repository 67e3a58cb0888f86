"""A vanishing action has a vanishing effect, under every law and mixture of laws."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mark1
from tests.simulation.random_scenarios import group, merged, some

CURVES = (
    [["20 s", "100%"], ["1 year", "38%"]],
    [["2 s", "90%"], ["1 h", "50%"], ["1 week", "10%"]],
    [["1 h", "99%"], ["2 h", "100%"], ["1 day", "99%"], ["2 days", "20%"]],  # level, with a rise, and then a cliff
)
SHAFTS = merged(
    some({}, {"decay_time": "2 days"}, {"decay_time": "9 h", "decay_spread": "150%"}),
    some({}, {"creep_spread": "1 per day"}, {"creep": "0.5 per day"}),
    st.just({}) | group(retention=some(*CURVES), retention_spread=some(0, "60%")),
    group(end_stops=some([-30, 30], [-2, 3], [0, None])),
).filter(lambda shafts: not creeps_into_a_stop_before_the_cliff(shafts))


def creeps_into_a_stop_before_the_cliff(shafts):
    """The exception that docs/model.md states."""
    creeps = shafts.keys() & {"creep", "creep_spread"}
    return creeps and shafts.get("retention") == CURVES[-1] and shafts["end_stops"] != [-30, 30]


def leak(shafts, seconds):
    return {"leak": shafts.position * (0.5 ** (np.exp(shafts.normal) * seconds / 90_000) - 1)}


def nearly_the_same_curve(sim):
    curve = sim.result().scenario["machine"]["potentiometers"]["retention"] or [["100 years", 1]]
    sim.do({"set": {"machine.potentiometers.retention": [[time, share * (1 - 1e-9)] for time, share in curve]}})


def stick_another_shaft(sim):
    sim.do({"fault": {"kind": "stuck-motor", "units": [0], "lasts": "3 h"}})


ACTIONS = {
    "a pulse up": lambda sim: sim.press([1e-4], "1 ms"),
    "a pulse down": lambda sim: sim.press([-1e-4], "1 ms"),
    "a jolt": lambda sim: sim.do({"fault": {"kind": "jolt", "size": 1e-9}}),
    "a setting": lambda sim: sim.do({"set": {"machine.potentiometers.imbalance": "2.0000001%"}}),
    "a curve": nearly_the_same_curve,
    "the weights": lambda sim: setattr(sim, "weights", sim.weights * (1 - 1e-9)),
    "a fault": stick_another_shaft,
}


def lived(shafts, law, waits, action=None, faults=()):
    """Forced learning does not look at the weights, so no small change can alter a correction."""
    machine = {"association": {"units": 60}, "potentiometers": shafts}
    sim = mark1.Simulator({"machine": machine, "cards": {"letters": "EF"}, "faults": list(faults)}, law=law)
    for wait in waits:
        sim.do({"train": {"trials": 9, "rule": "forced", "order": "listed"}})
        sim.wait(wait)
        sim.show("E")
        if action:
            action(sim)
        sim.wait(wait)
    run = sim.result()
    np.testing.assert_allclose(sum(run.ledger.values()), run.weights[-1] - run.weights[0], atol=1e-9)
    return sim.weights[1:]


WAITS = st.lists(some("5 s", "10 min", "1 day"), min_size=1, max_size=3)


@settings(max_examples=60)
@given(SHAFTS, some(None, leak), WAITS, some(*ACTIONS))
def test_an_action_by_hand(shafts, law, waits, action):
    with_it = lived(shafts, law, waits, ACTIONS[action])
    np.testing.assert_allclose(with_it, lived(shafts, law, waits), atol=2e-3)


@settings(max_examples=20)
@given(SHAFTS, some(None, leak), WAITS)
def test_events_in_the_middle_of_pulses_and_waits(shafts, law, waits):
    times = [*np.arange(0.3, 30, 1.7), *np.geomspace(40, 4e5, 12)]
    jolts = [{"kind": "jolt", "size": 1e-12, "at": f"{time:.1f} s"} for time in times]
    with_them = lived(shafts, law, waits, faults=jolts)
    np.testing.assert_allclose(with_them, lived(shafts, law, waits), atol=2e-3)


def test_a_law_that_goes_by_age_is_not_disturbed_by_jolts_under_creep():
    def power_law(shafts, seconds):
        return {"age": shafts.position * (((20 + shafts.idle_s + seconds) / (20 + shafts.idle_s)) ** -0.1 - 1)}

    jolts = [{"kind": "jolt", "size": 1e-12, "about_every": "1 h"}]
    both = (lived({"creep_spread": "1 per day"}, power_law, ["1 day"], faults=each) for each in ([], jolts))
    np.testing.assert_allclose(*both, atol=1e-9)


@pytest.mark.parametrize("built_in", [{"decay_time": "1 day"}, {"retention": CURVES[0]}], ids=["decay", "retention"])
def test_a_law_that_is_not_in_proportion_is_refused_on_top_of_another(built_in):
    def slip(shafts, seconds):
        return {"slip": shafts.normal * seconds / 90_000}

    assert lived({"creep": "1 per day"}, slip, ["1 day"]).any()
    with pytest.raises(mark1.PartError, match="proportion"):
        lived(built_in, slip, ["1 day"])
