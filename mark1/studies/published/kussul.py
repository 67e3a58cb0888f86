"""Table 1 of Kussul, Baidyk, Kasatkina and Lukovich, IJCNN 2001: a far larger perceptron on MNIST."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from mark1.reporter import Reporter
from mark1.studies.estimate import estimate
from mark1.studies.published.curves import CurvePanel, PublishedCurve, PublishedCurves
from mark1.studies.published.row import Finding, Row
from mark1.studies.published.wirings import wirings

# A-units, and errors in 10,000 test digits as the mean of three wirings.
TABLE = {1000: 1864, 2000: 1027, 4000: 622, 8000: 451, 16_000: 337, 32_000: 270, 64_000: 217, 128_000: 195}
FITTED = (1000, 4000)
CLOSE = 0.25


def table(mnist: Path, progress: Reporter) -> Iterator[Finding]:
    """The table so far, after each row: they take long, and an interruption should lose none."""
    sizes, rows = [units for units in TABLE if units <= 32_000], dict[int, Row]()
    for units in sizes:
        progress(f"MNIST, {units:,} A-units", len(rows), len(sizes))
        rows[units] = _row(mnist, units, 3)
        curves = published({size: row.ours.mean for size, row in rows.items()})
        yield Finding(list(rows.values()), {"kussul": curves})


def published(ours: Mapping[int, float]) -> PublishedCurves:
    """The paper's table, with any errors of ours beside it."""
    printed = list(TABLE.items())
    curve = PublishedCurve(f"{printed[-1][1]} errors", printed, list(ours.items()), printed)
    top = 1.1 * max(*TABLE.values(), *ours.values())
    panel = CurvePanel("", "A-units", "Errors in 10,000 digits", [curve], (0, top), logarithmic=True)
    subtitle = "The real Mark I had only 512 A-units. Means of three wirings"
    if ours:
        subtitle += "; ours at 1,000 and 4,000 are fitted"
    marks = ("Kussul and others, 2001", "simulated", "their Table 1")
    return PublishedCurves("Rosenblatt's design on MNIST", subtitle, [panel], marks)


def largest(mnist: Path, progress: Reporter) -> Iterator[Finding]:
    progress(f"MNIST, {max(TABLE):,} A-units", 0, 1)
    yield Finding([_row(mnist, max(TABLE), 1)])


def _row(mnist: Path, units: int, count: int) -> Row:
    runs = wirings("kussul-mnist", count, jobs=None, dataset=mnist, units=units)
    ours = estimate([float(round(10_000 * (1 - accuracy))) for accuracy in runs.values()])
    note = "The way of making the digits black and white was fitted at this size." if units in FITTED else ""
    what, agrees = f"MNIST errors, {units:,} A-units (the Mark I had 512)", abs(ours.mean / TABLE[units] - 1) <= CLOSE
    return Row(what, "Kussul and others, IJCNN 2001", "documented", TABLE[units], ours, agrees, note, "errors")
