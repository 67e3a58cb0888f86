"""Numbers, times and lists in words, for messages, figures and reports."""

import math
import re
import unicodedata
from collections.abc import Sequence

SECONDS = {"years": 365 * 86_400, "days": 86_400, "h": 3600, "min": 60, "s": 1}  # in each unit of time
SMALL_COUNT = 100  # an accuracy on fewer cases than this is given with its interval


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


def ordinal(number: int) -> str:
    ending = "th" if 11 <= number % 100 <= 13 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number:,}{ending}"


def amount(value: float, signed: bool = False) -> str:
    """A quantity to three figures, with a true minus sign."""
    text = f"{value:+,.0f}" if abs(value) >= 999.5 else f"{value:+.3g}"
    return true_minus(text if signed else text.lstrip("+")) if value else "0"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def true_minus(text: str) -> str:
    return text.replace("-", "−")


def right_to_left(text: str) -> bool:
    """Is this written from right to left? It is if its first word is, or most of them are."""
    directions = [unicodedata.bidirectional(word[0]) in ("R", "AL") for word in re.findall(r"[^\W\d_]\S*", text)]
    return bool(directions) and (directions[0] or 2 * sum(directions) > len(directions))


def isolated(name: str) -> str:
    """A name that keeps its place among numbers, if it is written from right to left."""
    return f"\u2068{name}\u2069" if any(unicodedata.bidirectional(c) in ("R", "AL") for c in name) else name


def joined(words: Sequence[str], last: str = "and") -> str:
    """As `a, b and c`."""
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def first_few(words: Sequence[str], most: int = 5) -> str:
    """As `a, b, c`, or as `a, b and 7 more` if there are more than `most`."""
    return ", ".join(words) if len(words) <= most else joined([*words[: most - 1], f"{len(words) - most + 1:,} more"])


def interval(share: float, count: int) -> tuple[float, float]:
    """Wilson's 95% interval for a share that was measured on `count` cases."""
    pull = 1.96**2 / count
    middle = (share + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return max(0.0, middle - reach), min(1.0, middle + reach)


def score(accuracy: float, count: int, noun: str = "card", *, sampled: bool = True) -> str:
    """An accuracy with its count, as `50% right on 4 held-out cards (95% interval 15% to 85%)`.

    Only a small count gets the interval, and only if the cases were `sampled` from more that could have been shown.
    """
    text = f"{percent(accuracy)} right on {counted(count, noun)}"
    if not sampled or not 0 < count < SMALL_COUNT:
        return text
    low, high = interval(accuracy, count)
    return f"{text} (95% interval {low:.0%} to {high:.0%})"


ASK_WHY = "The command mark1 why tries what would change this."
