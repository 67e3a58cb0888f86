"""`mark1 list` and `mark1 new`."""

from pathlib import Path
from typing import Annotated

import typer

from mark1.cli import options
from mark1.errors import InputError, plain

OUTLINES = ("technical", "history")  # that come with mark1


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
    name: Annotated[
        str, typer.Argument(metavar="NAME", help="The new file: NAME.yaml by default, or NAME.md for an outline.")
    ],
    source: Annotated[
        str | None,
        typer.Option(
            "--from",
            metavar="SOURCE",
            help="The scenario to start from, by default e-vs-x; or the outline: technical, history or a file.",
        ),
    ] = None,
    pictures: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Train on this folder: a subfolder of pictures for each class."),
    ] = None,
) -> None:
    """Write a scenario, or a lecture's outline, of your own to edit."""
    from mark1.results.folder import writing
    from mark1.scenario import starter

    if source and pictures:
        raise InputError("--from and --pictures are two ways to start. Give one.")
    if name.lower().endswith(".md") or source in OUTLINES or (source or "").lower().endswith(".md"):
        _new_outline(name, source, pictures)
        return
    path = Path(name if name.lower().endswith((".yaml", ".yml")) else f"{name}.yaml")
    with writing(path):
        text = _for_pictures(path, pictures) if pictures else starter.copied(source or "e-vs-x", path.parent)
    _write(path, text.encode(errors="replace"), "See its cards with: mark1 check {0}. Run it with: mark1 run {0}")


def _new_outline(name: str, source: str | None, pictures: Path | None) -> None:
    from mark1.lecture.outline import find_outline

    if pictures:
        raise InputError("--pictures starts a scenario, and a name that ends in .md is a lecture's outline.")
    path = Path(name if name.lower().endswith(".md") else f"{name}.md")
    _write(path, find_outline(source or "technical").read_bytes(), "Build its slides with: mark1 lecture {0}")


def _write(path: Path, content: bytes, next_step: str) -> None:
    from mark1.results.folder import new_file

    with new_file(path) as file:
        file.write(content)
    typed = f'"{path}"' if " " in str(path) else path
    print(plain(f"Wrote {path}. {next_step.format(typed)}"))


def _for_pictures(path: Path, pictures: Path) -> str:
    from mark1.cards import listing
    from mark1.scenario import starter

    typed = pictures.as_posix()
    train, test = listing.split(Path(), typed)
    inner = f"{typed}/{train}" if train else typed
    counts = {name: len(listing.pictures(Path(), f"{inner}/{name}")) for name in listing.classes(Path(), inner)}
    folder = listing.locate(Path(), typed)
    moves_with_file = not folder.is_absolute() or folder.is_relative_to(path.parent.resolve())
    written = starter.route(path.parent, folder) if moves_with_file else folder.as_posix()
    return starter.for_pictures(path.stem, written, counts, has_tests=bool(test))
