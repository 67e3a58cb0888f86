"""What is to be explained: one measure of a run, and what would count as good enough."""

from dataclasses import dataclass

from mark1.errors import InputError, quoted
from mark1.models import code_of
from mark1.results.measures import check_measure, measure_of
from mark1.results.setup import Setup
from mark1.simulation.setup import PerceptronSetup
from mark1.studies.sweep.findings import Findings
from mark1.studies.why.trying import column_of_test

MEASURED = ("test_accuracy", "accuracy", "test_rms_error", "rms_error")  # of a textbook model: the first that it has
NOTHING_TO_EXPLAIN = (
    "no test or wait finds this machine trained: it is not taught before one, or its weights are reset in between. "
    "Put the step test after a training, or name a measure."
)


@dataclass(frozen=True)
class Question:
    column: str
    where: str = ""  # that the accuracy is taken, as "in the test “morning”"; empty for any other measure
    good_enough: float | None = None
    tests: int | None = None  # up to and including the one that is explained, if it is a test


def tests_after_training(setup: Setup, up_to: int | None = None) -> dict[int, int]:
    """Each such test's step, by its number among all the tests."""
    if not isinstance(setup, PerceptronSetup):
        return {}
    tests = [step for step, task in enumerate(setup.tasks) if task.kind == "test" and (up_to is None or step <= up_to)]
    return {number: step for number, step in enumerate(tests) if step in setup.tests_after_training}


def ends_in_a_wait(setup: Setup, up_to: int | None = None) -> bool:
    """Whether the last wait comes after every test that could be explained, and there are cards to score it on."""
    if not isinstance(setup, PerceptronSetup) or not (setup.test_decks or setup.last_conditions.lessons):
        return False
    last = max((step for step, task in enumerate(setup.tasks) if task.kind == "wait"), default=-1)
    return max(setup.tests_after_training, default=-1) < last and (up_to is None or last <= up_to)


def has_a_question(setup: Setup, up_to: int | None = None) -> bool:
    return (
        not isinstance(setup, PerceptronSetup)
        or bool(tests_after_training(setup, up_to))
        or ends_in_a_wait(setup, up_to)
    )


def check_question(setup: Setup, measure: str | None, up_to: int | None) -> None:
    """Refuse before anything is run."""
    if measure is not None:
        check_measure(measure, code_of(setup.model, "run").measures(setup))
    elif not has_a_question(setup, up_to):
        raise InputError(NOTHING_TO_EXPLAIN)


def question(setup: Setup, measure: str | None, as_it_is: Findings, up_to: int | None) -> Question:
    """By default it is the worst test that follows training, or the accuracy after a later wait if that is worse.

    The panel's own result comes first, if it is not good enough.
    """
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
    candidates = [
        Question(column_of_test(number), f"in {setup.step_name(step)}", level, number + 1)
        for number, step in tests_after_training(setup, up_to).items()
    ]
    if after := [name for name in found if name.startswith("accuracy_after")]:
        candidates.append(
            Question("accuracy_after" if "accuracy_after" in after else after[-1], "after its last wait", level)
        )
    if not candidates:
        raise InputError(NOTHING_TO_EXPLAIN)
    scores = {each: getattr(found[each.column], "mean", 0) for each in reversed(candidates)}
    on_the_panel = up_to is not None and scores[candidates[-1]] < level
    return candidates[-1] if on_the_panel else min(scores, key=lambda each: scores[each])
