"""Mark1Classifier on scikit-learn's digits: its scores, and its speed against the same machine made of stock parts."""

import warnings

import numpy as np
from scipy import ndimage
from sklearn.datasets import load_digits
from sklearn.linear_model import Perceptron
from sklearn.model_selection import KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from mark1.estimator import Mark1Classifier
from tests.benchmarks.timing import faster, medians


def stock_parts(units):
    """Random A-units in NumPy, before scikit-learn's Perceptron."""
    wires, plugboard = np.random.default_rng(0).integers(0, 400, (20, units)), np.zeros((400, units), np.float32)
    np.add.at(plugboard, (wires, np.arange(units)), np.repeat([[1], [-1]], 10, axis=0))
    zoom = ndimage.zoom(np.eye(8, dtype=np.float32), (2.5, 1), order=1, mode="nearest", grid_mode=True)

    def firing(X):
        lit = zoom @ X.reshape(-1, 8, 8) @ zoom.T >= 8
        return (lit.reshape(len(X), -1).astype(np.float32) @ plugboard >= 2).astype(np.float32)

    return make_pipeline(FunctionTransformer(firing), Perceptron(fit_intercept=False, max_iter=10, tol=None))


def main():
    X, y = load_digits(return_X_y=True)
    warnings.simplefilter("ignore", UserWarning)
    for preset, units in (("mark1", None), ("modern", 512), ("modern", None)):
        for name, folds in (("in order", 5), ("shuffled", KFold(5, shuffle=True, random_state=0))):
            machines = (Mark1Classifier(preset, units=units, random_state=seed) for seed in range(5))
            scores = [cross_val_score(machine, X, y, cv=folds).mean() for machine in machines]
            print(
                f"{preset}, units={units}, folds {name}: {np.mean(scores):.1%} ({min(scores):.1%} to {max(scores):.1%})"
            )
    speed()


def speed():
    X, y = load_digits(return_X_y=True)
    for units in (512, 2048):
        ours = Mark1Classifier("modern", units=units, overrides={"training.handicap": 0}, random_state=0)
        theirs = stock_parts(units)
        times, _ = medians(*(lambda model=model: model.fit(X[::2], y[::2]) for model in (ours, theirs)))
        faster(f"Estimator: fit, {units:,} A-units", *times, 1.5)
        times, scores = medians(*(lambda model=model: model.score(X[1::2], y[1::2]) for model in (ours, theirs)))
        assert min(scores) > 0.85
        faster(f"Estimator: score, {units:,} A-units", *times, 1.5)


if __name__ == "__main__":
    main()
