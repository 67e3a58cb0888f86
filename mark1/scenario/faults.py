"""The settings of things that go wrong."""

from typing import Literal, Self, get_args

from pydantic import model_validator

from mark1.errors import InputError
from mark1.scenario.machine import TRAVEL
from mark1.scenario.section import REQUIRED, Section, setting
from mark1.scenario.values import Duration, Lasting, Number, OrNone, Several, Share, Whole

Kind = Literal["stuck-motor", "reversed-motor", "jolt", "dead-unit", "dead-photocell", "stuck-photocell", "dim-lamp"]
KINDS: tuple[Kind, ...] = get_args(Kind)


class Fault(Section):
    """One fault. Without `count`, `share` or `units` it strikes one part; a jolt, every shaft."""

    kind: Kind = setting(REQUIRED, "What goes wrong.")
    count: OrNone[Whole] = setting(None, "How many working parts it strikes.", "parts", ge=0)
    share: OrNone[Share] = setting(
        None, "The share of parts struck; or of the lamp's light lost, by default 30%.", "share"
    )
    units: OrNone[Several[Whole]] = setting(None, "Which parts it strikes, numbered from 0.")
    size: Number = setting(1.0, "The standard deviation of a jolt.", TRAVEL, ge=0)
    lasts: OrNone[Lasting] = setting(None, "The time until its repair.", "duration")

    @model_validator(mode="after")
    def _one_extent(self) -> Self:
        stated = self.given("count", "share", "units")
        if len(stated) > 1:
            raise InputError(f"has both {stated[0]} and {stated[1]}. Give one.", (stated[1],))
        if self.kind == "dim-lamp" and (self.units is not None or self.count not in (None, 1)):
            raise InputError("there is one lamp. Give the light that it loses, as share: 30%.", (stated[0],))
        if self.kind != "jolt" and "size" in self.model_fields_set:
            raise InputError(f"belongs to a jolt, not to {self.kind}. Give count or share.", ("size",))
        return self


class TimedFault(Fault):
    """Faults that run beside the steps. One with neither `at` nor `about_every` is there from the start."""

    at: OrNone[Duration] = setting(None, "When it happens; with `about_every`, when the risk begins.", "duration")
    about_every: OrNone[Lasting] = setting(None, "The mean time between random occurrences.", "duration")
