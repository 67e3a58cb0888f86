"""`mark1 list` and `mark1 new`."""

from pathlib import Path
from typing import Annotated

import typer

from mark1.cli import options
from mark1.errors import InputError, plain


def list_scenarios(as_json: options.Json = False) -> None:
    """List the built-in scenarios, grouped by what they teach."""
    from mark1.cli.terminal import print_json, say
    from mark1.scenario import builtin
    from mark1.scenario.document import Document

    documents = {name: Document.open(path) for name, path in builtin.paths().items()}
    groups = builtin.grouped(documents)
    if as_json:
        rows = [
            {
                "name": name,
                "title": document.get("title"),
                "model": document.get("model") or "mark1",
                "about": document.get("about"),
                "group": next(group.title for group in groups if name in group.names),
            }
            for name, document in documents.items()
        ]
        print_json(rows)
        return
    width = max(map(len, documents))
    for group in groups:
        say(f"{group.title}. {group.about}", "bold")
        for name in group.names:
            say(f"  {name:{width}}  {documents[name].get('title')}")
        say("")
    say("Watch one with: mark1 console NAME. Run one with: mark1 run NAME")


def new(
    name: Annotated[
        str,
        typer.Argument(metavar="NAME", help="The new file: NAME.yaml, or NAME.md for an outline or a guide."),
    ],
    source: Annotated[
        str | None,
        typer.Option(
            "--from",
            metavar="SOURCE",
            help="What to copy: a scenario, an outline (technical, history or a file), or a guide (tour, lab).",
        ),
    ] = None,
    pictures: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Train on this folder: a subfolder of pictures for each class."),
    ] = None,
) -> None:
    """Write a scenario, a lecture's outline or a guide to edit."""
    from mark1.lecture.guide import GUIDES
    from mark1.lecture.outline import OUTLINES
    from mark1.results.folder import writing
    from mark1.scenario import starter

    if source and pictures:
        raise InputError("--from and --pictures are two ways to start. Give one.")
    if name.lower().endswith(".md") or source in OUTLINES | GUIDES or (source or "").lower().endswith(".md"):
        _new_markdown(name, source, pictures)
        return
    path = Path(name if name.lower().endswith((".yaml", ".yml")) else f"{name}.yaml")
    with writing(path):
        if pictures:
            text = _for_pictures(path, pictures)
        else:
            text = starter.copied(source, path.parent) if source else starter.first(path.stem)
    _write(path, text.encode(errors="replace"), "See its cards with: mark1 check {0}. Run it with: mark1 run {0}")


def _new_markdown(name: str, source: str | None, pictures: Path | None) -> None:
    from mark1.lecture.guide import GUIDES
    from mark1.lecture.outline import find_outline

    if pictures:
        raise InputError("--pictures starts a scenario, and a name that ends in .md is a lecture's outline or a guide.")
    path = Path(name if name.lower().endswith(".md") else f"{name}.md")
    if source in GUIDES:
        _write(path, GUIDES[source].read_bytes(), "Try it with: mark1 console --guide {0}")
    else:
        copied = "" if source else "It is a copy of our technical lecture. "
        _write(
            path, find_outline(source or "technical").read_bytes(), copied + "Build its slides with: mark1 lecture {0}"
        )


def _write(path: Path, content: bytes, next_step: str) -> None:
    from mark1.results.folder import new_file

    with new_file(path) as file:
        file.write(content)
    typed = f'"{path}"' if " " in str(path) else path
    print(plain(f"Wrote {path}. {next_step.format(typed)}"))


def _for_pictures(path: Path, pictures: Path) -> str:
    from mark1.readers import listing
    from mark1.scenario import starter

    typed = pictures.as_posix()
    train, test = listing.split(Path(), typed)
    inner = f"{typed}/{train}" if train else typed
    counts = {name: len(listing.pictures(Path(), f"{inner}/{name}")) for name in listing.classes(Path(), inner)}
    folder = listing.locate(Path(), typed)
    moves_with_file = not folder.is_absolute() or folder.is_relative_to(path.parent.resolve())
    written = starter.route(path.parent, folder) if moves_with_file else folder.as_posix()
    return starter.for_pictures(path.stem, written, counts, has_tests=bool(test))
