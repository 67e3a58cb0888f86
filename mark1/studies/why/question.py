"""What is to be explained: one measure of a run, and what would count as good enough."""

from dataclasses import dataclass

from mark1.errors import InputError, check_known, quoted
from mark1.models import code_of
from mark1.results.measures import measure_of
from mark1.results.setup import Setup
from mark1.simulation.setup import PerceptronSetup
from mark1.studies.sweep.findings import Findings
from mark1.studies.why.trying import column_of_test

MEASURED = ("test_accuracy", "accuracy", "test_rms_error", "rms_error")  # of a textbook model: the first that it has


@dataclass(frozen=True)
class Question:
    column: str
    where: str = ""  # that the accuracy is taken, as "in the test “morning”"; empty for any other measure
    good_enough: float | None = None
    tests: int | None = None  # up to and including the one that is explained, if it is a test


def tests_after_training(setup: Setup) -> dict[int, int]:
    """Each such test's step, by its number among all the tests."""
    if not isinstance(setup, PerceptronSetup):
        return {}
    tests = [step for step, task in enumerate(setup.tasks) if task.kind == "test"]
    return {number: step for number, step in enumerate(tests) if step in setup.tests_after_training}


def check_question(setup: Setup, measure: str | None) -> None:
    """Refuse before anything is run."""
    if measure is not None:
        check_known("measure", measure, code_of(setup.model, "run").measures(setup))
    elif isinstance(setup, PerceptronSetup) and not tests_after_training(setup) and not _has_a_wait(setup):
        raise InputError("there is no test or wait after training to explain. Add the step test, or name a measure.")


def question(setup: Setup, measure: str | None, as_it_is: Findings) -> Question:
    """By default it is the worst test that follows training, or else the accuracy after the last wait."""
    found = as_it_is.summaries[0][1]
    if measure is not None and measure not in found:
        raise InputError(f"no run gave a number for the measure {quoted(measure)}. Choose another.")
    if not isinstance(setup, PerceptronSetup):
        column = measure or next(name for name in MEASURED if name in found)
        where = {"accuracy": "on its examples", "test_accuracy": "on its held-out examples"}.get(column, "")
        return Question(column, where, {"accuracy": 1.0, "test_accuracy": 0.9}.get(column))
    level = setup.scenario.probe.good_enough
    if measure is not None:
        known = measure_of(measure)
        return Question(measure, good_enough=level if known.unit == "share" and known.more_is_better else None)
    if tests := tests_after_training(setup):
        worst = min(tests, key=lambda number: (getattr(found[column_of_test(number)], "mean", 0), -number))
        return Question(column_of_test(worst), f"in {setup.step_name(tests[worst])}", level, worst + 1)
    if not (after := [name for name in found if name.startswith("accuracy_after")]):
        raise InputError("no wait follows the training. Add the step test after it, or name a measure.")
    return Question("accuracy_after" if "accuracy_after" in after else after[-1], "after its last wait", level)


def _has_a_wait(setup: PerceptronSetup) -> bool:
    return bool(setup.test_decks or setup.last_conditions.lessons) and any(each.kind == "wait" for each in setup.tasks)
