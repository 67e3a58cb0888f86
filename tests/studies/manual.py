"""Rewrites the tables of docs/validation.md from a fresh run: python -m tests.studies.manual"""

import re
import textwrap
from pathlib import Path

from mark1.api.entry import prepare
from mark1.scenario.document import Document
from mark1.studies.published import fit_text
from mark1.studies.published.claims import PRINCIPLES, RECORD, WIRINGS
from mark1.studies.published.comparisons import choose, compare
from mark1.studies.published.experiments import judge
from mark1.studies.published.search import stored
from mark1.studies.published.theorems import PERCEPTRONS
from mark1.studies.published.wirings import Wirings, on_wiring, shipped
from mark1.studies.why.perceptron_changes import PerceptronChanges
from mark1.wording import joined, percent

PAGE = Path(__file__).parents[2] / "docs/validation.md"
SHORT = {PRINCIPLES: "*Principles*", PERCEPTRONS: "*Perceptrons*"}  # the page gives their titles once
PAPER = "Rosenblatt 1958"  # which the page names above a table that has no other source


def table(headings, rows):
    head, *body = (f"| {' | '.join(cells)} |" for cells in (headings, *rows))
    return "\n".join([head, "|---" * len(headings) + "|", *body])


def rows(findings, names):
    """A line for each row of those comparisons, and then their notes."""
    found = [(f"`{name}`", row) for name in names for row in findings[name].rows]
    cells = [
        (
            name,
            row.what,
            f"{SHORT.get(row.source, row.source)} ({row.standing})",
            row.published_text(),
            row.ours_text(),
            "**disagrees**" if row.agrees is False else row.verdict,
        )
        for name, row in found
    ]
    remarks = [row.note for _, row in found if row.note]
    owners = {note: dict.fromkeys(name for name, row in found if row.note == note) for note in remarks}
    notes = [textwrap.fill(f"- {', '.join(own)}: {note}", 120, subsequent_indent="  ") for note, own in owners.items()]
    headings = ("Name", "What", "Source", "Published", "Ours", "Verdict")
    if all(row.source.startswith(PAPER) and row.standing == "documented" for _, row in found):
        headings, *cells = (line[:2] + line[3:] for line in (headings, *cells))
    return [table(headings, cells), "\n".join(notes)]


def fit_part(_, names):
    part = fit_text.PARTS[names[0]](stored())
    words = textwrap.fill(" ".join(part.paragraphs), 120)
    return [words, table(part.table.headings, part.table.rows)] if part.table else [words]


def assumptions(_, names):
    """Each result on record again, with each imperfection of the default machine taken away."""
    cells = []
    for name, claim in zip(names, RECORD, strict=True):
        changes = PerceptronChanges(prepare(shipped(name)), Document.open(shipped(name)), 99, None)
        tried = {"": {}} | {each.words: each.settings for each in changes if each.settings and not each.is_remedy}
        judged = {}
        for words, settings in tried.items():
            scenario = Document.open(shipped(name), settings).tree
            judged[words] = judge(claim, Wirings([on_wiring(scenario, each).headline() for each in range(WIRINGS)]))
        before = judged.pop("")
        means = sorted(row.ours.mean for row in judged.values())
        turned = [words for words, row in judged.items() if row.agrees != before.agrees]
        reach = " to ".join(dict.fromkeys(map(percent, (means[0], means[-1]))))
        verdict = (
            f"**It {judged[turned[0]].verdict} {joined(turned, 'or')}**" if turned else f"It still {before.verdict}"
        )
        cells.append((claim.what, percent(before.ours.mean), reach, verdict))
    return [table(("Result on record", "Ours", "With one taken away", "Verdict"), cells)]


def filled(page, findings):
    """The page, with what stands between each `<!-- KIND: NAME... -->` and its `<!-- end -->` written afresh."""

    def section(marker):
        blocks = {"rows": rows, "fit": fit_part, "assumptions": assumptions}[marker[1]](findings, marker[2].split())
        return "\n\n".join([f"<!-- {marker[1]}: {marker[2]} -->", *blocks, "<!-- end -->"])

    return re.sub(r"<!-- (\w+): (.*?) -->.*?<!-- end -->", section, page, flags=re.DOTALL)


if __name__ == "__main__":
    PAGE.write_text(filled(PAGE.read_text(encoding="utf-8"), dict(compare(choose()))), encoding="utf-8")
