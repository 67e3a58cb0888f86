"""Finding the user's files: which are pictures, which are classes, and which are only clutter."""

import fnmatch
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mark1.errors import InputError, plain, quoted, suggest
from mark1.scenario import limits
from mark1.scenario.document import at_home
from mark1.wording import joined

# Those in the second row cannot be read. They count all the same, so that they are refused and not dropped in silence.
PICTURES = re.compile(
    r"\.(png|jpe?g|jpe|jfif|gif|bmp|tiff?|webp|avif|hei[cf]|p[bgpn]m"
    r"|svg|pdf|eps|psd|xcf|jxl|jp2|tga|dng|cr[23]|nef|arw)",
    re.IGNORECASE,
)
TRAINING_PARTS, TEST_PARTS = ("train", "training"), ("test", "testing", "val", "valid", "validation")
WORD = re.compile("[A-Z]?[a-z]+|[A-Z]+")
# How PNG, JPEG, GIF, TIFF, WebP, BMP, HEIC and AVIF files begin, for pictures that have lost their ending.
OPENING = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8|II\*\0|MM\0\*|RIFF.{4}WEBP|BM.{4}\0{4}|.{4}ftyp(hei|mif|avif)", re.S)


def locate(start: Path, typed: str) -> Path:
    return start / at_home(typed)


def shown(path: Path, start: Path) -> str:
    """What messages call a file."""
    return plain((path.relative_to(start) if path.is_relative_to(start) else path).as_posix())


@contextmanager
def _reading(typed: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{quoted(typed)} cannot be read: {error.strerror}.") from None


def file(start: Path, typed: str) -> Path:
    with _reading(typed):
        if not (path := locate(start, typed)).is_file():
            raise _missing("file", start, typed)
    return path


def subfolders(start: Path, typed: str) -> list[str]:
    """Their names, sorted. Stored runs are passed over."""
    with _reading(typed):
        if not (folder := locate(start, typed)).is_dir():
            raise _missing("folder", start, typed)
        found = [entry.name for entry in entries(folder) if entry.is_dir() and not _holds_runs(entry)]
    if len(found) > limits.CLASSES:
        raise InputError(f"{quoted(typed)} has {len(found):,} subfolders, past the limit of {limits.CLASSES} classes.")
    return found


def split(start: Path, typed: str) -> tuple[str, str]:
    """The subfolders that hold the training part and the test part. Each is "" if the folder has none."""
    names = subfolders(start, typed)
    train, test = _named(names, TRAINING_PARTS), _named(names, TEST_PARTS)
    if not (train and test) and not all(name.lower() in TRAINING_PARTS + TEST_PARTS for name in names):
        return "", ""
    train, test = ([name for name in part if subfolders(start, f"{typed}/{name}")] for part in (train, test))
    if train:
        return train[0], next((name for name in test if name != train[0]), "")
    if are_parts(names):
        raise InputError(
            f"{quoted(typed)} is split into {joined([quoted(name) for name in names])}, which are not classes. "
            "Put the training pictures in train/CLASS, with a subfolder for each class."
        )
    return "", ""


def are_parts(names: list[str]) -> bool:
    """Whether some names are all those of a training part or a test part, as "toy train" and "steam train" are not."""
    test = _named(names, TEST_PARTS)
    return len(names) > 1 and bool(test) and {*test, *_named(names, TRAINING_PARTS)} == set(names)


def _named(names: list[str], words: tuple[str, ...]) -> list[str]:
    """The names that hold one of the words, as `seg_train` and `TrainData` hold "train", in the words' order."""
    return [name for word in words for name in names if word in map(str.lower, WORD.findall(name))]


def classes(start: Path, typed: str) -> list[str]:
    """The names of two or more subfolders, one for each class."""
    if len(found := subfolders(start, typed)) > 1:
        return found
    if found:
        raise InputError(
            f"{quoted(typed)} has only the subfolder {quoted(found[0])}, and so one class, which any machine gets "
            "right. Make a subfolder for each of two or more."
        )
    if any(re.search(r"\.npy$|idx3", entry.name) for entry in entries(locate(start, typed))):
        raise InputError(f"{quoted(typed)} holds a data set, and no subfolders. Write dataset in place of folder.")
    raise InputError(f"{quoted(typed)} has no subfolders. Make one for each class, with its pictures inside.")


def loose(start: Path, typed: str) -> list[str]:
    """The pictures that lie beside a folder's subfolders, and so have no class."""
    with _reading(typed):
        return [entry.name for entry in entries(locate(start, typed)) if _is_picture(entry)]


def _holds_runs(folder: Path) -> bool:
    return any(folder.glob("run.json")) or any(folder.glob("*/run.json"))


def pictures(start: Path, typed: str) -> list[Path]:
    """A picture, all those in and under a folder, or those that a pattern matches in any letter case."""
    with _reading(typed):
        if (path := locate(start, typed)).is_file():
            return [path]
        if path.is_dir():
            matches = [path]
        elif re.search(r"[*?[]", typed):
            pattern = locate(Path(), typed)
            matches = list(_matches(start / pattern.anchor, pattern.parts[bool(pattern.anchor) :]))
        else:
            raise _missing("picture or folder", start, typed)
        found = [each for match in matches for each in _tree(match) if _is_picture(each)]
    if not found:
        raise InputError(f"{quoted(typed)} holds no pictures. Put some there, or remove it.")
    return list(dict.fromkeys(found))


def entries(folder: Path) -> list[Path]:
    """What a person sees in a folder, in the same order on every system: 2 comes before 10."""

    def order(entry: Path) -> tuple[list[str | int], str]:
        pieces = re.split(r"([0-9]+)", unicodedata.normalize("NFC", entry.name))
        return [int(piece) if place % 2 else piece for place, piece in enumerate(pieces)], entry.name

    clutter = ("__MACOSX", "__pycache__", "@eaDir")
    return sorted((e for e in folder.iterdir() if not e.name.startswith(".") and e.name not in clutter), key=order)


def _tree(path: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """The path and all that is under it. A link back to a folder above is not followed."""
    yield path
    if path.is_dir() and (real := path.resolve()) not in above:
        for entry in entries(path):
            if not (entry.is_dir() and entry.resolve() in (*above, real)):
                yield from _tree(entry, (*above, real))


def _matches(path: Path, parts: tuple[str, ...]) -> Iterator[Path]:
    if not parts:
        yield path
    elif path.is_dir():
        if parts[0] == "**":
            found = list(_tree(path))
        elif (path / parts[0]).exists():
            found = [path / parts[0]]
        else:  # `*.jpg` matches `.JPG`, but `a*` does not match `A1`: they may be two classes
            pattern = _lower_ending(parts[0])
            found = [entry for entry in entries(path) if fnmatch.fnmatchcase(_lower_ending(entry.name), pattern)]
        for each in found:
            yield from _matches(each, parts[1:])


def _lower_ending(name: str) -> str:
    return re.sub(r"\.\w+$", lambda ending: ending[0].lower(), name)


def _is_picture(path: Path) -> bool:
    if PICTURES.fullmatch(path.suffix):
        return not path.is_dir()
    if not path.is_file():
        return False
    with path.open("rb") as opened:
        return bool(OPENING.match(opened.read(12)))


def _missing(kind: str, start: Path, typed: str) -> InputError:
    path = locate(start, typed)
    if path.is_file():  # where a folder was wanted
        return InputError(f"{quoted(typed)} is a file, and not a folder. If it is an archive, unpack it first.")
    near = [entry.name for entry in entries(path.parent)] if path.parent.is_dir() else []
    hint = suggest(path.name, near)
    hint = hint if hint.startswith("Did") else f"Paths start from {plain(str(start.resolve()))}."
    return InputError(f"there is no {kind} {quoted(typed)}. {hint}")
