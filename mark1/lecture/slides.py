"""What a slide holds. The outline's reader makes these, and the web page and the PowerPoint file are made from them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path
from typing import Any, Literal

from markdown_it.tree import SyntaxTreeNode as Node

from mark1.errors import InputError, quoted
from mark1.lecture.formulas import Formula
from mark1.wording import right_to_left


@dataclass(frozen=True)
class Line:
    """A line of an outline, to name in a message."""

    file: str
    number: int

    def at(self, node: Node) -> "Line":
        """The line on which a block begins, or this one if the parser has not said."""
        return Line(self.file, node.map[0] + 1) if node.map else self

    def error(self, message: str) -> InputError:
        return InputError(f"{self.file}:{self.number}: {message}")

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Put this line in front of any error inside."""
        try:
            yield
        except InputError as error:
            raise self.error(str(error)) from None
        except OSError as error:
            raise self.error(f"{quoted(Path(error.filename or '').name)}: {error.strerror or error}.") from None


@dataclass
class Findings:
    """What is wrong with an outline, and what its slides leave out. They are gathered so that one run names all."""

    mistakes: list[tuple[int, str]] = field(default_factory=list)  # each with the number of its line
    remarks: dict[str, list[Line]] = field(default_factory=dict)  # each with the lines that it is about
    foreign: list[tuple[Line, str]] = field(default_factory=list)  # what only another tool could show as it was meant

    @contextmanager
    def gathering(self, line: Line) -> Iterator[None]:
        """Keep any error inside, and go on. `line` is its place among the others."""
        try:
            yield
        except InputError as error:
            self.mistakes.append((line.number, str(error)))

    def mistake(self, line: Line, message: str) -> None:
        self.mistakes.append((line.number, str(line.error(message))))

    def remark(self, line: Line, message: str) -> None:
        self.remarks.setdefault(message, []).append(line)

    def left_out(self, line: Line, markup: str) -> None:
        self.remark(line, f"left out {quoted(' '.join(markup.split()))}.")

    def check(self) -> None:
        """Refuse the outline if it has any mistake."""
        if self.foreign:  # the other mistakes may be none to that tool
            file = Path(self.foreign[0][0].file)
            named = [str(line.error(f"{quoted(what)} is for another slide tool.")) for line, what in self.foreign[:5]]
            advice = "Let that tool make the slides, from a copy with mark1's figures, panels and results filled in:"
            command = f'  mark1 fill "{file}" -o "{file.with_stem(file.stem + "-filled")}"'
            raise InputError("\n".join([*dict.fromkeys(named), advice, command]))
        if self.mistakes:
            raise InputError("\n".join(dict.fromkeys(message for _, message in sorted(self.mistakes))))

    def notes(self) -> Iterator[str]:
        for message, lines in sorted(self.remarks.items(), key=lambda remark: remark[1][0].number):
            numbers = ", ".join(dict.fromkeys(str(line.number) for line in lines))
            yield f"{lines[0].file}:{numbers}: {message}"


@dataclass(frozen=True)
class Source:
    """A scenario or a stored run, and the settings that a slide changes in it."""

    path: Path
    overrides: dict[str, Any]


@dataclass(frozen=True)
class Result:
    """One value of a run's summary."""

    line: Line
    source: Source
    name: str


@dataclass
class Span:
    """Text in one style. If it has a `result`, its text is filled in once the scenario has run."""

    text: str
    bold: bool = False
    italic: bool = False
    code: bool = False
    struck: bool = False
    script: int = 0  # 1 for a superscript, and -1 for a subscript
    link: str = ""
    formula: Formula | None = None
    result: Result | None = None
    leftward: bool | None = None  # if the author has given a direction or a language


Text = list[Span]


def unstyled(text: Text) -> str:
    return "".join(span.text for span in text)


def reads_leftward(*texts: Text) -> bool:
    """Are these, taken together, written from right to left? Unless the author has said, their words decide."""
    spans = [span for text in texts for span in text]
    guessed = right_to_left(" ".join(span.text for span in spans if not (span.code or span.formula)))
    return next((span.leftward for span in spans if span.leftward is not None), guessed)


@dataclass
class Paragraph:
    text: Text
    style: Literal["plain", "item", "quote", "code", "heading", "formula", "caption"] = "plain"
    depth: int = 0  # how many lists it is inside
    number: int | None = None  # of an item in a numbered list
    leftward: bool = False  # all of a list has one direction

    @property
    def texts(self) -> list[Text]:
        return [self.text]


@dataclass
class SlideTable:
    line: Line
    rows: list[list[Text]]  # the first holds the headings
    alignments: list[str]  # of each column: left, center, right, or empty

    @property
    def texts(self) -> list[Text]:
        return [cell for row in self.rows for cell in row]

    @property
    def leftward(self) -> bool:
        """Its headings decide, if it has any, since its cells may hold Latin names."""
        return reads_leftward(*self.rows[0]) or reads_leftward(*self.texts)


Block = Paragraph | SlideTable


@dataclass(frozen=True)
class Media:
    """The files that were made for a picture, by their names in the media folder."""

    file: str
    shape: float  # width over height
    frames: tuple[tuple[str, int], ...] = ()  # of an animation: each one's file and milliseconds
    replay: str = ""  # of a panel


NOT_MADE = Media("", 4 / 3)  # it lets a slide be laid out, and its text checked, though its picture has a mistake


@dataclass(frozen=True)
class Length:
    """A number of pixels, or a share of the room that there is."""

    amount: float
    is_share: bool

    def within(self, room: float) -> float:
        return min(room, self.amount * room if self.is_share else self.amount)


WHOLE = Length(1, is_share=True)


@dataclass
class Visual:
    """What pictures and figures have in common."""

    line: Line
    description: str  # for screen readers
    _: KW_ONLY
    caption: Text = field(default_factory=list)
    width: Length = WHOLE  # at most
    height: Length = WHOLE
    media: Media = NOT_MADE


@dataclass
class Picture(Visual):
    """A picture file, or one of ours by name."""

    origin: Path | str


@dataclass
class Figure(Visual):
    """A figure of a run. For a `panel`, it is what stands in for the panel on paper and in PowerPoint."""

    source: Source
    name: str | None
    options: dict[str, Any]
    panel: bool = False


@dataclass(kw_only=True)
class Area:
    """A slide's text and pictures, or those of one of its columns."""

    body: list["Block | Columns"] = field(default_factory=list)
    pictures: list[Visual] = field(default_factory=list)
    pictures_first: bool = False


@dataclass
class Columns:
    """Areas side by side."""

    areas: list[Area] = field(default_factory=list)
    widths: list[Length | None] = field(default_factory=list)


@dataclass
class Slide(Area):
    line: Line
    title: Text
    opens_part: bool = False
    footer: Text = field(default_factory=list)
    notes: list[Block] = field(default_factory=list)
    minutes: float = 0
    cues: list[list[str]] = field(default_factory=list)  # the keys that each click presses on the panel

    @property
    def areas(self) -> list[Area]:
        return [self, *(area for block in self.body if isinstance(block, Columns) for area in block.areas)]

    @property
    def all_pictures(self) -> list[Visual]:
        return [picture for area in self.areas for picture in area.pictures]

    @property
    def panel(self) -> Figure | None:
        return next((each for each in self.all_pictures if isinstance(each, Figure) and each.panel), None)

    def spans(self) -> Iterator[Span]:
        yield from self.title
        yield from self.footer
        yield from (span for picture in self.all_pictures for span in picture.caption)
        blocks = [block for area in self.areas for block in area.body if not isinstance(block, Columns)]
        yield from (span for block in blocks + self.notes for text in block.texts for span in text)


@dataclass
class Talk:
    slides: list[Slide]
    language: str
    findings: Findings


def is_cue_table(block: Block) -> bool:
    """A table in a panel's notes whose first column lists keys."""
    return isinstance(block, SlideTable) and unstyled(block.rows[0][0]).lower() == "press"
