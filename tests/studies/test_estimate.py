"""Estimates over seeds: a median where some runs outlast their wait, and differences."""

from dataclasses import astuple

import numpy as np
import pytest
from scipy import stats

from mark1.figures.labels import Label
from mark1.studies.estimate import lifetime, median_difference, proportion_difference, time_range
from mark1.studies.sweep.figures.data import Scale
from mark1.studies.sweep.words import worded


@pytest.mark.parametrize(
    ("lasted", "expected", "words"),
    [
        # Of ten, the interval runs from the second shortest to the second longest.
        ([*range(10, 0, -1)], (10, 2, 9, 5.5, 5.5, 0), "5.5 s (2 to 9 s)"),
        ([*range(1, 10), None], (10, 2, 9, 5.5, 5.5, 1), "5.5 s (2 to 9 s); 1 of 10 outlasted the wait"),
        ([*range(1, 7), *[None] * 4], (10, 2, None, 5.5, 5.5, 4), "5.5 s (2 s or more); 4 of 10 outlasted the wait"),
        ([1, 2, *[None] * 8], (10, 2, None, None, 20, 8), "over 20 s (2 s or more); 8 of 10 outlasted the wait"),
        ([None] * 6, (6, 20, None, None, 20, 6), "over 20 s; 6 of 6 outlasted the wait"),
        ([0, 0, 4, None, None], (5, None, None, 4, 4, 2), "4 s; 2 of 5 outlasted the wait"),
        ([4, None], (2, None, None, None, 12, 1), "over 12 s; 1 of 2 outlasted the wait"),
    ],
)
def test_cases_worked_by_hand(lasted, expected, words):
    found = lifetime(lasted, [20] * len(lasted))
    assert (astuple(found), worded(found, Scale(Label("lasted")))) == (expected, words)


@pytest.mark.parametrize(("seeds", "gain", "loss"), [(2, 0.25, 0.25), (6, 0.1, 0), (10, 0.9, 0), (10, 0.3, 0.2)])
def test_a_difference_of_shares_of_runs_holds_the_truth_even_if_all_seeds_agree(seeds, gain, loss):
    covered = 0
    for gains in range(seeds + 1):
        for losses in range(seeds + 1 - gains):
            counts = [gains, losses, seeds - gains - losses]
            found = proportion_difference(np.repeat([1.0, -1.0, 0.0], counts).tolist())
            assert found.low <= found.mean <= found.high
            if found.low <= gain - loss <= found.high:
                covered += stats.multinomial.pmf(counts, seeds, [gain, loss, 1 - gain - loss])
    assert covered > 0.93


def test_a_short_wait_that_was_outlasted_leaves_the_median_open():
    found = lifetime([None, 5, 9], [2, 20, 20])
    assert (found.median, found.median_at_least) == (None, 5)


@pytest.mark.parametrize("wait", [0.8, 1.5, 100])
def test_the_interval_holds_the_true_median_95_times_in_100(wait):
    samples = np.random.default_rng(0).exponential(1 / np.log(2), (1000, 17))  # whose median is 1
    found = [lifetime([time if time < wait else None for time in row], [wait] * 17) for row in samples.tolist()]
    covered = np.mean([each.low <= 1 <= (each.high or np.inf) for each in found])
    assert 0.93 < covered < (0.975 if wait == 100 else 1.01)


@pytest.mark.parametrize(
    ("later", "first", "words"),
    [
        ([3, 5, 7, 9, 11, 13], [1, 2, 3, 4, 5, 6], "+4.5 s (+2 to +7 s)"),
        ([None] * 6, [1, 2, 3, 4, 5, 6], "over +16.5 s (+14 s or more)"),
        ([1, 2, 3, 4, 5, 6], [None] * 6, "under −16.5 s (−14 s or less)"),
        ([5, 5, None], [4, 3, None], "over +1 s"),
        ([None] * 6, [None] * 6, "not known"),
    ],
)
def test_a_difference_says_only_what_the_waits_were_long_enough_to_show(later, first, words):
    pairs = [(time_range(one, 20), time_range(other, 20)) for one, other in zip(later, first, strict=True)]
    assert worded(median_difference(pairs), Scale(Label("lasted")), signed=True) == words
