"""`mark1 plot`."""

import textwrap
from pathlib import Path
from typing import Annotated, Any

import typer

from mark1.cli import options
from mark1.errors import InputError, plain
from mark1.figures.perceptron import FIGURES
from mark1.studies.sweep.figures import KINDS
from mark1.textbook.figures import CATALOGUES

OWN = ("runs", "figure", "out", "force")  # the command's own parameters; the others are passed on to the figure


def _was_given(value: object) -> bool:
    return value is not None and value is not False and value != ()


def _text(metavar: str, about: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=about)


def plot(
    context: typer.Context,
    runs: Annotated[list[Path], typer.Argument(metavar="RUN", help="Folders that `mark1 run` or `mark1 sweep` wrote.")],
    figure: Annotated[str | None, _text("NAME", "One of those listed above.", "--figure", "-f")] = None,
    out: Annotated[
        Path | None,
        _text(
            "FILE",
            "PNG, SVG, PDF or GIF; MD or TEX for a sweep's table. [default: a new name]",
            "--out",
            "-o",
        ),
    ] = None,
    style: options.Style = "slide",
    width: options.Width = None,
    title: Annotated[str | None, _text("TEXT", 'Your own title, or "" for none.')] = None,
    units: Annotated[str | None, _text("LIST", "Single out potentiometers, as 3,17,40-45.")] = None,
    since: Annotated[str | None, _text("TIME", "Start at this machine time, as 10min.", "--since", "--from")] = None,
    until: Annotated[str | None, _text("TIME", "End at this machine time.", "--until", "--to")] = None,
    log_time: Annotated[bool, typer.Option("--log-time", help="Make time logarithmic.")] = False,
    linear_time: Annotated[bool, typer.Option("--linear-time", help="Do not squeeze long waits.")] = False,
    step: Annotated[str | None, _text("STEP", "The step to show, by its name or its number from 1.")] = None,
    trial: Annotated[int | None, _text("N", "The trial of that step, from 1.")] = None,
    deck: Annotated[str | None, _text("NAME", "The deck to show.")] = None,
    card: Annotated[str | None, _text("CLASS", "The class whose card is shown to the wiring.")] = None,
    measure: Annotated[list[str] | None, _text("NAME", "A measure of a sweep to show. Repeat it for more.")] = None,
    force: options.Force = False,
) -> None:
    from mark1.results.folder import is_sweep

    options.check_new(out, force)
    given = {name: value for name, value in context.params.items() if name not in OWN and _was_given(value)}
    out, caption = (_plot_sweep if any(map(is_sweep, runs)) else _plot_runs)(runs, figure, out, given, force)
    print(plain(f"Wrote {out}"))
    if caption and style.lower() == "paper":
        print(plain(f"Caption: {caption}"))


def _plot_runs(
    runs: list[Path], figure: str | None, out: Path | None, given: dict[str, Any], force: bool
) -> tuple[Path, str]:
    """Draw stored runs. Return the file that was written, and the figure's caption."""
    from mark1.api.entry import load
    from mark1.figures.plotting import chosen, save
    from mark1.results.folder import file_name, unused_file

    first, *others = map(load, runs)
    name, drawing = chosen(first, figure)
    folder = runs[0].resolve().parent if runs[0].is_file() else runs[0].resolve()
    stem = f"{'runs' if others else file_name(folder.name)}-{name}"
    out = out or unused_file(stem, ".gif" if drawing.animated else ".png")
    return out, save([first, *others], name, out, given, force).caption


def _plot_sweep(
    folders: list[Path], figure: str | None, out: Path | None, given: dict[str, Any], force: bool
) -> tuple[Path, str]:
    """Draw a stored sweep, or write its table. Return the file, and the caption if it is a figure."""
    from mark1.figures.output import save
    from mark1.results.folder import file_name, new_file, unused_file
    from mark1.studies.sweep.stored import load_sweep

    if len(folders) > 1:
        raise InputError("a sweep is drawn by itself. To compare scenarios, sweep them together: mark1 sweep A B.")
    done, measures = load_sweep(folders[0]), given.get("measure", ())
    write_table = {".md": done.markdown, ".tex": done.latex}.get(out.suffix.lower()) if out else None
    takes = {"measure", "style"} | (set() if write_table else {"width", "title", "log_time", "linear_time"})
    if unused := sorted(given.keys() - takes) + ["figure"] * bool(figure and write_table):
        what = "table" if write_table else "figure"
        raise InputError(f"a sweep's {what} has no use for --{unused[0].replace('_', '-')}. Leave it out.")
    if out and write_table:
        text = write_table(*measures)
        with new_file(out, replace=force) as file:
            file.write(text.encode(errors="replace"))
        return out, ""
    if "log_time" in given and "linear_time" in given:
        raise InputError("time cannot be both logarithmic and linear. Choose one.")
    kind, look = (figure or "means").lower(), {key: given[key] for key in ("style", "width", "title") if key in given}
    log_time = False if "linear_time" in given else given.get("log_time")
    drawn = done.figure(*measures, kind=kind, log_time=log_time, **look)
    out = out or unused_file(f"{file_name(folders[0].resolve().name)}-{kind}", ".png")
    return save(drawn, out, replace=force), drawn.caption


def _help() -> str:
    text = "Draw a figure of stored runs, or of a stored sweep.\n\nThe first figure in each list is the default."
    lists = {
        f"model {model}": {name: drawing.about for name, drawing in figures.items()}
        for model, figures in {"mark1": FIGURES, **CATALOGUES}.items()
    }
    for owner, figures in (lists | {"a sweep": KINDS}).items():
        lines = (
            textwrap.fill(f"{name:<14} {about}", 76, initial_indent="  ", subsequent_indent=" " * 17)
            for name, about in figures.items()
        )
        text += f"\n\n\b\nFigures of {owner}:\n" + "\n".join(lines)  # \b keeps the lines as they are
    return text


plot.__doc__ = _help()
