"""`mark1 export`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from mark1.cli import options
from mark1.errors import InputError, plain

if TYPE_CHECKING:
    from mark1.api.run import Run


def export(
    runs: options.Runs,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="A new folder. [default: new, in exports/]")] = None,
    tables: Annotated[bool, typer.Option("--tables", help="For many runs, write each one's tables too.")] = False,
) -> None:
    """Write a run's tables as CSV, or a row for each of many runs.

    A folder of runs, or of students' scenario files, stands for all that are in it. One that cannot be opened gets a
    row with its error.
    """
    from mark1.api.entry import load
    from mark1.cli.terminal import print_saved
    from mark1.results.folder import check_free, unused

    found = [run for path in runs for run in _runs_in(path)]
    if found == runs and len(runs) == 1 and not _is_scenario_file(runs[0]):
        run = load(runs[0])
        print_saved(run.export(out or unused(Path("exports"), run.record.name)))
    else:
        check_free(folder := out or unused(Path("exports"), "runs"))
        _export_many(found, folder, tables)


def _export_many(paths: list[Path], folder: Path, tables: bool) -> None:
    from mark1.cli.terminal import progress_bar
    from mark1.results.export import columns, write_csv
    from mark1.results.folder import file_name, new_folder
    from mark1.wording import counted

    rows: list[dict[str, Any]] = []
    with new_folder(folder) as draft, progress_bar() as progress:
        for number, path in enumerate(paths, 1):
            row, run = _opened(path)
            rows.append(row)
            if run and tables:
                run.export(draft / f"{number}-{file_name(path.resolve().name)}")
            progress("Exporting", number, len(paths))
        table = columns(rows)
        table["error"] = table.pop("error")  # the last column
        write_csv(draft / "summary.csv", table)
    errors = list(filter(None, table["error"]))
    for error_text in errors:
        print(error_text, file=sys.stderr)
    failed = f", of which {len(errors):,} could not be opened" if errors else ""
    print(plain(f"Wrote {folder / 'summary.csv'}: {counted(len(rows), 'run')}{failed}."))


def _opened(path: Path) -> tuple[dict[str, Any], "Run | None"]:
    """A run's row, and the run unless the row has an error. A student's file is run first."""
    from mark1.api.entry import load
    from mark1.page import homework

    row: dict[str, Any] = {"run": str(path), "error": None}
    try:
        if _is_scenario_file(path):
            row |= homework.heading(path)
            run = homework.run(path)
        else:
            run = load(path)
        return row | run.summary_row(), run
    except InputError as error:
        return row | {"error": str(error)}, None


def _is_scenario_file(path: Path) -> bool:
    from mark1.results.storage import ARRAYS, INDEX

    return path.is_file() and path.name not in (INDEX, ARRAYS)


def _runs_in(path: Path) -> list[Path]:
    """Each folder in a folder of runs, a run or not; each file in a folder of students' files; or the path itself."""
    from mark1.results.storage import ARRAYS, INDEX

    if not path.is_dir() or any((path / name).is_file() for name in (INDEX, ARRAYS)):
        return [path]
    inside = [each for each in sorted(path.iterdir()) if each.is_dir() and not each.name.startswith((".", "__MACOSX"))]
    if any(any(each.rglob(INDEX)) for each in inside):
        return [run for each in inside for run in _runs_in(each)]
    from mark1.page import homework

    return homework.files_in(path) or [path]
