"""The command and Ctrl-C inside the tests' own process, which is far quicker than starting another."""

import contextlib
import signal

from typer.testing import CliRunner

from mark1.cli import build_app


def called(folder, *arguments, status=0):
    """Run `mark1 ARGUMENTS` in a folder. A refusal is raised, as an InputError."""
    with contextlib.chdir(folder):
        done = CliRunner().invoke(
            build_app(arguments[0]), list(map(str, arguments)), catch_exceptions=False, env={"COLUMNS": "120"}
        )
    assert done.exit_code == status, done.output
    return done


@contextlib.contextmanager
def default_ctrl_c():
    """A background job starts with Ctrl-C ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
