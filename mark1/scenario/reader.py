"""From a document to a frozen scenario of the model that it names."""

from pydantic import ValidationError

from mark1.errors import InputError
from mark1.models import MODELS, code_of
from mark1.scenario.document import Document
from mark1.scenario.messages import explain
from mark1.scenario.section import Scenario
from mark1.scenario.values import word


def model_of(document: Document) -> str:
    if not document.get("model") and document.get("data") is not None and document.get("cards") is None:
        raise document.locate(InputError("is for a textbook model. Add model: neuron, or model: mlp.", ("data",)))
    try:
        return word(document.get("model") or "mark1", tuple(MODELS))
    except ValueError as error:
        raise document.locate(InputError(str(error), ("model",))) from None


def read(document: Document) -> Scenario:
    """The scenario, or an InputError that gives file, line, value and a way out."""
    try:
        scenario: Scenario = code_of(model_of(document), "scenario").model_validate(document.tree)
    except ValidationError as failure:
        raise document.locate(explain(failure)) from None
    folder = str(document.folder / scenario.relative_to)
    return scenario.model_copy(update={"relative_to": folder, "title": scenario.title or document.name})
