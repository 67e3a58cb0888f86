"""A mean or a median over seeds, and how far it can be trusted."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Estimate:
    """`low` to `high` is Student's 95% interval for the mean. One value gives none."""

    count: int
    mean: float
    sd: float | None = None
    low: float | None = None
    high: float | None = None


def estimate(values: Sequence[float]) -> Estimate:
    count, mean = len(values), float(statistics.mean(values))
    if count == 1:
        return Estimate(1, mean)
    sd = statistics.stdev(values)
    reach = standard_errors(count) * sd / math.sqrt(count)
    return Estimate(count, mean, sd, mean - reach, mean + reach)


def standard_errors(count: int) -> float:
    """How many of them Student's 95% interval reaches, on each side of the mean of so many values."""
    from scipy.special import stdtrit

    return float(stdtrit(count - 1, 0.975))


@dataclass(frozen=True)
class Lifetime:
    """The median time until something happens, where some runs `outlasted` their wait for it.

    `low` to `high` is a 95% interval for the median, which takes six runs. The median or `high` is None if it lies
    beyond the wait.
    """

    count: int
    low: float | None
    high: float | None
    median: float | None
    median_at_least: float
    outlasted: int


def lifetime(lasted: Sequence[float | None], waited: Sequence[float]) -> Lifetime:
    """A run that outlasted its wait has None: its true time lies between the wait's length and infinity.

    The interval runs between two ranks of the sorted times, and so assumes nothing about their distribution.
    """
    from scipy.special import bdtr

    count = len(lasted)
    least = sorted(wait if time is None else time for time, wait in zip(lasted, waited, strict=True))
    most = sorted(math.inf if time is None else time for time in lasted)
    at_least = float(statistics.median(least))
    median = at_least if at_least == statistics.median(most) else None
    # The true median is below the k-th shortest time only if fewer than k of the runs fell short of it.
    rank = int((bdtr(range(count), count, 0.5) <= 0.025).sum())
    low = least[rank - 1] if rank else None
    high = most[-rank] if rank and most[-rank] < math.inf else None
    return Lifetime(count, low, high, median, at_least, list(lasted).count(None))
