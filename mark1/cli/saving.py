"""Saving what a command has worked out, so that trouble with `--out` does not lose it."""

import sys
from collections.abc import Callable
from pathlib import Path

from mark1.api.interrupts import held_back
from mark1.errors import InputError
from mark1.results.folder import check_result_folder, new_folder, result_folder


def save_results(out: Path | None, name: str, write: Callable[[Path], None]) -> Path:
    """Fill `out`, or a new folder under runs/ if there is no `out` or it fails. A first Ctrl-C does not stop that."""
    with held_back():
        try:
            with result_folder(out, name) as folder, new_folder(folder) as draft:
                write(draft)
        except InputError as error:
            if not out:
                raise
            print(f"{error}\nThis result goes to a new folder.", file=sys.stderr)
            return save_results(None, name, write)
    return folder


def check_output(out: Path | None, style: str, width: str | None) -> None:
    """Refuse a bad folder, style or width before the long work, and not after it."""
    from mark1.figures.style import settings

    check_result_folder(out)
    settings(style, width)
