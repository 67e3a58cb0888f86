"""E against X without the hardware, as a competent user would script it: Pillow, NumPy and scikit-learn."""

from importlib.util import find_spec
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from sklearn.linear_model import Perceptron

FONT = Path(find_spec("matplotlib").origin).parent / "mpl-data/fonts/ttf/DejaVuSans-Bold.ttf"


def glyph(letter):
    """The letter 16 cells high, at four pixels a cell, with room for a shift of two cells."""
    page = Image.new("L", (96, 96))
    ImageDraw.Draw(page).text((48, 80), letter, 255, ImageFont.truetype(FONT, 88), anchor="ms")
    return page


def activity(units, count):
    """Which A-units fire for so many freshly placed cards, and the cards' classes."""
    generator = np.random.default_rng(0)
    glyphs, labels = [glyph("E"), glyph("X")], generator.integers(2, size=count)
    cards = np.empty((len(labels), 400), np.uint8)
    for card, label, (x, y) in zip(cards, labels, generator.uniform(0, 16, (len(labels), 2)).tolist(), strict=True):
        card[:] = np.frombuffer(glyphs[label].resize((20, 20), Image.BOX, (x, y, x + 80, y + 80)).tobytes(), np.uint8)
    wires = np.zeros((400, units), np.float32)
    np.add.at(wires, (generator.integers(400, size=(20, units)), np.arange(units)), np.repeat([[1], [-1]], 10, axis=0))
    return ((cards >= 128).astype(np.float32) @ wires >= 2).astype(np.float32), labels


def e_against_x(units, trials, tests=200):
    """The accuracy on fresh cards, and the share of A-units firing."""
    firing, labels = activity(units, trials + tests)
    model = Perceptron(fit_intercept=False, shuffle=False, max_iter=1, tol=None).fit(firing[:trials], labels[:trials])
    return model.score(firing[trials:], labels[trials:]), float(firing.mean())


if __name__ == "__main__":
    print(*e_against_x(240, 1000))
