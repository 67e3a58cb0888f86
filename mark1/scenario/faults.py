"""The kinds of fault, and the settings of one."""

import math
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import model_validator

from mark1.errors import InputError
from mark1.scenario.machine import TRAVEL
from mark1.scenario.section import REQUIRED, Section, setting
from mark1.scenario.values import Duration, Lasting, Number, OrNone, Several, Share, Whole, one_of

Part = Literal["motor", "shaft", "A-unit", "photocell", "lamp"]


class FaultKind(NamedTuple):
    """The part that a fault strikes, and what it does there.

    A faulty motor turns at `level` times its proper speed. A faulty A-unit or photocell is always off, at level 0, or
    always on, at level 1. A shaft jumps once, and the lamp loses a share of its light.
    """

    part: Part
    noun: str  # completes "without the ..."
    broken: str  # completes "3 motors are ..."
    repaired: str = ""
    level: float = 0


# Where a part has faults of several kinds, the one listed first wins.
KINDS = {
    "stuck-motor": FaultKind("motor", "stuck motors", "stuck", "freed", level=0),
    "reversed-motor": FaultKind("motor", "reversed motors", "wired backwards", "wired rightly again", level=-1),
    "jolt": FaultKind("shaft", "jolts", "jolted"),
    "dead-unit": FaultKind("A-unit", "dead A-units", "pulled out", "put back", level=0),
    "dead-photocell": FaultKind("photocell", "dead photocells", "dead", "replaced", level=0),
    "stuck-photocell": FaultKind("photocell", "stuck photocells", "stuck on", "replaced", level=1),
    "dim-lamp": FaultKind("lamp", "dim lamp", "dimmed", "restored"),
}


class Fault(Section):
    """One fault. Without `count`, `share` or `units` it strikes one part; a jolt, every shaft."""

    kind: Annotated[str, one_of(*KINDS)] = setting(REQUIRED, f"What goes wrong: one of {', '.join(KINDS)}.")
    count: OrNone[Whole] = setting(None, "How many working parts it strikes.", "parts", ge=0)
    share: OrNone[Share] = setting(
        None, "The share of parts struck; or of the lamp's light lost, by default 30%.", "share"
    )
    units: OrNone[Several[Whole]] = setting(None, "Which parts it strikes, numbered from 0.")
    size: Number = setting(1.0, "The standard deviation of a jolt.", TRAVEL, ge=0)
    lasts: OrNone[Lasting] = setting(None, "The time until its repair.", "duration")

    @property
    def part(self) -> Part:
        return KINDS[self.kind].part

    def struck(self, total: int) -> int:
        """How many of so many parts it strikes."""
        if self.units is not None:
            return len(set(self.units))
        if self.count is not None:
            return self.count
        if self.share is not None:
            return math.floor(self.share * total + 0.5)
        return total if self.part == "shaft" else 1

    @model_validator(mode="after")
    def _one_extent(self) -> Self:
        stated = self.given("count", "share", "units")
        if len(stated) > 1:
            raise InputError(f"has both {stated[0]} and {stated[1]}. Give one.", (stated[1],))
        if self.part == "lamp" and (self.units is not None or self.count not in (None, 1)):
            raise InputError("there is one lamp. Give the light that it loses, as share: 30%.", (stated[0],))
        if self.part != "shaft" and "size" in self.model_fields_set:
            raise InputError(f"belongs to a jolt, not to {self.kind}. Give count or share.", ("size",))
        return self


class TimedFault(Fault):
    """Faults that run beside the steps. One with neither `at` nor `about_every` is there from the start."""

    at: OrNone[Duration] = setting(None, "When it happens; with `about_every`, when the risk begins.", "duration")
    about_every: OrNone[Lasting] = setting(None, "The mean time between random occurrences.", "duration")
