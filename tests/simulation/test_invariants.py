"""What must hold for any machine, steps and faults."""

import itertools
import tempfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mark1
from mark1.simulation.simulation import Simulation
from tests.simulation.random_scenarios import SCENARIOS, assert_same


@given(SCENARIOS, st.integers(0, 4), st.integers(0, 20))
def test_any_scenario(scenario, step, trial):
    """The checks share each scenario and its run, since making those takes most of the time."""
    run = mark1.run(scenario)
    weights_stay_between_the_stops_and_the_ledger_balances(scenario, run)
    fast_forward_gives_the_same_run_as_every_event(scenario, run)
    a_simulator_that_steps_through_it_gives_the_same_run(scenario, run)
    the_probe_changes_nothing(scenario, run)
    a_saved_run_loads_back_equal_and_repeats(run)
    a_new_simulation_goes_on_from_a_snapshot_exactly(run.setup, (step % len(run.steps), trial))
    the_twin_of_an_ideal_machine_is_that_machine(scenario)


def fast_forward_gives_the_same_run_as_every_event(scenario, run):
    events = []
    stepped = mark1.run(scenario, trace=events.append)
    assert sum(event.kind == "read" for event in events) == len(stepped.trials["trial"]) > 0
    assert_same(run, stepped)


def a_simulator_that_steps_through_it_gives_the_same_run(scenario, run):
    sim = mark1.Simulator(scenario)
    while not sim.finished:
        sim.step()
    assert_same(sim.result(), run)


def the_probe_changes_nothing(scenario, often):
    rare = mark1.run(scenario, overrides={"probe.samples": 2})
    assert len(rare.times) < len(often.times)
    assert rare.summary["steps"] == often.summary["steps"]
    np.testing.assert_array_equal(rare.weights[-1], often.weights[-1])
    np.testing.assert_equal(rare.trials, often.trials)
    for cause, movement in rare.ledger.items():  # the same terms, added in other groups
        np.testing.assert_allclose(movement, often.ledger[cause], atol=1e-9)


def a_new_simulation_goes_on_from_a_snapshot_exactly(setup, place):
    unbroken, first = Simulation.recorded(setup), Simulation.recorded(setup)
    unbroken.advance()
    first.advance(place)
    second = Simulation(setup, first.snapshot(), first.log)
    second.advance()
    assert [each.entry() for each in second.log.results] == [each.entry() for each in unbroken.log.results]
    np.testing.assert_equal(second.log.columns(), unbroken.log.columns())
    (data, arrays), (expected_data, expected) = second.snapshot().pack(), unbroken.snapshot().pack()
    assert data == expected_data
    np.testing.assert_array_equal(arrays.pop("weights"), expected.pop("weights"))
    for name in arrays | expected:
        np.testing.assert_allclose(arrays.get(name, 0), expected.get(name, 0), atol=1e-9)


def weights_stay_between_the_stops_and_the_ledger_balances(scenario, run):
    low, high = scenario["machine"]["potentiometers"]["end_stops"]
    assert low <= run.weights.min() <= run.weights.max() <= (high or np.inf)
    np.testing.assert_allclose(sum(run.ledger.values()), run.weights[-1] - run.weights[0], atol=1e-9)
    np.testing.assert_allclose(sum(run.ledger_over_time.values()), run.weights - run.weights[0], atol=1e-4)
    assert (run.times[0], run.times[-1]) == (0, run.summary["machine_time_s"])
    assert (np.diff(run.times) >= 0).all()


def a_saved_run_loads_back_equal_and_repeats(run):
    with tempfile.TemporaryDirectory() as folder:
        path = run.save(Path(folder, "run"), report=False)
        loaded, again = mark1.load(path), mark1.run(path)
    assert loaded.scenario == run.scenario
    assert_same(loaded, run)
    assert again.summary["same_as_original"]


def the_twin_of_an_ideal_machine_is_that_machine(scenario):
    machine = scenario["machine"] | {"preset": "ideal", "potentiometers": {}}
    steps = [step for step in scenario["steps"] if not step.keys() & {"fault", "set"}]
    run = mark1.run(scenario | {"machine": machine, "steps": steps, "faults": []})
    assert run.twin["times"][-1] == run.times[-1]
    assert not run.twin["distance"].any()


def integrated(run, events, parts=400):
    """Each cause's movement, by small steps through the events, with nothing taken from the closed forms."""
    settings, quirks = run.setup.scenario.machine.potentiometers, run.setup.parts.quirks
    variance = np.log(1 + settings.speed_spread**2)
    speed = np.exp(np.sqrt(variance) * quirks[0] - variance / 2)
    weights, causes = run.weights[0].copy(), dict.fromkeys(("commanded", "motor_error", "faults", "creep", "decay"), 0)
    at_stops, faults = 0, run.faults
    for event, following in itertools.pairwise(events):
        start, length = event.instant.time_s, following.instant.time_s - event.instant.time_s
        drive, gear = np.zeros(len(weights)), np.ones(len(weights))
        if event.instant.motors:
            drive.put(*event.instant.motors)
        for kind, turns in (("reversed-motor", -1), ("stuck-motor", 0)):
            holding = (faults["kind"] == kind) & (faults["time_s"] <= start) & ~(faults["repaired_s"] <= start)
            gear[np.array(" ".join(faults["parts"][holding]).split(), int)] = turns
        motor = drive * speed * (1 + np.sign(drive) * settings.imbalance * quirks[1])
        for _ in range(parts if length else 0):
            rates = {
                "commanded": drive,
                "motor_error": motor - drive,
                "faults": motor * (gear - 1),
                "creep": abs(gear) * (settings.creep + settings.creep_spread * quirks[2]),
                "decay": -abs(gear) * weights / settings.decay_time,
            }
            causes = {cause: total + rates[cause] * length / parts for cause, total in causes.items()}
            free = weights + sum(rates.values()) * length / parts
            weights = free.clip(*settings.stops)
            at_stops = at_stops + weights - free
    return causes | {"stops": at_stops}


@pytest.mark.parametrize("system", ["alpha", "gamma"])
def test_each_cause_agrees_with_numerical_integration(system):
    events = []
    faults = [
        {"kind": kind, "count": 6, "about_every": "8 s", "lasts": "5 s"} for kind in ("stuck-motor", "reversed-motor")
    ]
    shafts = {"end_stops": [-1.5, 2], "decay_time": "60 s", "creep": "1 per min", "creep_spread": "2 per min"}
    changes = {
        "machine": {"association": {"units": 40}, "potentiometers": shafts},
        "steps": [{"train": {"trials": 14, "rule": "forced", "system": system}}, {"wait": "9 s"}, {"wait": 0}],
        "faults": faults,
    }
    run = mark1.run("e-vs-x", overrides=changes, trace=events.append)
    for cause, movement in integrated(run, events).items():
        assert abs(movement).max() > 0.3, cause
        np.testing.assert_allclose(run.ledger[cause], movement, atol=1e-3, err_msg=cause)
