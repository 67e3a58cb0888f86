"""MNIST with 16,000 A-units and ten passes, by mark1 or by a plain script: digits.py mark1|plain MNIST."""

import sys

import numpy as np

UNITS = 16_000


def by_mark1(path):
    import mark1

    run = mark1.run("kussul-mnist", overrides={"cards.dataset": path, "machine.association.units": UNITS})
    return 1 - run.summary["steps"][-1]["accuracy"]


def by_plain(path):
    from scipy import sparse
    from sklearn.linear_model import Perceptron

    data, wires = np.load(path), np.random.default_rng(0).integers(400, size=(6, UNITS))

    def activity(digits):
        lit, rows = (digits[:, 4:24, 4:24] >= 64).reshape(-1, 400), []
        for cells in np.array_split(lit, len(lit) // 500):
            a, b, c, x, y, z = (cells.take(origins, axis=1) for origins in wires)
            cards, units = np.divmod(np.flatnonzero(a & b & c & ~(x | y | z)).astype(np.int32), UNITS)
            rows.append(sparse.csr_matrix((np.ones(len(cards), np.float32), (cards, units)), (len(cells), UNITS)))
        return sparse.vstack(rows)

    model = Perceptron(fit_intercept=False, max_iter=10, tol=None, shuffle=False)
    model.fit(activity(data["x_train"]), data["y_train"])
    return 1 - model.score(activity(data["x_test"]), data["y_test"])


if __name__ == "__main__":
    print(round(10_000 * {"mark1": by_mark1, "plain": by_plain}[sys.argv[1]](sys.argv[2])))
