"""Result folders: each is written whole or not at all, and never over an earlier one."""

import itertools
import os
import re
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from mark1.errors import InputError, plain

DRAFT = ".unfinished-"


def file_name(text: str) -> str:
    """A user's text as one harmless part of a path."""
    return re.sub(r"[^\w-]+", "-", text)[:60].strip("-") or "untitled"


def unused(parent: Path, name: str) -> Path:
    """The first of name-1, name-2, ... that is not taken."""
    paths = (parent / f"{file_name(name)}-{number}" for number in itertools.count(1))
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
