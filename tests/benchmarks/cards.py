"""Reading pictures: how time grows with their number, and how often a spoilt photograph gives the clean card."""

import random
import struct
import tempfile
from collections import Counter
from pathlib import Path

import matplotlib
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from mark1 import InputError
from mark1.api.entry import prepare
from tests.benchmarks.timing import medians, within
from tests.readers.drawing import agree, cover, drawn, on_pale_desk, photo, saved, seen, with_thumb

# The reader was tuned on other figures and seeds. Whoever tunes it to these pictures must change both.
SEED = 1958
FONTS = ["DejaVuSansMono.ttf", "STIXGeneral.ttf", "cmss10.ttf", "cmtt10.ttf"]
CHARACTERS = "CDJNPQUVWYbdfmnprsuwyz3689"


def folder_of(count, root):
    for number in range(count):
        figure = "FR"[number % 2]
        (root / figure).mkdir(parents=True, exist_ok=True)
        drawn(figure, (96, 96), 0.4 + 0.4 * number / count).rotate(number % 21 - 10, fillcolor=255).save(
            root / figure / f"{number}.png"
        )
    return lambda: prepare({"cards": {"folder": root, "hold_out": "25%"}, "steps": [{"train": {"passes": 1}}, "test"]})


def character(chance):
    """The cover of a page with one character near its middle."""
    page = Image.new("L", chance.choice([(900, 680), (560, 740)]))
    file = Path(matplotlib.get_data_path(), "fonts", "ttf", chance.choice(FONTS))
    font = ImageFont.truetype(file, round(chance.uniform(0.35, 0.8) * min(page.size)))
    at = [side * chance.uniform(0.42, 0.58) for side in page.size]
    ImageDraw.Draw(page).text(at, chance.choice(CHARACTERS), 255, font, "mm")
    return page


def spoilt(inked, chance, desk=None):
    taken = photo(
        inked,
        paper=chance.uniform(0.55, 0.85),
        pen=chance.uniform(0.1, 0.45),
        light=chance.choice(["even", "sloping", "flash", "shadow", "phone"]),
        ruled=chance.choice([0, 0, 0.7, 0.8]),
        squared=chance.random() < 0.3,
        specks=chance.choice([0, 0, 10, 40]),
        desk=desk,
        seed=chance.randrange(10**6),
    )
    return taken, inked


def spoilt_on_a_dark_desk(inked, chance):
    return spoilt(inked, chance, chance.uniform(0.1, 0.3))


def evenly_lit(inked, chance):
    return photo(inked, paper=chance.uniform(0.8, 0.95), pen=chance.uniform(0.1, 0.55), seed=chance.randrange(10**6))


def held_by_a_thumb(inked, chance):
    at = chance.choice([(0, chance.random()), (1, chance.random()), (chance.random(), 1)])
    skin = chance.choice([(200, 150, 120), (120, 80, 55), (70, 45, 35)])
    return with_thumb(evenly_lit(inked, chance), at, chance.uniform(20, 70), skin), inked


def laid_on_a_pale_desk(inked, chance):
    shadow, tilt, desk = chance.randint(60, 190), chance.uniform(-6, 6), chance.randint(205, 250)
    return on_pale_desk(evenly_lit(inked, chance), shadow, tilt, desk), inked.rotate(tilt)


def misreadings(count=100):
    """Each scene gives a photograph, and the clean drawing whose card it should give."""
    chance = random.Random(SEED)
    for scene in (spoilt, spoilt_on_a_dark_desk, held_by_a_thumb, laid_on_a_pale_desk):
        outcomes = Counter()
        for _ in range(count):
            taken, inked = scene(character(chance), chance)
            clean = seen(inked, fit="figure")
            try:
                outcomes["right" if agree(seen(saved(taken, "JPEG")), clean) else "wrong"] += 1
            except InputError:
                outcomes["refused"] += 1
        print(f"{count} photographs, {scene.__name__.replace('_', ' ')}: {dict(outcomes)}")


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
    misreadings()


if __name__ == "__main__":
    main()
