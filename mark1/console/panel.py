"""What a model provides to have a panel in the console. The session does the rest: undo, saving and the link."""

import base64
import pkgutil
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, Self, TypeVar

from numpy.typing import DTypeLike
from pydantic import ConfigDict, validate_call

from mark1.api.entry import perform, prepare
from mark1.arrays import Array
from mark1.errors import InputError
from mark1.results.setup import Setup

Data = dict[str, Any]  # as JSON holds it
Position = tuple[int, float]  # a step of the timeline, and how much of its length is done
Action = TypeVar("Action", bound=Callable[..., Any])

PANELS = {
    "mark1": "mark1.console.perceptron.panel:PerceptronPanel",
    "neuron": "mark1.console.textbook.neuron:NeuronPanel",
    "mlp": "mark1.console.textbook.network:NetworkPanel",
}
_STRICT = ConfigDict(strict=True, allow_inf_nan=False, arbitrary_types_allowed=True, defer_build=True)


def packed(array: Array | None, kind: DTypeLike) -> str | None:
    """An array's bytes in base64, which the page reads as a typed array."""
    return None if array is None else base64.b64encode(array.astype(kind).tobytes()).decode()


def unpacked(data: str) -> bytes:
    """Bytes that a page has sent in base64."""
    try:
        return base64.b64decode(data, validate=True)
    except ValueError:
        raise InputError("The file did not arrive whole.") from None


def action(method: Action) -> Action:
    """Let a page call a method by its name, with arguments that are checked against the annotations.

    It returns None, a reply to the page (a dict), a function that makes a slow reply, or the name of what it changed
    (a str), which Undo can take back. An InputError becomes a notice.
    """
    checked = validate_call(config=_STRICT)(method)
    vars(checked)["is_action"] = True
    return checked


class Panel(ABC):
    """One demonstration of one model. Besides these methods it has the actions of the transport:

    play, pause, speed(number), step(stride, back), seek(step, done) and mistake.
    """

    name: str
    notice = ""  # for every open page; the session takes it from here

    @abstractmethod
    def __init__(self, state: Any) -> None:
        """Go on from what `state` gave."""

    @classmethod
    @abstractmethod
    def open(cls, setup: Setup, note: Data) -> Self:
        """Begin a demonstration. `note` is what `note` gave when it was saved, or anything that a user typed there."""

    @classmethod
    @abstractmethod
    def film(cls, setup: Setup) -> Data:
        """A replay: the parts of a view, with a list of `frames`. Each also has `ends`, `lasts` and `mistake`."""

    @abstractmethod
    def state(self) -> Any:
        """All that Undo brings back. It is immutable and cheap, since it is taken before every action."""

    @abstractmethod
    def restore(self, state: Any) -> None: ...

    @property
    @abstractmethod
    def position(self) -> Position: ...

    @property
    @abstractmethod
    def classes(self) -> Sequence[str]: ...

    @abstractmethod
    def tick(self, elapsed: float) -> bool:
        """Do one frame's work, after so many seconds of the wall clock, and say whether there is more."""

    @abstractmethod
    def view(self) -> Data:
        """What a page shows, in named parts: `layout`, `timeline`, `frame` and any others.

        A part is sent again when it differs. Of `samples`, a list, only what follows the very same items is sent.
        """

    @abstractmethod
    def scenario(self, whole: bool) -> Data:
        """The demonstration as `mark1.run` takes it: all of it, or as far as the panel shows."""

    @abstractmethod
    def weights(self) -> dict[str, Any]:
        """The weights at the moment shown, as the columns of a table."""

    def saved_setup(self, whole: bool) -> Setup:
        """The demonstration, ready to run. It shares nothing with the panel, so another thread may run it."""
        return prepare(self.scenario(whole))

    def measures(self, names: Sequence[str]) -> Callable[[], Data]:
        """What works out at least these measures of the run so far. Another thread may call it."""
        scenario = self.scenario(whole=False)
        return lambda: perform(prepare(scenario)).headline()

    def note(self) -> Data:
        """What a scenario cannot say, such as the moment shown."""
        return {}

    def work(self) -> object:
        """What has been made by hand, or None. The demonstration is kept afresh when this is another object."""
        return self.state()

    def before_action(self, name: str) -> None:  # noqa: B027 (most panels have nothing to do)
        """An action is about to be obeyed."""

    def say(self, text: str) -> None:
        self.notice = text


def panel_class(model: str) -> type[Panel]:
    found: type[Panel] = pkgutil.resolve_name(PANELS[model])
    return found
