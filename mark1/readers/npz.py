"""Reading an `.npz` or `.npy` that someone else made: no pickles, and no more memory than its arrays honestly need."""

import math
import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import IO

import numpy as np
from numpy.lib import format as npy

from mark1.arrays import Array


class TooLarge(ValueError):
    """The arrays would not fit the memory allowed."""


def names(path: Path) -> list[str]:
    with zipfile.ZipFile(path) as archive:
        return [name.removesuffix(".npy") for name in archive.namelist()]


def read(path: Path, wanted: Iterable[str], most_bytes: int) -> dict[str, Array]:
    """The wanted arrays. Their headers are all judged before any of them is allocated."""
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.getinfo(f"{name}.npy") for name in wanted}
        if (total := sum(member.file_size for member in members.values())) > most_bytes:
            raise TooLarge(f"its arrays need {total / 1e9:,.1f} GB, past the limit of {most_bytes / 1e9:g} GB")
        for name, member in members.items():
            with archive.open(member) as file:
                _check_header(file, member.file_size, name)
    with np.load(path, allow_pickle=False) as stored:
        return {name: stored[name] for name in members}


def read_npy(path: Path) -> Array:
    """The array of an `.npy` file, which is no larger than the file."""
    with path.open("rb") as file:
        _check_header(file, path.stat().st_size, "it")
    array: Array = np.load(path, allow_pickle=False)
    return array


def _check_header(file: IO[bytes], size: int, name: str) -> None:
    header = npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0
    shape, _, kind = header(file)
    if kind.hasobject:
        raise ValueError(f"{name} holds pickled Python objects, which are never loaded")
    if math.prod(shape) * max(kind.itemsize, 1) > size:
        raise ValueError(f"{name} is shorter than its header says")
