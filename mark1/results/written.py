"""A list of the files that mark1 wrote in a folder, so that it never removes a file of the user's."""

import hashlib
import os
from collections.abc import Collection
from pathlib import Path

from mark1.results.folder import WRITTEN, writing


def record_writing(file: Path, folder: Path | None = None) -> None:
    """Add a file that has just been written to a folder's list, by default that of its own."""
    folder = folder or file.parent
    with writing(file), (folder / WRITTEN).open("a", encoding="utf-8") as listing:
        listing.write(f"{_digest(file)} {os.path.relpath(file, folder)}\n")


def is_as_written(file: Path, folder: Path) -> bool:
    """Whether a file is on a folder's list, and nobody has changed it since."""
    return file.is_file() and _listed(folder).get(os.path.relpath(file, folder)) == _digest(file)


def remove_written(folder: Path, keep: Collection[str] = ()) -> None:
    """Remove the listed files, except those named in `keep` and those that someone has changed since."""
    digests = _listed(folder)
    for file in folder.iterdir():
        with writing(file):
            if file.name in digests and file.name not in keep and digests[file.name] == _digest(file):
                file.unlink()


def _listed(folder: Path) -> dict[str, str]:
    listing = folder / WRITTEN
    with writing(listing):
        lines = listing.read_text("utf-8", "replace").splitlines() if listing.exists() else []
    return {name: digest for digest, _, name in (line.partition(" ") for line in lines)}


def _digest(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()
