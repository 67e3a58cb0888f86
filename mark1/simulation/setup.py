"""Everything that is fixed before a run begins: its steps, decks, parts and first state."""

from collections.abc import Mapping
from dataclasses import dataclass

from mark1.cards.deck import Deck
from mark1.cards.file_cache import TRAINED_BEFORE, FileCache
from mark1.cards.library import Library
from mark1.errors import InputError, Key, blaming, quoted
from mark1.machine.parts import Parts
from mark1.machine.response import assign_codes
from mark1.results.record import Record
from mark1.scenario import limits
from mark1.scenario.experiment import Experiment
from mark1.scenario.faults import Fault
from mark1.scenario.machine import Machine
from mark1.scenario.plan import Task, plan
from mark1.simulation import budget
from mark1.simulation.state import Snapshot
from mark1.simulation.trial_plan import TrialPlan


@dataclass(frozen=True)
class Setup:
    scenario: Experiment
    tasks: list[Task]
    plans: Mapping[int, TrialPlan]  # for the tasks that show cards
    library: Library
    test_decks: Mapping[str, Deck]  # `cards`, under the empty name, and each of `decks`
    parts: Parts
    start: Snapshot

    @classmethod
    def of(
        cls, scenario: Experiment, file_cache: FileCache | None = None, earlier: Record[Experiment] | None = None
    ) -> "Setup":
        """Get ready to run a scenario, with a new machine or with the one that an `earlier` run left."""
        file_cache = file_cache or FileCache()
        if earlier:
            before = cls.again(earlier)
            file_cache.arrays[TRAINED_BEFORE] = before.library.taught(before.tasks[: len(earlier.summary["steps"])])
        tasks, library, codes, plans, test_decks = _arranged(scenario, file_cache)
        if earlier:
            _check_classes(dict(zip(library.classes, codes, strict=True)), earlier.summary["classes"])
            parts = Parts.restore(scenario.machine, codes, earlier.group("wiring"))
            weights = earlier.arrays["weights"][-1].clip(*scenario.machine.potentiometers.stops)
            start = stored_snapshot(earlier, "last").carried_over(weights)
        else:
            parts = Parts.draw(scenario.machine, codes, scenario.seed)
            start = Snapshot(parts.start(scenario.machine.potentiometers))
        setup = cls(scenario, tasks, plans, library, test_decks, parts, start)
        faults: list[tuple[Key, Fault]] = [(("faults", place), fault) for place, fault in enumerate(scenario.faults)]
        for key, fault in faults + [(task.key, task.step.fault) for task in tasks if task.step.fault]:
            setup._check_fault(fault, key)
        return setup

    @classmethod
    def again(cls, record: Record[Experiment]) -> "Setup":
        """The setup that a stored run had, from the run alone."""
        scenario = record.scenario
        try:
            tasks, library, codes, plans, decks = _arranged(scenario, FileCache(record.group("cards"), sealed=True))
            parts = Parts.restore(scenario.machine, codes, record.group("wiring"))
            start = stored_snapshot(record, "first")
            if len(parts.plugboard.excitatory) != scenario.machine.units or start.weights.shape != (len(parts.sets),):
                raise ValueError("its wiring is not that of its machine")
        except InputError:
            raise
        except (LookupError, TypeError, ValueError) as error:
            raise InputError(f"the stored run {quoted(record.name)} is damaged ({quoted(repr(error))}).") from None
        return cls(scenario, tasks, plans, library, decks, parts, start)

    @property
    def seed(self) -> int:
        return self.scenario.seed

    @property
    def classes(self) -> tuple[str, ...]:
        return self.library.classes

    def address(self, number: int) -> int:
        """Where a step or a timed fault draws its chances. A machine that goes on must meet new ones."""
        return number + self.start.generation * (limits.STEPS + 1)

    def settings_at(self, steps_done: int) -> Machine:
        return self.tasks[steps_done - 1].conditions.machine if steps_done else self.scenario.machine

    def _check_fault(self, fault: Fault, key: Key) -> None:
        total = self.parts.count(fault.kind, self.scenario.machine)
        if fault.kind != "dim-lamp" and (fault.count or 0) > total:
            raise InputError(f"{fault.count} is more than the {total} parts that it could strike.", (*key, "count"))
        for unit in fault.units or ():
            if not 0 <= unit < total:
                raise InputError(f"there is no part {unit}. They are numbered from 0 to {total - 1}.", (*key, "units"))


def _arranged(
    scenario: Experiment, file_cache: FileCache
) -> tuple[list[Task], Library, tuple[str, ...], dict[int, TrialPlan], dict[str, Deck]]:
    """The tasks, cards, codes, jobs and test decks, each made only when it is known to fit the limits."""
    tasks = plan(scenario)
    budget.check_memory(scenario, len(tasks), 1)
    library = Library(scenario, file_cache)
    codes = assign_codes(library.classes, library.codes, scenario.machine.response)
    budget.check_memory(scenario, len(tasks), len(codes[0]))
    plans = trial_plans(tasks, library)
    budget.check_length(scenario, tasks, plans, len(codes[0]))
    test_decks = {}
    for name in [""] * library.has_cards + list(scenario.decks):
        with blaming(("decks", name) if name else ("cards",)):
            test_decks[name] = library.named(name, testing=True)
    return tasks, library, codes, plans, test_decks


def trial_plans(tasks: list[Task], library: Library) -> dict[int, TrialPlan]:
    plans, spontaneous = {}, False
    for number, task in enumerate(tasks):
        if task.kind in ("train", "test", "show"):
            plans[number] = TrialPlan(number, task, library.deck(task), spontaneous)
        if task.kind in ("train", "reset"):
            spontaneous = task.kind == "train" and task.training.rule == "spontaneous"
    return plans


def stored_snapshot(record: Record[Experiment], which: str) -> Snapshot:
    """The `first` or `last` state of a run."""
    return Snapshot.unpack(record.details[which], record.group(which))


def _check_classes(now: Mapping[str, str], before: Mapping[str, str]) -> None:
    r_units = len(next(iter(before.values())))
    if (needed := len(next(iter(now.values())))) != r_units:
        message = f"the stored machine has {r_units} R-units, and these classes need {needed}."
        raise InputError(f"{message} Give each class a code of {r_units} digits.", ("machine", "from"))
    for name, code in now.items():
        if before.get(name, code) != code:
            message = f'the stored machine learned it as "{before[name]}", and here it would be "{code}".'
            raise InputError(f"{message} List the classes in the same order.", ("cards", "classes", name))
