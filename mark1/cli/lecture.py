"""`mark1 lecture` and `mark1 fill`."""

from pathlib import Path
from typing import Annotated

import typer


def lecture(
    outline: Annotated[
        str,
        typer.Argument(
            metavar="[OUTLINE]",
            help="A Markdown file, or one of ours: technical or history.",
        ),
    ] = "technical",
    out: Annotated[Path, typer.Option("--out", "-o", metavar="DIR", help="A new or empty folder.")] = Path("lecture"),
    update: Annotated[bool, typer.Option("--update", help="Rebuild in DIR, drawing only what has changed.")] = False,
    pptx: Annotated[bool, typer.Option("--pptx", help="Write a PowerPoint file too.")] = False,
    live: Annotated[
        bool | None,
        typer.Option(
            "--live/--replays",
            help="Live panels, fetching their runtime if need be, or replays. [default: live if it has been fetched]",
        ),
    ] = None,
) -> None:
    """Build a lecture's slides from its outline."""
    from mark1.cli.terminal import print_notes, progress_bar, say
    from mark1.lecture.folder import build
    from mark1.lecture.outline import find_outline
    from mark1.page import runtime
    from mark1.wording import counted

    path = find_outline(outline)
    live = runtime.is_cached() if live is None else live
    with progress_bar() as progress:
        talk, deck = build(path, out, live=live, powerpoint=pptx, update=update, progress=progress)
    print_notes(talk.findings.notes())
    say(f"Saved in {out}. Open {out / 'index.html'} in any browser, and press ? for the keys.")
    panels = sum(bool(slide.panel) for slide in talk.slides)
    kind = counted(panels, "live panel") if live else f"{counted(panels, 'replay')} (--live makes panels live)"
    say(f"It has {counted(len(talk.slides), 'slide')}{f', with {kind}' if panels else ''}.")
    if deck:
        say(f"For PowerPoint: {deck}")


def fill(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Markdown for Quarto, pandoc, Marp or any other tool.")],
    out: Annotated[Path, typer.Option("--out", "-o", metavar="FILE", help="The copy. Keep it beside FILE.")],
    still: Annotated[
        bool, typer.Option("--still", help="Figures in place of panels, for Beamer and PowerPoint.")
    ] = False,
    live: Annotated[bool, typer.Option("--live", help="Live panels, of 13 MB each, in place of replays.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Replace the copy even if it has been edited.")] = False,
) -> None:
    """Put figures, panels and results into slides for your own tool."""
    from mark1.cli.terminal import progress_bar, say
    from mark1.errors import InputError
    from mark1.lecture import fill
    from mark1.wording import counted

    if still and live:
        raise InputError("a panel cannot be both --still and --live. Give one of them.")
    with progress_bar() as progress:
        count, folder = fill.fill(file, out, still=still, live=live, force=force, progress=progress)
    say(f"Saved {out}, with {counted(count, 'place')} filled in. Keep the folder {folder} beside it.")
