"""The editor's actions. Running its text is the session's own `open_text`."""

from collections.abc import Callable
from typing import Annotated, Any

from pydantic import Field

from mark1.console.editor.text import NAME, brief, control_values, with_control
from mark1.console.panel import Data, action
from mark1.console.untrusted import confine
from mark1.scenario import limits
from mark1.scenario.document import Document

Text = Annotated[str, Field(max_length=limits.FILE_BYTES)]


@action
def source(session: Any) -> Data:
    """The scenario on the machine now, to be edited."""
    return {"text": brief(session.panel.scenario(whole=True))}


@action
def revise(session: Any, text: Text, control: str = "", value: Text = "") -> Data:
    """Check a text's settings, after setting any control. Give the text, and the value of each control."""
    if control:
        text = with_control(text, control, value)
    document = Document.from_text(text, NAME)
    confine(document, [session.first])
    return {"text": text, "controls": control_values(document)}


EDITING: dict[str, Callable[..., Any]] = {"source": source, "revise": revise}
