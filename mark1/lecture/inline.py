"""Reads the text within one block of an outline: its styles, formulas, results, pictures and footnotes."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from html import unescape
from pathlib import Path
from typing import Any

from markdown_it.tree import SyntaxTreeNode as Node

from mark1.lecture.blocks import find_source, refuse_results
from mark1.lecture.formulas import DEFINITION, typeset
from mark1.lecture.markdown import FORMULAS, find_picture
from mark1.lecture.pandoc import attributes_in
from mark1.lecture.references import References, label_in
from mark1.lecture.slides import WHOLE, Findings, Length, Line, Picture, Result, Span, Text, Visual, unstyled

RESULT = re.compile(r"\{\{(.*?)\}\}")
CITATION = re.compile(r"(?<!\w)@\w+")
REMARK_CLASS = re.compile(r"(?<!\S)\.[a-z][\w.-]*\[")
MARP_PICTURE = re.compile(r"^bg\b|(?<!\S)(w|h|width|height):\d")
SHOWN_NOTES = "this would be shown to the hall. Speaker's notes go under the heading  ### Notes, or in  ::: notes"
# What Markdown takes for plain text, though its writer meant something else.
SLIPS = {
    r"^\+[-:]{3,}\+[-:+]*$": "this is a grid table. Write it with | signs, and |---|---| under its headings.",
    r"^#{1,3}[^\W\d]": "put a space after the #. To show a # as it is, put it in `backticks`.",
    r"(?i)^notes:|::+ *\{?\.?notes": SHOWN_NOTES,
    r"\[\^\w+\]": "this footnote has no text. Give it a line such as  [^1]: Rosenblatt, 1958",
    r"<!--": "this comment is never closed. End it with -->",
    r"!\[.*\]\(": "this picture cannot be read. A name with spaces goes in angle brackets: ![A camera](<my photo.jpg>)",
    r"\$\$(?!\$)\s*[\w\\]|^\$\$$|\$.*\\[a-zA-Z]|\\[a-zA-Z]+(\{|.*\$)": (
        "this TeX is not inside a formula. Write $x^2$ with no space next to the $ signs, or $$ before and after "
        "it with no empty line between. To show it as it is, put it in `backticks`."
    ),
}
# What Markdown's marks and HTML's tags do to the text inside them.
STYLES: dict[str, dict[str, Any]] = {
    "strong": {"bold": True},
    "b": {"bold": True},
    "em": {"italic": True},
    "i": {"italic": True},
    "s": {"struck": True},
    "del": {"struck": True},
    "code": {"code": True},
    "kbd": {"code": True},
    "sup": {"script": 1},
    "sub": {"script": -1},
}
BREAKS = {"br": "\n", "/p": "\n", "/li": "\n", "/tr": "\n", "/td": " ", "/th": " "}
TAG = re.compile(r"<(/?)([\w:-]+)(.*?)/?>", re.DOTALL)
# Tags that are markup even with no attribute. Any other, such as the one in List<int>, is the author's text.
LAYOUT_TAGS = re.compile(
    r"a|p|u|br|hr|div|span|center|small|big|font|mark|section|aside|figure|figcaption|details|summary|blockquote|pre"
    r"|h[1-6]|[uo]l|li|table|t[rdh]|thead|tbody|header|footer"
)
EMBEDDED = ("video", "audio", "iframe", "object", "embed", "template")  # whose content a slide would lose
CONDITIONAL = re.compile(r"hidden|visibility|content-.*|(when|unless)-.*|absolute|v-.*")  # among attributes
PIXELS = {"": 1, "px": 1, "pt": 96 / 72, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4, "em": 30}


def length(written: str) -> Length | None:
    """Read a length such as 60%, 300 or 4in. Anything else gives None."""
    found = re.fullmatch(rf"(\d*\.?\d+) *(%|{'|'.join(PIXELS)})", written)
    if not (found and float(found[1])):
        return None
    return Length(float(found[1]) * PIXELS.get(found[2], 0.01), is_share=found[2] == "%")


class InlineReader:
    """Turns a block's text into spans. Its pictures and footnotes wait here for the outline's reader."""

    def __init__(self, line: Line, folder: Path, findings: Findings) -> None:
        self.line = line  # the one being read
        self.folder, self.findings = folder, findings
        self.leftward: bool | None = None  # as the author's `dir` or `lang` says
        self.has_bibliography = False
        self.definitions = ""  # of TeX commands, so far
        self.references = References()
        self.pictures: list[Visual] = []
        self.footnotes: list[int] = []  # by their places in the document's list

    def refuse(self, markup: str) -> None:
        self.findings.foreign.append((self.line, markup))

    def leave_out(self, markup: str, attributes: Iterable[str] = ()) -> None:
        """Markup that only changes a slide's look. With an attribute that may hide something, it is refused."""
        if any(map(CONDITIONAL.fullmatch, attributes)):
            self.refuse(markup)
        else:
            self.findings.left_out(self.line, markup)

    def text(self, block: Node) -> Text:
        """The text of a paragraph, a heading or a cell, without the space that marks have left around it."""
        text = [span for child in block.children for span in self._spans(child, Span("", leftward=self.leftward))]
        while text and not text[0].text.strip():
            del text[0]
        while text and not text[-1].text.strip():
            del text[-1]
        if text and not text[0].code:
            text[0].text = text[0].text.lstrip(" ")
        if text and block.type == "paragraph":  # pandoc's mark for a table's caption or a definition
            text[0].text = text[0].text.removeprefix(": ")
        for node in block.walk():
            if label := label_in(node, "sec"):
                self.references.targets[label] = f"“{unstyled(text)}”"
            elif text and (label := label_in(node, "tbl")):
                text[0].text = text[0].text.removeprefix("Table: ")
                text = [Span(f"Table {self.references.number(label)}: "), *text]
        return text

    def formula(self, node: Node) -> Text:
        """A formula as one span, or as none if it only defines commands or has a mistake."""
        self.definitions += "".join(DEFINITION.findall(node.content))
        if tex := DEFINITION.sub("", node.content).strip():
            if label := node.info or label_in(node.next_sibling, "eq"):
                tex += rf"\tag{{{self.references.number(label)}}}"
            with self.findings.gathering(self.line), self.line.blamed():
                refuse_results(tex, self.folder)
                formula = typeset(tex, displayed=node.type != "math_inline", definitions=self.definitions)
                return [Span(formula.words, formula=formula)]
        return []

    def _spans(self, parent: Node, style: Span) -> Iterator[Span]:
        styles = [style]  # and then one for each HTML tag that is open
        for node in parent.children:
            style = styles[-1]
            match node.type:
                case "text":
                    yield from self._words(node.content, style)
                case "softbreak" | "hardbreak":
                    self.line = replace(self.line, number=self.line.number + 1)
                    yield Span(" " if node.type == "softbreak" else "\n")
                case "code_inline":
                    yield replace(style, text=node.content, code=True)
                case "superscript" | "subscript":
                    yield replace(style, text=node.content, **STYLES[node.type[:3]])
                case kind if kind in FORMULAS:
                    yield from self.formula(node)
                case "footnote_ref":
                    if node.meta["id"] not in self.footnotes:
                        self.footnotes.append(node.meta["id"])
                    yield Span(str(node.meta["id"] + 1), script=1)
                case "reference":
                    reference = replace(style, text=node.content)
                    self.references.waiting.append((self.line, reference))
                    yield reference
                case "html_inline":
                    yield from self._tag(node.content, styles)
                case "image":
                    self._image(node)
                case "attributes":
                    self._attributes(node)
                case "foreign_words":
                    self.refuse(node.content)
                case _:
                    link = str(node.attrs.get("href", style.link))
                    inner = replace(style, link="" if link.startswith("#") else link, **STYLES.get(node.tag, {}))
                    yield from self._spans(node, inner)
            self.line = replace(self.line, number=self.line.number + node.content.count("\n"))

    def _words(self, text: str, style: Span) -> Iterator[Span]:
        """Plain text, with any {{SCENARIO: RESULT}} in it set apart."""
        if advice := next((advice for pattern, advice in SLIPS.items() if re.search(pattern, text)), None):
            self.findings.mistake(self.line, advice)
            return
        if found := (self.has_bibliography and CITATION.search(text)) or REMARK_CLASS.search(text):
            self.refuse(found[0])
        for place, piece in enumerate(RESULT.split(text)):
            scenario, colon, name = piece.partition(": ")
            if place % 2 and colon:
                with self.findings.gathering(self.line), self.line.blamed():
                    source = find_source(scenario.strip(), self.folder, {})
                    yield replace(style, text="100%", result=Result(self.line, source, name.strip()))
            elif place % 2 or "{{" in piece:
                self.findings.mistake(self.line, "a result is written on one line, as {{e-vs-x: accuracy}}.")
            elif piece:
                yield replace(style, text=piece)

    def _attributes(self, node: Node) -> None:
        if "notes" in node.meta:
            self.findings.mistake(self.line, SHOWN_NOTES)
        elif node.meta and not (node.previous_sibling and node.previous_sibling.type == "image"):
            self.leave_out(node.content, node.meta)

    def _tag(self, written: str, styles: list[Span]) -> Iterator[Span]:
        """Obey an HTML tag or leave it out. One that opens a style adds it to `styles`, until it is closed."""
        if written.startswith("<!--"):
            return
        closing, name, rest = found.groups() if (found := TAG.fullmatch(written)) else ("", "", "")
        name = name.lower()
        if re.search(r"class=[\"']?notes\b", rest):
            self.findings.mistake(self.line, SHOWN_NOTES)
        elif name in EMBEDDED or re.search("[-:]", name):  # a name with a hyphen is a component of Vue's
            self.refuse(written)
        elif name == "img":
            given = {key: unescape(value) for key, value in attributes_in(rest).items()}
            given |= dict(re.findall(r"(width|height): *([^; ]+)", given.get("style", "")))
            self._picture(given.get("src", ""), given.get("alt", ""), given, caption=[])
        elif name in STYLES and not rest.strip():
            styles[:] = styles[: max(1, len(styles) - 1)] if closing else [*styles, replace(styles[-1], **STYLES[name])]
        elif closing + name in BREAKS:
            yield Span(BREAKS[closing + name])
        elif not (LAYOUT_TAGS.fullmatch(name) or "=" in rest or written.endswith("/>")):
            yield replace(styles[-1], text=written)
        elif not closing:
            self.leave_out(f"<{name}>", re.findall(r"[\w-]+", rest))

    def _image(self, node: Node) -> None:
        """A picture's size is in braces after it."""
        after, description = node.next_sibling, node.content
        given = dict(after.meta) if after and after.type == "attributes" else {}
        if unused := given.keys() - {"width", "height", "fig-alt"}:
            self.leave_out(", ".join(sorted(unused)), unused)
        if MARP_PICTURE.search(description):
            self.refuse(f"![{description}]")
        caption = self._caption(node)
        self._picture(str(node.attrs["src"]), given.get("fig-alt", unstyled(caption) or description), given, caption)

    def _caption(self, image: Node) -> Text:
        """A picture with a label has its description under it, after its number."""
        if not (label := label_in(image.next_sibling, "fig")):
            return []
        line, words = self.line, list(self._spans(image, Span("", leftward=self.leftward)))
        self.line = line  # the picture's own, if its description has several
        return [Span(f"Figure {self.references.number(label)}{': ' if words else ''}"), *words]

    def _picture(self, address: str, description: str, given: Mapping[str, str], caption: Text) -> None:
        width, height = (length(given.get(side, "")) or WHOLE for side in ("width", "height"))
        with self.findings.gathering(self.line), self.line.blamed():
            origin = find_picture(address, self.folder)
            self.pictures.append(Picture(self.line, description, origin, width=width, height=height, caption=caption))
