"""The steps that show no card: `wait`, `set`, `fault`, `repair`, `reset` and `weights`."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from mark1.arrays import Floats
from mark1.cards.taught import Taught
from mark1.errors import InputError, blaming, plain
from mark1.machine.clock import seconds, ticks
from mark1.results.steps import StepResult
from mark1.rng import stream
from mark1.scenario.faults import Fault
from mark1.scenario.machine import MOST_GAIN
from mark1.scenario.steps import Step
from mark1.scenario.values import spelling
from mark1.scenario.vary import check_placements
from mark1.scenario.yaml_tree import as_typed
from mark1.simulation import budget, checks
from mark1.simulation.apparatus import Apparatus
from mark1.simulation.bench import Bench
from mark1.simulation.tasks.task import Sampling, Task
from mark1.simulation.timing import Process
from mark1.wording import amount, counted, joined, percent, span


class WaitTask(Task):
    """A wait. With `steps_back`, it is timed from the start of an earlier step, as between the rounds of a repeat."""

    kind = noun = "wait"

    def prepare(self, apparatus: Apparatus, before: Sequence[Task]) -> None:
        self.ticks, self.back = ticks(self.step.wait or 0), self.step.steps_back
        self.good_enough = apparatus.scenario.probe.good_enough
        if self.back > len(before):
            message = f"the scenario has only {counted(len(before), 'step')} before it."
            raise InputError(message, (*self.key[:-1], "steps_back"))
        self.shortest = 0 if self.back else self.ticks
        counted_from = before[-self.back - 1].totals.ticks if self.back < len(before) else 0
        self.totals = self.totals._replace(ticks=max(self.totals.ticks, counted_from + self.ticks))

    def check(self, apparatus: Apparatus, tasks: Sequence[Task], number: int) -> None:
        if self.key[-1] == "every":  # the round must be able to end before the next is due
            least = sum(task.shortest for task in tasks[number - self.back : number] if not task.may_be_skipped)
            if least > self.ticks:
                lengths = f"{span(seconds(self.ticks))} is shorter than one round, which takes at least"
                raise InputError(f"{lengths} {span(seconds(least))}. Lengthen it, or shorten the steps.", self.key)

    def end(self, bench: Bench) -> int:
        """The tick at which it is due to end, once the steps before it have been performed."""
        began = bench.starts[-1] if bench.begun else bench.now
        return (bench.starts[bench.progress.step - self.back] if self.back else began) + self.ticks

    def left(self, bench: Bench) -> int:
        """The ticks that remain."""
        return max(0, self.end(bench) - bench.now)

    def perform(self, bench: Bench, at_once: int) -> Process:
        yield bench.operator.pause(self.left(bench))

    def sampling(self, bench: Bench) -> Sampling | None:
        length = self.left(bench)
        return (length, length, 1) if bench.machine.shafts.moving or bench.faults.may_act else None

    def split(self, trials: int, elapsed: int) -> tuple[Step, Step]:
        first = Step.model_validate(
            {"wait": f"{seconds(elapsed):.6f} s"} | self.step.model_dump(include={"name"}, exclude_unset=True)
        )
        rest = {"steps_back": self.back + 1} if self.back else {"wait": seconds(self.ticks - elapsed)}
        return first, self.step.model_copy(update=rest)

    def sum_up(self, bench: Bench) -> dict[str, Any]:
        late = bench.starts[-1] - self.end(bench)
        return {"late_s": seconds(late)} if late > 0 else {}

    def brief(self, result: StepResult) -> str:
        words = span(result.length_s)
        if result.accuracy_before != result.accuracy_after or result.lasted_s:
            words += f"; {percent(result.accuracy_before)} right before, {percent(result.accuracy_after)} after"
        return words + (f"; good enough for {span(result.lasted_s)}" if result.lasted_s else "")

    def sentence(self, result: StepResult) -> str:
        return f"The machine was left alone for {span(result.length_s)}.{self.change(result)}"

    def change(self, result: StepResult) -> str:
        """A sentence to follow another, on what the wait did to the accuracy, if anything."""
        if result.accuracy_before == result.accuracy_after and not result.lasted_s:
            return ""
        went = f" It went from {percent(result.accuracy_before)} right to {percent(result.accuracy_after)}"
        if result.lasted_s:
            return f"{went}, and first fell below {percent(self.good_enough)} after {span(result.lasted_s)}."
        return f"{went}."


class SetTask(Task):
    kind = "set"

    def prepare(self, apparatus: Apparatus, before: Sequence[Task]) -> None:
        self.changes = self.step.set or {}
        self._finds_gain = any(spelling(str(value)) == "auto" for value in self.changes.values())
        self._placings = {}  # `cards.vary` just after each key
        for name, value in self.changes.items():
            self.conditions = self.conditions.with_setting(name, value, (*self.key, name))
            self._placings[name] = self.conditions.vary

    def check(self, apparatus: Apparatus, tasks: Sequence[Task], number: int) -> None:
        for name, vary in self._placings.items():
            try:
                check_placements(vary)
            except InputError as error:
                raise InputError(error.message, (*self.key, name)) from None
        taught = any(task.teaches for task in tasks[:number])
        if self._finds_gain and not (taught or apparatus.scenario.machine.from_):
            raise InputError(
                "auto restores the size that the readings had after training. Put a training before it.", self.key
            )
        ever = chain([apparatus.scenario.machine], (task.conditions.machine for task in tasks))
        checks.check_machine(self.conditions.machine, ever, self.key)

    def do(self, bench: Bench) -> None:
        gain = bench.machine.gain
        if self._finds_gain and bench.trained_size and (size := bench.machine.size_of_readings(bench.now)):
            gain = min(gain * bench.trained_size / size, MOST_GAIN)
        bench.machine.adjust(bench.now, self.conditions.with_gain(gain).machine)
        bench.tell("set", self.sentence(StepResult(gain=gain)))

    def brief(self, result: StepResult) -> str:
        return f"gain {amount(result.gain)}" if self._finds_gain else ""

    def sentence(self, result: StepResult) -> str:
        parts = [_change_in_words(name, value) for name, value in self.changes.items()]
        found = f" The gain came to {amount(result.gain)}." * self._finds_gain
        return plain(f"The operator set {joined(parts)}.{found}") if parts else "No setting was changed."


def _change_in_words(name: str, value: Any) -> str:
    """As `decay time to 8 h`. A curve is too long to read out."""
    words = name.removeprefix("machine.").removeprefix("potentiometers.").replace(".", " ").replace("_", " ")
    is_curve = isinstance(value, list) and any(isinstance(item, list) for item in value)
    return f"{words} to " + (f"a curve of {counted(len(value), 'point')}" if is_curve else as_typed(value))


class FaultTask(Task):
    kind = "fault"

    def prepare(self, apparatus: Apparatus, before: Sequence[Task]) -> None:
        assert self.step.fault
        self.fault: Fault = self.step.fault
        checks.check_victims(self.fault, apparatus, self.key)
        struck = self.totals.parts_struck + budget.parts_struck(self.fault, apparatus)
        self.totals = self.totals._replace(parts_struck=struck)
        self._count = self.fault.struck(apparatus.parts.count(self.fault.part, self.conditions.machine))

    def check(self, apparatus: Apparatus, tasks: Sequence[Task], number: int) -> None:
        checks.check_effect(self.fault, apparatus, self.key)

    @property
    def default_name(self) -> str:
        return self.fault.kind

    def do(self, bench: Bench) -> None:
        bench.faults.strike(self.fault, stream(bench.apparatus.seed, "fault", bench.address))

    def brief(self, result: StepResult) -> str:
        """It strikes fewer parts, if fewer are still sound."""
        return "aimed at " + ("the lamp" if self.fault.part == "lamp" else counted(self._count, self.fault.part))

    def sentence(self, result: StepResult) -> str:
        return f"A fault ({self.fault.kind.replace('-', ' ')}) was put in, {self.brief(result)}."


class RepairTask(Task):
    kind = "repair"

    def do(self, bench: Bench) -> None:
        bench.faults.repair(self.step.repair or "")

    def sentence(self, result: StepResult) -> str:
        return "All faults were repaired." if self.step.repair == "all" else f"Any {self.step.repair} was repaired."


class WeightsTask(Task):
    kind = "weights"

    @property
    def teaches(self) -> bool:
        return self.kind == "weights"

    def prepare(self, apparatus: Apparatus, before: Sequence[Task]) -> None:
        self.positions: Floats = np.array(self.step.weights)
        if len(self.positions) != (shafts := len(apparatus.parts.sets)):
            raise InputError(f"gives {counted(len(self.positions), 'weight')}. Give {shafts:,}.", self.key)
        with blaming(self.key):
            checks.check_between_stops(self.positions.min(), self.positions.max(), self.conditions.machine)

    def do(self, bench: Bench) -> None:
        shafts = bench.machine.shafts
        before = shafts.position(bench.now)
        shafts.move(bench.now, self.positions, "reset", afresh=self.kind == "reset")
        bench.progress.moved = int(np.count_nonzero(shafts.position(bench.now) != before))
        bench.last_score = None  # which was that of other weights
        bench.tell("reset", self.sentence(StepResult()))

    def sum_up(self, bench: Bench) -> dict[str, Any]:
        return {"moved": bench.progress.moved}

    def sentence(self, result: StepResult) -> str:
        return "Every free shaft was turned to a given position."


class ResetTask(WeightsTask):
    kind = "reset"

    def prepare(self, apparatus: Apparatus, before: Sequence[Task]) -> None:
        self.positions = apparatus.parts.start(self.conditions.machine.potentiometers)
        self.conditions = replace(self.conditions, spontaneous=False)

    def do(self, bench: Bench) -> None:
        super().do(bench)
        if bench.log:
            bench.log.taught = Taught()

    def sentence(self, result: StepResult) -> str:
        return "Every free shaft was turned back to its start, so the memory is gone."
