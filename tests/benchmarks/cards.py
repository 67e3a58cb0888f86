"""Reading pictures: how time grows with their number, and how often a spoilt photograph gives the clean card."""

import random
import tempfile
from pathlib import Path

from PIL import Image

from mark1.api.entry import prepare
from tests.benchmarks.timing import medians, within
from tests.cards.drawing import agree, cover, drawn, photo, saved, seen


def folder_of(count, root):
    for number in range(count):
        figure = "FR"[number % 2]
        (root / figure).mkdir(parents=True, exist_ok=True)
        drawn(figure, (96, 96), 0.4 + 0.4 * number / count).rotate(number % 21 - 10, fillcolor=255).save(
            root / figure / f"{number}.png"
        )
    return lambda: prepare({"cards": {"folder": root, "hold_out": "25%"}, "steps": [{"train": {"passes": 1}}, "test"]})


def spoilt_photographs(count, desk):
    chance, right = random.Random(desk), 0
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
        right += agree(seen(saved(taken, "JPEG")), seen(drawn(*figure)))
    print(f"Spoilt photographs{' on a desk' * desk} that give the clean card: {right} of {count}")


def main():
    with tempfile.TemporaryDirectory() as root:
        (few, many), _ = medians(folder_of(500, Path(root, "few")), folder_of(5000, Path(root, "many")), rounds=2)
        within("5,000 pictures, against 500", many, few, 10)
        phone = Path(root, "phone.jpg")
        photo(cover("R", (4032, 3024), 0.5, 12), light="phone", ruled=0.75).save(phone, quality=90)
        (ours, plain), _ = medians(lambda: seen(phone.read_bytes()), lambda: Image.open(phone).load())
        within("A 12-megapixel photograph, against decoding it", ours, plain, 3)
    spoilt_photographs(200, desk=False)
    spoilt_photographs(100, desk=True)


if __name__ == "__main__":
    main()
