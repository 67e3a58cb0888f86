"""Reading several cards together, up to the first that needs the button."""

import numpy as np

from mark1.arrays import Bools, Floats, Ints
from mark1.machine.activity import Activity
from mark1.machine.perceptron import Perceptron
from mark1.machine.potentiometers import wipers
from mark1.machine.response import Decision, wrong
from mark1.simulation.batch import TrialBatch
from mark1.simulation.operator import Procedure

AT_ONCE = 2**17  # numbers that the processor's cache can hold
NOT_JUDGED = np.zeros(0, bool)


class ReadAhead:
    def __init__(self, machine: Perceptron) -> None:
        self.machine = machine
        self._ahead = 8  # cards to read at once. Those after a mistake are wasted, and reading too few is slow too
        self._table_of: object = None

    def begin(self, procedure: Procedure, batch: TrialBatch, cards: Activity, decision: Decision) -> None:
        """Get ready for some trials, in which no setting or part changes."""
        machine, shafts = self.machine, self.machine.shafts
        self._batch, self._cards, self._decision, self._to_reading = batch, cards, decision, procedure.to_reading
        self._corrects, self._always = procedure.corrects_errors, procedure.reinforces and not procedure.corrects_errors
        self._gain, self._drifts = machine.gain, shafts.mechanics.drifts
        self._plain_sums = batch.noise is None and not machine.r_units.mean
        self._most = max(1, AT_ONCE // (4 * len(machine.sets) if self._drifts else cards.work))
        if not self._drifts and self._table_of != (state := (shafts, shafts.changes, self._gain)):
            self._table_of, self._table = state, machine.sets.table(wipers(shafts.at_anchor, self._gain))
            self._slots = self._table.reshape(-1)

    def turned(self, driven: Ints) -> None:
        """Bring the table of what the wipers read up to date, after a pulse."""
        if not self._drifts:
            shafts = self.machine.shafts
            self._slots[self.machine.sets.slots[driven]] = wipers(shafts.at_anchor[driven], self._gain)
            self._table_of = shafts, shafts.changes, self._gain

    def read(self, first: int, most: int, now: int) -> tuple[int, Bools | None]:
        """Read up to so many cards into the batch. Gives how many of them pass before the button is needed.

        If it then is, also gives the R-units that are wrong.
        """
        count = 1 if self._always else min(most, self._most, self._ahead if self._corrects else most)
        sums = self._batch.sums[first : first + count] = self._sums(first, first + count, now)
        if not self._corrects:
            return (0, NOT_JUDGED) if self._always else (count, None)
        mistaken = wrong(sums, self._batch.wanted[first : first + count], self._decision)
        if (place := mistaken.tobytes().find(True)) < 0:
            self._ahead = max(self._ahead, 2 * count)
            return count, None
        passed = place // mistaken.shape[1]
        self._ahead = (self._ahead + passed) // 2 + (2 if self._drifts else 4)
        return passed, mistaken[passed]

    def _sums(self, first: int, stop: int, now: int) -> Floats:
        """What the R-units compare, for some cards that are shown one after another."""
        machine, cards, noise, step = self.machine, self._cards, self._batch.noise, self._to_reading
        if self._drifts:
            in_use = machine.sets.in_use(cards.rows(first, stop))
            positions = machine.shafts.positions(range(now + step, now + (stop - first) * step + 1, step), in_use)
            sums = machine.sets.own_sums(in_use, wipers(positions, self._gain))
        else:
            sums = cards.sums(first, stop, self._table)
        if self._plain_sums:
            return sums
        return machine.compared(sums, cards.rows(first, stop), None if noise is None else noise[first:stop])
