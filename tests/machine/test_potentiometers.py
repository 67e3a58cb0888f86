"""Travel, stops, creep and decay, against their formulas."""

import math

import numpy as np
import pytest

from mark1.machine import fading
from mark1.machine.clock import ticks
from mark1.machine.mechanics import Mechanics, draw_quirks
from mark1.machine.potentiometers import RackState
from mark1.scenario import machine

YEAR = 365 * 86_400


def shafts(start, **settings):
    settings = machine.Potentiometers.model_validate({"speed_spread": 0, "imbalance": 0} | settings)
    quirks = draw_quirks(len(start), np.random.default_rng(0))
    return fading.rack(Mechanics(settings, quirks, quirks[::2]), RackState(np.array(start, float)))


def test_travel_is_drive_times_time_and_a_shaft_at_rest_stays_put():
    rack = shafts([1, 1, 1])
    rack.drive(ticks(10), np.array([0, 2]), np.array([1, -0.5]))
    assert rack.position(ticks(10.5)).tolist() == [1.5, 1, 0.75]
    rack.drive(ticks(13))
    assert rack.position(ticks(YEAR)).tolist() == [4, 1, -0.5]


def test_a_shaft_stops_at_the_stop_and_leaves_it_at_once_when_reversed():
    rack = shafts([28, -28])
    rack.drive(0, np.arange(2), np.array([1.0, -1.0]))
    assert [rack.position(ticks(at)).tolist() for at in (1, 5)] == [[29, -29], [30, -30]]
    rack.drive(ticks(5), np.arange(2), np.array([-1.0, 1.0]))
    assert rack.position(ticks(6)).tolist() == [29, -29]
    assert rack.causes(ticks(6))["stops"].tolist() == [-3, 3]


@pytest.mark.parametrize("seconds", [0.001, 7, 100, YEAR])
def test_drive_creep_and_decay_follow_the_exponential(seconds):
    rack = shafts([5, 5], decay_time="20 s", creep="6 per min")
    rack.drive(0, np.array([1]), np.array([-1.0]))
    for position, push in zip(rack.position(ticks(seconds)), (0.1, -0.9), strict=True):
        assert position == pytest.approx(20 * push + (5 - 20 * push) * math.exp(-seconds / 20), abs=1e-12)


def test_decay_goes_on_costing_a_shaft_that_is_held_at_its_stop():
    rack = shafts([0], decay_time="100 s")
    rack.drive(0, np.array([0]), np.array([1.0]))
    arrival = -100 * math.log(1 - 30 / 100)
    causes = rack.causes(ticks(60))
    assert rack.position(ticks(60)) == 30
    assert causes["stops"] == pytest.approx(-0.7 * (60 - arrival))
    assert causes["decay"] == pytest.approx(30 - arrival - 0.3 * (60 - arrival))


def test_motors_differ_by_the_stated_spread_and_each_keeps_its_speed():
    count = 20_000
    rack = shafts([0] * count, speed_spread="10%", imbalance="2%")
    rack.drive(0, np.arange(count), np.ones(count))
    up = rack.position(ticks(1))
    assert rack.position(ticks(2)) == pytest.approx(2 * up)
    rack.drive(ticks(1), np.arange(count), -np.ones(count))
    down = up - rack.position(ticks(2))
    speed = (up + down) / 2
    assert speed.mean() == pytest.approx(1, abs=4 * 0.1 / math.sqrt(count))
    assert speed.std() == pytest.approx(0.1, abs=4 * 0.1 / math.sqrt(2 * count))
    assert 0.019 < abs(up / speed - 1).max() <= 0.02
