"""Everything that is fixed before a run begins: its steps, decks, parts and first state."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from mark1.cards.deck import Deck
from mark1.cards.file_cache import TRAINED_BEFORE, FileCache
from mark1.cards.library import Library
from mark1.errors import InputError, blaming, quoted
from mark1.machine.clock import ticks
from mark1.machine.laws import Law
from mark1.machine.parts import Parts
from mark1.machine.response import assign_codes
from mark1.results.record import Record
from mark1.scenario import limits
from mark1.scenario.experiment import Experiment
from mark1.scenario.machine import Machine
from mark1.scenario.plan import Conditions, Task, first_conditions, plan
from mark1.simulation import budget, checks
from mark1.simulation.rules import Rule
from mark1.simulation.state import Snapshot
from mark1.simulation.trial_plan import TrialPlan


@dataclass(frozen=True)
class Setup:
    scenario: Experiment
    tasks: list[Task]
    plans: Mapping[int, TrialPlan]  # for the tasks that show a deck's cards
    library: Library
    test_decks: Mapping[str, Deck]  # `cards`, under the empty name, and each of `decks`
    parts: Parts
    start: Snapshot
    rule: Rule | None = None  # the user's own, which `scenario.custom` names
    law: Law | None = None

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
            _check_classes(codes, earlier.summary["classes"])
            parts = Parts.draw(scenario.machine, codes, earlier.scenario.seed, earlier.group("wiring"))
            weights = earlier.arrays["weights"][-1]
            if (weights != weights.clip(*scenario.machine.potentiometers.stops)).any():
                message = "the stored machine has weights beyond these. To push them in, change this in a set step."
                raise InputError(message, ("machine", "potentiometers", "end_stops"))
            start = stored_snapshot(earlier, "last").carried_over(weights)
            if scenario.machine.potentiometers != before.settings_at(len(earlier.summary["steps"])).potentiometers:
                start = replace(start, idle=None, when_driven=None)  # as after a `set` step
        else:
            parts = Parts.draw(scenario.machine, codes, scenario.seed)
            start = Snapshot(parts.start(scenario.machine.potentiometers))
        checks.check_against_parts(scenario, tasks, parts)
        return cls(scenario, tasks, plans, library, test_decks, parts, start)

    @classmethod
    def again(cls, record: Record[Experiment]) -> "Setup":
        """The setup that a stored run had, from the run alone."""
        scenario = record.scenario
        try:
            tasks, library, codes, plans, decks = _arranged(scenario, FileCache(record.group("cards"), sealed=True))
            parts = Parts.draw(scenario.machine, codes, scenario.seed, record.group("wiring"))
            start = stored_snapshot(record, "first")
            if len(parts.plugboard.excitatory) != scenario.machine.units or start.weights.shape != (len(parts.sets),):
                raise ValueError("its wiring is not that of its machine")
            checks.check_against_parts(scenario, tasks, parts)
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

    @property
    def r_units(self) -> int:
        return self.parts.sets.r_units

    def address(self, number: int) -> int:
        """The key of a step's or a timed fault's random streams. A machine that goes on from a run gets new ones."""
        return number + self.start.generation * (limits.STEPS + 1)

    def conditions_at(self, steps_done: int) -> Conditions:
        return self.tasks[steps_done - 1].conditions if steps_done else first_conditions(self.scenario)

    def settings_at(self, steps_done: int) -> Machine:
        return self.conditions_at(steps_done).machine

    def exposure_at(self, steps_done: int) -> int:
        return ticks(self.conditions_at(steps_done).operator.exposure)

    @property
    def missing_parts(self) -> set[str]:
        """Of "rule" and "law", those that the scenario names and that have not been given."""
        return {kind for kind in ("rule", "law") if getattr(self.scenario.custom, kind) and not getattr(self, kind)}

    def check_parts(self) -> None:
        for kind in sorted(self.missing_parts):
            name = quoted(getattr(self.scenario.custom, kind))
            raise InputError(
                f"running this machine needs the {kind} {name} from Python, which is code and is never stored. "
                f"Give it as {kind}= to mark1.run, mark1.load or mark1.Simulator."
            )

    def with_tasks(self, tasks: list[Task], same: int) -> "Setup":
        """The setup for other tasks, of which so many at the start are the same as before."""
        plans = {number: each for number, each in self.plans.items() if number < same}
        plans |= trial_plans(tasks, self.library, same)
        budget.check_memory(self.scenario, len(tasks), self.r_units)
        budget.check_length(self.scenario, tasks, plans, self.r_units)
        checks.check_against_parts(self.scenario, tasks, self.parts, same)
        return replace(self, tasks=tasks, plans=plans)


def _arranged(
    scenario: Experiment, file_cache: FileCache
) -> tuple[list[Task], Library, dict[str, str], dict[int, TrialPlan], dict[str, Deck]]:
    """The tasks, cards, codes, trial plans and test decks, each made only when it is known to fit the limits."""
    tasks = plan(scenario)
    budget.check_memory(scenario, len(tasks), 1)
    library = Library(scenario, file_cache)
    codes = assign_codes(library.classes, library.codes, scenario.machine.response)
    budget.check_memory(scenario, len(tasks), len(codes[0]))
    plans = trial_plans(tasks, library)
    budget.check_length(scenario, tasks, plans, len(codes[0]))
    test_decks = {}
    for name in ["", *scenario.decks] if library.has_cards else scenario.decks:
        with blaming(("decks", name) if name else ("cards",)):
            test_decks[name] = library.named(name, testing=True)
    return tasks, library, dict(zip(library.classes, codes, strict=True)), plans, test_decks


def trial_plans(tasks: list[Task], library: Library, first: int = 0) -> dict[int, TrialPlan]:
    """The plan of each task that shows a deck's cards, from number `first` on."""
    plans, spontaneous = {}, False
    for number, task in enumerate(tasks):
        if number >= first and task.kind in ("train", "test", "show"):
            plans[number] = TrialPlan(number, task, library.deck(task), spontaneous)
        if task.step.train or task.step.reset:
            spontaneous = bool(task.step.train) and task.training.rule == "spontaneous"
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
