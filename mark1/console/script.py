"""The script of a demonstration: a scenario's steps, with the lecturer's hand actions put in between trials."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from mark1.errors import InputError
from mark1.machine.clock import seconds
from mark1.scenario import limits
from mark1.scenario.plan import plan
from mark1.scenario.steps import Step
from mark1.simulation.setup import Setup, trial_plans

IDLE = Step.model_construct(wait=0.0)  # all that a blank machine has to do, until the first hand action
Entries = Sequence[dict[str, Any]]  # the summaries of the steps that have been run to their end


@dataclass(frozen=True)
class Cut:
    """A point between two trials, or inside a wait."""

    step: int
    trials: int = 0  # done of that step
    elapsed_s: float = 0.0  # since it began. With none, the cut falls before the step


@dataclass(frozen=True)
class Script:
    name: str
    setup: Setup
    by_hand: frozenset[int] = frozenset()  # the numbers of the steps that are hand actions

    def inserting(self, step: Step, cut: Cut, entries: Entries) -> tuple["Script", int]:
        """The script with one more hand action, and its number. All that came before it stays as it was."""
        saved_bytes = 2 * self.setup.scenario.machine.retina.cells + 200  # of a drawn card, at most
        if (len(self.by_hand) + 1) * saved_bytes > limits.FILE_BYTES:
            raise InputError("One more hand action would not fit a scenario file. Save this one, and start another.")
        past, future = self._halves(cut, entries)
        future = [] if future == [IDLE] else future
        added = len(past) + 1 + len(future) - len(self.setup.tasks)
        by_hand = {number + added * (number >= len(past)) for number in self.by_hand} | {len(past)}
        if added == 2 and cut.step in self.by_hand:
            by_hand.add(len(past) + 1)
        return self._with([*past, step, *future], by_hand), len(past)

    def replacing(self, number: int, step: Step) -> "Script":
        """The script with another step in place of a hand action."""
        steps = self.setup.scenario.steps
        return self._with([*steps[:number], step, *steps[number + 1 :]], set(self.by_hand))

    def ending(self, cut: Cut, entries: Entries) -> "Script":
        past, _ = self._halves(cut, entries)
        return self._with(past, {number for number in self.by_hand if number < len(past)})

    def rewired(self) -> "Script":
        """The same steps on the machine of the next seed."""
        scenario = self.setup.scenario
        if scenario.machine.from_:
            raise InputError("This machine comes from a stored run, and keeps its wiring.")
        another = scenario.model_copy(update={"seed": scenario.seed + 1})
        return replace(self, setup=Setup.of(another, self.setup.library.file_cache))

    def _with(self, steps: list[Step], by_hand: set[int]) -> "Script":
        scenario = self.setup.scenario.model_copy(update={"steps": tuple(steps)})
        tasks = plan(scenario)
        setup = replace(self.setup, scenario=scenario, tasks=tasks, plans=trial_plans(tasks, self.setup.library))
        return Script(self.name, setup, frozenset(by_hand))

    def _halves(self, cut: Cut, entries: Entries) -> tuple[list[Step], list[Step]]:
        steps, number = self._written_out(entries), cut.step
        if not cut.elapsed_s:
            return steps[:number], steps[number:]
        step = steps[number]
        if step.wait is not None:
            first, rest = _wait(cut.elapsed_s), _wait(step.wait - cut.elapsed_s)
        else:
            job, stated = self.setup.plans[number], step.written()[step.kind]
            endless = {key: value for key, value in stated.items() if key not in ("trials", "passes", "for", "until")}
            left = {"until": stated["until"]} if job.goal else {}
            if stated.get("trials") or stated.get("passes") or step.test:
                left["trials"] = job.most - cut.trials
            if job.time_limit:
                left["for"] = f"{max(0.001, seconds(job.time_limit) - cut.elapsed_s):.6f} s"
            first, rest = (Step.model_validate({step.kind: endless | own}) for own in ({"trials": cut.trials}, left))
        return [*steps[:number], first], [rest, *steps[number + 1 :]]

    def _written_out(self, entries: Entries) -> list[Step]:
        """A step for each task. The wait between two rounds of a repeat gets a fixed length."""
        steps, lasted = [], [entry["end_s"] - entry["start_s"] for entry in entries]
        for number, task in enumerate(self.setup.tasks):
            if number == len(lasted):  # it has not been run yet
                job, taken = self.setup.plans.get(number), 0 if task.since is None else sum(lasted[task.since :])
                lasted.append(seconds(job.shortest) if job else max(0.0, (task.step.wait or 0) - taken))
            steps.append(task.step if task.since is None else _wait(lasted[number]))
        return steps


def _wait(duration: float) -> Step:
    return Step.model_construct(wait=round(duration, 6))
