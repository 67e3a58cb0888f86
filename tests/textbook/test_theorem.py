"""The convergence theorem, and the exact margin that it needs."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize, nnls
from sklearn import datasets

import mark1
from mark1.textbook.margin import measure

coordinates = st.integers(-9, 9)


@given(
    rows=st.lists(st.tuples(coordinates, coordinates, coordinates), max_size=30),
    normal=st.tuples(st.integers(1, 3), st.integers(-3, 3), st.integers(-3, 3)),
    form=st.sampled_from(["signed", "binary"]),
    order=st.sampled_from(["listed", "shuffled"]),
    rate=st.sampled_from([0.01, 1, 7]),
)
def test_updates_never_exceed_the_bound(neuron, rows, normal, form, order, rate):
    points = [[*row, int(np.dot(row, normal) > 2.5)] for row in [(9, 0, 0), (-9, 0, 0), *rows]]
    summary = neuron({"points": points}, form=form, order=order, rate=rate, passes=10**6).summary
    assert summary["ended_by"] == "converged" and 0 < summary["updates"] <= summary["bound"]


@given(st.lists(st.tuples(st.sampled_from([-1, 1]), st.sampled_from("ab")), max_size=30))
def test_orthonormal_inputs_without_a_bias_meet_the_bound(neuron, more):
    signs, labels = zip((1, "a"), (1, "b"), *more, strict=True)
    points = [[*row, label] for row, label in zip(np.diag(signs).tolist(), labels, strict=True)]
    summary = neuron({"points": points}, bias=False).summary
    assert summary["updates"] == summary["bound"] == len(points)


@pytest.mark.parametrize(("inputs", "count"), [(2, 14), (3, 104)])
def test_the_separable_gates_converge_and_the_rest_cycle(neuron, inputs, count):
    summaries = [neuron({"gate": f"{n:0{2**inputs}b}"}).summary for n in range(2**2**inputs)]
    assert sum(summary["separable"] for summary in summaries) == count
    assert all(summary["ended_by"] == ("converged" if summary["separable"] else "cycle") for summary in summaries)


def test_the_two_gates_that_fail_are_named():
    gates = mark1.run("xor").gates
    failed = [
        row[:2] for row in zip(gates["gate"], gates["truth_table"], gates["separable"], strict=True) if not row[2]
    ]
    assert failed == [("XOR", "0110"), ("XNOR", "1001")]


def test_and_worked_by_hand(neuron):
    """The best weights are (2, 2, −3), and the longest row is (1, 1, 1)."""
    run = neuron({"gate": "and"})
    assert [run.summary[key] for key in ("radius", "margin", "bound")] == pytest.approx([3**0.5, 17**-0.5, 51])
    assert run.best_weights == pytest.approx(np.array([2, 2, -3]) / 17**0.5)


def test_the_margin_is_that_of_a_quadratic_programme_over_all_rows():
    z = np.random.default_rng(1).normal(size=(600, 5))
    z *= np.sign(z @ [1, 2, 3, 4, 5])[:, None]
    z += 0.05
    above = {"type": "ineq", "fun": lambda w: z @ w - 1, "jac": lambda w: z}
    peer = minimize(lambda w: w @ w, np.ones(5), jac=lambda w: 2 * w, constraints=above, tol=1e-10)
    assert measure(z).margin == pytest.approx(peer.fun**-0.5, rel=1e-6)


@pytest.mark.parametrize("load", [datasets.load_wine, datasets.load_breast_cancer, datasets.load_digits])
def test_the_margin_of_badly_scaled_columns_is_scipys_distance_to_the_hull(load):
    inputs, labels = load(return_X_y=True)
    z = np.c_[inputs, np.ones(len(inputs))] * np.where(labels == 1, 1, -1)[:, None]
    mixture, _ = nnls(np.vstack([z.T, np.ones(len(z))]), np.r_[np.zeros(len(z.T)), 1], maxiter=100_000)
    geometry = measure(z)
    assert geometry.exact and geometry.margin == pytest.approx(np.linalg.norm(mixture @ z) / mixture.sum(), rel=1e-6)


@given(st.integers(1, 60), st.sampled_from([1e-5, 0.01, 0.3, 0.9]), st.booleans(), st.integers(0, 99))
def test_a_generated_set_has_the_margin_asked_for(neuron, dimensions, margin, bias, seed):
    summary = neuron({"generated": {"dimensions": dimensions, "margin": margin}}, seed, bias=bias, passes=1).summary
    assert summary["margin"] == pytest.approx(margin, rel=1e-7)
    assert summary["radius"] <= (1 + bias) ** 0.5 + 1e-12


def test_the_bound_follows_the_margin_and_not_the_dimension():
    table = mark1.run("convergence", overrides={"compare.seeds": 1}).bounds
    assert len(set(table["dimensions"])) == 4
    assert table["bound"] == pytest.approx(np.array(table["margin"]) ** -2)
    assert (np.array(table["updates"]) <= table["bound"]).all()


def test_one_wrong_row_among_many_is_found():
    z = np.random.default_rng(2).normal(size=(20_000, 10))
    z[:, 0] = np.abs(z[:, 0]) + 0.1
    assert measure(z).margin >= 0.1
    z[12_345] = -z[[7, 19_001]].mean(axis=0)
    assert measure(z).margin is None


def test_a_gap_too_thin_to_measure_is_still_a_gap(neuron):
    summary = neuron({"points": [[1.7e9 + n, n % 3, n < 5] for n in range(10)]}, passes=1).summary
    assert summary["separable"] and summary["margin"] > 0 and "too thin" in summary["notes"][0]


def test_a_large_set_trains_in_memory_that_grows_with_it(neuron):
    for points in (25_000, 100_000):
        tracemalloc.start()
        summary = neuron({"generated": {"points": points, "dimensions": 50, "margin": 0.02}}).summary
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert summary["ended_by"] == "converged" and summary["updates"] <= summary["bound"] == pytest.approx(5000)
        assert peak < 4 * 8 * 50 * points
