import itertools
import math

import numpy as np
import pytest

from mark1.theory.association import pa, pc, pc_equal_areas
from mark1.theory.capacity import separable_labellings, separable_share
from mark1.theory.learning_law import FIGURE_11
from mark1.theory.separability import separable


@pytest.mark.parametrize(("x", "y", "threshold"), [(2, 1, 1), (3, 0, 2), (2, 2, 0), (1, 3, -1)])
def test_pa_and_pc_equal_a_count_over_every_possible_wiring(x, y, threshold):
    first, second = np.array([1, 1, 1, 0, 0]), np.array([1, 1, 0, 1, 0])
    origins = np.array(list(itertools.product(range(5), repeat=x + y)))
    one, two = (lit[origins] @ ([1] * x + [-1] * y) >= threshold for lit in (first, second))
    assert 0 < one.mean() < 1
    assert pa(x, y, threshold, 3 / 5) == pytest.approx(one.mean())
    assert pc(x, y, threshold, 3 / 5, lost=1 / 3, gained=1 / 2) == pytest.approx(two[one].mean())
    assert pc_equal_areas(x, y, threshold, 3 / 5, overlap=2 / 3) == pytest.approx(two[one].mean())


def test_the_edges_of_pc():
    assert pc_equal_areas(7, 3, 1, 0.3, overlap=1) == pytest.approx(1)
    assert pc_equal_areas(5, 5, 1, 0.5, overlap=0) == 0  # the negative of a picture reverses the balance
    assert math.isnan(pc(2, 0, 3, 0.5, 0.5, 0.5))
    with pytest.raises(ValueError, match="must overlap"):
        pc_equal_areas(7, 3, 1, 0.8, overlap=0)


@pytest.mark.parametrize(("units", "printed"), [(100, 0.887), (200, 0.964), (500, 0.998)])
def test_the_learning_law_gives_the_limits_of_figure_11(units, printed):
    assert FIGURE_11.limit(units) == pytest.approx(printed, abs=0.006)
    new, seen = ([FIGURE_11.correct(n, units, seen=seen) for n in (1, 100, 1e9)] for seen in (False, True))
    assert new[0] < new[1] < new[2] == pytest.approx(FIGURE_11.limit(units))
    assert seen[0] > seen[2] == pytest.approx(FIGURE_11.limit(units))


@pytest.mark.parametrize(("points", "dimensions"), [(3, 3), (5, 2), (7, 3)])
def test_covers_count_is_what_linear_programming_finds(points, dimensions):
    cloud = np.random.default_rng(1).normal(size=(points, dimensions))
    found = sum(separable(cloud, signs) for signs in itertools.product((-1, 1), repeat=points))
    assert found == separable_labellings(points, dimensions)


def test_capacity_is_two_points_a_dimension():
    assert separable_share(1024, 512) == 0.5
    assert separable_share(900, 512) > 0.999 > 0.001 > separable_share(1150, 512)
