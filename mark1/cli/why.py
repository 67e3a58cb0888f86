"""`mark1 why`."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from mark1.cli import options

if TYPE_CHECKING:
    from mark1.studies.why.explanation import Explanation


def why(
    scenario: options.Scenario,
    measure: Annotated[
        str | None, typer.Option(metavar="NAME", help="The result to explain. [default: the worst test after training]")
    ] = None,
    seeds: Annotated[
        int, typer.Option(metavar="N", help="How many seeds to run, counting up from the scenario's own.")
    ] = 8,
    seed: options.Seed = None,
    assignments: options.Assignments = None,
    jobs: options.Jobs = None,
    out: options.Out = None,
    style: options.Style = "slide",
    width: options.Width = None,
    no_report: options.NoReport = False,
    as_json: options.Json = False,
) -> None:
    """Find out why a machine failed, by changing one thing at a time."""
    from mark1.cli.saving import check_output, save_results
    from mark1.cli.terminal import print_json, print_saved, progress_bar
    from mark1.studies.why import entry

    check_output(out, style, width)
    try:
        with progress_bar() as progress:
            changed = options.overrides(assignments) | ({} if seed is None else {"seed": seed})
            found = entry.why(scenario, seeds, overrides=changed, measure=measure, jobs=jobs, progress=progress)
    except KeyboardInterrupt:
        print("Interrupted. Fewer --seeds take less time.", file=sys.stderr)
        raise typer.Exit(130) from None
    if as_json:
        print_json({"answer": found.answer, "result": found.result, "rows": found.rows})
    else:
        _summarise(found)
    name = f"{found.plan.name}-why"
    print_saved(save_results(out, name, lambda to: found.write(to, not no_report, style=style, width=width)), as_json)


def _summarise(found: "Explanation") -> None:
    """Each row's options stand on a line of their own, unbroken, so that they can be copied."""
    from mark1.cli.terminal import say
    from mark1.errors import plain

    say(found.answer, "bold")
    table = found.table()
    rows = [[str(cell) for cell in row] for row in (table.headings, *table.rows)]
    change, result, difference = (max(len(row[column]) for row in rows) for column in range(3))
    print()
    for number, row in enumerate(rows if table.rows else ()):
        say(
            f"{row[0]:<{change}}  {row[1]:>{result}}  {row[2]:>{difference}}  {row[3]}".rstrip(),
            None if number else "bold",
        )
        if number:
            print(plain(f"    {row[4]}"))
    print(end="\n" * bool(table.rows))
    for remark in found.remarks():
        say(remark)
