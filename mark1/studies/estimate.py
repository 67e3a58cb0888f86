"""A mean over seeds, and how far it can be trusted."""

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
    from scipy.special import stdtrit

    count, mean = len(values), float(statistics.mean(values))
    if count == 1:
        return Estimate(1, mean)
    sd = statistics.stdev(values)
    reach = float(stdtrit(count - 1, 0.975)) * sd / math.sqrt(count)
    return Estimate(count, mean, sd, mean - reach, mean + reach)
