"""A user's table as a scenario of the textbook's, for one who has the table and no scenario."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from mark1.api.entry import set_up
from mark1.errors import InputError, check_known, plain
from mark1.scenario import limits
from mark1.scenario.document import Document, at_home
from mark1.scenario.values import spelling
from mark1.scenario.yaml_text import yaml_text
from mark1.scenario.yaml_tree import from_yaml
from mark1.textbook.data import SOURCES
from mark1.textbook.inline import with_points
from mark1.textbook.run import TextbookSetup

MOST_POINT_VALUES = 100_000  # in a table whose rows are written into its scenario


def is_table(name: str) -> bool:
    """Whether a name on the command line is that of a table. A text file may also hold a scenario."""
    path = at_home(name)
    is_renamed_scenario = Path(path.stem).suffix.lower() in (".yaml", ".yml", ".json")
    if path.suffix.lower() not in limits.TABLE_ENDINGS or is_renamed_scenario:
        return False
    if path.suffix.lower() == ".txt":
        with suppress(InputError):
            Document.open(name)
            return False
    return True


def table_setup(path: Path, overrides: Mapping[str, Any]) -> TextbookSetup:
    """A network on a table. If it can, the scenario holds the rows as points, so that what is saved needs no file."""
    document = Document.open({"title": path.name, "model": "mlp", "data": {"table": str(path)}}, overrides)
    try:
        setup = set_up(document)
    except InputError as error:  # the scenario is not the user's own, so the message need not say where in it
        raise InputError(str(error).removeprefix("scenario: ").removeprefix("data.table: ")) from None
    assert isinstance(setup, TextbookSetup)
    scenario, examples = setup.scenario, setup.examples
    scenario = scenario.model_copy(update={"about": scenario.about or " ".join(examples.notes)})
    if examples.classes and examples.inputs.size <= MOST_POINT_VALUES:
        inlined = with_points(scenario, examples)
        scenario = inlined if len(yaml_text(inlined.resolved()).encode()) < 0.9 * limits.FILE_BYTES else scenario
    return replace(setup, name=path.stem, scenario=scenario, document=None)


def table_text(path: Path, settings: str, for_neuron: bool, kept: Mapping[str, Any]) -> tuple[str, tuple[str, ...]]:
    """The scenario of a table that a page has sent, and notes on how it was read. The neuron takes only two classes.

    `kept` has the settings of each model that the new scenario takes over, by the model's name.
    """
    typed = from_yaml(f"{{{settings}}}".encode(), "settings")
    if not isinstance(typed, dict) or not all(typed.values()):
        raise InputError("Write each setting as a key and a value, such as label_column: species.")
    for key in typed:
        check_known("setting", spelling(key), (*SOURCES["table"], "hold_out"))
    overrides = {f"data.{key}": value for key, value in typed.items()}
    try:
        setup = table_setup(path, overrides)
    except ModuleNotFoundError:
        raise InputError("A workbook cannot be read in this page. Save it as CSV, and open that.") from None
    if setup.scenario.data.table:
        what = "is too large to open here" if setup.examples.classes else "has a number to fit, and no classes"
        options = "".join(f" --set {key}={value}" for key, value in overrides.items())
        raise InputError(plain(f"{path.name} {what}. Open it with: mark1 console {path.name}{options}"))
    model = "neuron" if for_neuron and len(setup.examples.classes) == 2 else "mlp"
    if model == "neuron" or model in kept:
        setup = table_setup(path, overrides | {"model": model} | {model: kept.get(model, {})})
    return yaml_text(setup.scenario.written()), setup.examples.notes
