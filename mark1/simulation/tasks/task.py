"""What every kind of step has in common, and what it does unless its class says otherwise."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Self

from mark1.errors import Key
from mark1.results.steps import StepResult
from mark1.scenario.steps import Step
from mark1.simulation.apparatus import Apparatus
from mark1.simulation.bench import Bench
from mark1.simulation.conditions import Conditions
from mark1.simulation.timing import Process

Sampling = tuple[int, int, int]  # the fewest and the most ticks that a step takes, and the fewest between two samples


class Totals(NamedTuple):
    """The most that the steps so far can come to, which the limits are checked against."""

    trials: int = 0
    ticks: int = 0
    parts_struck: float = 0


class Task:
    """One step as it is performed, with repeats written out. It is never changed once it is made.

    `key` says where the step stands in the scenario, and `before` are the tasks that come before it. A task is `added`
    if it was put in by hand while the scenario was under way.
    """

    kind: ClassVar[str]  # its key in a step
    has_trials = False  # whether the operator can halt inside it, and so a hand action can go there
    length = 1  # the most trials that it has, or 1
    may_be_skipped = False
    shortest = 0  # the fewest ticks that it takes

    def __init__(self, step: Step, key: Key, apparatus: Apparatus, before: Sequence[Task], added: bool = False) -> None:
        self.step, self.key, self.added = step, key, added
        self.conditions: Conditions = (
            before[-1].conditions if before else apparatus.first_conditions
        )  # from its start on
        self.totals: Totals = before[-1].totals if before else Totals()
        self.prepare(apparatus, before)

    @property
    def name(self) -> str:
        return self.step.name or self.default_name

    @property
    def default_name(self) -> str:
        return self.kind

    @property
    def noun(self) -> str:
        """What a sentence calls this kind of step."""
        return f"{self.kind} step"

    @property
    def label(self) -> str:
        return self.kind if self.name == self.kind else f"{self.kind} ({self.name})"

    @property
    def teaches(self) -> bool:
        """Whether it can give the machine something to remember."""
        return False

    @property
    def corrects_errors(self) -> bool:
        """Whether it teaches by error correction, or by the user's rule in its place."""
        return False

    # Checking

    def prepare(self, apparatus: Apparatus, before: Sequence[Task]) -> None:
        """Refuse what cannot be done, and work out what performing needs, with the `conditions` that result."""

    def check(self, apparatus: Apparatus, tasks: Sequence[Task], number: int) -> None:
        """Refuse what would be ignored, or would mislead. A stored run is spared this, and repeats as it ran."""

    # Performing

    def perform(self, bench: Bench, at_once: int) -> Process:
        """Do the step, or its next trials. This is a SimPy process. A step that takes no time defines `do` instead.

        Up to `at_once` trials may be played together. With 0, the next one must be played event by event.
        """
        self.do(bench)
        yield from ()

    def do(self, bench: Bench) -> None:
        raise NotImplementedError

    def is_over(self, bench: Bench) -> bool:
        """Whether `perform` has done all of it."""
        return True

    def sampling(self, bench: Bench) -> Sampling | None:
        """How the probe should sample the weights inside the step, if they can change there."""
        return None

    def split(self, trials: int, elapsed: int) -> tuple[Step, Step]:
        """The step as two, split after `trials` trials and `elapsed` ticks. Only one that takes time can be split."""
        raise NotImplementedError

    @cached_property
    def ideal(self) -> Self:
        """The task as the ideal twin performs it."""
        twin = copy(self)
        twin.conditions = replace(self.conditions, machine=self.conditions.machine.with_perfect_parts)
        return twin

    # Summing up

    def write_up(self, bench: Bench) -> None:
        """Bring the tallies and the logbook up to date, when the operator halts or the step ends."""

    def sum_up(self, bench: Bench) -> dict[str, Any]:
        """When the step ends: what its `StepResult` states besides its kind, name and times."""
        return {}

    def figures_taught(self) -> list[int]:
        """The digests of the figures that it may teach the machine."""
        return []

    # Words

    def brief(self, result: StepResult) -> str:
        """What came of it, for a table."""
        return ""

    def sentence(self, result: StepResult) -> str:
        """What happened, for the report and the panel."""
        raise NotImplementedError
