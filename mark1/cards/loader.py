"""The user's own files: fonts, pictures, folders and data sets, each read once and then kept in stock."""

import hashlib
import unicodedata
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from mark1.arrays import Array, Bools, Ints, Light
from mark1.cards import dataset, listing, typefaces
from mark1.cards.file_cache import FileCache
from mark1.errors import InputError, blaming, plain, quoted, suggest
from mark1.scenario import limits
from mark1.scenario.cards import ClassSource, Look
from mark1.scenario.experiment import Experiment


@dataclass(frozen=True)
class Pictures:
    light: Light  # pictures × rows × columns
    marks: Ints  # the same for the same picture, whatever its file is called and however it is fitted
    files: Array  # their names, without their folders


def mark(pixels: bytes) -> int:
    return int.from_bytes(hashlib.sha256(pixels).digest()[:8], signed=True)


class Loader:
    def __init__(self, scenario: Experiment, file_cache: FileCache) -> None:
        self.cards, self.retina, self.file_cache = scenario.cards, scenario.machine.retina, file_cache
        self.start = Path(scenario.relative_to)
        self.files: dict[int, str] = {}  # the name of each picture read so far, by its mark
        self.loose: list[str] = []  # the pictures in `folder` that are in no class's subfolder
        self.blank: dict[str, None] = {}  # the names of those in which no figure was found

    def sources(self) -> dict[str, tuple[ClassSource, ...]]:
        """Each class's sources. The classes of a data set have none of their own."""
        if self.cards.dataset:
            return dict.fromkeys(self.dataset["classes"].tolist(), ())
        if not (folder := self.cards.folder):
            return self.cards.listed

        def read() -> dict[str, Array]:
            names = listing.classes(self.start, folder)
            return {"classes": np.array(names), "loose": np.array(listing.loose(self.start, folder), str)}

        with blaming(("cards", "folder")):
            found = self.file_cache.get(("folder", folder), read)
        self.loose = found["loose"].tolist()
        return {  # macOS may spell a name's accents apart from their letters
            unicodedata.normalize("NFC", name): (ClassSource.model_construct(images=f"{folder}/{name}"),)
            for name in found["classes"].tolist()
        }

    @cached_property
    def dataset(self) -> dict[str, Array]:
        typed, crop, retina = self.cards.dataset or "", self.cards.crop, self.retina
        with blaming(("cards", "dataset")):
            return self.file_cache.get(
                ("dataset", typed, crop, retina.rows, retina.columns),
                lambda: dataset.read(self.start, typed, crop, retina),
            )

    @cached_property
    def dataset_marks(self) -> Ints:
        return np.array([mark(card.tobytes()) for card in self.dataset["x_train"]], np.int64)

    def pictures(self, typed: str, look: Look) -> Pictures:
        retina = self.retina

        def read() -> dict[str, Array]:
            from mark1.cards import picture
            from mark1.cards.page import open_page

            paths = listing.pictures(self.start, typed)
            if 4 * len(paths) * retina.cells > limits.MEMORY_BYTES:
                raise InputError(f"{len(paths):,} pictures would not fit the memory limit of 2 GB.")
            light, marks = np.empty((len(paths), retina.rows, retina.columns), np.uint8), np.empty(len(paths), np.int64)
            for number, path in enumerate(paths):
                page = open_page(path, listing.shown(path, self.start))
                light[number], marks[number] = picture.to_card(page, retina, look), mark(page.small.tobytes())
                del page  # before the next one is opened
                self.file_cache.progress(f"reading {typed}", number + 1, len(paths))
            return {"light": light, "marks": marks, "files": np.array([plain(path.name) for path in paths])}

        what = "pictures", typed, look.ink, look.fit, look.picture_size, retina.rows, retina.columns
        found = Pictures(**self.file_cache.get(what, read))
        self.files |= zip(found.marks.tolist(), found.files.tolist(), strict=True)
        self.blank |= dict.fromkeys(found.files[~found.light.any(axis=(1, 2))].tolist())
        return found

    def letter(self, letter: str, typeface: str) -> Bools:
        """Its outline in a font file."""

        def draw() -> dict[str, Array]:
            from mark1.cards.typefaces.font_file import FontFile

            try:
                path = listing.file(self.start, typeface)
            except InputError:
                hint = suggest(typeface, typefaces.BUILT_IN)
                raise InputError(f"{quoted(typeface)} is neither a built-in typeface nor a font file. {hint}") from None
            return {"outline": FontFile(path).outline(letter)}

        return self.file_cache.get(("letter", typeface, letter), draw)["outline"]
