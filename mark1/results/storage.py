"""A record as files: `run.json` and `arrays.npz`. Neither can hold code. docs/runs.md describes them."""

import errno
import hashlib
import json
import platform
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from mark1.errors import InputError, plain
from mark1.readers import npz
from mark1.results.folder import DRAFT
from mark1.results.record import Record
from mark1.scenario import limits
from mark1.scenario.document import Document
from mark1.scenario.reader import read
from mark1.scenario.section import Scenario
from mark1.version import __version__

FORMAT = 4
INDEX, ARRAYS = "run.json", "arrays.npz"
CHECKED = ("name", "scenario", "summary", "details", "arrays")


def is_run(path: Path) -> bool:
    """Whether a path is meant as a stored run, whole or not."""
    try:
        return path.name == INDEX or any((path / name).is_file() for name in (INDEX, ARRAYS)) or _unfinished(path)
    except OSError:  # whoever opens it next says why
        return False


def _unfinished(folder: Path) -> bool:
    return folder.name.startswith(DRAFT) or any(folder.glob(f"{DRAFT}*/{ARRAYS}"))


def write(record: Record[Scenario], folder: Path) -> None:
    arrays: dict[str, Any] = record.arrays
    np.savez(folder / ARRAYS, **arrays)
    index = {
        "format": FORMAT,
        "name": record.name,
        "versions": {"mark1": __version__, "numpy": np.__version__, "python": platform.python_version()},
        "scenario": record.scenario.resolved(),
        "summary": record.summary,
        "arrays": list(record.arrays),
        "details": record.details,
    }
    index["checksum"] = checksum(index, folder)
    # The details can list millions of broken parts, so they alone are not set out for reading.
    texts = {
        key: json.dumps(value, indent=None if key == "details" else 1, allow_nan=False) for key, value in index.items()
    }
    (folder / INDEX).write_text(
        "{\n" + ",\n".join(f'"{key}": {text}' for key, text in texts.items()) + "\n}\n", "utf-8"
    )


def checksum(index: dict[str, Any], folder: Path) -> str:
    """A digest that ties the two files together. Reading the archive checks each array against its own CRC."""
    with zipfile.ZipFile(folder / ARRAYS) as archive:
        checks = [archive.getinfo(f"{name}.npy").CRC for name in index["arrays"]]
    return hashlib.sha256(json.dumps([*(index[key] for key in CHECKED), checks]).encode()).hexdigest()


def load(path: Path) -> Record[Scenario]:
    """The record in a run's folder."""
    folder = path.parent if path.name in (INDEX, ARRAYS) else path
    where = plain(str(folder))
    try:
        index = _index(folder, where)
        if not (folder / ARRAYS).is_file():
            raise ValueError(f"{ARRAYS} is missing")
        arrays = npz.read(folder / ARRAYS, index["arrays"], limits.RUN_BYTES)
        if index["checksum"] != checksum(index, folder):
            raise ValueError(f"{INDEX} has been edited, or {ARRAYS} is another run's")
        scenario = read(Document(index["scenario"], index["name"], f"{where}/{INDEX}", Path.cwd()))
        return Record(str(index["name"]), scenario, dict(index["summary"]), arrays, dict(index["details"]))
    except InputError:
        raise
    except npz.TooLarge as error:
        raise InputError(f"{where} cannot be opened: {error}.") from None
    except Exception as error:  # json, zipfile and NumPy each have many ways to say the same thing
        if isinstance(error, OSError) and error.errno in (errno.EACCES, errno.ENAMETOOLONG):
            raise InputError(f"{where} cannot be read: {error.strerror}.") from None
        cause = f"{error} is missing" if isinstance(error, KeyError) else str(error)
        raise InputError(f"{where} is damaged ({plain(cause)}). Copy it again, or run its scenario again.") from None


def _index(folder: Path, where: str) -> dict[str, Any]:
    if not (folder / INDEX).is_file():
        if _unfinished(folder):
            raise InputError(f"{where} is unfinished: mark1 was stopped while saving it. Run its scenario again.")
        lack = f"it has no {INDEX}" if folder.is_dir() else "there is no such folder"
        raise InputError(f"{where} is not a run: {lack}. Give a folder that `mark1 run` wrote.")
    if (folder / INDEX).stat().st_size > limits.INDEX_BYTES:
        raise InputError(f"{where}: {INDEX} is past the limit of {limits.INDEX_BYTES // 10**6} MB.")
    index = json.loads((folder / INDEX).read_bytes())
    if not isinstance(index, dict) or type(index.get("format")) is not int or index["format"] < 1:
        raise ValueError(f"{INDEX} has no format number")
    if index["format"] > FORMAT:
        raise InputError(
            f"{where} has format {index['format']}, from a newer mark1; this one reads format {FORMAT}. "
            "Upgrade mark1 to open it."
        )
    return index
