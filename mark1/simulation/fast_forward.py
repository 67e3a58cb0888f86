"""Many trials at once, with no event between them. The result is exactly what the operator would get card by card.

It runs only under the built-in rules and laws, and only up to the next event of any other process.
"""

import math

import numpy as np

from mark1.arrays import Floats
from mark1.machine.activity import Activity
from mark1.machine.potentiometers import wipers
from mark1.machine.reading import Reading
from mark1.simulation.activity_cache import ActivityCache
from mark1.simulation.batch import TrialBatch
from mark1.simulation.faults import FaultInjector
from mark1.simulation.in_turn import InTurn
from mark1.simulation.operator import Operator
from mark1.simulation.rules import Rule
from mark1.simulation.state import Progress
from mark1.simulation.timing import Returning
from mark1.simulation.trial_plan import TrialPlan

# It relies on these rules looking only at sums, and on all but error correction pressing at every trial.
KNOWN_RULES = ("error-correction", "forced", "spontaneous")
SHORT_STREAK = 20  # trials between mistakes, below which it is quicker to play each in turn
CACHED_NUMBERS = 2**17  # that the processor's cache can hold
FEWEST_IN_TURN, MOST_IN_TURN = 4, 160  # trials


class FastForward:
    def __init__(self, operator: Operator, faults: FaultInjector, progress: Progress, resumed: bool) -> None:
        self.operator, self.machine, self.faults, self.progress = operator, operator.machine, faults, progress
        self._activity = ActivityCache(self.machine, progress, resumed)
        self._usual_streak = 1.0
        self._table_at: tuple[int, int, int] | None = None
        self._in_turn = InTurn(self.machine)

    def play(self, batch: TrialBatch, rule: Rule | None, last: int, began: int) -> int:
        """Play trials up to number `last` of a step that `began` at a tick. Gives the ticks that they took.

        A trial that another event or the step's time limit falls in is left to the operator, as is `until-right`.
        """
        plan, now = batch.plan, self.operator.now
        end = int(min(self.operator.env.peek(), began + plan.time_limit if plan.time_limit else math.inf, 2**62))
        if now + plan.to_reading >= end:
            return 0
        activity, first = self._activity.of(batch), self.progress.trial - batch.start
        stop = min(last - batch.start, first + (end - 1 - now) // plan.to_reading)
        has_room = plan.pulse and end - now > FEWEST_IN_TURN * (plan.to_reading + plan.pulse)
        if rule and has_room and self._corrects_often(plan):
            firing = activity.table(first, min(stop, first + MOST_IN_TURN))
            stop = first + self._in_turn.play(batch, rule, first, firing, now, end)
            self._count_streaks(batch, slice(first, stop))
        else:
            stop = self._between_mistakes(batch, activity, rule, first, stop, end)
        batch.active[first:stop] = activity.counts[first:stop]
        self.progress.trial = batch.start + stop
        if self.progress.trial == last:  # otherwise another card follows at once
            self._leave_up(batch, activity, stop - 1)
        return (stop - first) * plan.to_reading + int(batch.held[first:stop].sum())

    def show(self, batch: TrialBatch, slot: int) -> Returning[Reading]:
        """What the operator's `show` gives, from the cached activity. No fault may come before the reading."""
        yield self.operator.pause(batch.plan.to_reading)
        activity, machine = self._activity.of(batch), self.machine
        self._leave_up(batch, activity, slot)
        self._update_table()
        sums = self._sums(activity, slot, slot + 1, self.operator.now, 1)[0]
        return Reading.of_sums(sums, machine.r_units, batch.coins(slot))

    def _leave_up(self, batch: TrialBatch, activity: Activity, slot: int) -> None:
        self.operator.card = batch.card(slot)
        self.operator.gain = self.machine.photocells.steady_gain(batch.plan.exposure)
        self.machine.latched = activity.units(slot)

    def _corrects_often(self, plan: TrialPlan) -> bool:
        """Whether `InTurn` can play this step, and would be the quicker way."""
        machine, sets = self.machine, self.machine.sets
        if plan.gamma or machine.r_units.largest or machine.shafts.mechanics.law:
            return False
        if (sets.shared and sets.r_units > 1) or len(sets) > 4096:
            return False
        return not plan.only_mistakes or max(self._usual_streak, self.progress.streak) < SHORT_STREAK

    def _count_streaks(self, batch: TrialBatch, trials: slice) -> None:
        mistakes = self.machine.r_units.wrong(batch.sums[trials], batch.wanted[trials], 0).max(axis=1)
        count = np.count_nonzero(mistakes)
        self._usual_streak = len(mistakes) / (count + 1)
        self.progress.streak = int(mistakes[::-1].argmax()) if count else self.progress.streak + len(mistakes)

    def _between_mistakes(
        self, batch: TrialBatch, activity: Activity, rule: Rule | None, slot: int, last: int, end: int
    ) -> int:
        """Work out the sums of many cards at once, go to the first mistake, correct it, and so on.

        Gives the slot after the last trial played.
        """
        plan, progress, now = batch.plan, self.progress, self.operator.now
        self._update_table()
        while (count := min(last - slot, (end - 1 - now) // plan.to_reading)) > 0:
            stop = slot + min(count, self._cards_at_once(batch, activity))
            batch.sums[slot:stop] = self._sums(activity, slot, stop, now + plan.to_reading, plan.to_reading)
            passed, wrong = self._before_first_mistake(batch, slot, stop)
            if not rule or plan.only_mistakes:  # the cards before a mistake need nothing
                slot, now = slot + passed, now + passed * plan.to_reading
                progress.streak += passed
                if not wrong:
                    continue
            if not rule or not plan.pulse or now + plan.to_reading + plan.pulse >= end:
                break
            self._correct(batch, slot, activity, rule, now + plan.to_reading)
            slot, now = slot + 1, now + plan.to_reading + plan.pulse
            if wrong:
                self._usual_streak += (progress.streak + 1 - self._usual_streak) / 8
            progress.streak = 0 if wrong else progress.streak + 1
        self._table_at = self._moment()
        return slot

    def _update_table(self) -> None:
        if not self.machine.shafts.moving and self._table_at != self._moment():
            self._table, self._table_at = self.machine.sets.table(wipers(self.machine.shafts.at_anchor)), self._moment()

    def _moment(self) -> tuple[int, int, int]:
        """Shafts that do not drift stay where they are until one of these changes."""
        return self.progress.step, self.machine.shafts.anchor, self.faults.changes

    def _cards_at_once(self, batch: TrialBatch, activity: Activity) -> int:
        """Sums beyond the next mistake are wasted work, and so is the overhead of working out too few."""
        most = max(1, CACHED_NUMBERS // (4 * len(self.machine.sets) if self.machine.shafts.moving else activity.work))
        if not batch.plan.reinforces:
            return most
        expected = max(self._usual_streak, self.progress.streak)
        return min(most, int((expected * most / 2) ** 0.5) + 1) if batch.plan.only_mistakes else 1

    def _sums(self, activity: Activity, start: int, stop: int, first: int, apart: int) -> Floats:
        """The R-units' sums for some cards, the first read at tick `first` and the rest so many ticks apart."""
        shafts = self.machine.shafts
        if not shafts.moving:
            return activity.sums(start, stop, self._table)
        times = np.arange(first, first + (stop - start) * apart, apart, dtype=np.int64)
        return self.machine.sets.sums(activity.table(start, stop), wipers(shafts.positions(times)))

    def _before_first_mistake(self, batch: TrialBatch, start: int, stop: int) -> tuple[int, bool]:
        """How many of these cards come before the first mistake, and whether there is one."""
        if batch.plan.reinforces:
            handicap = batch.plan.training.handicap
            wrong = self.machine.r_units.wrong(batch.sums[start:stop], batch.wanted[start:stop], handicap)
            first = int(wrong.argmax())
            if wrong.item(first):
                return first // wrong.shape[1], True
        return stop - start, False

    def _correct(self, batch: TrialBatch, slot: int, activity: Activity, rule: Rule, now: int) -> None:
        machine, plan = self.machine, batch.plan
        assert plan.pulse
        reading = Reading.of_sums(batch.sums[slot], machine.r_units, batch.coins(slot))
        machine.latched = activity.units(slot)
        machine.press(now, rule(reading, batch.wanted[slot]), plan.gamma)
        turned = machine.shafts.driven[0]
        machine.release(now + plan.pulse)
        batch.held[slot] = plan.pulse
        if not machine.shafts.moving:
            self._table.put(machine.sets.slots[turned], wipers(machine.shafts.at_anchor[turned]))
