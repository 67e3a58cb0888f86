"""What came of each change, and which of them count as causes."""

from collections.abc import Sequence
from dataclasses import dataclass

from mark1.results.measures import measure_of
from mark1.studies.estimate import Estimate, Lifetime, MedianDifference
from mark1.studies.sweep.findings import Findings
from mark1.studies.sweep.words import is_clear
from mark1.studies.why.change import Change
from mark1.studies.why.question import Question

POINTS, SHARE = 0.03, 0.1  # the least gain that matters: of a share; and of another measure, as a share of its size
OF_THE_SHORTFALL = 0.2  # the least of the way to 100% that a cause accounts for


def centre(found: Estimate | Lifetime | MedianDifference) -> float:
    """A mean; or a median, as far as the waits were long enough to show it."""
    if isinstance(found, Estimate):
        return found.mean
    if isinstance(found, MedianDifference) and (found.median_at_least or 0) <= 0:
        return min(0.0, found.median_at_most or 0)
    return found.median_at_least or 0.0


@dataclass(frozen=True)
class Outcome:
    change: Change
    result: Estimate | Lifetime
    difference: Estimate | MedianDifference
    gain: float  # the difference, with the sign that makes more better
    clear: bool  # whether the difference's interval leaves out 0
    is_large: bool  # whether it is a gain that is large enough to explain something
    is_good: bool  # whether the result is good enough

    @property
    def matters(self) -> bool:
        return self.clear and self.is_large

    @property
    def enough(self) -> bool:
        return self.matters and self.is_good


def outcomes(findings: Findings, changes: Sequence[Change], question: Question) -> list[Outcome]:
    """The most helpful first. A change that made a run fail is left out."""
    column, level, measure = question.column, question.good_enough, measure_of(question.column)
    before, found = findings.summaries[0][1][column], []
    least = SHARE * abs(centre(before))
    if measure.unit == "share":
        least = max(POINTS, OF_THE_SHORTFALL * (1 - centre(before) if measure.more_is_better else centre(before)))
    for number, change in enumerate(changes, 1):
        result, difference = findings.summaries[number][1].get(column), findings.contrasts[number].get(column)
        if not (result and difference and findings.is_whole(number, column)):
            continue
        gain = centre(difference) * (1 if measure.more_is_better else -1)
        clear = is_clear(difference) or (findings.one_run[0] and findings.one_run[number] and gain != 0)
        is_large, is_good = gain >= least and gain > 0, level is None or centre(result) >= level
        found.append(Outcome(change, result, difference, gain, clear, is_large, is_good))
    return sorted(found, key=lambda each: (-round(each.gain, 9), each.change.is_remedy))
