"""A network as it learns."""

from collections.abc import Iterator

from mark1.figures.styled_figure import StyledFigure
from mark1.textbook.figures import fit, hidden, report_text
from mark1.textbook.figures.plane import captioned, class_key
from mark1.textbook.figures.regions import CELLS, paint
from mark1.textbook.network_outcome import NetworkOutcome
from mark1.textbook.projection import Plane


def draw(fig: StyledFigure, run: NetworkOutcome) -> Iterator[float]:
    examples, summary = run.examples, run.record.summary
    bending = examples.classes and run.record.scenario.mlp.hidden
    plane = hidden.inner_plane(run.network, examples) if bending else Plane.of(examples.inputs, examples.columns)
    name = report_text.network_name(run.record.scenario)
    what = "Each boundary as it cuts the last one's plane" if plane.caption else name
    fig.heading(summary["title"], captioned(what, plane, examples) if examples.classes else name)
    if examples.classes:
        fig.key(class_key(fig, examples))
    clock = fig.text(fig.margin, fig.foot, "", transform=fig.in_ems(0, 0), weight="bold", va="bottom")
    fig.foot += 1.2
    panels = hidden.two_panels(fig) if bending else fig.panels()
    for done, network in run.snapshots.items():
        for axes in panels:
            for artist in (*axes.lines, *axes.images, *axes.collections, *axes.patches, *axes.texts):
                artist.remove()
        if bending:
            hidden.side_by_side(fig, panels, network, examples, plane, run.network)
        elif examples.classes:
            paint(fig, panels[0], network, examples, plane, CELLS // 2)
        else:
            fit.plot(fig, panels[0], network, examples)
        if not fig.legends:
            fig.key_of(*panels)
        clock.set_text(f"After pass {done:,}" if done else "At the start")
        yield 3.0 if done == summary["passes"] else 0.2 if done else 1.0
