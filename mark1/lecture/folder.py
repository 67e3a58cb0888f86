"""Builds a lecture's folder from its outline."""

from contextlib import nullcontext
from pathlib import Path

from mark1.errors import InputError, plain, quoted
from mark1.lecture import web_page
from mark1.lecture.layout import lay_out
from mark1.lecture.media import make_media
from mark1.lecture.outline import read_outline
from mark1.lecture.slides import Picture, Slide, Talk, unstyled
from mark1.reporter import Reporter, silent
from mark1.results.folder import new_file, new_folder, unused_file, writing
from mark1.results.written import remove_written


def build(
    outline: Path,
    folder: Path,
    *,
    live: bool = False,
    powerpoint: bool = False,
    update: bool = False,
    progress: Reporter = silent,
) -> tuple[Talk, Path | None]:
    """Write the slides to a new folder or, with `update`, to one that holds an earlier build.

    Gives the talk and the PowerPoint file, which never replaces another: that may have been edited.
    """
    if powerpoint:
        from mark1.lecture.powerpoint import presentation  # first, since it refuses if the extra is missing
    talk = read_outline(outline)
    built_before, mark = web_page.Built.read(folder / "index.html"), web_page.outline_mark(outline, folder)
    if built_before and built_before.mark != mark and built_before != (unstyled(talk.slides[0].title), None):
        raise InputError(
            f"{plain(str(folder))} holds {quoted(built_before.title)}, which was built from another outline. "
            "Name that outline, or give a new folder with --out."
        )
    if built_before and not update:
        raise InputError(f"{plain(str(folder))} already exists. Give --update to rebuild it, or choose a new name.")
    with writing(folder), nullcontext(folder) if built_before else new_folder(folder) as draft:
        media = draft / web_page.MEDIA
        make_media(talk, media, progress)
        layouts = []
        for slide in talk.slides:
            with talk.findings.gathering(slide.line):
                layouts.append(lay_out(slide))
        talk.findings.check()
        web_page.add_math_typeface(talk.slides, media)
        live_panels = web_page.live_panels(talk.slides, progress) if live else ""
        with new_file(draft / "index.html", replace=True) as file:
            file.write(web_page.render(talk, layouts, media, live_panels, mark).encode(errors="replace"))
        remove_written(media, keep={*_files_used(talk.slides), web_page.MATH_TYPEFACE})
        if not powerpoint:
            return talk, None
        path = unused_file(str(draft / "slides"), ".pptx")
        with new_file(path) as file:
            presentation(talk, layouts, media).save(file)
    return talk, folder / path.name


def _files_used(slides: list[Slide]) -> set[str]:
    """The names of the files that the slides show, and of those that their pictures are made from."""
    pictures = [picture for slide in slides for picture in slide.all_pictures]
    shown = {name for each in pictures for name in (each.media.file, each.media.replay, *dict(each.media.frames))}
    return shown | {Path(each.origin).name for each in pictures if isinstance(each, Picture)}
