"""The slides as a web page, which needs only its media folder beside it."""

import hashlib
import html
import os
import re
from contextlib import suppress
from importlib.resources import files
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import jinja2

from mark1.api.entry import prepare
from mark1.console.html import CONSOLE, import_map
from mark1.errors import InputError
from mark1.lecture import layout, measuring
from mark1.lecture.outline import OUTLINES
from mark1.lecture.pictures import write_once
from mark1.lecture.slides import Block, Figure, Paragraph, Slide, Talk, is_cue_table, reads_leftward, unstyled
from mark1.page.build import live_page
from mark1.reporter import Reporter

WEB = Path(__file__).with_name("web")
SHARED_MODULES = {"web/keyboard.js": CONSOLE / "web/keyboard.js"}
MEDIA, MARK = "media", "mark1-outline"
MATH_TYPEFACE = "STIXTwoMath-Regular.ttf"  # which comes with ziamath, under the Open Font Licence
GENERATOR = '<meta name="generator" content="mark1 lecture">'


def outline_mark(outline: Path, folder: Path) -> str:
    """Tells outlines apart, by where each lies as seen from its slides. It gives away no path."""
    if outline in OUTLINES.values():
        return outline.stem
    place = outline.resolve()
    with suppress(ValueError):  # on Windows, no path leads to another drive
        place = Path(os.path.relpath(place, folder.resolve()))
    return hashlib.sha256(os.fsencode(place.as_posix())).hexdigest()[:12]


class Built(NamedTuple):
    """What a page says of the talk that it was built from. Release 0.3.0 wrote no mark."""

    title: str
    mark: str | None

    @classmethod
    def read(cls, page: Path) -> "Built | None":
        """None unless it is a page that `render` wrote."""
        try:
            with page.open("rb") as file:
                head = file.read(20_000).decode(errors="replace")
        except OSError:
            return None
        title, mark = re.search("<title>(.*?)</title>", head, re.DOTALL), re.search(f'"{MARK}" content="(.*?)"', head)
        return cls(html.unescape(title[1]), mark and mark[1]) if title and GENERATOR in head[:500] else None


def render(talk: Talk, layouts: list[layout.Layout], media: Path, live: str, mark: str) -> str:
    """`live` is what `live_panels` gave. If it is empty, the panels are replays."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(WEB), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"placed": _placed, "nested": _nested, "leftward": reads_leftward}
    environment.tests["cue_table"] = is_cue_table
    slides = talk.slides
    starts = accumulate((slide.minutes for slide in slides), initial=0)
    page = environment.get_template("index.html").render(
        slides=list(zip(slides, layouts, starts, strict=False)),
        title=unstyled(slides[0].title),
        language=talk.language,
        typeface=MATH_TYPEFACE if (media / MATH_TYPEFACE).exists() else "",
        generator=f'{GENERATOR}\n<meta name="{MARK}" content="{mark}">',
        layout=layout,
        measuring=measuring,
        media=MEDIA,
        modules=import_map(SHARED_MODULES | {f"lecture/{file.name}": file for file in sorted(WEB.glob("*.js"))}),
        panels={"live": live} if live else {"replays": _replays(slides, media)},
    )
    edition = hashlib.sha256(page.encode(errors="replace")).hexdigest()[:12]  # by which windows see a rebuild
    return page.replace("<html ", f'<html data-edition="{edition}" ', 1)


def add_math_typeface(slides: list[Slide], media: Path) -> None:
    """The hall's computer may have none, and then brackets and roots would not grow."""
    if any(span.formula for slide in slides for span in slide.spans()):
        write_once(
            media / MATH_TYPEFACE, lambda to: to.write_bytes(files("ziamath.fonts").joinpath(to.name).read_bytes())
        )


def live_panels(slides: list[Slide], progress: Reporter) -> str:
    """One page, with one runtime, that holds the scenario of every panel. It is empty if there are none."""
    setup = {}
    for key, panel in _panels(slides).items():
        with panel.line.blamed():
            setup[key] = prepare(panel.source.path, overrides=panel.source.overrides)
    try:
        return live_page(setup, progress, in_slides=True) if setup else ""
    except InputError as error:
        raise InputError(f"The panels cannot be live, so give --replays or mend this: {error}") from None


def _replays(slides: list[Slide], media: Path) -> dict[str, str]:
    return {key: (media / panel.media.replay).read_text("utf-8") for key, panel in _panels(slides).items()}


def _panels(slides: list[Slide]) -> dict[str, Figure]:
    """The panels, by the ids of their slides."""
    return {f"slide-{number}": slide.panel for number, slide in enumerate(slides, 1) if slide.panel}


def _nested(blocks: list[Block], depth: int) -> list[Block | list[list[Block]]]:
    """The blocks at this depth, with those that are deeper gathered into lists of items. An item is its blocks."""
    gathered: list[Block | list[list[Block]]] = []
    items: list[list[Block]] = []
    numbered = False
    for block in blocks:
        if not isinstance(block, Paragraph) or block.depth <= depth:
            gathered.append(block)
            items = []
        elif items and not (block.style == "item" and block.depth == depth + 1):
            items[-1].append(block)
        elif items and numbered == (block.number is not None):
            items.append([block])
        else:
            items, numbered = [[block]], block.number is not None
            gathered.append(items)
    return gathered


def _placed(box: layout.Box) -> str:
    """A box as CSS, in hundredths of the slide's width."""
    lengths = {"left": box.left, "top": box.top, "width": box.width, "height": box.height, "font-size": box.size}
    return ";".join(f"{name}:{100 * length / layout.WIDTH:.3f}cqw" for name, length in lengths.items() if length)
