"""`mark1 page`."""

from pathlib import Path
from typing import Annotated

import typer

from mark1.cli import options
from mark1.errors import InputError, quoted


def page(
    scenarios: Annotated[
        list[str] | None,
        typer.Argument(metavar="[SCENARIO]...", help="Scenarios or tables. The first opens. [default: e-vs-x]"),
    ] = None,
    out: Annotated[Path, typer.Option("--out", "-o", metavar="FILE", help="The new file.")] = Path("mark1.html"),
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
    guide: options.Guide = None,
    exhibit: Annotated[
        bool, typer.Option("--exhibit", help="For an unattended touch screen: the guide plays until it is touched.")
    ] = False,
    bare: Annotated[
        bool, typer.Option("--bare", help="For a frame on a slide: no toolbar, charts or tour, and no work is kept.")
    ] = False,
    comments: Annotated[
        bool, typer.Option("--comments", help="Keep your scenarios' comments, which students then see in the editor.")
    ] = False,
) -> None:
    """Write the live console as one HTML file.

    It needs nothing installed, and holds the built-in scenarios too. The first time, Python for the browser is
    fetched through pip and npm.
    """
    from mark1.cli.terminal import progress_bar, say
    from mark1.console import catalogue
    from mark1.console.html import as_bare
    from mark1.lecture.guide import TOUR, with_tour
    from mark1.page.build import live_page
    from mark1.results.folder import new_file

    if bare and (guide or exhibit):
        raise InputError("a bare page has no guide. Leave out --bare, or leave out --guide and --exhibit.")
    if written := [name for name in scenarios or () if name.lower().endswith(".md")]:
        raise InputError(f"{quoted(written[0])} is Markdown, and no scenario. Name a guide after --guide.")
    options.check_new(out, force)
    with new_file(out, replace=force) as file, progress_bar() as progress:
        guides = with_tour(guide)
        own, sources = {}, {}
        for name in dict.fromkeys(scenarios or ["e-vs-x"]):
            setup, source = catalogue.load(name, progress=progress)
            if setup.name in own:
                raise InputError(f"two scenarios are called {quoted(setup.name)}. Rename one of their files.")
            own[setup.name], sources[setup.name] = setup, source if comments else source.uncommented()
        offer_tour = guide == TOUR or not (guide or scenarios)  # the tour would lead away from a lecturer's own choice
        if bare:
            html = as_bare(live_page(own, progress, sources=sources, in_slides=True))
        else:
            html = live_page(own, progress, sources=sources, guides=guides, offer_tour=offer_tour, exhibit=exhibit)
        size = file.write(html.encode(errors="replace"))
    say(f"Saved {out} ({size / 1e6:.1f} MB). Open it in a browser, or put it on any web site.")
    if guide:
        say(guides[0].contents)
