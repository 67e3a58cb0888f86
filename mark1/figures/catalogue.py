"""How a model lists its figures. Nothing heavy is imported here, since `mark1 plot --help` reads the lists."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Drawing:
    """One kind of figure.

    `home` names a function as `module:name`. It takes a `StyledFigure`, the run, and its options by keyword, and
    raises `InputError` if the run has nothing of the kind to show. One that takes `*runs` can compare several.
    An animation is a generator: it changes the figure, and yields the seconds for which each frame stands. If it
    marks what moves with `animated=True`, the rest is drawn only once.
    """

    home: str
    about: str  # one sentence, for --help and as the report's caption
    animated: bool = False
    kept: bool = False  # as NAME.png in the run's folder, if the report shows it


Catalogue = Mapping[str, Drawing]  # the first is the default
