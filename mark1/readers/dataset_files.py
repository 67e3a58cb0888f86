"""The files that data sets are published in, each read into the Keras layout.

That is `x_train` and `y_train`, and perhaps `x_test` and `y_test`. Sizes are checked before any array is allocated.
"""

import gzip
import math
import re
import struct
import unicodedata
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from mark1.arrays import Array
from mark1.errors import InputError, plain, quoted
from mark1.readers import listing, npz
from mark1.scenario import limits
from mark1.wording import first_few

NAMES = ("x_train", "y_train", "x_test", "y_test")
MOST_BYTES = limits.MEMORY_BYTES // 2
IDX_IMAGES = re.compile(r"images([-_.])idx3")
IDX_TYPES = {8: "u1", 9: "i1", 11: ">i2", 12: ">i4", 13: ">f4", 14: ">f8"}


def read(path: Path) -> dict[str, Array]:
    ending = path.suffix.lower()
    if path.is_dir():
        return _folder(path)
    if IDX_IMAGES.search(path.name):
        return _idx_set(path)
    if ending == ".npy" or "idx1" in path.name:
        raise InputError(f"{quoted(path.name)} is only a part of a data set. Give the folder that holds all of it.")
    with _reading(path, "an .npz. A data set is that, a table, or a folder of IDX or .npy files"):
        if ending != ".npz" and not _holds_arrays(path):
            return _table(path)
        held = npz.names(path)
        wanted = {name: name.lower() for name in held if name.lower() in NAMES}
        arrays = npz.read(path, wanted, MOST_BYTES)
    if not arrays:
        raise InputError(f"{quoted(path.name)} has no x_train and y_train, only {quoted(', '.join(held))}.")
    return {wanted[name]: array for name, array in arrays.items()}


def _holds_arrays(path: Path) -> bool:
    """Whether a file is an .npz by another name."""
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return any(name.endswith(".npy") for name in archive.namelist())


def stamp(path: Path) -> tuple[object, ...]:
    """Something that changes whenever what `read` gives does."""
    folder = path if path.is_dir() else path.parent if IDX_IMAGES.search(path.name) else None
    with _reading(path, "a data set"):
        files = [entry for entry in listing.entries(folder) if entry.is_file()] if folder else [path]
        return tuple((file.name, file.stat().st_mtime_ns, file.stat().st_size) for file in files)


@contextmanager
def _reading(path: Path, kind: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # zipfile, gzip, zlib and NumPy each have many ways to say that a file is broken
        raise InputError(f"{quoted(path.name)} cannot be read ({plain(str(error))}) as {kind}.") from None


def _check_size(size: int, path: Path) -> None:
    if size > MOST_BYTES:
        raise InputError(f"{quoted(path.name)} needs {size / 1e9:,.1f} GB, past the limit of 1 GB for a data set.")


def _folder(folder: Path) -> dict[str, Array]:
    files = [entry for entry in listing.entries(folder) if entry.is_file()]
    idx = {file.name.removesuffix(".gz"): file for file in files if IDX_IMAGES.search(file.name)}
    if sets := [file for name, file in idx.items() if "train" in name] or list(idx.values()):
        if len(sets) > 1:
            names = first_few([quoted(file.name) for file in sets])
            raise InputError(f"{quoted(folder.name)} holds several data sets. Give one of {names}.")
        return _idx_set(sets[0])
    if npy := [file for file in files if file.suffix.lower() == ".npy"]:
        return _npy_set(npy)
    raise InputError(
        f"{quoted(folder.name)} holds no IDX or .npy files. Give the data set's own file; or, for pictures in a "
        "subfolder for each class, write folder in place of dataset."
    )


def _npy_set(files: list[Path]) -> dict[str, Array]:
    """A file for each class, or one for each array of the Keras layout."""
    if len(files) > limits.CLASSES:
        raise InputError(f"{len(files):,} .npy files are past the limit of {limits.CLASSES} classes.")
    _check_size(sum(file.stat().st_size for file in files), files[0].parent)
    arrays = {}
    for file in files:
        with _reading(file, "an .npy of numbers"):
            arrays[file] = npz.read_npy(file)
    if all(file.stem.lower() in NAMES for file in files):
        return {file.stem.lower(): array for file, array in arrays.items()}
    if listing.are_parts([file.stem for file in files]):
        raise InputError(
            f"{first_few([quoted(file.name) for file in files])} are parts of a data set, and not classes. Call the "
            "pictures x_train.npy and x_test.npy, and their labels y_train.npy and y_test.npy."
        )
    first = arrays[files[0]]
    for file, array in arrays.items():
        if array.ndim < 2 or not array.size or array.dtype.kind not in "biuf":
            raise InputError(f"{quoted(file.name)} holds no pictures. Each .npy file is the pictures of one class.")
        if array.shape[1:] != first.shape[1:]:
            raise InputError(
                f"the pictures of {quoted(file.name)} have the shape {array.shape[1:]}, and those of "
                f"{quoted(files[0].name)} {first.shape[1:]}. Make them equal."
            )
    labels = _as_labels([unicodedata.normalize("NFC", file.stem) for file in files])
    pictures = list(arrays.values())
    return {"x_train": np.concatenate(pictures), "y_train": labels.repeat([len(own) for own in pictures])}


def _idx_set(images: Path) -> dict[str, Array]:
    """A file of pictures, with the labels and the test part that are named after it."""
    arrays = {"x_train": _idx(images), "y_train": _idx(_labels_beside(images))}
    for part in ("t10k", "test") if "train" in images.name else ():
        if test := _packed_or_not(images.with_name(images.name.replace("train", part))):
            return arrays | {"x_test": _idx(test), "y_test": _idx(_labels_beside(test))}
    return arrays


def _labels_beside(images: Path) -> Path:
    name = IDX_IMAGES.sub(r"labels\1idx1", images.name)
    if not (labels := _packed_or_not(images.with_name(name))):
        raise InputError(f"{quoted(images.name)} has no labels. Put {quoted(name)} beside it.")
    return labels


def _packed_or_not(path: Path) -> Path | None:
    name = path.name.removesuffix(".gz")
    return next(filter(Path.is_file, (path.with_name(name), path.with_name(f"{name}.gz"))), None)


def _idx(path: Path) -> Array:
    """Two zero bytes, the type, the number of dimensions, their sizes, and the values."""
    with _reading(path, "an IDX file"):
        with path.open("rb") as raw:
            packed = raw.read(2) == b"\x1f\x8b"  # a browser may unpack a file and leave its name
        with gzip.open(path) if packed else path.open("rb") as file:
            zero, kind, dimensions = struct.unpack(">HBB", file.read(4))
            if zero or kind not in IDX_TYPES:
                raise ValueError("its header is not that of one")
            shape = struct.unpack(f">{dimensions}I", file.read(4 * dimensions))
            size = math.prod(shape) * np.dtype(IDX_TYPES[kind]).itemsize
            _check_size(min(size, 10**18), path)
            if len(values := file.read(size + 1)) != size:
                raise ValueError(f"it is {'shorter' if len(values) < size else 'longer'} than its header says")
        return np.frombuffer(values, IDX_TYPES[kind]).reshape(shape)


def _table(path: Path) -> dict[str, Array]:
    """A row for each picture: its label, first or last unless a heading says where, and the pixels of a square."""
    from mark1.readers.tables import Roles, read_table
    from mark1.readers.tables.layout import UnclearHeader
    from mark1.readers.tables.settings import TableSettings

    try:
        pixels, labels = Roles(read_table(path), TableSettings(), pixels=True).read()
    except UnclearHeader as error:
        raise InputError(f'{error.message} Give the table a header that calls the classes "label".') from None
    return {"x_train": pixels, "y_train": _as_labels(labels)}


def _as_labels(names: list[str]) -> Array:
    """As whole numbers if they all are, so that 2 is sorted before 10."""
    whole = all(re.fullmatch(r"0|-?[1-9][0-9]{0,14}", name) for name in set(names))
    return np.array(names).astype(np.int64 if whole else str)
