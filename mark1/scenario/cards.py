"""The settings that say what the camera is shown."""

import re
import unicodedata
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, model_validator

from mark1.errors import InputError, Key, check_known, quoted
from mark1.scenario import limits
from mark1.scenario.section import Section, setting
from mark1.scenario.values import (
    Number,
    OrNone,
    PathText,
    Several,
    Share,
    Switch,
    Text,
    Whole,
    accepts,
    is_none,
    number,
    one_of,
    ratio,
    share,
)
from mark1.wording import joined

SHAPES = ("square", "circle", "triangle", "diamond", "cross", "ring", "horizontal-bar", "vertical-bar")
SOURCES = ("letter", "shape", "bitmap", "images", "dots")
SUPPLIES = ("classes", "letters", "folder", "dataset")


def _pair(value: list[Any] | tuple[Any, ...], parse: Any) -> tuple[float, float]:
    if len(value) != 2:
        raise ValueError(f"a range is two numbers, such as [-2, 2], not {len(value)}.")
    low, high = sorted(map(parse, value))
    return low, high


def _amount(value: Any) -> float:
    result = number(re.sub(r"^\s*(±|\+/?-)|\s*(°|deg|degrees)\s*$", "", value) if isinstance(value, str) else value)
    if abs(result) > 1000:
        raise ValueError(f"{quoted(value)} is past the limit of 1000.")
    return result


def _range(value: Any) -> tuple[float, float]:
    if isinstance(value, list | tuple):
        return _pair(value, _amount)
    reach = 0.0 if is_none(value) else abs(_amount(value))
    return -reach, reach


def _factors(value: Any) -> tuple[float, float]:
    if isinstance(value, list | tuple):
        low, high = _pair(value, ratio)
    else:
        reach = 0.0 if is_none(value) else share(value)
        low, high = 1 - reach, 1 + reach
    if low < 0.1 or high > 10:
        raise ValueError(f"sizes from {low:g} to {high:g} times go outside 0.1 to 10. Write 20% or [0.8, 1.2].")
    return low, high


Range = Annotated[tuple[float, float], BeforeValidator(_range), accepts("number", "string", "array", "null")]


class Shift(Section):
    """How far a card is moved. A number means ± that much, and a pair is a range."""

    x: Range = setting((0.0, 0.0), "To the right.", "cells")
    y: Range = setting((0.0, 0.0), "Downward.", "cells")

    @classmethod
    def expand(cls, given: Any) -> Any:
        return given if isinstance(given, dict | Shift) else dict.fromkeys("xy", _range(given))


class Vary(Section):
    """How one showing of a card differs from the next. A number means ± that much, and a pair is a range."""

    shift: Shift = setting(Shift.model_construct(), "Movement; `x` and `y` may be given apart.", "cells")
    rotate: Range = setting((0.0, 0.0), "Turning, anticlockwise.", "degrees")
    scale: Annotated[tuple[float, float], BeforeValidator(_factors), accepts("number", "string", "array")] = setting(
        (1.0, 1.0), "Change of size, as `20%` or `[0.8, 1.2]`.", "factor"
    )
    noise: Annotated[Share, BeforeValidator(lambda value: 0 if is_none(value) else value)] = setting(
        0.0, "The chance that each cell is flipped.", "share"
    )
    wrap: Switch = setting(False, "What leaves one edge of the retina comes in at the other.")
    copies: OrNone[Whole] = setting(None, "Fix this many placements of each training card.", "placements", ge=1)

    @classmethod
    def expand(cls, given: Any) -> Any:
        return dict.fromkeys(("shift", "rotate", "scale", "noise")) if is_none(given) else given


def _bitmap(value: Any) -> tuple[str, ...]:
    rows = value.strip().splitlines() if isinstance(value, str) else value
    if not isinstance(rows, list | tuple) or not all(isinstance(row, str) for row in rows):
        raise ValueError("expected rows of X and ., as a | block or a list of texts.")
    if not rows or not all(row.strip() for row in rows):
        raise ValueError("has an empty row. YAML takes a row that starts with # for a comment: use X, or quote it.")
    rows = [row.strip() for row in rows]
    if all(re.fullmatch(r"\S( \S)*", row) for row in rows):  # cells typed with spaces between them
        rows = [row.replace(" ", "") for row in rows]
    for place, row in enumerate(rows, 1):
        if stray := re.search(r"[^Xx#1.0]", row):
            raise ValueError(
                f"row {place} holds {quoted(stray[0])}. Write X for light and . for dark, in a | block or a list."
            )
        if len(row) != len(rows[0]):
            raise ValueError(f"row {place} has {len(row)} cells and row 1 has {len(rows[0])}. Make them equal.")
    return tuple(row.translate(str.maketrans("x#10", "XXX.")) for row in rows)


def _letter(value: str) -> str:
    letter = unicodedata.normalize("NFC", value.strip())
    if len(letter) != 1:
        raise ValueError(f"{quoted(value)} is not one letter or digit.")
    return letter


def _letters(value: Any) -> tuple[str, ...]:
    if isinstance(value, list | tuple):
        value = " ".join(map(str, value))
    if not isinstance(value, str):
        raise ValueError(f"expected letters such as A-Z or EX, not {quoted(value)}.")
    letters: list[str] = []
    for first, last in re.findall(r"([^\s,])(?:\s*[-–]\s*([^\s,]))?", unicodedata.normalize("NFC", value)):
        if last and last < first:
            raise ValueError(f"the range {quoted(f'{first}-{last}')} runs backwards.")
        letters += map(chr, range(ord(first), ord(last or first) + 1))
        if len(letters) > limits.CLASSES:
            raise ValueError(f"{quoted(value)} is past the limit of {limits.CLASSES} classes.")
    if twice := [letter for letter in letters if letters.count(letter) > 1]:
        raise ValueError(f"{quoted(value)} holds {quoted(twice[0])} twice.")
    return tuple(letters)


def _code(value: str) -> str:
    if not re.fullmatch(f"[01]{{1,{limits.CLASSES}}}", value):
        raise ValueError(f'{quoted(value)} is not a code. Write a 0 or 1 for each R-unit, such as "011".')
    return value


class Look(Section):
    """How cards are drawn. It can stand on `cards`, a class or a deck, and the later of those wins."""

    typeface: Several[PathText] = setting(
        ("sans",), "`sans`, `serif` or a font file. A list gives a card in each.", min_length=1
    )
    size: Number = setting(
        12.0,
        "The height of a letter or shape. For a picture's figure, its longer side: by default 80% of the retina.",
        "cells",
        ge=1,
        le=128,
    )
    ink: Literal["auto", "dark", "light"] = setting("auto", "A picture's figure; `auto` judges from its border.")
    fit: Literal["auto", "figure", "page"] = setting(
        "auto", "Fit a picture's figure to `size`, or its page to the retina. `auto`: the figure, unless retina-sized."
    )
    vary: Vary = setting(Vary.model_construct(), "How showings differ.")

    @property
    def picture_size(self) -> float | None:
        return self.size if "size" in self.model_fields_set else None


class Source(Look):
    """Where cards come from: one of `letter`, `shape`, `bitmap`, `images` and `dots`."""

    letter: Annotated[Text, AfterValidator(_letter)] | None = setting(None, "A letter or digit.")
    shape: Annotated[str, one_of(*SHAPES)] | None = setting(None, f"One of {', '.join(SHAPES)}.")
    bitmap: Annotated[tuple[str, ...], BeforeValidator(_bitmap), accepts("string", "array")] | None = setting(
        None, "Rows of `X` and `.`, centred, cell for cell."
    )
    images: PathText | None = setting(None, "A picture, a folder of them, or a pattern such as `'a/*.jpg'`.")
    dots: Share | None = setting(None, "The chance that each cell is lit, afresh at each showing.", "share")

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        advice = f"Give one of {', '.join(SOURCES)}; a class may list several sources."
        source = self.only_one(SOURCES, "shows nothing", advice)
        owners = {"typeface": ("letter",), "size": ("letter", "shape", "images")}
        owners |= {"ink": ("images",), "fit": ("images",)}
        for key, sources in owners.items():
            if key in self.model_fields_set and source not in sources:
                raise InputError(f"belongs to {' and '.join(sources)} cards, not to {source}. Remove it.", (key,))
        return self


class ClassSource(Source):
    """A source of one class's cards: one of `letter`, `shape`, `bitmap`, `images` and `dots`."""

    code: Annotated[Text, AfterValidator(_code)] | None = setting(None, 'The class\'s own code, such as `"011"`.')


class Placed(Look):
    """What `cards` and a deck share."""

    copies: OrNone[Whole] = setting(None, "The same as `vary.copies`.", "placements", ge=1)

    @property
    def placing(self) -> Vary:
        """`vary`, with `copies` in it."""
        return self.vary.updated(self)


class Cards(Placed):
    """The classes and their cards: one of `classes`, `letters`, `folder` and `dataset`."""

    classes: dict[str, Several[ClassSource]] | None = setting(
        None, "Each class's name, with a source or a list of them.", max_length=limits.CLASSES
    )
    letters: Annotated[tuple[str, ...], BeforeValidator(_letters), accepts("string", "array", "integer")] | None = (
        setting(None, "A class for each letter, as `A-Z` or `EX`.")
    )
    folder: PathText | None = setting(None, "A folder with a subfolder of pictures for each class.")
    dataset: PathText | None = setting(None, "An `.npz` in the Keras layout, with 255 as full light.")
    crop: OrNone[Whole] = setting(None, "Use this central square of a data set's pictures.", "pixels", ge=1)
    hold_out: OrNone[Share] = setting(None, "Keep this much of each class's pictures for tests.", "share", lt=1)

    @model_validator(mode="after")
    def _one_supply(self) -> Self:
        loader = self.only_one(SUPPLIES, "names no classes", f"Give one of {joined(SUPPLIES)}.")
        if self.crop and not self.dataset:
            raise InputError(f"belongs to a dataset, not to {loader}. Remove it.", ("crop",))
        foreign = {"dataset": ("typeface", "size", "ink", "fit"), "folder": ("typeface",), "letters": ("ink", "fit")}
        for key in foreign.get(loader, ()):
            if key in self.model_fields_set:
                raise InputError(f"has no meaning for the cards of {loader}. Remove it.", (key,))
        if loader in ("classes", "letters") and not self.listed:
            raise InputError("is empty. Give at least one class.", (loader,))
        return self

    @property
    def listed(self) -> dict[str, tuple[ClassSource, ...]]:
        """The classes that the scenario itself names. A folder or a data set brings its own."""
        if self.letters:
            return {letter: (ClassSource.model_construct(letter=letter),) for letter in self.letters}
        return self.classes or {}


class DeckChanges(Placed):
    """Named changes to `cards`."""

    only: Several[Text] | None = setting(None, "Show just these classes.", min_length=1)
    classes: dict[str, Several[Source]] | None = setting(None, "Other sources for some of the classes.")


def class_number(name: str, classes: tuple[str, ...], key: Key) -> int:
    """Where a class stands among the run's, or a refusal that blames `key`."""
    check_known("class", name, classes, key)
    return classes.index(name)
