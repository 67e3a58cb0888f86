"""The textbook's models in the terminal: their examples, and the summary of a run."""

import numpy as np

from mark1.cli.terminal import print_notes, print_table, say
from mark1.textbook.figures import report_text
from mark1.textbook.run import NetworkRun, NeuronRun, TextbookSetup
from mark1.wording import counted

ROWS, COLUMNS = 8, 6  # of the examples


def preview(setup: TextbookSetup, full: bool) -> None:
    """With `full`, the first examples as they were read."""
    examples = setup.examples
    say(setup.scenario.title, "bold")
    say(report_text.subtitle(setup.scenario, examples))
    if not full:
        return
    say()
    more = ["..."] if len(examples.columns) > COLUMNS else []
    names = [*examples.columns[:COLUMNS], *more]
    rows = [
        [
            *(f"{x:.8g}" for x in inputs[:COLUMNS]),
            *more,
            examples.classes[target] if examples.classes else f"{target:.8g}",
        ]
        for inputs, target in zip(examples.inputs[:ROWS], examples.targets, strict=False)
    ]
    print_table([*names, examples.target], rows, numbers=names)
    if len(examples) > ROWS:
        say(f"... and {len(examples) - ROWS:,} more.")
    say()
    if examples.classes:
        signs = (" (negative)", " (positive)") if len(examples.classes) == 2 else [""] * len(examples.classes)
        for name, sign, count in zip(examples.classes, signs, np.bincount(examples.targets, minlength=2), strict=True):
            say(f"Class {name}{sign}: {counted(count, 'example')}")
    print_notes(examples.notes)


def summarise(run: NeuronRun | NetworkRun) -> None:
    say()
    if isinstance(run, NeuronRun) and (table := report_text.updates_table(run)):
        print_table(table.headings, table.rows, table.numbers)
        say()
    for sentence in (
        report_text.neuron_sentences(run) if isinstance(run, NeuronRun) else report_text.network_sentences(run)
    ):
        say(sentence)
    print_notes(run.summary["notes"])
