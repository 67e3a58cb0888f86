"""A record as files: `run.json` and `arrays.npz`. Neither can hold code."""

import json
import platform
from pathlib import Path
from typing import Any

import numpy as np

from mark1.errors import InputError, plain
from mark1.results.record import Record
from mark1.scenario.document import Document
from mark1.scenario.reader import read
from mark1.scenario.section import Scenario
from mark1.version import __version__

FORMAT = 1
INDEX, ARRAYS = "run.json", "arrays.npz"


def is_run(path: Path) -> bool:
    return path.name == INDEX or (path / INDEX).is_file()


def write(record: Record[Scenario], folder: Path) -> None:
    index = {
        "format": FORMAT,
        "name": record.name,
        "versions": {"mark1": __version__, "numpy": np.__version__, "python": platform.python_version()},
        "scenario": record.scenario.resolved(),
        "summary": record.summary,
        "details": record.details,
        "arrays": list(record.arrays),
    }
    arrays: dict[str, Any] = record.arrays
    np.savez(folder / ARRAYS, **arrays)
    (folder / INDEX).write_text(json.dumps(index, indent=1, allow_nan=False), encoding="utf-8")


def load(path: Path) -> Record[Scenario]:
    """The record in a run's folder."""
    folder = path.parent if path.name == INDEX else path
    where = plain(str(folder))
    if not (folder / INDEX).is_file():
        raise InputError(f"{where} is not a run: it has no {INDEX}. Give a folder that `mark1 run` wrote.")
    try:
        index = json.loads((folder / INDEX).read_bytes())
        if index["format"] > FORMAT:
            raise InputError(f"{where} has format {index['format']}, from a newer mark1. Upgrade to open it.")
        with np.load(folder / ARRAYS, allow_pickle=False) as stored:
            arrays = {name: stored[name] for name in index["arrays"]}
        scenario = read(Document(index["scenario"], index["name"], f"{where}/{INDEX}", Path.cwd()))
        return Record(index["name"], scenario, index["summary"], arrays, index["details"])
    except InputError:
        raise
    except Exception as error:  # json, zipfile and NumPy each have many ways to say the same thing
        raise InputError(f"{where} is damaged and cannot be opened ({plain(str(error))}).") from None
