"""`mark1 sweep`."""

import math
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from mark1.cli import options
from mark1.errors import InputError, plain, quoted

if TYPE_CHECKING:
    from mark1.studies.estimate import Estimate
    from mark1.studies.sweep.sweep import Sweep

ROWS, MEASURES, NOTES = 40, 3, 3  # that are printed


def sweep(
    scenario: options.Scenario,
    over: Annotated[
        list[str] | None, typer.Option(metavar="KEY=A,B,C", help="Try each of these values of a dotted key.")
    ] = None,
    seeds: Annotated[int, typer.Option(metavar="N", help="How many seeds, from the scenario's own upward.")] = 10,
    assignments: options.Assignments = None,
    jobs: Annotated[int | None, typer.Option(metavar="N", help="Processes. [default: one for each core]")] = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The result folder; an earlier one resumes. [default: in runs/]")
    ] = None,
    keep_runs: Annotated[bool, typer.Option("--keep-runs", help="Keep each whole run, for mark1 plot.")] = False,
    measure: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Print and draw this column. [default: the first few]")
    ] = None,
    no_report: Annotated[bool, typer.Option("--no-report", help="Draw no figure.")] = False,
    as_json: options.Json = False,
) -> None:
    """Run every combination of some settings, on many seeds."""
    from mark1.cli.terminal import print_json, print_saved, progress_bar
    from mark1.results.folder import result_folder
    from mark1.studies.sweep.entry import run_grid
    from mark1.studies.sweep.grid import checked_grid
    from mark1.studies.sweep.sweep import FIGURE, InterruptedSweep

    with progress_bar() as progress:
        grid = checked_grid(scenario, _values(over or []), seeds, options.overrides(assignments), progress)
    with result_folder(out, f"{grid.name}-sweep") as folder:
        again = plain(f"give the same command with --out {folder}")
        try:
            with progress_bar() as progress:
                done = run_grid(grid, jobs, scheduler, folder, keep_runs, progress)
        except InterruptedSweep as stop:
            kept = f"{len(stop.sweep):,} of {len(grid):,} runs kept"
            print(f"Interrupted, with {kept}. To resume, {again}", file=sys.stderr)
            raise typer.Exit(130) from None
    try:
        measures = done.measures(measure or ())
        if not no_report:
            done.plot(folder / FIGURE, *measures, replace=True)
    except InputError as error:
        raise InputError(f"{error} The runs are kept: to use them, {again}") from None
    if as_json:
        print_json(done.rows)
    else:
        _summarise(done, measures if measure else measures[:MEASURES])
    print_saved(folder, as_json)


def _values(over: list[str]) -> dict[str, list[Any]]:
    """Each key's values. A comma inside brackets or quotes belongs to its value."""
    from mark1.scenario.document import assignment

    found: dict[str, list[Any]] = {}
    for text in over:
        key, _, listed = (part.strip() for part in text.partition("="))
        values, depth = [""], 0
        for token in re.findall(r"""(?<!\w)(?:'[^']*'|"[^"]*")|.""", listed, re.DOTALL):
            depth += (token in ("[", "{")) - (token in ("]", "}"))
            if token == "," and not depth:
                values.append("")
            else:
                values[-1] += token
        if not all(map(str.strip, values)):
            raise InputError(f"--over {quoted(text)} lacks a value. Write one such as machine.association.units=64,128")
        if key in found:
            raise InputError(f"--over {quoted(key)} is given twice. List all of its values in one.")
        found[key] = [assignment(f"{key}={value}")[1] for value in values]
    return found


def _summarise(done: "Sweep", measures: list[str]) -> None:
    from mark1.cli.terminal import print_notes, print_table, say
    from mark1.wording import counted

    grid = done.grid
    say(grid.title, "bold")
    spread = ": means ± 95% intervals" if len(grid.seeds) > 1 else ""
    say(f"{counted(len(grid.combinations), 'combination')} × {counted(len(grid.seeds), 'seed')}{spread}")
    say()
    rows = [[*cells.values(), *(_mean(own.get(name)) for name in measures)] for cells, own in done.estimates[:ROWS]]
    print_table([*grid.short_keys.values(), *measures], rows, numbers=measures)
    if len(grid.combinations) > ROWS:
        say(f"... and {len(grid.combinations) - ROWS:,} more, in means.csv")
    say()
    if done.beyond_mark1:
        say("Some or all of these machines are beyond the Mark I.", "cyan")
    kinds: dict[str, str] = {}  # notes that differ only in their numbers and names are of one kind
    for note in (notes := done.notes):
        kinds.setdefault(re.sub(r"\(.*?\)|[\d.,]+", "", note.split("seed=", 1)[1]), note)
    print_notes(shown := list(kinds.values())[:NOTES])
    if more := len(notes) - len(shown):
        say(f"The runs gave {counted(more, 'more note')}, in finished.jsonl.")


def _mean(found: "Estimate | None") -> str:
    """To the second digit of its interval."""
    if not found:
        return ""
    if found.high is None or math.isclose(found.high, found.mean):
        return f"{found.mean:,.0f}" if abs(found.mean) >= 1000 else f"{found.mean:.4g}"
    reach = found.high - found.mean
    places = min(6, max(0, 1 - math.floor(math.log10(reach))))
    return f"{found.mean:,.{places}f} ± {reach:,.{places}f}"
