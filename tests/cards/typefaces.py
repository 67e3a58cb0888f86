"""Draw the built-in typefaces again, from the font files that come with Matplotlib: python -m tests.cards.typefaces"""

from pathlib import Path
from typing import Any

import matplotlib
import numpy as np

from mark1.cards.typefaces import BUILT_IN, atlas
from mark1.readers.font_file import FontFile

# ASCII, the Latin-1 letters, Greek and Cyrillic
RANGES = [(0x21, 0x7E), (0xC0, 0xFF), (0x391, 0x3A1), (0x3A3, 0x3A9), (0x3B1, 0x3C9), (0x410, 0x44F)]

for name, file in BUILT_IN.items():
    font = FontFile(Path(matplotlib.get_data_path(), "fonts", "ttf", file))
    codes = [code for first, last in RANGES for code in range(first, last + 1)]
    outlines: dict[str, Any] = {str(code): font.outline(chr(code)) for code in codes}
    np.savez_compressed(atlas(name), **outlines)
