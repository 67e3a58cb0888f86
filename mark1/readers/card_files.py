"""Reading the files that a scenario's cards name, into the arrays that its `FileCache` keeps."""

from collections.abc import Sequence
from itertools import compress
from pathlib import Path

import numpy as np

from mark1.arrays import Array, Ints
from mark1.cards.typefaces import BUILT_IN
from mark1.errors import InputError, quoted, suggest
from mark1.readers import dataset, listing
from mark1.reporter import Reporter, silent
from mark1.scenario import limits
from mark1.scenario.cards import Look
from mark1.scenario.perceptron import PerceptronScenario


class CardFiles:
    """A `Reader` of this computer's files. Paths start at the scenario's folder."""

    def __init__(self, scenario: PerceptronScenario, progress: Reporter = silent) -> None:
        self.cards, self.retina, self.progress = scenario.cards, scenario.machine.retina, progress
        self.start = Path(scenario.relative_to)

    def folder(self, typed: str) -> dict[str, Array]:
        train, test = listing.split(self.start, typed)
        inner = f"{typed}/{train}" if train else typed
        found = self._listed(inner, listing.classes(self.start, inner))
        if train:
            found["train"] = np.array(train)
            unused = [name for name in listing.subfolders(self.start, typed) if name not in (train, test)]
            found["unused"] = np.array(unused, str)
        if test:
            found["test"] = np.array(test)
            found["test_classes"] = np.array(listing.subfolders(self.start, f"{typed}/{test}"))
        return found

    def deck_folder(self, typed: str) -> dict[str, Array]:
        if not (names := listing.subfolders(self.start, typed)):
            raise InputError(f"{quoted(typed)} has no subfolders. Put each picture in one named after its class.")
        return self._listed(typed, names)

    def _listed(self, typed: str, classes: list[str]) -> dict[str, Array]:
        return {"classes": np.array(classes), "loose": np.array(listing.loose(self.start, typed), str)}

    def dataset(self) -> dict[str, Array]:
        return dataset.read(self.start, self.cards, self.retina)

    def pictures(
        self, typed: str, look: Look, always_fit: bool, earlier: Sequence[tuple[Array, Array]], trained_before: Ints
    ) -> dict[str, Array]:
        from mark1.readers.photos import copies, reading
        from mark1.readers.photos.picture import open_picture

        paths = listing.pictures(self.start, typed)
        cards: list[reading.Card] = []
        for number, path in enumerate(paths):
            if 4 * (count := len(cards) + len(paths) - number) * self.retina.cells > limits.MEMORY_BYTES:
                raise InputError(f"{count:,} pictures would not fit the memory limit of {limits.memory()}.")
            name = listing.shown(path, self.start)
            cards += reading.cards(open_picture(path, name), name, self.retina, look, always_fit)
            self.progress(f"reading {typed}", number + 1, len(paths))
        usable = reading.usable(cards)
        unread = [card.name for card, is_usable in zip(cards, usable, strict=True) if not is_usable]
        cards = list(compress(cards, usable))
        fingerprints = np.array([card.fingerprint for card in cards])
        digests = np.array([card.digest for card in cards], np.int64)
        return {
            "light": np.array([card.light for card in cards]),
            "marks": copies.shared_digests(digests, fingerprints, list(earlier), trained_before),
            "fingerprints": fingerprints,
            "files": np.array([card.name for card in cards]),
            "unread": np.array(unread, str),
        }

    def letter(self, letter: str, typeface: str) -> dict[str, Array]:
        from mark1.readers.font_file import FontFile

        try:
            path = listing.file(self.start, typeface)
        except InputError:
            hint = suggest(typeface, BUILT_IN)
            raise InputError(f"{quoted(typeface)} is neither a built-in typeface nor a font file. {hint}") from None
        return {"outline": FontFile(path).outline(letter)}
