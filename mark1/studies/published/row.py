"""One published claim beside the simulator's answer."""

from dataclasses import dataclass, field
from typing import Literal

from mark1.scenario.section import Standing
from mark1.studies.estimate import Estimate
from mark1.studies.published.curves import PublishedCurves
from mark1.wording import percent

Unit = Literal["share", "probability", "difference", "errors"]
_FORMATS = {
    "share": percent,
    "probability": "{:.3f}".format,
    "difference": "{:+.3f}".format,
    "errors": "{:,.0f}".format,
}


@dataclass(frozen=True)
class Row:
    what: str
    source: str
    standing: Standing
    published: float | str  # words, where the source gives no number
    ours: Estimate
    agrees: bool | None  # None: there is nothing on record to agree with
    note: str = ""
    unit: Unit = "share"
    measure: str = ""  # what `ours` is a share of, unless it is of right answers
    formula: float | None = None  # where `published` was read off a graph of one
    fitted: "Row | None" = None  # the same claim, tested on `preset: fitted`

    @property
    def verdict(self) -> str:
        return {True: "agrees", False: "disagrees", None: "not comparable"}[self.agrees]

    @property
    def interval(self) -> tuple[float, float] | None:
        """The 95% interval of our mean, cut to what is possible."""
        if self.ours.low is None or self.ours.high is None:
            return None
        least = -1.0 if self.unit == "difference" else 0.0
        return max(least, self.ours.low), self.ours.high if self.unit == "errors" else min(1.0, self.ours.high)

    @property
    def result(self) -> dict[str, float | str | None]:
        """Our side of the row, as plain data."""
        low, high = self.interval or (None, None)
        numbers = {"ours": self.ours.mean, "low": low, "high": high, "count": self.ours.count}
        return {**numbers, "unit": self.unit, "measure": self.measure, "verdict": self.verdict}

    def published_text(self) -> str:
        if isinstance(self.published, str):
            return self.published
        if self.formula is not None:
            return f"{self.published:.2f} (formula {self.formula:.3f})"
        return _FORMATS[self.unit](self.published)

    def ours_text(self) -> str:
        word = _FORMATS[self.unit]
        spread = f" ({word(self.interval[0])} to {word(self.interval[1])})" if self.interval and self.ours.sd else ""
        return f"{word(self.ours.mean)}{spread} {self.measure}".strip()


@dataclass(frozen=True)
class Finding:
    """What one named comparison gives."""

    rows: list[Row]
    figures: dict[str, PublishedCurves] = field(default_factory=dict)  # by file name
