"""`mark1 lecture`."""

from pathlib import Path
from typing import Annotated

import typer


def lecture(
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new or empty folder.")] = Path("lecture"),
) -> None:
    """Write the lecture's slides, animations and replays."""
    from mark1.cli.terminal import progress_bar, say
    from mark1.lecture.folder import write

    with progress_bar() as progress:
        write(out, progress)
    say(f"Saved in {out}. Open {out / 'index.html'} in any browser.")
