"""The perceptron rule against the textbook's own loop, scikit-learn and the ideal Mark I."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import datasets
from sklearn.linear_model import Perceptron

import mark1
from mark1.textbook import neuron_training
from mark1.textbook.figures import report_text

tenths = st.integers(-12, 12).map(lambda n: Fraction(n, 10))


def by_hand(points, form, rate, bias, w, b, passes):
    """One example at a time, in exact fractions. The weights after each update."""
    history = []
    for _ in range(passes):
        for *x, positive in points:
            total = sum(wi * xi for wi, xi in zip(w, x, strict=True)) + b
            y = 1 if positive else -1
            if step := y * (y * total <= 0) if form == "signed" else positive - (total > 0):
                w, b = [wi + rate * step * xi for wi, xi in zip(w, x, strict=True)], b + rate * step * bias
                history.append([float(each) for each in (*w, b)])
    return history


@given(
    rows=st.lists(st.tuples(tenths, tenths, st.integers(0, 1)), max_size=70),
    form=st.sampled_from(["signed", "binary"]),
    rate=st.sampled_from([Fraction(1), Fraction(1, 10), Fraction(3, 10)]),
    bias=st.booleans(),
    start=st.tuples(tenths, tenths),
)
def test_each_update_is_the_one_worked_by_hand(neuron, rows, form, rate, bias, start):
    rows = [(Fraction(1, 10), Fraction(2, 10), 1), (Fraction(3, 10), Fraction(0), 0), *rows]
    points = [[float(a), float(b), label] for a, b, label in rows]
    run = neuron({"points": points}, form=form, rate=float(rate), bias=bias, start=list(map(float, start)), passes=8)
    assert run.weights[1:].tolist() == by_hand(rows, form, rate, bias, start, 0, run.summary["passes"])


def test_the_forms_differ_on_a_tie(neuron):
    signed, binary = (neuron({"gate": "and"}, form=form) for form in ("signed", "binary"))
    assert (signed.updates["example"][0], binary.updates["example"][0]) == (1, 4)
    assert signed.weights[-1].tolist() == [3, 2, -4] and binary.weights[-1].tolist() == [2, 1, -2]
    assert signed.predict([[0, 2], [1, 1]]).tolist() == ["undecided", "1"]
    assert binary.predict([[1, 0]]).tolist() == ["0"]


def test_a_sum_that_is_only_rounding_is_a_tie(neuron):
    assert 0.1 + 0.2 - 0.3 > 0
    run = neuron({"points": [[0.1, 0.2, -0.3, "yes"], [-1, -1, -1, "no"]]}, start=[1, 1, 1], bias=False)
    assert run.updates["sum"].tolist() == [0]


@pytest.mark.parametrize(
    ("load", "pair", "passes", "rate"),
    [
        (datasets.load_iris, (0, 1), 1000, 1),
        (datasets.load_iris, (1, 2), 300, 1),
        (datasets.load_wine, (0, 2), 200, 0.1),
        (datasets.load_breast_cancer, (0, 1), 50, 1),
        (datasets.load_digits, (3, 8), 1000, 0.5),
    ],
)
def test_the_signed_form_gives_scikit_learns_weights(neuron, table, load, pair, passes, rate):
    inputs, labels = load(return_X_y=True)
    run, kept = neuron(table(inputs, labels, only=pair), passes=passes, rate=rate), np.isin(labels, pair)
    peer = Perceptron(eta0=rate, max_iter=passes, tol=None, shuffle=False).fit(inputs[kept], labels[kept])
    assert run.summary["updates"] > 3
    assert run.weights[-1] == pytest.approx([*peer.coef_[0], *peer.intercept_], rel=1e-9)
    assert run.summary["accuracy"] == peer.score(inputs[kept], labels[kept])


def test_an_exact_tie_in_decimal_data_is_pointed_out(neuron, table):
    run = neuron(table(*datasets.load_iris(return_X_y=True), only=[1, 2]))
    assert any("update 1,054" in note for note in run.summary["notes"])
    x, weights = run.examples.inputs[run.updates["example"][1053] - 1], run.weights[1053]
    assert sum(Fraction(str(a)) * Fraction(str(b)) for a, b in zip([*x, 1], weights, strict=True)) == 0


@pytest.mark.parametrize("bias", [True, False])
def test_the_ideal_mark_i_on_bitmaps_is_this_neuron(neuron, bias):
    pictures = np.random.default_rng(5).integers(2, size=(2, 7, 4, 4))
    classes = {
        name: [{"bitmap": ["".join(map(str, row)) for row in picture]} for picture in own]
        for name, own in zip("ab", pictures, strict=True)
    }
    machine = {
        "preset": "ideal",
        "retina": {"rows": 4, "columns": 4},
        "association": {"wiring": "direct", "bias": bias},
    }
    steps = [{"train": {"until": "perfect", "order": "listed"}}]
    mark_i = mark1.run({"machine": machine, "cards": {"classes": classes}, "steps": steps})
    run = neuron({"points": dict(zip("ab", pictures.reshape(2, 7, 16), strict=True))}, bias=bias)
    assert run.summary["updates"] == mark_i.summary["steps"][0]["corrections"] > 10
    assert run.weights[-1][: 16 + bias].tolist() == mark_i.weights[-1].tolist()


@pytest.mark.parametrize(
    "settings", [{}, {"form": "binary"}, {"order": "shuffled"}, {"rate": 0.1, "start": [0.3, -0.7]}]
)
def test_xor_ends_in_a_cycle_that_closes(neuron, settings):
    run = neuron({"gate": "xor"}, **settings)
    assert [run.summary[key] for key in ("ended_by", "separable", "margin", "bound")] == ["cycle", False, None, None]
    assert len(run.cycle) >= 4 and run.weights[run.cycle[0]].tolist() == run.weights[-1].tolist()


def test_a_failure_to_converge_is_not_taken_for_inseparability(neuron):
    summary = neuron({"gate": "and"}, passes=3).summary
    assert (summary["ended_by"], summary["passes"], summary["separable"]) == ("limit", 3, True)


def test_updates_lost_to_rounding_are_no_cycle(neuron):
    assert neuron({"gate": "and"}, start=[1e15, -1e15], rate=1e-9, passes=5).summary["ended_by"] == "limit"


def test_shuffling_follows_the_seed(neuron):
    first, again, other = (neuron({"gate": "and"}, seed, order="shuffled").updates["example"] for seed in (1, 1, 2))
    assert first.tolist() == again.tolist() != other.tolist()


def test_past_the_kept_updates_the_totals_go_on(neuron, monkeypatch):
    monkeypatch.setattr(neuron_training, "KEPT_UPDATES", 5)
    run = neuron({"gate": "and"})
    assert (len(run.updates["update"]), run.summary["updates"], run.summary["weights"]) == (5, 18, [3, 2])
    (bias,) = [line for line in run.figure("weights").axes[0].lines if line.get_label() == "bias"]
    assert bias.get_xydata()[-1].tolist() == [18, -4]


@pytest.mark.parametrize("labels", [("-1", "+1"), ("2", "10"), ("no", "yes"), ("01", "1")])
def test_the_first_label_sorted_is_negative(neuron, labels):
    summary = neuron({"points": [[1, labels[1]], [-1, labels[0]]]}).summary
    assert summary["classes"] == list(labels) and summary["weights"][0] > 0


@pytest.mark.parametrize("order", ["listed", "shuffled"])
def test_a_limit_on_updates_stops_at_the_weights_of_that_update(neuron, order):
    whole = neuron({"gate": "and"}, order=order)
    for count, weights in enumerate(whole.weights):
        run = neuron({"gate": "and"}, order=order, updates=count)
        assert (run.summary["updates"], run.last_weights.tolist()) == (count, weights.tolist())
        assert run.summary["ended_by"] == ("converged" if count == whole.summary["updates"] else "limit")


@pytest.mark.parametrize(
    ("added", "names"), [({"products": True}, ["x1·x2"]), ({"a_units": 4}, ["A1", "A2", "A3", "A4"])]
)
def test_added_inputs_let_the_same_rule_learn_xor(neuron, tmp_path, added, names):
    run = mark1.load(neuron({"gate": "xor"}, **added).save(tmp_path / "run", report=False))
    assert run.summary["ended_by"] == "converged" and run.summary["columns"] == ["x1", "x2", *names]
    assert run.predictions["answer"].tolist() == ["0", "1", "1", "0"] and run.figure("boundary").axes
    by_hand = neuron({"points": np.c_[run.examples.inputs, run.examples.targets].tolist()})
    assert by_hand.weights.tolist() == run.weights.tolist()


def test_held_out_examples_get_the_added_inputs_too(neuron):
    points = [[a, b, a * b > 0] for a in (-3, -2, -1, 1, 2, 3) for b in (-3, -2, -1, 1, 2, 3)]
    run = neuron({"points": points, "hold_out": "25%"}, products=True)
    assert run.summary["test_accuracy"] == 1
    assert "100% right on 8 held-out examples (95% interval 68% to 100%)" in report_text.score(
        run.summary, held_out=True
    )
