"""Letters as outlines: true where there is ink, cropped to the ink, with capitals CAPITAL pixels high.

The built-in typefaces are DejaVu Sans Bold and DejaVu Serif Bold (see LICENSE here). They ship ready drawn, so
that no platform's font renderer can change a card. `python -m tests.cards.typefaces` draws them again.
"""

from functools import cache
from pathlib import Path

import numpy as np

from mark1.arrays import Bools
from mark1.errors import InputError, quoted

CAPITAL = 240
BUILT_IN = {"sans": "DejaVuSans-Bold.ttf", "serif": "DejaVuSerif-Bold.ttf"}


def atlas(typeface: str) -> Path:
    return Path(__file__).with_name(f"{typeface}.npz")


@cache
def built_in(typeface: str, letter: str) -> Bools:
    with np.load(atlas(typeface)) as outlines:
        if str(ord(letter)) not in outlines:
            raise InputError(
                f"the typeface {typeface} has no {quoted(letter)}. It has Latin, Greek and Cyrillic letters and "
                "digits; for others, give a font file as typeface."
            )
        outline: Bools = outlines[str(ord(letter))]
    return outline
