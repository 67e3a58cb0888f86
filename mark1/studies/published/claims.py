"""The eight results on record for the Mark I, and the ranges in which a simulation agrees with each."""

import math
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from mark1.scenario.section import Standing
from mark1.studies.estimate import estimate
from mark1.studies.published.row import Row
from mark1.wording import percent

# What a source's words are taken to mean.
LEARNED, PERFECT, CLOSE = 0.9, 0.99, 0.05
BELOW_LEARNED, MOST = math.nextafter(LEARNED, 0), math.nextafter(0.5, 1)

WIRINGS = 12  # on which a claim is judged

PRINCIPLES = "Principles of Neurodynamics, 1961"

Measures = dict[str, float]  # what one wiring gave


def means(wirings: Sequence[Measures]) -> Measures:
    return {name: statistics.mean(each[name] for each in wirings) for name in wirings[0]}


@dataclass(frozen=True)
class Target:
    """The range in which a measure's mean over wirings must lie."""

    measure: str
    spread: float  # roughly its standard deviation between wirings. It decides no verdict
    low: float = -math.inf
    high: float = math.inf

    def miss(self, mean: float) -> float:
        """The distance from a mean to the range."""
        return max(0, self.low - mean, mean - self.high)


@dataclass(frozen=True)
class Claim:
    name: str  # short, for the middle of a sentence
    what: str
    source: str
    standing: Standing
    published: float | str  # words, where the source gives no number
    targets: tuple[Target, ...]
    remark: str = ""  # follows our mean in a table. `{a measure}` in it stands for that measure's mean

    @property
    def measure(self) -> str:
        """The measure that stands for the claim in a table."""
        return self.targets[0].measure

    def is_met(self, means: Mapping[str, float]) -> bool:
        return not any(target.miss(means[target.measure]) for target in self.targets)

    def judge(self, wirings: Sequence[Measures], note: str = "") -> Row:
        ours, mean = estimate([each[self.measure] for each in wirings]), means(wirings)
        remark = self.remark.format_map({name: percent(share) for name, share in mean.items()})
        return Row(self.what, self.source, self.standing, self.published, ours, self.is_met(mean), note, measure=remark)


E_VS_X = Claim(
    "E against X",
    "E against X, 240 A-units",
    PRINCIPLES,
    "reported",
    "perfect",
    (Target("e-vs-x", 0.005, low=PERFECT),),
)
NOISE = Claim(
    "E against X with noise",
    "E against X with noise",
    PRINCIPLES,
    "reported",
    "one unaffected, one about 75%",
    (
        Target("e-vs-x-noise", 0.03, low=1 - CLOSE),
        Target("second with noise", 0.08, 0.75 - CLOSE, 0.75 + CLOSE),
        Target("second without noise", 0.01, low=PERFECT),
    ),
    "and the second {second with noise} ({second without noise} without noise)",
)
EIGHT_LETTERS = Claim(
    "eight letters",
    "Eight letters in random positions",
    PRINCIPLES,
    "reported",
    "learned",
    (Target("eight-letters", 0.04, low=LEARNED),),
)
ALPHABET = Claim(
    "alphabet learned",
    "26 letters on five R-units",
    PRINCIPLES,
    "reported",
    "learned",
    (Target("alphabet", 0.03, low=LEARNED),),
)
NO_ERRORS = Claim(
    "alphabet without errors",
    "26 letters, 40 exposures of each",
    "ONR Digital Computer Newsletter 12(3), 1960",
    "reported",
    "no errors",
    (Target("faultless passes", 0.25, low=MOST),),
    "of passes have none",
)
SECOND_TYPEFACE = Claim(
    "second typeface",
    "Letters, with a second typeface added",
    "US Navy photo caption, 24 June 1960",
    "documented",
    0.85,
    (Target("second-typeface", 0.06, 0.85 - CLOSE, 0.85 + CLOSE),),
)
TWO_TYPEFACES = Claim(
    "two typefaces",
    "26 letters in two typefaces at once",
    PRINCIPLES,
    "reported",
    "failed",
    (Target("two-typefaces", 0.06, high=BELOW_LEARNED),),
)
AERIAL_PICTURES = Claim(
    "aerial pictures",
    "Simplified aerial pictures",
    "Abstract of Murray, Photogrammetric Engineering, 1961",
    "documented",
    "learned from few examples",
    (Target("aerial-pictures", 0.05, low=LEARNED),),
)

RECORD = (E_VS_X, NOISE, EIGHT_LETTERS, ALPHABET, NO_ERRORS, SECOND_TYPEFACE, TWO_TYPEFACES, AERIAL_PICTURES)
SHARED = tuple(claim for claim in RECORD if claim is not NOISE)  # NOISE has unknowns of its own
