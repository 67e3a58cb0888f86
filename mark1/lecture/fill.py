"""`mark1 fill`: a copy of a Markdown file of any dialect, with our blocks, results and pictures made plain.

It does not parse the Markdown, so that every other byte stays as it was. It knows only code and formulas.
"""

import re
from collections.abc import Iterator
from html import escape
from pathlib import Path
from textwrap import dedent
from urllib.parse import quote

from mark1.api.entry import prepare
from mark1.console.html import as_bare
from mark1.errors import InputError, plain
from mark1.lecture import blocks, markdown
from mark1.lecture.media import make_media
from mark1.lecture.pictures import as_png, write_once
from mark1.lecture.slides import Figure, Findings, Line, Picture, Result, Slide, Span, Talk, Visual
from mark1.page.build import live_page
from mark1.reporter import Reporter, silent
from mark1.results.folder import file_name, new_file, writing
from mark1.results.written import is_as_written, record_writing, remove_written

MARKS = re.compile(
    r"(?:(?<=^\ufeff)|^)(?P<indent>[ \t]*)(?P<fence>`{3,}(?!.*`)|~{3,})(?P<info>[^\r\n]*)\r?\n"
    r"(?P<content>(?s:.*?))(?:^[ \t]*(?P<end>(?P=fence)[`~]*)[ \t]*(?=\r?$)|\Z)"
    r"|(?<!`)(?P<ticks>`+)(?!`)(?:(?!\n[ \t\r]*\n)(?s:.))+?(?<!`)(?P=ticks)(?!`)"
    r"|(?P<formula>\$\$(?:(?!\n[ \t\r]*\n)(?s:.))+?\$\$|\$[^\s$][^$\n]*(?<!\s)\$(?!\d))"
    r"|\{\{ *(?P<scenario>[\w.~][\w ./\\-]*): (?P<name>[^{}\r\n]*)\}\}|(?P<slip>\{\{ *[\w./-]+)"
    rf"|(?:(?<=[(\"'<])|(?<=\]: )){markdown.OURS} *(?P<picture>[\w-]+)",
    re.MULTILINE,
)
FRAME = '<iframe src="{}" title="{}" width="100%" height="{}" style="border:0" allow="camera; fullscreen"></iframe>'
FRAME_HEIGHT = 500  # pixels, which leaves room for a heading on a slide of 1280×720


def fill(
    source: Path,
    out: Path,
    *,
    still: bool = False,
    live: bool = False,
    force: bool = False,
    progress: Reporter = silent,
) -> tuple[int, Path]:
    """Gives how many marks were replaced, and the folder of their files. An earlier copy is replaced, unless edited."""
    if out.suffix.lower() not in (source.suffix.lower(), ".md", ".qmd", ".rmd", ".markdown") or not out.stem:
        raise InputError(f"{plain(str(out))}: the copy is Markdown, for your own tool to read. Name it as in slides.md")
    text = markdown.read_text(source, exactly=True)
    folder = out.with_name(file_name(f"{out.stem}-{out.suffix[1:]}-media"))
    if out.exists() and out.samefile(source):
        raise InputError(f"{plain(str(out))} is the file to be filled. Give the copy another name.")
    if out.exists() and not force and not is_as_written(out, folder):
        raise InputError(
            f"{plain(str(out))} was edited, or is not ours. Choose a new name, or give --force to lose it."
        )
    line, findings = Line(plain(str(source)), 1), Findings()
    found = list(_marks(text, line, source.resolve().parent, findings))
    pictures = [each for _, each in found if isinstance(each, Visual)]
    for figure in (each for each in pictures if still and isinstance(each, Figure)):
        figure.panel = False
    results = [each for _, each in found if isinstance(each, Span)]
    with writing(folder):
        folder.parent.mkdir(parents=True, exist_ok=True)
        make_media(Talk([Slide(line, results, pictures=pictures)], "", findings), folder, progress)
        findings.check()
        kept = {each.media.file for each in pictures} | {each.media.replay for each in pictures}
        for mark, piece in reversed(found):
            if isinstance(piece, Span):
                written = piece.text
            else:
                with piece.line.blamed():
                    kept.add(file := _file(piece, folder, still, live))
                written = (mark["indent"] or "") + _plain(piece, quote(f"{folder.name}/{file}"))
            if mark["fence"]:
                written = _set_apart(written, text[: mark.start()], text[mark.end() :])
            text = text[: mark.start()] + written + text[mark.end() :]
        with new_file(out, replace=True) as stream:
            stream.write(text.encode())
        record_writing(out, folder)
        remove_written(folder, keep=kept)
    return len(found), folder


def _marks(text: str, top: Line, folder: Path, findings: Findings) -> Iterator[tuple[re.Match[str], Visual | Span]]:
    for mark in MARKS.finditer(text):
        line = Line(top.file, text.count("\n", 0, mark.start()) + 1)
        with findings.gathering(line):
            if mark["picture"]:
                yield mark, Picture(line, "", mark["picture"])
            elif mark["formula"] or mark["slip"]:
                with line.blamed():
                    blocks.refuse_results(mark[0], folder)
            elif mark["scenario"]:
                with line.blamed():
                    source = blocks.find_source(mark["scenario"].strip(), folder, {})
                yield mark, Span("", result=Result(line, source, mark["name"].strip()))
            elif mark["fence"] and (kind := blocks.kind_of(mark["info"], bool(mark["end"]), blocks.KINDS, line)):
                yield mark, blocks.read_figure(kind, dedent(mark["content"].replace("\r", "")), line, folder)


def _file(piece: Visual, folder: Path, still: bool, live: bool) -> str:
    """The name of the file that shows it. Beamer and PowerPoint take no SVG."""
    media = piece.media
    if still and media.file.endswith(".svg"):
        file = (folder / media.file).with_suffix(".png")
        write_once(file, lambda path: path.write_bytes(as_png(folder / media.file, 1600, "--still")))
    elif isinstance(piece, Figure) and piece.panel:

        def page() -> str:
            if not live:
                return as_bare((folder / media.replay).read_text("utf-8"))
            setup = prepare(piece.source.path, overrides=piece.source.overrides)
            return as_bare(live_page({setup.name: setup}, in_slides=True))

        file = folder / media.replay.replace("-replay-", "-live-" if live else "-panel-")
        write_once(file, lambda path: path.write_bytes(page().encode(errors="replace")))
    else:
        return media.file
    return file.name


def _set_apart(block: str, before: str, after: str) -> str:
    """A fence ends where it says. What replaces it needs empty lines, or it would run on into a note or a heading."""
    end = "\r\n" if after.startswith("\r") or before.endswith("\r\n") else "\n"
    above, below = before.lstrip("\ufeff").splitlines()[-1:], after.splitlines()[1:2]
    return end * any(map(str.strip, above)) + block + end * any(map(str.strip, below))


def _plain(piece: Visual, address: str) -> str:
    description = " ".join(piece.description.split())
    if address.endswith(".html"):
        return FRAME.format(address, escape(f"The panel: {description.partition('. ')[0]}"), FRAME_HEIGHT)
    if isinstance(piece, Figure):
        return "![{}]({})".format(re.sub(r"[][\\`*_<>{}$@&~^]", r"\\\g<0>", description), address)
    return address
