"""The cards that come from the user's fonts, pictures, folders and data sets, as the file cache has them."""

import unicodedata
from functools import cached_property

from mark1.arrays import Array, Bools
from mark1.cards.file_cache import FileCache
from mark1.cards.images import Images
from mark1.cards.pictures import Pictures
from mark1.errors import blaming, plain, quoted
from mark1.scenario.cards import ClassSource, Look
from mark1.scenario.perceptron import PerceptronScenario
from mark1.wording import first_few, percent


class FileCards:
    def __init__(self, scenario: PerceptronScenario, file_cache: FileCache) -> None:
        self.cards, self.retina, self.file_cache = scenario.cards, scenario.machine.retina, file_cache
        self.has_read_pictures = False
        self._notes: dict[str, None] = {}
        self._unread: dict[str, None] = {}  # the pictures in which no figure was found

    @property
    def notes(self) -> list[str]:
        """What was left out of the files read so far."""
        unread = f"No single clear figure was found in {first_few(list(self._unread))}. These are left out."
        return [*self._notes, unread] if self._unread else list(self._notes)

    def sources(self) -> dict[str, tuple[ClassSource, ...]]:
        """Each class's sources. The classes of a data set have none of their own."""
        if self.cards.dataset:
            return dict.fromkeys(self.dataset["classes"].tolist(), ())
        if not self.cards.folder:
            return self.cards.listed
        paths = _class_paths(self._folder_part("train"), self._folder["classes"])
        return {name: (ClassSource.model_construct(images=path),) for name, path in paths.items()}

    @cached_property
    def test_folders(self) -> dict[str, str]:
        """Each class's pictures in the test part of `cards.folder`. With `hold_out`, that part is left alone."""
        if not self.cards.folder or self.cards.hold_out or "test" not in self._folder:
            return {}
        return _class_paths(self._folder_part("test"), self._folder["test_classes"])

    def _folder_part(self, part: str) -> str:
        return f"{self.cards.folder}/{self._folder[part]}" if part in self._folder else str(self.cards.folder)

    @cached_property
    def _folder(self) -> dict[str, Array]:
        """What `cards.folder` holds."""
        typed = str(self.cards.folder)
        with blaming(("cards", "folder")):
            found = self.file_cache.get(("folder", typed), lambda reader: reader.folder(typed))
        self._note_loose(found["loose"])
        for name in found.get("unused", ()):
            unused = quoted(f"{typed}/{name}")
            self._notes[f"{unused} is not used. `mark1 classify` can show its pictures to the trained machine."] = None
        return found

    def deck_folders(self, typed: str) -> dict[str, str]:
        """Each class's pictures in a deck's `folder`."""
        found = self.file_cache.get(("deck-folder", typed), lambda reader: reader.deck_folder(typed))
        self._note_loose(found["loose"])
        return _class_paths(typed, found["classes"])

    def _note_loose(self, names: Array) -> None:
        if len(names):
            self._notes[f"Not used, being in no class's subfolder: {first_few(list(map(quoted, names)))}."] = None

    @cached_property
    def dataset(self) -> dict[str, Array]:
        """The data set's cards and classes, in the Keras layout."""
        cards, retina = self.cards, self.retina
        options = (cards.test_set, cards.transpose) if cards.test_set or cards.transpose else ()
        with blaming(("cards", "dataset")):
            found = self.file_cache.get(
                ("dataset", cards.dataset, cards.crop, retina.rows, retina.columns, *options),
                lambda reader: reader.dataset(),
            )
        if cut := float(found.get("ink_cut", 0)):
            note = f"crop: {cards.crop} cuts off {percent(cut)} of the ink. Without it, whole pictures are scaled."
            self._notes[note] = None
        return found

    @cached_property
    def dataset_parts(self) -> dict[str, Images]:
        """The cards of `train`, and of `test` unless `hold_out` takes its place."""
        parts = ("train", "test") if "x_test" in self.dataset and not self.cards.hold_out else ("train",)
        return {part: Images(self.dataset[f"x_{part}"]) for part in parts}

    def pictures(self, typed: str, look: Look, always_fit: bool = False) -> Pictures:
        """The cards of a picture, a folder or a pattern. `always_fit` fits even a picture of the retina's size."""
        what = "pictures", typed, look.ink, look.fit, look.picture_size, self.retina.rows, self.retina.columns
        found = self.file_cache.get(
            (*what, True) if always_fit else what,
            lambda reader: reader.pictures(
                typed, look, always_fit, self._fingerprinted(), self.file_cache.trained_before
            ),
        )
        self.has_read_pictures = True
        self._unread |= dict.fromkeys(f'"{plain(str(name))}"' for name in found.get("unread", ()))
        return Pictures(found["light"], found["marks"], found["files"])

    def _fingerprinted(self) -> list[tuple[Array, Array]]:
        """The digests and fingerprints of the pictures that have been read."""
        arrays = self.file_cache.arrays
        prefixes = [name.removesuffix("fingerprints") for name in arrays if name.endswith("/fingerprints")]
        return [(arrays[f"{prefix}marks"], arrays[f"{prefix}fingerprints"]) for prefix in prefixes]

    def letter(self, letter: str, typeface: str) -> Bools:
        """Its outline in a font file."""
        found = self.file_cache.get(("letter", typeface, letter), lambda reader: reader.letter(letter, typeface))
        return found["outline"]


def _class_paths(folder: str, names: Array) -> dict[str, str]:
    """Each subfolder's class and path. macOS may spell a name's accents apart from their letters."""
    return {unicodedata.normalize("NFC", name): f"{folder}/{name}" for name in names.tolist()}
