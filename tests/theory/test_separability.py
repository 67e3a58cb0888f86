import itertools

import numpy as np
import pytest

from mark1.theory.separability import separable, separator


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
