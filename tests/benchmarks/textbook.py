"""The neuron and the network against scikit-learn's, on the same examples for the same passes; and reading a table."""

import tempfile
import tracemalloc
import warnings
from pathlib import Path

import numpy as np
from sklearn import datasets
from sklearn.linear_model import Perceptron
from sklearn.neural_network import MLPClassifier

import mark1
from mark1.textbook import network_training, neuron_training
from mark1.textbook.data import Data, Generated
from mark1.textbook.examples import Examples
from mark1.textbook.scenario import Network, Neuron
from mark1.textbook.sources import gate, generated
from mark1.textbook.table import table_examples
from tests.benchmarks.timing import faster, medians, process, within

SCRIPT = """
import sys, numpy as np
from sklearn.linear_model import Perceptron
from sklearn.neural_network import MLPClassifier
x, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
"""


def bundled(load, keep=lambda classes: classes >= 0):
    inputs, classes = load(return_X_y=True)
    return Examples.labelled(inputs[keep(classes)], list(map(str, classes[keep(classes)])))


def neuron(what, examples, passes=1000):
    """scikit-learn is told the passes that it takes, since it does not stop at the first without a mistake."""
    settings = Neuron(passes=passes)

    def train():
        trainer = neuron_training.Trainer(settings, examples)
        trainer.train()
        return len(trainer.arrays()["passes/mistakes"])

    made = train()
    peer = Perceptron(max_iter=made, tol=None, shuffle=False)
    times, _ = medians(train, lambda: peer.fit(examples.inputs, examples.targets))
    faster(f"neuron: {what}, {made:,} passes", *times, 2)


def network(what, examples, hidden, passes, activation="sigmoid"):
    settings = Network(hidden=hidden, activation=activation, method="adam", rate=0.01, passes=passes, goal=0)
    kind = activation.replace("sigmoid", "logistic")
    peer = MLPClassifier(
        [hidden], kind, alpha=0, learning_rate_init=0.01, max_iter=passes, n_iter_no_change=passes, random_state=0
    )
    standard = (examples.inputs - examples.inputs.mean(axis=0)) / examples.inputs.std(axis=0).clip(1e-9)
    times, (ours, _) = medians(
        lambda: network_training.trained(settings, examples), lambda: peer.fit(standard, examples.targets), rounds=3
    )
    faster(f"network: {what}, {hidden} {activation}, {passes:,} passes", *times, 2)
    right = ours.network.score(examples)
    print(f"    accuracy {right:.3f} against {peer.score(standard, examples.targets):.3f}")


def write_table(path, examples):
    header = ",".join([*examples.columns, "label"])
    np.savetxt(path, np.c_[examples.inputs, examples.targets], "%.6g", ",", header=header, comments="")
    return path


def tables(folder, large):
    path = write_table(folder / "large.csv", large)
    tenth = write_table(folder / "tenth.csv", large.where(np.arange(len(large)) % 10 == 0))
    european = folder / "european.csv"
    european.write_text(path.read_text().replace(",", ";").replace(".", ","))
    works = [lambda file=file: table_examples(Data(table=file.name), folder) for file in (path, european)]
    (clean, careful, plain), _ = medians(*works, lambda: np.loadtxt(path, delimiter=",", skiprows=1), rounds=3)
    within("table: 100,000 × 50, against numpy.loadtxt", clean, plain, 1.5)
    within("table: the same with decimal commas", careful, plain, 5)

    runs = [lambda file=file: mark1.run({"model": "neuron", "data": {"table": file}}) for file in (path, tenth)]
    within("run with the bound: 100,000 rows against 10,000", *medians(*runs, rounds=3)[0], 12)
    for rows, work in zip(("100,000", "10,000"), runs, strict=True):
        tracemalloc.start()
        work()
        print(f"    peak memory at {rows} rows: {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB")
        tracemalloc.stop()

    scenario = folder / "large.yaml"
    scenario.write_text("model: neuron\ndata: {table: large.csv}\n")
    fit = "t = np.loadtxt(sys.argv[1], delimiter=',', skiprows=1); Perceptron().fit(t[:, :-1], t[:, -1])"
    command("the table of 100,000 × 50", scenario, fit, path)


def command(what, scenario, fit, *arguments):
    ours, theirs = process("-m", "mark1", "run", scenario, "--no-report"), process("-c", SCRIPT + fit, *arguments)
    faster(f"command against a script: {what}", *medians(ours, theirs, rounds=3)[0], 2)


def neurons(large):
    warnings.simplefilter("ignore")  # scikit-learn warns at its limit of passes
    neuron("AND", gate("and"))
    neuron("iris, the easy pair", bundled(datasets.load_iris, lambda classes: classes < 2))
    neuron("iris, the hard pair", bundled(datasets.load_iris, lambda classes: classes > 0))
    neuron("breast cancer", bundled(datasets.load_breast_cancer), 200)
    neuron("100,000 × 50", large)


def large_table():
    return generated(Generated(points=100_000, dimensions=50, margin=0.01), 0)


def main():
    neurons(large := large_table())
    network("XOR", gate("xor"), 4, 1000)
    network("iris", bundled(datasets.load_iris), 8, 500)
    network("digits", bundled(datasets.load_digits), 100, 30, "relu")
    network("100,000 × 50", large, 32, 5)
    command("and-gate", "and-gate", "Perceptron().fit(x, [0, 0, 0, 1])")
    command("xor-mlp", "xor-mlp", "MLPClassifier([4], 'logistic', learning_rate_init=0.05, max_iter=3000).fit(x, y)")
    with tempfile.TemporaryDirectory() as folder:
        tables(Path(folder), large)
