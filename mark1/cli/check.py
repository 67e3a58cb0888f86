"""`mark1 check`."""

from mark1.cli import options


def check(scenario: options.Scenario, seed: options.Seed = None, assignments: options.Assignments = None) -> None:
    """Check a scenario without running it, and show what the machine would see."""
    from mark1.api.entry import prepare
    from mark1.cli.terminal import progress_bar, say
    from mark1.cli.views import view

    with progress_bar() as progress:
        ready = prepare(scenario, seed, options.overrides(assignments), progress)
    view(ready.model).preview(ready, full=True)
    say("The scenario is ready to run.", "green")
