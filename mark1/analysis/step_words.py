"""Words for a Mark I run's steps and results, shared by the terminal, the figures and the report."""

from typing import Any

from mark1.wording import counted, percent, span

ENDINGS = {
    "trials": "at its number of trials",
    "passes": "at its number of passes",
    "time": "when its time was up",
    "perfect": "after a pass with no mistake",
    "streak": "after its streak with no mistake",
    "limit": "at the default limit, short of its goal",
    "interrupted": "on being interrupted",
}
CARDS = {"fresh": "freshly placed cards", "held-out": "held-out cards", "training": "the deck's own fixed cards"}
CAUSE_NAMES = {
    "commanded": "training",
    "motor_error": "motor error",
    "stops": "lost at the stops",
    "decay": "decay",
    "creep": "creep",
    "faults": "faults",
    "reset": "resets",
}
STEP_HEADINGS, STEP_NUMBERS = ("", "Step", "Starts", "Trials", "Result"), ("", "Starts", "Trials")


def _result(step: dict[str, Any]) -> str:
    """What came of one of a summary's steps."""
    if "accuracy" in step:
        result = f"{percent(step['accuracy'])} right on {CARDS[step['cards']]}"
        if "matched_accuracy" in step:
            result += f"; {percent(step['matched_accuracy'])} with the best relabelling"
        return result + (f"; {percent(step['undecided'])} undecided" if step["undecided"] else "")
    if "ended_by" in step:
        return f"{counted(step['corrections'], 'correction')}; stopped {ENDINGS[step['ended_by']]}"
    if "answer" in step:
        return f"answered {step['answer']}" + ("; button held" if step.get("corrections") else "")
    return span(step["end_s"] - step["start_s"]) if step["kind"] == "wait" else ""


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
