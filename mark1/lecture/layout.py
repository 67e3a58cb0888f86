"""Where things stand on a slide of 1280×720, and how large its text is. The web page and PowerPoint both follow it."""

import math
from dataclasses import dataclass, field, replace
from typing import Literal

from mark1.lecture import measuring
from mark1.lecture.slides import Area, Block, Columns, Paragraph, Slide, SlideTable, Text, Visual, reads_leftward

WIDTH, HEIGHT = 1280, 720
LEFT, ACROSS, GAP = 64, 1152, 36
SPACE, INDENT, PADDING = 0.6, 1.4, 0.35  # in ems: after a block, of a list, and around a cell's text
SCALES = {"quote": 1.2, "code": 0.8, "heading": 1.1, "table": 0.9}  # of the body's size
TEXT_SIZES = range(36, 15, -2)
SMALLER_SIZES = TEXT_SIZES[3:]  # beside a picture
COLOURS = {"ink": "1F2328", "grey": "656D76", "rule": "C9CED4", "accent": "9A4A00", "lamp": "FFD98A", "cream": "FAF4E6"}
CAPTION_SIZE = 24
LONGEST_CAPTION = 75  # in ems: a slide's text goes under its pictures if it is no longer than this
LONGEST_WORD = 8.5  # in ems: a longer word in a table may be broken
LEAST_LINE = 10  # in ems: a paragraph is never set narrower
LEAST_PICTURE = 220  # the height to which a picture in a column may shrink, to make room for text


@dataclass(frozen=True)
class Box:
    left: float
    top: float
    width: float
    height: float
    size: float = 0  # of its text

    @property
    def bottom(self) -> float:
        return self.top + self.height


Stack = list[tuple[Block, Box]]  # blocks, one under another


@dataclass
class Layout:
    kind: Literal["plain", "statement", "part"]
    title: Box
    footer: Box
    stacks: list[Stack] = field(default_factory=list)
    pictures: list[tuple[Visual, Box]] = field(default_factory=list)


NUMBER = Box(1166, 680, 50, 24, 16)


def lay_out(slide: Slide) -> Layout:
    """Text is set smaller until it fits. If it never does, the slide is refused."""
    footer = _fitted(slide, "source", slide.footer, Box(LEFT, 664, 1090, 40), range(16, 12, -1))
    width = 620 if slide.pictures else 1024
    if slide.opens_part and (size := _size(slide, Box(96, 400, width, 250), SMALLER_SIZES[:5])):
        title = _fitted(slide, "heading", slide.title, Box(96, 110, width, 260), range(68, 27, -4))
        layout = Layout("part", title, footer)
        _stack(layout, slide, Box(96, 400, width, 250, size), 0)
        _add_pictures(layout, slide, Box(752, 90, 464, 540, CAPTION_SIZE))
        return layout
    if not (slide.body or slide.pictures):
        title = _fitted(slide, "heading", slide.title, Box(128, 140, 1024, 400), range(60, 27, -4))
        return Layout("statement", title, footer)
    title = _fitted(slide, "heading", slide.title, Box(LEFT, 28, ACROSS, 72), range(44, 21, -2))
    whole = Box(LEFT, 108, ACROSS, 552) if slide.title else Box(LEFT, 40, ACROSS, 620)
    layout = Layout("plain", title, footer)
    if caption := _text_as_caption(slide):
        _add_captioned(layout, slide.pictures, caption, replace(whole, size=SMALLER_SIZES[0]))
        return layout
    text, pictures = _divided(slide, whole)
    if not (size := _size(slide, text, SMALLER_SIZES if slide.all_pictures else TEXT_SIZES)):
        advice = "Move some under ### Notes, or start another with ##."
        raise slide.line.error(f"this slide has more text than fits. {advice}")
    _stack(layout, slide, replace(text, size=size), 0.4)
    _add_pictures(layout, slide, replace(pictures, size=CAPTION_SIZE), whole)
    return layout


def around(first: Box, last: Box) -> Box:
    """The box from the top of one block to the bottom of another."""
    return replace(first, height=last.bottom - first.top)


def column_shares(table: SlideTable) -> list[float]:
    """Each column's share of the width. A column of short entries keeps them on one line."""
    longest = [max(map(measuring.width, column)) + 1.5 for column in zip(*shown_rows(table), strict=True)]
    wanted = [min(ems, math.sqrt(12 * ems)) for ems in longest]
    return [each / sum(wanted) for each in wanted]


def styled(paragraph: Paragraph) -> tuple[Text, str]:
    """A paragraph's text in the italics or bold of its style, and its typeface."""
    if paragraph.style == "quote":
        return [replace(span, italic=True) for span in paragraph.text], "serif"
    return _bold(paragraph.text) if paragraph.style == "heading" else paragraph.text, "sans"


def _bold(text: Text) -> Text:
    return [replace(span, bold=True) for span in text]


def shown_rows(table: SlideTable) -> list[list[Text]]:
    """A table's rows, with the headings in bold. A row of empty headings is left out."""
    headings, *rows = table.rows
    return [list(map(_bold, headings)), *rows] if any(headings) or not rows else rows


def _text_as_caption(slide: Slide) -> Text:
    """The slide's text, if it is one short paragraph that can go under wide pictures. Otherwise it is empty."""
    wide = sum(picture.media.shape for picture in slide.pictures) > 1.5
    match slide.body:
        case [Paragraph(text, "plain")] if wide and not any(picture.caption for picture in slide.pictures):
            return text if measuring.width(text) <= LONGEST_CAPTION else []
    return []


def _divided(slide: Slide, room: Box) -> tuple[Box, Box]:
    """The room for the text, and the room for the pictures."""
    if not (slide.body and slide.pictures):
        return room, room
    width = min(0.62 * room.width, sum(_largest(picture, room) * picture.media.shape for picture in slide.pictures))
    rest = room.width - width - GAP
    if slide.pictures_first:
        return replace(room, left=room.left + width + GAP, width=rest), replace(room, width=width)
    return replace(room, width=rest), replace(room, left=room.left + rest + GAP, width=width)


def _largest(picture: Visual, room: Box) -> float:
    """The greatest height that the outline allows a picture."""
    return min(picture.height.within(room.height), picture.width.within(room.width) / picture.media.shape)


def _caption(text: Text) -> Area:
    return Area(body=[Paragraph(text, "caption", leftward=reads_leftward(text))] if text else [])


def _add_pictures(layout: Layout, area: Area, room: Box, whole: Box | None = None) -> None:
    """If any has a caption, each picture gets an equal share of the width, with its own caption under it."""
    if not any(picture.caption for picture in area.pictures):
        layout.pictures += _arranged(area, room, whole)
        return
    width = (room.width + GAP) / len(area.pictures) - GAP
    for place, picture in enumerate(area.pictures):
        own = replace(room, left=room.left + place * (width + GAP), width=width)
        _add_captioned(layout, [picture], picture.caption, own, whole or room)


def _add_captioned(layout: Layout, pictures: list[Visual], text: Text, room: Box, whole: Box | None = None) -> None:
    """Add pictures, and one caption under them in the room's size of text."""
    height = _text_height(caption := _caption(text), room.width, room.size)
    if height >= room.height:
        raise pictures[0].line.error("this caption leaves no room for its picture. Shorten it.")
    placed = _arranged(Area(pictures=pictures), replace(room, height=room.height - height), whole)
    layout.pictures += placed
    _stack(layout, caption, replace(room, top=max(box.bottom for _, box in placed), height=height), 0)


def _arranged(area: Area, room: Box, whole: Box | None = None) -> list[tuple[Visual, Box]]:
    """The pictures in one row or in two, whichever shows the smallest of them larger.

    A size that is given as a share is a share of `whole`, which is by default the room itself.
    """
    sizes = [(picture.media.shape, _largest(picture, whole or room)) for picture in area.pictures]
    choices = [_in_a_row(sizes, room)]
    if len(sizes) > 1:
        half = math.ceil(len(sizes) / 2)
        upper = replace(room, height=(room.height - GAP) / 2)
        lower = replace(upper, top=upper.bottom + GAP)
        choices.append(_in_a_row(sizes[:half], upper) + _in_a_row(sizes[half:], lower))
    best = max(choices, key=lambda boxes: min((box.height for box in boxes), default=0))
    return list(zip(area.pictures, best, strict=True))


def _in_a_row(sizes: list[tuple[float, float]], room: Box) -> list[Box]:
    """Pictures in the middle of the room, from each one's shape and greatest height."""
    if not sizes:
        return []
    gaps = GAP * (len(sizes) - 1)
    common = min(room.height, (room.width - gaps) / sum(shape for shape, _ in sizes))
    sides = [(shape * min(common, most), min(common, most)) for shape, most in sizes]
    left = room.left + (room.width - gaps - sum(width for width, _ in sides)) / 2
    boxes = []
    for width, height in sides:
        boxes.append(Box(left, room.top + (room.height - height) / 2, width, height))
        left += width + GAP
    return boxes


def _size(area: Area, room: Box, sizes: range) -> int | None:
    """The largest of the sizes at which the text fits, if any."""
    return next((size for size in sizes if _text_height(area, room.width, size) <= room.height), None)


def _stack(layout: Layout, area: Area, room: Box, above: float) -> None:
    """Add the blocks one under another, with the share `above` of the spare height over them."""
    size = room.size
    spare = room.height - _text_height(area, room.width, size)
    heights = [_height(block, room.width, size) for block in area.body]
    for place, block in enumerate(area.body):
        if isinstance(block, Columns):  # their pictures grow into the spare height
            growth = min(spare, _columns_height(block, room.width, size, HEIGHT) - heights[place])
            heights[place], spare = heights[place] + growth, spare - growth
    top = room.top + above * spare
    stack: Stack = []
    for block, height in zip(area.body, heights, strict=True):
        box = replace(room, top=top, height=height)
        top = box.bottom + SPACE * size
        if isinstance(block, Columns):
            _fill_columns(layout, block, box)
            stack = []
            continue
        if not stack:
            layout.stacks.append(stack)
        stack.append((block, box))


def _fill_columns(layout: Layout, columns: Columns, room: Box) -> None:
    """In a column, pictures go above or below the text."""
    left = room.left
    for area, width in zip(columns.areas, _column_widths(columns, room.width), strict=True):
        column = replace(room, left=left, width=width)
        text = _text_height(area, width, room.size)
        gap = SPACE * room.size if area.body and area.pictures else 0
        pictures = min(room.height - text - gap, _pictures_height(area, width))
        tops = (pictures + gap, 0) if area.pictures_first else (0, text + gap)
        _stack(layout, area, replace(column, top=room.top + tops[0], height=text), 0)
        own = replace(column, top=room.top + tops[1], height=pictures, size=CAPTION_SIZE)
        _add_pictures(layout, area, own, replace(column, height=HEIGHT))
        left += width + GAP


def _column_widths(columns: Columns, width: float) -> list[float]:
    """Columns that are given no width share what the others leave."""
    room = width - GAP * (len(columns.widths) - 1)
    given = [each.within(room) for each in columns.widths if each]
    rest = (room - sum(given)) / max(1, len(columns.widths) - len(given))
    wanted = [max(each.within(room) if each else rest, room / 10) for each in columns.widths]
    return [each * min(1, room / sum(wanted)) for each in wanted]


def _pictures_height(area: Area, width: float) -> float:
    """What a column's pictures would take, if nothing else needed the room."""
    boxes = [box for _, box in _arranged(area, Box(0, 0, width, HEIGHT))]
    pictures = max((box.bottom for box in boxes), default=0) - min((box.top for box in boxes), default=0)
    each = (width + GAP) / max(1, len(boxes)) - GAP
    return pictures + max((_text_height(_caption(own.caption), each, CAPTION_SIZE) for own in area.pictures), default=0)


def _columns_height(columns: Columns, width: float, size: float, most_for_pictures: float) -> float:
    heights = [0.0]
    for area, own in zip(columns.areas, _column_widths(columns, width), strict=True):
        gap = SPACE * size if area.body and area.pictures else 0
        heights.append(_text_height(area, own, size) + gap + min(most_for_pictures, _pictures_height(area, own)))
    return max(heights)


def _fitted(slide: Slide, what: str, text: Text, room: Box, sizes: range) -> Box:
    for size in sizes:
        if measuring.height(text, room.width / size, "serif" if what == "heading" else "sans") * size <= room.height:
            return replace(room, size=size)
    raise slide.line.error(f"this slide's {what} is too long to fit. Move some of it under ### Notes.")


def _text_height(area: Area, width: float, size: float) -> float:
    return sum(_height(block, width, size) for block in area.body) + SPACE * size * max(0, len(area.body) - 1)


def _height(block: Block | Columns, width: float, size: float) -> float:
    """A block's height, which is infinite if a formula, or a word in a table, would have to be broken."""
    if isinstance(block, Columns):
        return _columns_height(block, width, size, LEAST_PICTURE)
    if isinstance(block, Paragraph):
        own = size * SCALES.get(block.style, 1)
        across = (width - INDENT * size * block.depth) / own
        if across < max(
            [
                1,
                min(LEAST_LINE * (block.style != "caption"), measuring.width(block.text)),
                *(span.formula.width for span in block.text if span.formula),
            ]
        ):
            return math.inf
        text, typeface = styled(block)
        return measuring.height(text, across, typeface) * own
    size *= SCALES["table"]
    rows, ems = shown_rows(block), [share * width / size - 2 * PADDING for share in column_shares(block)]
    if any(_least_width(cell) >= room for row in rows for cell, room in zip(row, ems, strict=True)):
        return math.inf
    return sum(max(map(measuring.height, row, ems)) + 2 * PADDING for row in rows) * size


def _least_width(cell: Text) -> float:
    """The ems that a cell needs, so that no formula or ordinary word is broken."""
    formulas = (span.formula.width for span in cell if span.formula)
    return max([min(measuring.widest_word(cell), LONGEST_WORD), *formulas])
