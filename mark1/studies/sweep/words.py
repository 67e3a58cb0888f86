"""A sweep's results in words: each estimate, the tables, and the answer in one sentence."""

import math
from collections.abc import Sequence

from mark1.figures.labels import value_text
from mark1.figures.page import TextTable
from mark1.studies.estimate import Estimate, Lifetime, MedianDifference
from mark1.studies.sweep.figures.data import Scale, time_unit
from mark1.studies.sweep.findings import Findings
from mark1.studies.sweep.grid import label
from mark1.wording import SECONDS, amount, capitalised, counted, first_few, true_minus

Found = Estimate | Lifetime | MedianDifference
DIFFERENCE = "difference from the first"


def worded(found: Found | None, scale: Scale, signed: bool = False) -> str:
    """An estimate and its interval, as `97.5% (94.1 to 100.0)`. A difference is `signed`."""
    if not found:
        return ""
    centre, interval = _parts(found, scale, signed)
    text = f"{centre} ({interval})" if interval else centre
    if isinstance(found, Lifetime) and found.outlasted:
        text += f"; {found.outlasted:,} of {found.count:,} outlasted the wait"
    return text


def _parts(found: Found, scale: Scale, signed: bool = False) -> tuple[str, str]:
    """The estimate, and its interval if it has one."""
    if isinstance(found, Estimate):
        return _mean(found, scale, signed)
    if isinstance(found, MedianDifference):
        return _median(found.median_at_least, found.median_at_most, found.low, found.high, signed=True)
    return _median(
        found.median_at_least, found.median, found.low if found.outlasted < found.count else None, found.high
    )


def _mean(found: Estimate, scale: Scale, signed: bool) -> tuple[str, str]:
    """In the scale's unit, to the second digit of the interval's reach. Shares differ by percentage points."""
    unit = (" points" if signed else "%") if scale.is_share else f" {scale.label.unit}".rstrip()
    sign, mean = "+" if signed and found.mean else "", found.mean * scale.factor
    if found.low is None or found.high is None or math.isclose(found.low, found.high):
        return true_minus(f"{mean:{sign},.0f}" if abs(mean) >= 1000 else f"{mean:{sign}.4g}") + unit, ""
    reach = (found.high - found.low) / 2 * scale.factor
    places = min(2 if scale.is_share else 6, max(0, 1 - math.floor(math.log10(reach))))
    middle, low, high = (
        true_minus(f"{each * scale.factor:{'+' * signed},.{places}f}") for each in (found.mean, found.low, found.high)
    )
    return middle + unit, f"{low} to {high}"


def _median(
    least: float | None, most: float | None, low: float | None, high: float | None, signed: bool = False
) -> tuple[str, str]:
    """A median time that lies between `least` and `most`, and its interval. None is an end that is not known."""

    def time(seconds: float, unit: str = "") -> str:
        unit = unit or time_unit(abs(seconds))
        return f"{amount(seconds / SECONDS[unit], signed)} {unit}"

    if least is None and most is None:
        return "not known", ""
    if least is None or (most is not None and most < 0 and most != least):
        centre = f"under {time(most or 0)}"
    else:
        centre = f"{'' if least == most else 'over '}{time(least)}"
    if low is None:
        return centre, "" if high is None else f"{time(high)} or less"
    if high is None:
        return centre, f"{time(low)} or more"
    if low == high:
        return centre, ""
    unit = time_unit(abs(least) if least and least == most else max(abs(low), abs(high)))
    return centre, f"{amount(low / SECONDS[unit], signed)} to {time(high, unit)}"


def tables(
    done: Findings, measures: Sequence[str], most_rows: int | None = None, *, as_typed: bool = False
) -> list[TextTable]:
    """The measures, and their differences from the first combination. With one measure, both fit in one table.

    The headings are in words, or else are the keys and measures `as_typed` in a command.
    """
    data, scales = done.data, {name: done.data.scale(name) for name in measures}
    short = [key.rsplit(".", 1)[-1] for key in data.keys]
    typed = short if len(set(short)) == len(short) else list(data.keys)
    keys = typed if as_typed else list(map(data.axis_label, data.keys))
    names = [name if as_typed else scale.label.words for name, scale in scales.items()]

    def table(headings: list[str], cells: Sequence[Sequence[str]], first_row: int = 0) -> TextTable:
        values = [[str(each) if as_typed else value_text(each) for each in own.values()] for own, _ in done.summaries]
        rows = [[*own, *more] for own, more in zip(values, cells, strict=False)]
        return TextTable([*keys, *headings], rows[first_row:], headings)

    levels = [[worded(own.get(name), scale) for name, scale in scales.items()] for _, own in done.summaries[:most_rows]]
    gaps = [
        [worded(own.get(name), scale, True) for name, scale in scales.items()] for own in done.contrasts[:most_rows]
    ]
    if not any(map(any, gaps)):
        return [table(names, levels)]
    if len(measures) == 1:
        return [table([*names, DIFFERENCE], [level + gap for level, gap in zip(levels, gaps, strict=True)])]
    return [table(names, levels), table([f"difference in {name}" for name in names], gaps, first_row=1)]


def how_to_read(done: Findings, measures: Sequence[str]) -> str:
    """A caption for the tables."""
    if len(done.plan.seeds) == 1:
        return f"Each row is one run, on seed {done.plan.as_typed(done.plan.seeds[0])}."
    if done.one_run and all(done.one_run):
        return (
            f"The seed changes nothing here: all {len(done.plan.seeds):,} gave the same run, so there is no interval."
        )
    is_time = [any(isinstance(own.get(name), Lifetime) for _, own in done.summaries) for name in measures]
    kinds = " and ".join(dict.fromkeys("medians" if each else "means" for each in is_time))
    varied = [own for (_, own), one_run in zip(done.summaries, done.one_run, strict=True) if not one_run]
    counts = {own[name].count for own in varied for name in measures if name in own} or {0}
    seeds = " to ".join(f"{count:,}" for count in sorted({min(counts), max(counts)}))  # some runs may lack a value
    text = f"{capitalised(kinds)} over {seeds} seeds, with 95% intervals in brackets."
    if len(done.summaries) > 1:
        text += " Differences are from the first combination, and are taken seed by seed."
    if alike := [label(cells) for (cells, _), one_run in zip(done.summaries, done.one_run, strict=True) if one_run]:
        return f"{text} The seed changes nothing with {first_few(alike)}, so there is no interval there."
    return text + (" A median needs six seeds for an interval." if any(is_time) and min(counts) < 6 else "")


def answer(done: Findings) -> str:
    """What the sweep found of its first measure."""
    if not (measure := next(iter(done.measures()), None)):
        return "No run had a measure to compare."
    data, scale = done.data, done.data.scale(measure)
    rows = [(data.describe(cells, list(cells)), own[measure]) for cells, own in done.summaries if measure in own]
    gaps = [own[measure] for own in done.contrasts if measure in own]
    seeds, (_, first) = max(found.count for _, found in rows), rows[0]
    kind = "" if seeds == 1 else "median " if isinstance(first, Lifetime) else "mean "
    what = f"share of {scale.label.words}" if " = " in measure else kind + scale.label.words.removeprefix(kind)
    exact = all(done.one_run)
    over = "On every seed" if exact else "On one seed" if seeds == 1 else f"Over {seeds:,} seeds"
    start = f"{over}, the {what} was"

    def stated(found: Found, signed: bool = False) -> str:
        centre, interval = _parts(found, scale, signed)
        return f"{centre} (95% interval {interval})" if interval else centre

    def at(row: tuple[str, Estimate | Lifetime]) -> str:
        ties = sum(_size(found) == _size(row[1]) for _, found in rows) - 1
        return f"{_parts(row[1], scale)[0]} with “{row[0]}”" + (f" and {ties:,} more" if ties else "")

    if len(rows) == 1:
        return f"{start} {stated(first) if len(done.summaries) == 1 else at(rows[0])}."
    if len({_parts(found, scale)[0] for _, found in rows}) == 1:
        return (
            f"{start} {_parts(first, scale)[0]} in {'both' if len(rows) == 2 else f'all {len(rows):,}'} combinations."
        )
    clear = sum(map(is_clear, gaps))
    if len(rows) == 2:
        gap = f", a difference of {stated(gaps[0], True)}" if gaps and stated(gaps[0], True) != "not known" else ""
        doubt = ", which may be chance" if gap and not (clear or exact) else ""
        return f"{start} {at(rows[0])} and {at(rows[1])}{gap}{doubt}."
    lowest, highest = (pick(rows, key=lambda row: _size(row[1])) for pick in (min, max))
    text = f"{start.removesuffix(' was')} ran from {at(lowest)} to {at(highest)}"
    if not any(gap.low is not None or gap.high is not None for gap in gaps):
        return f"{text}."
    others = "all the others" if clear == len(gaps) else f"{clear or 'none'} of the {counted(len(gaps), 'other')}"
    return f"{text}; the first combination differs clearly from {others}."


def is_clear(difference: Found) -> bool:
    """Whether its interval leaves out 0."""
    return (difference.low or 0) > 0 or (difference.high or 0) < 0


def _size(found: Estimate | Lifetime) -> float:
    return found.mean if isinstance(found, Estimate) else found.median_at_least
