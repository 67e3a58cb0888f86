"""Say in the scenario's own terms what pydantic found wrong."""

from pydantic import ValidationError

from mark1.errors import InputError, quoted

_WORDING = {
    "missing": "is missing.",
    "greater_than": "{value} is too small. Give more than {gt:,}.",
    "greater_than_equal": "{value} is too small. Give {ge:,} or more.",
    "less_than": "{value} is too large. Give less than {lt:,}.",
    "less_than_equal": "{value} is past the limit of {le:,}.",
    "too_short": "is empty. Give at least one.",
    "too_long": "has more than the limit of {max_length:,}.",
    "model_type": "expected settings such as {{key: value}}, not {value}.",
    "dict_type": "expected names, each with a colon and its settings, not {value}.",
    "tuple_type": "expected a list, with a dash before each item, not {value}.",
    "string_type": "expected text, not {value}. Put it in quotes.",
}


def explain(failure: ValidationError) -> InputError:
    """The first thing wrong, with the key to blame."""
    error = failure.errors(include_url=False)[0]
    context = error.get("ctx", {})
    cause = context.get("error")
    if isinstance(cause, InputError):
        return InputError(cause.message, error["loc"] + cause.key)
    if cause:
        return InputError(str(cause), error["loc"])
    if error["input"] == "" and error["type"] != "missing":
        return InputError("is empty. Give it a value, or remove it.", error["loc"])
    if error["type"] in _WORDING:
        return InputError(_WORDING[error["type"]].format(value=quoted(error["input"]), **context), error["loc"])
    return InputError(f"{quoted(error['input'])} cannot be used: {error['msg']}.", error["loc"])
