"""What a folder given to `mark1 export` stands for: the students' files in it, or else its runs."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from mark1.console.constants import HOMEWORK_BYTES
from mark1.console.homework import file as homework_file
from mark1.errors import InputError, plain
from mark1.results.folder import JOURNAL
from mark1.results.storage import ARRAYS, INDEX

SUMMARY = "summary.csv"
SCENARIO_NAME = re.compile(r".*\.ya?ml(\.txt)?", re.IGNORECASE)  # a course site may add .txt
ARCHIVE_OPENINGS = (b"PK\3\4", b"\x1f\x8b", b"7z\xbc\xaf", b"Rar!\x1a", b"BZh9", b"\xfd7zXZ")
OUTPUT_ENDINGS = (".csv", ".html", ".json", ".jsonl", ".npz", ".png")


def inputs_in(path: Path) -> tuple[list[Path], list[Path]]:
    """The paths that get a row each, and the folders whose earlier output is passed over."""
    if path.is_file():
        refuse_archive(path)
    if not path.is_dir():
        return [path], []
    files = list(_files_under(path))
    run_folders = {file.parent for file in files if file.name in (INDEX, ARRAYS)}
    output_folders = run_folders | {file.parent for file in files if file.name in (SUMMARY, JOURNAL)}
    scenarios = [file for file in files if SCENARIO_NAME.fullmatch(file.name)]
    others = [file for file in files if not (file.parent in output_folders and file.suffix in OUTPUT_ENDINGS)]
    if any(file.parent not in run_folders for file in scenarios) or any(map(_names_a_student, others)):
        return others, sorted(output_folders)
    return _runs_in(path), []


def is_scenario_file(path: Path) -> bool:
    return path.is_file() and path.name not in (INDEX, ARRAYS)


def refuse_archive(path: Path) -> None:
    """Refuse a zip or tar file, as course sites give for a whole class."""
    start = b""
    with suppress(OSError), path.open("rb") as file:  # a file that cannot be read gets a row that says so
        start = file.read(262)
    if path.name != ARRAYS and (start.startswith(ARCHIVE_OPENINGS) or start.endswith(b"ustar")):
        raise InputError(f"{plain(str(path))} is an archive. Unpack it, and give the folder.")


def read_homework(path: Path) -> homework_file.Homework:
    with path.open("rb") as file:
        return homework_file.read(file.read(HOMEWORK_BYTES))


def refuse_links(path: Path) -> None:
    """Refuse a file or a run that could lead out of the folder in which it was handed in."""
    for each in (path, path / INDEX, path / ARRAYS):
        if _is_link(each):
            raise InputError(f"{plain(str(each))} is a link, so it was not read. Put a copy in its place.")


def _is_link(path: Path) -> bool:
    """Whether it is a symbolic link, or a junction on Windows."""
    return path.is_symlink() or Path(os.path.realpath(path)).parent != Path(os.path.realpath(path.parent))


def _names_a_student(file: Path) -> bool:
    """Whether a file is homework, whatever it is called. A copy of a run's own scenario names no student."""
    try:
        return not _is_link(file) and file.is_file() and bool(read_homework(file).student)
    except OSError:
        return False


def _entries(folder: Path) -> list[Path]:
    shown = (entry for entry in folder.iterdir() if not entry.name.startswith((".", "__MACOSX")))
    return sorted(shown, key=lambda entry: (entry.name.casefold(), entry.name))


def _files_under(folder: Path) -> Iterator[Path]:
    """A link, or a folder that cannot be read, is given as if it were a file, so that it gets a row."""
    try:
        for entry in _entries(folder):
            yield from _files_under(entry) if not _is_link(entry) and entry.is_dir() else [entry]
    except OSError:
        yield folder


def _runs_in(path: Path) -> list[Path]:
    """Each folder in a folder of runs, whether it is a run or not; or else the path itself."""
    runs_inside = any(file.name == INDEX for file in _files_under(path))
    if not runs_inside or (path / INDEX).is_file() or (path / ARRAYS).is_file():
        return [path]
    found = []
    for entry in _entries(path):
        if _is_link(entry):
            found.append(entry)
        elif entry.is_dir() and not _holds_only_exports(entry):
            found += _runs_in(entry)
    return found


def _holds_only_exports(folder: Path) -> bool:
    names = {file.name for file in _files_under(folder)}
    return SUMMARY in names and not names & {INDEX, ARRAYS}
