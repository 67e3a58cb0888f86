"""Every setting of a section as a flat list, with the meaning, unit and standing that the schema gives it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from mark1.errors import Key
from mark1.scenario.presets import FITTED
from mark1.scenario.section import Section, facts


@dataclass(frozen=True)
class Parameter:
    key: Key
    value: Any  # as it would be typed
    default: bool  # whether that is the schema's own value, which is what `standing` speaks of
    meaning: str
    unit: str
    standing: str
    structural: bool
    imperfection: str  # what it is called, if it is one
    perfect: Any  # the value that takes that away, as it would be typed


def parameters(section: Section, key: Key = ()) -> Iterator[Parameter]:
    written = section.written(defaults=True)
    for name, field in type(section).model_fields.items():
        typed, value, known = field.alias or name, getattr(section, name), facts(field)
        if isinstance(value, Section):
            fitted = FITTED.get(typed, {}) if written.get("preset") == "fitted" else {}
            for each in parameters(value, (*key, typed)):
                is_fitted = (each.key[-1], each.value) in fitted.items()
                yield replace(each, default=True, standing="fitted") if is_fitted else each
        elif typed in written:
            about = field.description or "", known.get("unit", ""), known.get("standing", "")
            kind = "structural" in known, known.get("imperfection", ""), known.get("perfect")
            yield Parameter((*key, typed), written[typed], value == field.default, *about, *kind)
