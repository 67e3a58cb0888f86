"""Rules that teach markdown-it pandoc's marks, and those by which a file shows that it is for another tool.

They only recognise a mark, and make a token of it. The outline's reader obeys it, leaves it out, or refuses it.
markdown-it's plugins for divs and attributes are not used: they refuse pandoc's nested ::: and its width=60%.
"""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, lheading
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline

from mark1.lecture.formulas import DEFINITION

_END = r"[ \t]*$"
_SLIDE_KEYS = "layout|class|name|template|count|exclude|hide|transition|src"  # of one slide, in remark and Slidev
_SPACING = r"\. \. \.|\\(?:pause|vfill|[vh]space\S*|[a-z]+skip)"
LABEL = r"(?:eq|fig|tbl|sec)-[\w-]*\w"  # the name of an equation, a figure, a table or a section
# The marks that start a line, by the type of their token. The group `content` becomes the token's content.
BLOCK_MARKS = {
    "comment": r"<!--(?P<content>(?s:.*?))-->",
    "notes_follow": rf"(?P<content>\?\?\?{_END}|(?i:note:{_END}|notes:))",
    "div_end": rf":{{3,}}{_END}",
    "div": r":{3,}(?P<content>.*)",
    "math_block": (
        rf"(?:\$\$|\\\[)(?P<content>(?:(?!\$\$|\\\]|\n[ \t]*\n)(?s:.))*)(?:\$\$|\\\](?={_END}))"
        rf"(?:[ \t]*\n?\{{#(?P<label>{LABEL})\}})?"
    ),
    "definition": rf"(?P<content>{DEFINITION.pattern})",
    "look": rf"(?P<content><style\b(?s:.*?)</style>|(?:{_SPACING})(?={_END}))",
    "foreign": (
        rf"(?P<content>(?:\A|(?<=---\n)|(?<=---\n\n))(?:{_SLIDE_KEYS}): .*"
        rf"|(?:--|<script\b.*|<<< .*|::\w+::|(?:\.[\w-]+)+\[|\\[a-z]+)(?={_END}))"
    ),
}
_ATTRIBUTE = r"""([.#])([^\W\d][\w:.-]*)|([\w-]+)=("[^"]*"|'[^']*'|[^\s{}"']+)"""
ATTRIBUTES = re.compile(rf"\{{:? *(?:(?:{_ATTRIBUTE})(?: +|(?=\}})))+\}}")
# The marks within a line, by the type of their token.
INLINE_MARKS = {
    "math_inline": r"\\\((?P<content>.+?)\\\)",
    "superscript": r"\^(?P<content>\w+)\^",
    "subscript": r"~(?P<content>\w+)~(?!~)",
    "reference": rf"(?P<content>(?i:\[-?@{LABEL}\]|(?<!\w)@{LABEL}))",
    "foreign_words": r"(?P<content>\{\{<.*?>\}\}|\[[^\[\]]*(?<![\w/])@\w[^\[\]]*\](?!\())",  # a shortcode, a citation
}
_OPERAND = "A-Za-z0-9Α-ω"
TIMES = re.compile(rf"(?<=[{_OPERAND})\]])\*\*?(?=[{_OPERAND}(])")
INLINE_FORMULA = re.compile(r"(?<![^\s|*])\$[^\s$][^$\n]*(?<!\s)\$(?!\d)")
HIDDEN_BAR = "\uffff"  # which is in no text


def pandoc_plugin(markdown: MarkdownIt) -> None:
    markdown.block.ruler.before("fence", "marks", _block_mark, {"alt": ["paragraph", "blockquote", "list"]})
    markdown.block.ruler.before("fence", "caption", _before_caption, {"alt": ["paragraph", "blockquote"]})
    markdown.block.ruler.at("lheading", _underlined_heading)
    markdown.disable("html_block")  # so that Markdown is still read between tags
    markdown.core.ruler.before("block", "hide_bars", _hide_bars)
    markdown.core.ruler.after("block", "show_bars", _show_bars)
    for rule in (_inline_mark, _attributes, _span, _times):
        markdown.inline.ruler.before("escape", rule.__name__, rule)


def attributes_in(text: str) -> dict[str, str]:
    """Read {.wide #first width=60%}. A class is a key with an empty value, and an identifier is passed over."""
    found = re.findall(_ATTRIBUTE, text)
    return {name or key: value.strip("\"'") for sign, name, key, value in found if sign != "#"}


def _block_mark(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Make a token of a mark that starts the line, and a paragraph of any text after it."""
    start = state.bMarks[line] + state.tShift[line]
    for kind, pattern in BLOCK_MARKS.items():
        if not (found := re.compile(pattern, re.MULTILINE).match(state.src, start, state.eMarks[end - 1])):
            continue
        if silent:
            return True
        last = line + found[0].count("\n")
        token = state.push(kind, "", 0)
        token.content, token.map = found.groupdict().get("content") or "", [line, last + 1]
        token.info = found.groupdict().get("label") or ""
        if kind == "math_block" and state.parentType == "blockquote":
            token.content = re.sub(r"\n *>", "\n", token.content)
        if rest := state.src[found.end() : state.eMarks[last]].strip():
            state.push("paragraph_open", "p", 1).map = [last, last + 1]
            inline = state.push("inline", "", 0)
            inline.content, inline.children = rest, []
            state.push("paragraph_close", "p", -1)
        state.line = last + 1
        return True
    return False


def _before_caption(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """A line that starts with a colon is a caption or a definition, and so ends the table or the paragraph above."""
    return silent and state.src.startswith(": ", state.bMarks[line] + state.tShift[line])


def _hide_bars(state: StateCore) -> None:
    """A table would take the bars of $|x|$ for the ends of cells, and turn the norm $\\|w\\|$ into $|w|$."""
    state.src = INLINE_FORMULA.sub(lambda formula: formula[0].replace("|", HIDDEN_BAR), state.src)


def _show_bars(state: StateCore) -> None:
    for token in state.tokens:
        token.content = token.content.replace(HIDDEN_BAR, "|")


def _underlined_heading(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Three hyphens always start a slide, so an underline needs four."""
    under = state.getLines(line + 1, min(line + 2, end), 0, False).strip()
    return bool(re.fullmatch("={2,}|-{4,}", under)) and lheading(state, line, end, silent)


def _inline_mark(state: StateInline, silent: bool) -> bool:
    for kind, pattern in INLINE_MARKS.items():
        if found := re.compile(pattern).match(state.src, state.pos, state.posMax):
            if not silent:
                state.push(kind, "", 0).content = found["content"]
            state.pos = found.end()
            return True
    return False


def _attributes(state: StateInline, silent: bool) -> bool:
    """Braces that hold attributes. A set such as {x=1} stays text."""
    if not (found := ATTRIBUTES.match(state.src, state.pos, state.posMax)):
        return False
    attached = state.src[: state.pos].endswith((")", "]", "`"))
    if not (attached or re.search(r"""[{ ][.#]|=["']|transition=|background|visibility=""", found[0])):
        return False
    if not silent:
        state.pending = state.pending.rstrip()
        token = state.push("attributes", "", 0)
        token.content, token.meta = found[0], attributes_in(found[0])
    state.pos = found.end()
    return True


def _span(state: StateInline, silent: bool) -> bool:
    """[words]{.class} loses its brackets."""
    if silent or state.src[state.pos] != "[" or (close := state.md.helpers.parseLinkLabel(state, state.pos)) < 0:
        return False
    if not ATTRIBUTES.match(state.src, close + 1):
        return False
    limit, state.pos, state.posMax = state.posMax, state.pos + 1, close
    state.md.inline.tokenize(state)
    state.pos, state.posMax = close + 1, limit
    return True


def _times(state: StateInline, silent: bool) -> bool:
    """The stars of 2*3 + 4*5 are multiplication. The second star of *n*th still ends its emphasis."""
    if not (found := TIMES.match(state.src, state.pos)):
        return False
    if re.search(rf"(?<![\w*)\]]){re.escape(found[0])}[^\W\d]\w*$", state.src[: state.pos]):
        return False
    if not silent:
        state.pending += found[0]
    state.pos = found.end()
    return True
