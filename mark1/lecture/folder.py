"""Makes every slide, and a page that shows them in order."""

from functools import partial
from importlib import resources
from pathlib import Path

import jinja2

from mark1.api.entry import run
from mark1.console.replay import write_replay
from mark1.figures.studies.curves import save_plate
from mark1.lecture.slides import PARTS, PUBLISHED, REPLAY, SLIDES
from mark1.reporter import Reporter
from mark1.results.folder import new_folder
from mark1.scenario.builtin import paths
from mark1.studies.published import kussul, paper_1958
from mark1.studies.workers import shared_out


def write(folder: Path, progress: Reporter) -> None:
    scenarios, captions = list(dict.fromkeys(slide.scenario for slide in SLIDES)), dict[str, str]()
    with new_folder(folder) as draft:
        progress("drawing", 0, len(SLIDES))
        with shared_out(partial(_make, draft.resolve()), scenarios) as made:
            for more in made:
                captions |= more
                progress("drawing", len(captions), len(SLIDES))
        page = jinja2.Template(resources.files(__package__).joinpath("index.html").read_text("utf-8"), autoescape=True)
        (draft / "index.html").write_text(page.render(parts=PARTS, slides=SLIDES, captions=captions), "utf-8")


def _make(folder: Path, scenario: str) -> dict[str, str]:
    """Write one scenario's slides, and give the caption of each file."""
    slides, captions = [slide for slide in SLIDES if slide.scenario == scenario], {}
    if scenario == PUBLISHED:
        plates = paper_1958.figure_11().plates | {"kussul": kussul.published({})}
        for slide in slides:
            save_plate(plates[slide.figure], folder / slide.file)
        return {slide.file: plates[slide.figure].title for slide in slides}
    result = run(paths()[scenario])  # by its path, in case the working folder has a file of that name
    for slide in slides:
        if slide.figure == REPLAY:
            write_replay(result, folder / slide.file)
        else:
            result.plot(folder / slide.file, slide.figure)
        captions[slide.file] = f"{result.summary['title']}: {slide.figure}"
    return captions
