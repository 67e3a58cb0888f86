"""The actions that a page may send, each as {"do": its name, and its arguments}. Nothing else is obeyed."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field, ValidationError, validate_call

from mark1.console import hand, shelf
from mark1.console.desk import Desk
from mark1.console.hand import Card
from mark1.console.transport import SPEEDS, Stride
from mark1.errors import InputError, dotted, quoted
from mark1.scenario import limits
from mark1.scenario.steps import Step

Count = Annotated[int, Field(ge=0, le=limits.TRIALS)]
Way = Literal[-1, 0, 1]
Name = Annotated[str, Field(max_length=40)]

# The steps that have a button of their own.
DEEDS: dict[str, dict[str, Any]] = {
    "stick": {"fault": {"kind": "stuck-motor", "share": "10%"}},
    "pull": {"fault": {"kind": "dead-unit", "share": "25%"}},
    "jolt": {"fault": {"kind": "jolt"}},
    "dim": {"fault": {"kind": "dim-lamp", "share": "30%"}},
    "decay-on": {"set": {"machine.potentiometers.decay_time": "8 h"}},
    "decay-off": {"set": {"machine.potentiometers.decay_time": "none"}},
    "night": {"wait": "16 h"},
    "repair": {"repair": "all"},
    "forget": {"reset": "weights"},
    "train": {"train": {"trials": 200}},
    "test": {"test": {}},
}

ACTIONS: dict[str, Callable[..., None]] = {}
_STRICT = ConfigDict(strict=True, allow_inf_nan=False, arbitrary_types_allowed=True, defer_build=True)


def obey(desk: Desk, message: dict[str, Any]) -> None:
    """Do what a message asks, or raise an InputError."""
    name = message.get("do")
    if not isinstance(name, str) or name not in ACTIONS:
        raise InputError(f"There is no action {quoted(name)}.")
    try:
        ACTIONS[name](desk, **{key: value for key, value in message.items() if key not in ("do", "id")})
    except ValidationError as failure:
        error = failure.errors()[0]
        raise InputError(f"The action {quoted(name)} is malformed: {dotted(error['loc'])}: {error['msg']}.") from None


def _action(function: Callable[..., None]) -> None:
    def after_letting_go(desk: Desk, /, **arguments: Any) -> None:
        desk.release()  # a hand does one thing at a time
        checked(desk, **arguments)

    checked = validate_call(config=_STRICT)(function)
    ACTIONS[function.__name__] = after_letting_go


@_action
def play(desk: Desk) -> None:
    desk.put_down()
    desk.transport.play()


@_action
def pause(desk: Desk) -> None:
    desk.transport.pause()


@_action
def speed(desk: Desk, number: Annotated[int, Field(ge=0, lt=len(SPEEDS))]) -> None:
    desk.transport.speed = number


@_action
def step(desk: Desk, stride: Stride, back: bool = False) -> None:
    desk.put_down()
    (desk.transport.back if back else desk.transport.forward)(stride)


@_action
def mistake(desk: Desk) -> None:
    desk.put_down()
    desk.transport.to_mistake()


@_action
def seek(desk: Desk, step: Count, done: Annotated[float, Field(ge=0, le=limits.TRIALS)]) -> None:
    desk.put_down()
    desk.transport.seek(step, done)


@_action
def twin(desk: Desk, on: bool) -> None:
    desk.with_twin = on


@_action
def draw(desk: Desk, cells: list[Count], erase: bool = False) -> None:
    card = desk.card_in_view() if desk.card or erase else Card.of(None, desk.history.setup)
    desk.hold_up(card.drawn_on(cells, erase))


@_action
def clear(desk: Desk) -> None:
    last = desk.last_card
    desk.hold_up(Card.of(None, desk.history.setup))
    desk.last_card = last


@_action
def nudge(desk: Desk, right: Way, down: Way) -> None:
    desk.hold_up(desk.card_in_view().moved(right, down))


@_action
def pick(desk: Desk, kind: Literal["letter", "shape"], name: Name) -> None:
    desk.hold_up(Card.of(hand.figure(desk.history.setup, kind, name), desk.history.setup))


@_action
def specimen(desk: Desk, number: Count, turn: Count = 0) -> None:
    desk.hold_up(Card.of(hand.specimen(desk.history.setup, number, turn), desk.history.setup))


@_action
def last_card(desk: Desk) -> None:
    desk.hold_up(desk.last_card or desk.card_in_view())


@_action
def put_down(desk: Desk) -> None:
    desk.put_down()


@_action
def show(desk: Desk) -> None:
    """Enter a reading of the card in view in the script."""
    desk.perform(desk.card_in_view().shown())


@_action
def press(desk: Desk, number: Count) -> None:
    desk.press(number)


@_action
def release(desk: Desk) -> None:
    """Letting go comes before every action."""


@_action
def deed(desk: Desk, name: Name) -> None:
    if name not in DEEDS:
        raise InputError(f"There is no deed {quoted(name)}.")
    if name in ("train", "test") and not desk.history.setup.library.has_cards:
        raise InputError("This machine has no cards of its own. Teach it by hand.")
    desk.perform(Step.model_validate(DEEDS[name]))


@_action
def harm(desk: Desk, kind: Literal["stuck-motor", "dead-unit"], dial: Count) -> None:
    """Break the motor, or the A-unit, of one dial on the rack."""
    setup, dials = desk.history.setup, desk.history.dials
    if dial >= len(dials):
        raise InputError(f"There are only {len(dials)} dials.")
    part = int(dials[dial] if kind == "stuck-motor" else setup.parts.sets.a_unit[dials[dial]])
    if part >= setup.parts.count(kind, setup.scenario.machine):
        raise InputError("A unit that is always on cannot be pulled.")
    desk.perform(Step.model_validate({"fault": {"kind": kind, "units": [part]}}))


@_action
def undo(desk: Desk) -> None:
    desk.undo()


@_action
def open_scenario(desk: Desk, name: Annotated[str, Field(max_length=300)]) -> None:
    desk.open(desk.shelf.open(name))


@_action
def blank(desk: Desk, classes: Annotated[list[Name], Field(max_length=limits.CLASSES)]) -> None:
    desk.open(shelf.blank(classes))


@_action
def rewire(desk: Desk) -> None:
    desk.open(desk.history.script.rewired())


def show_picture(desk: Desk, data: bytes) -> None:
    from mark1.cards.picture import card_from_bytes

    setup = desk.history.setup
    desk.release()
    desk.hold_up(Card.of(card_from_bytes(data, setup.scenario.machine.retina, setup.library.look()).ravel(), setup))
