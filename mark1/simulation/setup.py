"""Everything that is fixed before a run of the Mark I begins: its cards, its parts, its first state and its tasks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mark1.arrays import Array, Bools, Ints, Light
from mark1.cards.deck import Deck
from mark1.cards.file_cache import TRAINED_BEFORE, FileCache
from mark1.cards.library import Library
from mark1.errors import InputError, blaming, quoted
from mark1.machine import fading
from mark1.machine.clock import ticks
from mark1.machine.faults import SOUND, Damage, Faults
from mark1.machine.laws import Law
from mark1.machine.mechanics import Mechanics
from mark1.machine.parts import Parts
from mark1.machine.perceptron import Perceptron
from mark1.machine.potentiometers import RackState
from mark1.machine.reading import Reading
from mark1.machine.response import assign_codes
from mark1.results.measures import teaches
from mark1.results.record import Record
from mark1.results.setup import Setup
from mark1.results.steps import step_results
from mark1.scenario.machine import Machine
from mark1.scenario.perceptron import PerceptronScenario
from mark1.simulation import budget, checks, script
from mark1.simulation.apparatus import Apparatus
from mark1.simulation.conditions import Conditions
from mark1.simulation.events import Instant
from mark1.simulation.rules import Rule
from mark1.simulation.state import Snapshot
from mark1.simulation.tasks.task import Task
from mark1.simulation.tasks.trials import TrialsTask
from mark1.wording import first_few, isolated, ordinal


@dataclass(frozen=True)
class StoredMachine:
    """The machine that an earlier run left, from which a new run can start."""

    settings: Machine
    parts: Parts
    start: Snapshot
    taught: Ints  # the digests of the figures that it may have been taught

    @classmethod
    def left_by(cls, record: Record[PerceptronScenario]) -> "StoredMachine":
        setup, done = PerceptronSetup.again(record), len(record.summary["steps"])
        last = _stored_snapshot(record, "last")
        start = last.carried_over(record.arrays["weights"][-1])
        taught = [number for number, step in enumerate(step_results(record.summary)) if teaches(step)]
        if taught and not start.trained_size:  # formats before 4 do not state it
            weights = record.arrays["weights"][np.searchsorted(record.arrays["samples/step"], taught[-1] + 1)]
            gain = setup.tasks[taught[-1]].conditions.machine.response.gain
            start = replace(start, trained_size=float(abs(weights).mean() * gain))
        settings = setup.conditions_at(done).with_gain(last.gain).machine
        return cls(settings, setup.parts, start, setup.figures_taught(done))

    def start_under(self, settings: Machine, parts: Parts) -> Snapshot:
        """The first state of a run with other settings, which take effect as those of a `set` step do."""
        before = dict(zip(self.parts.classes, self.parts.codes, strict=True))
        if parts.sets.r_units != (r_units := self.parts.sets.r_units):
            message = f"the stored machine has {r_units} R-units, and these classes need {parts.sets.r_units}."
            raise InputError(f"{message} Give each class a code of {r_units} digits.", ("machine", "from"))
        for name, code in zip(parts.classes, parts.codes, strict=True):
            if before.get(name, code) != code:
                message = f'the stored machine learned it as "{before[name]}", and here it would be "{code}".'
                raise InputError(f"{message} List the classes in the same order.", ("cards", "classes", name))
        if (self.start.weights != self.start.weights.clip(*settings.potentiometers.stops)).any():
            message = "the stored machine has weights beyond these. To push them in, change this in a set step."
            raise InputError(message, ("machine", "potentiometers", "end_stops"))
        faults = faults_of(self.start.damage, parts, settings)
        both = (each.potentiometers for each in (self.settings, settings))
        old, new = (Mechanics(each, parts.quirks, parts.spreads, faults) for each in both)
        return replace(self.start, history=fading.refitted(self.start, old, new).history)


@dataclass(frozen=True, eq=False)
class PerceptronSetup(Setup):
    scenario: PerceptronScenario
    library: Library
    test_decks: Mapping[str, Deck]  # `cards`, under the empty name, and each of `decks`
    parts: Parts
    start: Snapshot
    tasks: tuple[Task, ...] = ()
    edited: bool = False  # by hand, so that the scenario has a step for each task
    rule: Rule | None = None  # the user's own, which `scenario.custom` names
    law: Law | None = None

    @classmethod
    def of(
        cls, name: str, scenario: PerceptronScenario, files: FileCache, stored: StoredMachine | None = None
    ) -> "PerceptronSetup":
        """Get ready to run a scenario, with a new machine or a stored one."""
        files.arrays.pop(TRAINED_BEFORE, None)
        if stored:
            files.arrays[TRAINED_BEFORE] = stored.taught
        library, parts = _cards_and_parts(scenario, files, stored.parts.arrays() if stored else {})
        if stored:
            start = stored.start_under(scenario.machine, parts)
        else:
            start = Snapshot(parts.start(scenario.machine.potentiometers))
        return cls(name, scenario, None, library, {}, parts, start)._planned()

    @classmethod
    def again(cls, record: Record[PerceptronScenario]) -> "PerceptronSetup":
        """The setup that a stored run had, from the run alone."""
        scenario, files = record.scenario, FileCache(record.group("cards"))
        try:
            library, parts = _cards_and_parts(scenario, files, record.group("wiring"))
            start = _stored_snapshot(record, "first")
            if len(parts.plugboard.excitatory) != scenario.machine.units or start.weights.shape != (len(parts.sets),):
                raise ValueError("its wiring is not that of its machine")
            return cls(record.name, scenario, record, library, {}, parts, start)._planned()
        except InputError:
            raise
        except (LookupError, TypeError, ValueError) as error:
            raise InputError(f"the stored run {quoted(record.name)} is damaged ({quoted(repr(error))}).") from None

    def _planned(self) -> "PerceptronSetup":
        """This setup with its tasks and its test decks filled in."""
        scenario, test_decks = self.scenario, {}
        for place, fault in enumerate(scenario.faults):
            checks.check_victims(fault, self.apparatus, ("faults", place))
        setup = self.with_tasks(0, list(script.written_out(scenario.steps)))
        for name in ["", *scenario.decks] if self.library.has_cards else scenario.decks:
            with blaming(("decks", name) if name else ("cards",)):
                test_decks[name] = self.library.named(name, testing=True)
        return replace(setup, test_decks=test_decks)

    def with_tasks(self, kept: int, lines: Sequence[script.Line]) -> "PerceptronSetup":
        """This setup with its first `kept` tasks, and then those of some lines."""
        return replace(self, tasks=script.planned(self.apparatus, self.tasks[:kept], lines))

    def check_meaning(self) -> None:
        """Refuse what would be ignored, or would mislead. A stored run is spared this, and repeats as it ran."""
        checks.check_meaning(self.apparatus, (task.conditions.machine for task in self.tasks))
        for number, task in enumerate(self.tasks):
            task.check(self.apparatus, self.tasks, number)

    @cached_property
    def apparatus(self) -> Apparatus:
        return Apparatus(self.scenario, self.library, self.parts, self.start.generation)

    def arrays_read(self) -> list[Array]:
        return [*self.library.file_cache.arrays.values(), self.start.weights]

    @property
    def seed(self) -> int:
        return self.scenario.seed

    @property
    def classes(self) -> tuple[str, ...]:
        return self.library.classes

    @property
    def r_units(self) -> int:
        return self.parts.sets.r_units

    # The steps

    def conditions_at(self, steps_begun: int) -> Conditions:
        return self.tasks[steps_begun - 1].conditions if steps_begun else self.apparatus.first_conditions

    @property
    def last_conditions(self) -> Conditions:
        return self.conditions_at(len(self.tasks))

    @cached_property
    def trial_tasks(self) -> dict[int, TrialsTask]:
        """The tasks that show a deck's cards, by their numbers."""
        return {number: task for number, task in enumerate(self.tasks) if isinstance(task, TrialsTask)}

    @cached_property
    def tests_after_training(self) -> list[int]:
        """The numbers of the tests of a machine that has something to remember."""
        tests, taught = [], bool(self.scenario.machine.from_) or any(self.scenario.machine.potentiometers.start)
        for number, task in enumerate(self.tasks):
            taught = task.kind != "reset" and (taught or task.teaches)
            tests += [number] * (taught and task.kind == "test")
        return tests

    def step_name(self, number: int) -> str:
        """How a sentence refers to a step, as `the test “morning”` or `the 2nd wait`. It needs no step numbers."""
        task = self.tasks[number]
        alike = [other for other, each in enumerate(self.tasks) if (each.kind, each.name) == (task.kind, task.name)]
        which = f"{ordinal(alike.index(number) + 1)} " if len(alike) > 1 else ""
        return f"the {which}{task.noun}" + ("" if task.name == task.kind else f" “{isolated(task.name)}”")

    def class_names(self, numbers: Ints) -> str:
        """The first few different classes among some class numbers, as `"E", "F"`."""
        return first_few([quoted(self.classes[number]) for number in np.unique(numbers)])

    def figures_taught(self, steps: int) -> Ints:
        """The digests of the figures that the first so many steps, or earlier runs, may have taught."""
        taught = set(self.library.file_cache.trained_before.tolist())
        for task in self.tasks[:steps]:
            taught.update(task.figures_taught())
        return np.array(sorted(taught), np.int64)

    # The machine

    @property
    def first_machine(self) -> StoredMachine:
        return StoredMachine(self.scenario.machine, self.parts, self.start, self.figures_taught(0))

    @property
    def first_instant(self) -> Instant:
        """The machine before its first step."""
        return Instant(0, 0, 0, self.start.weights, self.apparatus.first_conditions, self.faults(self.start.damage))

    def faults(self, damage: Sequence[Damage]) -> Faults:
        """The faults of a machine that has this damage."""
        return faults_of(damage, self.parts, self.scenario.machine)

    def machine(self, instant: Instant) -> Perceptron:
        """The machine as it was at an instant, on a clock at 0."""
        return Perceptron(instant.conditions.machine, self.parts, RackState(instant.weights), instant.faults)

    def look(self, instant: Instant, light: Light) -> Reading:
        """What the machine at an instant makes of a card, or of a row for each of many."""
        return self.machine(instant).look(light, ticks(instant.conditions.operator.exposure), 0)

    def lit(self, light: Light) -> Bools:
        """Which S-units some cards turn on, before any step or fault."""
        machine = Perceptron(self.scenario.machine, self.parts, self.start)
        return machine.lit(light, ticks(self.scenario.operator.exposure))

    def check_parts(self) -> None:
        """Refuse to run without a user's rule or law that the scenario names."""
        for kind in ("law", "rule"):
            if (name := getattr(self.scenario.custom, kind)) and not getattr(self, kind):
                raise InputError(
                    f"running this machine needs the {kind} {quoted(name)} from Python, which is code and is never "
                    f"stored. Give it as {kind}= to mark1.run, mark1.load or mark1.Simulator."
                )


def faults_of(damage: Sequence[Damage], parts: Parts, settings: Machine) -> Faults:
    faults = SOUND
    for each in damage:
        faults = faults.after(each, parts.count(each.part, settings))
    return faults


def _cards_and_parts(
    scenario: PerceptronScenario, files: FileCache, kept: Mapping[str, Array]
) -> tuple[Library, Parts]:
    """Load the cards and draw the parts. The memory that each needs is checked before it is made."""
    steps = script.count(scenario.steps)
    budget.check_memory(scenario, steps, 1)
    library = Library(scenario, files)
    codes = assign_codes(library.classes, library.codes, scenario.machine.response)
    budget.check_memory(scenario, steps, len(codes[0]))
    return library, Parts.draw(scenario.machine, dict(zip(library.classes, codes, strict=True)), scenario.seed, kept)


def _stored_snapshot(record: Record[PerceptronScenario], which: str) -> Snapshot:
    """The `first` or `last` state of a run."""
    return Snapshot.unpack(record.details[which], record.group(which))
