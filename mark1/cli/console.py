"""`mark1 console` and `mark1 replay`."""

from pathlib import Path
from typing import Annotated

import typer

from mark1.cli import options


def console(
    scenario: options.Scenario = "e-vs-x",
    seed: options.Seed = None,
    assignments: options.Assignments = None,
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="The port; 0 takes any free one.")] = 1960,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Print the address, and open nothing.")] = False,
) -> None:
    """Open the machine's front panel in a browser."""
    import threading
    import webbrowser

    from mark1.console import server
    from mark1.console.desk import Desk
    from mark1.console.shelf import script_of

    with server.listen(port) as listener:
        desk = Desk(script_of(scenario, seed, options.overrides(assignments)))
        address = f"http://{server.ADDRESS}:{listener.getsockname()[1]}/"
        print(f"The console is at {address} (Ctrl-C stops it)", flush=True)
        if not no_browser:  # some browsers do not return until they are closed
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        server.serve(desk, listener)


def replay(
    run: Annotated[str, typer.Argument(metavar="RUN", help="A stored run, or a scenario to run first.")],
    out: Annotated[
        Path | None, typer.Option("--out", "-o", metavar="FILE", help="The new file. [default: NAME-replay.html]")
    ] = None,
) -> None:
    """Write a run's front panel as one HTML file."""
    from mark1.api.perceptron import PerceptronRun
    from mark1.cli.terminal import progress_bar, say
    from mark1.console.replay import run_page
    from mark1.console.shelf import ready_perceptron
    from mark1.results.folder import file_name, new_file

    ready = ready_perceptron(run)
    path = out or Path(f"{file_name(ready.name)}-replay.html")
    with new_file(path) as file, progress_bar() as progress:
        file.write(run_page(PerceptronRun(ready.original) if ready.original else ready.run(None, progress)))
    say(f"Saved {path}. Open it in any browser.")
