"""The settings of training, and the steps that a scenario is made of."""

import base64
import math
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, PlainSerializer, PlainValidator, model_validator

from mark1.errors import InputError, quoted
from mark1.scenario import limits
from mark1.scenario.cards import Source
from mark1.scenario.faults import KINDS, Fault
from mark1.scenario.machine import TRAVEL
from mark1.scenario.section import REQUIRED, Section, setting, typed_fields
from mark1.scenario.values import (
    NOTHING,
    Duration,
    Lasting,
    Number,
    OrNone,
    Several,
    Share,
    Text,
    Whole,
    accepts,
    duration_text,
    lasting,
    one_of,
    spelling,
    word,
)
from mark1.scenario.vary import Vary

Rule = Literal["error-correction", "forced", "spontaneous", "reward"]
TAUGHT = "taught"  # the deck of the cards that `show` steps have taught, unless `decks` has one of that name


def _pulse(value: Any) -> float | str:
    return word(value, ("until-right",)) if spelling(value)[:1].isalpha() else lasting(value)


Pulse = Annotated[
    float | Literal["until-right"],
    PlainValidator(_pulse),
    PlainSerializer(lambda pulse: pulse if isinstance(pulse, str) else duration_text(pulse)),
    accepts("string"),
]


class Training(Section):
    """Defaults for every `train` step."""

    rule: Rule = setting(
        "error-correction", "When the motors run, and which way. `reward` is the theory of 1958.", standing="documented"
    )
    system: Literal["alpha", "beta", "gamma"] = setting(
        "alpha",
        "From the theory of 1958: `alpha` drives the firing units only, `beta` adds the same to every source set, and "
        "`gamma` keeps each set's total.",
        standing="assumed",
    )
    pulse: Pulse = setting(1.0, "How long the button is held, or `until-right`.", "duration", "assumed")
    handicap: Share = setting(
        0.0,
        "Under `decision: largest` or `mean`, the right R-unit must win after losing this share.",
        "share",
        "assumed",
    )
    order: Literal["shuffled", "listed"] = setting("shuffled", "The order of each pass.", standing="assumed")
    trainer_error: Share = setting(
        0.0,
        "The chance of taking a card for another class.",
        "share",
        "assumed",
        imperfection=("the trainer's errors", 0),
    )


class Until(Section):
    """A goal that ends training early: `perfect`, for a pass with no mistake; a streak; or an accuracy, as `90%`."""

    streak: OrNone[Whole] = setting(None, "This many trials in a row with no mistake.", "trials", ge=1)
    accuracy: OrNone[Share] = setting(None, "This share of the latest trials with no mistake.", "share", gt=0)
    over: Whole = setting(100, "How many of the latest trials count toward `accuracy`.", "trials", ge=1, le=100_000)

    @classmethod
    def expand(cls, given: Any) -> Any:
        if not isinstance(given, str | int | float):
            return given
        if str(given).lstrip(".")[:1].isdigit():
            return {"accuracy": given}
        if spelling(given) != "perfect":
            raise ValueError(f'{quoted(given)} is not a goal. Write "perfect", 90% or {{streak: 100}}.')
        return {}

    @model_validator(mode="after")
    def _one_goal(self) -> Self:
        if self.streak and self.accuracy:
            raise InputError("has both a streak and an accuracy. Keep one.")
        if "over" in self.model_fields_set and not self.accuracy:
            raise InputError("belongs to an accuracy. Write {accuracy: 90%, over: 200}.", ("over",))
        return self

    @property
    def kind(self) -> str:
        return "streak" if self.streak else "accuracy" if self.accuracy else "perfect"

    @property
    def mistakes_allowed(self) -> int:
        """How many of the latest `over` trials may be wrong. It is 0 unless the goal is an accuracy."""
        return self.over - math.ceil(round((self.accuracy or 1) * self.over, 9))


class Showing(Section):
    """What training and tests share."""

    name: Text = setting("", "A label for summaries and figures.")
    deck: Text = setting("", "One of `decks`, or `taught`: the cards that `show` steps have taught so far.")
    vary: Vary = setting(Vary.model_construct(), "Changes to `vary` for this step.")
    trials: OrNone[Whole] = setting(None, "Show this many cards.", "trials", ge=1, le=limits.TRIALS)
    passes: OrNone[Whole] = setting(None, "Show each card this many times.", "passes", ge=1, le=limits.TRIALS)
    cut_after: OrNone[Whole] = setting(None, "Where a hand action broke the step off.", "trials", ge=1)


class Train(Training, Showing):
    """Show cards and reinforce, until one of `trials`, `passes`, `for` and `until` ends it."""

    for_: OrNone[Lasting] = setting(None, "Begin no trial after this long.", "duration", alias="for")
    until: OrNone[Annotated[Until, PlainSerializer(lambda goal: goal.written() or "perfect")]] = setting(
        None,
        "`perfect` for a pass with no mistake, `{streak: N}` for N trials in a row, or an accuracy such as `90%`. "
        "Alone, it gives up after 1,000 passes or 100,000 trials.",
    )
    if_below: OrNone[Share] = setting(None, "Train only if the last test scored less than this.", "share")

    @model_validator(mode="after")
    def _ends(self) -> Self:
        if not self.given("trials", "passes", "for_", "until"):
            raise InputError("does not say how long. Give trials, passes, for or until.")
        return self


class Test(Showing):
    """Show cards and count the right answers. It shows each test card once by default, or 200 or more placed afresh."""


class _SkipsNone(Section):
    """Python's None leaves a key out. Otherwise it would read as "none", which can be the name of a class."""

    @classmethod
    def complete(cls, given: dict[str, Any]) -> dict[str, Any]:
        return {key: value for key, value in given.items() if value is not None and value is not NOTHING}


class Show(_SkipsNone, Source):
    """Show one card by hand. It comes from one source, as a class's cards do."""

    name: Text = setting("", "A label for summaries and figures.")
    teach: Text | None = setting(None, "The class to teach it as. Without it, the button is not touched.")
    rule: Rule = setting("error-correction", "In place of the rule of `training`.")
    pulse: Pulse = setting(1.0, "In place of the pulse of `training`.", "duration")


Base64 = Annotated[
    bytes,
    PlainValidator(lambda text: base64.b64decode(str(text), validate=True)),
    PlainSerializer(lambda light: base64.b64encode(light).decode()),
    accepts("string"),
]


class Action(_SkipsNone):
    """One thing done by hand: one of `light`, `teach` and `press`. A `Simulator` writes these."""

    light: Base64 | None = setting(None, "Put up a card: a byte for each cell, in Base64.")
    class_: Text | None = setting(None, "The card's class, if it is known.", alias="class")
    teach: Text | None = setting(None, "Apply the training rule to the card that is up, as this class.")
    press: Several[Annotated[Number, Field(ge=-1, le=1)]] | None = setting(
        None, "Hold the button, with this drive for each R-unit.", "-1 to 1"
    )
    for_: OrNone[Lasting] = setting(None, "How long to hold it; 1 s if not given.", "duration", alias="for")

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        self.only_one(("light", "teach", "press"), "is empty", "Give one of light, teach and press.")
        return self


class Repeat(Section):
    """Do some steps several times."""

    times: OrNone[Whole] = setting(None, "How many rounds.", "rounds", ge=1)
    for_: OrNone[Lasting] = setting(
        None, "In place of `times`: the whole length, with `every`.", "duration", alias="for"
    )
    every: OrNone[Lasting] = setting(None, "From the start of one round to the start of the next.", "duration")
    steps: tuple["Step", ...] = setting(REQUIRED, "The steps of one round.", min_length=1)

    @model_validator(mode="after")
    def _ends(self) -> Self:
        if (self.times is None) == (self.for_ is None):
            raise InputError("needs one of times and for: a number of rounds, or a length such as 30 days.")
        if self.for_ and not self.every:
            raise InputError("needs every too, such as every: 8 h, to say when rounds begin.", ("for",))
        return self

    @property
    def rounds(self) -> int:
        if self.for_ and self.every:
            return math.ceil(round(self.for_ / self.every, 9))
        return self.times or 0


def _flat(value: Any) -> Any:
    """Write nested settings as dotted keys. A curve such as `{1 h: 50%}` is one value, whose keys are no settings."""
    if not isinstance(value, dict):
        return value
    flat: dict[str, Any] = {}
    for key, inner in value.items():
        nested = isinstance(inner, dict) and any(str(name)[:1].isalpha() for name in inner)
        flat |= {f"{key}.{rest}": v for rest, v in _flat(inner).items()} if nested else {key: inner}
    return flat


class Step(Section):
    """One thing that the operator does: one of the keys from `train` to `repeat`."""

    train: Train | None = setting(None, "Show cards and reinforce.")
    test: Test | None = setting(None, "Show cards and count the right answers.")
    wait: Duration | None = setting(None, "Leave the machine alone.", "duration")
    set: Annotated[dict[str, Any], BeforeValidator(_flat)] | None = setting(
        None, "Change dotted keys of `machine`, `operator`, `training` or `cards.vary` from here on."
    )
    show: Show | None = setting(None, "Show one card by hand.")
    fault: Fault | None = setting(None, "Break something now.")
    repair: Annotated[str, one_of("all", *KINDS)] | None = setting(None, "Repair `all` faults, or one kind.")
    reset: Annotated[str, one_of("weights")] | None = setting(None, "`weights`: turn every shaft back to `start`.")
    weights: tuple[Number, ...] | None = setting(None, "Turn the shafts to these positions, one for each.", TRAVEL)
    by_hand: tuple[Action, ...] | None = setting(None, "Cards shown and taught from Python.")
    repeat: Repeat | None = setting(None, "Do some steps several times.")
    name: Text = setting("", "What summaries, figures and dotted keys call the step.")
    steps_back: Whole = setting(
        0, "Count a wait from the start of the step so many before it, as `repeat.every` does.", "steps", ge=0
    )

    @classmethod
    def expand(cls, given: Any) -> Any:
        return {given: ""} if isinstance(given, str) else given

    @classmethod
    def hint(cls, key: str, known: list[str]) -> str:
        if any(key in typed_fields(inner) for inner in (Train, Show, Fault, Repeat)):
            return "It belongs inside the step: indent it further."
        return super().hint(key, known)

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        self.only_one(STEP_KINDS, "is empty", "A step does one thing: start each with its own dash.")
        if self.steps_back and self.wait is None:
            raise InputError("belongs to a wait. Remove it.", ("steps_back",))
        return self

    @property
    def kind(self) -> str:
        return next(kind for kind in STEP_KINDS if getattr(self, kind) is not None)


STEP_KINDS = [key for key in Step.model_fields if key not in ("name", "steps_back")]
