"""Figs. 4, 5, 6 and 11 of Rosenblatt, Psychological Review 65(6), 1958.

Pa and Pc are counted on the simulator's own plugboard and A-units. The values of Figs. 4-6 were read off a scan by
a model, to about ±0.02; the limits of Fig. 11 are printed in the paper.
"""

from collections.abc import Callable, Mapping
from functools import cache

import numpy as np

from mark1.arrays import Bools, Floats
from mark1.machine.association import AssociationUnits
from mark1.machine.plugboard import plug
from mark1.rng import stream
from mark1.scenario.machine import Machine
from mark1.studies.estimate import Estimate, estimate
from mark1.studies.published.curves import CurvePanel, PublishedCurve, PublishedCurves
from mark1.studies.published.row import Finding, Row
from mark1.theory.association import pa, pc_equal_areas
from mark1.theory.learning_law import FIGURE_11

Unit = tuple[int, int, int]  # excitatory origins, inhibitory origins, threshold
Readings = Mapping[Unit, Mapping[float, float]]  # each curve, with the values read from the paper along it

WIRINGS, UNITS, CELLS = 16, 2048, 400
CLOSE, CLOSE_TO_A_LIMIT = 0.02, 0.006

FIGURE_4A: Readings = {(10, 0, 1): {0.2: 0.89}, (7, 3, 1): {0.2: 0.58, 0.5: 0.82}, (5, 5, 1): {}, (3, 7, 1): {}}
FIGURE_4B: Readings = {
    (10, 0, threshold): {0.5: read}
    for threshold, read in enumerate((0.99, 0.95, 0.83, 0.63, 0.39, 0.17, 0.05, 0.01), start=2)
}
FIGURE_5: Readings = {
    (10, 0, 1): {},
    (7, 3, 1): {0.1: 0.38, 0.2: 0.51, 0.3: 0.60, 0.5: 0.80},
    (5, 5, 1): {0.1: 0.22, 0.2: 0.24, 0.3: 0.19, 0.5: 0.0},
}
FIGURE_6: Readings = {(10, 0, 3): {}, (10, 0, 5): {0: 0.40, 0.5: 0.63, 0.8: 0.79}, (10, 0, 7): {}}
LIMITS_OF_FIGURE_11 = {100: 0.887, 200: 0.964, 500: 0.998}

LIT, COUNTED = "R, the share of the retina lit", f"dots are counts on {WIRINGS} wirings of {UNITS:,} A-units"


def figure_4() -> Finding:
    along = np.linspace(0.05, 0.5, 10)
    mixed, rows = _compare("4a", "Pa, R", FIGURE_4A, pa, simulated_pa, (0, 0.5), along, "x = {}, y = {}")
    steep, more = _compare("4b", "Pa, R", FIGURE_4B, pa, simulated_pa, (0, 0.5), along, "θ = {2}")
    panels = [
        CurvePanel("(a) x excitatory, y inhibitory; θ = 1", LIT, "Pa", mixed),
        CurvePanel("(b) Threshold θ; x = 10, y = 0", LIT, "Pa", steep),
    ]
    published = PublishedCurves(
        "The chance that an A-unit fires", f"After Fig. 4 of Rosenblatt (1958); {COUNTED}", panels
    )
    return Finding(rows + more, {"figure-4": published})


def figure_5() -> Finding:
    curves, rows = _compare(
        "5",
        "Pc, C = 0, R",
        FIGURE_5,
        lambda x, y, threshold, lit: pc_equal_areas(x, y, threshold, lit, 0),
        lambda unit, lit: simulated_pc(unit, lit, 0),
        (0.005, 0.5),
        np.linspace(0.05, 0.5, 10),
        "x = {}, y = {}",
    )
    panel = CurvePanel("Stimuli with no cell in common; x excitatory and y inhibitory wires, θ = 1", LIT, "Pc", curves)
    title = "The chance that a unit fires for a second stimulus too"
    return Finding(rows, {"figure-5": PublishedCurves(title, f"After Fig. 5 of Rosenblatt (1958); {COUNTED}", [panel])})


def figure_6() -> Finding:
    curves, rows = _compare(
        "6",
        "Pc, R = 0.5, C",
        FIGURE_6,
        lambda x, y, threshold, overlap: pc_equal_areas(x, y, threshold, 0.5, overlap),
        lambda unit, overlap: simulated_pc(unit, 0.5, overlap),
        (0, 1),
        np.linspace(0, 1, 11),
        "θ = {2}",
        label_at=0.62,
    )
    panel = CurvePanel("Half of the retina lit; x = 10, y = 0", "C, the share of lit cells in common", "Pc", curves)
    title = "Stimuli that overlap fire the same units"
    return Finding(rows, {"figure-6": PublishedCurves(title, f"After Fig. 6 of Rosenblatt (1958); {COUNTED}", [panel])})


def figure_11() -> Finding:
    rows, stimuli = [], np.geomspace(1, 10_000, 150)
    for units, printed in LIMITS_OF_FIGURE_11.items():
        limit, what = FIGURE_11.limit(units), f"Limit of learning, {units} A-units a response"
        agrees, source = abs(limit - printed) <= CLOSE_TO_A_LIMIT, "Rosenblatt 1958, Fig. 11"
        rows.append(
            Row(what, source, "documented", printed, Estimate(1, limit), agrees, "", "probability", "by formula")
        )
    panels = [
        CurvePanel(
            title,
            "Stimuli taught in each class",
            "Chance of a right answer",
            [
                PublishedCurve(
                    f"{units} units", [(n, FIGURE_11.correct(n, units, seen=seen)) for n in stimuli], (), [end]
                )
                for units, printed in LIMITS_OF_FIGURE_11.items()
                for end in [(stimuli[-1], printed)]
            ],
            limits=(0.5, 1),
            logarithmic=True,
        )
        for title, seen in (("Tested on a stimulus that was taught", True), ("Tested on a new stimulus", False))
    ]
    subtitle = "After Fig. 11 of Rosenblatt (1958): theory for so many A-units a response, not a result of the Mark I"
    published = PublishedCurves(
        "Memory and generalisation meet at one limit", subtitle, panels, ("formula", "", "printed limit")
    )
    return Finding(rows, {"figure-11": published})


def _compare(
    figure: str,
    quantity: str,
    readings: Readings,
    formula: Callable[[int, int, int, float], float],
    simulate: Callable[[Unit, float], Estimate],
    ends: tuple[float, float],
    dots: Floats,
    label: str,
    label_at: float | None = None,
) -> tuple[list[PublishedCurve], list[Row]]:
    """A curve for each unit, and a row for each value that was read."""
    curves, rows = [], []
    for unit, read in readings.items():
        line = [(at, formula(*unit, at)) for at in np.linspace(*ends, 80)]
        counted = [(at, simulate(unit, at).mean) for at in dots]
        curves.append(PublishedCurve(label.format(*unit), line, counted, list(read.items()), label_at))
        for at, published in read.items():
            ours, exact = simulate(unit, at), formula(*unit, at)
            what = "{} = {:g}; x, y, θ = {}, {}, {}".format(quantity, at, *unit)
            agrees = max(abs(ours.mean - exact), abs(ours.mean - published)) <= CLOSE
            source = f"Rosenblatt 1958, Fig. {figure}"
            rows.append(Row(what, source, "documented", published, ours, agrees, unit="probability", formula=exact))
    return curves, rows


def simulated_pa(unit: Unit, lit: float) -> Estimate:
    return estimate([float(first.mean()) for first, _ in _firing(unit, lit, 1)])


def simulated_pc(unit: Unit, lit: float, overlap: float) -> Estimate:
    return estimate([float(second[first].mean()) for first, second in _firing(unit, lit, overlap)])


def _firing(unit: Unit, lit: float, overlap: float) -> list[Bools]:
    """For each wiring, which units fire for two stimuli. Random wiring knows no shapes, so each is a run of cells."""
    area, cells = round(lit * CELLS), np.arange(CELLS)
    starts = np.array([[0], [round(area * (1 - overlap))]])
    stimuli = (starts <= cells) & (cells < starts + area)
    return [layer.activity(stimuli).rows(0, 2) for layer in _layers(unit)]


@cache
def _layers(unit: Unit) -> list[AssociationUnits]:
    association = dict(zip(("excitatory", "inhibitory", "threshold"), unit, strict=True), units=UNITS)
    machine = Machine.model_validate({"preset": "ideal", "association": association})
    boards = (plug(machine, stream(1958, "wiring", *unit, number)) for number in range(WIRINGS))
    return [AssociationUnits(machine.association, board) for board in boards]
