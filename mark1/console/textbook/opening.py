"""The session's actions that open a network: on a user's table, or on the examples that the neuron has.

The textbook's code is imported only when one of them is used, so that the Mark I's page starts without it.
"""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

from pydantic import Field

from mark1.api.entry import set_up
from mark1.console.panel import action, unpacked
from mark1.errors import InputError
from mark1.results.folder import file_name
from mark1.scenario import limits
from mark1.scenario.document import Document

Text = Annotated[str, Field(max_length=1000)]


@action
def open_table(
    session: Any, data: Annotated[str, Field(max_length=2 * limits.FILE_BYTES)], name: Text, settings: Text = ""
) -> None:
    """A table's file in base64, and any YAML settings for reading it. Its rows become points, which need no file."""
    from mark1.console.textbook.tables import table_text

    given = Path(name)
    with TemporaryDirectory() as scratch:
        path = Path(scratch, file_name(given.stem) + "." + file_name(given.suffix[1:]))
        path.write_bytes(unpacked(data))
        model, kept = session.view()["layout"]["model"], {}
        if model != "mark1" and session.panel.name == path.stem:  # the same table, read another way
            own = session.panel.demonstration.scenario.written().get(model, {})
            kept[model] = {key: value for key, value in own.items() if key != "start"}
        text, notes = table_text(path, settings, model == "neuron", kept)
    session.open_text(text, path.stem)
    if notes:
        session.panel.say(" ".join([*notes, "Under Data, you can read the table another way."]))


@action
def add_hidden_layer(session: Any) -> None:
    """Give the neuron's examples to a network, in the same window."""
    from mark1.console.textbook.demonstration import CHANGED
    from mark1.console.textbook.neuron import NeuronPanel
    from mark1.textbook.run import TextbookSetup

    if not isinstance(session.panel, NeuronPanel):
        raise InputError("Only the single neuron can be given a hidden layer.")
    neuron = session.panel.demonstration
    if neuron.problem:
        raise InputError(neuron.problem)
    stated = {key: value for key, value in neuron.stated().items() if key in ("seed", "data", "relative_to")}
    title = "With a hidden layer" + CHANGED * neuron.scenario.title.endswith(CHANGED)
    document = Document.open({"title": title, "model": "mlp"} | stated)
    read_already = TextbookSetup(neuron.name, neuron.scenario, None, neuron.examples)
    session.open(replace(set_up(document, read_already), name=f"{neuron.name}-network"))
    session.panel.restore((replace(session.panel.demonstration, window=neuron.window), 0))


OPENING: dict[str, Callable[..., Any]] = {"open_table": open_table, "add_hidden_layer": add_hidden_layer}
