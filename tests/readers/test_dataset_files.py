"""Data sets as they are published: IDX files, tables of pixels, and folders of `.npy` files."""

import gzip
import random
import struct
from pathlib import Path

import numpy as np
import pytest

from mark1 import InputError
from mark1.readers import dataset_files
from tests.cards.showing import light_of, setup_of

X = np.pad(np.random.default_rng(0).integers(0, 256, (12, 4, 4), np.uint8), ((0, 0), (1, 1), (1, 1)))
X[:, 1, 1] = 255
Y = np.repeat(np.array([2, 10], np.uint8), 6)
STEPS = [{"train": {"passes": 1}}, "test"]


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "set").mkdir()


def idx(array):
    return struct.pack(f">HBB{array.ndim}I", 0, 8, array.ndim, *array.shape) + array.tobytes()


def write_idx(part, x=X, y=Y, name="set/{}-{}-idx{}-ubyte", pack=bytes):
    Path(name.format(part, "images", 3)).write_bytes(pack(idx(x)))
    Path(name.format(part, "labels", 1)).write_bytes(pack(idx(y)))


def write_table(rows, header=None, name="set.csv", mark=","):
    Path(name).write_text("\n".join(mark.join(map(str, row)) for row in ([header] if header else []) + rows))


def read(dataset, **cards):
    setup = setup_of({"dataset": dataset, **cards}, STEPS)
    return setup.classes, [
        (light_of(plan.deck).tobytes(), plan.deck.classes.tolist()) for plan in setup.trial_tasks.values()
    ]


def expected(**test):
    return read({"x_train": X, "y_train": Y, **test})


@pytest.mark.parametrize(
    ("name", "pack", "test"),
    [
        ("set/{}-{}-idx{}-ubyte.gz", gzip.compress, "t10k"),
        ("set/{}-{}.idx{}-ubyte", bytes, "t10k"),
        ("set/emnist-letters-{}-{}-idx{}-ubyte.gz", bytes, "test"),
    ],
)
def test_idx_files_are_found_from_their_folder_or_from_one_of_them(name, pack, test):
    write_idx("train", name=name, pack=pack)
    assert read("set") == expected()
    write_idx(test, X[3:9], Y[3:9], name, pack)
    assert read("set") == read(name.format("train", "images", 3)) == expected(x_test=X[3:9], y_test=Y[3:9])


def test_a_transposed_set_is_turned():
    write_idx("train", X.swapaxes(1, 2))
    assert read("set", transpose=True) == expected() != read("set")


def test_mnist_from_idx_files_is_mnist_from_its_arrays(mnist):
    with np.load(mnist) as data:
        arrays = {name: data[name][:2000] for name in dataset_files.NAMES}
    write_idx("train", arrays["x_train"], arrays["y_train"])
    write_idx("t10k", arrays["x_test"], arrays["y_test"])
    assert read("set", crop=20) == read(arrays, crop=20)


ROWS, PIXELS = X.reshape(12, -1).tolist(), [f"pixel{number}" for number in range(36)]
FIRST, LAST = ([[*row[:place], label, *row[place:]] for label, row in zip(Y, ROWS, strict=True)] for place in (0, 36))


@pytest.mark.parametrize(
    "table",
    [
        {"rows": FIRST},
        {"rows": LAST, "mark": "\t"},
        {"rows": FIRST, "header": ["Label", *PIXELS], "mark": ";"},
        {"rows": LAST, "header": [*PIXELS, "digit"]},
        {"rows": [[number, *row] for number, row in enumerate(LAST)], "header": ["", *PIXELS, "target"]},
        {"rows": [*FIRST, ["Total", *np.sum(ROWS, axis=0)]], "header": ["label", *PIXELS]},
        {"rows": FIRST, "name": "set.tra"},
    ],
    ids=["label first", "label last", "headed", "headed otherwise", "with row numbers", "with totals", "any name"],
)
def test_a_table_holds_a_label_and_pixels(table):
    write_table(**table)
    assert read(table.get("name", "set.csv")) == expected()


def test_a_table_of_pixels_may_end_in_a_column_for_each_class():
    write_table([[*row, int(label == 2), int(label == 10)] for label, row in zip(Y, ROWS, strict=True)])
    assert read("set.csv") == (("0", "1"), expected()[1])


def test_a_second_file_is_the_test_part():
    write_table(FIRST)
    write_table(FIRST[3:9], name="test.csv")
    assert read("set.csv", test_set="test.csv") == expected(x_test=X[3:9], y_test=Y[3:9])


def test_a_folder_has_an_npy_for_each_class_or_for_each_array():
    for label in (2, 10):
        np.save(f"set/{label}.npy", X[label == Y].reshape(6, -1))
    np.save("X_train.npy", X)
    np.save("y_train.npy", Y)
    assert read("set") == read(".") == expected()


@pytest.mark.parametrize(
    ("write", "dataset", "said"),
    [
        (lambda: None, "set", "write folder in place of dataset"),
        (lambda: [write_idx("a-train"), write_idx("b-train")], "set", 'several data sets.*"a-train-images'),
        (lambda: Path("set/a-images-idx3").write_bytes(idx(X)), "set", 'Put "a-labels-idx1" beside it'),
        (lambda: write_idx("train", y=Y[:5]), "set", "one label for each of its 12"),
        (lambda: write_idx("train", pack=lambda data: data[:-1]), "set", "shorter than its header"),
        (lambda: write_idx("train", pack=lambda data: data + b"\0"), "set", "longer than its header"),
        (lambda: write_idx("train", pack=lambda data: data[:4] + b"\x7f" + data[5:]), "set", "limit of 1 GB"),
        (lambda: np.save("set/o.npy", X), "set/o.npy", "Give the folder"),
        (lambda: np.save("set/o.npy", X), "set", "only the one class"),
        (lambda: [np.save("set/o.npy", X), np.save("set/x.npy", X[:, 1:])], "set", "Make them equal"),
        (lambda: [np.save(f"set/{part}.npy", X) for part in ("train", "test")], "set", "not classes"),
        (lambda: np.save("set/o.npy", X.astype(object)), "set", "pickled"),
        (lambda: write_table(ROWS), "set.csv", "36 columns are not a label and the pixels of a square"),
        (lambda: write_table([[*row[:-1], n] for n, row in enumerate(FIRST)]), "set.csv", "first column or the last"),
        (lambda: write_table([*FIRST, [2, "x", *ROWS[0][1:]]]), "set.csv", r"set\.csv:13"),
    ],
)
def test_what_is_no_whole_data_set_is_refused_with_its_cause(write, dataset, said):
    write()
    with pytest.raises(InputError, match=said):
        read(dataset)


def spoilt(data, chance):
    place = chance.randrange(min(len(data), chance.choice([16, 128, len(data)])))
    noise = chance.randbytes(chance.randint(1, 4))
    return chance.choice(
        [data[:place], data[:place] + noise + data[place:], data[:place] + noise + data[place + len(noise) :]]
    )


@pytest.mark.parametrize(
    ("write", "dataset"),
    [
        (lambda: write_idx("train"), "set"),
        (lambda: write_idx("train", pack=gzip.compress), "set"),
        (lambda: [np.save(f"set/{name}.npy", X / 255) for name in "ox"], "set"),
        (lambda: np.savez("set/set.npz", x_train=X, y_train=Y), "set/set.npz"),
        (lambda: write_table(FIRST, name="set/set.csv"), "set/set.csv"),
    ],
    ids=["idx", "gz", "npy", "npz", "csv"],
)
def test_a_damaged_file_is_read_or_refused_and_never_crashes(write, dataset, monkeypatch):
    write()
    chance, refused = random.Random(0), 0
    monkeypatch.setattr(dataset_files, "stamp", lambda path: chance.random())  # files change faster than their times
    files = {path: path.read_bytes() for path in sorted(Path("set").iterdir())}
    for _ in range(60):
        path = chance.choice(list(files))
        path.write_bytes(spoilt(files[path], chance))
        try:
            read(dataset)
        except InputError:
            refused += 1
        path.write_bytes(files[path])
    assert refused > 20
