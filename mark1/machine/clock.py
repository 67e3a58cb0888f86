"""Machine time, counted in whole ticks so that rounding can never reorder two events."""

TICKS_A_SECOND = 1_000_000


def ticks(seconds: float) -> int:
    return round(seconds * TICKS_A_SECOND)


def seconds(ticks: int) -> float:
    return ticks / TICKS_A_SECOND
