"""Words for a run's numbers, shared by the terminal, the figures and the report."""

from typing import Any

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
_UNITS = (("days", 86_400), ("h", 3600), ("min", 60), ("s", 1))


def span(seconds: float) -> str:
    """A machine time in its two largest units, as `2 h 5 min`."""
    if seconds < 60:
        return f"{seconds:.3g} s"
    left = round(seconds)
    parts: list[str] = []
    for unit, size in _UNITS:
        count, left = divmod(left, size)
        if count or parts:
            parts.append(f"{count:,} {'day' if unit == 'days' and count == 1 else unit}" if count else "")
    # Days go with minutes where there are no hours, or a day's steps would all seem to start together.
    return " ".join([part for part in parts[: 3 if len(parts) == 4 else 2] if part][:2])


def percent(share: float) -> str:
    """A share that is never rounded to all or nothing."""
    text = f"{100 * min(max(share, 0.001), 0.999) if 0 < share < 1 else 100 * share:.1f}"
    return f"{text.removesuffix('.0')}%"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 'es' if noun.endswith('s') else 's'}"


def amount(value: float, signed: bool = False) -> str:
    """A quantity to three figures, with a true minus sign."""
    text = f"{value:+,.0f}" if abs(value) >= 999.5 else f"{value:+.3g}"
    return (text if signed and value else text.lstrip("+") if value else "0").replace("-", "−")


def _result(step: dict[str, Any]) -> str:
    """What came of one of a summary's steps."""
    if "accuracy" in step:
        result = f"{percent(step['accuracy'])} right on {CARDS[step['cards']]}"
        if "matched_accuracy" in step:
            result += f"; {percent(step['matched_accuracy'])} with the best relabelling"
        return result + (f"; {percent(step['undecided'])} undecided" if step["undecided"] else "")
    if "ended_by" in step:
        return f"{presses(step)}; stopped {ENDINGS[step['ended_by']]}"
    if "answer" in step:
        return f"answered {step['answer']}" + ("; button held" if step.get("corrections") else "")
    return span(step["end_s"] - step["start_s"]) if step["kind"] == "wait" else ""


def presses(step: dict[str, Any]) -> str:
    return counted(step["corrections"], "correction" if step["rule"] == "error-correction" else "pulse")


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
