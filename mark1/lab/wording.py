"""Words for a run's numbers, shared by the terminal, the figures and the report."""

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
    return " ".join(parts[:2]).strip()


def percent(share: float) -> str:
    """A share that is never rounded to all or nothing."""
    text = f"{100 * min(max(share, 0.001), 0.999) if 0 < share < 1 else 100 * share:.1f}"
    return f"{text.removesuffix('.0')}%"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 'es' if noun.endswith('s') else 's'}"
