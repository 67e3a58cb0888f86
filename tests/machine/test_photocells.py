"""The photocells' lag, against its formula."""

import math

import numpy as np
import pytest

from mark1.machine.clock import ticks
from mark1.machine.photocells import Photocells
from mark1.scenario.machine import Retina

GREYS = np.arange(256, dtype=np.uint8)[None]


@pytest.mark.parametrize("lamp", [1, 0.7])
@pytest.mark.parametrize("exposure", [0.01, 0.03, 0.05, 0.5])
def test_a_cell_is_on_once_its_lagging_signal_reaches_the_threshold(exposure, lamp):
    cells = Photocells(Retina())
    cells.set_lamp(lamp, 0)
    signal = GREYS / 255 * lamp * (1 - math.exp(-exposure / 0.03))
    assert (cells.lit(GREYS, cells.gain(ticks(exposure))) == (signal >= 0.5)).all()


def test_a_cell_that_came_on_stays_on_when_the_lamp_fails():
    cells = Photocells(Retina())
    cells.set_lamp(0, ticks(0.06))
    assert cells.gain(ticks(0.5)) == pytest.approx(1 - math.exp(-2))
    cells.expose(ticks(1))
    assert not cells.lit(GREYS, cells.gain(ticks(2))).any()


def test_a_cell_follows_a_lamp_that_comes_back_in_mid_exposure():
    cells = Photocells(Retina())
    cells.set_lamp(0.25, 0)
    cells.set_lamp(1, ticks(0.03))
    assert cells.gain(ticks(0.06)) == pytest.approx(1 + (0.25 * (1 - 1 / math.e) - 1) / math.e)
