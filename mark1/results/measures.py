"""The measures of a run: the one table of their names, units and meanings, and how each is taken from a summary.

Commands, sweeps, exports, lectures and the docs all read it.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, Literal, NamedTuple

from mark1.errors import InputError, check_known, quoted
from mark1.results.steps import StepResult, step_results
from mark1.wording import amount, percent, span

Steps = list[StepResult]
# Accuracy over time is scored at a finite number of points, which fall differently if a wait is cut into parts.
TIME_ERROR = 0.01  # the share of the time into a wait to which a change is located
SHARE_ERROR = 0.0025  # that this may leave in a share taken over time: one card in 400


class Subject(NamedTuple):
    """What a measure is taken of."""

    name: str  # that its columns have after a colon, if any
    steps: Steps
    stated: Mapping[str, Any]  # the part of the summary that holds its measures, unless they are worked out


Subjects = Callable[[Steps, Mapping[str, Any]], Iterator[Subject]]


class Memory(NamedTuple):
    """What a machine learns and keeps between two resets."""

    name: str
    numbers: range  # of its steps
    taught_by: int | None  # the first of them that teaches it

    def waits(self, steps: Sequence[StepResult]) -> list[int]:
        """The numbers of its waits since it was first taught; or, if there are none, of the earlier ones."""
        own = [number for number in self.numbers if steps[number].states("lasted_s")]
        return [number for number in own if self.taught_by is None or number > self.taught_by] or own


def teaches(step: StepResult) -> bool:
    """Whether a step reinforced the machine, or gave it weights."""
    return step.reinforced or (step.resets and step.kind != "reset")


def memories(steps: Steps) -> list[Memory]:
    """Split a run's steps at each reset. Steps after a reset make no memory unless one of them teaches.

    A memory is named after its first named wait, unless another memory has a wait of that name.
    """
    starts = [0, *(number for number, step in enumerate(steps) if step.resets and number)]
    spans = list(map(range, starts, [*starts[1:], len(steps)]))
    names = [[steps[n].name for n in numbers if steps[n].kind == "wait" and steps[n].is_named] for numbers in spans]
    found: list[Memory] = []
    for numbers, own in zip(spans, names, strict=True):
        taught_by = next((number for number in numbers if teaches(steps[number])), None)
        if taught_by is not None or not numbers.start:
            unique = (name for name in own if sum(name in others for others in names) == 1)
            found.append(Memory(next(unique, f"memory {len(found) + 1}"), numbers, taught_by))
    return found


def the_last_test(steps: Steps, summary: Mapping[str, Any]) -> Iterator[Subject]:
    for test in [step for step in steps if step.is_test][-1:]:
        yield Subject("", [test], test.entry())


def each_test(steps: Steps, summary: Mapping[str, Any]) -> Iterator[Subject]:
    """The last test, and each that has a name of its own."""
    yield from the_last_test(steps, summary)
    for name, tests in _by_name([step for step in steps if step.is_test]).items():
        if len(tests) == 1:
            yield Subject(name, tests, tests[0].entry())


def repeated_tests(steps: Steps, summary: Mapping[str, Any]) -> Iterator[Subject]:
    for name, tests in _by_name([step for step in steps if step.is_test]).items():
        if len(tests) > 1:
            yield Subject(name, tests, {})


def waits(steps: Steps, summary: Mapping[str, Any]) -> Iterator[Subject]:
    """Each memory's waits since it was first taught, taken as one; and those of each name."""
    by_memory = {}
    for memory in memories(steps):
        if numbers := memory.waits(steps):
            by_memory[memory.name] = [steps[number] for number in numbers]
    named = [pair for own in by_memory.values() for pair in _by_name(own).items()]
    subjects = {name: own for name, own in named if sum(name == other for other, _ in named) == 1}
    whole = by_memory if len(by_memory) > 1 else dict(zip([""], by_memory.values(), strict=False))
    yield from (Subject(name, own, {}) for name, own in (whole | subjects).items())


def each_memory(steps: Steps, summary: Mapping[str, Any]) -> Iterator[Subject]:
    """The whole run, and each memory where there are several. The summary holds their measures over time."""
    yield Subject("", steps, summary)
    yield from (Subject(name, steps, stated) for name, stated in summary.get("memories", {}).items())


def training(steps: Steps, summary: Mapping[str, Any]) -> Iterator[Subject]:
    if trainings := [step for step in steps if step.kind == "train" and step.trials]:
        yield Subject("", trainings, trainings[-1].entry())


def the_run(steps: Steps, summary: Mapping[str, Any]) -> Iterator[Subject]:
    yield Subject("", steps, summary)


def _by_name(steps: Steps) -> dict[str, Steps]:
    found: dict[str, Steps] = {}
    for step in steps:
        if step.is_named:
            found.setdefault(step.name, []).append(step)
    return found


def _lasted(waits: Steps) -> float | None:
    waited = 0.0
    for wait in waits:
        if wait.lasted_s is not None:
            return round(waited + wait.lasted_s, 6)
        waited += wait.length_s
    return None


@dataclass(frozen=True)
class Measure:
    """`label` is for an axis, with `{}` for the accuracy that is good enough. `about` is for the docs.

    It is taken `of` each subject that one of the functions above gives, such as each test. It is worked out `by` a
    function of the subject's steps, or else is what the subject states under its name.
    One with no subjects belongs to the textbook's models.
    """

    name: str
    unit: Literal["share", "seconds", "count", "number", "word"]
    label: str
    about: str
    of: Subjects | None = None
    by: Callable[[Steps], Any] | None = None

    @property
    def more_is_better(self) -> bool:
        return self.name.endswith("accuracy") or self.name.startswith(("accuracy", "good_share", "lasted_s", "margin"))

    @property
    def error(self) -> float:
        """How far two runs can differ in it, on average, only because of the points at which they were scored."""
        return SHARE_ERROR if self.of is each_memory and self.unit == "share" else 0.0

    def words(self, value: object) -> str:
        """A value as people read it."""
        if isinstance(value, bool):
            return "yes" if value else "no"
        if not isinstance(value, int | float):
            return "none" if value is None else str(value)
        if self.unit in ("share", "seconds"):
            return percent(value) if self.unit == "share" else span(value)
        return f"{value:,}" if isinstance(value, int) else amount(value)


# fmt: off
MEASURES = [
    Measure("accuracy", "share", "accuracy", "The share of cards that the test got right.", each_test),
    Measure("matched_accuracy", "share", "accuracy under the best relabelling",
            "The same after spontaneous learning, with lamps matched to classes.", each_test),
    Measure("undecided", "share", "answers undecided", "The share of the last test's answers.", the_last_test),

    Measure("accuracy_before", "share", "accuracy before the wait", "The accuracy as the wait begins.",
            waits, lambda waits: waits[0].accuracy_before),
    Measure("accuracy_after", "share", "accuracy after the wait", "The accuracy as the wait ends.",
            waits, lambda waits: waits[-1].accuracy_after),
    Measure("lasted_s", "seconds", "time until accuracy falls below {}",
            "The waiting until accuracy first falls below `probe.good_enough`, or nothing if it never does.",
            waits, _lasted),
    Measure("waited_s", "seconds", "length of the wait", "How long the wait was.",
            waits, lambda waits: round(sum(wait.length_s for wait in waits), 6)),

    Measure("mean_accuracy", "share", "mean accuracy", "The mean over the time since the first training.", each_memory),
    Measure("worst_accuracy", "share", "worst accuracy", "The lowest in that time.", each_memory),
    Measure("good_share", "share", "share of the time at {} or better",
            "The share of that time spent at `probe.good_enough` or better.", each_memory),
    Measure("retraining_s", "seconds", "time spent retraining", "How much of that time was training.", each_memory),
    Measure("downtime_s", "seconds", "time spent training or testing",
            "How much of that time was training or testing.", each_memory),

    Measure("trials", "count", "training trials", "The total of all training.",
            training, lambda trainings: sum(each.trials for each in trainings)),
    Measure("corrections", "count", "corrections", "The total of all training.",
            training, lambda trainings: sum(each.corrections for each in trainings)),
    Measure("passes", "number", "passes", "The passes of the last training.", training),
    Measure("running_accuracy", "share", "accuracy during training",
            "The share of the last training's cards that were right before their correction.", training),
    Measure("ended_by", "word", "ended by", "Why the last training ended.", training),
    Measure("active_share", "share", "A-units firing", "The mean share that fired in the last training.", training),

    Measure("late_rounds", "count", "rounds that began late", "The rounds of a `repeat` that began late.",
            the_run, lambda steps: sum(bool(step.late_s) for step in steps)),
    Measure("verdict", "word", "verdict", "`impossible` or `not yet`, if training failed on a fixed deck.", the_run),
    Measure("at_stops", "share", "weights at an end stop", "The share of weights at a stop at the end.", the_run),
    Measure("faults", "count", "faults", "How many faults struck.", the_run),
    Measure("machine_time_s", "seconds", "machine time", "The clock at the end.", the_run),

    Measure("test_accuracy", "share", "accuracy on held-out examples", "The share of them that are right."),
    Measure("rms_error", "number", "RMS error", "The root of the mean squared error of a fitted curve."),
    Measure("test_rms_error", "number", "RMS error on held-out examples", "The same on those."),
]
# fmt: on
_BY_NAME = {measure.name: measure for measure in MEASURES}
OF_ROUNDS: dict[str, Callable[[list[float]], float]] = {"mean": fmean, "worst": min, "last": lambda scores: scores[-1]}


def measure_of(column: str) -> Measure:
    """The measure in a column that is named `measure` or `measure: name`. One of the user's own goes by its name."""
    name = column.partition(": ")[0]
    which, _, rest = name.partition("_")
    if name not in _BY_NAME and which in OF_ROUNDS and rest in _BY_NAME:
        return Measure(name, _BY_NAME[rest].unit, f"{which} {_BY_NAME[rest].label}", "")
    unit: Literal["seconds", "number"] = "seconds" if name.endswith("_s") else "number"
    return _BY_NAME.get(name) or Measure(name, unit, name.removesuffix("_s").replace("_", " "), "")


def headline(summary: Mapping[str, Any]) -> dict[str, Any]:
    """A Mark I run's measures as one flat row."""
    steps, row = step_results(summary), {}
    for measure in MEASURES:
        for name, own, stated in measure.of(steps, summary) if measure.of else ():
            if measure.by or measure.name in stated:
                column = f"{measure.name}: {name}" if name else measure.name
                row[column] = measure.by(own) if measure.by else stated[measure.name]
        for name, tests, _ in repeated_tests(steps, summary) if measure.of is each_test else ():
            if scores := [getattr(test, measure.name) for test in tests if test.states(measure.name)]:
                row |= {f"{which}_{measure.name}: {name}": of(scores) for which, of in OF_ROUNDS.items()}
    return row


def possible_columns(steps: list[tuple[str, str]]) -> list[str]:
    """Every column that the headline of a run can have, given the kind and the name of each of its steps.

    They are the columns of a made-up summary that states everything.
    """
    every = dict.fromkeys(_BY_NAME, 1)
    of_training = dict.fromkeys(("trials", "corrections", "passes", "running_accuracy", "ended_by", "active_share"), 1)
    stated = {
        "test": dict.fromkeys(("accuracy", "matched_accuracy", "undecided"), 1),
        "wait": {"lasted_s": 1},
        **dict.fromkeys(("train", "show", "by_hand"), of_training),
    }
    summary: dict[str, Any] = every | {
        "steps": [{"kind": kind, "name": name} | stated.get(kind, {}) for kind, name in steps]
    }
    named = {memory.name: every for memory in memories(step_results(summary))}
    return list(headline(summary | {"memories": named if len(named) > 1 else {}}))


def check_measure(name: str, known: Collection[str]) -> None:
    """Refuse a measure that is not among a scenario's `known` columns, and name the step that it would need."""
    measure = measure_of(name)
    needs: dict[Subjects | None, str] = {waits: "wait", each_test: "test", the_last_test: "test", training: "train"}
    if (step := needs.get(measure.of)) and all(measure_of(column).of is not measure.of for column in known):
        raise InputError(f"the measure {quoted(name)} is taken in a Mark I's {step} step, and this scenario has none.")
    check_known("measure", name, known)
