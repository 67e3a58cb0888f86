import itertools

import numpy as np
import pytest
from scipy.optimize import linprog

from mark1.theory.separability import clearance, separable, separator


def with_bias(points):
    return np.c_[points, np.ones(len(points))]


@pytest.mark.parametrize(("bits", "count"), [(2, 14), (3, 104)])
def test_the_known_share_of_boolean_functions_is_separable(bits, count):
    corners = with_bias(list(itertools.product((0, 1), repeat=bits)))
    assert sum(separable(corners, signs) for signs in itertools.product((-1, 1), repeat=2**bits)) == count


@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e-12, 0), (1e12, 0), (1, 1e9), (1e-3, 1e6)])
def test_units_and_origin_do_not_matter(scale, offset):
    corners = with_bias(np.array([[0, 0], [0, 1], [1, 0], [1, 1]]) * scale + offset)
    assert separable(corners, [-1, -1, -1, 1])
    assert not separable(corners, [-1, 1, 1, -1])


def test_the_weights_found_do_separate():
    points = np.random.default_rng(0).normal(size=(300, 6)) * [1, 10, 1e3, 1e-3, 1, 0]
    signs = np.sign(points @ [1, 0.1, 1e-3, 1e3, -1, 0])
    assert (signs * (points @ separator(points, signs)) > 0).all()


def test_a_narrow_gap_is_still_a_gap():
    assert separable(with_bias([0, 1, 1 + 1e-7, 2]), [-1, -1, 1, 1])
    assert not separable(with_bias([0, 1, 1, 2]), [-1, -1, 1, 1])


def test_a_point_at_the_origin_is_on_neither_side():
    assert not separable([[0, 0], [1, 1]], [1, 1])


def scipys_clearance(rows, bounds, enough):
    count, width = rows.shape
    limits = [bounds] * width + [(None, enough)]
    return -linprog(np.r_[np.zeros(width), -1], np.c_[-rows, np.ones(count)], np.zeros(count), bounds=limits).fun


@pytest.mark.parametrize("bounds", [(-5, 5), (-0.05, 0.05), (-np.inf, np.inf), (0, np.inf), (1, 3)])
def test_the_clearance_is_scipys_and_the_binding_rows_allow_no_more(bounds):
    """Rows of 0 and 1 with repeats, as A-units give them, are full of ties."""
    chance, limited = np.random.default_rng(0), 0
    for _ in range(15):
        count, width = chance.integers(1, 60, 2)
        firing = (chance.random((count, width)) < 0.3)[chance.integers(count, size=count)]
        rows = firing * np.where(firing @ chance.normal(size=width) > chance.normal(), 1.0, -1.0)[:, None]
        best = clearance(rows, bounds, 2)
        assert best.size == pytest.approx(scipys_clearance(rows, bounds, 2), abs=1e-9)
        assert bounds[0] <= best.weights.min() and best.weights.max() <= bounds[1]
        if best.size < 1.99:
            limited += 1
            assert best.size == pytest.approx(scipys_clearance(rows[best.binding], bounds, 2), abs=1e-9)
    assert limited
