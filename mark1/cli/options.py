"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer

from mark1.errors import InputError, plain

Scenario = Annotated[str, typer.Argument(metavar="SCENARIO", help="A scenario file, a built-in name, or a stored run.")]
Runs = Annotated[list[Path], typer.Argument(metavar="RUN", help="Folders that `mark1 run` wrote.")]
Guide = Annotated[
    str | None,
    typer.Option(metavar="FILE", help="Show a guide beside the panel: a Markdown file, or a built-in one by name."),
]
Seed = Annotated[str | None, typer.Option(metavar="N", help="A number or any text, for another wiring and cards.")]
Assignments = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change a dotted key, as machine.association.units=128."),
]
Out = Annotated[Path | None, typer.Option(metavar="DIR", help="The result folder. [default: new, in runs/]")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON, and nothing else, on standard output.")]
NoReport = Annotated[bool, typer.Option("--no-report", help="Draw no figures and no report.")]
Force = Annotated[bool, typer.Option("--force", help="Replace FILE if it exists.")]
Style = Annotated[
    str, typer.Option(metavar="NAME", help="slide, or paper: small type, with a caption in place of the headline.")
]
Width = Annotated[str | None, typer.Option(metavar="LENGTH", help="Lay figures out for this width, as 3.4in or 86mm.")]
Jobs = Annotated[
    int | None, typer.Option(metavar="N", min=1, help="How many processes to use. [default: one for each core]")
]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")]


def overrides(assignments: list[str] | None) -> dict[str, Any]:
    from mark1.scenario.document import assignment

    return dict(map(assignment, assignments or ()))


def check_new(file: Path | None, force: bool) -> None:
    if file and file.is_file() and not force:
        raise InputError(f"{plain(str(file))} already exists. Choose a new name, or give --force to replace it.")
