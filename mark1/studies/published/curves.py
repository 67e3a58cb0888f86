"""What a figure of the published record holds: curves, with simulated points and published readings on them."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class PublishedCurve:
    label: str
    line: Sequence[tuple[float, float]]
    simulated: Sequence[tuple[float, float]] = ()
    published: Sequence[tuple[float, float]] = ()
    label_at: float | None = None  # the x at which its label stands; by default at the curve's end


@dataclass(frozen=True)
class CurvePanel:
    title: str
    x_label: str
    y_label: str
    curves: Sequence[PublishedCurve]
    limits: tuple[float, float] = (0, 1)  # of the y axis
    logarithmic: bool = False  # the x axis


@dataclass(frozen=True)
class PublishedCurves:
    """One figure. `marks` says what its lines, dots and rings are."""

    title: str
    subtitle: str
    panels: Sequence[CurvePanel]
    marks: tuple[str, str, str] = ("formula", "simulated", "read from the paper")
