"""The scenarios that a page may open. It picks them by name from a list, and never names a file."""

from collections.abc import Callable, Collection, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from mark1.api.entry import prepare
from mark1.console.homework.file import scenario_in
from mark1.console.panel import Data
from mark1.console.source import NO_SOURCE, Source
from mark1.reporter import Reporter, silent
from mark1.results.setup import Setup
from mark1.results.storage import is_run
from mark1.scenario import builtin
from mark1.scenario.document import Document, find

Loader = Callable[[], tuple[Setup, Source]]
Entry = tuple[str, Loader]  # a title, and the way to open the scenario


def built_ins() -> dict[str, Entry]:
    """The built-in scenarios. As on the command line, the paths in them start at the working folder."""
    documents = {name: Document.open(path) for name, path in builtin.paths().items()}
    return {name: (document.get("title") or name, partial(load, name)) for name, document in documents.items()}


def groups(listed: Mapping[str, Entry], chosen: Collection[str]) -> list[Data]:
    """The list as the page shows it."""
    return [
        group._asdict() | {"titles": [listed[name][0] for name in group.names]}
        for group in builtin.grouped(listed, chosen)
    ]


def entries(setups: Mapping[str, Setup]) -> dict[str, Entry]:
    """Scenarios that are ready, such as a guide's own."""
    return {name: (setup.scenario.title, partial(_ready, setup)) for name, setup in setups.items()}


def _ready(setup: Setup) -> tuple[Setup, Source]:
    return setup, NO_SOURCE


def load(
    name: str, seed: int | str | None = None, overrides: Mapping[str, Any] = {}, progress: Reporter = silent
) -> tuple[Setup, Source]:
    """What a name on the command line stands for: a built-in scenario, a file, a stored run or a table."""
    from mark1.console.textbook.tables import is_table, table_setup  # here, so that the page starts without them

    if is_table(name):
        return table_setup(Path(name), {**overrides, **({} if seed is None else {"seed": seed})}), NO_SOURCE
    setup = prepare(name, seed, overrides, progress)
    return setup, NO_SOURCE if is_run(Path(name)) else Source(scenario_in(find(name).read_bytes()))
