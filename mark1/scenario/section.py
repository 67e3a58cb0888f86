"""What every group of settings shares: forgiving key spelling, and a meaning, unit and standing for each key."""

from collections.abc import Sequence
from functools import cache
from typing import Any, Literal, Self, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, model_validator
from pydantic.fields import FieldInfo

from mark1.errors import InputError, quoted, suggest
from mark1.scenario.values import PathText, Seed, Text, is_empty, spelling, word

Standing = Literal["documented", "reported", "inferred", "assumed"]
REQUIRED: Any = ...


def setting(
    default: Any,
    meaning: str,
    unit: str = "",
    standing: Standing | None = None,
    *,
    structural: bool = False,
    imperfection: tuple[str, Any] | None = None,
    **options: Any,
) -> Any:
    """Declare one key. `standing` says how well its default is known of the real machine.

    A `structural` key is built into the machine, and no step can change it. An `imperfection` is a way in which a part
    or the operator falls short of the textbook's: what a sentence calls it, and the value that takes it away.
    """
    facts: dict[str, Any] = {"unit": unit, "standing": standing, "structural": structural}
    facts = {name: fact for name, fact in facts.items() if fact}
    facts |= dict(zip(("imperfection", "perfect"), imperfection or (), strict=False))
    return Field(default, description=meaning, json_schema_extra=facts, **options)


def facts(field: FieldInfo) -> dict[str, Any]:
    """The `unit`, `standing`, `structural`, `imperfection` and `perfect` that a setting declares."""
    return field.json_schema_extra if isinstance(field.json_schema_extra, dict) else {}


@cache
def typed_fields(section: type[BaseModel]) -> dict[str, FieldInfo]:
    """A section's fields, by the names that users type: `for`, and not `for_`."""
    return {field.alias or name: field for name, field in section.model_fields.items()}


class Section(BaseModel):
    """A frozen group of settings."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _read(cls, given: Any) -> Any:
        given = cls.expand({} if given == "" else given)
        if not isinstance(given, dict):
            return cls.complete({}) if is_empty(given) else given
        fields = typed_fields(cls)
        tidy: dict[str, Any] = {}
        for typed, value in given.items():
            key = spelling(typed)
            if key not in fields:
                raise InputError(f"no setting {quoted(typed)}. {cls.hint(key, list(fields))}", (typed,))
            if key in tidy:
                lines = [line for other, line in getattr(given, "lines", {}).items() if spelling(other) == key]
                where = f"on lines {lines[0]} and {lines[1]}" if len(lines) > 1 else "in two spellings"
                raise InputError(f"{quoted(key)} is given twice, {where}. Keep one.", (typed,))
            kind = fields[key].annotation
            with_choices = get_origin(kind) is Literal
            try:
                tidy[key] = word(value, get_args(kind)) if with_choices else value
            except ValueError as error:
                raise InputError(str(error), (typed,)) from None
        return cls.complete(tidy)

    @classmethod
    def expand(cls, given: Any) -> Any:
        """Turn a short form into settings."""
        return given

    @classmethod
    def complete(cls, given: dict[str, Any]) -> dict[str, Any]:
        """Fill in the settings that follow from others."""
        return given

    @classmethod
    def hint(cls, key: str, known: list[str]) -> str:
        """What to say of a key that is not one of the `known`."""
        if key[:1].isdigit():
            return "Inside { }, a comma starts a new setting: write decimals as 0.5 and thousands as 1000."
        if ":" in key:
            return "Put a space after the colon."
        return suggest(key, known)

    def given(self, *keys: str) -> list[str]:
        """Those of the keys that hold a value."""
        return [key for key in keys if getattr(self, key) is not None]

    def only_one(self, keys: Sequence[str], if_none: str, advice: str) -> str:
        """The one of the keys that holds a value. More or fewer are refused."""
        if len(stated := self.given(*keys)) != 1:
            raise InputError(f"{f'has both {stated[0]} and {stated[1]}' if stated else if_none}. {advice}")
        return stated[0]

    def updated(self, inner: "Section") -> Self:
        """These settings, with those that `inner` states laid over them key by key."""
        stated = inner.model_fields_set & type(self).model_fields.keys()
        return self.model_copy(update={key: getattr(inner, key) for key in stated})

    def changed(self, parts: Sequence[str], value: Any) -> Self:
        """A copy in which one key has a new value, as typed. `parts` spell out the key. A structural one is refused."""
        if not parts:
            raise InputError("is a whole group of settings. Name one key inside it.")
        field = typed_fields(type(self)).get(parts[0])
        if field and facts(field).get("structural"):
            raise InputError("is built into the machine, and cannot change once it exists.")
        inner = getattr(self, parts[0], None) if field else None
        if isinstance(inner, Section) and (parts[1:] or inner.structural):
            value = inner.changed(parts[1:], value)
        elif field and parts[1:]:
            raise InputError(f"{quoted(parts[0])} has no settings inside it.")
        return self.model_validate(self.written(defaults=True) | {parts[0]: value})

    @property
    def structural(self) -> bool:
        """Whether some of these settings are built into the machine."""
        return any(facts(field).get("structural") for field in type(self).model_fields.values())

    def written(self, *, defaults: bool = False) -> dict[str, Any]:
        """Plain data that reads back as these settings."""
        return self.model_dump(mode="json", by_alias=True, exclude_unset=not defaults)


class Scenario(Section):
    """What the scenarios of every model share."""

    title: Text = setting("", "A heading for summaries and figures.")
    about: Text = setting("", "What the scenario shows, and where it comes from.")
    seed: Seed = setting(0, "Fixes everything that is drawn at random. It is a whole number, or any text.", ge=0)
    relative_to: PathText = setting(".", "The folder that paths start from; by default the file's own.", exclude=True)
    model: str = ""  # the scenario of each model declares this again, with its name

    def resolved(self) -> dict[str, Any]:
        """Plain data that runs the same even if the defaults change."""
        return self.written(defaults=True)
