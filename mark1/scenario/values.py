"""The kinds of value in a scenario, each read from text as people type it."""

import math
import re
import zlib
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from functools import lru_cache
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, BeforeValidator, PlainSerializer, WithJsonSchema

from mark1.errors import quoted, suggest
from mark1.scenario import limits
from mark1.wording import SECONDS

T = TypeVar("T")

LARGEST = 1e15
NEGATIVE = ("-", "−", "–", "no", "n", "false", "f", "negative", "neg", "off")
POSITIVE = ("+", "yes", "y", "true", "t", "positive", "pos", "on")
TIME_UNITS = {
    name: seconds
    for seconds, names in {
        0.001: "ms msec millisecond milliseconds",
        1: "s sec secs second seconds",
        SECONDS["min"]: "min mins minute minutes",
        SECONDS["h"]: "h hr hrs hour hours",
        SECONDS["days"]: "d day days",
        7 * SECONDS["days"]: "w week weeks",
        SECONDS["years"]: "y yr year years",
    }.items()
    for name in names.split()
}
_AMOUNT = r"[+-]?(?:\d[\d_]*(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?"
_COMMA = re.compile(r"\d,\d")

# Sees every path that a scenario names before anything is read, and may refuse it with a ValueError.
path_check: ContextVar[Callable[[str], object]] = ContextVar("path_check", default=lambda path: None)


class _Nothing(str):
    """Python's None. It reads as `none`; in place of a group of settings it is YAML's empty value."""


NOTHING = _Nothing("none")


def is_empty(value: object) -> bool:
    return isinstance(value, _Nothing) or (isinstance(value, str) and value in ("", "null", "~"))


def are_signs(names: Iterable[str]) -> bool:
    """Whether some classes' names say by themselves which is the positive one."""
    return all(name.lower() in NEGATIVE + POSITIVE for name in names)


def spelling(word: object) -> str:
    """One spelling for `Error Correction`, `error_correction` and `error-correction`."""
    return _spelling(str(word))


@lru_cache(maxsize=4096)
def _spelling(word: str) -> str:
    return re.sub(r"[\s_-]+", "_", word.strip().lower())


def hyphenated(name: str) -> str:
    """A name as built-in scenarios and comparisons spell theirs."""
    return spelling(name).replace("_", "-")


def is_none(value: object) -> bool:
    return value is None or (isinstance(value, str) and spelling(value) in ("none", "null", "~", "off"))


def _scalar(value: object, wanted: str) -> str:
    if isinstance(value, dict | list | tuple):
        raise ValueError(f"expected {wanted}, not {quoted(value)}.")
    text = str(value).strip().lower().replace("−", "-")
    if not text:
        raise ValueError(f"has no value. Give {wanted}.")
    if len(text) > 100:
        raise ValueError(f"{quoted(value)} is too long to be {wanted}.")
    if _COMMA.search(text):
        raise ValueError(f"{quoted(value)} has a comma. Write decimals as 0.5 and thousands as 1000.")
    return text


def number(value: object, *, examples: str = "2, 0.5 or 1e3") -> float:
    text = _scalar(value, "a number")
    try:
        result = float(text)
    except ValueError:
        raise ValueError(f"{quoted(value)} is not a number. Write one such as {examples}.") from None
    if not math.isfinite(result) or abs(result) > LARGEST:
        raise ValueError(f"{quoted(value)} is not a finite number between -1e15 and 1e15.")
    return result


def whole(value: object) -> int:
    result = number(value)
    if not result.is_integer():
        raise ValueError(f"{quoted(value)} is not a whole number.")
    return int(result)


def seed(value: object) -> int:
    """A whole number, or the checksum of any other text, in which capitals and outer spaces do not count."""
    try:
        is_text = not abs(float(str(value).replace("−", "-"))) <= LARGEST
    except ValueError:
        is_text = isinstance(value, str) and bool(value.strip()) and not is_none(value) and not _COMMA.search(value)
    return zlib.crc32(str(value).strip().casefold().encode(errors="replace")) if is_text else whole(value)


def ratio(value: object) -> float:
    """A number, or a percentage of 1."""
    text = _scalar(value, "a share such as 10% or 0.1")
    return number(text[:-1]) / 100 if text.endswith("%") and text != "%" else number(value, examples="10% or 0.1")


def share(value: object) -> float:
    result = ratio(value)
    if 1 < result <= 100 and "%" not in str(value):
        raise ValueError(f'{quoted(value)} is more than the whole. Did you mean "{result:g}%"?')
    if not 0 <= result <= 1:
        raise ValueError(f"{quoted(value)} is not a share between 0% and 100%.")
    return result


def spread(value: object) -> float:
    """A standard deviation as a share of the mean. It can pass 100%, but then needs its sign: 30 may mean 30%."""
    result = ratio(value)
    if result > 1 and "%" not in str(value):
        raise ValueError(f'{quoted(value)} could be "{result:g}%" or "{100 * result:g}%". Write the one that you mean.')
    if not 0 <= result <= 10:
        raise ValueError(f"{quoted(value)} is not a spread between 0% and 1000%.")
    return result


def _spread_text(value: float) -> float | str:
    return value if value <= 1 else f"{100 * value:.15g}%"


def duration(value: object) -> float:
    """Seconds, from `90s`, `1.5 h` or `1 h 30 min`."""
    text = _scalar(value, "a duration such as 90 s")
    if re.fullmatch(r"[\d.]+(:[\d.]+)+", text):
        raise ValueError(f'{quoted(value)} has no unit: hours or minutes? Write it as "1 h 30 min" or "90 s".')
    part = rf"(?>({_AMOUNT}))\s*([a-z]+)\.?\s*"
    if not re.fullmatch(f"(?:{part})+", text):
        if not re.fullmatch(_AMOUNT, text):
            raise ValueError(f'{quoted(value)} is not a duration. Write one such as "90 s" or "1.5 h".')
        if number(text) == 0:
            return 0.0
        raise ValueError(f'{quoted(value)} has no unit. Did you mean "{text} s", "{text} min" or "{text} h"?')
    seconds = 0.0
    for amount, unit in re.findall(part, text):
        if unit not in TIME_UNITS:
            units = ["ms", "s", "min", "h", "days", "weeks", "years"]
            raise ValueError(f"{quoted(value)} has the unknown unit {quoted(unit)}. Use {', '.join(units)}.")
        if number(amount) < 0:
            raise ValueError(f"{quoted(value)} is negative. A duration is 0 s or more.")
        seconds += number(amount) * TIME_UNITS[unit]
    if seconds > limits.MACHINE_TIME:
        raise ValueError(f"{quoted(value)} is past the limit of {limits.MACHINE_TIME // limits.YEAR} years.")
    return round(seconds, 6)


def lasting(value: object) -> float:
    seconds = duration(value)
    if seconds < 0.001:
        raise ValueError(f"{quoted(value)} is too short. Give 1 ms or more.")
    return seconds


def duration_text(seconds: float) -> str:
    """The shortest text that `duration` reads back exactly."""
    for unit in ("days", "h", "min"):
        if seconds > SECONDS[unit] and seconds % SECONDS[unit] == 0:
            return f"{seconds / SECONDS[unit]:.0f} {unit}"
    return f"{seconds:.6f}".rstrip("0").rstrip(".") + " s"


def rate(value: object) -> float:
    """Travel a second, from `0.5 per hour`, `0.5/h`, or a plain share of a motor's speed."""
    text = _scalar(value, 'a rate such as "0.5 per hour"')
    if match := re.fullmatch(rf"({_AMOUNT})\s*s?\s*(?:/|per )\s*([a-z]+)", text):
        return number(match[1]) / duration(f"1 {match[2]}")
    return ratio(value)


def switch(value: object) -> bool:
    text = _scalar(value, "true or false")
    if text not in ("true", "yes", "on", "1", "false", "no", "off", "0", "none"):
        raise ValueError(f"{quoted(value)} is neither true nor false.")
    return text in ("true", "yes", "on", "1")


def word(value: object, choices: tuple[str, ...]) -> str:
    text = _scalar(value, f"one of {', '.join(choices)}")
    for choice in choices:
        if spelling(choice) == spelling(text):
            return choice
    raise ValueError(f"{quoted(value)} is not known. {suggest(text, choices)}")


def path(value: str) -> str:
    if re.search(r"[\x00-\x1f\x85\xa0\u2028\u2029]", value):
        raise ValueError(
            f"{quoted(value)} holds a control character: inside double quotes, YAML reads a backslash as an "
            "escape (\\n is a newline). Use single quotes or forward slashes."
        )
    if not value.strip():
        raise ValueError("has no value. Give a path.")
    value = value.replace("\\", "/")
    path_check.get()(value)
    return value


def listed(value: object) -> object:
    """Let one item stand for a list of one."""
    return value if isinstance(value, list | tuple) else [value]


def optional(value: object) -> object:
    return None if is_none(value) else value


def one_of(*choices: str) -> BeforeValidator:
    """Read one of some words. Editors offer them."""
    words: Any = Literal[choices]
    return BeforeValidator(lambda value: word(value, choices), json_schema_input_type=words)


def accepts(*types: str) -> WithJsonSchema:
    """Tell editors which JSON types a value may be typed as."""
    return WithJsonSchema({"type": list(types)})


_NUMERIC = accepts("number", "string")
_AS_DURATION = PlainSerializer(duration_text)
_TIMED = WithJsonSchema({"anyOf": [{"type": "string", "pattern": r"\d.*[A-Za-z]"}, {"const": 0}]})

Number = Annotated[float, BeforeValidator(number), _NUMERIC]
Whole = Annotated[int, BeforeValidator(whole), accepts("integer", "string")]
Seed = Annotated[int, BeforeValidator(seed), accepts("integer", "string")]
Share = Annotated[float, BeforeValidator(share), _NUMERIC]
Spread = Annotated[float, BeforeValidator(spread), PlainSerializer(_spread_text), _NUMERIC]
Rate = Annotated[float, BeforeValidator(rate), _NUMERIC]
Duration = Annotated[float, BeforeValidator(duration), _AS_DURATION, _TIMED]
Lasting = Annotated[float, BeforeValidator(lasting), _AS_DURATION, _TIMED]  # a duration that is not zero
Switch = Annotated[bool, BeforeValidator(switch), accepts("boolean", "string")]
Text = Annotated[str, accepts("string", "number", "boolean", "null")]
PathText = Annotated[str, AfterValidator(path)]
OrNone = Annotated[T | None, BeforeValidator(optional)]
OrZero = Annotated[T, BeforeValidator(lambda value: 0 if is_none(value) else value)]  # `none` switches it off
Several = Annotated[tuple[T, ...], BeforeValidator(listed)]
