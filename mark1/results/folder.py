"""Result folders: each is written whole or not at all, and never over an earlier one."""

import itertools
import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mark1.errors import InputError, plain


def file_name(text: str) -> str:
    """A user's text as one harmless part of a path."""
    return re.sub(r"[^\w-]+", "-", text)[:60].strip("-") or "untitled"


def unused(parent: Path, name: str) -> Path:
    """The first of name-1, name-2, ... that is not taken."""
    paths = (parent / f"{file_name(name)}-{number}" for number in itertools.count(1))
    return next(path for path in paths if not path.exists())


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn the system's refusal to write into a message."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{plain(str(path))}: cannot be written: {error.strerror or error}.") from None


def check_free(folder: Path) -> None:
    with writing(folder):
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise InputError(f"{plain(str(folder))} already exists and is not an empty folder. Choose a new name.")


@contextmanager
def new_folder(folder: Path) -> Iterator[Path]:
    """A hidden draft folder to fill. It becomes `folder` if all goes well, and is removed if not."""
    check_free(folder)
    with writing(folder):
        inside = folder.exists()  # an empty folder stays in place: it may be someone's working folder
        draft = (folder if inside else folder.parent) / f".unfinished-{secrets.token_hex(4)}"
        draft.mkdir(parents=True)
        try:
            yield draft
            if inside:
                for file in sorted(draft.iterdir(), key=lambda file: file.suffix == ".json"):  # the index comes last
                    file.rename(folder / file.name)
            else:
                draft.rename(folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
