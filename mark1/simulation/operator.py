"""The operator, who shows a card, reads the lamps, and holds the button if they are wrong.

Documented: that procedure. Assumed: how long each part of it took.
"""

from collections.abc import Generator
from typing import Any

import simpy

from mark1.arrays import Bools, Floats
from mark1.simulation import rules
from mark1.simulation.batch import TrialBatch
from mark1.simulation.bench import Bench
from mark1.simulation.timing import OPERATOR, Alarm, Process
from mark1.simulation.trial_plan import TrialPlan

Reading = Generator[simpy.Event, Any, Bools | None]  # gives the R-units that are wrong, if any is


class Operator:
    def __init__(self, bench: Bench) -> None:
        self.bench, self.machine, self.progress = bench, bench.machine, bench.progress
        self._usual_streak = 1.0

    def pause(self, ticks: int) -> Alarm:
        return Alarm(self.bench.env, ticks, OPERATOR)

    def trial(self, job: TrialPlan, tray: TrialBatch, ahead: int) -> Process:
        """Show a card, and reinforce if the rule says so. Up to `ahead` trials that need nothing may pass first."""
        progress = self.progress
        clear = self._clear_trials(job, tray, ahead) if ahead else 0
        wrong = yield from (self.skip_ahead(job, tray, clear) if clear else self.show(job, tray))
        if job.reinforces and (wrong is not None or not job.only_mistakes):
            slot, pressed = progress.trial - tray.start, self.bench.now
            directions = rules.directions(job.training.rule, self.machine.r_units, tray, slot, wrong)
            yield from self.reinforce(job, directions, tray.wanted[slot])
            tray.held[slot] = self.bench.now - pressed
        progress.trial += 1
        if wrong is None:
            progress.streak += 1
        else:
            self._usual_streak += (progress.streak + 1 - self._usual_streak) / 8
            progress.streak = 0

    def show(self, job: TrialPlan, tray: TrialBatch) -> Reading:
        """Put up the next card, wait for the photocells, and read the lamps."""
        slot = self.progress.trial - tray.start
        self.bench.change_card()
        yield self.pause(job.change_card)
        self.bench.expose(tray, slot)
        yield self.pause(job.exposure)
        self.bench.read(tray, slot)
        return self._first_mistake(job, tray, slot, slot + 1)[1]

    def reinforce(self, job: TrialPlan, directions: Floats, wanted: Floats) -> Process:
        """Hold the button: for a fixed pulse, or until each R-unit is seen to be right."""
        bench, r_units, gamma = self.bench, self.machine.r_units, job.training.system == "gamma"
        bench.press(directions, gamma)
        if job.pulse:
            yield self.pause(job.pulse)
        else:
            give_up = bench.now + job.give_up
            while bench.now < give_up:
                yield self.pause(min(job.glance, give_up - bench.now))
                bench.tell("glance")
                wrong = r_units.wrong(self.machine.latched_sums(bench.now), wanted[None], job.training.handicap)[0]
                still = directions * (wrong.any() if r_units.largest else wrong)
                if not still.any():
                    break
                if (still != directions).any():
                    bench.press(directions := still, gamma)
        bench.release()

    def skip_ahead(self, job: TrialPlan, tray: TrialBatch, count: int) -> Reading:
        """Judge the coming cards at once, and go straight to the reading of the first mistake, or of the last card.

        Nothing else happens in that time, so this gives exactly what `show` would, card by card.
        """
        bench, machine = self.bench, self.machine
        start = self.progress.trial - tray.start
        stop, activity = start + count, bench.sight.of(tray)
        tray.sums[start:stop] = machine.sums(activity, start, stop, bench.now + job.to_reading, job.to_reading)
        tray.active[start:stop] = activity.counts[start:stop]
        passed, wrong = self._first_mistake(job, tray, start, stop)
        yield self.pause((passed + 1) * job.to_reading)
        self.progress.trial += passed
        self.progress.streak += passed
        bench.latch(tray, start + passed, activity, start + passed, machine.photocells.steady_gain(job.exposure))
        return wrong

    def _first_mistake(self, job: TrialPlan, tray: TrialBatch, start: int, stop: int) -> tuple[int, Bools | None]:
        """How many cards come before the first mistake, and what is wrong there. With none, all but the last."""
        if job.reinforces:
            wrong = self.machine.r_units.wrong(tray.sums[start:stop], tray.wanted[start:stop], job.training.handicap)
            first = int(wrong.argmax())
            if wrong.item(first):
                return first // wrong.shape[1], wrong[first // wrong.shape[1]]
        return stop - start - 1, None

    def _clear_trials(self, job: TrialPlan, tray: TrialBatch, ahead: int) -> int:
        """How many readings to judge at once: they must all come before any other process's next event."""
        most = max(1, 2**17 // self.machine.work(self.bench.sight.of(tray)))  # what stays in the processor's cache
        if job.reinforces:  # cards judged beyond the next mistake are wasted, and so is a look at too few
            expected = max(self._usual_streak, self.progress.streak)
            most = min(most, int((expected * most / 2) ** 0.5) + 1) if job.only_mistakes else 1
        free = self.bench.env.peek() - self.bench.now - 1
        return min(ahead, most) if free >= most * job.to_reading else max(0, min(ahead, int(free) // job.to_reading))
