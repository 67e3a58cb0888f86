"""A scenario's steps as one flat list: repeats written out, and each step with the settings then in force."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from pydantic import ValidationError

from mark1.errors import InputError, Key, check_known, quoted
from mark1.scenario import limits
from mark1.scenario.experiment import Experiment
from mark1.scenario.machine import Machine, Pace
from mark1.scenario.messages import explain
from mark1.scenario.section import Section, facts
from mark1.scenario.steps import TAUGHT, Repeat, Show, Step, Training
from mark1.scenario.values import spelling
from mark1.scenario.vary import Vary

SETTABLE = ("machine", "operator", "training", "cards.vary")


@dataclass(frozen=True)
class Conditions:
    """Everything that a `set` step can change."""

    machine: Machine
    operator: Pace
    training: Training
    vary: Vary


@dataclass(frozen=True)
class Task:
    """One step as it is performed."""

    step: Step
    key: Key  # where the step stands in the scenario
    conditions: Conditions  # for a `set`, those after it
    since: int | None = None  # a wait between rounds is counted from the start of this task
    closes_repeat: bool = False  # the wait that makes up the whole length of a repeat
    lessons: tuple[Show, ...] = ()  # the cards of the deck `taught`, for a step that shows it

    @property
    def kind(self) -> str:
        return self.step.kind

    @property
    def name(self) -> str:
        settings = getattr(self.step, self.kind)
        if self.step.fault:
            return self.step.fault.kind
        return getattr(settings, "name", "") or getattr(settings, "deck", "") or self.kind

    @property
    def label(self) -> str:
        return self.kind if self.name == self.kind else f"{self.kind} ({self.name})"

    @property
    def training(self) -> Training:
        own = self.step.train or self.step.show
        return self.conditions.training.updated(own) if own else self.conditions.training


def first_conditions(scenario: Experiment) -> Conditions:
    return Conditions(scenario.machine, scenario.operator, scenario.training, scenario.cards.placing)


def plan(scenario: Experiment, steps: Sequence[Step] | None = None, before: Sequence[Task] = ()) -> list[Task]:
    """The tasks of a scenario, or of other `steps` that follow the tasks `before`. What cannot be done is refused."""
    steps = scenario.steps if steps is None else steps
    if (count := len(before) + _count(steps)) > limits.STEPS:
        raise InputError(
            f"with repeats written out, {count:,} steps are past the limit of {limits.STEPS:,}.", ("steps",)
        )
    tasks = list(before)

    def add(steps: Sequence[Step], key: Key) -> None:
        for place, step in enumerate(steps):
            here = (*key, place, step.kind)
            if step.repeat:
                add_rounds(step.repeat, here)
            else:
                tasks.append(_task(scenario, step, here, tasks))

    def add_rounds(repeat: Repeat, key: Key) -> None:
        first_of_all = len(tasks)
        for rounds_left in reversed(range(repeat.rounds)):
            first = len(tasks)
            add(repeat.steps, (*key, "steps"))
            if repeat.every and rounds_left:
                tasks.append(Task(Step.model_construct(wait=repeat.every), key, tasks[-1].conditions, first))
        if repeat.for_:
            rest = Step.model_construct(wait=repeat.for_)
            tasks.append(Task(rest, key, tasks[-1].conditions, first_of_all, closes_repeat=True))

    add(steps, ("steps",))
    return tasks


def _count(steps: Sequence[Step]) -> int:
    return sum(
        step.repeat.rounds * (_count(step.repeat.steps) + bool(step.repeat.every)) if step.repeat else 1
        for step in steps
    )


def _task(scenario: Experiment, step: Step, key: Key, before: Sequence[Task]) -> Task:
    conditions = before[-1].conditions if before else first_conditions(scenario)
    for name, value in (step.set or {}).items():
        conditions = _set(conditions, name, value, key)
    task, showing = Task(step, key, conditions), step.train or step.test
    if showing and showing.deck == TAUGHT and TAUGHT not in scenario.decks:
        lessons = tuple(show for each in before if (show := each.step.show) and show.teach is not None)
        if not lessons:
            raise InputError("no card has been taught yet. Put a show step with teach first.", (*key, "deck"))
        task = replace(task, lessons=lessons)
    if step.train and step.train.if_below is not None and not any(each.step.test for each in reversed(before)):
        raise InputError("needs a score to look at. Put a test step before it.", (*key, "if_below"))
    _check(task, scenario)
    return task


def _check(task: Task, scenario: Experiment) -> None:
    showing = task.step.train or task.step.test
    if showing and showing.deck and not task.lessons:
        check_known("deck", showing.deck, scenario.decks, (*task.key, "deck"))
    training = task.training
    if (
        task.kind in ("train", "show", "by_hand")
        and training.pulse == "until-right"
        and training.rule != "error-correction"
    ):
        message = f'the pulse "until-right" needs error correction. Give the {training.rule} rule a duration.'
        raise InputError(message, task.key)


def _set(now: Conditions, name: str, value: Any, step: Key) -> Conditions:
    parts = [spelling(part) for part in name.split(".")]
    if parts[:2] == ["cards", "vary"]:
        parts = parts[1:]
    elif parts[0] not in SETTABLE:
        raise InputError(f"{quoted(name)} cannot be set. Keys start with {', '.join(SETTABLE)}.", (*step, name))
    try:
        return replace(now, **{parts[0]: _changed(getattr(now, parts[0]), parts[1:], value)})
    except ValidationError as error:
        raise InputError(explain(error).message, (*step, name)) from None
    except InputError as error:
        raise InputError(error.message, (*step, name)) from None


def _changed(section: Section, parts: list[str], value: Any) -> Any:
    """A section with one key, which must not be structural, given a new value."""
    if not parts:
        raise InputError("is a whole group of settings. Name one key inside it.")
    field = type(section).model_fields.get("from_" if parts[0] == "from" else parts[0])
    if field and facts(field).get("structural"):
        raise InputError("is built into the machine, and cannot change once it exists.")
    inner = getattr(section, parts[0]) if field else None
    if isinstance(inner, Section) and (parts[1:] or isinstance(section, Machine)):
        value = _changed(inner, parts[1:], value).written(defaults=True)
    elif field and parts[1:]:
        raise InputError(f"{quoted(parts[0])} has no settings inside it.")
    return section.model_validate(section.written(defaults=True) | {parts[0]: value})
