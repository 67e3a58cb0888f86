"""The tables, figures and report in a sweep's folder."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path

from mark1.errors import InputError, plain
from mark1.figures.labels import value_text
from mark1.figures.page import REPORT, Part, write_page
from mark1.figures.report import scenario_text
from mark1.results.export import write_csv
from mark1.results.folder import new_file
from mark1.results.written import record_writing
from mark1.studies.sweep import words
from mark1.studies.sweep.choices import PARTS, SCENARIO
from mark1.studies.sweep.figures.data import TooManyPanels
from mark1.studies.sweep.grid import Grid, label
from mark1.studies.sweep.sweep import Sweep
from mark1.wording import counted, joined

PLAN, TABLE, MEANS, DIFFERENCES = "sweep.json", "sweep.csv", "means.csv", "differences.csv"
FIGURES = {"means": "sweep.png", "time": "over-time.png", "map": "map.png"}
ROWS, NOTES = 500, 12  # in the report
MORE = (
    f"{MEANS} has every measure, and {TABLE} every run. For this table in LaTeX or Markdown, give the command "
    "mark1 plot FOLDER --out table.tex, or table.md. The same command draws any measure again."
)


def write_tables(done: Sweep, folder: Path) -> None:
    if len(done):
        with _runs_are_kept(folder):
            with new_file(folder / PLAN, replace=True) as file:
                file.write(json.dumps(asdict(done.plan), indent=1).encode())
            for name, table in ((TABLE, done.table), (MEANS, done.means), (DIFFERENCES, done.differences)):
                if table:
                    write_csv(folder / name, table, replace=True)


def write_report(done: Sweep, grid: Grid, folder: Path) -> None:
    from mark1.figures.output import save_picture

    plan, shown, pictures, more = done.plan, done.measures(), [], [MORE]
    drawn = {
        "means": True,
        "time": any(band.mean.min() < band.mean.max() for band in done.bands),
        "map": len(plan.keys) == 2 and all(len(done.data.values(key)) > 1 for key in plan.keys),
    }
    with _runs_are_kept(folder):
        for kind in filter(drawn.get, drawn):
            try:
                pictures.append(save_picture(done.figure(kind=kind), folder / FIGURES[kind], replace=True))
                record_writing(folder / FIGURES[kind])
            except TooManyPanels as error:
                more.append(f"The {kind} figure is left out: {error}")
        # A page keeps a column of numbers on one line, and these are too long for that.
        results, *differences = (replace(table, numbers=()) for table in words.tables(done, shown, ROWS))
        several = len(grid.scenarios) > 1
        abouts = [f"{each.title}: " * several + each.about for each in grid.scenarios if each.about]
        parts = [
            Part(paragraphs=[done.answer]),
            Part("Results", [words.how_to_read(done, shown)], done.warnings(NOTES), table=results),
            *(Part("Differences from the first", table=table) for table in differences),
            Part(paragraphs=more, pictures=pictures),
            Part("What was run", [*abouts, *_what_was_run(done)]),
            Part("Run it again", _how_to_repeat(done, grid)),
            *(Part(code=scenario_text(each)) for each in grid.scenarios),
        ]
        write_page(folder / REPORT, plan.title, f"A sweep of {plan.name}", parts, replace=True)
        record_writing(folder / REPORT)


@contextmanager
def _runs_are_kept(folder: Path) -> Iterator[None]:
    """Add to a failure to write that the sweep can still be finished."""
    try:
        yield
    except InputError as error:
        again = f"No run is lost: to finish, give the same command with --out {plain(str(folder))}"
        raise InputError(f"{error}\n{again}") from None


def _what_was_run(done: Sweep) -> list[str]:
    plan, data = done.plan, done.data
    text = f"{counted(len(done), 'run')}: {counted(len(plan.combinations), 'combination')} of settings, each on "
    text += f"the same {len(plan.seeds):,} seeds." if len(plan.seeds) > 1 else f"seed {plan.as_typed(plan.seeds[0])}."
    if plan.changes:
        text += f" Every run had {label(plan.changes)}."
    if plan.own_parts:
        text += f" The {joined(plan.own_parts)} came from the user's own code."
    if done.beyond_mark1:
        text += " Some or all of these machines have more than the real Mark I had."
    keys = [f"Swept: {data.axis_label(key)} = {', '.join(map(value_text, data.values(key)))}." for key in plan.keys]
    return [text, *keys]


def _how_to_repeat(done: Sweep, grid: Grid) -> list[str]:
    plan, several = done.plan, len(grid.scenarios) > 1
    settings = [key for key in plan.keys if key not in (SCENARIO, *PARTS)]
    options = [f'--over "{key}={",".join(map(str, done.data.values(key)))}"' for key in settings]
    first, count = grid.scenarios[0].seed, len(plan.seeds)
    in_a_row = plan.seeds == list(range(first, first + count))
    seeds = ",".join(str(plan.as_typed(seed)) for seed in plan.seeds)
    options.append(f"--seeds {count}" if in_a_row else f'--over "seed={seeds}"')
    options += [f'--set "{key}={value}"' for key, value in plan.changes.items()]
    own_measures = grid.combinations[0].code.measures
    options += [f'--measure "{name}"' for name in plan.measures if name not in own_measures]
    how = f"Give this command, with {'each' if several else 'the'} scenario's name or file."
    if own_measures or plan.own_parts:
        how += " It also needs the user's own functions, which only mark1.sweep in Python can take."
    return [
        how,
        " ".join(["mark1 sweep", *["SCENARIO"] * len(grid.scenarios), *options]),
        f"With the first value of each key, the {'scenarios were' if several else 'scenario was'}:",
    ]
