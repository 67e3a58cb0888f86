"""The editor's actions, each a function of the session."""

from collections.abc import Callable
from typing import Annotated, Any

from pydantic import Field

from mark1.console.editor.text import NAME, brief, control_values, with_control
from mark1.console.panel import Data, action
from mark1.console.untrusted import confine
from mark1.results.folder import file_name
from mark1.scenario import limits
from mark1.scenario.document import Document

Text = Annotated[str, Field(max_length=limits.FILE_BYTES)]


@action
def source(session: Any) -> Data:
    """The scenario on the machine now, to be edited."""
    scenario, opened = session.panel.scenario(whole=True), session.source
    scenario.pop("relative_to", None)
    if opened.states(scenario):
        return {"text": opened.text}
    return {"text": opened.comments + brief(opened.with_typed_seed(scenario))}


@action
def check_text(session: Any, text: Text, control: str = "", value: Text = "") -> Data:
    """Check a text's settings, after setting any control. Give the text, and the value of each control."""
    if control:
        text = with_control(text, control, value)
    document = Document.from_text(text, NAME)
    confine(document, session.first)
    return {"text": text, "controls": control_values(document)}


@action
def open_edited(session: Any, text: Text) -> None:
    """Open a text at its start. With another title it gets another name, for the files that are saved from it."""
    title = Document.from_text(text, NAME).get("title")
    retitled = isinstance(title, str) and title != session.view()["layout"]["title"]
    name = file_name(title).lower() if retitled else session.panel.name
    session.open_as_work(session.source.edited(text), name)
    session.obey({"do": "seek", "step": 0, "done": 0.0})


EDITING: dict[str, Callable[..., Any]] = {"source": source, "check_text": check_text, "open_edited": open_edited}
