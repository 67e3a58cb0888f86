"""Arguments and options that several commands share."""

from typing import Annotated, Any

import typer

Scenario = Annotated[str, typer.Argument(metavar="SCENARIO", help="A scenario file, a built-in name, or a stored run.")]
Seed = Annotated[int | None, typer.Option(metavar="N", help="Use this seed, for another wiring and other cards.")]
Assignments = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change a dotted key, as machine.association.units=128."),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON, and nothing else, on standard output.")]


def overrides(assignments: list[str] | None) -> dict[str, Any]:
    from mark1.scenario.document import assignment

    return dict(map(assignment, assignments or ()))
