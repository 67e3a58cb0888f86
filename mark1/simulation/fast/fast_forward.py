"""Many trials at once, with no event between them. The result is exactly what the operator would get card by card.

The loop plays training with a fixed pulse, on shafts that stand still, decay or creep, and have no write noise.
Elsewhere, only cards that need no correction are played here, as a matrix product. The rest are left to the operator.
"""

import time
from typing import NamedTuple

import numpy as np

from mark1.arrays import Floats, Ints
from mark1.machine import ledger
from mark1.machine.activity import Activity, active_units, card_sums
from mark1.machine.clock import TICKS_A_SECOND, seconds
from mark1.machine.laws import reach
from mark1.machine.response import wrong
from mark1.machine.source_sets import SYSTEMS, own_sums
from mark1.simulation import rules
from mark1.simulation.batch import BLOCK, TrialBatch
from mark1.simulation.fast.activity_cache import ActivityCache
from mark1.simulation.fast.loop import LOOP, Drift, Rack, Teaching, Window
from mark1.simulation.operator import Operator, Procedure
from mark1.simulation.state import Progress

AT_ONCE = 2**17  # numbers that the processor's cache can hold
NO_NOISE = np.zeros((0, 0))
NO_DRIFT = Drift(np.zeros(0), np.zeros(0), np.zeros((0, 0)), np.zeros((0, 4, 0)))


class Played(NamedTuple):
    trials: int
    ticks: int
    mistakes: Ints  # the numbers of the trials that were read wrongly


class FastForward:
    def __init__(self, operator: Operator, resumed: bool) -> None:
        self.operator, self.machine = operator, operator.machine
        self._activity = ActivityCache(self.machine, resumed)
        self._table_of: object = None

    def play(self, procedure: Procedure, batch: TrialBatch, progress: Progress, last: int, end: float) -> Played | None:
        """Play trials up to number `last` that are over before tick `end`, and before any other process's next event.

        Gives None if the next trial is for the operator.
        """
        first = progress.trial - batch.start
        ticks = int(min(self.operator.env.peek(), end, 2**62)) - 1 - self.operator.now
        mechanics = self.machine.shafts.mechanics
        in_loop = procedure.reinforces and procedure.pulse and not (mechanics.law or mechanics.settings.write_noise)
        last_pulse = (procedure.pulse or 0) if in_loop else 0
        stop = min(last - batch.start, first + (ticks - last_pulse) // procedure.to_reading)
        if stop <= first or (procedure.reinforces and not in_loop and not procedure.corrects_errors):
            return None
        cards = self._activity.of(batch, first, procedure.exposure, batch.repeats)
        # Sums beyond the next mistake are wasted, and so is the overhead of working out too few.
        ahead = min(self._at_once(cards), 8 + progress.streak if procedure.reinforces else BLOCK)
        if in_loop:
            stop = self._loop(
                procedure, batch, cards, range(first, stop), ticks, ahead if procedure.corrects_errors else 1
            )
        else:
            stop = self._read_ahead(procedure, batch, cards, first, min(stop, first + ahead))
        if stop == first:
            return None
        batch.active[first:stop] = cards.counts[first:stop]
        if batch.start + stop == last:  # otherwise another card follows at once
            self.operator.card, self.machine.latched = batch.card(stop - 1), active_units(cards, stop - 1)
            self.operator.gain = self.machine.photocells.steady_gain(procedure.exposure)
        ticks = (stop - first) * procedure.to_reading + int(batch.held[first:stop].sum())
        return Played(stop - first, ticks, batch.start + self._mistakes(procedure, batch, first, stop))

    def _read_ahead(self, procedure: Procedure, batch: TrialBatch, cards: Activity, first: int, stop: int) -> int:
        """Read cards until one needs a correction. Gives its slot, or the one after the last that was read."""
        machine = self.machine
        if machine.shafts.moving:
            times = self.operator.now + procedure.to_reading * np.arange(1, stop - first + 1, dtype=np.int64)
            weights = machine.wipers(machine.shafts.positions(times))
            batch.sums[first:stop] = own_sums(machine.sets.layout, cards.rows(first, stop), weights)
        else:
            batch.sums[first:stop] = card_sums(cards, first, stop, self._table())
        noise = None if batch.noise is None else batch.noise[first:stop]
        if machine.r_units.mean or noise is not None:
            batch.sums[first:stop] = machine.compared(batch.sums[first:stop], cards.rows(first, stop), noise)
        return int(next(iter(self._mistakes(procedure, batch, first, stop)), stop))

    def _loop(
        self, procedure: Procedure, batch: TrialBatch, cards: Activity, slots: range, ticks: int, ahead: int
    ) -> int:
        """Have the loop play cards, and hand the result to the rack. Gives the slot after the last that it played."""
        machine, shafts, began = self.machine, self.machine.shafts, time.perf_counter()
        assert procedure.pulse
        first, stop = slots.start, slots.stop
        training, drift, table = procedure.training, NO_DRIFT, self._table()
        if shafts.moving:
            stop = min(stop, first + 4 * self._at_once(cards))
            drift = self._drift(procedure.to_reading, procedure.pulse, stop - first)
            cards = Activity(cards.counts, cards.rows(0, stop))
        teaching = Teaching(
            rules.NUMBERS[training.rule],
            SYSTEMS[training.system],
            machine.r_units.decision(training.handicap),
            procedure.to_reading,
            procedure.pulse,
            np.array(seconds(procedure.pulse)),
            ahead,
            self._at_once(cards),
        )
        gain, counters = machine.settings.response.gain, shafts.ledger.counters
        rack = Rack(machine.sets.layout, shafts.mechanics.motors, gain, shafts.at_anchor, table, counters)
        noise = NO_NOISE if batch.noise is None else batch.noise * machine.read_noise
        window = Window(batch.wanted, batch.coins, noise, batch.sums, batch.held)
        stop = int(LOOP(cards, first, stop, ticks, window, teaching, rack, drift))

        if len(corrected := batch.held[first:stop].nonzero()[0]):
            ends = self.operator.now + (corrected.astype(np.int64) + 1) * procedure.to_reading  # of the pulses
            ends += procedure.pulse * np.arange(1, len(ends) + 1, dtype=np.int64)
            if shafts.moving:
                self._book_drift(drift, ends, procedure.pulse)
            shafts.skip_to(int(ends[-1]))
            self._table_of = shafts.intervals, gain
        if stop - first >= 32:  # enough to judge by
            LOOP.expect((time.perf_counter() - began) / (stop - first) * (batch.fewest - batch.start - stop))
        return stop

    def _drift(self, to_reading: int, pulse: int, trials: int) -> Drift:
        """What the loop needs for drift. Exponentials are taken here, since Numba's could differ in the last bit."""
        shafts, decay = self.machine.shafts, self.machine.shafts.mechanics.decay
        assert decay
        readings = to_reading * np.arange(1, trials + 1, dtype=np.int64)
        times = np.concatenate([self.operator.now - shafts.anchor + readings, readings, [pulse]]) / TICKS_A_SECOND
        reaches = np.asarray(reach(times[:, None], decay.decay_time))
        return Drift(decay.creep, decay.leak, reaches, np.empty((trials, 4, len(decay.creep))))

    def _book_drift(self, drift: Drift, ends: Ints, pulse: int) -> None:
        shafts = self.machine.shafts
        idle = np.diff(ends, prepend=shafts.anchor) - pulse
        lengths = np.column_stack([idle, np.full(len(ends), pulse)]).ravel() / TICKS_A_SECOND
        intervals = drift.intervals[: len(ends)].reshape(len(lengths), 2, -1)
        shafts.ledger.add(ledger.drift_and_stops(shafts.mechanics, intervals[:, 0], intervals[:, 1], lengths))

    def _mistakes(self, procedure: Procedure, batch: TrialBatch, first: int, stop: int) -> Ints:
        """The slots of the cards that were read wrongly. A test has none to correct."""
        if not procedure.reinforces:
            return np.zeros(0, np.intp)
        decision = self.machine.r_units.decision(procedure.training.handicap)
        mistaken = wrong(batch.sums[first:stop], batch.wanted[first:stop], decision)
        return first + np.flatnonzero(mistaken.any(axis=1))

    def _at_once(self, cards: Activity) -> int:
        """How many cards can be read together, without leaving the processor's cache."""
        return max(1, AT_ONCE // (4 * len(self.machine.sets) if self.machine.shafts.moving else cards.work))

    def _table(self) -> Floats:
        """What the wipers read of shafts that stand still, as A-units × R-units."""
        machine = self.machine
        if self._table_of != (state := (machine.shafts.intervals, machine.settings.response.gain)):
            self._table_of, self._readings = state, machine.sets.table(machine.wipers(machine.shafts.at_anchor))
        return self._readings
