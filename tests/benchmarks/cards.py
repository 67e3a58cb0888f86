"""Reading pictures: how time grows with their number, and how often a spoilt photograph gives the clean card."""

import random
import struct
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
from PIL import Image

from mark1 import InputError
from mark1.api.entry import prepare
from tests.benchmarks.timing import medians, within
from tests.cards.drawing import agree, cover, drawn, on_pale_desk, photo, saved, seen, with_thumb


def folder_of(count, root):
    for number in range(count):
        figure = "FR"[number % 2]
        (root / figure).mkdir(parents=True, exist_ok=True)
        drawn(figure, (96, 96), 0.4 + 0.4 * number / count).rotate(number % 21 - 10, fillcolor=255).save(
            root / figure / f"{number}.png"
        )
    return lambda: prepare({"cards": {"folder": root, "hold_out": "25%"}, "steps": [{"train": {"passes": 1}}, "test"]})


def outcome(picture, clean):
    try:
        return "clean" if agree(seen(saved(picture, "JPEG")), seen(clean)) else "wrong"
    except InputError:
        return "refused"


def spoilt_photographs(count, desk):
    chance, outcomes = random.Random(desk), Counter()
    for seed in range(count):
        figure = chance.choice(["F", "R", "E", "O", "disc"]), chance.choice([(1000, 750), (600, 800)])
        figure += chance.uniform(0.25, 0.7), chance.choice([4, 0.03, 0.06, 0.15])
        taken = photo(
            cover(*figure),
            paper=chance.uniform(0.55, 0.85),
            pen=chance.uniform(0.1, 0.45),
            light=chance.choice(["even", "sloping", "flash", "shadow", "phone"]),
            ruled=chance.choice([0, 0, 0.7, 0.8]),
            squared=chance.random() < 0.3,
            specks=chance.choice([0, 0, 10, 40]),
            desk=chance.uniform(0.1, 0.3) if desk else None,
            seed=seed,
        )
        outcomes[outcome(taken, drawn(*figure))] += 1
    print(f"{count} spoilt photographs{' on a desk' * desk}: {dict(outcomes)}")


def thumbs_and_pale_desks(count):
    chance, thumbs, desks = random.Random(2), Counter(), Counter()
    for seed in range(count):
        figure = chance.choice("FREO"), (600, 500), chance.uniform(0.25, 0.5), chance.choice([3, 6, 14])
        taken = photo(cover(*figure), paper=chance.uniform(0.8, 0.95), pen=chance.uniform(0.1, 0.55), seed=seed)
        at = chance.choice([(0, chance.random()), (1, chance.random()), (chance.random(), 1)])
        skin = chance.choice([(200, 150, 120), (120, 80, 55), (70, 45, 35)])
        thumbs[outcome(with_thumb(taken, at, chance.uniform(20, 70), skin), drawn(*figure))] += 1
        shadow, tilt, desk = chance.randint(60, 190), chance.uniform(-6, 6), chance.randint(205, 250)
        desks[outcome(on_pale_desk(taken, shadow, tilt, desk), drawn(*figure).rotate(tilt, fillcolor=255))] += 1
    print(f"{count} with a thumb: {dict(thumbs)}; {count} on a pale desk: {dict(desks)}")


def dataset_readers(root):
    pixels = np.random.default_rng(0).integers(0, 256, (20_000, 28, 28), np.uint8)
    pixels[:, -1] = 0

    def written(count):
        folder, x, y = Path(root, str(count)), pixels[:count], np.arange(count, dtype=np.uint8) % 10
        (folder / "npy").mkdir(parents=True)
        for name, array in (("images-idx3", x), ("labels-idx1", y)):
            header = struct.pack(f">HBB{array.ndim}I", 0, 8, array.ndim, *array.shape)
            (folder / f"train-{name}-ubyte").write_bytes(header + array.tobytes())
        for label in range(10):
            np.save(folder / "npy" / str(label), x[y == label])
        np.savetxt(folder / "pixels.csv", np.column_stack([y, x.reshape(count, -1)]), "%d", ",")
        return folder

    def reader(path):
        return lambda: prepare({"cards": {"dataset": path}, "steps": ["test"]})

    few, many = written(2000), written(20_000)
    for kind, name in (("IDX files", ""), (".npy files", "npy"), ("a table", "pixels.csv")):
        (short, long), _ = medians(reader(few / name), reader(many / name), rounds=3)
        within(f"20,000 pictures in {kind}, against 2,000", long, short, 12)


def main():
    with tempfile.TemporaryDirectory() as root:
        (few, many), _ = medians(folder_of(500, Path(root, "few")), folder_of(5000, Path(root, "many")), rounds=2)
        within("5,000 pictures, against 500", many, few, 10)
        phone = Path(root, "phone.jpg")
        photo(cover("R", (4032, 3024), 0.5, 12), light="phone", ruled=0.75).save(phone, quality=90)
        (ours, plain), _ = medians(lambda: seen(phone.read_bytes()), lambda: Image.open(phone).load())
        within("A 12-megapixel photograph, against decoding it", ours, plain, 3)
        dataset_readers(root)
    thumbs_and_pale_desks(100)
    spoilt_photographs(200, desk=False)
    spoilt_photographs(100, desk=True)


if __name__ == "__main__":
    main()
