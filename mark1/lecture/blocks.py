"""Fenced blocks of settings in YAML, such as an outline's `figure` and `panel`, and the scenarios that they name."""

import difflib
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, TypeVar

from markdown_it.tree import SyntaxTreeNode as Node
from pydantic import PlainSerializer, ValidationError

from mark1.errors import InputError, quoted, suggest
from mark1.lecture.slides import Figure, Line, Source
from mark1.results.storage import is_run
from mark1.scenario import builtin
from mark1.scenario.document import Document, at_home
from mark1.scenario.reader import explain
from mark1.scenario.section import REQUIRED, Section, setting
from mark1.scenario.values import Seed, Several, Switch, Text, Whole, hyphenated
from mark1.scenario.yaml_tree import from_yaml

KINDS = ("figure", "panel")
Model = TypeVar("Model", bound=Section)


class FigureOptions(Section):
    """The options of `mark1 plot`."""

    units: Annotated[Several[Text], PlainSerializer(",".join)] | None = None
    since: Text | None = None
    until: Text | None = None
    log_time: Switch | None = None
    linear_time: Switch | None = None
    step: Text | None = None
    trial: Whole | None = None
    deck: Text | None = None
    card: Text | None = None


class Settings(FigureOptions):
    scenario: Text = setting(REQUIRED, "A built-in name, a scenario file or a stored run.", min_length=1)
    figure: Text | None = setting(None, "The figure's name; by default the model's first.")
    description: Text | None = setting(None, "What the figure shows, for those who cannot see it.")
    seed: Seed | None = setting(None, "In place of the scenario's own.", ge=0)
    set: dict[str, Any] = setting({}, "Dotted keys and their values, as for --set.")


def is_closed(fence: Node) -> bool:
    """One that is not runs on to the end of the file, or through the opening of the next block."""
    if fence.type != "fence" or not fence.map:
        return True
    swallows = re.search(rf"(?m)^{fence.markup}(panel|button|figure)$", fence.content)
    return not swallows and fence.content.count("\n") == fence.map[1] - fence.map[0] - 2


def kind_of(info: str, closed: bool, kinds: Sequence[str], line: Line) -> str:
    """Which of the kinds a fenced block is, or "" if it is code. `info` follows its opening fence, on that `line`."""
    if not closed:
        raise line.error("this block is never closed. End it with a line like the one that opens it, such as ```")
    kind = info.strip().lower()
    if kind in kinds:
        return kind
    if near := difflib.get_close_matches(kind.partition(" ")[0], kinds, cutoff=0.75):
        raise line.error(f"did you mean ```{near[0]} alone, with its settings on the lines below?")
    return ""


def read_settings(model: type[Model], content: str, line: Line, folder: Path) -> Model:
    """`line` is that of the opening fence, and paths start from `folder`."""
    tree = from_yaml("\n" * line.number + content, line.file)  # padded, so that its lines count as the file's
    if not isinstance(tree, dict):
        raise line.error("this block holds settings, one to a line. Start with one such as  scenario: e-vs-x")
    try:
        return model.model_validate(tree)
    except ValidationError as failure:
        error = explain(failure)
        if error.key == ("scenario",):
            raise line.error("this block needs a line such as  scenario: e-vs-x") from None
        raise Document(tree, "block", line.file, folder).locate(error) from None


def read_figure(kind: str, content: str, line: Line, folder: Path) -> Figure:
    settings = read_settings(Settings, content, line, folder)
    seed = {} if settings.seed is None else {"seed": settings.seed}
    with line.blamed():
        source = find_source(settings.scenario, folder, settings.set | seed)
    options = settings.model_dump(include=set(FigureOptions.model_fields), exclude_none=True)
    return Figure(line, settings.description or "", source, settings.figure, options, panel=kind == "panel")


def refuse_results(text: str, folder: Path) -> None:
    """For a text that cannot hold a result, such as a formula. Braces that name no scenario are the author's own."""
    for name in re.findall(r"\{\{ *([\w./-]+)", text):
        if hyphenated(name) in builtin.paths() or name.endswith((".yaml", ".yml")) or is_run(folder / name):
            raise InputError(f"a result is written as {{{{{name}: accuracy}}}}, on one line and outside any formula.")


def find_source(name: str, folder: Path, overrides: dict[str, Any]) -> Source:
    """A file or a stored run beside the Markdown file comes before a built-in scenario."""
    path = folder / at_home(name)
    if path.is_file() or is_run(path):
        return Source(path, overrides)
    if built_in := builtin.paths().get(hyphenated(name)):
        return Source(built_in, {"relative_to": str(folder)} | overrides)
    near = [*builtin.paths(), *(file.name for file in folder.glob("*.y*ml"))]
    raise InputError(
        f"{quoted(name)} is not a built-in scenario, nor a file or a run beside this one. {suggest(name, near)}"
    )
