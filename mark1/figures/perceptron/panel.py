"""The machine at one instant: the retina, the dials and the lamps."""

from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import EllipseCollection
from matplotlib.colors import to_rgba_array
from matplotlib.patches import Patch

from mark1.arrays import Floats, Ints
from mark1.figures.fitting import hide_axes
from mark1.figures.palette import FAINT, GREEN, GREY, INK, PAPER, RED, SIGNED
from mark1.figures.perceptron import retina
from mark1.figures.perceptron.options import evenly
from mark1.figures.styled_figure import StyledFigure
from mark1.figures.text import literal
from mark1.simulation.events import Instant, answer_name
from mark1.simulation.setup import PerceptronSetup
from mark1.wording import amount, isolated, span

DIALS, LAMPS = 512, 32
SWEEP = np.radians(140)  # of a needle, each way


def dial(turned: Floats) -> tuple[Floats, Floats]:
    """For dials that are turned from −1 to 1: the colour of each face, and the direction of each needle (y is down)."""
    faces = matplotlib.colormaps[SIGNED](0.5 + 0.32 * np.sign(turned) * abs(turned) ** 0.7)
    return faces, np.column_stack([np.sin(SWEEP * turned), -np.cos(SWEEP * turned)])


class Panel:
    """The drawing of a machine, which `show` changes to any instant. Everything that moves is marked as animated."""

    def __init__(self, fig: StyledFigure, setup: PerceptronSetup, reach: float, about: str) -> None:
        self.setup, self.reach = setup, reach
        count = len(setup.parts.sets)
        self.shafts: Ints = evenly(np.arange(count), DIALS)
        fig.heading(setup.scenario.title, f"{about}. A dial's full swing is ±{amount(reach)} s of motor turning")
        fig.key(
            {
                "weight below 0": Patch(color="#6BACD1"),
                "above 0": Patch(color="#E58368"),
                "its A-unit fires": Patch(facecolor=PAPER, edgecolor=INK, linewidth=0.14 * fig.em),
            }
        )
        foot = fig.foot
        fig.foot += 3
        eye, rack, lamps = fig.panels((1,), (1, 2.5, 0.75))
        some = f"{len(self.shafts)} of {count:,}" if count > DIALS else f"{count}"
        for axes, name in ((eye, "Retina"), (rack, f"{some} potentiometers"), (lamps, "R-units")):
            hide_axes(axes)
            axes.set_anchor("N")
            axes.set_title(name, size="small", color=GREY)
        settings = setup.scenario.machine.retina
        self.shape = settings.rows, settings.columns
        self.picture = eye.imshow(np.zeros((*self.shape, 3)), animated=True)
        dials, (width, height) = len(self.shafts), fig.room(rack)
        across = max(range(1, dials + 1), key=lambda across: min(width / across, height / max(4, -(-dials // across))))
        self.pivots, self.dials = _discs(rack, dials, across)
        self.line = fig.em * min(0.15, 0.06 * width / across)  # in points
        (self.needles,) = rack.plot([], [], color=INK, linewidth=self.line, animated=True)
        centres, self.lamps = _discs(lamps, lit := min(LAMPS, setup.parts.sets.r_units), -(-lit // 11))
        moving: dict[str, Any] = {"ha": "center", "va": "center_baseline", "animated": True, "zorder": 3}
        size = fig.ems[0] / 54 * fig.em * min(1.3, 2.4 / len(centres) ** 0.5)
        self.digits = [lamps.text(x, y, "", size=size, weight="bold", **moving) for x, y in centres]
        self.card, self.doing, self.answer = (
            fig.text(x, foot + y, "", transform=fig.in_ems(across, 0), size="small", ha=side, animated=True)
            for across, x, y, side in ((0, 1, 1.9, "left"), (0.5, 0, 0.6, "center"), (1, -1, 1.9, "right"))
        )

    def show(self, now: Instant, doing: str = "") -> None:
        """`doing` stands beside the clock, in place of the step and the trial that are under way."""
        setup, cells = self.setup, self.shape[0] * self.shape[1]
        light = np.zeros(cells, np.uint8) if now.light is None else now.light
        self.picture.set_data(retina.colours(light, light > 0 if now.lit is None else now.lit).reshape(*self.shape, 3))

        faces, needles = dial(now.weights[self.shafts] / self.reach)
        firing = np.isin(setup.parts.sets.a_unit[self.shafts], [] if now.active is None else now.active)
        rims = to_rgba_array(["#C9CED4", INK])[firing.astype(int)]
        self.dials.set(facecolor=faces, edgecolor=rims, linewidth=self.line * np.where(firing, 1.3, 0.45))
        tips = self.pivots + 0.36 * needles
        self.needles.set_data(*np.hstack([self.pivots, tips, np.nan * tips]).reshape(-1, 2).T)  # NaN lifts the pen

        states = np.zeros(len(self.digits), int) if now.lamps is None else now.lamps[:LAMPS].astype(int)
        self.lamps.set(facecolor=[(FAINT, retina.LIT, retina.DARK)[state] for state in states], edgecolor=GREY)
        for digit, state in zip(self.digits, states, strict=True):
            digit.set(text="" if now.lamps is None else "?10"[state], color=PAPER if state < 0 else INK)

        self.card.set_text("" if now.shown is None else f"card: {isolated(literal(setup.classes[now.shown], 16))}")
        task = setup.tasks[now.step] if now.step < len(setup.tasks) else None
        label = f"  ·  {isolated(literal(task.label.replace('by_hand', 'by hand'), 24))}" if task else ""
        trial = f", trial {now.trial + 1:,}" if now.step in setup.trial_tasks and now.light is not None else ""
        pressed = now.directions is not None
        doing = f"  ·  {doing}" if doing else label + trial
        self.doing.set(text=f"{span(now.time_s)}{doing}{': button held' * pressed}")
        self.doing.set_fontweight("bold" if pressed else "normal")
        right = now.answer == now.shown
        words = "" if now.answer is None else literal(answer_name(now.answer, setup.classes), 14)
        sign = "" if now.shown is None else "✓ " if right else "✗ "
        self.answer.set(text=sign + words, color=GREEN if right else RED, fontweight="bold")


def _discs(axes: Axes, count: int, columns: int) -> tuple[Any, EllipseCollection]:
    """Discs in a grid, and their centres."""
    rows = -(-count // columns)
    centres = np.column_stack(np.divmod(np.arange(count), columns)[::-1]).astype(float)
    spare = max(0, 4 - rows) / 2  # so that a few discs are not huge
    axes.set(xlim=(-0.5, columns - 0.5), ylim=(rows - 0.5 + spare, -0.5 - spare), aspect="equal")
    discs = EllipseCollection(
        0.84, 0.84, 0, units="xy", offsets=centres, offset_transform=axes.transData, animated=True
    )
    axes.add_collection(discs, autolim=False)
    return centres, discs
