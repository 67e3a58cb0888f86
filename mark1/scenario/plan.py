"""A scenario's steps as one flat list: repeats written out, and each step with the settings then in force."""

from dataclasses import dataclass, replace
from typing import Any

from pydantic import ValidationError

from mark1.errors import InputError, Key, check_known, quoted
from mark1.scenario import limits
from mark1.scenario.cards import Vary
from mark1.scenario.experiment import Experiment
from mark1.scenario.machine import Machine, Pace
from mark1.scenario.messages import explain
from mark1.scenario.section import Section, facts
from mark1.scenario.steps import TAUGHT, Show, Step, Training
from mark1.scenario.values import spelling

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


def plan(scenario: Experiment) -> list[Task]:
    """The tasks of a scenario. Whatever cannot be done is refused here, before anything runs."""
    if (count := _count(scenario.steps)) > limits.STEPS:
        raise InputError(
            f"with repeats written out, {count:,} steps are past the limit of {limits.STEPS:,}.", ("steps",)
        )
    tasks: list[Task] = []
    lessons: list[Show] = []
    now = Conditions(scenario.machine, scenario.operator, scenario.training, scenario.cards.placing)

    def add(steps: tuple[Step, ...], key: Key) -> None:
        nonlocal now
        for place, step in enumerate(steps):
            here = (*key, place, step.kind)
            if not step.repeat:
                for name, value in (step.set or {}).items():
                    now = _set(now, name, value, here)
                if step.show and step.show.teach is not None:
                    lessons.append(step.show)
                showing = step.train or step.test
                rehearses = showing and showing.deck == TAUGHT and TAUGHT not in scenario.decks
                if rehearses and not lessons:
                    raise InputError("no card has been taught yet. Put a show step with teach first.", (*here, "deck"))
                tasks.append(Task(step, here, now, lessons=tuple(lessons) if rehearses else ()))
                _check(tasks[-1], scenario)
                continue
            for rounds_left in reversed(range(step.repeat.times)):
                first = len(tasks)
                add(step.repeat.steps, (*here, "steps"))
                if step.repeat.every and rounds_left:
                    tasks.append(Task(Step.model_construct(wait=step.repeat.every), here, now, since=first))

    add(scenario.steps, ("steps",))
    return tasks


def _count(steps: tuple[Step, ...]) -> int:
    return sum(
        step.repeat.times * (_count(step.repeat.steps) + bool(step.repeat.every)) if step.repeat else 1
        for step in steps
    )


def _check(task: Task, scenario: Experiment) -> None:
    showing = task.step.train or task.step.test
    if showing and showing.deck and not task.lessons:
        check_known("deck", showing.deck, scenario.decks, (*task.key, "deck"))
    training = task.training
    if task.kind in ("train", "show") and training.pulse == "until-right" and training.rule != "error-correction":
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
