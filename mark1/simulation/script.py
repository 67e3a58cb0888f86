"""The script: a scenario's steps as one flat tuple of tasks."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from mark1.errors import InputError, Key
from mark1.scenario import limits
from mark1.scenario.steps import Step
from mark1.simulation import budget
from mark1.simulation.apparatus import Apparatus
from mark1.simulation.tasks.by_hand import ByHandTask
from mark1.simulation.tasks.task import Task, Totals
from mark1.simulation.tasks.trials import ShowTask, TestTask, TrainTask
from mark1.simulation.tasks.upkeep import FaultTask, RepairTask, ResetTask, SetTask, WaitTask, WeightsTask

TASKS: dict[str, type[Task]] = {
    task.kind: task
    for task in (
        TrainTask,
        TestTask,
        ShowTask,
        ByHandTask,
        WaitTask,
        SetTask,
        FaultTask,
        RepairTask,
        ResetTask,
        WeightsTask,
    )
}
IDLE = Step.model_construct(wait=0.0)  # stands in where there is no step, since a scenario needs one


class Line(NamedTuple):
    """What a task is made from."""

    step: Step
    key: Key
    added: bool = False


def count(steps: Sequence[Step], before: int = 0) -> int:
    """Count the tasks of some steps, with the tasks `before` them. Too many are refused."""
    total = before + sum(_tasks_in(step) for step in steps)
    if total > limits.STEPS:
        message = f"with repeats written out, {total:,} steps are past the limit of {limits.STEPS:,}."
        raise InputError(message, ("steps",))
    return total


def _tasks_in(step: Step) -> int:
    if not (repeat := step.repeat):
        return 1
    return repeat.rounds * (sum(map(_tasks_in, repeat.steps)) + bool(repeat.every))


def written_out(steps: Sequence[Step], key: Key = ("steps",), added: bool = False) -> Iterator[Line]:
    """The steps with each repeat replaced by its rounds, and by the waits that keep them on time."""
    for place, step in enumerate(steps):
        here = (*key, place, step.kind)
        if not (repeat := step.repeat):
            yield Line(step, here, added)
            continue
        name: dict[str, Any] = {"name": step.name} if step.name else {}
        body = list(written_out(repeat.steps, (*here, "steps"), added))
        pause = Line(Step.model_construct(wait=repeat.every, steps_back=len(body), **name), (*here, "every"), added)
        rounds = [*body, pause] * (repeat.rounds - 1) + body if repeat.every else body * repeat.rounds
        yield from rounds
        if repeat.for_:
            yield Line(Step.model_construct(wait=repeat.for_, steps_back=len(rounds), **name), (*here, "for"), added)


def planned(apparatus: Apparatus, kept: Sequence[Task], lines: Sequence[Line]) -> tuple[Task, ...]:
    """The tasks that are `kept`, and then those of some lines. What cannot be done is refused."""
    tasks = list(kept)
    budget.check_memory(apparatus.scenario, max(1, len(kept) + len(lines)), apparatus.r_units)
    for step, key, added in lines:
        tasks.append(TASKS[step.kind](step, key, apparatus, tasks, added))
    budget.check_length(apparatus, *(tasks[-1].totals if tasks else Totals()))
    return tuple(tasks)
