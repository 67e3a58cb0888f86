"""The figures of the record. Importing this module loads Matplotlib."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from mark1.figures.styled_figure import StyledFigure
from mark1.studies.published import fit, kussul, paper_1958
from mark1.studies.published.candidates import RETINA, UNTUNED, Candidate
from mark1.studies.published.figures.curves import draw_curves
from mark1.studies.published.figures.scatter import Axis, Points, draw_scatter
from mark1.studies.published.fit_text import UNKNOWNS
from mark1.studies.published.search import Search, stored


def region(search: Search, **look: Any) -> StyledFigure:
    """The candidates by their values of the shared unknowns."""

    def axis(key: str, ticks: list[float], jitter: float) -> Axis:
        return Axis(key, UNKNOWNS[key], {tick: f"{tick:g}" for tick in ticks}, jitter)

    window = Axis("window", UNKNOWNS["window"], {4: "4", 8: "8", 12: "12", RETINA: "none"}, 0.7)
    wires = Axis("wires", "Wires on an A-unit", {tick: str(tick) for tick in (2, 10, 20, 30)}, 0.4)
    panels = [
        (axis("height", [12, 14, 16, 18], 0.3), axis("movement", [1, 2, 3, 4], 0.04)),
        (axis("misplacement", [0, 0.1, 0.2], 0.004), window),
        (wires, axis("threshold", [1, 4, 7, 10], 0.3)),
    ]
    tried, near = search.race.candidates, fit.near(search)
    groups = [
        Points("tried", f"{len(tried):,} tried", [_values(each) for each in tried if each not in near]),
        Points("near", f"{len(near):,} near the record", [_values(each) for each in near]),
        Points("untuned", "untuned", [_values(UNTUNED)]),
        Points("fitted", "fitted", [_values(search.best)]),
    ]
    subtitle = "Near: within the usual spread between wirings, on all results but the noise. Points are jittered"
    return draw_scatter("Which machines could have given the record?", subtitle, panels, groups, **look)


def _values(candidate: Candidate) -> dict[str, float]:
    wires = candidate.excitatory + candidate.inhibitory
    return asdict(candidate) | {"wires": wires, "window": candidate.window or RETINA}


# Those that need no simulation, by name. Each takes a style, a width and a title by keyword.
READY: dict[str, Callable[..., StyledFigure]] = {
    "region": lambda **look: region(stored(), **look),
    "figure-11": lambda **look: draw_curves(paper_1958.figure_11().figures["figure-11"], **look),
    "kussul": lambda **look: draw_curves(kussul.published({}), **look),
}
