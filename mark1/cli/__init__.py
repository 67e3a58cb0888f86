"""The `mark1` command. Each command imports what it needs when it runs, so that the others start quickly."""

import atexit
import gc
import os
import pkgutil
import sys

import typer

from mark1.api.interrupts import treat_termination_as_ctrl_c
from mark1.cli.streams import Stream
from mark1.errors import InputError
from mark1.version import __version__

# Each command's module and function, in the order that --help lists them.
COMMANDS = {
    "run": "run:run",
    "list": "scenarios:list_scenarios",
    "new": "scenarios:new",
    "check": "check:check",
    "plot": "plot:plot",
    "export": "export:export",
    "classify": "classify:classify",
    "why": "why:why",
    "sweep": "sweep:sweep",
    "reproduce": "reproduce:reproduce",
    "fit": "reproduce:fit",
    "console": "console:console",
    "replay": "console:replay",
    "page": "page:page",
    "lecture": "lecture:lecture",
    "fill": "lecture:fill",
    "schema": "schema:schema",
    "install": "install:install",
}


def build_app(wanted: str = "") -> typer.Typer:
    """The program with just the command that is wanted, or with all of them if that is not a command."""
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback()(_mark1)
    for name in [wanted] if wanted in COMMANDS else COMMANDS:
        app.command(name)(pkgutil.resolve_name(f"mark1.cli.{COMMANDS[name]}"))
    return app


def _print_version(asked: bool) -> None:
    if asked:
        print(f"mark1 {__version__}")
        raise typer.Exit


def _mark1(
    version: bool = typer.Option(False, "--version", callback=_print_version, help="Print the version."),
) -> None:
    """A simulator of Rosenblatt's Mark I Perceptron (1960). Start with: mark1 run e-vs-x"""


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the products here are too small to gain from threads
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # looking for them reads every installed package's list
    gc.set_threshold(200_000)  # imports make many objects and little garbage,
    atexit.register(gc.freeze)  # and there is no need to look for it at the exit
    treat_termination_as_ctrl_c()
    sys.stdout = output = Stream(sys.stdout)
    sys.stderr = Stream(sys.stderr)
    try:
        try:
            build_app("".join(sys.argv[1:2]))(prog_name="mark1")
        finally:
            output.check()
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
