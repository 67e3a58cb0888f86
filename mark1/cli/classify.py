"""`mark1 classify`."""

from pathlib import Path
from typing import Annotated

import typer

from mark1.cli import options
from mark1.errors import InputError, plain

SHOWN = 8  # the most pictures whose cards are printed


def classify(
    run: Annotated[Path, typer.Argument(metavar="RUN", help="A stored run of the Mark I.")],
    pictures: Annotated[list[str], typer.Argument(metavar="PICTURE", help="Pictures, folders or patterns.")],
    ink: Annotated[
        str | None, typer.Option(metavar="dark|light", help="The figures' colour. [default: judged from the border]")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Show pictures to the machine that a run left."""
    from mark1.api import classify as api
    from mark1.api.entry import load
    from mark1.api.perceptron import PerceptronRun
    from mark1.cli.perceptron_view import print_cards
    from mark1.cli.terminal import print_json, print_table, progress_bar

    if not isinstance(stored := load(run), PerceptronRun):
        raise InputError(
            f"{plain(str(run))} is a run of a textbook model, which has no camera. Give one of the Mark I."
        )
    with progress_bar() as progress:
        readings = api.classify(stored.record, stored.setup, pictures, ink, progress)
    if as_json:
        print_json([{key: value for key, value in vars(each).items() if key != "lit"} for each in readings])
        return
    if len(readings) <= SHOWN:
        print_cards((Path(each.picture).name, each.lit[None], each.answer or "?") for each in readings)
    rows = (
        (each.picture, each.answer or "?", each.lamps, " ".join(f"{total:+.2f}" for total in each.sums), each.note)
        for each in readings
    )
    print_table(("Picture", "Answer", "Lamps", "R-units' sums", ""), rows)
