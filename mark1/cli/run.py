"""`mark1 run`."""

import sys
from typing import Annotated

import typer

from mark1.cli import options


def run(
    scenario: options.Scenario,
    seed: options.Seed = None,
    assignments: options.Assignments = None,
    out: options.Out = None,
    no_report: Annotated[bool, typer.Option("--no-report", help="Draw no figures and no report.")] = False,
    trace: Annotated[bool, typer.Option("--trace", help="Print each event with its machine time.")] = False,
    as_json: options.Json = False,
) -> None:
    """Run a scenario, and write its results to a folder."""
    from mark1.api.entry import prepare
    from mark1.api.run import Interrupted
    from mark1.cli.terminal import print_json, print_saved, progress_bar, say
    from mark1.cli.views import view
    from mark1.reporter import silent
    from mark1.results.folder import check_result_folder, result_folder

    check_result_folder(out)
    with progress_bar() as progress:
        ready = prepare(scenario, seed, options.overrides(assignments), progress)
    if not as_json:
        view(ready.model).preview(ready, full=False)

    def print_event(event: object) -> None:
        print(event, file=sys.stderr if as_json else sys.stdout)

    interrupted = False
    with progress_bar() as progress:
        try:
            result = ready.run(print_event, silent) if trace else ready.run(None, progress)
        except Interrupted as interruption:
            result, interrupted = interruption.run, True
    if not as_json:
        view(ready.model).summarise(result)
    with result_folder(out, ready.name) as folder:
        result.save(folder, report=not no_report)
    if as_json:
        print_json(result.summary)
    elif "same_as_original" in result.summary:
        same = result.summary["same_as_original"]
        say(f"It came out {'exactly the same as' if same else 'differently from'} the stored run.")
    print_saved(folder, as_json, "Interrupted. What was done is saved" if interrupted else "Saved")
    if interrupted:
        raise typer.Exit(130)
