"""What `mark1 reproduce` and `mark1 fit` write: a table, figures, and a page that holds both."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from mark1.figures.page import REPORT, Part, TextTable, write_page
from mark1.studies.published import fit_text
from mark1.studies.published.comparisons import PHOTOPERCEPTRON, THEORY
from mark1.studies.published.row import Finding, Row
from mark1.studies.published.search import Search, stored

HEADINGS = ("What", "Published", "Ours (95% interval)", "Verdict")
FITTED = "… on the fitted machine"


def as_data(findings: Mapping[str, Finding]) -> list[dict[str, Any]]:
    """What `mark1 reproduce --json` prints."""
    return [{"name": name} | _as_data(row) for name, finding in findings.items() for row in finding.rows]


def _as_data(row: Row) -> dict[str, Any]:
    claim = {key: getattr(row, key) for key in ("what", "source", "standing", "published", "formula")}
    ours = row.result | {"note": row.note}
    fitted = row.fitted.result if row.fitted else {}
    beside = {f"fitted_{key}": fitted.get(key) for key in ("low", "high", "measure", "verdict")}
    return claim | ours | {"fitted": fitted.get("ours")} | beside


def sources(finding: Finding) -> str:
    return "; ".join(dict.fromkeys(f"{row.source} [{row.standing}]" for row in finding.rows))


def lines(finding: Finding) -> list[tuple[str, str, str, str]]:
    """The cells under HEADINGS. A fitted result has a line of its own, under the untuned one."""
    found = []
    for row in finding.rows:
        found.append((row.what, row.published_text(), row.ours_text(), row.verdict))
        if row.fitted:
            found.append((FITTED, "", row.fitted.ours_text(), row.fitted.verdict))
    return found


def notes(finding: Finding) -> list[str]:
    rows = [*finding.rows, *_fitted(finding.rows)]
    return list(dict.fromkeys(row.note for row in rows if row.note))


def tally(findings: Mapping[str, Finding]) -> list[str]:
    """How many rows agree. A formula says nothing of the real machine, so each kind of row is counted apart."""
    rows = [row for finding in findings.values() for row in finding.rows]
    theory, paper, devices = (
        [row for name, finding in findings.items() if name in names for row in finding.rows]
        for names in (THEORY, PHOTOPERCEPTRON, {"phase-change"})
    )
    record = [row for row in rows if row.fitted]
    kinds = {
        "The real Mark I's record, on the default machine": record,
        "The same record, on the machine fitted to it": _fitted(record),
        "Formulas and theorems": theory,
        "The 1958 paper's claims for its photoperceptron": paper,
        "Today's phase-change memory, on a curve fitted to it": devices,
        "Other experiments": [row for row in rows if row not in theory + paper + record + devices],
    }
    return [f"{kind}: {_count(own)}." for kind, own in kinds.items() if own]


def _count(rows: Sequence[Row]) -> str:
    agreeing = [row.agrees for row in rows if row.agrees is not None]
    parts = [f"{sum(agreeing)} of {len(agreeing)} in agreement"] if agreeing else []
    if unjudged := len(rows) - len(agreeing):
        parts.append(f"{unjudged} not comparable")
    return "; ".join(parts)


def _fitted(rows: Sequence[Row]) -> list[Row]:
    return [row.fitted for row in rows if row.fitted]


def write_comparisons(findings: Mapping[str, Finding], folder: Path, **look: Any) -> None:
    """The figures and the page. The stored search is added if any row has a fitted result.

    `look` is the figures' style and width.
    """
    from mark1.figures.output import save_picture
    from mark1.studies.published.figures.curves import draw_curves

    parts = [Part(paragraphs=tally(findings))]
    for name, finding in findings.items():
        figures = finding.figures.items()
        pictures = [save_picture(draw_curves(curves, **look), folder / f"{file}.png") for file, curves in figures]
        table = TextTable(HEADINGS, lines(finding))
        parts.append(Part(name, [sources(finding), *notes(finding)], pictures=pictures, table=table))
    if any(_fitted(finding.rows) for finding in findings.values()):
        parts.append(Part("The fit", ["What follows is from the stored search. The command “mark1 fit” repeats it."]))
        parts += _fit_parts(stored(), folder, look)
    subtitle = "Ours are means over random wirings, untuned unless they are marked as fitted"
    write_page(folder / REPORT, "The simulator and the published record", subtitle, parts)


def write_fit(search: Search, folder: Path, **look: Any) -> None:
    """The figure and the page."""
    subtitle = "A search over what the sources leave out"
    write_page(folder / REPORT, "Fitting the Mark I's record", subtitle, _fit_parts(search, folder, look))


def _fit_parts(search: Search, folder: Path, look: Mapping[str, Any]) -> list[Part]:
    from mark1.figures.output import save_picture
    from mark1.studies.published.figures.record import region

    values, *rest = (describe(search) for describe in fit_text.PARTS.values())
    return [replace(values, pictures=[save_picture(region(search, **look), folder / "region.png")]), *rest]
