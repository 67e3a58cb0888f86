"""A simulation: it performs a scenario's steps on one machine, and can halt between any two trials."""

import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any, cast

import numpy as np
import simpy

from mark1.arrays import Floats, Light
from mark1.cards.taught import Taught
from mark1.errors import InputError, PartError, plain, quoted
from mark1.machine.clock import seconds, ticks
from mark1.machine.faults import Damage
from mark1.machine.perceptron import Perceptron
from mark1.machine.potentiometers import NO_SHAFTS
from mark1.machine.reading import Reading
from mark1.results.measures import teaches
from mark1.results.steps import StepResult
from mark1.simulation import budget, events
from mark1.simulation.bench import Bench
from mark1.simulation.conditions import Conditions
from mark1.simulation.events import Event, Instant
from mark1.simulation.fast.fast_forward import FastForward
from mark1.simulation.faults import FaultInjector
from mark1.simulation.logbook import Logbook
from mark1.simulation.operator import Operator
from mark1.simulation.probe import Sample, Schedule, probe
from mark1.simulation.setup import PerceptronSetup
from mark1.simulation.state import Place, Progress, Snapshot
from mark1.simulation.tasks.task import Task
from mark1.simulation.timing import ONLOOKER, Alarm, Process, Returning, T

END: Place = (sys.maxsize, 0)
Listener = Callable[[Event], None]


class Simulation:
    """Runs on from a snapshot, by default the setup's first. It records nothing unless it is given a logbook.

    With a `listener`, every trial is played event by event. The results are the same.
    """

    def __init__(
        self,
        setup: PerceptronSetup,
        start: Snapshot | None = None,
        log: Logbook | None = None,
        listener: Listener | None = None,
    ) -> None:
        setup.check_parts()
        start = start or setup.start
        self.setup, self.log, self.listener = setup, log, listener
        self.env, settings = (
            simpy.Environment(start.now),
            setup.conditions_at(len(start.starts)).with_gain(start.gain).machine,
        )
        self.machine = Perceptron(settings, setup.parts, start, setup.faults(start.damage), setup.law)
        self.operator = Operator(self.env, self.machine, self.tell, setup.start.generation)
        if start.card_up:
            self.operator.card, self.operator.gain, self.machine.latched = start.card_up
        self.faults = FaultInjector(self.env, self.machine, self.tell, setup.apparatus, start, log)
        fast_forward = FastForward(self.operator, resumed=start is not setup.start)
        tools = setup.apparatus, self.machine, self.operator, self.faults, fast_forward, setup.rule, log, self.tell
        self.bench = Bench(*tools, replace(start.progress), list(start.starts), start.last_score, start.trained_size)
        self.target = self.place  # at which the operator halts
        self.result: StepResult | None = None  # of the step that ended last
        self.abandoned = False
        self._working = False
        self._motors = NO_SHAFTS  # that ran last
        if log and not log.samples.kept:
            log.samples.kept.append(self._sample())
        self._start_probe()
        while self.env.peek() <= self.now:  # faults that are there from the start come first
            self.env.step()

    @classmethod
    def recorded(cls, setup: PerceptronSetup, listener: Listener | None = None) -> "Simulation":
        """A simulation that starts at the beginning, with an empty logbook."""
        if listener is not None and not callable(listener):
            raise InputError(f"trace takes a function, such as print, not {quoted(listener)}.")
        taught = Taught(set(setup.library.file_cache.trained_before.tolist()))
        return cls(setup, log=Logbook(taught, faults=list(setup.start.damage)), listener=listener)

    @property
    def now(self) -> int:
        return int(self.env.now)

    @property
    def place(self) -> Place:
        return self.bench.progress.step, self.bench.progress.trial

    @property
    def task(self) -> Task:
        """The task that is under way, or else the next."""
        return self.setup.tasks[self.bench.progress.step]

    @property
    def conditions(self) -> Conditions:
        return self.setup.conditions_at(len(self.bench.starts)).with_gain(self.machine.gain)

    @property
    def finished(self) -> bool:
        return self.abandoned or self.bench.progress.step >= len(self.setup.tasks)

    @property
    def halted(self) -> bool:
        """Whether the operator is between two trials or steps, and has nowhere to go."""
        return self.abandoned or not self._working

    @property
    def weights(self) -> Floats:
        return self.machine.shafts.position(self.now)

    # Going forward

    def advance(self, to: Place = END, stop: Callable[[], bool] | None = None) -> None:
        """Run to a place, or to the first one after it. If `stop` returns true, halt after this trial or mid-wait."""
        self.head_for(to)
        self._run(stop)

    def head_for(self, to: Place) -> None:
        """Set the operator going toward a place, for a caller who then uses `run_until`."""
        self.target = to
        if self.halted and self.place < to and not self.finished:
            self._working = True
            self.env.process(self._work())

    def run_until(self, tick: int) -> None:
        """Let everything up to a tick happen, and put the clock there, unless the operator halts first."""
        alarm = Alarm(self.env, max(0, tick - self.now), ONLOOKER)
        while not (self.halted or alarm.processed):
            self.env.step()

    def instants(self, times: Iterable[int]) -> Iterator[Instant]:
        """Run on, and yield the machine at each of some ticks, and on both sides of each fault and repair before it."""
        for time in times:
            while not self.halted and self.now < time:
                change = self.faults.next_change
                self.run_until(int(min(time, change - 1 if self.now < change - 1 else change)))
                yield self.instant(with_card=False)

    def act(self, action: Returning[T]) -> T:
        """While the operator is halted, do one action of a `by_hand` step that a `Simulator` is still writing."""

        def acting() -> Returning[T]:
            self._begin_step()
            outcome = yield from action
            self._working = False
            return outcome

        self._working = True
        process = self.env.process(acting())
        self._run()
        return cast(T, process.value)

    def follow(self, setup: PerceptronSetup) -> None:
        """While the operator is halted, change to another script that is the same up to here."""
        self.setup, self.bench.apparatus, self.bench.batch = setup, setup.apparatus, None

    def abandon(self, now: int | None = None) -> None:
        """End the run here, or at an earlier tick of this trial or wait, keeping what the current step has done."""
        if self.finished:
            return
        self.abandoned = True
        if now is not None:
            self.env = self.operator.env = simpy.Environment(now)
        if self.machine.directions is not None:
            self.machine.release(self.now)
        if self.bench.begun:
            self.end_step()

    def _run(self, stop: Callable[[], bool] | None = None) -> None:
        """Run until the operator halts. An exception, such as from a user's rule, ends the run with what was done."""
        try:
            while not self.halted:
                self.env.step()
                if stop and stop():
                    self.target = self.place
                    if not self.halted and self.bench.begun and not self.task.has_trials:
                        self.abandon()
        except BaseException as error:
            law_failed = self.setup.law and isinstance(error, PartError)
            self.abandon(self.machine.shafts.known_until if law_failed else None)
            raise

    def _work(self) -> Process:
        """The operator's process."""
        while self.place < self.target and not self.finished:
            self._begin_step()
            yield from self.task.perform(self.bench, self._trials_at_once())
            if self.task.is_over(self.bench):
                self.end_step()
        if self.bench.begun:
            self.task.write_up(self.bench)
        self._working = False

    def _trials_at_once(self) -> int:
        if self.listener:
            return 0
        return self.target[1] - self.place[1] if self.target[0] == self.place[0] else sys.maxsize

    def _begin_step(self) -> None:
        if self.bench.begun:
            return
        if self.log:
            self.log.checkpoints.append(self._snapshot(starts=(), ledger={}))
        self.bench.starts.append(self.now)
        if self.listener:
            self.tell("step", f"{self.bench.progress.step + 1}: {plain(self.task.label)}")
        if self.log and (sampling := self.task.sampling(self.bench)):
            most = budget.samples_of_step(self.setup.scenario, len(self.setup.tasks), self.setup.r_units, self.place[0])
            self.log.samples.schedule = Schedule.of(self.now, most, *sampling)
            self._start_probe()

    def end_step(self) -> None:
        self._begin_step()
        task = self.task
        if self.setup.law:  # if it fails at this tick, that must be while the step can still be broken off
            self.machine.release(self.now)
        task.write_up(self.bench)
        times = {"start_s": seconds(self.bench.starts[-1]), "end_s": seconds(self.now)}
        self.result = StepResult(kind=task.kind, name=task.name, **times, **task.sum_up(self.bench))
        if task.conditions.auto_gain:
            self.result = self.result.plus(gain=self.machine.gain)
        if teaches(self.result):
            self.bench.trained_size = self.machine.size_of_readings(self.now)
        self.bench.progress, self.bench.batch = Progress(self.bench.progress.step + 1), None
        if self.log:
            self.log.end_step(self.result)
            self.log.samples.end_step(self._sample())

    def _start_probe(self) -> None:
        if self.log and self.log.samples.schedule:
            self.env.process(probe(self.env, self.log.samples, len(self.log.samples.kept), self._sample))

    def _sample(self) -> Sample:
        shafts, pressing = self.machine.shafts, self.machine.directions is not None
        counts = self.now, *self.place, pressing, self.faults.changes
        return Sample(*counts, self.machine.gain, self.weights, shafts.causes(self.now))

    # Looking, which changes nothing

    def look(self, light: Light) -> Reading:
        """What the machine would read from a card, or from many, after a full exposure."""
        return self.machine.look(light, ticks(self.conditions.operator.exposure), self.now)

    def instant(self, with_card: bool = True) -> Instant:
        card, machine = self.operator.card, self.machine
        bare = Instant(self.now, *self.place, self.weights, self.conditions, machine.faults)
        if not (card and with_card):
            return bare
        if self.operator.gain is None:
            return bare.showing(card, machine.photocells.lit(card.light, machine.photocells.gain(self.now)))
        reading, directions = self.operator.glance(), machine.directions
        if self.operator.racing:
            return replace(bare.showing(card, reading.lit), active=machine.latched)
        read = bare.reading(card, reading)
        if directions is not None and machine.settings.response.feedback:  # the response that is driven is on
            read = replace(read, lamps=np.where(directions, 1.0, -1.0))
        return read if directions is None else replace(read, directions=directions, motors=machine.shafts.driven)

    def tell(self, kind: events.EventKind, text: str = "", damage: Damage | None = None) -> None:
        """Announce an event to the listener, if there is one."""
        if self.listener:
            instant = self.instant()
            self._motors = instant.motors[0] if instant.motors else self._motors
            text = text or events.describe(kind, instant, self.setup.classes, self._motors)
            self.listener(Event(kind, text, instant, damage))

    # Copies

    def snapshot(self) -> Snapshot:
        assert self.halted
        return self._snapshot(starts=tuple(self.bench.starts))

    def fork(self) -> "Simulation":
        """An independent copy, with all that has been recorded so far."""
        other = Simulation(self.setup, self.snapshot(), self.log and self.log.copy())
        other.listener, other.abandoned = self.listener, self.abandoned
        return other

    def replay(self, step: int) -> "Simulation":
        """Another simulation, which is on its way through a step that this one has recorded."""
        assert self.log
        again = Simulation(self.setup, replace(self.log.checkpoints[step], starts=tuple(self.bench.starts[:step])))
        again.head_for((step + 1, 0))
        return again

    def __reduce__(self) -> tuple[Any, ...]:
        """A SimPy environment cannot be pickled, but all that is needed to start another can."""
        return Simulation, (self.setup, self.snapshot(), self.log), {"abandoned": self.abandoned}

    def _snapshot(self, **changes: Any) -> Snapshot:
        card, gain = self.operator.card, self.operator.gain
        snapshot = Snapshot(
            **vars(self.machine.shafts.state()),
            now=self.now,
            progress=replace(self.bench.progress),
            damage=tuple(self.faults.broken.values()),
            changes=self.faults.changes,
            hazards=tuple(self.faults.hazards),
            generation=self.setup.start.generation,
            last_score=self.bench.last_score,
            gain=self.machine.gain,
            trained_size=self.bench.trained_size,
            card_up=(card.copy(), gain, self.machine.latched) if card and gain is not None else None,
        )
        return replace(snapshot, **changes)
