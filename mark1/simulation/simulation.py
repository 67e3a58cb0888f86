"""A simulation: it performs a scenario's steps on one machine, and can halt between any two trials."""

import sys
from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace
from typing import Any

import numpy as np
import simpy

from mark1.arrays import Floats, Light
from mark1.errors import PartError, plain
from mark1.machine.clock import seconds, ticks
from mark1.machine.perceptron import Perceptron
from mark1.machine.potentiometers import NO_SHAFTS
from mark1.machine.reading import Reading
from mark1.rng import stream
from mark1.scenario.plan import Task
from mark1.simulation import budget, events, rules
from mark1.simulation.batch import TrialBatch
from mark1.simulation.by_hand import HandActions
from mark1.simulation.events import Event, Instant
from mark1.simulation.fast_forward import KNOWN_RULES, FastForward
from mark1.simulation.faults import FaultInjector
from mark1.simulation.logbook import Logbook
from mark1.simulation.operator import Operator
from mark1.simulation.probe import Probe
from mark1.simulation.setup import Setup
from mark1.simulation.state import Place, Snapshot
from mark1.simulation.summary import step_entry
from mark1.simulation.timing import Process
from mark1.simulation.trial_plan import TrialPlan

END: Place = (sys.maxsize, 0)
CLOSEST_SAMPLES = ticks(0.25)  # while cards are shown
Listener = Callable[[Event], None]


class Simulation:
    """With a `listener`, every trial is played event by event. The results are the same.

    One that is not `recorded` keeps no samples and no rows of trials.
    """

    def __init__(
        self, setup: Setup, start: Snapshot | None = None, listener: Listener | None = None, recorded: bool = True
    ) -> None:
        setup.check_parts()
        start = start or setup.start
        self.setup, self.listener = setup, listener
        self.progress, self.starts, self.last_score = deepcopy(start.progress), list(start.starts), start.last_score
        self.env = simpy.Environment(start.now)
        self.machine = Perceptron(setup.settings_at(self.progress.step), setup.parts, start, setup.law)
        self.operator = Operator(self.env, self.machine, self._tell)
        if start.card_up:
            self.operator.card, self.operator.gain, self.machine.latched = start.card_up
        self.faults = FaultInjector(self.env, self.machine, self._tell, setup, start)
        self.probe = Probe(self.env, self.machine, self.progress, self.faults) if recorded else None
        self.logbook = Logbook(self.machine, self.progress, recorded)
        self.hand = HandActions(self.operator, self.logbook, self.progress)
        self.entries: list[dict[str, Any]] = []  # the summary of each step finished
        self.before_waits: dict[int, Snapshot] = {}  # without `starts` or a ledger, to save memory
        self.abandoned = False
        self._fast = FastForward(self.operator, self.faults, self.progress, resumed=start is not setup.start)
        self._motors = NO_SHAFTS  # that ran last
        self._target = self.place
        self._halted: simpy.Event | None = None
        self.env.process(self._perform())
        self.advance(self.place)

    @property
    def now(self) -> int:
        return int(self.env.now)

    @property
    def place(self) -> Place:
        return self.progress.step, self.progress.trial

    @property
    def finished(self) -> bool:
        return self.abandoned or self.progress.step >= len(self.setup.tasks)

    @property
    def between_trials(self) -> bool:
        return self.abandoned or self._halted is not None

    @property
    def weights(self) -> Floats:
        return self.machine.shafts.position(self.now)

    def advance(self, to: Place = END, stop: Callable[[], bool] | None = None) -> None:
        """Run to a place, or to the first one after it. Once `stop` says so, end the trial or break off the wait.

        An exception, such as from a listener or a user's rule, ends the run with what was done.
        """
        self.head_for(to)
        try:
            while not (self._halted or self.abandoned):
                self.env.step()
                if stop and stop():
                    self._target = self.place
                    if not self._halted and self.setup.tasks[self.progress.step].step.wait:
                        self.abandon()
        except BaseException as error:
            law_failed = self.setup.law and isinstance(error, PartError)
            self.abandon(self.machine.shafts.known_until if law_failed else None)
            raise

    def head_for(self, to: Place) -> None:
        """Set the operator going toward a place, for a caller who then uses `run_until`."""
        self._target = to
        if self._halted and self.place < to and not self.finished:
            self._halted.succeed()
            self._halted = None

    def run_until(self, tick: float) -> None:
        """Let everything up to a time happen, unless the operator halts first."""
        while not self.between_trials and self.env.peek() <= tick:
            self.env.step()

    def abandon(self, now: int | None = None) -> None:
        """End the run here, or at an earlier tick of this trial or wait, keeping what the current step has done."""
        if self.finished:
            return
        self.abandoned = True
        if now is not None:
            self.env = simpy.Environment(now)
        if self.machine.directions is not None:
            self.machine.release(self.now)
        if len(self.starts) > self.progress.step:
            self._end_step()

    def look(self, light: Light, now: int | None = None) -> Reading:
        """What the machine would read from a card, or from many, after a full exposure. Nothing changes."""
        gain = self.machine.photocells.steady_gain(self.setup.exposure_at(self.progress.step))
        return self.machine.read(light, self.now if now is None else now, gain)

    def instant(self, now: int) -> Instant:
        """The panel at a time from the last event up to the next."""
        bare = Instant(seconds(now), *self.place, self.machine.shafts.position(now))
        card, machine = self.operator.card, self.machine
        if not card:
            return bare
        if self.operator.gain is None:
            return bare.showing(card, machine.photocells.lit(card.light, machine.photocells.gain(now)))
        motors = None if machine.directions is None else machine.shafts.driven
        return replace(bare.reading(card, self.operator.glance(now)), directions=machine.directions, motors=motors)

    def snapshot(self) -> Snapshot:
        assert self.between_trials
        return self._state(tuple(self.starts))

    def fork(self) -> "Simulation":
        """An independent copy, with all that has been recorded so far."""
        other = Simulation(self.setup, self.snapshot(), recorded=bool(self.probe))
        other.entries, other.before_waits = list(self.entries), dict(self.before_waits)
        other.faults.history, other.faults.repairs = list(self.faults.history), dict(self.faults.repairs)
        other.logbook.go_on_from(self.logbook)
        if other.probe and self.probe:
            other.probe.go_on_from(self.probe)
        return other

    def _state(self, starts: tuple[int, ...]) -> Snapshot:
        card, gain = deepcopy(self.operator.card), self.operator.gain  # its arrays are views that would keep a batch
        return Snapshot(
            **vars(self.machine.shafts.state()),
            now=self.now,
            progress=deepcopy(self.progress),
            starts=starts,
            damage=tuple(self.faults.broken.values()),
            changes=self.faults.changes,
            hazards=tuple(self.faults.hazards),
            generation=self.setup.start.generation,
            last_score=self.last_score,
            card_up=(card, gain, self.machine.latched) if card and gain is not None else None,
        )

    def _perform(self) -> Process:
        yield self.operator.pause(0)  # faults that are there from the start come first
        while True:
            if self.finished or self.place >= self._target:
                yield self._halt()
            number = self.progress.step
            task = self.setup.tasks[number]
            if number == len(self.starts):
                self._begin_step(task)
            if task.step.by_hand is not None:
                yield from self._by_hand()
            elif number not in self.setup.plans:
                yield from self._do(task)
            elif not self._skips(task):
                yield from self._show_cards()
            self._end_step()

    def _halt(self) -> simpy.Event:
        self.logbook.catch_up()
        self._halted = self.env.event()
        return self._halted

    def _begin_step(self, task: Task) -> None:
        number = self.progress.step
        self.starts.append(self.now)
        if self.listener:
            self._tell("step", f"{number + 1}: {plain(task.label)}")
        plan = self.setup.plans.get(number)
        can_change = self.machine.shafts.moving or self.faults.may_act
        if not self.probe or self._skips(task):
            return
        samples = budget.samples_of_step(self.setup.scenario, len(self.setup.tasks), self.setup.r_units, number)
        if plan and (plan.reinforces or can_change):
            self.probe.watch(samples, plan.shortest, plan.longest, CLOSEST_SAMPLES)
        elif task.step.by_hand is not None:
            self.probe.watch(samples, 1, 1, 10 * CLOSEST_SAMPLES)
        elif task.step.wait is not None:
            self.before_waits[number] = replace(self._state(()), ledger={})
            if can_change:
                self.probe.watch(samples, self._wait_left(task), self._wait_left(task), 1)

    def _skips(self, task: Task) -> bool:
        limit = task.step.train.if_below if task.step.train else None
        return limit is not None and self.last_score is not None and self.last_score >= limit

    def _show_cards(self) -> Process:
        progress, number, began = self.progress, self.progress.step, self.starts[-1]
        batch = None
        while (left := (plan := self.setup.plans[number]).left(progress, self.now - began)) > 0:
            if self.place >= self._target:
                yield self._halt()
                continue
            if not batch or progress.trial == batch.stop:
                batch = TrialBatch(self.setup, number, progress.trial, self.machine.r_units.signs)
                rule = rules.chosen(plan.training, self.setup.rule) if plan.reinforces else None
            self.logbook.follow(batch, self.now)
            if self._can_fast_forward(plan):
                last = min(batch.stop, progress.trial + left, self._target[1] if self._target[0] == number else END[0])
                if taken := self._fast.play(batch, rule, last, began):
                    yield self.operator.pause(taken)
                    continue
            yield from self._trial(batch, rule)

    def _can_fast_forward(self, plan: TrialPlan) -> bool:
        known_rule = not plan.reinforces or (plan.training.rule in KNOWN_RULES and not self.setup.rule)
        return known_rule and not self.listener and not self.setup.law

    def _trial(self, batch: TrialBatch, rule: rules.Rule | None) -> Process:
        plan, slot, began = batch.plan, self.progress.trial - batch.start, self.now
        if self._can_fast_forward(plan) and not self.faults.may_act:
            reading = yield from self._fast.show(batch, slot)
            batch.active[slot] = len(self.machine.latched)
            if rule:
                yield from self.operator.teach(reading, batch.wanted[slot], rule, plan)
        else:
            reading = yield from self.operator.trial(batch.card(slot), batch.wanted[slot], rule, plan)
            batch.active[slot] = np.count_nonzero(reading.firing)
        batch.sums[slot] = reading.sums
        batch.held[slot] = self.now - began - plan.to_reading
        wrong = rule and reading.r_units.wrong(reading.sums, batch.wanted[slot], plan.training.handicap).any()
        self.progress.trial += 1
        self.progress.streak = 0 if wrong else self.progress.streak + 1

    def _by_hand(self) -> Process:
        """The halt comes before the test for the end, so that a Simulator can add actions while the step is open."""
        while True:
            if self.place >= self._target:
                yield self._halt()
            actions = self.setup.tasks[self.progress.step].step.by_hand or ()
            if self.progress.trial == len(actions):
                return
            yield from self.hand.perform(actions[self.progress.trial], self.setup)
            self.progress.trial += 1

    def _do(self, task: Task) -> Process:
        step, machine, setup = task.step, self.machine, self.setup
        if step.wait is not None:
            yield self.operator.pause(self._wait_left(task))
        elif step.set is not None:
            machine.adjust(self.now, task.conditions.machine)
            self._tell("set", plain(", ".join(f"{key} = {value}" for key, value in step.set.items())) or "nothing")
        elif step.fault:
            self.faults.strike(step.fault, stream(setup.seed, "fault", setup.address(self.progress.step)))
        elif step.repair:
            self.faults.repair(step.repair)
        elif step.weights is not None:
            machine.shafts.move(self.now, np.array(step.weights), "reset")
            self._tell("reset", "every free shaft is turned to a given position")
        else:
            machine.shafts.move(self.now, setup.parts.start(machine.settings.potentiometers), "reset")
            self._tell("reset", "every free shaft is turned back to its start")

    def _wait_left(self, task: Task) -> int:
        return max(0, self.starts[-1 if task.since is None else task.since] + ticks(task.step.wait or 0) - self.now)

    def _end_step(self) -> None:
        number = self.progress.step
        task = self.setup.tasks[number]
        if self.setup.law:  # if it fails at this tick, that must be while the step can still be broken off
            self.machine.shafts.position(self.now)
        self.logbook.catch_up()
        entry = step_entry(self.setup, self.progress, self.starts, self.now, self._skips(task))
        self.entries.append(entry | self.logbook.end_step(task.kind))
        self.last_score = entry.get("matched_accuracy", entry.get("accuracy", self.last_score))
        if task.kind in ("reset", "weights"):  # that score was of other weights
            self.last_score = None
        self.progress.start_step(number + 1)
        if self.probe:
            self.probe.end_step(self.now)

    def _tell(self, kind: events.Kind, text: str = "") -> None:
        if self.listener:
            instant = self.instant(self.now)
            self._motors = instant.motors[0] if instant.motors else self._motors
            self.listener(
                Event(kind, text or events.describe(kind, instant, self.setup.classes, self._motors), instant)
            )
