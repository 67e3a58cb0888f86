"""The script of a demonstration: a scenario's steps, with the lecturer's hand actions put in between trials."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from mark1.errors import InputError
from mark1.machine.clock import seconds
from mark1.scenario import limits
from mark1.scenario.plan import plan
from mark1.scenario.steps import TAUGHT, Step
from mark1.simulation.setup import Setup
from mark1.simulation.splice import IDLE, split
from mark1.simulation.state import Place

STEP_BYTES = 200  # of a hand action in a scenario file, without its card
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
    edits: int = 0  # so far
    edited_at: Place = (0, 0)  # up to here, it is the same as before the last of them

    @cached_property
    def lessons(self) -> list[int]:
        """The numbers of the steps that teach a card by hand."""
        shown = ((number, self.setup.tasks[number].step.show) for number in sorted(self.by_hand))
        return [number for number, show in shown if show and show.teach is not None]

    def parts_from(self, other: "Script") -> Place:
        """Up to where two scripts are the same, if one was made by an edit of the other."""
        return max(self, other, key=lambda script: script.edits).edited_at

    def inserting(self, steps: Sequence[Step], cut: Cut, entries: Entries) -> tuple["Script", int]:
        """The script with a hand action's steps, and the number of the first. All before it stays as it was."""
        cards = 1 + sum(self.setup.tasks[number].kind == "show" for number in self.by_hand)
        card_bytes = 2 * self.setup.scenario.machine.retina.cells  # at most
        if cards * card_bytes + len(self.by_hand) * STEP_BYTES > limits.FILE_BYTES:
            raise InputError("One more hand action would not fit a scenario file. Save this one, and start another.")
        past, future = self._halves(cut, entries)
        future = [] if future == [IDLE] else future
        first, after = len(past), len(past) + len(steps)
        added = after + len(future) - len(self.setup.tasks)
        by_hand = {number + added * (number >= first) for number in self.by_hand if future or number < first}
        by_hand |= set(range(first, after))
        if cut.elapsed_s and cut.step in self.by_hand:  # both of its halves are hand actions
            by_hand.add(after)
        same_until = (cut.step, cut.trials - 1) if cut.elapsed_s else (cut.step, 0)
        return self._with([*past, *steps, *future], by_hand, same_until), first

    def replacing(self, number: int, step: Step) -> "Script":
        """The script with another step in place of the one just inserted. Undo takes back both edits as one."""
        steps = self.setup.scenario.steps
        return self._with([*steps[:number], step, *steps[number + 1 :]], set(self.by_hand), self.edited_at)

    def without_lesson(self, lesson: int, entries: Entries) -> "Script":
        """The script as if a card had never been taught, nor rehearsed at once."""
        steps, gone = self._written_out(entries), {lesson}
        while (after := max(gone) + 1) < len(steps) and rehearses(steps[after]):
            gone.add(after)
        first_left = min(set(self.lessons) - gone, default=len(steps))
        gone |= {number for number in self.by_hand if number < first_left and rehearses(steps[number])}
        kept = [number for number in range(len(steps)) if number not in gone]
        by_hand = {new for new, old in enumerate(kept) if old in self.by_hand}
        return self._with([steps[number] for number in kept] or [IDLE], by_hand, (min(gone), 0))

    def ending(self, cut: Cut, entries: Entries) -> "Script":
        past, _ = self._halves(cut, entries)
        return self._with(past, {number for number in self.by_hand if number < len(past)}, (cut.step, 0))

    def rewired(self) -> "Script":
        """The same steps on the machine of the next seed."""
        scenario = self.setup.scenario
        if scenario.machine.from_:
            raise InputError("This machine comes from a stored run, and keeps its wiring.")
        another = scenario.model_copy(update={"seed": scenario.seed + 1})
        return replace(self, setup=Setup.of(another, self.setup.library.file_cache))

    def _with(self, steps: list[Step], by_hand: set[int], edited_at: Place) -> "Script":
        scenario = self.setup.scenario
        planned = {"planned_steps": len(steps)} if scenario.faults else {}  # it may now end before one of them is due
        scenario = scenario.model_copy(
            update={"steps": tuple(steps), "probe": scenario.probe.model_copy(update=planned)}
        )
        same = edited_at[0] if self.edits else 0  # the first edit writes out the repeats
        tasks = plan(scenario, steps[same:], self.setup.tasks[:same])
        setup = replace(self.setup, scenario=scenario).with_tasks(tasks, same)
        return Script(self.name, setup, frozenset(by_hand), self.edits + 1, edited_at)

    def _halves(self, cut: Cut, entries: Entries) -> tuple[list[Step], list[Step]]:
        steps, number = self._written_out(entries), cut.step
        if not cut.elapsed_s:
            return steps[:number], steps[number:]
        step = steps[number]
        if step.wait is not None:
            first, rest = _wait(cut.elapsed_s), _wait(step.wait - cut.elapsed_s)
        elif actions := step.by_hand:
            first, rest = (
                Step.model_construct(by_hand=part) for part in (actions[: cut.trials], actions[cut.trials :])
            )
        else:
            first, rest = split(step, self.setup.plans[number], cut.trials, cut.elapsed_s)
        return [*steps[:number], first], [rest, *steps[number + 1 :]]

    def _written_out(self, entries: Entries) -> list[Step]:
        """A step for each task. The wait between two rounds of a repeat gets a fixed length."""
        steps, lasted = [], [entry["end_s"] - entry["start_s"] for entry in entries]
        for number, task in enumerate(self.setup.tasks):
            if number == len(lasted):  # it has not been run yet
                trial_plan, taken = self.setup.plans.get(number), 0 if task.since is None else sum(lasted[task.since :])
                lasted.append(seconds(trial_plan.shortest) if trial_plan else max(0.0, (task.step.wait or 0) - taken))
            steps.append(task.step if task.since is None else _wait(lasted[number]))
        return steps


def rehearses(step: Step) -> bool:
    return step.train is not None and step.train.deck == TAUGHT


def _wait(duration: float) -> Step:
    return Step.model_construct(wait=round(duration, 6))
