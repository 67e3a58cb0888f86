"""R-units and their codes."""

import numpy as np
import pytest

from mark1.machine.response import INVALID, UNDECIDED, ResponseUnits, assign_codes
from mark1.scenario.machine import Response


def answers(sums, codes, **settings):
    return (
        ResponseUnits(Response.model_validate(settings), {code: code for code in codes})
        .answers(np.array(sums, float))
        .tolist()
    )


def test_the_dead_zone_includes_its_edges():
    assert answers([[-0.51], [-0.5], [0], [0.5], [0.51]], "01") == [0, UNDECIDED, UNDECIDED, UNDECIDED, 1]


def test_a_rounding_error_is_not_a_decision():
    assert answers([[0.1 + 0.2 - 0.3], [-1e-16], [0.001]], "01", dead_zone=0) == [UNDECIDED, UNDECIDED, 1]


def test_an_answer_needs_every_r_unit_and_a_code_that_a_class_has():
    assert answers([[1, -1], [1, 0], [1, 1]], ["00", "01", "10"]) == [2, UNDECIDED, INVALID]


def test_the_largest_sum_wins_and_a_tie_is_undecided():
    sums = [[-3, -1, -2], [2, 2, 1], [0, 0, 0]]
    assert answers(sums, ["100", "010", "001"], decision="largest") == [1, UNDECIDED, UNDECIDED]


@pytest.mark.parametrize(
    ("own", "coding", "codes"),
    [
        ([None] * 2, "binary", ("0", "1")),
        ([None] * 5, "binary", ("000", "001", "010", "011", "100")),
        ([None] * 3, "one-hot", ("100", "010", "001")),
        ([None, "111"], "binary", ("000", "111")),
    ],
)
def test_codes(own, coding, codes):
    assert assign_codes("ABCDE"[: len(own)], own, Response(coding=coding)) == codes
