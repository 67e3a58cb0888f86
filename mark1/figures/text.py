"""Users' text in a figure: never read as mathematics, and never a row of empty boxes."""

from functools import cache

from matplotlib import font_manager

from mark1.errors import plain

# Matplotlib brings the first. The others, where installed, supply the scripts that it lacks.
_FAMILIES = (
    "DejaVu Sans",
    "Noto Sans CJK JP",
    "Arial Unicode MS",
    "Microsoft YaHei",
    "Malgun Gothic",
    "Nirmala UI",
    "WenQuanYi Zen Hei",
)


@cache
def families() -> list[str]:
    installed = set(font_manager.get_font_names())
    return [family for family in _FAMILIES if family in installed]


@cache
def _drawable(character: str) -> bool:
    fonts = (font_manager.get_font(font_manager.findfont(family)) for family in families())
    return character.isascii() or any(font.get_char_index(ord(character)) for font in fonts)


def shortened(text: object, most: int) -> str:
    """One line of at most so many characters. A character that no font has is written as its number."""
    line = "".join(c if _drawable(c) else ascii(c)[1:-1] for c in plain(" ".join(str(text).split())[: most + 1]))
    return line if len(line) <= most else line[: most - 1].rstrip() + "…"


def literal(text: object, most: int = 40) -> str:
    """A title or a name, fit to hand to Matplotlib."""
    return shortened(text, most).replace("$", r"\$")
