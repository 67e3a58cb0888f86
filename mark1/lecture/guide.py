"""Reads a guide in Markdown into stops, and refuses a mistake with its line. docs/guides.md gives the syntax."""

import base64
import mimetypes
import re
from html import unescape
from pathlib import Path
from tempfile import TemporaryDirectory

from markdown_it.tree import SyntaxTreeNode as Node
from markupsafe import Markup

from mark1.console.guide.data import Guide, Passage, Question, Stop
from mark1.errors import InputError, plain, quoted
from mark1.lecture import markdown
from mark1.lecture.blocks import is_closed, kind_of
from mark1.lecture.guide_blocks import KINDS, Blocks, opens
from mark1.lecture.outline import NOTES
from mark1.lecture.slides import Line, Picture
from mark1.results.measures import measure_of

GUIDES = {path.stem: path for path in sorted(Path(__file__).with_name("guides").glob("*.md"))}
TOUR = "tour"
QUESTION = re.compile(r"Question\s+(\S{1,20}?)[.:]?(?:\s+\(.*\)[.:]?)?", re.IGNORECASE)  # with any marks in brackets
NEARLY_A_QUESTION = re.compile(r"(?:Question\s*|Q\.?\s*)\d\S{0,20}?(?:[.:)]|\s+\(|$)", re.IGNORECASE)
MEASURE = re.compile(r"\{\{\s*(predict\b:?\s*)?(.*?)\s*\}\}")
QUOTE = Markup('<output data-measure="{}">…</output>')
PREDICTION = Markup(
    '<div class="prediction"><div id="{label}">{text}</div><p>Your prediction: <input type="number" step="any" '
    'min="0" {limit} {question} data-measure="{measure}" data-button="{button}" aria-labelledby="{label}"> {unit}</p>'
    "<p hidden>Your machine: <b></b></p></div>"
)
ANSWER_BOX = Markup(
    '<div class="question"><div id="{label}">{text}</div>'
    '<textarea data-question="{id}" aria-labelledby="{label}" dir="auto" rows="3"></textarea></div>'
)


def with_tour(name: str | None) -> list[Guide]:
    """The guides of a page or a console: the one that is named, if any, and then the tour."""
    paths = [markdown.find(name, GUIDES, "guide")] if name else []
    return [read_guide(path) for path in dict.fromkeys([*paths, GUIDES[TOUR]])]


def read_guide(path: Path) -> Guide:
    reader = _Reader(path)
    for node in markdown.parse(markdown.read_text(path)).children:
        reader.add(node)
    reader.end_passage()
    if not reader.guide.stops:
        raise InputError(f"{reader.line.file}: there are no stops. Start one with a heading, such as  # My guide")
    return reader.guide


class _Reader:
    def __init__(self, path: Path) -> None:
        self.guide = Guide(path.stem)
        self.folder = path.resolve().parent
        self.blocks = Blocks(self.folder, self.guide.scenarios)
        self.line = Line(plain(str(path)), 1)  # the one being read
        self.has_panel_block = False  # whether the last passage has one
        self.in_notes = False  # which are the author's own, as in an outline
        self.undecided: Line | None = None  # of a prediction that no button has followed yet
        self.predicting: list[Question] = []  # those of such predictions that are questions

    @property
    def passage(self) -> Passage:
        return self.guide.stops[-1].passages[-1]

    def add(self, node: Node) -> None:
        """Take the next block of the document."""
        self.line = self.line.at(node)
        is_then = node.type == "heading" and _words(node).lower().rstrip(":") == "then"
        is_notes = node.type == "heading" and NOTES.fullmatch(_words(node))
        if node.tag in ("h1", "h2"):
            if is_then or is_notes:
                raise self.line.error(f"this would be a stop that all can read. Write  ### {plain(_words(node))}")
            self.end_passage()
            self.guide.stops.append(Stop(_words(node)))
        elif node.type in ("comment", "front_matter"):
            return
        elif not self.guide.stops:
            raise self.line.error("a guide starts with a heading: a #, a space and a title, such as  # My guide")
        elif is_then:
            if not (self.passage.buttons or self.passage.wait):
                raise self.line.error("nothing would reveal this. Above it, put a button or a panel block with wait:")
            self.end_passage()
            self.guide.stops[-1].passages.append(Passage())
        elif node.type == "div" and "notes" in node.content:
            raise self.line.error("a guide would show this block. Put your own notes under the heading  ### Notes")
        elif node.type == "notes_follow" or is_notes:
            self.in_notes = True
        elif not self.in_notes:
            self.passage.html += str(self.html(node))

    def end_passage(self) -> None:
        """A stop whose panel block opens a machine owns it, until it waits for the reader to change it."""
        if self.undecided:
            raise self.undecided.error("nothing would decide this prediction. Put a button after it.")
        self.has_panel_block = self.in_notes = False
        *earlier, own = self.guide.stops[-1].passages if self.guide.stops else [Passage()]
        if opens(own.actions):
            own.state = own.actions
        elif earlier and (last := earlier[-1]).state and not last.wait and len(last.buttons) == 1:
            own.state = last.state + last.buttons[0] + own.actions

    def html(self, node: Node) -> Markup:
        if node.type == "fence":
            return self.fenced(node)
        for inner in node.walk():
            self.line = self.line.at(inner)
            if inner.type == "image":
                inner.attrs["src"] = self.picture(inner)
            elif inner.type == "fence" and inner.info.strip().lower() in KINDS:
                raise self.line.error("this block is inside a list or a quotation. Start it at the left margin.")
            elif inner.type == "paragraph" and inner is not node and _question_id(inner):
                raise self.line.error("this question is inside a list or a quotation. Give it a paragraph of its own.")
            elif inner.type == "softbreak" and _begins_question(_span_from(inner.next_sibling)):
                raise self.line.error("a question stands inside this paragraph. Put an empty line before it.")
            elif inner.type in ("paragraph", "heading") and _is_nearly_a_question(inner):
                raise self.line.error(
                    "is this a question? Start its paragraph as in  **Question 1a.**  to give it a box."
                )
        self.line = self.line.at(node)
        with self.line.blamed():
            text, predicted = self.with_quotes(node)
            question_id = _question_id(node) if node.type == "paragraph" else ""
            if question_id:
                self.add_question(question_id, node)
        label = f"question-{self.guide.id}-{self.line.number}"
        if predicted:
            return self.prediction(predicted, question_id, label, text)
        return ANSWER_BOX.format(id=question_id, label=label, text=text) if question_id else text

    def with_quotes(self, node: Node) -> tuple[Markup, str]:
        """A block's HTML, with a place for each {{measure}}; and the measure that it asks the reader to predict."""
        predicted: list[str] = []

        def placed(found: re.Match[str]) -> str:
            self.blocks.check_measure(name := unescape(found[2]))
            predicted.extend([name] * bool(found[1]))
            return "" if found[1] else QUOTE.format(name)

        pieces = re.split(r"(?s)(<code\b.*?</code>|<math\b.*?</math>|<[^>]*>)", str(markdown.html([node])))
        pieces[::2] = [MEASURE.sub(placed, piece) for piece in pieces[::2]]
        if len(predicted) > 1:
            raise InputError("a paragraph predicts only one measure.")
        if any(re.search(r"\{\{|\{\s*predict\b", piece) for piece in pieces[::2]):
            raise InputError("a measure is written on one line, as {{accuracy}} or {{predict: accuracy}}")
        return Markup("".join(pieces)), "".join(predicted)

    def prediction(self, measure: str, question_id: str, label: str, text: Markup) -> Markup:
        """The next button decides it."""
        if (kind := measure_of(measure).unit) == "word":
            raise self.line.error(f"{quoted(measure)} is not a number, so it cannot be predicted.")
        self.undecided, unit = self.line, {"share": "%", "seconds": "s"}.get(kind, "")
        self.predicting += self.guide.questions[-1:] * bool(question_id)
        question = Markup('data-question="{}"').format(question_id) if question_id else ""
        stated = {"measure": measure, "button": len(self.passage.buttons), "question": question}
        return PREDICTION.format(label=label, text=text, unit=unit, limit="max=100" * (unit == "%"), **stated)

    def fenced(self, node: Node) -> Markup:
        kind = kind_of(node.info, is_closed(node), (*KINDS, "figure"), self.line)
        if kind == "button":
            label, actions = self.blocks.button(node.content, self.line)
            self.passage.buttons.append(actions)
            for question in self.predicting:  # it is about the machine that this button runs
                question.scenario = self.blocks.opened
            self.undecided, self.predicting = None, []
            return Markup('<button class="guide-action" dir="auto">{}</button>').format(label)
        if kind == "panel":
            if self.has_panel_block:
                raise self.line.error("this is a second panel block. Join the two, or make this one a ```button.")
            self.has_panel_block = True
            self.passage.actions, self.passage.point, self.passage.wait = self.blocks.panel(node.content, self.line)
            return Markup()
        if kind == "figure":
            raise self.line.error("a guide has no figures. Save one with mark1 plot, and show it as a picture.")
        return markdown.html([node])

    def add_question(self, question_id: str, paragraph: Node) -> None:
        questions = self.guide.questions
        if any(question.id == question_id for question in questions):
            raise InputError(f"there is already a question {quoted(question_id)}. Give each its own number.")
        text = MEASURE.sub("", _words(paragraph)).removeprefix(_words(_first_span(paragraph))).strip()
        questions.append(Question(question_id, text, len(self.guide.stops) - 1, self.blocks.opened))

    def picture(self, image: Node) -> str:
        """The picture as an address that holds it, since a page is one file."""
        from mark1.lecture.pictures import picture_media

        with self.line.blamed(), TemporaryDirectory() as folder:
            origin = markdown.find_picture(str(image.attrs["src"]), self.folder)
            file = Path(folder, picture_media(Picture(self.line, image.content, origin), Path(folder)).file)
            return f"data:{mimetypes.guess_type(file)[0]};base64,{base64.b64encode(file.read_bytes()).decode()}"


def _words(node: Node) -> str:
    """A node's text, without markup."""
    spans = (each for each in node.walk() if each.type in ("text", "code_inline", "softbreak", "hardbreak"))
    return "".join(" " if span.type.endswith("break") else span.content for span in spans).strip()


def _span_from(span: Node | None) -> Node | None:
    """markdown-it puts an empty text in front of bold text, which this passes over."""
    return span.next_sibling if span and span.type == "text" and not span.content else span


def _first_span(paragraph: Node) -> Node:
    return _span_from(next(iter(paragraph.children[0].children), None)) or paragraph


def _begins_question(span: Node | None) -> re.Match[str] | None:
    return QUESTION.fullmatch(_words(span)) if span and span.type == "strong" else None


def _question_id(paragraph: Node) -> str:
    """The 1a of a paragraph that starts with **Question 1a.**, or else ""."""
    match = _begins_question(_first_span(paragraph))
    return match[1] if match else ""


def _is_nearly_a_question(block: Node) -> bool:
    return bool(NEARLY_A_QUESTION.match(_words(block))) and not (block.type == "paragraph" and _question_id(block))
