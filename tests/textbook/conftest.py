"""Short ways to run a textbook model, and tables to run it on."""

import numpy as np
import pytest

import mark1


def _runner(model):
    def run(data, seed=0, **settings):
        return mark1.run({"model": model, "data": data, model: settings}, seed)

    return run


@pytest.fixture(scope="session")
def neuron():
    return _runner("neuron")


@pytest.fixture(scope="session")
def mlp():
    return _runner("mlp")


@pytest.fixture
def table(tmp_path):
    """Write inputs and labels as a CSV file, and give the `data` that names it."""

    def write(inputs, labels, **more):
        header = ",".join([*(f"c{n}" for n in range(np.shape(inputs)[1])), "label"])
        rows = (
            ",".join(map(str, [*row, label])) for row, label in zip(np.asarray(inputs).tolist(), labels, strict=True)
        )
        (tmp_path / "table.csv").write_text("\n".join([header, *rows]), encoding="utf-8")
        return {"table": tmp_path / "table.csv"} | more

    return write
