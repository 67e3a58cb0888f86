"""Many trials at once, with no event between them. The result is exactly what the operator would get card by card.

It runs only under the built-in rules and laws, and only up to the next event of any other process.
"""

import math
from typing import NamedTuple

import numpy as np

from mark1.arrays import Bools, Floats
from mark1.machine.activity import Activity
from mark1.machine.potentiometers import wipers
from mark1.machine.pulses import DriftingPulses, Pulses
from mark1.machine.reading import Reading
from mark1.simulation.activity_cache import ActivityCache
from mark1.simulation.batch import TrialBatch
from mark1.simulation.faults import FaultInjector
from mark1.simulation.operator import Operator
from mark1.simulation.rules import Rule, forced, spontaneous
from mark1.simulation.state import Progress
from mark1.simulation.trial_plan import TrialPlan

CACHED_NUMBERS = 2**17  # that the processor's cache can hold
UNSEEN = np.zeros(0, bool)  # the built-in rules look only at sums
FEWEST_IN_TURN, MOST_IN_TURN = 4, 128


class Response(NamedTuple):
    """What the rule does about one class and pattern of lamps."""

    directions: Floats
    push: Floats | None  # for every shaft, if its A-unit fires


class FastForward:
    def __init__(self, operator: Operator, faults: FaultInjector, progress: Progress, resumed: bool) -> None:
        self.operator, self.machine, self.faults, self.progress = operator, operator.machine, faults, progress
        self._activity = ActivityCache(self.machine, progress, resumed)
        self._usual_streak = 1.0
        self._table_at: tuple[int, int, int] | None = None
        self._responses: dict[tuple[int, bytes], Response] = {}
        self._responses_for: object = None

    def play(self, batch: TrialBatch, rule: Rule | None, last: int, began: int) -> int:
        """Play trials up to number `last` of a step that `began` at a tick. Gives the ticks that they took.

        A trial that another event or the step's time limit falls in is left to the operator, as is `until-right`.
        """
        plan, machine, now = batch.plan, self.machine, self.operator.now
        end = int(min(self.operator.env.peek(), began + plan.time_limit if plan.time_limit else math.inf, 2**62))
        if now + plan.to_reading >= end:
            return 0
        activity, first = self._activity.of(batch), self.progress.trial - batch.start
        stop = min(last - batch.start, first + (end - 1 - now) // plan.to_reading)
        if rule and stop - first >= FEWEST_IN_TURN and self._corrects_often(plan):
            stop = self._in_turn(batch, activity, rule, first, min(stop, first + MOST_IN_TURN), end)
        else:
            stop = self._between_mistakes(batch, activity, rule, first, stop, end)
        if stop > first:
            batch.active[first:stop] = activity.counts[first:stop]
            self.progress.trial = batch.start + stop
            self.operator.card, self.operator.gain = batch.card(stop - 1), machine.photocells.steady_gain(plan.exposure)
            machine.latched = activity.units(stop - 1)
        return (stop - first) * plan.to_reading + int(batch.held[first:stop].sum())

    def _corrects_often(self, plan: TrialPlan) -> bool:
        """Whether `_in_turn` can play this step, and would be the quicker way."""
        machine, sets = self.machine, self.machine.sets
        if not plan.pulse or plan.gamma or machine.r_units.largest or machine.shafts.mechanics.law:
            return False
        if (sets.shared and sets.r_units > 1) or len(sets) > 4096:
            return False
        return not plan.only_mistakes or max(self._usual_streak, self.progress.streak) < 20

    def _in_turn(self, batch: TrialBatch, activity: Activity, rule: Rule, first: int, stop: int, end: int) -> int:
        """Play each trial, on the whole rack. The rule is asked once for each class and pattern of lamps.

        Gives the slot after the last trial played, as does `_between_mistakes`.
        """
        plan, machine, now = batch.plan, self.machine, self.operator.now
        assert plan.pulse
        shafts, members, lamps_of = machine.shafts, machine.sets.members, machine.r_units.edges.searchsorted
        pulses = (DriftingPulses if shafts.moving else Pulses)(shafts, plan.pulse)
        if self._responses_for != (conditions := (plan, shafts.mechanics)):
            self._responses, self._responses_for = {}, conditions
        responses, to_reading, pulse = self._responses, plan.to_reading, plan.pulse
        blind = rule is forced and not shafts.moving  # then the sums can wait until the end
        firing = activity.table(first, stop).astype(float)
        sums, driven, lamps = [], [], b""
        for slot, fired, told in zip(range(first, stop), firing, batch.told[first:stop].tolist(), strict=True):
            now += to_reading
            if now + pulse >= end:
                break
            if not blind:
                sums.append((pulses.wipers(now) * fired).dot(members))
                lamps = lamps_of(sums[-1]).tobytes()
            if not (response := responses.get((told, lamps))):
                reading = Reading(
                    UNSEEN, UNSEEN, (batch.sums[slot] if blind else sums[-1]), machine.r_units, batch.coins[slot]
                )
                response = self._response(rule(reading, batch.wanted[slot]), pulses)
                if rule is not spontaneous or reading.signs.all():  # a coin may fall the other way next time
                    responses[told, lamps] = response
            driven.append(response.directions)
            if response.push is not None:
                pulses.run(now, fired * response.push)
                now += pulse
        if not driven:
            return first

        stop, firing, directions = first + len(driven), firing[: len(driven)], np.array(driven)
        batch.held[first:stop] = pulse * directions.any(axis=1)
        if directions.any():
            before = shafts.at_anchor
            ways = np.concatenate([directions > 0, directions < 0], axis=1).T.astype(float)
            up, down = (ways.dot(firing).reshape(2, -1, len(members)) * members.T).sum(axis=1)
            after = pulses.finish(up, down)
            if blind:
                batch.sums[first:stop] = machine.sets.sums(firing, wipers(np.vstack([before, after[:-1]])))
        if not blind:
            batch.sums[first:stop] = sums
        self._count_streaks(machine.r_units.wrong(batch.sums[first:stop], batch.wanted[first:stop], 0).any(axis=1))
        return stop

    def _response(self, directions: Floats, pulses: Pulses) -> Response:
        if not directions.any():
            return Response(directions, None)
        sets = self.machine.sets
        speed = self.machine.shafts.mechanics.speed(*sets.alpha(np.arange(sets.a_units), directions))
        return Response(directions, pulses.push(speed))

    def _count_streaks(self, mistakes: Bools) -> None:
        count = np.count_nonzero(mistakes)
        self._usual_streak = len(mistakes) / (count + 1)
        self.progress.streak = int(mistakes[::-1].argmax()) if count else self.progress.streak + len(mistakes)

    def _between_mistakes(
        self, batch: TrialBatch, activity: Activity, rule: Rule | None, slot: int, last: int, end: int
    ) -> int:
        """Work out the sums of many cards at once, go to the first mistake, correct it, and so on."""
        plan, progress, machine, now = batch.plan, self.progress, self.machine, self.operator.now
        if not machine.shafts.moving and self._table_at != self._moment():
            self._table = machine.sets.table(wipers(machine.shafts.at_anchor))
        while (count := min(last - slot, (end - 1 - now) // plan.to_reading)) > 0:
            stop = slot + min(count, self._cards_at_once(batch, activity))
            batch.sums[slot:stop] = self._sums(activity, slot, stop, now + plan.to_reading, plan.to_reading)
            passed, wrong = self._before_first_mistake(batch, slot, stop)
            reinforced = wrong or (rule and not plan.only_mistakes)
            passed = 0 if reinforced and not wrong else passed
            slot, now = slot + passed, now + passed * plan.to_reading
            progress.streak += passed
            if rule and reinforced:
                if not plan.pulse or now + plan.to_reading + plan.pulse >= end:
                    break
                self._correct(batch, slot, activity, rule, now + plan.to_reading)
                slot, now = slot + 1, now + plan.to_reading + plan.pulse
                if wrong:
                    self._usual_streak += (progress.streak + 1 - self._usual_streak) / 8
                progress.streak = 0 if wrong else progress.streak + 1
        self._table_at = self._moment()
        return slot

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
        reading = Reading(UNSEEN, UNSEEN, batch.sums[slot], machine.r_units, batch.coins[slot])
        machine.latched = activity.units(slot)
        machine.press(now, rule(reading, batch.wanted[slot]), plan.gamma)
        turned = machine.shafts.driven[0]
        machine.release(now + plan.pulse)
        batch.held[slot] = plan.pulse
        if not machine.shafts.moving:
            self._table.put(machine.sets.slots[turned], wipers(machine.shafts.at_anchor[turned]))
