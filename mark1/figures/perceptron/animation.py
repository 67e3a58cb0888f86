"""The panel in motion: the retina, the dials and the lamps. Each frame is one instant of the run itself."""

from collections.abc import Iterator
from typing import Any

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import EllipseCollection
from matplotlib.colors import to_rgba
from matplotlib.patches import Patch

from mark1.analysis.outcome import Outcome
from mark1.analysis.trial_trace import TrialTracer
from mark1.arrays import Array, Ints
from mark1.errors import InputError
from mark1.figures.palette import BLUE, FAINT, GREEN, GREY, INK, PAPER, RED, SIGNED
from mark1.figures.perceptron import retina
from mark1.figures.perceptron.options import evenly
from mark1.figures.perceptron.time_axis import Time, TimeAxis
from mark1.figures.styled_figure import StyledFigure
from mark1.figures.text import literal
from mark1.simulation.events import Instant, answer_name
from mark1.wording import amount, isolated, span

CORRECTIONS, OTHERS, WAITING = 14, 10, 30  # the most trials with and without a correction, and frames of waiting
DIALS, LAMPS = 512, 32
ANGLES = 101  # that a needle can have
SWEEP = np.radians(140)  # of a needle, each way


def draw(fig: StyledFigure, run: Outcome, *, since: Time = None, until: Time = None) -> Iterator[float]:
    time_axis = TimeAxis([run], since, until)
    frames = list(_frames(run, time_axis))
    if not frames:
        raise InputError("there is no trial and no sample in that range of time. Give a wider one.")
    reach = max(float(abs(instant.weights).max()) for instant, _ in frames) or 1
    panel = Panel(fig, run, reach)
    for number, (instant, seconds) in enumerate(frames, 1):
        panel.show(instant, float(time_axis.place(np.array(instant.time_s))))
        yield 2.0 if number == len(frames) else seconds


def _frames(run: Outcome, time_axis: TimeAxis) -> Iterator[tuple[Instant, float]]:
    """Some trials, early corrections above all, and some moments of the waits; each with the seconds it stands."""
    rows, steps = run.record.group("trials"), run.record.summary["steps"]
    times = rows["time_s"]
    inside = np.arange(np.searchsorted(times, time_axis.start), np.searchsorted(times, time_axis.end, "right"))
    corrected = inside[rows["corrected"][inside] > 0]
    if len(corrected) > CORRECTIONS:
        corrected = corrected[np.geomspace(3, len(corrected) + 2, CORRECTIONS).round().astype(int) - 3]
    trials = np.union1d(corrected, evenly(inside, OTHERS))
    ended = np.searchsorted([step["end_s"] for step in steps], run.times).clip(max=len(steps) - 1)
    idle = np.array(["trials" not in step for step in steps])[ended]
    samples = evenly(np.flatnonzero(idle & (time_axis.start <= run.times) & (run.times <= time_axis.end)), WAITING)

    tracer = TrialTracer(run.setup)
    shots = [(times[row], row, -1) for row in trials] + [(run.times[sample], -1, sample) for sample in samples]
    for _, row, sample in sorted(shots):
        if row < 0:
            yield Instant(run.times[sample], int(ended[sample]), 0, run.weights[sample]), 0.12
            continue
        seen = tracer.trial((int(rows["step"][row]), int(rows["trial"][row])), moments=5)
        yield next(event.instant for event in seen.events if event.kind == "read"), 0.6
        if held := [instant for instant in seen.instants if instant.directions is not None]:
            yield from ((held[n], 0.1) for n in evenly(np.arange(len(held)), 5)[1:-1])
            yield seen.events[-1].instant, 0.5


class Panel:
    """Everything that moves is marked as animated."""

    def __init__(self, fig: StyledFigure, run: Outcome, reach: float) -> None:
        self.run, self.reach = run, reach
        count = run.weights.shape[1]
        self.shafts: Ints = evenly(np.arange(count), DIALS)
        about = f"Chosen moments of the run. A dial's full swing is ±{amount(reach)} s of motor turning"
        fig.heading(run.title, about)
        fig.key(
            {
                "weight below 0": Patch(color="#6BACD1"),
                "above 0": Patch(color="#E58368"),
                "its A-unit fires": Patch(facecolor=PAPER, edgecolor=INK, linewidth=0.14 * fig.em),
            }
        )
        eye, rack, lamps = fig.panels((1,), (1, 2.5, 0.75), left=0, right=0, top=2, bottom=3, gap=(1.5, 0))
        some = f"{len(self.shafts)} of {count:,}" if count > DIALS else f"{count}"
        for axes, name in ((eye, "Retina"), (rack, f"{some} potentiometers"), (lamps, "R-units")):
            axes.set_axis_off()
            box = axes.get_position()
            fig.text(box.x0 + box.width / 2, box.y1 + 0.015, name, ha="center", size="small", color=GREY)
        settings = run.setup.scenario.machine.retina
        self.shape = settings.rows, settings.columns
        self.picture = eye.imshow(np.zeros((*self.shape, 3)), animated=True)
        self.dials = Dials(rack, len(self.shafts))
        fig.add_artist(self.dials)
        centres, self.lamps = _discs(lamps, lit := min(LAMPS, run.setup.parts.sets.r_units), -(-lit // 11))
        moving: dict[str, Any] = {"ha": "center", "va": "center_baseline", "animated": True, "zorder": 3}
        size = fig.em * min(1.3, 2.4 / len(centres) ** 0.5)
        self.digits = [lamps.text(x, y, "", size=size, weight="bold", **moving) for x, y in centres]
        self.card, self.doing, self.answer = (
            fig.text(x, 0.115, "", size="small", **moving) for x in (0.13, 0.53, 0.915)
        )
        bar = fig.add_axes((0.02, 0.062, 0.96, 0.008), xlim=(0, 1), facecolor=FAINT, xticks=[], yticks=[])
        bar.spines[:].set_visible(False)
        (self.progress,) = bar.plot([], [], color=BLUE, linewidth=fig.em, solid_capstyle="butt", animated=True)

    def show(self, now: Instant, progress: float) -> None:
        run, cells = self.run, self.shape[0] * self.shape[1]
        light = np.zeros(cells, np.uint8) if now.light is None else now.light
        self.picture.set_data(retina.colours(light, light > 0 if now.lit is None else now.lit).reshape(*self.shape, 3))

        self.dials.turned = now.weights[self.shafts] / self.reach
        self.dials.firing = np.isin(run.a_unit[self.shafts], [] if now.active is None else now.active)

        states = np.zeros(len(self.digits), int) if now.lamps is None else now.lamps[:LAMPS].astype(int)
        self.lamps.set(facecolor=[(FAINT, retina.LIT, retina.DARK)[state] for state in states], edgecolor=GREY)
        for digit, state in zip(self.digits, states, strict=True):
            digit.set(text="" if now.lamps is None else "?10"[state], color=PAPER if state < 0 else INK)

        self.card.set_text("" if now.shown is None else f"card: {isolated(literal(run.classes[now.shown], 16))}")
        label = isolated(literal(run.setup.tasks[now.step].label, 24))
        trial = "" if now.light is None else f", trial {now.trial + 1:,}"
        pressed = now.directions is not None
        self.doing.set(text=f"{span(now.time_s)}  ·  {label}{trial}{': button held' * pressed}")
        self.doing.set_fontweight("bold" if pressed else "normal")
        right = now.answer == now.shown
        words = "" if now.answer is None else literal(answer_name(now.answer, run.classes), 14)
        sign = "" if now.shown is None else "✓ " if right else "✗ "
        self.answer.set(text=sign + words, color=GREEN if right else RED, fontweight="bold")
        self.progress.set_data([0, progress], [0, 0])


class Dials(Artist):
    """A rack of dials in the grid that best fills a panel. Each look is painted once, and then copied into place."""

    def __init__(self, axes: Axes, count: int) -> None:
        super().__init__()
        self.set_animated(True)
        self.turned, self.firing = np.zeros(count), np.zeros(count, bool)  # `turned` is from −1 to 1
        width, height = axes.bbox.size
        self._columns = max(range(1, count + 1), key=lambda across: min(width / across, height / -(-count // across)))
        self._rows = -(-count // self._columns)
        side = int(min(width / self._columns, height / max(4, self._rows)))
        self._corner = (
            round(axes.bbox.x0 + (width - self._columns * side) / 2),
            round(axes.bbox.y0 + (height - self._rows * side) / 2),
        )
        self._looks = _dial_pictures(side)

    def draw(self, renderer: RendererBase) -> None:
        side = self._looks.shape[2]
        tiles = np.zeros((self._rows * self._columns, side, side, 4), np.uint8)
        angles = np.rint((self.turned + 1) / 2 * (ANGLES - 1)).astype(int)
        tiles[: len(angles)] = self._looks[self.firing.astype(int), angles]
        grid = tiles.reshape(self._rows, self._columns, side, side, 4).swapaxes(1, 2)
        picture = grid.reshape(self._rows * side, self._columns * side, 4)
        renderer.draw_image(renderer.new_gc(), *self._corner, picture[::-1])


def _dial_pictures(side: int) -> Array:
    """Idle or firing × angle × rows × columns × RGBA."""
    turned = np.linspace(-1, 1, ANGLES)[:, None, None]
    down, across = np.indices((side, side)) - (side - 1) / 2
    radius = np.hypot(down, across)
    needle_x, needle_y = np.sin(SWEEP * turned), -np.cos(SWEEP * turned)
    along = np.clip(across * needle_x + down * needle_y, 0, 0.36 * side)
    from_needle = np.hypot(across - along * needle_x, down - along * needle_y)

    def painted(under: Array, colour: Any, depth: Array) -> Array:
        """`depth` is how far each pixel lies inside a shape, so that its edge is smooth."""
        cover = np.clip(depth + 0.5, 0, 1)[..., None]
        return np.asarray(under + (np.asarray(colour) - under) * cover)

    faces = matplotlib.colormaps[SIGNED](0.5 + 0.32 * np.sign(turned) * abs(turned) ** 0.7)
    pictures = []
    for rim, width in (("#C9CED4", 0.5), (INK, 1.5)):
        picture = painted(np.ones(4), faces, 0.42 * side - radius)
        picture = painted(picture, to_rgba(rim), width - abs(radius - 0.42 * side))
        pictures.append(painted(picture, to_rgba(INK), max(0.8, 0.022 * side) - from_needle))
    return np.array(np.rint(255 * np.array(pictures)), np.uint8)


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
