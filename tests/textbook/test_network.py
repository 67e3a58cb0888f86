"""Backpropagation against finite differences and scikit-learn, and the story of XOR."""

import numpy as np
import pytest
from sklearn import datasets
from sklearn.neural_network import MLPClassifier

import mark1
from mark1.textbook.comparisons import HAND_WIRED_XOR
from mark1.textbook.network import Network, random_parameters


@pytest.mark.parametrize("hidden", ["sigmoid", "tanh", "relu"])
@pytest.mark.parametrize(("output", "units"), [("sigmoid", 1), ("softmax", 3), ("linear", 1)])
@pytest.mark.parametrize("layers", [(), (4,), (5, 3, 2)])
def test_gradients_agree_with_finite_differences(hidden, output, units, layers):
    rng, sizes = np.random.default_rng(3), (3, *layers, units)
    network = Network(sizes, hidden, output, random_parameters(sizes, hidden, rng))
    x, targets = rng.normal(size=(9, 3)), np.eye(3)[rng.integers(3, size=9), :units]
    gradient = network.backward(network.forward(x), targets)
    nudged = (network.with_parameters(network.parameters + step * np.eye(len(gradient))) for step in (1e-6, -1e-6))
    up, down = (stack.loss(stack.forward(x)[-1], targets) for stack in nudged)
    assert np.abs(gradient).max() > 0.01
    assert gradient == pytest.approx((up - down) / 2e-6, abs=1e-7)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(("method", "solver"), [("gradient-descent", "sgd"), ("adam", "adam")])
def test_from_the_same_start_it_takes_scikit_learns_steps(mlp, table, method, solver):
    inputs, labels = datasets.load_iris(return_X_y=True)
    options = {"solver": solver, "alpha": 0, "learning_rate_init": 0.02, "nesterovs_momentum": False}
    peer = MLPClassifier([5, 4], "tanh", max_iter=1, random_state=0, warm_start=True, **options).fit(inputs, labels)
    start = [{"weights": w.T.copy(), "biases": b.copy()} for w, b in zip(peer.coefs_, peer.intercepts_, strict=True)]
    run = mlp(table(inputs, labels), hidden=[5, 4], activation="tanh", method=method, rate=0.02, start=start, passes=30)
    peer.set_params(max_iter=30, n_iter_no_change=99).fit(inputs, labels)
    assert run.passes["loss"] == pytest.approx(peer.loss_curve_[1:], rel=1e-6)
    assert run.layers[0][0] == pytest.approx(peer.coefs_[0].T, abs=1e-6)


def test_the_default_network_learns_xor_on_95_of_100_seeds(mlp):
    summaries = [mlp({"gate": "xor"}, seed).summary for seed in range(100)]
    assert sum(each["accuracy"] == 1 and each["ended_by"] == "converged" for each in summaries) >= 95


def test_two_units_often_fail_and_each_random_start_is_the_run_of_its_seed(mlp):
    one, two = mark1.run("xor-mlp", overrides={"compare.widths": [1, 2]}).widths
    assert one.scores.max() < 1 and 60 <= (two.scores == 1).sum() <= 85
    for seed in (two.scores.argmin(), two.scores.argmax()):
        assert mlp({"gate": "xor"}, seed, hidden=2).summary["accuracy"] == two.scores[seed]


def test_step_units_have_no_gradient_and_do_not_learn(mlp):
    run = mlp({"gate": "xor"}, activation="step", passes=50)
    assert run.summary["accuracy"] < 1 and run.summary["ended_by"] == "limit" and "no slope" in run.summary["notes"][0]
    assert not run.network.backward(run.network.forward(run.examples.inputs), run.examples.targets[:, None]).any()
    assert run.network.parameters.tolist() == run.snapshots[0].parameters.tolist()


def test_step_units_wired_by_hand_compute_xor(mlp):
    run = mlp({"gate": "xor"}, hidden=2, activation="step", start=HAND_WIRED_XOR)
    assert (run.summary["passes"], run.summary["ended_by"]) == (0, "converged")
    assert run.predict([[0, 0], [0, 1], [1, 0], [1, 1]]).tolist() == ["0", "1", "1", "0"]


def test_with_no_hidden_layer_xor_ends_undecided(mlp):
    run = mlp({"gate": "xor"}, hidden="none", passes=1000)
    assert run.summary["loss"] == pytest.approx(np.log(2)) and set(run.predictions["answer"]) == {"undecided"}


def test_more_hidden_units_fit_the_curve_better():
    run = mark1.run("approximation", overrides={"compare": {"widths": [1, 3, 6], "seeds": 2}})
    errors = [*(starts.scores.min() for starts in run.widths), run.summary["rms_error"]]
    assert errors == sorted(errors, reverse=True) and errors[0] > 0.4 and errors[-1] < 0.02
    assert run.predict([[0.5]]) == pytest.approx(-0.85 + 0.2, abs=0.03)


def test_the_units_of_a_tables_columns_do_not_matter(mlp, table):
    inputs, labels = datasets.load_wine(return_X_y=True)
    plain, odd = (mlp(table(each, labels, hold_out="30%")) for each in (inputs, inputs * np.logspace(-4, 4, 13) + 1000))
    assert plain.summary["test_accuracy"] == odd.summary["test_accuracy"] > 0.9
    assert plain.summary["loss"] == pytest.approx(odd.summary["loss"], rel=1e-4)


def test_batches_learn_digits_that_were_held_out(mlp, table):
    run = mlp(table(*datasets.load_digits(return_X_y=True), hold_out="25%"), hidden=32, activation="relu")
    rows = run.predictions
    assert run.summary["test_accuracy"] == (rows["answer"] == rows["target"])[rows["held_out"]].mean() > 0.93
    assert run.summary["examples"] + run.summary["held_out"] == 1797


def test_a_column_of_numbers_is_fitted_in_its_own_units(mlp, table):
    inputs = np.random.default_rng(0).uniform(100, 200, (80, 2))
    run = mlp(table(inputs, 1e4 + 30 * inputs[:, 0] - 20 * inputs[:, 1], value_column="label"), hidden="none")
    assert run.summary["accuracy"] is None and run.layers[0][0][0] == pytest.approx([30, -20], rel=0.03)


@pytest.mark.parametrize(("rate", "activation"), [(50, "sigmoid"), (1e9, "relu")])
def test_the_rate_advised_after_a_divergence_converges(mlp, rate, activation):
    data, settings = {"curve": "corner"}, {"method": "gradient-descent", "activation": activation, "goal": 0.01}
    with pytest.raises(mark1.InputError, match=r"grew without end.* converges") as refusal:
        mlp(data, rate=rate, **settings)
    advised = float(str(refusal.value).split()[-2])
    assert mlp(data, rate=advised, **settings).summary["ended_by"] == "converged"


def test_a_rate_that_overshoots_without_overflowing_is_pointed_out(mlp):
    assert "ended higher" in mlp({"gate": "xor"}, rate=500, passes=50).summary["notes"][0]
