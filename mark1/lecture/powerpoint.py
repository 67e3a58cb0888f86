"""The slides as a PowerPoint file, with text that can be edited, and the notes."""

import io
from pathlib import Path
from typing import Any
from urllib.parse import quote

from mark1.errors import InputError, needs_extra, quoted
from mark1.lecture import layout
from mark1.lecture.formulas import Formula, Piece
from mark1.lecture.layout import COLOURS, Box, Layout, Stack
from mark1.lecture.measuring import TYPEFACES
from mark1.lecture.pictures import as_png
from mark1.lecture.slides import Block, Paragraph, SlideTable, Span, Talk, Text, reads_leftward, unstyled

try:
    import pptx
    import resvg_py
    from pptx.dml.color import RGBColor
    from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE, PP_ALIGN
    from pptx.opc.constants import RELATIONSHIP_TYPE
    from pptx.oxml.ns import qn
    from pptx.oxml.xmlchemy import OxmlElement
except ImportError:
    raise InputError(needs_extra("--pptx", "powerpoint")) from None

EMU = 9525  # PowerPoint's units in a pixel
TITLE_AND_CONTENT = 1  # among the layouts of python-pptx's template
PLAIN_TABLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"  # PowerPoint's style with no fill and no grid
ALIGNMENTS = {"left": PP_ALIGN.LEFT, "center": PP_ALIGN.CENTER, "right": PP_ALIGN.RIGHT}
FORMULA_TYPEFACE = "Times New Roman"
BASELINES = {1: "30000", -1: "-25000"}  # of a superscript and a subscript, in thousandths of a percent


def presentation(talk: Talk, layouts: list[Layout], media: Path) -> Any:
    deck, slides = pptx.Presentation(), talk.slides
    _widen(deck)
    about = deck.core_properties
    about.title = " ".join(unstyled(slides[0].title).split())[:255]
    about.language = talk.language[:255]
    about.last_modified_by = about.comments = ""
    for number, (slide, boxes) in enumerate(zip(slides, layouts, strict=True), 1):
        page = _Page(deck.slides.add_slide(deck.slide_layouts[TITLE_AND_CONTENT]), boxes.kind)
        page.title(slide.title, boxes.title)
        with slide.line.blamed():
            page.body(boxes.stacks)
        for picture, box in boxes.pictures:
            with picture.line.blamed():
                page.picture(_as_bitmap(media / picture.media.file, box), picture.description, box)
        footer = slide.footer
        if slide.panel:
            replay = quote(f"{media.name}/{slide.panel.media.replay}")
            footer = [Span("Open the panel's replay", link=replay), Span(". "), *footer]
        page.footer(footer, boxes.footer)
        page.footer([Span(str(number))], layout.NUMBER, "right")
        page.notes(slide.notes)
    _list_notes_master(deck)
    return deck


def _widen(deck: Any) -> None:
    """Make the template 16:9, and its placeholders too, for the slides that a lecturer adds."""
    wider = layout.WIDTH * EMU / deck.slide_width
    for template in (deck.slide_master, *deck.slide_layouts):
        for shape in template.placeholders:
            if shape.element.xpath("p:spPr/a:xfrm"):  # the others take their place from the master
                shape.left, shape.width = round(shape.left * wider), round(shape.width * wider)
    deck.slide_width, deck.slide_height = layout.WIDTH * EMU, layout.HEIGHT * EMU
    del deck.element.sldSz.attrib["type"]  # which said 4:3


def _list_notes_master(deck: Any) -> None:
    """python-pptx leaves this list out, and Keynote is reported to refuse a file that has notes without it."""
    relation = deck.part.relate_to(deck.part.notes_master_part, RELATIONSHIP_TYPE.NOTES_MASTER)
    masters = _element("p:notesMasterIdLst")
    masters.append(_element("p:notesMasterId", **{qn("r:id"): relation}))
    deck.element.sldMasterIdLst.addnext(masters)


class _Page:
    def __init__(self, slide: Any, kind: str) -> None:
        self.slide, self.kind = slide, kind
        dark = kind == "part"
        self.ink = "FFFFFF" if dark else COLOURS["ink"]
        self.accent = COLOURS["lamp" if dark else "accent"]
        self.grey = COLOURS["rule" if dark else "grey"]
        if kind in ("part", "statement"):
            slide.background.fill.solid()
            slide.background.fill.fore_color.rgb = _colour(COLOURS["ink" if dark else "cream"])

    def title(self, text: Text, box: Box) -> None:
        part = self.kind == "part"
        line = _placed(self.slide.shapes.title, box, MSO_ANCHOR.BOTTOM if part else MSO_ANCHOR.MIDDLE).paragraphs[0]
        _direct(line, reads_leftward(text), "center" if self.kind == "statement" else "")
        _write(line, text, box.size, self.accent if part else self.ink, "serif")

    def body(self, stacks: list[Stack]) -> None:
        """Paragraphs that follow one another share a shape. The first such is the placeholder, for the outline view."""
        placeholder = self.slide.placeholders[1]
        for stack in stacks:
            paragraphs: list[tuple[Paragraph, Box]] = []
            groups = [paragraphs]
            for block, box in stack:
                if isinstance(block, SlideTable):
                    self.table(block, box)
                elif block.style == "formula" and (formula := block.text[0].formula):
                    self.formula(formula, box)
                else:
                    paragraphs.append((block, box))
                    continue
                groups.append(paragraphs := [])
            for group in filter(None, groups):
                self.paragraphs(placeholder or self.text_box(), group)
                placeholder = None
        if placeholder:
            placeholder.element.getparent().remove(placeholder.element)

    def paragraphs(self, shape: Any, group: list[tuple[Paragraph, Box]]) -> None:
        frame = _placed(shape, layout.around(group[0][1], group[-1][1]), MSO_ANCHOR.TOP)
        counts: dict[int, tuple[int, int]] = {}  # at each depth, the first and the last number so far
        for place, (block, box) in enumerate(group):
            first, last = counts.get(block.depth, (0, -2))
            counts = {depth: count for depth, count in counts.items() if depth < block.depth}
            if block.number is not None:  # PowerPoint counts on for as long as paragraphs name the same first number
                first = first if block.number == last + 1 else block.number
                counts[block.depth] = first, block.number
            self.paragraph(frame.add_paragraph() if place else frame.paragraphs[0], block, box.size, first)

    def paragraph(self, line: Any, block: Paragraph, size: float, first_number: int) -> None:
        _direct(line, block.leftward and block.style != "code", "center" if block.style == "caption" else "")
        line.level = min(max(block.depth - 1, 0), 8)
        line.space_before, line.space_after = 0, round(layout.SPACE * size * EMU)
        indent = round(layout.INDENT * size * EMU)
        properties = line._p.get_or_add_pPr()  # python-pptx has no interface for indents and bullets
        properties.set("marL", str(block.depth * indent))
        properties.set("indent", str(-indent if block.style == "item" else 0))
        if block.style != "item":
            properties.append(_element("a:buNone"))
        elif block.number is None:
            properties.append(_element("a:buChar", char="•"))
        else:
            start = min(max(first_number, 1), 32767)  # all that the format allows
            properties.append(_element("a:buAutoNum", type="arabicPeriod", startAt=str(start)))
        text, typeface = layout.styled(block)
        colour = self.accent if block.style in ("quote", "heading") else self.ink
        _write(line, text, size * layout.SCALES.get(block.style, 1), colour, typeface)

    def formula(self, formula: Formula, box: Box) -> None:
        if not formula.svg:
            raise InputError(f"{quoted(formula.words)} has lines or letters that cannot be drawn for PowerPoint.")
        width, height = formula.width * box.size, formula.height * box.size
        drawing = formula.svg.replace("<svg", f'<svg color="#{self.ink}" fill="#{self.ink}"', 1)
        place = Box(box.left + (box.width - width) / 2, box.top + (box.height - height) / 2, width, height)
        self.picture(resvg_py.svg_to_bytes(svg_string=drawing, width=4 * round(width + 1)), formula.words, place)

    def table(self, block: SlideTable, box: Box) -> None:
        rows, headed = layout.shown_rows(block), any(block.rows[0])
        table = self.slide.shapes.add_table(len(rows), len(rows[0]), *_emus(box)).table
        table.first_row = headed
        size = box.size * layout.SCALES["table"]
        table._tbl.tblPr[0].text = PLAIN_TABLE
        table._tbl.tblPr.set("rtl", str(int(block.leftward)))
        for column, share in zip(table.columns, layout.column_shares(block), strict=True):
            column.width = round(share * box.width * EMU)
        start = "right" if block.leftward else "left"
        for number, (row, texts) in enumerate(zip(table.rows, rows, strict=True)):
            row.height = round(size * EMU)  # it grows to hold its text
            for cell, text, alignment in zip(row.cells, texts, block.alignments, strict=True):
                padding = round(layout.PADDING * size * EMU)
                cell.margin_left = cell.margin_right = cell.margin_top = cell.margin_bottom = padding
                line = cell.text_frame.paragraphs[0]
                _direct(line, reads_leftward(text), alignment or start)
                _write(line, text, size, self.accent if headed and not number else self.ink)

    def picture(self, data: bytes, description: str, box: Box) -> None:
        shape = self.slide.shapes.add_picture(io.BytesIO(data), *_emus(box))
        shape.element.xpath(".//p:cNvPr")[0].set("descr", "".join(filter(str.isprintable, description)))

    def footer(self, text: Text, box: Box, alignment: str = "") -> None:
        if text:
            line = _placed(self.text_box(), box, MSO_ANCHOR.BOTTOM).paragraphs[0]
            _direct(line, reads_leftward(text), alignment)
            _write(line, text, box.size, self.grey)

    def notes(self, blocks: list[Block]) -> None:
        lines: list[Text] = []
        for block in blocks:
            if isinstance(block, SlideTable):
                lines += [[span for cell in row for span in (Span(" | "), *cell)][1:] for row in block.rows]
            else:
                mark = "" if block.style != "item" else "• " if block.number is None else f"{block.number}. "
                lines.append([Span(mark), *block.text])
        frame = self.slide.notes_slide.notes_text_frame
        for place, text in enumerate(lines):
            line = frame.add_paragraph() if place else frame.paragraphs[0]
            _direct(line, reads_leftward(text))
            _write(line, text, 16, COLOURS["ink"])

    def text_box(self) -> Any:
        return self.slide.shapes.add_textbox(0, 0, 0, 0)


def _as_bitmap(file: Path, box: Box) -> bytes:
    return as_png(file, 2 * round(box.width + 1), "--pptx") if file.suffix == ".svg" else file.read_bytes()


def _emus(box: Box) -> list[int]:
    return [round(length * EMU) for length in (box.left, box.top, box.width, box.height)]


def _placed(shape: Any, box: Box, anchor: MSO_ANCHOR) -> Any:
    """Put a shape in a box, and give its text frame."""
    shape.left, shape.top, shape.width, shape.height = _emus(box)
    frame = shape.text_frame
    frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = 0
    frame.word_wrap, frame.auto_size, frame.vertical_anchor = True, MSO_AUTO_SIZE.NONE, anchor
    return frame


def _direct(line: Any, leftward: bool, alignment: str = "") -> None:
    """Give a paragraph its direction. By default it is aligned with the side where it starts."""
    line.alignment = ALIGNMENTS[alignment or ("right" if leftward else "left")]
    line._p.get_or_add_pPr().set("rtl", str(int(leftward)))


def _write(line: Any, text: Text, size: float, colour: str, typeface: str = "sans") -> None:
    for span in text or [Span(" ")]:  # an empty cell would have the template's size
        name = FORMULA_TYPEFACE if span.formula else TYPEFACES["mono" if span.code else typeface][0]
        for part in _as_text(span, reads_leftward(text)):
            for place, piece in enumerate(part.text.split("\n")):
                if place:
                    line.add_line_break()
                run = line.add_run()
                run.text = piece
                run.font.name, run.font.size = name, round(size * EMU)
                run.font.bold, run.font.italic = part.bold, part.italic
                run.font.color.rgb = _colour(colour)
                run.hyperlink.address = part.link or None
                if part.script:
                    run.font._rPr.set("baseline", BASELINES[part.script])
                if part.struck:
                    run.font._rPr.set("strike", "sngStrike")


def _as_text(span: Span, leftward: bool) -> Text:
    """PowerPoint has no pictures within a line, so a formula there is text with italics and scripts, unbroken."""
    if not span.formula:
        return [span]
    marks = [Piece("\u200e")] * leftward  # which keep it running from left to right
    pieces = [*marks, *span.formula.pieces, *marks]
    return [Span(piece.text.replace(" ", "\xa0"), piece.bold, piece.italic, script=piece.script) for piece in pieces]


def _colour(digits: str) -> Any:
    return RGBColor.from_string(digits)  # type: ignore[no-untyped-call]


def _element(tag: str, **attributes: str) -> Any:
    element = OxmlElement(tag)
    element.attrib.update(attributes)
    return element
