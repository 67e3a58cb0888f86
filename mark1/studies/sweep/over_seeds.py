"""Each measure of a combination over its seeds, and its difference from another combination on the same seeds."""

import math
import statistics
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from mark1.results.measures import TIME_ERROR, measure_of
from mark1.studies.estimate import (
    Estimate,
    Lifetime,
    MedianDifference,
    estimate,
    lifetime,
    median_difference,
    proportion,
    proportion_difference,
    time_range,
    widened,
)
from mark1.studies.sweep.one_run import Result


class Waited(NamedTuple):
    lasted: float | None  # None if the run outlasted its wait
    waited: float


BySeed = dict[int, Any]  # numbers, truth values, or `Waited`s


def by_seed(results: Sequence[Result], words: Sequence[tuple[str, str]]) -> dict[str, BySeed]:
    """The values of each measure that has any. Each of `words` becomes a measure: whether a run had that word."""
    found: dict[str, BySeed] = {name: {} for result in results for name in result.measures}
    for result in results:
        seed, measures = result.key[1], result.measures
        for name, value in measures.items():
            wait = measures.get(name.replace("lasted_s", "waited_s", 1)) if name.startswith("lasted_s") else None
            if wait is not None:
                found[name][seed] = Waited(value, wait)
            elif is_number(value):
                found[name][seed] = value
    for name, word in words:
        if name in found:
            found[f"{name} = {word}"] = {result.key[1]: result.measures.get(name) == word for result in results}
    return {name: values for name, values in found.items() if values}


def is_one_run(results: Sequence[Result]) -> bool:
    """Whether several seeds all gave the same run, as they can with a stored machine and fixed cards."""
    return len(results) > 1 and all(map(results[0].repeats, results[1:]))


def first_only(measures: Mapping[str, BySeed]) -> dict[str, BySeed]:
    """The values of the first seed. Copies of one run are no evidence of how runs vary."""
    return {name: dict(list(own.items())[:1]) for name, own in measures.items()}


def summarised(measures: Mapping[str, BySeed]) -> dict[str, Estimate | Lifetime]:
    """Each measure's mean, or its median if runs can outlast it."""
    found: dict[str, Estimate | Lifetime] = {}
    for name, own in measures.items():
        values = list(own.values())
        if isinstance(values[0], Waited):
            found[name] = lifetime(*zip(*values, strict=True))
        elif _are_truths(values):
            found[name] = proportion(list(map(float, values)))
        else:
            found[name] = estimate(list(map(float, values)), *_possible(name))
    return found


def contrasted(measures: Mapping[str, BySeed], first: Mapping[str, BySeed]) -> dict[str, Estimate | MedianDifference]:
    """Each measure's difference from `first`, seed by seed, so that the luck of the wiring and the cards cancels."""
    found: dict[str, Estimate | MedianDifference] = {}
    for name, own in measures.items():
        if not (pairs := [(value, first[name][seed]) for seed, value in own.items() if seed in first.get(name, ())]):
            continue
        if isinstance(pairs[0][0], Waited):
            ranges = [(time_range(*one), time_range(*other)) for one, other in pairs]
            usual = statistics.median(min(one[0], other[0]) for one, other in ranges)
            found[name] = widened(median_difference(ranges), TIME_ERROR * usual)
        elif _are_truths(own.values()):
            found[name] = proportion_difference([float(one - other) for one, other in pairs])
        else:
            least, most = _possible(name)
            gaps = [float(one - other) for one, other in pairs]
            found[name] = widened(estimate(gaps, least - most, most - least), measure_of(name).error * any(gaps))
    return found


def _are_truths(values: Iterable[Any]) -> bool:
    return all(isinstance(value, bool) for value in values)


def _possible(measure: str) -> tuple[float, float]:
    """The least and the most that a measure can be."""
    known = measure_of(measure)
    if known.unit == "share":
        return 0.0, 1.0
    return 0.0 if known.about else -math.inf, math.inf  # none that the docs list is ever negative


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and math.isfinite(value)
