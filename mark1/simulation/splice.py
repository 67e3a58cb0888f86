"""Putting a step into a scenario that is under way, and writing out what was done as a scenario of its own."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from mark1.machine.clock import seconds
from mark1.scenario.experiment import Experiment
from mark1.scenario.plan import Task, plan
from mark1.scenario.steps import Step
from mark1.simulation import checks
from mark1.simulation.setup import Setup
from mark1.simulation.state import Place
from mark1.simulation.trial_plan import TrialPlan

IDLE = Step.model_construct(wait=0.0)  # a scenario needs at least one step


def split(step: Step, trial_plan: TrialPlan, trials: int, elapsed_s: float) -> tuple[Step, Step]:
    """A train or test step as two: its first so many trials, exactly as they were, and the rest with new cards."""
    stated = step.written()[step.kind]
    rest = {key: value for key, value in stated.items() if key not in ("passes", "cut_after", "if_below")}
    if step.test or stated.get("trials") or stated.get("passes") or stated.get("cut_after"):
        rest["trials"] = trial_plan.most - trials
    if trial_plan.time_limit:
        rest["for"] = f"{max(0.001, seconds(trial_plan.time_limit) - elapsed_s):.6f} s"
    return Step.model_validate({step.kind: stated | {"cut_after": trials}}), Step.model_validate({step.kind: rest})


def inserted(setup: Setup, steps: Sequence[Step], place: Place, elapsed_s: float) -> tuple[Setup, range]:
    """The setup with more steps at a place, so long into a step, and the numbers of their tasks."""
    number, trials = place
    past, future = setup.tasks[:number], setup.tasks[number:]
    if trials and number in setup.plans:
        first, rest = split(future[0].step, setup.plans[number], trials, elapsed_s)
        past, future = [*past, replace(future[0], step=first)], [replace(future[0], step=rest), *future[1:]]
    elif trials:
        past, future = [*past, future[0]], future[1:]
    tasks = plan(setup.scenario, steps, past)
    new = range(len(past), len(tasks))
    if future:
        tasks = plan(setup.scenario, [task.step for task in future], tasks)  # a `set` changes their conditions
        moved = len(tasks) - len(setup.tasks)
        for position, task in enumerate(future, new.stop):
            since = task.since
            if since is not None and since >= len(past):  # its round has not begun, and so has moved too
                since += moved
            tasks[position] = replace(tasks[position], key=task.key, since=since)
    if setup.scenario.probe.planned_steps is None:
        probe = setup.scenario.probe.model_copy(update={"planned_steps": len(setup.tasks)})
        setup = replace(setup, scenario=setup.scenario.model_copy(update={"probe": probe}))
    setup = setup.with_tasks(tasks, number)
    checks.check_steps(setup.scenario, tasks, setup.plans, new)
    return setup, new


def idle(setup: Setup) -> list[Task]:
    return plan(setup.scenario, [IDLE])


def performed(setup: Setup, entries: Sequence[dict[str, Any]]) -> Experiment:
    """A scenario of the steps that these entries are of. Each wait gets the length that it had."""
    steps = []
    for task, entry in zip(setup.tasks, entries, strict=False):
        if task.step.wait is not None:
            steps.append(Step.model_construct(wait=round(entry["end_s"] - entry["start_s"], 6)))
        else:
            steps.append(task.step)
    return setup.scenario.model_copy(update={"steps": tuple(steps or [IDLE])})
