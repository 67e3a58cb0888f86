"""Saving and reopening points that cannot be trained on yet, such as those of one class.

No scenario can state them. So the scenario holds the last examples that could be trained on, its title says so,
and the console's note holds the points.
"""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from mark1.console.panel import Data
from mark1.console.textbook.demonstration import CHANGED, Demonstration, read_section
from mark1.console.textbook.window import Window
from mark1.errors import InputError
from mark1.textbook import data
from mark1.textbook.examples import in_order
from mark1.textbook.inline import points_of

IN_TITLE = " (the last points that could be trained on)"
IN_ABOUT = "The console reopens this file with later points, which cannot be trained on yet. "


def scenario(demonstration: Demonstration) -> Data:
    """The present settings, with the last examples that could be trained on."""
    earlier = demonstration.last_trainable
    assert earlier
    now = demonstration.scenario
    changes = {"data": earlier.scenario.data, "title": now.title + IN_TITLE, "about": IN_ABOUT + now.about}
    return replace(earlier, scenario=now.model_copy(update=changes)).stated()


def note(demonstration: Demonstration) -> Data:
    return {"points": points_of(demonstration.examples)} if demonstration.problem else {}


def restored(opened: Demonstration, note: Data) -> Demonstration:
    """With the points of the note. A note that is damaged, or does not belong to this scenario, is ignored."""
    title, rows = opened.scenario.title, note.get("points")
    if not (title.endswith(IN_TITLE) and opened.editable and isinstance(rows, list)):
        return opened
    about = opened.scenario.about.removeprefix(IN_ABOUT.strip()).lstrip()
    retitled = opened.scenario.model_copy(update={"title": title.removesuffix(CHANGED + IN_TITLE), "about": about})
    with suppress(InputError):
        points = read_section(data.Data, {"points": rows}).points if rows else ()
        unfinished = _with_points(replace(opened, scenario=retitled), points or ())
        if unfinished.problem:
            return unfinished
    return opened


def _with_points(opened: Demonstration, points: tuple[data.Point, ...]) -> Demonstration:
    """The window holds these points as well as the earlier ones."""
    earlier = opened.examples
    if any(len(point) != len(earlier.columns) + 1 for point in points):
        raise InputError("the points do not fit the scenario.")
    inputs = np.array([point[:-1] for point in points], float).reshape(-1, len(earlier.columns))
    classes = in_order({*earlier.classes, *(point[-1] for point in points)}, opened.scenario.data.signs)
    targets = np.array([classes.index(point[-1]) for point in points], np.int32)
    window = opened.window
    if (abs(window.places(inputs) - 0.5) > 0.5).any():
        window = Window.around(window.plane, np.vstack([earlier.inputs, inputs]), 0.1)
    examples = replace(earlier, inputs=inputs, targets=targets, classes=classes)
    return replace(opened.with_examples(examples), window=window)
