"""Reads an outline in Markdown into slides, and notes each mistake with its line."""

import difflib
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import date
from itertools import groupby
from pathlib import Path
from typing import Any, Literal

from markdown_it.tree import SyntaxTreeNode as Node

from mark1.errors import InputError, plain, quoted
from mark1.lecture import blocks, markdown
from mark1.lecture.inline import SHOWN_NOTES, InlineReader, length
from mark1.lecture.markdown import FORMULAS, parse
from mark1.lecture.pandoc import attributes_in
from mark1.lecture.slides import (
    Area,
    Block,
    Columns,
    Findings,
    Line,
    Paragraph,
    Slide,
    SlideTable,
    Span,
    Talk,
    Text,
    is_cue_table,
    reads_leftward,
    unstyled,
)
from mark1.scenario.yaml_tree import from_yaml

OUTLINES = {path.stem: path for path in sorted(Path(__file__).with_name("outlines").glob("*.md"))}
MOST_SLIDES, MOST_PICTURES = 500, 4
NOTES = re.compile(r"(?:(?:speaker|presenter)\S*[ -])?notes?:?(?: *\((\d{1,3}(?:\.\d+)?) *min\w*\))?", re.IGNORECASE)
SOURCE = re.compile(r"sources?:?", re.IGNORECASE)
KEY = re.compile(r"(Shift\+)?(.|Space|Enter|Esc|Home|End)", re.IGNORECASE)
TITLE_KEYS = ("title", "subtitle", "author", "institute", "date")  # of the front matter
TODAY = ("today", "now", "last-modified", r"\today")  # as its date
FOREIGN_KEYS = re.compile("marp|headingDivider|layout|class|mdc|drawings|filters|include-.*")  # of the front matter
LEFTWARD = {
    "ar",
    "ckb",
    "dv",
    "fa",
    "he",
    "ps",
    "sd",
    "ug",
    "ur",
    "yi",
}  # languages that are written from right to left

Part = Literal["body", "footer", "notes"]


def find_outline(name: str) -> Path:
    return markdown.find(name, OUTLINES, "outline")


def read_outline(path: Path) -> Talk:
    """Read an outline. Its mistakes are kept in the talk's findings, unless the file cannot be read at all."""
    name, text = plain(str(path)), markdown.read_text(path)
    talk = _Reader(name, path.resolve().parent, parse(_without_title_block(text))).talk()
    if path.suffix.lower() in (".qmd", ".rmd"):
        talk.findings.foreign.insert(0, (Line(name, 1), path.name))
    if talk.findings.foreign:
        talk.findings.check()
    if not any(slide.title or slide.all_pictures for slide in talk.slides):
        talk.findings.check()
        raise InputError(f"{name}: there are no slides. Start one with a heading, such as  # My talk")
    return talk


def _without_title_block(text: str) -> str:
    """pandoc's older title block, of lines that start with %, becomes a heading with lines under it."""
    if not (found := re.match(r"(% .*\n){1,3}", text)):
        return text
    title, *others = (line[2:] for line in found[0].splitlines())
    return "".join([f"# {title}\n", *(f"{line}  \n" for line in others), text[found.end() :]])


@dataclass
class _Div:
    """A ::: block that is open, and where its contents go."""

    line: Line
    part: Part
    area: Area
    leftward: bool | None  # of the text around it
    columns: Columns | None = None  # if it holds columns


class _Reader:
    """Goes through the document's blocks, and puts each on a slide, in its footer or in its notes."""

    def __init__(self, name: str, folder: Path, document: Node) -> None:
        self.folder, self.findings = folder, Findings()
        self.inline = InlineReader(Line(name, 1), folder, self.findings)
        self.nodes = [node for node in document.children if node.type != "footnote_block"]
        self.footnotes = [note for node in document.children if node.type == "footnote_block" for note in node.children]
        self.settings: dict[str, Any] = {}  # the front matter
        self.slides = [Slide(self.line, [])]
        self.part: Part = "body"
        self.divs: list[_Div] = []

    @property
    def line(self) -> Line:
        return self.inline.line

    @property
    def slide(self) -> Slide:
        return self.slides[-1]

    @property
    def target(self) -> tuple[Part, Area]:
        """Where the next block goes."""
        return (self.divs[-1].part, self.divs[-1].area) if self.divs else (self.part, self.slide)

    def talk(self) -> Talk:
        for node in self.nodes:
            self.inline.line = self.line.at(node)
            with self.findings.gathering(self.line):
                self.read(node)
            if len(self.slides) > MOST_SLIDES:
                raise self.line.error(f"this is past the limit of {MOST_SLIDES} slides.")
        for div in self.divs:
            self.findings.mistake(div.line, "this block is never closed. End it with a line of :::")
        self.inline.references.fill_in(self.findings)
        slides = [slide for slide in self.slides if not _is_empty(slide)]
        if "title" in self.settings and slides[1:] and not slides[0].body and slides[0].title == slides[1].title:
            del slides[0]  # the outline has a title slide of its own
        for slide in slides:
            _check_pictures(slide, self.findings)
            slide.cues = _cues(slide, self.findings) if slide.panel else []
        if self.settings:  # as in the tools that have front matter, a # with anything under it is an ordinary slide
            for slide in slides[1:]:
                slide.opens_part &= not (slide.body or slide.pictures)
        return Talk(slides, str(self.settings.get("lang") or "en"), self.findings)

    def read(self, node: Node) -> None:
        match node.type:
            case "front_matter":
                self.front_matter(node)
            case "heading":
                self.heading(node)
            case "hr" if not self.divs:
                self.rule(node)
            case "div":
                self.open_div(node.content.strip(" :"))
            case "div_end" if self.divs:
                self.inline.leftward = self.divs.pop().leftward
            case _:
                self.add(node)

    def front_matter(self, node: Node) -> None:
        settings = from_yaml("\n" + node.content, self.line.file)  # padded, so that its lines count as the outline's
        self.settings = settings if isinstance(settings, dict) else {}
        self.inline.has_bibliography = "bibliography" in self.settings
        self.inline.leftward = _direction(self.settings, None)
        for key in filter(FOREIGN_KEYS.fullmatch, self.settings):
            self.inline.refuse(f"{key}:")
        if others := [key for key in self.settings if key not in (*TITLE_KEYS, "lang", "dir")]:
            self.findings.remark(self.line, f"passed over these settings: {', '.join(others)}.")
        if not self.settings.get("title"):
            return
        title, *lines = (_named(self.settings[key]) for key in TITLE_KEYS if self.settings.get(key))
        lines = [date.today().isoformat() if line in TODAY else line for line in lines]
        self.slides.append(Slide(self.line, self.phrase(title), opens_part=True))
        self.slide.body += [_paragraph(self.phrase(line)) for line in lines]
        self.take_asides()
        self.slides.append(Slide(self.line, []))

    def phrase(self, markdown: str) -> Text:
        """One line of Markdown from outside the document's text, such as its title."""
        return self.inline.text(parse(f"# {' '.join(markdown.split())}").children[0])

    def start_slide(self) -> None:
        if _is_empty(self.slide):  # as after a rule
            self.slide.line = self.line
        else:
            self.slides.append(Slide(self.line, []))
        self.part = "body"

    def rule(self, node: Node) -> None:
        after = node.next_sibling
        if self.part == "notes" and after and after.type != "heading":
            advice = "is what follows a slide, or more notes? Write ## here, or remove the line."
            self.findings.mistake(self.line, advice)
        self.start_slide()

    def heading(self, node: Node) -> None:
        """A heading starts a slide, opens a slide's notes or its source, or is a subheading."""
        words, major = node.children[0].content.strip("*_"), node.tag in ("h1", "h2")
        if major and NOTES.fullmatch(words) and not self.divs:
            self.findings.mistake(self.line, SHOWN_NOTES)
        elif notes := NOTES.fullmatch(words):
            self.slide.minutes += float(notes[1] or 0)
            self.open_part("notes")
        elif SOURCE.fullmatch(words) and not major:
            self.open_part("footer")
        elif not major and self.target[0] != "notes" and _is_almost_notes(words):
            self.open_part("notes")
            advice = f"are these the speaker's notes? Head them Notes or Notes (2 min), not {quoted(words)}."
            self.findings.mistake(self.line, f"{advice} If they are for the hall, make the line **bold**.")
        elif self.divs:
            self.add(node)
        elif major or not (self.slide.title or self.slide.body or self.part != "body"):
            self.title(node)
        else:
            self.part = "notes" if self.part == "notes" else "body"
            self.add(node)

    def open_part(self, part: Part) -> None:
        if self.divs:
            self.divs[-1].part = part
        else:
            self.part = part

    def title(self, heading: Node) -> None:
        self.start_slide()
        self.slide.line, self.slide.opens_part = self.line, heading.tag == "h1"
        self.slide.title = self.inline.text(heading)
        self.take_asides()

    def open_div(self, written: str) -> None:
        given = attributes_in(written) if "{" in written else dict.fromkeys(written.lower().split()[:1], "")
        div = _Div(self.line, *self.target, self.inline.leftward)
        columns = self.divs[-1].columns if self.divs else None
        self.divs.append(div)
        self.inline.leftward = _direction(given, div.leftward)
        if div.part == "notes":
            return
        if any(NOTES.fullmatch(name) or _is_almost_notes(name) for name in given):
            div.part = "notes"
        elif "columns" in given and div.area is self.slide and div.part == "body":
            div.columns = Columns()
            div.area.body.append(div.columns)
        elif "column" in given and columns:
            div.area = Area()
            columns.areas.append(div.area)
            columns.widths.append(length(given.get("width", "")))
        elif given.keys() & {"aside", "footer"}:
            div.part = "footer"
        elif "title" in given:  # of a callout
            self.inline.refuse(f"::: {written}")
        elif given.keys() - {"dir", "lang"}:
            self.inline.leave_out(f"::: {written}", given)

    def add(self, node: Node) -> None:
        part, area = self.target
        if part == "body" and re.match(r"(?i)note: ", node.children[0].content if node.type == "paragraph" else ""):
            self.findings.remark(self.line, 'the hall sees this "Note:". If it is for the speaker, write "Notes:".')
        made = list(self.blocks(node))
        leftward = reads_leftward(*(text for block in made for text in block.texts))
        made = [replace(block, leftward=leftward) if isinstance(block, Paragraph) else block for block in made]
        self.take_pictures()  # before the text is added, to see whether they came first
        if part == "body":
            area.body += made
        elif part == "notes":
            self.slide.notes += made
        elif part == "footer":
            self.add_to_footer(made)
        self.take_asides()

    def take_asides(self) -> None:
        """Place the footnotes and pictures that were met in the text just read."""
        self.take_footnotes()
        self.take_pictures()

    def add_to_footer(self, made: list[Block]) -> None:
        for block in made:
            if isinstance(block, SlideTable):
                raise block.line.error("a source is a line or two of text, and cannot hold a table.")
            self.slide.footer += [Span(" "), *block.text] if self.slide.footer else block.text

    def take_pictures(self) -> None:
        (part, area), pictures, self.inline.pictures = self.target, self.inline.pictures, []
        if pictures and part == "body":
            area.pictures_first |= not area.body
            area.pictures += pictures
        elif pictures:
            self.findings.mistake(pictures[0].line, "a picture goes on the slide, above its ### Source and ### Notes.")

    def take_footnotes(self) -> None:
        """A footnote goes to the footer, unless its mark is in the notes."""
        for number in self.inline.footnotes:  # which grows if a footnote has one of its own
            text = [span for block in self.footnotes[number].children for span in self.inline.text(block)]
            note = _paragraph([Span(str(number + 1), script=1), Span(" "), *text])
            if self.target[0] == "notes":
                self.slide.notes.append(note)
            else:
                self.add_to_footer([note])
        self.inline.footnotes = []

    def blocks(self, node: Node, depth: int = 0) -> Iterator[Block]:
        self.inline.line = self.line.at(node)
        match node.type:
            case "bullet_list" | "ordered_list":
                for number, item in enumerate(node.children, int(node.attrs.get("start", 1))):
                    inside = list(self.all_blocks(item, depth + 1))
                    if inside and isinstance(inside[0], Paragraph):
                        inside[0].style = "item"
                        inside[0].number = number if node.type == "ordered_list" else None
                    yield from inside
            case "blockquote":
                for block in self.all_blocks(node, depth):
                    if isinstance(block, Paragraph) and block.style == "plain":
                        block.style = "quote"
                    yield block
            case "table":
                line, rows = self.line, [row for section in node.children for row in section.children]
                alignments = [str(cell.attrs.get("style", "")).partition(":")[2] for cell in rows[0].children]
                yield SlideTable(line, [self.cells(row) for row in rows], alignments)
            case "fence" | "code_block":
                with self.findings.gathering(self.line):
                    yield from self.fenced(node, depth)
            case "heading":
                yield Paragraph(self.inline.text(node), "heading", depth)
            case "paragraph":
                yield from _paragraphs(self.inline.text(node), depth)
            case kind if kind in (*FORMULAS, "definition"):
                yield from _paragraphs(self.inline.formula(node), depth)
            case "comment" if self.settings:
                self.findings.remark(self.line, "left out a comment. If it is a speaker's note, put it in ::: notes")
            case "look":
                self.inline.leave_out(node.content)
            case "foreign" | "notes_follow":
                self.inline.refuse(node.content)

    def all_blocks(self, parent: Node, depth: int) -> Iterator[Block]:
        """The blocks inside a list's item or a quotation, where a mark may open notes as it does anywhere."""
        before = self.target[0]
        for node in parent.children:
            if node.type in ("div", "div_end") or self.target[0] != before:
                self.inline.line = self.line.at(node)
                self.read(node)
            else:
                yield from self.blocks(node, depth)

    def cells(self, row: Node) -> list[Text]:
        self.inline.line = self.line.at(row)
        return [self.inline.text(cell) for cell in row.children]

    def fenced(self, node: Node, depth: int) -> Iterator[Block]:
        code = node.content
        if kind := blocks.kind_of(node.info, blocks.is_closed(node), blocks.KINDS, self.line):
            self.inline.pictures.append(blocks.read_figure(kind, code, self.line, self.folder))
            return
        if re.match(r"(?i)\{[=a-z]|mermaid\b", node.info.strip()):  # it is meant to be run or drawn
            self.inline.refuse(node.markup + node.info)
        yield Paragraph([Span(code.rstrip("\n").expandtabs(4), code=True)], "code", depth)


def _paragraph(text: Text) -> Paragraph:
    return Paragraph(text, leftward=reads_leftward(text))


def _paragraphs(text: Text, depth: int) -> Iterator[Paragraph]:
    """A displayed formula parts the text around it. One that is alone in its paragraph counts as displayed."""
    alone = len(text) == 1
    for displayed, group in groupby(text, lambda span: bool(span.formula and (span.formula.displayed or alone))):
        spans = list(group)
        if displayed:
            yield from (Paragraph([span], "formula", depth) for span in spans)
        elif unstyled(spans).strip():
            yield Paragraph(spans, depth=depth)


def _direction(given: Mapping[str, Any], otherwise: bool | None) -> bool | None:
    """Whether the author's `dir`, or else `lang`, says that the text runs from right to left."""
    if given.get("dir") in ("ltr", "rtl"):
        return bool(given["dir"] == "rtl")
    return str(given["lang"]).lower().partition("-")[0] in LEFTWARD if "lang" in given else otherwise


def _named(value: object) -> str:
    """A value of the front matter. The authors may be a list, and each a group with a name."""
    if isinstance(value, list):
        return ", ".join(map(_named, value))
    if isinstance(value, dict):
        return _named(value["name"]) if "name" in value else " ".join(map(_named, value.values()))
    return str(value)


def _is_almost_notes(words: str) -> bool:
    """Is this a slip for "Notes", such as "Ntoes" or "Notes, 2 min", but not "Nodes"?"""
    first = re.split(r"\W", words.lower())[0]
    misspelt = set(first) <= set("notes") and difflib.get_close_matches(first, ["notes"], cutoff=0.8)
    return bool(misspelt) and first != "note"


def _is_empty(slide: Slide) -> bool:
    return not (slide.title or slide.body or slide.pictures or slide.notes)


def _check_pictures(slide: Slide, findings: Findings) -> None:
    if slide.panel and (slide.body or len(slide.pictures) > 1):
        advice = "a panel fills its slide. Move the rest under ### Notes, or to another slide."
        findings.mistake(slide.panel.line, advice)
    for area in slide.areas:
        if len(area.pictures) > MOST_PICTURES:
            advice = f"a slide has room for {MOST_PICTURES} pictures. Start another with ##."
            findings.mistake(area.pictures[-1].line, advice)


def _cues(slide: Slide, findings: Findings) -> list[list[str]]:
    cues = []
    for table in slide.notes:
        if not (isinstance(table, SlideTable) and is_cue_table(table)):
            continue
        for number, row in enumerate(table.rows[1:], table.line.number + 2):
            keys = unstyled(row[0]).split()
            if wrong := [key for key in keys if not KEY.fullmatch(key)]:
                advice = "List keys with spaces between, as in: S S Shift+E Space Esc"
                findings.mistake(replace(table.line, number=number), f"{quoted(wrong[0])} is not a key. {advice}")
            cues.append(keys)
    return cues
