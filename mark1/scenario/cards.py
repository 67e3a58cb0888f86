"""The settings that say what the camera is shown."""

import hashlib
import re
import unicodedata
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, ValidatorFunctionWrapHandler, WrapValidator, model_validator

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
    one_of,
    spelling,
)
from mark1.scenario.vary import Vary as Vary
from mark1.wording import joined

SHAPES = ("square", "circle", "triangle", "diamond", "cross", "ring", "horizontal-bar", "vertical-bar")
SOURCES = ("letter", "shape", "bitmap", "images", "dots", "pixels")
CLASS_KEYS = ("classes", "letters", "folder", "dataset")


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
        if stray := re.search(r"[^Xx#*@1.0_-]", row):
            raise ValueError(
                f"row {place} holds {quoted(stray[0])}. Write X for light and . for dark, in a | block or a list."
            )
        if len(row) != len(rows[0]):
            raise ValueError(f"row {place} has {len(row)} cells and row 1 has {len(rows[0])}. Make them equal.")
    return tuple(row.translate(str.maketrans("x#*@10_-", "XXXXX...")) for row in rows)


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


class InMemory(str):
    """A data set given as arrays. As text it is a name made from their contents, under which a run keeps its cards."""

    PREFIX = "arrays in memory "
    arrays: dict[str, Any]


def _dataset(value: Any, as_path: ValidatorFunctionWrapHandler) -> Any:
    if not hasattr(value, "keys"):
        return as_path(value)
    arrays = _arrays(value)
    contents = hashlib.sha256()
    for name, array in sorted(arrays.items()):
        contents.update(f"{name} {array.dtype} {array.shape}".encode())
        contents.update(array.ravel().view("uint8"))
    dataset = InMemory(InMemory.PREFIX + contents.hexdigest()[:16])
    dataset.arrays = arrays
    return dataset


def _arrays(given: Mapping[str, Any]) -> dict[str, Any]:
    import numpy as np

    arrays = {}
    for key in given:
        check_known("array", name := spelling(key), ("x_train", "y_train", "x_test", "y_test", "classes", "levels"))
        try:
            array = np.asarray(given[key])
            if array.dtype.hasobject:  # as pandas holds text, categories and mixed columns
                kinds = set(map(type, array.ravel().tolist()))
                array = array.astype(str if all(issubclass(kind, str) for kind in kinds) else float)
        except (TypeError, ValueError):
            raise ValueError(f"{name} has missing values, or items of different sizes or kinds.") from None
        arrays[name] = array
    return arrays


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
    ink: Literal["auto", "dark", "light"] = setting(
        "auto", "Whether a picture's figure is `dark` or `light`; `auto` judges from its border."
    )
    fit: Literal["auto", "figure", "each", "page"] = setting("auto", "Which part of a picture makes a card.")
    vary: Vary = setting(Vary.model_construct(), "How showings differ.")

    @property
    def picture_size(self) -> float | None:
        return self.size if "size" in self.model_fields_set else None


class Source(Look):
    """Where cards come from."""

    letter: Annotated[Text, AfterValidator(_letter)] | None = setting(None, "A letter or digit.")
    shape: Annotated[str, one_of(*SHAPES)] | None = setting(None, f"One of {', '.join(SHAPES)}.")
    bitmap: Annotated[tuple[str, ...], BeforeValidator(_bitmap), accepts("string", "array")] | None = setting(
        None, "Rows of `X` and `.`, centred, cell for cell."
    )
    images: PathText | None = setting(None, "A picture, a folder of them, or a pattern such as `'a/*.jpg'`.")
    dots: Share | None = setting(None, "The chance that each cell is lit, afresh at each showing.", "share")
    pixels: str | None = setting(None, "Retina-sized cards as text, which `mark1 page` and a `Simulator` write.")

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
    """A source of one class's cards: one of `letter`, `shape`, `bitmap`, `images`, `dots` and `pixels`."""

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
    dataset: Annotated[PathText, WrapValidator(_dataset)] | None = setting(
        None, "An `.npz`, IDX files, a table of pixels, a folder of `.npy` files, or arrays."
    )
    test_set: PathText | None = setting(None, "A second data set, for tests.")
    crop: OrNone[Whole] = setting(None, "Use this central square of a data set's pictures.", "pixels", ge=1)
    transpose: Switch = setting(False, "Swap the rows and columns of a data set's pictures.")
    hold_out: OrNone[Share] = setting(None, "Keep this much of each class's pictures for tests.", "share", lt=1)

    @model_validator(mode="after")
    def _one_way_to_give_classes(self) -> Self:
        chosen = self.only_one(CLASS_KEYS, "names no classes", f"Give one of {joined(CLASS_KEYS)}.")
        for key in ("crop", "transpose", "test_set"):
            if getattr(self, key) and not self.dataset:
                raise InputError(f"belongs to a dataset, not to {chosen}. Remove it.", (key,))
        foreign = {"dataset": ("typeface", "size", "ink", "fit"), "folder": ("typeface",), "letters": ("ink", "fit")}
        for key in foreign.get(chosen, ()):
            if key in self.model_fields_set:
                raise InputError(f"has no meaning for the cards of {chosen}. Remove it.", (key,))
        if chosen in ("classes", "letters") and not self.listed:
            raise InputError("is empty. Give at least one class.", (chosen,))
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
    folder: PathText | None = setting(None, "Other pictures, in a subfolder for each class.")

    @model_validator(mode="after")
    def _folder_or_classes(self) -> Self:
        if self.folder and self.classes:
            raise InputError("has both folder and classes. Give one.")
        return self


def class_number(name: str, classes: tuple[str, ...], key: Key) -> int:
    """Where a class stands among the run's, or a refusal that blames `key`."""
    check_known("class", name, classes, key)
    return classes.index(name)
