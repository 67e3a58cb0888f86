"""What a figure of the published record holds: curves, with simulated points and published readings on them."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Curve:
    label: str
    line: Sequence[tuple[float, float]]
    simulated: Sequence[tuple[float, float]] = ()
    published: Sequence[tuple[float, float]] = ()
    label_at: float | None = None  # where along the foot its label stands; by default at the curve's end


@dataclass(frozen=True)
class Panel:
    title: str
    across: str
    up: str
    curves: Sequence[Curve]
    limits: tuple[float, float] = (0, 1)
    logarithmic: bool = False  # along the foot


@dataclass(frozen=True)
class PublishedCurves:
    """One figure. `marks` says what its lines, dots and rings are."""

    title: str
    subtitle: str
    panels: Sequence[Panel]
    marks: tuple[str, str, str] = ("formula", "simulated", "read from the paper")
