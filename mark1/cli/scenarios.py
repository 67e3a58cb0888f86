"""`mark1 list` and `mark1 new`."""

from pathlib import Path
from typing import Annotated

import typer

from mark1.cli import options
from mark1.errors import InputError, plain


def list_scenarios(as_json: options.Json = False) -> None:
    """List the built-in scenarios."""
    from mark1.cli.terminal import print_json, print_table
    from mark1.scenario import builtin
    from mark1.scenario.document import Document

    documents = [Document.open(path) for path in builtin.paths().values()]
    rows = [
        {
            "name": each.name,
            "title": each.get("title"),
            "model": each.get("model") or "mark1",
            "about": each.get("about"),
        }
        for each in documents
    ]
    if as_json:
        print_json(rows)
    else:
        print_table(("Name", "Model", "Title"), ((row["name"], row["model"], row["title"]) for row in rows))


def new(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The new file; .yaml is added if it is missing.")],
    source: Annotated[str, typer.Option("--from", metavar="SCENARIO", help="The scenario to start from.")] = "e-vs-x",
) -> None:
    """Write a scenario file of your own to edit."""
    from mark1.results.folder import writing
    from mark1.scenario.document import find

    path = Path(name if name.lower().endswith((".yaml", ".yml")) else f"{name}.yaml")
    if path.exists():
        raise InputError(f"{plain(str(path))} already exists. Choose a new name.")
    text = find(source).read_bytes()
    with writing(path), path.open("xb") as file:
        file.write(text)
    print(plain(f"Wrote {path}. Edit it, then: mark1 run {path}"))
