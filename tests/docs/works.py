"""Ends each lecture with the lists of works in docs/history.md: python -m tests.docs.works"""

import re
from pathlib import Path

from mark1.lecture.outline import OUTLINES

HISTORY = Path(__file__).parents[2] / "docs/history.md"
ON_A_SLIDE = 10
FOOTERS = {
    "Works that we read": "We know the rest of the Manual through Wikipedia, M. Pasquinelli's quotations and "
    "G. Louppe's lecture notes.",
    "Works known at second hand": "Cite these as second-hand, or read them first. We know *Principles* through "
    "unpublished research notes that quote it.",
}
NOTES = "This slide is for the handout. The footers name these works in short."


def slides():
    history = HISTORY.read_text("utf-8")
    for title, footer in FOOTERS.items():
        works = re.search(rf"### {title}\n\n((- .*\n)+)", history)[1].splitlines(keepends=True)
        for first in range(0, len(works), ON_A_SLIDE):
            listed = "".join(works[first : first + ON_A_SLIDE])
            heading = title + ", continued" * bool(first)
            yield f"## {heading}\n\n{listed}\n### Source\n\n{footer}\n\n### Notes\n\n{NOTES}\n"


def updated(outline):
    return outline[: outline.index("## Works that we read")] + "\n".join(slides())


if __name__ == "__main__":
    for path in OUTLINES.values():
        path.write_text(updated(path.read_text("utf-8")), "utf-8", newline="\n")
