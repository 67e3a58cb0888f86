"""The training rules: which way the operator drives each R-unit. +1 is up, −1 down, and 0 leaves it alone."""

import numpy as np

from mark1.arrays import Bools, Floats
from mark1.machine.response import TIE, ResponseUnits
from mark1.scenario.steps import Rule
from mark1.simulation.batch import TrialBatch


def directions(rule: Rule, r_units: ResponseUnits, tray: TrialBatch, slot: int, wrong: Bools | None) -> Floats:
    wanted: Floats = _own_answer(r_units, tray, slot) if rule == "spontaneous" else tray.wanted[slot]
    if r_units.largest:  # the right R-unit goes up, and the first of its strongest rivals down
        right, rivals = wanted.argmax(), tray.sums[slot].copy()
        rivals[right] = -np.inf
        pair = np.zeros(len(wanted))
        pair[(rivals >= rivals[rivals.argmax()] - TIE).argmax()], pair[right] = -1, 1
        return pair
    return wanted * wrong if rule == "error-correction" and wrong is not None else wanted


def _own_answer(r_units: ResponseUnits, tray: TrialBatch, slot: int) -> Floats:
    """The lamps, with a coin tossed wherever they are undecided."""
    lamps: Floats = r_units.lamps(tray.sums[slot : slot + 1])[0]
    if lamps.all():
        return lamps
    if r_units.largest:
        return np.where(np.arange(len(lamps)) == (tray.coins[slot] + lamps).argmax(), 1.0, -1.0)
    return np.where(lamps, lamps, np.where(tray.coins[slot] < 0.5, 1.0, -1.0))
