"""One trial in close-up: what the operator does, and what the photocells, the sums and the motors do meanwhile."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from mark1.analysis.outcome import Outcome
from mark1.analysis.trial_trace import TrialTrace, TrialTracer
from mark1.arrays import Floats
from mark1.errors import InputError
from mark1.figures.fitting import Note, hide_axes
from mark1.figures.palette import BLUE, FAINT, GREY, ORANGE, RED, colour
from mark1.figures.perceptron.options import Step, evenly, step_number
from mark1.figures.perceptron.step_strip import TINTS
from mark1.figures.perceptron.time_axis import shade
from mark1.figures.style import guide_look
from mark1.figures.styled_figure import StyledFigure
from mark1.simulation.events import answer_name
from mark1.simulation.state import Place
from mark1.wording import counted, isolated, span

PHASES = {
    "change": ("card goes up", TINTS["wait"]),
    "expose": ("light", TINTS["test"]),
    "fire": ("race", FAINT),
    "press": ("button held", TINTS["train"]),
}
EARLY = 2000  # the default trial is looked for among so many, since the run is played again up to it


def draw(fig: StyledFigure, run: Outcome, *, step: Step = None, trial: int | None = None) -> None:
    place = _place(run, step, trial)
    seen = TrialTracer(run).trial(place, moments=40)
    began = seen.events[0].instant.time_s
    times = np.array([instant.time_s for instant in seen.instants]) - began
    reading = next(event.instant for event in seen.events if event.kind == "read")
    assert reading.answer is not None and reading.sums is not None and reading.active is not None
    card = "a card" if reading.shown is None else isolated(run.classes[reading.shown])
    told = reading.shown if reading.told is None else reading.told
    mistaken = "" if told == reading.shown else f", taken for {isolated(run.classes[told or 0])}"
    about = (
        f"Step {place[0] + 1}, trial {place[1] + 1:,}: shown {card}{mistaken}; "
        f"{counted(len(reading.active), 'A-unit')} fired; the answer: {answer_name(reading.answer, run.classes)}"
    )
    fig.heading(f"{run.title}: one trial", about)
    settings = reading.conditions.machine
    layers = [1.0] * bool(settings.response.feedback or settings.projection)
    panels = fig.panels((0.3, 0.8, *layers, 1.2, 1.2))
    operator, cells, *_, sums, motors = panels
    for axes in panels:
        axes.set_xlim(0, 1.02 * times[-1])
        axes.tick_params(bottom=axes is motors, labelbottom=axes is motors)
        axes.locator_params("y", nbins=4)
    _events(fig, panels, seen, began)
    operator.set(ylim=(0, 1))
    hide_axes(operator)

    cells.plot(times, seen.gains, color=ORANGE)
    cells.axhline(settings.retina.threshold, **guide_look())
    _note(cells, settings.retina.threshold, "the S-unit's threshold, for a cell in full light")
    cells.set(ylabel="photocell", ylim=(-0.08, 1.12), yticks=[0, 1])

    if layers:
        _firing(fig, panels[2], run, seen, times)

    unread = np.full(len(reading.sums), np.nan)
    totals = np.array([unread if instant.sums is None else instant.sums for instant in seen.instants])
    _sums(fig, sums, times, totals, settings.response.dead_zone_in_use)
    sums.set(ylabel=settings.response.compared)

    moved = np.array([instant.weights for instant in seen.instants]) - seen.instants[0].weights
    driven = np.unique([n for instant in seen.instants if instant.motors for n in instant.motors[0]]).astype(int)
    for shaft in evenly(driven[moved[-1, driven].argsort()], 60):
        motors.plot(times, moved[:, shaft], color=RED if moved[-1, shaft] > 0 else BLUE, lw=0.06 * fig.em, alpha=0.7)
    _note(motors, 0, f"{counted(len(driven), 'motor')} driven")
    motors.axhline(0, color=GREY, linewidth=0.04 * fig.em)
    reach = 1.15 * float(abs(moved[:, driven]).max(initial=0)) or 1
    motors.set(
        ylabel="turned (s)", ylim=(-reach, reach), xlabel=f"seconds into the trial, which began at {span(began)}"
    )


def _place(run: Outcome, step: Step, trial: int | None) -> Place:
    """The trial that was asked for. By default, an early one that was answered wrongly and corrected."""
    steps, rows = run.steps, run.record.group("trials")
    showing = [number for number, entry in enumerate(steps) if entry.trials and number in run.setup.trial_tasks]
    if not showing:
        raise InputError("no step of this run showed a card, so it has no trial to draw. Add one that trains or tests.")
    number = showing[0] if step is None else step_number(run, step)
    if number not in showing:
        raise InputError(f"step {number + 1} showed no cards. The first that did is step {showing[0] + 1}.")
    if trial is None:
        own = np.flatnonzero(rows["step"] == number)[:EARLY]
        best = own[(rows["corrected"][own].clip(0, 1) * (1 + (rows["answer"][own] >= 0))).argmax()]
        return number, int(rows["trial"][best])
    if not 1 <= trial <= steps[number].trials:
        raise InputError(f"there is no trial {trial}. Those of step {number + 1} go from 1 to {steps[number].trials}.")
    return number, trial - 1


def _events(fig: StyledFigure, panels: list[Axes], seen: TrialTrace, began: float) -> None:
    """Name the operator's actions in the first panel, and mark them and any faults in the others."""
    operator = panels[0]
    own = [event for event in seen.events if event.kind in (*PHASES, "read", "release")]
    own = [event for n, event in enumerate(own) if not n or event.kind != own[n - 1].kind]
    times = [event.instant.time_s - began for event in own]
    small: dict[str, Any] = {"size": 0.72 * fig.em, "ha": "center"}
    for event, start, end in zip(own, times, times[1:], strict=False):
        if event.kind in PHASES:
            words, tint = PHASES[event.kind]
            shade(operator, np.array([[start, end]]), tint)
            Note(operator, (start, end), 0.5, words, words.split()[0], "", **small)
    for event in seen.events:
        time, fault = event.instant.time_s - began, event.kind in ("fault", "repair")
        if event.kind in ("expose", "read", "release") or fault:
            for axes in panels[1:]:
                axes.axvline(time, color=RED if fault else FAINT, linewidth=0.06 * fig.em, zorder=0)
        if event.kind == "read":
            operator.text(time, 1.1, "lamps read", va="bottom", **small)
        elif fault:
            words = f"{event.text.split(':')[0].replace('-', ' ')}{' repaired' * (event.kind == 'repair')} "
            where = panels[-2].get_xaxis_transform()
            panels[-2].text(
                time, 0.5, words, size="xx-small", color=RED, rotation=90, ha="right", va="center", transform=where
            )


def _firing(fig: StyledFigure, axes: Axes, run: Outcome, seen: TrialTrace, times: Floats) -> None:
    """How many units fire in the projection area, and in each of up to eight source sets."""
    sets, first = run.setup.parts.sets, run.setup.machine(seen.instants[0]).a_units.projection
    firing = np.zeros((len(times), sets.a_units), bool)
    for row, instant in zip(firing, seen.instants, strict=True):
        row[[] if instant.active is None else np.setdiff1d(instant.active, instant.silenced(sets))] = True
    for unit, counts in enumerate((firing @ sets.members).T[:8]):
        axes.plot(times, counts, color=colour(unit), label="A-units" if sets.shared else f"set of R{unit}")
    if first:
        counts = np.array([0 if each.lit is None else first.firing(each.lit).sum() for each in seen.instants])
        axes.plot(times, counts, color=GREY, dashes=(4, 2), label="projection area")
    fig.key_above(axes)
    axes.set(ylabel="firing")


def _sums(fig: StyledFigure, axes: Axes, times: Floats, totals: Floats, dead_zone: float) -> None:
    """Draw the sums of up to eight R-units: those that changed most."""
    first = totals[~np.isnan(totals[:, 0])][0]
    for unit in np.sort(np.argsort(-abs(totals[-1] - first), kind="stable")[:8]):
        axes.plot(
            times, totals[:, unit], color=colour(unit), marker="o", markevery=[-1], ms=0.3 * fig.em, label=f"R{unit}"
        )
    if dead_zone:
        axes.axhspan(-dead_zone, dead_zone, color=FAINT, linewidth=0, label="dead zone")
    fig.key_above(axes)
    axes.axhline(0, color=GREY, linewidth=0.04 * fig.em)
    reach = 1.2 * max(float(np.nanmax(abs(totals))), dead_zone, 0.5)
    axes.set(ylim=(-reach, reach))


def _note(axes: Axes, height: float, words: str) -> None:
    look: dict[str, Any] = {"size": "x-small", "color": GREY, "ha": "left", "va": "bottom"}
    Note(axes, (0.008, 0.55), height, words, words.partition(",")[0], transform=axes.get_yaxis_transform(), **look)
