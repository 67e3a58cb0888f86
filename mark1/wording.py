"""Numbers, times and lists in words, for messages, figures and reports."""

from collections.abc import Sequence

SECONDS = {"years": 365 * 86_400, "days": 86_400, "h": 3600, "min": 60, "s": 1}  # in each unit of time


def span(seconds: float) -> str:
    """A machine time in its two largest units, as `2 h 5 min`."""
    if seconds < 60:
        return f"{seconds:.3g} s"
    left = round(seconds)
    parts: list[str] = []
    for unit in ("days", "h", "min", "s"):
        count, left = divmod(left, SECONDS[unit])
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
    return true_minus(text if signed else text.lstrip("+")) if value else "0"


def true_minus(text: str) -> str:
    return text.replace("-", "−")


def joined(words: Sequence[str]) -> str:
    """As `a, b and c`."""
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else "".join(words)


def first_few(words: Sequence[str], most: int = 5) -> str:
    """As `a, b, c`, or as `a, b and 7 more` if there are more than `most`."""
    return ", ".join(words) if len(words) <= most else joined([*words[: most - 1], f"{len(words) - most + 1:,} more"])
