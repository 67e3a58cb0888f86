"""`mark1 schema`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from mark1.errors import plain


def schema(
    out: Annotated[Path | None, typer.Option("--out", "-o", metavar="FILE", help="Write it to a new file.")] = None,
) -> None:
    """Print the JSON Schema of scenario files, for editors."""
    from mark1.results.folder import new_file
    from mark1.scenario.json_schema import json_schema

    text = json.dumps(json_schema(), indent=2)
    if not out:
        print(text)
        return
    with new_file(out) as file:
        file.write(f"{text}\n".encode())
    print(plain(f"Wrote {out}. Begin a scenario with: # yaml-language-server: $schema={out.as_posix()}"))
