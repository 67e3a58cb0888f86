"""`mark1 reproduce` and `mark1 fit`."""

import sys
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mark1.cli import options
from mark1.cli.saving import check_output, save_results
from mark1.errors import InputError, plain

if TYPE_CHECKING:
    from mark1.studies.published.row import Finding

COLOURS = {"agrees": "green", "disagrees": "yellow", "not comparable": "cyan"}


def reproduce(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="NAME", help="Make only these comparisons, such as figure-4 or two-typefaces."),
    ] = None,
    mnist: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your mnist.npz, to add Kussul's table. It takes minutes.")
    ] = None,
    out: options.Out = None,
    style: options.Style = "slide",
    width: options.Width = None,
    no_report: options.NoReport = False,
    as_json: options.Json = False,
) -> None:
    """Compare the simulator with published results."""
    from mark1.cli.terminal import print_json, print_saved, progress_bar, say
    from mark1.results.export import columns, write_csv
    from mark1.studies.published import comparisons, report

    check_output(out, style, width)
    chosen = comparisons.choose(names or (), mnist)
    finished: dict[str, Finding] = {}

    def in_order() -> dict[str, "Finding"]:
        return {name: finished[name] for name in chosen if name in finished}

    def write_table(folder: Path) -> None:
        write_csv(folder / "validation.csv", columns(report.as_data(in_order())))

    try:
        with progress_bar() as progress, closing(comparisons.compare(chosen, mnist, progress)) as results:
            for name, finding in results:
                finished[name] = finding
    except BaseException:
        if finished:
            _say_stopped(save_results(out, "reproduce", write_table))
        raise
    folder, findings = save_results(out, "reproduce", write_table), in_order()
    if as_json:
        print_json(report.as_data(findings))
    else:
        _print_findings(findings)
        if not names and not mnist:
            say("Kussul's MNIST table was not run. Add it with --mnist mnist.npz")
    if not no_report:
        report.write_comparisons(findings, folder, style=style, width=width)
    print_saved(folder, as_json)


def fit(
    candidates: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, max=100_000, help="How many random machines to try. [default: 700]"),
    ] = None,
    stored: Annotated[
        bool, typer.Option("--stored", help="Run nothing: report the search that gave the preset `fitted`.")
    ] = False,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    out: options.Out = None,
    style: options.Style = "slide",
    width: options.Width = None,
    no_report: options.NoReport = False,
    as_json: options.Json = False,
) -> None:
    """Search for machines that meet the Mark I's record. It takes minutes."""
    from mark1.cli.terminal import print_json, print_saved, print_table, progress_bar, say
    from mark1.studies.published import report, search
    from mark1.studies.published.fit import as_data
    from mark1.studies.published.fit_text import PARTS

    if stored and candidates:
        raise InputError("--stored reports a finished search, so it takes no --candidates. Leave one of them out.")
    check_output(out, style, width)
    table = search.ResultTable.read(search.STORED) if stored else search.ResultTable(jobs=jobs, scheduler=scheduler)

    def write_table(folder: Path) -> None:
        table.write(folder / "search.csv")

    try:
        with progress_bar() as table.progress:
            found = search.search(table, search.SearchSize(candidates) if candidates else search.SearchSize())
    except BaseException:
        if table.entries:
            _say_stopped(save_results(out, "fit", write_table))
        raise
    folder = save_results(out, "fit", write_table)
    if as_json:
        print_json(as_data(found))
    else:
        for part in (describe(found) for describe in PARTS.values()):
            say(part.heading, "bold")
            say(" ".join(part.paragraphs))
            if part.table:
                print_table(part.table.headings, part.table.rows)
            say()
    if not no_report:
        report.write_fit(found, folder, style=style, width=width)
    print_saved(folder, as_json)


def _say_stopped(folder: Path) -> None:
    print(plain(f"Stopped early. The finished rows are kept in {folder}"), file=sys.stderr)


def _print_findings(findings: dict[str, "Finding"]) -> None:
    """A table for each comparison, under its sources: all of the columns would not fit one line."""
    from rich.console import Group
    from rich.padding import Padding
    from rich.table import Table

    from mark1.cli.terminal import say, screen
    from mark1.studies.published import report

    for name, finding in findings.items():
        say(f"{name}: {report.sources(finding)}", "bold")
        table = Table(box=None, pad_edge=False, header_style="dim", expand=True)
        for heading, share in zip(report.HEADINGS[:-1], (7, 4, 5), strict=True):
            table.add_column(heading, ratio=share)
        table.add_column(report.HEADINGS[-1], width=max(map(len, COLOURS)))
        for *cells, verdict in report.lines(finding):
            table.add_row(*cells, screen().render_str(verdict, style=COLOURS[verdict]))
        screen().print(Padding(Group(table, *report.notes(finding)), (0, 0, 0, 2)), width=min(screen().width, 120))
        say()
    for line in report.tally(findings):
        say(line)
