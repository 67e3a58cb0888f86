"""The settings of the hardware, and the pace of its operator."""

from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, PlainSerializer, PlainValidator, TypeAdapter, model_validator

from mark1.errors import InputError, quoted
from mark1.scenario import limits
from mark1.scenario.parameters import parameters
from mark1.scenario.presets import PRESETS, Preset
from mark1.scenario.section import Section, setting
from mark1.scenario.values import (
    Duration,
    Lasting,
    Number,
    OrNone,
    OrZero,
    PathText,
    Rate,
    Several,
    Share,
    Spread,
    Switch,
    Whole,
    accepts,
    duration,
    duration_text,
    is_none,
    number,
    share,
    spelling,
    switch,
    word,
)

MOST_GAIN = 1000
TRAVEL = "seconds of motor turning"


class Retina(Section):
    """The photocells and their S-units."""

    rows: Whole = setting(20, "Rows of photocells.", "cells", "reported", structural=True, ge=1, le=128)
    columns: Whole = setting(20, "Columns of photocells.", "cells", "reported", structural=True, ge=1, le=128)
    threshold: Share = setting(0.5, "The signal at which an S-unit comes on.", "of full light", "assumed", gt=0)
    lag: OrNone[Duration] = setting(
        0.03, "A photocell's time constant.", "duration", "assumed", imperfection=("the photocells' lag", "none")
    )
    sockets: OrNone[Whole] = setting(
        40, "The wires that one S-unit can feed.", "wires", "reported", structural=True, ge=1
    )

    @property
    def cells(self) -> int:
        return self.rows * self.columns


class Unit(Section):
    """One A-unit wired by hand. Cells are numbered from 0, row by row."""

    excitatory: Several[Whole] = setting((), "The cells that count for it.", "cell numbers", max_length=1000)
    inhibitory: Several[Whole] = setting((), "The cells that count against it.", "cell numbers", max_length=1000)
    threshold: OrNone[Whole] = setting(None, "Its own threshold.", "wires", ge=-1000, le=1000)

    @classmethod
    def expand(cls, given: Any) -> Any:
        return {"excitatory": given} if isinstance(given, list) else given


def _wiring(value: Any) -> str | tuple[Unit, ...]:
    if isinstance(value, list) and value:
        return TypeAdapter(tuple[Unit, ...]).validate_python(value)
    return word(value, ("random", "direct"))


def _wiring_text(wiring: str | tuple[Unit, ...]) -> Any:
    return wiring if isinstance(wiring, str) else [unit.written() for unit in wiring]


Wiring = Annotated[
    str | tuple[Unit, ...],
    PlainValidator(_wiring, json_schema_input_type=Literal["random", "direct"] | list[Unit | list[int]]),
    PlainSerializer(_wiring_text),
]


class Association(Section):
    """The plugboard and the A-units."""

    units: Whole = setting(512, "How many A-units are used.", "units", "reported", structural=True, ge=1)
    excitatory: Whole = setting(
        10, "Wires into each A-unit that count toward firing.", "wires", "assumed", structural=True, ge=0, le=1000
    )
    inhibitory: Whole = setting(
        10, "Wires into each A-unit that count against firing.", "wires", "assumed", structural=True, ge=0, le=1000
    )
    threshold: Whole = setting(
        2, "Lit excitatory minus lit inhibitory wires needed to fire.", "wires", "assumed", ge=-1000, le=1000
    )
    wiring: Wiring = setting(
        "random",
        "`random`; `direct`, where A-unit n copies S-unit n; or a list of each unit's cells.",
        standing="documented",
        structural=True,
    )
    window: OrNone[Whole] = setting(
        None,
        "The side of a square that holds all of a unit's wires.",
        "cells",
        "assumed",
        structural=True,
        ge=1,
    )
    bias: Switch = setting(False, "Add an always-on unit to each source set.", "", "assumed", structural=True)


class Projection(Section):
    """A first layer of A-units, as in the theory of 1958. The association's wires then come from its units."""

    units: Whole = setting(400, "How many units it has.", "units", "assumed", ge=1)
    excitatory: Whole = setting(5, "Wires into each that count toward firing.", "wires", "assumed", ge=0, le=1000)
    inhibitory: Whole = setting(5, "Wires into each that count against firing.", "wires", "assumed", ge=0, le=1000)
    threshold: Whole = setting(2, "The lead in lit wires that fires one.", "wires", "assumed", ge=-1000, le=1000)
    spread: Number = setting(
        1.0, "Wires grow rarer by a factor of e with each such distance from a unit's centre.", "cells", "assumed", gt=0
    )

    @classmethod
    def expand(cls, given: Any) -> Any:
        if isinstance(given, str | int):
            raise ValueError("takes settings, such as {units: 400}. Write {} for the defaults, or none.")
        return given


def _stops(value: Any) -> tuple[float | None, float | None]:
    if is_none(value):
        return None, None
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise ValueError(f"expected two stops such as [-30, 30] or [0, none], not {quoted(value)}.")
    low, high = (None if is_none(stop) else number(stop) for stop in value)
    if low is not None and high is not None and low >= high:
        raise ValueError(f"the lower stop, {low:g}, must come first and be below the upper, {high:g}.")
    return low, high


def _curve(value: Any) -> tuple[tuple[float, float], ...] | None:
    if is_none(value):
        return None
    pairs = list(value.items()) if isinstance(value, dict) else value
    if not isinstance(pairs, list | tuple) or not all(isinstance(p, list | tuple) and len(p) == 2 for p in pairs):
        raise ValueError(f"expected pairs such as [[1 min, 95%], [1 day, 60%]], not {quoted(value)}.")
    if len(pairs) > limits.CURVE_POINTS:
        raise ValueError(f"{len(pairs):,} points are past the limit of {limits.CURVE_POINTS:,}.")
    curve = sorted((duration(time), share(left)) for time, left in pairs)
    for (time, _), (following, _) in pairwise(curve):
        if time == following:
            raise ValueError(f"has two shares for {duration_text(time)}. Keep one.")
    if not curve or not curve[-1][0]:
        raise ValueError("needs a point after 0 s, such as [[1 day, 60%]].")
    if curve[0][0] == 0 and curve[0][1] != 1:
        raise ValueError("at 0 s the whole weight is left. Give 100% there, and the rest as shares of that.")
    least = 1.0
    for time, left in curve:
        if not left:
            raise ValueError(f"a power law never reaches 0, as at {duration_text(time)}. Give a small share, as 1%.")
        if left > least + 0.1:
            raise ValueError(f"rises to {left:.0%} at {duration_text(time)}. Give the share left, not that lost.")
        least = min(least, left)
    return tuple(curve)


RetentionCurve = Annotated[
    tuple[tuple[float, float], ...] | None,
    PlainValidator(_curve),
    PlainSerializer(lambda curve: curve and [[duration_text(time), left] for time, left in curve]),
    accepts("array", "object", "string", "null"),
]


class Potentiometers(Section):
    """The motor-driven shafts. A weight is a shaft's position, in seconds of motor turning."""

    end_stops: Annotated[
        tuple[float | None, float | None], BeforeValidator(_stops), accepts("array", "string", "null")
    ] = setting(
        (-30.0, 30.0), "The lowest and highest positions.", TRAVEL, "assumed", imperfection=("the end stops", "none")
    )
    speed_spread: OrZero[Share] = setting(
        0.1,
        "The standard deviation of motors' speeds.",
        "of nominal speed",
        "assumed",
        imperfection=("uneven motors", 0),
    )
    imbalance: OrZero[Share] = setting(
        0.02,
        "The most that a motor runs fast one way and slow the other.",
        "of its speed",
        "assumed",
        lt=1,
        imperfection=("uneven motors", 0),
    )
    creep: OrZero[Rate] = setting(
        0.0, "Every shaft's steady slip, as `0.5 per hour`.", "weight a second", "assumed", imperfection=("creep", 0)
    )
    creep_spread: OrZero[Rate] = setting(
        0.0,
        "The standard deviation of creep between shafts.",
        "weight a second",
        "assumed",
        ge=0,
        imperfection=("creep", 0),
    )
    decay_time: OrNone[Lasting] = setting(
        None, "The time in which a weight falls to 1/e.", "duration", "assumed", imperfection=("decay", "none")
    )
    decay_spread: OrZero[Spread] = setting(
        0.0,
        "The standard deviation of shafts' decay times. It can pass 100%.",
        "of the decay time",
        "assumed",
        imperfection=("decay", 0),
    )
    retention: RetentionCurve = setting(
        None,
        "The share of a write that is left, against its age: `[[1 h, 80%], ...]` or a table.",
        standing="assumed",
        imperfection=("loss of retention", "none"),
    )
    retention_spread: OrZero[Spread] = setting(
        0.0,
        "The standard deviation of the power to which each shaft raises that curve.",
        "share",
        "assumed",
        imperfection=("loss of retention", 0),
    )
    read_noise: OrZero[Number] = setting(
        0.0,
        "The standard deviation of what each wiper adds to its weight, at each reading.",
        TRAVEL,
        "assumed",
        ge=0,
        imperfection=("read noise", 0),
    )
    write_noise: OrZero[Spread] = setting(
        0.0,
        "The standard deviation of each shaft's movement, in each pulse.",
        "of that movement",
        "assumed",
        imperfection=("write noise", 0),
    )
    start: Several[Number] = setting(
        (0.0,), "The first position: one for all shafts, or one each.", TRAVEL, "assumed", structural=True
    )
    start_spread: OrZero[Number] = setting(
        0.0, "Each shaft starts up to this far from `start`.", TRAVEL, "assumed", structural=True, ge=0
    )

    @property
    def drifts(self) -> bool:
        """Whether a shaft at rest can move."""
        return bool(self.creep or self.creep_spread or self.decay_time or self.retention)

    @property
    def stops(self) -> tuple[float, float]:
        """The end stops, infinitely far away where there is none."""
        low, high = self.end_stops
        return -float("inf") if low is None else low, float("inf") if high is None else high


class Response(Section):
    """The R-units."""

    coding: Literal["binary", "one-hot"] = setting(
        "binary", "How classes are written on the R-units.", "", "reported", structural=True
    )
    source_sets: Literal["disjoint", "shared"] = setting(
        "disjoint", "An A-unit serves one R-unit (`disjoint`) or all (`shared`).", "", "inferred", structural=True
    )
    decision: Literal["sign", "largest", "mean"] = setting(
        "sign",
        "Each R-unit decides by its `sign`; or the `largest` sum wins; or the largest `mean`, as in the 1958 theory.",
        standing="reported",
        structural=True,
    )
    feedback: Switch = setting(
        False,
        "As in the theory of 1958, the response that is on silences the other source sets.",
        standing="assumed",
        structural=True,
    )
    delay: Lasting = setting(0.25, "Under feedback, how long a response takes to come on.", "duration", "assumed")
    dead_zone: OrZero[Number] = setting(
        0.5,
        "A sum no further than this from 0 is undecided.",
        TRAVEL,
        "assumed",
        ge=0,
        imperfection=("the dead zone", 0),
    )
    gain: Number = setting(
        1.0,
        "Multiplies every weight as it is read, and moves no shaft. A `set` step can make it `auto`.",
        "factor",
        "assumed",
        gt=0,
        le=MOST_GAIN,
    )

    @classmethod
    def complete(cls, given: dict[str, Any]) -> dict[str, Any]:
        if spelling(str(given.get("gain"))) == "auto":
            raise InputError(
                "auto finds the gain at one moment. Write the step set: {machine.response.gain: auto}.", ("gain",)
            )
        with suppress(ValueError):  # which is reported with its key, later
            if switch(given.get("feedback", False)):
                given.setdefault("decision", "largest")
        if given.get("decision", "sign") != "sign" and given.setdefault("coding", "one-hot") != "one-hot":
            message = f'"{given["decision"]}" needs one R-unit for each class. Write coding: one-hot.'
            raise InputError(message, ("decision",))
        return given

    @property
    def has_winner(self) -> bool:
        """Whether the R-units are rivals, and do not each decide alone."""
        return self.decision != "sign"

    @property
    def dead_zone_in_use(self) -> float:
        """Rivals are compared with each other, and so have none."""
        return 0 if self.has_winner else self.dead_zone

    @property
    def compared(self) -> str:
        """The word for what an R-unit goes by."""
        return "mean" if self.decision == "mean" else "sum"

    @model_validator(mode="after")
    def _has_rivals(self) -> Self:
        if self.feedback and not self.has_winner:
            raise InputError("needs one response to win. Write decision: largest or mean.", ("feedback",))
        if self.source_sets == "shared" and (self.feedback or self.decision == "mean"):
            what = "feedback could silence none" if self.feedback else "the largest mean is just the largest sum"
            raise InputError(f"where every A-unit serves every R-unit, {what}. Write disjoint.", ("source_sets",))
        return self


class Machine(Section):
    """The hardware."""

    preset: Preset = setting("mark1", "Supplies other defaults for the machine.", structural=True)
    from_: OrNone[PathText] = setting(
        None, "Start with the machine that this stored run left.", alias="from", structural=True
    )
    retina: Retina = setting(Retina.model_construct(), "The photocells and their S-units.")
    projection: OrNone[Projection] = setting(None, "A layer between the S-units and the A-units.", structural=True)
    association: Association = setting(Association.model_construct(), "The plugboard and the A-units.")
    potentiometers: Potentiometers = setting(Potentiometers.model_construct(), "The motor-driven shafts.")
    response: Response = setting(Response.model_construct(), "The R-units.")

    @classmethod
    def complete(cls, given: dict[str, Any]) -> dict[str, Any]:
        for device, defaults in PRESETS[given.get("preset", "mark1")].items():
            stated = given.get(device) or {}
            if isinstance(stated, dict):
                keys = set(map(spelling, stated))
                given[device] = {key: value for key, value in defaults.items() if key not in keys} | stated
        return given

    @property
    def units(self) -> int:
        """How many A-units there are, which wiring other than `random` decides."""
        wiring = self.association.wiring
        if isinstance(wiring, tuple):
            return len(wiring)
        return self.retina.cells if wiring == "direct" else self.association.units

    @model_validator(mode="after")
    def _fits_the_retina(self) -> Self:
        retina, association = self.retina, self.association
        if self.projection and (association.window or association.wiring != "random"):
            message = (
                "chooses cells of the retina, but behind a projection area A-units are wired at random. Remove it."
            )
            raise InputError(message, ("association", "window" if association.window else "wiring"))
        if association.window and association.window > min(retina.rows, retina.columns):
            message = f"{association.window} does not fit a retina of {retina.rows}×{retina.columns} cells."
            raise InputError(message, ("association", "window"))
        for place, unit in enumerate(association.wiring if isinstance(association.wiring, tuple) else ()):
            for cell in unit.excitatory + unit.inhibitory:
                if not 0 <= cell < retina.cells:
                    message = f"there is no cell {cell}. Cells run from 0 to {retina.cells - 1}, row by row."
                    raise InputError(message, ("association", "wiring", place))
        return self

    @property
    def with_perfect_parts(self) -> "Machine":
        """The same machine without tolerances, stops, lag, dead zone, drift or noise."""
        return _with_perfect_parts(self)


@lru_cache(maxsize=16)  # most steps of a run have the same settings
def _with_perfect_parts(machine: Machine) -> Machine:
    settings = machine.written(defaults=True)
    for each in parameters(machine):
        if each.imperfection:
            device, name = map(str, each.key)
            settings[device][name] = each.perfect
    return Machine.model_validate(settings)


class Pace(Section):
    """How long the operator takes."""

    change_card: Duration = setting(2.0, "The time to put up the next card.", "duration", "assumed")
    exposure: Lasting = setting(0.5, "From the light falling on a card to the reading.", "duration", "assumed")
    glance: Lasting = setting(0.1, "The time between looks at the lamps, under `until-right`.", "duration", "assumed")
    give_up: Lasting = setting(10.0, "The longest hold, under `until-right`.", "duration", "assumed")

    @model_validator(mode="after")
    def _glances_are_countable(self) -> Self:
        if self.give_up > 10_000 * self.glance:
            raise InputError("is past the limit of 10,000 glances. Lengthen `glance`.", ("give_up",))
        return self
