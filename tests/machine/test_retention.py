"""Retention against the exact sum of its writes, and the gain that makes up for it."""

import numpy as np
import pytest

import mark1
from mark1.machine import fading
from mark1.machine.clock import ticks
from mark1.machine.mechanics import Mechanics, draw_quirks
from mark1.machine.potentiometers import RackState
from mark1.scenario.machine import Potentiometers

DAY, COUNT = 86_400, 200
CURVES = {"power law": [(20, 1), (365 * DAY, 0.343)], "steep": [(60, 1), (3600, 0.5), (7 * DAY, 0.1), (99 * DAY, 0.05)]}
SESSIONS = [*range(0, 200, 10), *(DAY // 3 * session + 20 * pulse for session in range(1, 20) for pulse in range(4))]
# The times of some pulses, the seconds that each lasts, and the chance that it is upward.
WRITES = {
    "once": ([0], [10], 1),
    "nudged": (range(0, 10 * DAY, DAY), [10, *[0.001] * 9], 0.5),
    "topped up": (range(0, 10 * DAY, DAY), [10, *[1] * 9], 1),
    "retrained": (SESSIONS, [1] * len(SESSIONS), 0.65),
    "misled": (range(0, 4000, 10), [1] * 400, 0.5),
}


@pytest.mark.parametrize("writes", WRITES)
@pytest.mark.parametrize(("curve", "error"), [("power law", 0.03), ("steep", 0.06)])
def test_the_weights_are_near_the_sum_of_their_writes(curve, error, writes):
    chance, (times, lengths, upward) = np.random.default_rng(1), WRITES[writes]
    points = [[f"{time} s", share] for time, share in CURVES[curve]]
    stated = {"retention": points, "retention_spread": 0.3, "speed_spread": 0, "imbalance": 0, "end_stops": None}
    quirks = draw_quirks(COUNT, chance)
    mechanics = Mechanics(Potentiometers.model_validate(stated), quirks, quirks[::2])
    rack = fading.rack(mechanics, RackState(np.zeros(COUNT)))
    drives = np.where(chance.random((len(times), COUNT)) < upward, 1.0, -1.0)
    for time, length, drive in zip(times, lengths, drives, strict=True):
        rack.drive(ticks(time), np.arange(COUNT), drive)
        rack.drive(ticks(time + length))

    sigma, written = np.sqrt(np.log(1 + 0.3**2)), np.add(times, lengths)
    powers = np.exp(sigma * quirks[2] - sigma**2 / 2)
    for now in written[-1] + np.array([10, 600, DAY / 3, 7 * DAY]):
        left = np.exp(np.interp(np.log(now - written), *np.log(CURVES[curve]).T))
        exact = (drives * np.array(lengths)[:, None] * left[:, None] ** powers).sum(axis=0)
        miss = np.linalg.norm(rack.position(ticks(now)) - exact) / np.linalg.norm(exact)
        assert miss < (1e-4 if writes in ("once", "nudged") else error)


FADING = {
    "machine": {"potentiometers": {"retention": [["1 min", "100%"], ["1 day", "0.5%"]]}},
    "cards": {"letters": "A-D"},
}
TRAIN, AUTO = {"train": {"until": "perfect"}}, {"set": {"machine.response.gain": "auto"}}


def test_an_automatic_gain_restores_the_readings_wherever_the_machine_is_looked_at(tmp_path):
    steps = [TRAIN, {"wait": "12 h"}, AUTO, {"wait": "12 h"}, "test", AUTO, "test"]
    run = mark1.load(mark1.run(FADING | {"steps": steps}).save(tmp_path / "run", report=False))
    trained, half_way = (abs(run.weights[np.searchsorted(run.times, run.steps[n].end_s)]).mean() for n in (0, 1))
    assert run.steps[2].gain == pytest.approx(trained / half_way)
    assert run.steps[5].gain == pytest.approx(trained / abs(run.weights[-1]).mean(), rel=1e-3)
    assert (run.steps[1].accuracy_after, run.steps[3].accuracy_before) == (0, 1)
    assert run.accuracy["cards"][-1] == run.steps[-1].accuracy == 1
    assert mark1.run(tmp_path / "run", trace=lambda event: None).summary["same_as_original"]
    later = mark1.Simulator(run)
    assert later.look("A").answer == "A"
    later.do({"set": {"machine.response.gain": 1}})
    assert later.look("A").answer is None
    later.do(AUTO)
    assert later.fork().look("A").answer == "A"


@pytest.mark.parametrize("changes", [{"steps": [AUTO, TRAIN]}, {"machine.response.gain": "auto"}], ids=str)
def test_an_automatic_gain_with_nothing_to_restore_is_refused(changes):
    with pytest.raises(mark1.InputError, match="auto"):
        mark1.run(FADING | {"steps": [TRAIN]}, overrides=changes)


def test_a_gain_that_would_pass_its_limit_is_pointed_out():
    run = mark1.run(FADING | {"steps": [TRAIN, {"wait": "1 year"}, AUTO]})
    assert run.steps[-1].gain == 1000 and any("1,000" in note for note in run.summary["notes"])
