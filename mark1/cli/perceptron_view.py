"""The Mark I in the terminal: its cards as the retina sees them, and the summary of a run."""

from collections.abc import Iterable
from itertools import islice

import numpy as np
from rich.columns import Columns
from rich.panel import Panel
from rich.text import Text

from mark1.analysis import preview as seen
from mark1.analysis.card_notes import card_notes
from mark1.analysis.notes import firing_note, late_faults
from mark1.analysis.summing_up import over_time
from mark1.analysis.tables import STEP_HEADINGS, STEP_NUMBERS, step_rows
from mark1.api.perceptron import PerceptronRun
from mark1.arrays import Bools
from mark1.cli.terminal import print_notes, print_table, say, screen
from mark1.errors import plain
from mark1.simulation.setup import PerceptronSetup
from mark1.wording import ASK_WHY, counted, percent, span

CARDS_BEFORE_A_RUN = 6
CARDS_A_CLASS = 3
ROWS = 30  # of a summary's table


def preview(setup: PerceptronSetup, full: bool) -> None:
    """With `full`, every class of every deck, the share of A-units firing, and what could mislead."""
    machine, sets = setup.scenario.machine, setup.parts.sets
    say(setup.scenario.title, "bold")
    say(
        f"{machine.retina.rows}×{machine.retina.columns} photocells, {counted(machine.units, 'A-unit')}, "
        f"{counted(sets.r_units, 'R-unit')}; preset {machine.preset}, seed {setup.seed}"
    )
    notes = []
    for name, deck in list(seen.decks(setup).items())[: None if full else 1]:
        views = seen.views(setup, deck)
        if name:
            say()
            say(f"Deck {name}", "bold")
        each = CARDS_A_CLASS if full and len(views) <= 10 else 1
        print_cards(
            (_title(view), view.lit[:each], f"{view.active_share:.0%} fire" if full else "")
            for view in views[: None if full else CARDS_BEFORE_A_RUN]
        )
        if not full and len(views) > CARDS_BEFORE_A_RUN:
            say(f"... and {len(views) - CARDS_BEFORE_A_RUN} more classes, which `mark1 check` shows.")
        if full:
            share = float(np.mean([view.active_share for view in views]))
            placing = "the same each time" if deck.finite else "placed afresh at each showing"
            tested = setup.test_decks[name]
            held = f", and {len(tested):,} held out for tests" if tested.kind == "held-out" else ""
            say(f"{counted(len(deck), 'card')}, {placing}{held}; {percent(share)} of the A-units fire.")
            notes += [*deck.notes, *firing_note(share, setup)]
    if full:
        _beyond(setup.parts.beyond_mark1(machine))
        print_notes(dict.fromkeys([*card_notes(setup), *notes, *late_faults(setup)]))


def _title(view: seen.ClassView) -> str:
    return f"{view.name} = {view.code}" if len(view.code) <= 8 else view.name


def print_cards(panels: Iterable[tuple[str, Bools, str]]) -> None:
    """Each panel is a title, a few cards' lit cells, and a word for below them."""
    screen().print(Columns([_panel(*panel) for panel in panels]))


def _panel(title: str, lit: Bools, below: str) -> Panel:
    ascii_only = screen().options.ascii_only
    fit = max(1, (screen().width - 1) // (lit.shape[2] * (2 if max(lit.shape[1:]) <= 8 else 1) + 1))
    lines = zip(*(_picture(card, ascii_only).split("\n") for card in lit[:fit]), strict=True)
    picture = Text("\n".join(map(("|" if ascii_only else "┊").join, lines)), no_wrap=True)
    heading, width = Text(plain(title)), max(picture.plain.find("\n"), 12) + 2
    subtitle = Text(plain(below)) if below else None
    return Panel(picture, title=heading, subtitle=subtitle, padding=0, width=max(width, min(heading.cell_len + 6, 24)))


def _picture(lit: Bools, ascii_only: bool) -> str:
    """Two rows of cells to a line, so that they come out square; or, on a small retina, two columns to a cell."""
    if max(lit.shape) <= 8:
        return "".join("".join(("##" if ascii_only else "██") if on else ". " for on in row) + "\n" for row in lit)[:-1]
    even = np.pad(lit, ((0, len(lit) % 2), (0, 0))).astype(int)
    signs = ' ".#' if ascii_only else " ▀▄█"
    return "\n".join("".join(signs[pair] for pair in row) for row in even[::2] + 2 * even[1::2])


def summarise(run: PerceptronRun) -> None:
    summary = run.summary
    say()
    print_table(STEP_HEADINGS, step_rows(run.setup, run.steps, ROWS), numbers=STEP_NUMBERS)
    faults = f"; {counted(summary['faults'], 'fault')}, {summary['repairs']:,} repaired" if summary["faults"] else ""
    say()
    for paragraph in islice(over_time(run), ROWS):
        say(paragraph)
    say(f"Machine time: {span(summary['machine_time_s'])}{faults}")
    _beyond(summary["beyond_mark1"])
    print_notes(summary["notes"])
    level, tests = (
        run.record.scenario.probe.good_enough,
        [run.steps[n] for n in run.setup.tests_after_training if n < len(run.steps)],
    )
    if any(test.trials and test.best_accuracy < level for test in tests) and ASK_WHY not in " ".join(summary["notes"]):
        say(f"A test scored below {percent(level)}. {ASK_WHY}")


def _beyond(ways: list[str]) -> None:
    if ways:
        say(f"More than the real Mark I had: {'; '.join(ways)}.", "cyan")
