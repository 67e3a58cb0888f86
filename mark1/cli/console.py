"""`mark1 console` and `mark1 replay`."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from mark1.cli import options

Keep = Annotated[
    Path | None,
    typer.Option(metavar="DIR", envvar="MARK1_KEEP", help="Where work done by hand is kept as it grows."),
]


def console(
    scenario: options.Scenario = "e-vs-x",
    seed: options.Seed = None,
    assignments: options.Assignments = None,
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="The port; 0 takes any free one.")] = 1960,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Print the address, and open nothing.")] = False,
    keep: Keep = None,
    guide: options.Guide = None,
) -> None:
    """Open the machine's front panel in a browser.

    Given a table, such as iris.csv, in place of a scenario, it opens a network that learns the table.
    """
    import threading
    import webbrowser

    from mark1.cli.terminal import say
    from mark1.console import catalogue, server
    from mark1.console.autosave import Autosave
    from mark1.console.session import Session
    from mark1.lecture.guide import with_tour

    with server.listen(port) as listener:
        port = listener.getsockname()[1]
        setup, source = catalogue.load(scenario, seed, options.overrides(assignments))
        guides = with_tour(guide) if guide else []  # the tour alone is read later, while the browser starts
        scenarios = catalogue.entries(guides[0].scenarios if guides else {}) | catalogue.built_ins()
        session = Session(setup, scenarios, source)
        autosave = Autosave(session, (keep or Path(typer.get_app_dir("mark1"), "demonstrations")).absolute())
        address = f"http://{server.ADDRESS}:{port}/"
        print(f"The console is at {address} (Ctrl-C stops it)", flush=True)
        say(" ".join([*(each.contents for each in guides[:1]), session.kept]))
        if not no_browser:  # some browsers do not return until they are closed
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        with suppress(KeyboardInterrupt):
            server.web_server(session, autosave, port, guides or with_tour(None)).run([listener])
        autosave.finish()


def replay(
    run: Annotated[str, typer.Argument(metavar="RUN", help="A stored run, or a scenario to run first.")],
    out: Annotated[
        Path | None, typer.Option("--out", "-o", metavar="FILE", help="The new file. [default: NAME-replay.html]")
    ] = None,
) -> None:
    """Write a run's front panel as one HTML file."""
    from mark1.api.entry import prepare
    from mark1.cli.terminal import say
    from mark1.console.replay import replay_html
    from mark1.results.folder import file_name, new_file

    setup = prepare(run)
    path = out or Path(f"{file_name(setup.name)}-replay.html")
    with new_file(path) as file:
        file.write(replay_html(setup).encode())
    say(f"Saved {path}. Open it in any browser.")
