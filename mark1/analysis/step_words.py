"""Words for a Mark I run's steps and results, shared by the terminal, the figures and the report."""

from typing import Any

from mark1.analysis.taught import cards_in_words
from mark1.wording import counted, percent, score, span

ENDINGS = {
    "trials": "at its number of trials",
    "passes": "at its number of passes",
    "time": "when its time was up",
    "perfect": "after a pass with no mistake",
    "streak": "after its streak with no mistake",
    "limit": "at the default limit, short of its goal",
    "interrupted": "on being interrupted",
}
CAUSE_NAMES = {
    "commanded": "training",
    "motor_error": "motor error",
    "stops": "lost at the stops",
    "decay": "decay",
    "decay_spread": "unequal decay",
    "retention": "retention loss",
    "creep": "creep",
    "faults": "faults",
    "reset": "resets",
}
STEP_HEADINGS, STEP_NUMBERS = ("", "Step", "Starts", "Trials", "Result"), ("", "Starts", "Trials")


def test_score(step: dict[str, Any]) -> str:
    """A test's accuracy, with the number of different cards that it rests on."""
    noun, after = cards_in_words(step)
    return score(step["accuracy"], card_count(step), noun, sampled=step["cards"] != "training") + after


def card_count(step: dict[str, Any]) -> int:
    """How many different cards a test showed. Runs of format 1 do not state it."""
    passes = 1 if step["cards"] == "fresh" else max(1, step["passes"])
    return int(step.get("count", round(step["trials"] / passes)))


def _result(step: dict[str, Any]) -> str:
    """What came of one of a summary's steps."""
    if "accuracy" in step:
        result = test_score(step)
        if "matched_accuracy" in step:
            result += f"; {percent(step['matched_accuracy'])} with the best relabelling"
        return result + (f"; {percent(step['undecided'])} undecided" if step["undecided"] else "")
    if "ended_by" in step:
        return f"{counted(step['corrections'], 'correction')}; stopped {ENDINGS[step['ended_by']]}"
    if "answer" in step:
        return f"answered {step['answer']}" + ("; button held" if step.get("corrections") else "")
    if "corrections" in step:
        return counted(step["corrections"], "correction")
    if step["kind"] == "wait":
        return span(step["end_s"] - step["start_s"]) + _change(step)
    return "not needed" if step.get("skipped") else ""


def _change(wait: dict[str, Any]) -> str:
    if wait.get("accuracy_before") == wait.get("accuracy_after") and not wait.get("lasted_s"):
        return ""
    change = f"; {percent(wait['accuracy_before'])} right before, {percent(wait['accuracy_after'])} after"
    return change + (f"; good enough for {span(wait['lasted_s'])}" if wait["lasted_s"] else "")


def step_rows(steps: list[dict[str, Any]], most: int) -> list[tuple[object, ...]]:
    """A summary's steps under `STEP_HEADINGS`. Those in the middle are left out of a long list."""
    rows: list[tuple[object, ...]] = [
        (
            number,
            step["kind"] if step["name"] == step["kind"] else f"{step['kind']}: {step['name']}",
            span(step["start_s"]),
            f"{step['trials']:,}" if "trials" in step else "",
            _result(step),
        )
        for number, step in enumerate(steps, 1)
    ]
    if len(rows) > most:
        rows[most // 2 : -most // 2] = [("...", f"{len(rows) - most:,} more", "", "", "")]
    return rows
