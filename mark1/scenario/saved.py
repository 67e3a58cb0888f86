"""The note that the console adds to a scenario that it saves, and the upgrade of what earlier releases saved."""

import json
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from mark1.scenario.values import are_signs

NOTE = "# mark1 console: "  # begins the comment that holds what a scenario cannot say


def note_in(lines: Iterable[str]) -> dict[str, Any]:
    """What the console noted when it saved a text. It is empty if the note is absent or damaged."""
    line = next((line for line in lines if line.startswith(NOTE)), "")
    with suppress(ValueError, RecursionError):
        if isinstance(note := json.loads(line.removeprefix(NOTE)), dict):
            return note
    return {}


def note_line(note: dict[str, Any]) -> str:
    return f"{NOTE}{json.dumps(note)}\n"


def upgrade(tree: dict[str, Any], note: dict[str, Any]) -> None:
    """Make a saved scenario mean what it did. Release 0.2.0, whose notes had no `limit`, knew no class's sign."""
    data = tree.get("data")
    if "moment" not in note or "limit" in note or not isinstance(data, dict):
        return
    points = data.get("points")
    if isinstance(points, list):
        points = [row[-1] for row in points if isinstance(row, list) and row]
    named_by_signs = isinstance(points, list | dict) and points and are_signs(map(str, points))
    if named_by_signs or data.get("table") not in (None, "", "null"):
        data.setdefault("signs", "false")
