"""A Matplotlib figure with a style, a heading, a key, and a stamp in its corner."""

import io
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.cm import ScalarMappable
from matplotlib.figure import Figure
from matplotlib.text import Text
from PIL import Image

from mark1.figures.palette import GREY
from mark1.figures.style import applied, settings
from mark1.figures.text import families, literal, shortened
from mark1.wording import isolated

MARGIN, HEADING, STAMP = 1.0, 4.0, 1.4  # ems: at each side, at the top, and at the foot
KEY_ROW = 1.25


class StyledFigure(Figure):
    """It keeps its style whenever it is drawn, and leaves Matplotlib's own settings alone."""

    def __init__(self, style: str = "slide") -> None:
        self._style = style
        self.em: float = settings(style)["font.size"]  # in points
        self._top = HEADING
        with self.styled():
            super().__init__()
        self.agg = FigureCanvasAgg(self)

    def styled(self) -> AbstractContextManager[None]:
        """Whatever is added inside takes the figure's style."""
        return applied(self._style)

    def draw(self, renderer: RendererBase) -> None:
        with self.styled():
            _choose_fonts(self)
            super().draw(renderer)

    def draw_artist(self, a: Artist) -> None:
        _choose_fonts(a)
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

    def heading(self, title: str, subtitle: str = "") -> None:
        """Both are taken literally. A long one is set smaller, and then cut, but keeps a short ending after a colon."""
        name, colon, ending = title.rpartition(": ")
        if colon and len(ending) < 40:
            title = f"{isolated(shortened(name, 78 - len(ending)))}: {ending}"
        width, height = self.ems
        for text, drop, size, letters, look in (
            (title, 1.9, 1.25, 62, {"weight": "bold"}),
            (subtitle, 3.3, 0.85, 108, {"color": GREY}),
        ):
            scale = max(0.75, min(1, letters / max(1, len(text))))
            line = literal(text, int(letters / 0.75))
            self.text(MARGIN / width, 1 - drop / height, line, look, size=size * scale * self.em)

    def stamp(self, text: str) -> None:
        """Say in the corner where the figure came from."""
        width, height = self.ems
        self.text(1 - MARGIN / width, 0.5 / height, literal(text, 150), size=0.6 * self.em, color=GREY, ha="right")

    def key(self, entries: Mapping[str, Artist] | Sequence[tuple[str, Artist]], letters: int = 64) -> None:
        """A legend under the heading, with its labels cut to so many letters. Call it before `panels`."""
        pairs = list(entries.items() if isinstance(entries, Mapping) else entries)
        if not pairs:
            return
        width, height = self.ems
        labels = [literal(label, letters) for label, _ in pairs]
        for rows in range(1, len(pairs) + 1):  # Matplotlib fills column after column
            columns = -(-len(pairs) // rows)
            short, longer = divmod(len(pairs), columns)
            starts = [n * short + min(n, longer) for n in range(columns + 1)]
            across = sum(max(map(len, labels[starts[n] : starts[n + 1]])) for n in range(columns))
            if 0.8 * (0.53 * across + 3.3 * columns) < width - MARGIN:
                break
        place: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (MARGIN / width, 1 - self._top / height)}
        place |= {"borderpad": 0, "borderaxespad": 0, "labelspacing": 0.35}
        self.legend([handle for _, handle in pairs], labels, ncols=columns, **place)
        self._top += KEY_ROW * rows

    def panels(
        self,
        heights: Sequence[float] = (1,),
        widths: Sequence[float] = (1,),
        *,
        left: float = 3.8,
        right: float = 0.5,
        top: float = 0.5,
        bottom: float = 2.8,
        gap: tuple[float, float] = (4.5, 1.0),
    ) -> list[Axes]:
        """Axes, row by row. The room around them and the gap across and down are in ems, for their labels."""
        width, height = self.ems
        across = width - 2 * MARGIN - left - right - gap[0] * (len(widths) - 1)
        down = height - self._top - STAMP - top - bottom - gap[1] * (len(heights) - 1)
        made, y = [], height - self._top - top
        for tall in (down * each / sum(heights) for each in heights):
            x = MARGIN + left
            for wide in (across * each / sum(widths) for each in widths):
                made.append(self.add_axes((x / width, (y - tall) / height, wide / width, tall / height)))
                x += wide + gap[0]
            y -= tall + gap[1]
        return made

    def scale_beside(self, axes: Axes, colours: ScalarMappable, label: str, cut: bool = False) -> None:
        """A colour bar in the 5.5 ems to the right of a panel. It has pointed ends if values are `cut` off there."""
        box, (width, _) = axes.get_position(original=True), self.ems
        room = self.add_axes((box.x1 + 1 / width, box.y0, 0.7 / width, box.height))
        bar = self.colorbar(colours, room, label=label, extend="both" if cut else "neither")
        room.locator_params("y", steps=[1, 2, 5, 10])
        bar.ax.spines[:].set_visible(False)


def _choose_fonts(artist: Artist) -> None:
    for text in artist.findobj(Text):
        if len(needed := families(text.get_text())) > 1:
            text.set_fontfamily(needed)


def label_side(axes: Axes, text: str) -> None:
    """Name the vertical axis, with its unit on a second line if the panel is too short for one."""
    em = axes.yaxis.label.get_fontproperties().get_size_in_points() * axes.figure.dpi / 72
    axes.set_ylabel(text if 0.5 * len(text) * em < axes.bbox.height else text.replace(" (", "\n("), linespacing=1)


@contextmanager
def new_figure(style: str = "slide", stamp: str = "") -> Iterator[StyledFigure]:
    """A figure to draw on, inside the `with`."""
    fig = StyledFigure(style)
    with fig.styled():
        fig.stamp(stamp)
        yield fig
