"""Result folders and files: each is written whole or not at all, and never over an earlier one."""

import itertools
import os
import re
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import BinaryIO

from mark1.errors import InputError, plain

DRAFT = ".unfinished-"
RUNS = Path("runs")  # where results go, unless the user names a folder


def file_name(text: str) -> str:
    """A user's text as one harmless part of a path."""
    return re.sub(r"[^\w-]+", "-", text)[:60].strip("-") or "untitled"


def unused(parent: Path, name: str) -> Path:
    """The first of name-1, name-2, ... that is not taken."""
    return _first_free(parent / f"{file_name(name)}-{number}" for number in itertools.count(1))


def unused_file(stem: str, ending: str) -> Path:
    """The first of stem, stem-2, stem-3, ... that is not taken in the working folder."""
    return _first_free(
        Path(f"{stem}-{number}{ending}" if number > 1 else stem + ending) for number in itertools.count(1)
    )


def _first_free(paths: Iterator[Path]) -> Path:
    return next(path for path in paths if not os.path.lexists(path))


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn the system's refusal to write into a message."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{plain(str(path))}: cannot be written: {error.strerror or error}.") from None


@contextmanager
def claimed(parent: Path, name: str) -> Iterator[Path]:
    """A new, empty folder with an `unused` name, which another run that ends at the same moment cannot take."""
    with writing(parent):
        parent.mkdir(parents=True, exist_ok=True)
        while True:
            with suppress(FileExistsError):
                (folder := unused(parent, name)).mkdir()
                break
    try:
        yield folder
    finally:
        with suppress(OSError):
            folder.rmdir()  # only if nothing was saved in it


def result_folder(out: Path | None, name: str) -> AbstractContextManager[Path]:
    """The folder that the user named, or else a new one under `RUNS`."""
    return nullcontext(out) if out else claimed(RUNS, name)


def check_result_folder(out: Path | None) -> None:
    check_free(out or unused(RUNS, "run"))


def check_free(folder: Path) -> None:
    """Refuse a folder that holds something or could not be written, before any work is spent on it."""
    with writing(folder):
        if folder.exists() and (not folder.is_dir() or any(map(_counts, folder.iterdir()))):
            raise InputError(f"{plain(str(folder))} already exists and is not an empty folder. Choose a new name.")
        tempfile.TemporaryFile(dir=next(path for path in (folder, *folder.parents) if path.exists())).close()


def _counts(entry: Path) -> bool:
    return not entry.name.startswith((DRAFT, ".DS_Store"))


@contextmanager
def new_folder(folder: Path) -> Iterator[Path]:
    """A hidden draft folder to fill. It becomes `folder` if all goes well, and is removed if not."""
    check_free(folder)
    with writing(folder):
        inside = folder.exists()  # an empty folder stays in place: it may be someone's working folder
        draft = (folder if inside else folder.parent) / f"{DRAFT}{secrets.token_hex(4)}"
        draft.mkdir(parents=True)
        try:
            yield draft
            check_free(folder)
            if inside:
                for file in sorted(draft.iterdir(), key=lambda file: file.suffix == ".json"):  # the index comes last
                    file.rename(folder / file.name)
            else:
                draft.rename(folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)


@contextmanager
def new_file(path: Path, *, replace: bool = False) -> Iterator[BinaryIO]:
    """A hidden draft to write. It becomes `path` if all goes well, and is removed if not."""
    with writing(path):
        if path.exists() and not replace:
            raise InputError(f"{plain(str(path))} already exists. Choose a new name.")
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f"{DRAFT}{secrets.token_hex(4)}")
        try:
            with draft.open("wb") as file:
                yield file
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
