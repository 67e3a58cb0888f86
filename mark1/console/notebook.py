"""The panel in a notebook's cell. It is the console's own page, in a frame, with the session in the kernel."""

import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from mark1.api.entry import perform, prepare
from mark1.api.run import Run
from mark1.api.simulator import Simulator
from mark1.console.blank import blank_machine
from mark1.console.html import page_html
from mark1.console.session import Connection, Session
from mark1.errors import InputError, needs_extra
from mark1.scenario import limits
from mark1.scenario.document import ScenarioSource
from mark1.simulation.setup import PerceptronSetup

try:
    import anywidget
except ImportError:
    raise InputError(needs_extra("mark1.panel", "notebook")) from None


def panel(
    scenario: ScenarioSource | Run | Simulator = "e-vs-x",
    seed: int | str | None = None,
    overrides: Mapping[str, Any] | None = None,
    *,
    classes: Sequence[str] | None = None,
) -> "NotebookPanel":
    """The live panel of a scenario, or of a blank machine with these `classes`. A run opens at its end."""
    source = scenario.result() if isinstance(scenario, Simulator) else scenario
    if (classes is not None or isinstance(source, Run)) and (seed is not None or overrides):
        raise InputError("a seed and overrides change a scenario. A run, a simulator or a blank machine takes neither.")
    if isinstance(classes, str):
        raise InputError('classes is a list of names, such as ["cat", "house"].')
    if classes is not None:
        return NotebookPanel(Session(blank_machine(list(map(str, classes)))))
    if not isinstance(source, Run):
        return NotebookPanel(Session(prepare(source, seed, overrides)))
    session = Session(source.setup)
    session.obey({"do": "seek", "step": limits.STEPS, "done": 0})
    while session.tick(1):
        pass
    return NotebookPanel(session)


class NotebookPanel(anywidget.AnyWidget):
    """Each frame in the browser asks for the next tick, so nothing runs in the kernel between a notebook's cells."""

    _esm = Path(__file__).with_name("notebook.mjs").read_text("utf-8")

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._ticked = session, time.monotonic()
        self._pages: dict[str, Connection] = {}  # one for each output that shows it
        self.on_msg(self._hear)

    def result(self) -> Run:
        """The run as far as the panel shows, with all that was done by hand. The panel pauses, and can go on."""
        panel = self._session.panel
        panel.before_action("result")
        setup = panel.saved_setup(whole=False)
        self._tell()
        if isinstance(setup, PerceptronSetup) and panel.position == (0, 0):
            return Simulator(setup).result()
        return perform(setup)

    def _hear(self, _: object, content: dict[str, Any], buffers: object) -> None:
        page, kind = content["page"], content["kind"]
        if kind == "open":
            self.send({"page": page, "html": page_html("web/notebook.js")})
        elif kind == "close":
            self._pages.pop(page, None)
        else:
            if kind == "connect":
                self._pages[page] = self._session.connect()
            if kind == "message" and (finish := self._pages[page].receive(content["text"])):
                finish()
            self._tell()

    def _tell(self) -> None:
        """Do a frame's work, and send each page what it lacks."""
        before, self._ticked = self._ticked, time.monotonic()
        busy = self._session.tick(self._ticked - before)
        for page, connection in self._pages.items():
            self.send({"page": page, "updates": list(iter(connection.update, None)), "busy": busy})
