"""A Matplotlib figure with a style, a heading, a key and a stamp, which lays itself out for its width.

Whatever draws on one calls `heading`, `panels` or `grid`, and `key` or `key_of`. It need leave no room for labels.
"""

import io
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.cm import ScalarMappable
from matplotlib.colorbar import Colorbar
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, ScaledTranslation, Transform
from PIL import Image

from mark1.figures.fitting import Note, fit_names, fit_ticks, panel_names, width, wrapped
from mark1.figures.palette import GREY
from mark1.figures.style import SMALLEST, Width, applied, settings
from mark1.figures.text import families, literal, shortened
from mark1.wording import isolated

NARROW = 42  # ems: in a figure narrower than this, what would stand side by side is stacked
ROW, LEAST = 4.5, 13  # ems: the least height of a panel whose `heights` is 1, and of all the panels together
UNLABELLED = re.compile(r"(_child\d+)?")  # what Matplotlib calls an artist that was given no label
PAD = 0.3  # ems around each panel's labels
SLIDE_ROWS = 3  # of a grid's panels. With more, even a slide grows downward
PASSES = 5  # the most times that the panels are placed, since fitting their labels changes the room for them


class StyledFigure(Figure):
    """It keeps its style whenever it is drawn, and leaves Matplotlib's own settings alone.

    `title` replaces the figure's own, and "" leaves it out. The style `paper` draws only a title that is given.
    """

    def __init__(self, style: str = "slide", width: Width = None, title: str | None = None) -> None:
        self._settings, self._title, self._paper = settings(style, width), title, style.lower() == "paper"
        self.em: float = self._settings["font.size"]  # in points
        self.grows = self._paper or width is not None  # downward, to fit its panels; a plain slide stays 16:9
        self.margin = 0.15 if self._paper else 1.0  # ems at each side
        self.top = self.foot = 0.6 * self.margin  # ems that are taken, above and below the panels
        self.least_height: float = LEAST  # ems, of the panels together
        self.about = ""  # what this kind of figure shows, for the caption
        self.notes: list[str] = []  # sentences that the caption adds to the heading
        self._headline = ("", "")
        self._stamp, self._placed = "", False
        with self.styled():
            super().__init__()
        self.agg = FigureCanvasAgg(self)

    def styled(self) -> AbstractContextManager[None]:
        """Whatever is added inside takes the figure's style."""
        return applied(self._settings)

    def draw(self, renderer: RendererBase) -> None:
        with self.styled():
            self._set_type(self)
            super().draw(renderer)

    def draw_artist(self, a: Artist) -> None:
        self._set_type(a)
        super().draw_artist(a)

    def savefig(self, *args: Any, **options: Any) -> None:
        with self.styled():
            super().savefig(*args, **options)

    def picture(self) -> Image.Image:
        """What was last drawn."""
        return Image.fromarray(np.asarray(self.agg.buffer_rgba())).convert("RGB")  # type: ignore[no-untyped-call]

    def png(self) -> bytes:
        self.agg.draw()  # type: ignore[no-untyped-call]
        file = io.BytesIO()
        self.picture().save(file, "png", compress_level=3, dpi=(self.dpi, self.dpi))
        return file.getvalue()

    _repr_png_ = png

    @property
    def ems(self) -> tuple[float, float]:
        """The width and height."""
        return 72 * self.get_figwidth() / self.em, 72 * self.get_figheight() / self.em

    @property
    def narrow(self) -> bool:
        """Whether it is about one column of a page wide."""
        return self.ems[0] < NARROW

    @property
    def _em_pixels(self) -> float:
        return self.em * self.dpi / 72

    def in_ems(self, x: float, y: float, of: Axes | None = None) -> Transform:
        """Coordinates in ems from a point, which is given in shares of the figure or of a panel."""
        origin = ScaledTranslation(x, y, self.transFigure if of is None else of.transAxes)  # type: ignore[arg-type]
        return Affine2D().scale(self.em / 72) + self.dpi_scale_trans + origin

    @property
    def caption(self) -> str:
        """What the figure shows and where it came from, in sentences to set under it."""
        title, subtitle = self._headline
        source = self._stamp.replace("mark1 simulation · ", "Simulated by mark1: ").replace(" · ", "; ")
        parts = [" ".join(part.split()) for part in (title, self.about, subtitle, *self.notes, source)]
        return " ".join(part if part[-1] in ".?!" else f"{part}." for part in parts if part)

    def heading(self, title: str, subtitle: str = "") -> None:
        """Both are taken literally. A long title is cut, but keeps a short ending after a colon, and is set smaller."""
        self._headline = (self._title or title, subtitle)
        name, colon, ending = title.rpartition(": ")
        if colon and len(ending) < 40:
            title = f"{isolated(shortened(name, 78 - len(ending)))}: {ending}"
        title = literal(self._title, 300) if self._title is not None else "" if self._paper else literal(title, 82)
        if title:
            self._add_to_top(title, 1 if self._paper else 1.25, weight="bold")
        if subtitle and not self._paper:
            self._add_to_top(literal(subtitle, 300), 0.85, color=GREY)

    def remark(self, words: str) -> None:
        """Add a sentence under the key, or for a paper only to the caption."""
        self.notes.append(words)
        if not self._paper:
            self._add_to_top(literal(words, 300), 0.75, style="italic")

    def _add_to_top(self, words: str, size: float, **look: Any) -> None:
        self.top += 0.35 + self._wide_text(words, size, (0, 1), (self.margin, -self.top), va="top", **look)

    def stamp(self, text: str) -> None:
        """Say where the figure came from: in its corner, or for a paper only in its caption."""
        self._stamp = text
        if text and not self._paper:
            look = {"color": GREY, "ha": "right", "va": "bottom"}
            self.foot += self._wide_text(literal(text, 150), 0.6, (1, 0), (-self.margin, 0.4), **look)

    def _wide_text(self, words: str, size: float, corner: tuple[int, int], at: Sequence[float], **look: Any) -> float:
        """Write across the figure, a little smaller if need be, and then on more lines. The result is the height."""
        text = self.text(at[0], at[1], "", transform=self.in_ems(*corner), size=size * self.em, **look)
        room = (self.ems[0] - 2 * self.margin) * self._em_pixels
        shrunk = min(1, max(0.75, 0.98 * room / (width(text, words) or 1)))
        text.set_fontsize(max(SMALLEST, shrunk * size * self.em))
        text.set_text(wrapped(text, words, room, 6))
        self._set_type(text)
        return float(text.get_window_extent().height / self._em_pixels)

    def key(self, entries: Mapping[str, Artist] | Sequence[tuple[str, Artist]], letters: int = 64) -> None:
        """A legend under the heading, in as few rows as will fit, with its labels cut to so many letters."""
        pairs = list(entries.items() if isinstance(entries, Mapping) else entries)
        if not pairs:
            return
        labels, columns = self._key_columns(
            [literal(label, letters) for label, _ in pairs], self.ems[0] - 2 * self.margin
        )
        place: dict[str, Any] = {"bbox_to_anchor": (self.margin, -self.top - 0.1), "bbox_transform": self.in_ems(0, 1)}
        place |= {"loc": "upper left", "borderpad": 0, "borderaxespad": 0, "labelspacing": 0.35}
        legend = self.legend([handle for _, handle in pairs], labels, ncols=columns, **place)
        self._set_type(legend)
        self.top += 0.5 + legend.get_window_extent().height / self._em_pixels

    def key_of(self, *panels: Axes, letters: int = 64) -> None:
        """The key of whatever has a `label` in some panels. A label is listed once."""
        drawn = {each.get_label(): each for axes in panels for each in (*axes.lines, *axes.collections, *axes.patches)}
        self.key([(str(label), each) for label, each in drawn.items() if not UNLABELLED.fullmatch(str(label))], letters)

    def key_above(self, axes: Axes, title: str | None = None) -> None:
        """A legend of one panel's own labelled lines."""
        handles, labels = axes.get_legend_handles_labels()
        labels, columns = self._key_columns(labels, self.room(axes)[0] - 2)
        look: dict[str, Any] = {"borderpad": 0, "borderaxespad": 0.1, "labelspacing": 0.2, "alignment": "left"}
        axes.legend(handles, labels, loc="lower left", bbox_to_anchor=(0, 1), ncols=columns, title=title, **look)

    def _key_columns(self, labels: Sequence[str], ems: float) -> tuple[list[str], int]:
        """A legend's labels wrapped to a width, and the most columns that they can then stand in."""
        size, room = self._settings["legend.fontsize"], ems * self._em_pixels
        sample, mark, gap = Text(size=size, figure=self), 2 * size * self.dpi / 72, 1.3 * size * self.dpi / 72
        longest = (room - gap) / 2 if len(labels) > 4 and max(map(len, labels)) < 48 else room  # two columns, if many
        labels = [wrapped(sample, label, longest - mark, 3) for label in labels]
        widths = np.array([width(sample, label) + mark + gap for label in labels])
        for rows in range(1, len(labels) + 1):
            columns = -(-len(labels) // rows)
            if sum(column.max() for column in np.array_split(widths, columns)) - gap <= room:
                break
        return labels, columns

    def panels(self, heights: Sequence[float] = (1,), widths: Sequence[float] = (1,)) -> list[Axes]:
        """Axes, row by row, with their sizes in these ratios."""
        self.least_height = max(LEAST, ROW * sum(heights))
        cells = self.add_gridspec(len(heights), len(widths), height_ratios=heights, width_ratios=widths)
        return [self.add_subplot(cells[number]) for number in range(len(heights) * len(widths))]

    def grid(self, count: int, columns: int, least_width: float = 15, height: float = 8) -> list[Axes]:
        """So many panels of one size, in fewer columns than asked if each would not get `least_width` ems.

        `height` is the least that a panel needs, in ems.
        """
        rows = -(-count // max(1, min(columns, int(self.ems[0] / least_width))))
        self.grows |= rows > SLIDE_ROWS
        made = self.panels([height / ROW] * rows, [1] * -(-count // rows))
        for axes in made[count:]:
            axes.remove()
        return made[:count]

    @staticmethod
    def edges(axes: Axes, panels: Sequence[Axes]) -> tuple[bool, bool]:
        """Whether one of a grid's panels is at the left of its row, and whether it is the lowest of its column."""
        _, columns = axes.get_gridspec().get_geometry()  # type: ignore[union-attr]
        place = panels.index(axes)
        return place % columns == 0, place + columns >= len(panels)

    def scale_beside(self, axes: Axes | list[Axes], colours: ScalarMappable, label: str, cut: bool = False) -> Colorbar:
        """A colour bar beside a panel, or under it in a narrow figure. Its ends are pointed if values are `cut` off."""
        side, ends = "bottom" if self.narrow else "right", "both" if cut else "neither"
        bar = self.colorbar(colours, ax=axes, use_gridspec=False, location=side, extend=ends, pad=0.015, aspect=32)
        bar.set_label(label)
        bar.ax.locator_params("x" if self.narrow else "y", steps=[1, 2, 5, 10])
        bar.ax.spines[:].set_visible(False)
        return bar

    def room(self, axes: Axes) -> tuple[float, float]:
        """About how wide and high a panel will be, in ems, for a drawing that depends on it."""
        if not self._placed:
            self._set_type(self)
            self._place_panels()
        box, (across, down) = axes.get_position(original=True), self.ems
        return box.width * across, box.height * down

    def lay_out(self) -> None:
        """Place the panels so that their labels have room, and fit the labels to them. Call it again after a change."""
        with self.styled():
            self._set_type(self)
            names = {text: text.get_text() for axes in self.axes for text in panel_names(axes)}
            for _ in range(PASSES if self.axes else 0):
                self._place_panels()
                shown = [axes for axes in self.axes if axes.axison]
                changed = [fit_names(axes, names, 2 * PAD * self._em_pixels) for axes in self.axes]
                changed += [fit_ticks(axis, self._em_pixels) for axes in shown for axis in (axes.xaxis, axes.yaxis)]
                if not any(changed):
                    break
            for note in self.findobj(Note):
                note.fit()

    def _place_panels(self) -> None:
        """By Matplotlib's constrained layout. A figure that grows gets as much height as its panels need."""
        if not self.grows:
            self._constrain()
            return
        usual = 0 if self.narrow else self._settings["figure.figsize"][1] * 72 / self.em
        if not self._placed:
            self.set_figheight((self.top + self.foot + 2 * self.least_height + 20) * self.em / 72)  # ample
        self._constrain()
        first_column = [axes for axes in self.axes if (cell := axes.get_subplotspec()) and cell.is_first_col()]
        spare = sum(self.room(axes)[1] for axes in first_column) - self.least_height
        if abs((height := max(usual, self.ems[1] - spare)) - self.ems[1]) > 0.2:
            self.set_figheight(height * self.em / 72)
            self._constrain()

    def _constrain(self) -> None:
        """Run constrained layout once, in the room that the heading, the key and the stamp leave."""
        (across, down), side, pad = self.ems, max(0, self.margin - PAD), PAD * self.em / 72
        inside = (side / across, self.foot / down, 1 - 2 * side / across, 1 - (self.top + self.foot) / down)
        # Matplotlib leaves too little room around a panel that keeps its shape, so each fills its cell for now.
        shapes = {axes: (axes.get_aspect(), axes.get_box_aspect()) for axes in self.axes if axes.get_subplotspec()}
        for axes in shapes:
            axes.set(aspect="auto", box_aspect=None)
        ConstrainedLayoutEngine(w_pad=pad, h_pad=pad, wspace=0.03, hspace=0, rect=inside).execute(self)
        for axes, (aspect, box_aspect) in shapes.items():
            axes.set(aspect=aspect, box_aspect=box_aspect)
        self.align_ylabels([axes for axes, shape in shapes.items() if shape == ("auto", None)])
        self._placed = True

    @staticmethod
    def _set_type(artist: Artist) -> None:
        """Give each text the fonts that have its characters, and a size that can be read in print."""
        for text in artist.findobj(Text):
            if len(needed := families(text.get_text())) > 1:
                text.set_fontfamily(needed)
            if text.get_fontproperties().get_size_in_points() < SMALLEST:
                text.set_fontsize(SMALLEST)


@contextmanager
def new_figure(
    style: str = "slide", stamp: str = "", width: Width = None, title: str | None = None
) -> Iterator[StyledFigure]:
    """A figure to draw on, inside the `with`. It is laid out at the end."""
    fig = StyledFigure(style, width, title)
    with fig.styled():
        fig.stamp(stamp)
        yield fig
    fig.lay_out()
