"""Markdown as lecturers write it: `parse` reads it into markdown-it's tree, and `html` renders nodes safely."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode as Node
from markupsafe import Markup, escape
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from mark1.errors import InputError, plain, quoted, suggest
from mark1.lecture.formulas import typeset
from mark1.lecture.pandoc import pandoc_plugin
from mark1.scenario import limits
from mark1.scenario.document import at_home

OURS = "mark1:"  # in front of the name of a built-in picture
COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")  # as in text pasted from a word processor
RULE_FIRST = re.compile(r"\A---(?![ \t\r]*\n(#.*\n)*\s*[\w-]+ *:)-*")  # a --- that opens no front matter
LINE_MARK = re.compile(r"^[ \xa0]*(?:#+|[-*+]|\d+\.)[ \xa0]", re.MULTILINE)  # of a heading or an item
FORMULAS = ("math_inline", "math_inline_double", "math_block", "amsmath")
WITH_DIRECTION = {"paragraph_open", "heading_open", "bullet_list_open", "ordered_list_open", "table_open"}


def find(name: str, built_in: Mapping[str, Path], kind: str) -> Path:
    """The file of an outline or a guide. A file of that name comes before a built-in one."""
    path = at_home(name)
    if path.is_file():
        return path
    if name.lower() in built_in:
        return built_in[name.lower()]
    near = [*built_in, *(str(file) for file in path.parent.glob("*.md"))]
    raise InputError(f"{quoted(name)} is neither a file nor a built-in {kind}. {suggest(name, near)}")


def find_picture(address: str, folder: Path) -> Path | str:
    """The file that a picture's address names, or the name of a built-in picture."""
    if re.match(r"(https?|data):", address, re.IGNORECASE):
        raise InputError("slides and guides work with no network. Save this picture beside this file, and name it.")
    address = unquote(address)
    return address.removeprefix(OURS) if address.startswith(OURS) else folder / at_home(address.replace("\\", "/"))


def read_text(path: Path, exactly: bool = False) -> str:
    """With `exactly`, it keeps its line ends and any byte-order mark."""
    name = plain(str(path))
    try:
        if path.stat().st_size > limits.FILE_BYTES:
            raise InputError(f"{name}: the file is past the limit of 1 MB for an outline or a guide.")
        return path.read_bytes().decode() if exactly else path.read_text("utf-8-sig")
    except OSError as error:
        raise InputError(f"{name}: cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{name}: this is not UTF-8 text. Save it as plain text in UTF-8.") from None


def parse(text: str) -> Node:
    """The document's tree. A block's `map` holds its first line and the line after its last, counted from 0."""
    text = CONTROL.sub(" ", text)
    text = LINE_MARK.sub(lambda mark: mark[0].replace("\xa0", " "), text)  # pasted text has no-break spaces
    return Node(_MARKDOWN.parse(RULE_FIRST.sub("***", text)))


def html(nodes: Iterable[Node]) -> Markup:
    """The nodes as HTML that can run no script: the author's own tags stay text, and links open in a new tab.

    Comments and the marks of slide tools are left out. A formula with a mistake is refused.
    """
    tokens = [token for node in nodes for token in node.to_tokens()]
    return Markup(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))


class _Renderer(RendererHTML):
    """markdown-it calls the method that is named after a token's type, or else `renderToken`."""

    def renderToken(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        token = tokens[idx]
        if token.type in FORMULAS:
            return typeset(token.content, displayed=token.type != "math_inline").mathml
        if token.type in ("superscript", "subscript"):
            return str(Markup("<{0}>{1}</{0}>").format(token.type[:3], token.content))
        if token.type in (
            "reference",
            "foreign_words",
        ):  # only slides obey or refuse it, and leaving it out would break its sentence
            return str(escape(token.content))
        if token.type in WITH_DIRECTION:
            token.attrSet("dir", "auto")
        elif token.type == "link_open":
            token.attrs |= {"target": "_blank", "rel": "noreferrer"}
        return super().renderToken(tokens, idx, options, env) if token.tag else ""

    def html_inline(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        written = tokens[idx].content
        return "<br>" if re.fullmatch(r"<br */?>", written) else str(escape(COMMENT.sub("", written)))


def _markdown() -> MarkdownIt:
    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    markdown.use(front_matter_plugin).use(footnote_plugin).use(amsmath_plugin)
    markdown.use(dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True)  # as in pandoc
    markdown.disable("math_block")  # it cannot start under a line of text, as ours can
    markdown.use(pandoc_plugin)
    markdown.renderer = _Renderer()  # in place of the plugins' own HTML
    return markdown


_MARKDOWN = _markdown()
