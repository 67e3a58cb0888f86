"""Letters drawn from a TrueType or OpenType file."""

from pathlib import Path

import numpy as np
from fontTools.ttLib import TTFont
from PIL import ImageFont

from mark1.arrays import Bools
from mark1.cards.typefaces import CAPITAL
from mark1.errors import InputError, plain, quoted


class FontFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            with path.open("rb") as file, TTFont(file, fontNumber=0, lazy=True) as tables:
                self.letters = set(map(chr, tables.getBestCmap() or ()))
            font = ImageFont.truetype(path, 1000, layout_engine=ImageFont.Layout.BASIC)
        except Exception as error:  # fontTools has many ways to say that a table is broken
            raise InputError(
                f"{quoted(path.name)} cannot be read as a TrueType or OpenType font: {plain(str(error))}."
            ) from None
        _, top, _, bottom = font.getbbox("H") if "H" in self.letters else (0, 0, 0, 700)
        self.font = font.font_variant(size=1000 * CAPITAL / max(bottom - top, 100))

    def outline(self, letter: str) -> Bools:
        mask = self.font.getmask(letter, "L")
        ink = np.array(mask, np.uint8).reshape(mask.size[::-1]) > 127
        if letter not in self.letters or not ink.any():
            raise InputError(f"the font {quoted(self.path.name)} has no {quoted(letter)}. Choose another typeface.")
        rows, columns = np.nonzero(ink)
        return ink[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
