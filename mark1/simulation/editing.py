"""The one way to change a script while it is under way.

A change gives a new setup, whose scenario has a step for each task, so that running it does the same again.
"""

from collections.abc import Sequence
from dataclasses import replace

from mark1.scenario.steps import Step
from mark1.scenario.vary import check_placements
from mark1.simulation.script import IDLE, Line, count, written_out
from mark1.simulation.setup import PerceptronSetup
from mark1.simulation.state import Place
from mark1.simulation.tasks.trials import DeckTask


def spliced(setup: PerceptronSetup, start: int, stop: int, lines: Sequence[Line]) -> PerceptronSetup:
    """The setup with some lines in place of the tasks from `start` to `stop`. Rounds keep their times."""
    scenario, growth, lines = setup.scenario, len(lines) - (stop - start), list(lines)
    for number, task in enumerate(setup.tasks[stop:], stop):
        step = task.step
        if step.steps_back and number - step.steps_back < stop:
            step = step.model_copy(update={"steps_back": number + growth - min(number - step.steps_back, start)})
        lines.append(Line(step, task.key, task.added))
    kept = scenario.steps[:start] if setup.edited else tuple(task.step for task in setup.tasks[:start])
    changes: dict[str, object] = {"steps": kept + tuple(line.step for line in lines) or (IDLE,)}
    if scenario.probe.planned_steps is None:  # the steps already performed keep the samples that they had
        changes["probe"] = scenario.probe.model_copy(update={"planned_steps": len(setup.tasks)})
    edited = replace(setup, scenario=scenario.model_copy(update=changes), original=None, edited=True)
    return edited.with_tasks(start, lines)


def cut(setup: PerceptronSetup, place: Place, elapsed: int) -> tuple[PerceptronSetup, int]:
    """Split a step in two at a place, `elapsed` ticks after its start. Also gives the number of the next step."""
    number, trials = place
    if not (trials or elapsed):
        return setup, number
    task = setup.tasks[number]
    if trials >= task.length:
        return setup, number + 1
    halves = [Line(half, task.key, task.added) for half in task.split(trials, elapsed)]
    return spliced(setup, number, number + 1, halves), number + 1


def inserted(
    setup: PerceptronSetup, steps: Sequence[Step], place: Place, elapsed: int
) -> tuple[PerceptronSetup, range]:
    """The setup with hand actions at a place, checked as a scenario's steps are, and the numbers of their tasks."""
    setup, first = cut(setup, place, elapsed)
    count(steps, len(setup.tasks))
    for step in steps:
        check_placements(step)
    lines = list(written_out(steps, added=True))
    setup, numbers = spliced(setup, first, first, lines), range(first, first + len(lines))
    for number in numbers:
        setup.tasks[number].check(setup.apparatus, setup.tasks, number)
    return setup, numbers


def replaced(setup: PerceptronSetup, number: int, step: Step) -> PerceptronSetup:
    """The setup with another step in place of one."""
    task = setup.tasks[number]
    return spliced(setup, number, number + 1, [Line(step, task.key, task.added)])


def ended(setup: PerceptronSetup, place: Place, elapsed: int) -> PerceptronSetup:
    """The setup without what comes after a place."""
    setup, last = cut(setup, place, elapsed)
    return spliced(setup, last, len(setup.tasks), [])


def first_difference(one: PerceptronSetup, other: PerceptronSetup) -> Place:
    """The place up to which two setups do the same, if one was made by changing the other."""
    pairs = list(zip(one.tasks, other.tasks, strict=False))
    number = next((number for number, (ours, theirs) in enumerate(pairs) if ours is not theirs), len(pairs))
    if number < len(pairs):
        ours, theirs = pairs[number]
        if isinstance(ours, DeckTask) and isinstance(theirs, DeckTask) and _uncut(ours) == _uncut(theirs):
            return number, min(ours.length, theirs.length) - 1
    return number, 0


def _uncut(task: DeckTask) -> object:
    return task.kind, task.settings.model_dump(exclude={"cut_after"}, exclude_unset=True)
