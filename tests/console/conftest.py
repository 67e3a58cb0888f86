"""A console on a free port, and a real browser to work it with."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import pytest

from tests.console.panel import Panel


@contextmanager
def running_console(*arguments):
    command = [sys.executable, "-m", "mark1", "console", *map(str, arguments), "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8") as process:
        try:
            process.address = re.search(r"http://\S+", process.stdout.readline())[0]
            yield process
        finally:
            process.terminate()
        assert process.communicate()[1] == ""


@pytest.fixture
def start_console():
    """Start `mark1 console`. It must print nothing on standard error."""
    with ExitStack() as stack:
        yield lambda *arguments, port=0: stack.enter_context(running_console(*arguments, "--port", port))


@pytest.fixture(scope="module")
def shared_console():
    with running_console("tiny", "--port", 0) as process:
        yield process


@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome", "chrome")
    if not (path := os.environ.get("MARK1_CHROMIUM") or next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("needs Chromium: put it on PATH, or set MARK1_CHROMIUM to its path")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def open_panel(browser):
    """Open a page. It must log nothing, and ask for nothing from anywhere else."""
    panels = []

    def opened(address, **options):
        panels.append(Panel(browser.new_context(**{"viewport": {"width": 1280, "height": 720}} | options), address))
        return panels[-1]

    yield opened
    for panel in panels:
        panel.page.context.close()
    assert [problem for panel in panels for problem in panel.problems] == []
