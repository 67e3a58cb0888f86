"""Turn YAML, or Python data, into a tree in which every scalar is still text.

Only the schema decides what a value means, so `011` and `no` arrive as they were typed.
"""

import os
import re
from collections.abc import Iterator, Mapping
from typing import Any

import yaml

from mark1.errors import InputError, quoted
from mark1.scenario import limits
from mark1.scenario.values import NOTHING, spelling

_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
TOO_DEEP = f"nesting is past the limit of {limits.NESTING} levels."
NO_BREAK = "this line has a no-break space, as text copied from a web page may. Type plain spaces."
TOO_MANY = f"with aliases written out, it is past the limit of {limits.NODES:,} values."


class Marked(dict[str, Any]):
    """A mapping that remembers the line of each key."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: dict[str, int] = {}


class MarkedList(list[Any]):
    """A list that remembers the line of each item."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: dict[int, int] = {}


def from_yaml(data: bytes | str, name: str) -> Any:
    """The tree of a YAML text. `name` is what messages call it."""
    try:
        _measure(yaml.parse(data, _Loader), name)
        root = yaml.compose(data, _Loader)
    except yaml.reader.ReaderError:
        raise InputError(f"{name}: this is not UTF-8 or UTF-16 text. Save it as plain text in UTF-8.") from None
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, _lines(data), name) from None
    return "" if root is None else _Builder(name, _lines(data)).tree(root)


def _lines(data: bytes | str) -> list[str]:
    """The text as PyYAML decodes it."""
    try:
        return str(yaml.reader.Reader(data).buffer).strip("\0\ufeff").splitlines()
    except yaml.reader.ReaderError:
        return []


def _measure(events: Iterator[yaml.Event], name: str) -> None:
    """Refuse what is too deep or too large from the stream of events, before any of it is built."""
    sizes: dict[str | None, tuple[int, int]] = {}  # an anchor's values and depth
    open_: list[list[Any]] = []  # each unfinished collection's anchor, values before it, and depth reached
    count = 0
    for event in events:
        depth = len(open_)
        if isinstance(event, yaml.CollectionStartEvent):
            open_.append([event.anchor, count, depth + 1])
            sizes[event.anchor] = (limits.NODES, 0)  # an alias inside its own anchor never ends
            count += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before, depth = open_.pop()
            sizes[anchor] = (count - before, depth - len(open_))
        elif isinstance(event, yaml.AliasEvent):
            values, levels = sizes.get(event.anchor, (1, 0))
            count, depth = count + values, depth + levels
        else:
            count += 1
        if open_:
            open_[-1][2] = max(open_[-1][2], depth)
        if depth > limits.NESTING or count > limits.NODES:
            line = event.start_mark.line + 1 if event.start_mark else 1
            raise InputError(f"{name}:{line}: {TOO_MANY if count > limits.NODES else TOO_DEEP}")


def _syntax_error(error: yaml.MarkedYAMLError, lines: list[str], name: str) -> InputError:
    mark = error.problem_mark or error.context_mark
    number = min(mark.line, max(len(lines) - 1, 0)) if mark else 0
    line = lines[number] if lines else ""
    said = " ".join(filter(None, [error.context, error.problem]))
    if "nesting" in said:
        cause = TOO_DEEP
    elif pasted := [n for n in range(len(lines))[max(0, number - 1) : number + 1] if "\xa0" in lines[n]]:
        number, cause = pasted[0], NO_BREAK
    elif line.lstrip().startswith("```"):
        cause = "this line is a Markdown fence, copied along with the scenario. Remove it, and the closing one."
    elif "\t" in line:
        cause = "this line has a tab. YAML is indented with spaces only."
    elif ("alias" in said and "undefined" not in said) or re.search(r"[:,\[-]\s*\*[^\w\s]", line):
        cause = f"YAML reads a leading * as an alias, in {quoted(line.strip())}. Quote the value, as in '*.jpg'."
    elif "escape" in said or "hexdecimal" in said:
        cause = (
            f"inside double quotes, YAML reads a backslash as an escape, in {quoted(line.strip())}. "
            "Use single quotes or forward slashes."
        )
    elif "mapping values" in said:
        cause = f"a stray colon or indent in {quoted(line.strip())}. Quote text that holds ': ', and line keys up."
    else:
        begun = error.context_mark.line + 1 if error.context_mark else number + 1
        since = f" (begun on line {begun})" if begun <= number else ""
        cause = f"this is not valid YAML at {quoted(line.strip())}: {said}{since}."
    return InputError(f"{name}:{number + 1}: {cause}")


class _Builder:
    def __init__(self, name: str, lines: list[str]) -> None:
        self.name = name
        self.lines = lines

    def refuse(self, line: int, message: str) -> InputError:
        return InputError(f"{self.name}:{line}: {message}")

    def tree(self, node: yaml.Node) -> Any:
        if isinstance(node, yaml.MappingNode):
            return self.mapping(node)
        if isinstance(node, yaml.SequenceNode):
            items = MarkedList()
            for place, item in enumerate(node.value):
                items.append(self.tree(item))
                items.lines[place] = item.start_mark.line + 1
            return items
        return node.value

    def mapping(self, node: yaml.MappingNode) -> Marked:
        own, merged = Marked(), Marked()
        for key, value in node.value:
            line = key.start_mark.line + 1
            if not isinstance(key, yaml.ScalarNode):
                raise self.refuse(line, "a name cannot be a list or a group. Put it in quotes.")
            if key.value.startswith("\xa0"):
                raise self.refuse(line, NO_BREAK)
            if key.value == "<<" and not key.style:
                for source in reversed(value.value) if isinstance(value, yaml.SequenceNode) else [value]:
                    if not isinstance(source, yaml.MappingNode):
                        raise self.refuse(line, "<< merges groups of settings only.")
                    _lay(self.mapping(source), merged)
                continue
            if key.value in own:
                first = own.lines[key.value]
                raise self.refuse(line, f"{quoted(key.value)} is given twice, on lines {first} and {line}. Keep one.")
            if spelling(key.value) == "bitmap":
                self.check_rows(key, value)
            own[key.value], own.lines[key.value] = self.tree(value), line
        return _lay(own, merged) if merged else own

    def check_rows(self, key: yaml.Node, value: yaml.Node) -> None:
        """Refuse a bitmap that lost rows because YAML took them for comments."""
        in_block = isinstance(value, yaml.ScalarNode) and value.style == "|"
        last = value.end_mark.line
        for number in range(last if in_block else key.start_mark.line + 1, len(self.lines)):
            line = self.lines[number]
            indent = len(line) - len(line.lstrip())
            if indent >= key.start_mark.column and re.fullmatch(r"\s*#[#. ]*", line):
                raise self.refuse(
                    number + 1,
                    f"YAML takes the row {quoted(line.strip())} for a comment. Write the bitmap with X, "
                    "or as a | block with every row indented alike.",
                )
            if number > last or (number == last and in_block):
                break
        folded = isinstance(value, yaml.ScalarNode) and " " in value.value and "\n" not in value.value.strip()
        if folded and not in_block and last > value.start_mark.line:
            raise self.refuse(key.start_mark.line + 1, "YAML runs these rows together. Write them as a | block.")


def _lay(upper: Marked, lower: Marked) -> Marked:
    lower.update(upper)
    lower.lines.update(upper.lines)
    return lower


def from_python(data: Any) -> Any:
    """The tree of a dict, list or scalar, as if it had been typed in a file."""
    count = 0

    def tree(value: Any, depth: int) -> Any:
        nonlocal count
        if type(value) is str:
            return value
        count += len(value) if isinstance(value, dict | list | tuple | range) else 0
        if depth > limits.NESTING or count + getattr(value, "size", 0) > limits.NODES:
            raise InputError(TOO_DEEP if depth > limits.NESTING else TOO_MANY)
        if hasattr(value, "tolist"):  # NumPy's arrays and scalars
            return tree(value.tolist(), depth)
        if isinstance(value, Mapping):
            mapping = {str(key): tree(item, depth + 1) for key, item in value.items()}
            if len(mapping) < len(value):
                raise InputError("two keys of one dict are the same as text, such as 1 and '1'. Keep one.")
            return mapping
        if isinstance(value, list | tuple | range):
            return [tree(item, depth + 1) for item in value]
        if isinstance(value, os.PathLike):
            return os.fspath(value)
        return NOTHING if value is None else str(value)

    return tree(data, 0)
