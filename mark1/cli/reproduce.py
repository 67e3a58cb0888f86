"""`mark1 reproduce`."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mark1.cli import options

if TYPE_CHECKING:
    from mark1.studies.published.row import Finding

COLOURS = {"agrees": "green", "disagrees": "yellow", "not comparable": "cyan"}


def reproduce(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="NAME", help="Only these, such as figure-4 or two-typefaces.")
    ] = None,
    mnist: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your mnist.npz, to add Kussul's table. It takes minutes.")
    ] = None,
    out: options.Out = None,
    no_report: Annotated[bool, typer.Option("--no-report", help="Draw no figures.")] = False,
    as_json: options.Json = False,
) -> None:
    """Compare the simulator with published results."""
    from mark1.cli.terminal import print_json, print_saved, progress_bar, say
    from mark1.results.folder import check_result_folder, result_folder
    from mark1.studies.published import comparisons

    check_result_folder(out)
    with progress_bar() as progress:
        findings = comparisons.reproduce(names or (), mnist, progress)
    with result_folder(out, "reproduce") as folder:
        comparisons.write(findings, folder, figures=not no_report)
    if as_json:
        print_json(comparisons.as_data(findings))
    else:
        _print(findings)
        if not names and not mnist:
            say("Kussul's MNIST table was not run. Add it with --mnist mnist.npz")
    print_saved(folder, as_json)


def _print(findings: dict[str, "Finding"]) -> None:
    """A table for each comparison, under its sources: all of the columns would not fit one line."""
    from rich.console import Group
    from rich.padding import Padding
    from rich.table import Table

    from mark1.cli.terminal import say, screen

    for name, finding in findings.items():
        sources = dict.fromkeys(f"{row.source} [{row.standing}]" for row in finding.rows)
        say(f"{name}: {'; '.join(sources)}", "bold")
        table = Table(box=None, pad_edge=False, header_style="dim", expand=True)
        for heading, share in (("What", 7), ("Published", 4), ("Ours (95% interval)", 5)):
            table.add_column(heading, ratio=share)
        table.add_column("Verdict", width=max(map(len, COLOURS)))
        for row in finding.rows:
            verdict = screen().render_str(row.verdict, style=COLOURS[row.verdict])
            table.add_row(row.what, row.published_text(), row.ours_text(), verdict)
        notes = "\n".join(dict.fromkeys(row.note for row in finding.rows if row.note))
        screen().print(Padding(Group(table, notes) if notes else table, (0, 0, 0, 2)), width=min(screen().width, 120))
        say()
    tally = Counter(row.verdict for finding in findings.values() for row in finding.rows)
    say("Rows: " + ", ".join(f"{verdict} {tally[verdict]}" for verdict in COLOURS if tally[verdict]) + ".")
