"""Numbers and times in words."""

import pytest
from scipy.stats import binomtest

from mark1.wording import interval, score


@pytest.mark.parametrize(("right", "count"), [(0, 1), (2, 2), (7, 20), (98, 99)])
def test_the_interval_is_wilsons(right, count):
    expected = binomtest(right, count).proportion_ci(method="wilson")
    assert interval(right / count, count) == pytest.approx(expected, abs=1e-4)


def test_an_accuracy_has_its_count_and_a_small_sample_its_interval():
    assert score(1, 2, "held-out card") == "100% right on 2 held-out cards (95% interval 34% to 100%)"
    assert score(0.975, 2000) == "97.5% right on 2,000 cards"
    assert score(0.75, 4, "training example", sampled=False) == "75% right on 4 training examples"
