"""The training of a demonstration, kept so that any moment of it can be shown."""

from typing import Any, NamedTuple

from pydantic import NonNegativeInt

from mark1.arrays import Array
from mark1.console.panel import Data
from mark1.console.textbook.demonstration import Demonstration
from mark1.errors import InputError
from mark1.results.record import Record


class Choice(NamedTuple):
    """What the user has picked out, to see its numbers."""

    point: NonNegativeInt | None = None  # among those that are drawn
    unit: NonNegativeInt = 0  # of each layer of a network
    layer: NonNegativeInt = 0  # the hidden layer, counted from 1, whose unit shades the plane; or 0 for none

    def among(self, points: int) -> "Choice":
        """The same choice without its point, if there are no longer so many."""
        return self if self.point is not None and self.point < points else self._replace(point=None)


NOTHING_CHOSEN = Choice()


class History:
    """By itself, this is the history of examples that cannot be trained on. Each model has a subclass.

    A moment is a number from 0 to `length`, in the model's own unit: examples shown, or passes made.
    """

    def __init__(self, demonstration: Demonstration) -> None:
        self.demonstration = demonstration

    @property
    def length(self) -> int:
        """As far as it has been trained."""
        return 0

    @property
    def ended_by(self) -> str | None:
        return "nothing to learn"

    def extend(self) -> None:
        """Train a little further."""

    def reach(self, moment: float) -> float:
        """Train as far as a moment, and give it; or the end, if that comes first."""
        while self.length < moment and not self.ended_by:
            self.extend()
        return max(0, min(moment, self.length))

    def moment_near(self, done: float) -> float:
        """The moment for a place on the timeline, or in a link."""
        return round(done)

    def next_stop(self, moment: float, stride: str, back: bool) -> float:
        """Where one step leads."""
        return 0

    def strides_ending(self, moment: float) -> list[str]:
        return []

    def filmed(self) -> list[float]:
        """The moments of a finished history that a replay holds."""
        return [0]

    def frame(self, moment: float, choice: Choice) -> Data:
        """What the page shows of a moment."""
        return {"sentence": self.demonstration.problem, "where": "", "scores": [], "working": []}

    def overview(self) -> Data | None:
        """What the page shows of the training as a whole."""
        return None

    def ways_on(self, at_end: bool) -> list[tuple[str, Data]]:
        """What may help, once training has failed or is bound to: a label and an action for each."""
        return []

    def limit_to_stop(self, moment: float) -> int | None:
        """The limit, on updates or on passes, that ends a run at this moment."""
        return None

    def weights(self, moment: float) -> Data:
        """As the columns of a table."""
        raise InputError(self.demonstration.problem)

    def stored_weights(self, record: Record[Any]) -> Array:
        """The last weights of a stored run of the same scenario, in the order of that table."""
        raise InputError(self.demonstration.problem)


def thinned(moments: list[float], most: int) -> list[float]:
    """About `most` of the moments: the earliest half of that number, and the rest at even intervals."""
    half = most // 2
    return moments if len(moments) <= most else moments[:half] + moments[half :: len(moments) // half]
