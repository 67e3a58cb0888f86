"""The session's actions for a guide: making sure of its machine, and quoting that machine's measures."""

from collections.abc import Callable
from contextlib import suppress
from typing import Annotated, Any

from pydantic import Field

from mark1.console.panel import Data, action
from mark1.errors import InputError
from mark1.results.measures import measure_of

Names = Annotated[list[Annotated[str, Field(max_length=300)]], Field(max_length=100)]


@action
def be_on(session: Any, name: str, classes: Names) -> None:
    """Open a listed scenario, or with no name a blank machine, unless the reader's machine began as that."""
    if name and session.source.origin != name:
        session.open_scenario(name)
    elif not name and session.view()["layout"].get("hasCards", True):
        session.open_blank(classes)


@action
def quote(session: Any, names: Names) -> Callable[[], Data]:
    """Some measures of the machine as the panel shows it, in words."""
    measure = session.panel.measures(names)

    def in_words() -> Data:
        found: Data = {}
        with suppress(InputError):  # as when there is nothing to train on
            found = measure()
        return {name: measure_of(name).words(found[name]) if name in found else "not known yet" for name in names}

    return in_words


GUIDING: dict[str, Callable[..., Any]] = {"be_on": be_on, "quote": quote}
