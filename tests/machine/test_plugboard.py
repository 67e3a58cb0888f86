"""Wiring and A-units, against counting and the 1958 theory."""

import math

import numpy as np
import pytest

import mark1
from mark1.machine.activity import Activity
from mark1.machine.parts import Parts
from mark1.scenario.machine import Machine


def parts(codes=("0", "1"), seed=0, **settings):
    return Parts.draw(Machine.model_validate(settings), dict(zip(codes, codes, strict=True)), seed)


def origins(drawn):
    return np.concatenate([drawn.plugboard.excitatory, drawn.plugboard.inhibitory], axis=1)


@pytest.mark.parametrize(("x", "y", "threshold", "lit"), [(10, 10, 2, 0.3), (7, 3, 1, 0.2), (10, 0, 5, 0.5)])
def test_the_share_of_units_firing_is_equation_1(x, y, threshold, lit):
    def binomial(n, k):
        return math.comb(n, k) * lit**k * (1 - lit) ** (n - k)

    expected = sum(binomial(x, e) * binomial(y, i) for e in range(x + 1) for i in range(y + 1) if e - i >= threshold)
    cells = np.random.default_rng(1).permutation(400).reshape(20, 20) < 400 * lit
    units = 40_000
    association = {"units": units, "excitatory": x, "inhibitory": y, "threshold": threshold}
    bitmap = ["".join(".X"[int(on)] for on in row) for row in cells]
    run = mark1.run(
        {
            "machine": {"preset": "ideal", "association": association},
            "cards": {"classes": {"dots": {"bitmap": bitmap}, "other": []}},
            "steps": ["test"],
        }
    )
    assert 0.1 < expected < 0.9
    sampling_error = math.sqrt(expected * (1 - expected) / units)
    assert run.summary["steps"][0]["active_share"] == pytest.approx(expected, abs=4 * sampling_error)


@pytest.mark.parametrize("window", [None, 2, 5, 10, 15])
def test_no_cell_feeds_more_than_its_sockets(window):
    drawn = parts(association={"window": window})
    assert origins(drawn).shape == (512, 20)
    assert 30 < np.bincount(origins(drawn).ravel()).max() <= 40


def test_a_machine_that_needs_more_sockets_is_beyond_the_mark_1():
    settings = Machine.model_validate({"association": {"excitatory": 30}})
    assert Parts.draw(Machine(), {"E": "0", "X": "1"}, 0).beyond_mark1(Machine()) == []
    assert "52 sockets" in Parts.draw(settings, {"E": "0", "X": "1"}, 0).beyond_mark1(settings)[0]


def test_a_windowed_unit_sees_one_square_and_the_squares_reach_every_edge():
    rows, columns = np.divmod(origins(parts(association={"window": 5})), 20)
    for along in (rows, columns):
        assert np.ptp(along, axis=1).max() == 4
        assert (along.min(), along.max()) == (0, 19)


def test_the_net_signal_counts_every_wire_even_two_from_one_cell():
    board = parts(association={"units": 50}, retina={"rows": 3, "columns": 3}).plugboard
    lit = np.random.default_rng(0).random((7, 9)) < 0.5
    counted = [
        [card[plus].sum() - card[minus].sum() for card in lit]
        for plus, minus in zip(board.excitatory, board.inhibitory, strict=True)
    ]
    assert board.net(lit).tolist() == counted


def test_disjoint_source_sets_are_consecutive_and_near_equal():
    sets = parts(("00000", "11111")).sets
    assert len(sets) == 512
    assert (np.diff(sets.r_unit) >= 0).all()
    assert sorted(np.bincount(sets.r_unit)) == [102, 102, 102, 103, 103]


def test_shared_source_sets_have_a_potentiometer_for_each_pair():
    sets = parts(("00", "11"), association={"units": 3, "bias": "true"}, response={"source_sets": "shared"}).sets
    assert sorted(zip(sets.r_unit, sets.a_unit, strict=True)) == [(r, a) for r in range(2) for a in range(4)]


def test_activity_as_lists_is_the_same_as_the_table():
    generator = np.random.default_rng(0)
    firing = generator.random((30, 40)) < 0.05
    assert not firing.any(axis=1).all()  # a card that fires nothing is the hard case
    table, lists = Activity(counts := firing.sum(axis=1), firing), Activity.of_lists(firing.nonzero()[1], counts, 40)
    cards = generator.integers(30, size=25)
    weights = generator.integers(-9, 9, (40, 3)).astype(float)
    expected = firing[cards]
    for activity in (table, lists):
        activity = activity.take(cards)
        assert (activity.rows(3, 20) == expected[3:20]).all()
        assert (activity.sums(3, 20, weights) == expected[3:20] @ weights).all()
        assert activity.units(5).tolist() == expected[5].nonzero()[0].tolist()
        assert (activity.counts == expected.sum(axis=1)).all()
