"""A run's main results as one flat row, for tables of many runs."""

from collections import Counter
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import Any

from mark1.analysis.retention import teaches
from mark1.scenario.plan import Task

SCORES = ("matched_accuracy", "accuracy")
OF_LAST_TEST = (*SCORES, "undecided")
OF_WAITS = ("accuracy_before", "accuracy_after", "lasted_s", "waited_s")
OVER_TIME = ("mean_accuracy", "worst_accuracy", "good_share", "retraining_s")
OF_ALL_TRAINING = ("trials", "corrections")
OF_LAST_TRAINING = ("passes", "running_accuracy", "ended_by", "active_share")
AT_THE_END = ("verdict", "at_stops", "faults", "machine_time_s")
OF_ROUNDS: dict[str, Callable[[list[float]], float]] = {"mean": fmean, "worst": min, "last": lambda scores: scores[-1]}


def headline(summary: dict[str, Any]) -> dict[str, Any]:
    """`accuracy` is that of the last test. A named test has a column of its own, or three if it is repeated."""
    steps = summary["steps"]
    trainings, tests = ([s for s in steps if s["kind"] == kind and "trials" in s] for kind in ("train", "test"))
    row = {key: tests[-1][key] for key in OF_LAST_TEST if tests and key in tests[-1]}
    for name in dict.fromkeys(test["name"] for test in tests if test["name"] != "test"):
        for key in SCORES:
            scores = [test[key] for test in tests if test["name"] == name and key in test]
            if len(scores) == 1:
                row[f"{key}: {name}"] = scores[0]
            elif scores:
                row |= {f"{which}_{key}: {name}": of(scores) for which, of in OF_ROUNDS.items()}
    row |= _of_waits(steps) | {key: summary[key] for key in OVER_TIME if key in summary}
    if trainings:
        row |= {key: sum(step[key] for step in trainings) for key in OF_ALL_TRAINING}
        row |= {key: trainings[-1][key] for key in OF_LAST_TRAINING}
    if late := sum("late_s" in step for step in steps):
        row["late_rounds"] = late
    return row | {key: summary.get(key) for key in AT_THE_END}


def columns(tasks: Sequence[Task]) -> list[str]:
    """Every column that the headline of a run of these tasks can have."""
    kinds = {task.kind for task in tasks}
    named = Counter(task.name for task in tasks if task.kind == "test" and task.name != "test")
    return [
        *(OF_LAST_TEST if "test" in kinds else ()),
        *(f"{key}: {name}" for name, times in named.items() for key in SCORES if times == 1),
        *(
            f"{which}_{key}: {name}"
            for name, times in named.items()
            for key in SCORES
            for which in OF_ROUNDS
            if times > 1
        ),
        *(OF_WAITS if "wait" in kinds else ()),
        *OVER_TIME,
        *((*OF_ALL_TRAINING, *OF_LAST_TRAINING) if "train" in kinds else ()),
        *(["late_rounds"] if any(task.since is not None for task in tasks) else ()),
        *AT_THE_END,
    ]


def _of_waits(steps: list[dict[str, Any]]) -> dict[str, Any]:
    """The waits since the first training, taken together as one."""
    first = next((number for number, step in enumerate(steps) if teaches(step)), 0)
    waits = [step for step in steps[first:] if "lasted_s" in step] or [step for step in steps if "lasted_s" in step]
    if not waits:
        return {}
    waited, lasted = 0.0, None
    for wait in waits:
        if lasted is None and wait["lasted_s"] is not None:
            lasted = waited + wait["lasted_s"]
        waited = round(waited + wait["end_s"] - wait["start_s"], 6)
    return dict(zip(OF_WAITS, (waits[0]["accuracy_before"], waits[-1]["accuracy_after"], lasted, waited), strict=True))
