"""A mean or a median over seeds, and how far it can be trusted."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import TypeVar

import numpy as np

from mark1.wording import interval

Range = tuple[float, float]
Found = TypeVar("Found", "Estimate", "MedianDifference")


@dataclass(frozen=True)
class Estimate:
    """`low` to `high` is a 95% interval for the mean, usually Student's. One value gives none."""

    count: int
    mean: float
    sd: float | None = None
    low: float | None = None
    high: float | None = None


def estimate(values: Sequence[float], least: float = -math.inf, most: float = math.inf) -> Estimate:
    """The mean, with Student's interval. That is cut at `least` and `most`, between which the true mean must lie."""
    count, mean = len(values), float(statistics.mean(values))
    if count == 1:
        return Estimate(1, mean)
    sd = statistics.stdev(values)
    reach = standard_errors(count) * sd / math.sqrt(count)
    return Estimate(count, mean, sd, max(least, mean - reach), min(most, mean + reach))


def widened(found: Found, error: float) -> Found:
    """An estimate whose interval also allows for an error that more seeds would not average away."""
    low, high = (None if end is None else end + by for end, by in ((found.low, -error), (found.high, error)))
    return replace(found, low=low, high=high)


def proportion(values: Sequence[float]) -> Estimate:
    """The share of runs of which something holds. It has Wilson's interval, since ten of ten do not prove 100%."""
    found = estimate(values)
    if found.count == 1:
        return found
    low, high = interval(found.mean, found.count)
    return replace(found, low=min(low, found.mean), high=max(high, found.mean))


def proportion_difference(differences: Sequence[float]) -> Estimate:
    """The difference between two shares of runs, from the 1, 0 or −1 that each seed gave.

    Student's interval would have no width if all seeds agreed. So this is the adjusted Wald interval, which counts
    one more seed in each direction.
    """
    found = estimate(differences)
    if found.count == 1:
        return found
    padded = [*differences, 1, -1]
    middle, reach = statistics.fmean(padded), 1.96 * statistics.pstdev(padded) / math.sqrt(len(padded))
    return replace(found, low=max(-1.0, middle - reach), high=min(1.0, middle + reach))


@cache
def standard_errors(count: int) -> float:
    """How many standard errors Student's 95% interval reaches on each side of the mean of `count` values.

    A browser has no SciPy, so it is integrated here. With t = √ν tan θ, the density of θ goes as cos θ to the ν − 1.
    """
    angles, freedom = np.linspace(0, np.pi / 2, 2**18), count - 1
    areas = np.append(0, np.cos((angles[1:] + angles[:-1]) / 2) ** (freedom - 1)).cumsum()
    return math.sqrt(freedom) * math.tan(np.interp(0.95 * areas[-1], areas, angles))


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
    """The median of the times that runs `lasted`. A run that outlasted its wait has None there."""
    least, most, low, high = _median_between(list(map(time_range, lasted, waited)))
    assert least is not None
    return Lifetime(len(lasted), low, high, least if least == most else None, least, list(lasted).count(None))


def time_range(lasted: float | None, waited: float) -> Range:
    """The true time of a run that outlasted its wait lies between the wait's length and infinity."""
    return (waited, math.inf) if lasted is None else (lasted, lasted)


@dataclass(frozen=True)
class MedianDifference:
    """The median of how much longer one run of a pair lasted. Whatever the waits were too short to show is None."""

    count: int
    low: float | None
    high: float | None
    median: float | None
    median_at_least: float | None
    median_at_most: float | None


def median_difference(pairs: Sequence[tuple[Range, Range]]) -> MedianDifference:
    """The median of each pair's first time less its second."""
    least, most, low, high = _median_between([(one[0] - other[1], one[1] - other[0]) for one, other in pairs])
    return MedianDifference(len(pairs), low, high, least if least == most else None, least, most)


def _median_between(ranges: Sequence[Range]) -> list[float | None]:
    """For values that are each known to lie in a range: the least and the most that their median is, and its interval.

    The 95% interval runs between two ranks of the sorted values, and so assumes nothing about their distribution.
    """
    least, most = map(sorted, zip(*ranges, strict=True))
    # The true median is below the k-th smallest value only if fewer than k of the values fell short of it.
    count = len(ranges)
    ways = np.append(0, np.log(np.arange(count, 0, -1) / np.arange(1, count + 1))).cumsum()  # ln of count choose k
    rank = int((np.exp(ways - count * math.log(2)).cumsum() <= 0.025).sum())
    ends = (least[rank - 1], most[-rank]) if rank else (math.inf, math.inf)
    found = (statistics.median(least), statistics.median(most), *ends)
    return [float(each) if math.isfinite(each) else None for each in found]
