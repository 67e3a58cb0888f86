"""Draws any model's figure from its catalogue."""

import inspect
import pkgutil
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, get_args

from mark1.errors import InputError, quoted, suggest
from mark1.figures import films, output
from mark1.figures.catalogue import Drawing
from mark1.figures.styled_figure import StyledFigure, new_figure
from mark1.results.folder import new_file
from mark1.scenario.values import spelling, switch, whole
from mark1.wording import first_few, isolated

MOST_UNITS = 10_000


def chosen(run: Any, name: str | None) -> tuple[str, Drawing]:
    """The figure of that name, or the default."""
    name = next(iter(run.figures)) if name is None else name.strip().lower()
    if name not in run.figures:
        raise InputError(f"this run has no figure {quoted(name)}. {suggest(name, run.figures)}")
    return name, run.figures[name]


def draw(runs: Sequence[Any], name: str | None, options: Mapping[str, Any]) -> tuple[StyledFigure, Any]:
    """The figure, and for an animation the frames that are still to be drawn on it."""
    name, drawing = chosen(runs[0], name)
    function = pkgutil.resolve_name(drawing.home)
    parameters = inspect.signature(function).parameters.values()
    if len(runs) > 1 and not any(each.kind is each.VAR_POSITIONAL for each in parameters):
        raise InputError(f"the {name} figure shows one run, and {len(runs)} were given. Plot them one at a time.")
    if any(run.figures.get(name) != drawing for run in runs):
        raise InputError("these runs are of different models, and cannot share a figure. Plot them one at a time.")
    known = [each.name for each in parameters if each.kind is each.KEYWORD_ONLY]
    for each in parameters:
        if each.kind is each.VAR_KEYWORD:  # a group of options that several figures share, as Unpack[a TypedDict]
            known += get_args(each.annotation)[0].__annotations__
    options = dict(_read_option(option, value) for option, value in options.items())
    look = {option: options.pop(option) for option in ("style", "width", "title") if option in options}
    for option in options.keys() - known:
        takes = ", ".join([*known, "style", "width", "title"]).replace("_", "-")
        raise InputError(f"the {name} figure has no option {quoted(option.replace('_', '-'))}. It takes: {takes}.")
    with new_figure(stamp=stamp(runs), **look) as fig:
        fig.about = drawing.about
        return fig, function(fig, *runs, **options)


def _read_option(option: str, value: Any) -> tuple[str, Any]:
    """Any option may be given as it is typed on the command line."""
    name = spelling(option)
    readers = {"units": _numbers, "trial": whole, "log_time": switch, "linear_time": switch}
    try:
        return name, readers[name](value) if name in readers and isinstance(value, str) else value
    except ValueError as error:
        raise InputError(f"{name.replace('_', '-')}: {error}") from None


def _numbers(text: str) -> list[int]:
    numbers: list[int] = []
    for part in re.split(r"[,\s]+", text.strip(", ")):
        match = re.fullmatch(r"w?(\d{1,9})(?:-w?(\d{1,9}))?", part)
        run = range(int(match[1]), int(match[2] or match[1]) + 1) if match else range(0)
        if not run or len(numbers) + len(run) > MOST_UNITS:
            raise ValueError(f"{quoted(text)} is not a list such as 3,17,40-45, of at most {MOST_UNITS:,}.")
        numbers += run
    return numbers


def save(runs: Sequence[Any], name: str | None, path: Path, options: Mapping[str, Any], replace: bool) -> StyledFigure:
    """Draw the figure and write it."""
    _, drawing = chosen(runs[0], name)
    output.check_name(path, drawing.animated)
    fig, frames = draw(runs, name, options)
    if drawing.animated:
        with new_file(path, replace=replace) as file:
            file.write(films.FORMATS[path.suffix.lower()](fig, frames))
    else:
        output.save(fig, path, replace=replace)
    return fig


def stamp(runs: Sequence[Any]) -> str:
    """The scenarios and seeds, and whatever else someone who sees only the figure should know."""
    seeds: dict[str, dict[str, None]] = {}
    for run in runs:
        seeds.setdefault(run.record.name, {})[str(run.summary["seed"])] = None
    named = [f"{isolated(name)}, seed{'s' * (len(own) > 1)} {first_few(list(own))}" for name, own in seeds.items()]
    flags = {"beyond_mark1": "more than the real Mark I had", "interrupted": "interrupted"}
    warnings = [words for key, words in flags.items() if any(run.summary.get(key) for run in runs)]
    return " · ".join(["mark1 simulation", *warnings, "; ".join(named)])
