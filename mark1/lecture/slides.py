"""What the lecture shows, in order."""

from dataclasses import dataclass

REPLAY = "replay"
PUBLISHED = "published"  # in place of a scenario, for a figure of the published record


@dataclass(frozen=True)
class Slide:
    part: int
    scenario: str
    figure: str

    @property
    def file(self) -> str:
        ending = {REPLAY: "html", "animation": "gif"}.get(self.figure, "png")
        return f"{self.part}-{self.scenario}-{self.figure}.{ending}"


PARTS = {
    1: "The claims and the machine",
    2: "One A-unit",
    3: "One correction",
    4: "E against X",
    5: "Where is the memory?",
    6: "26 letters on five lamps",
    7: "The theorem and the limits",
    8: "The way out",
}
SLIDES = [
    Slide(1, "left-or-right", "cards"),
    Slide(1, PUBLISHED, "figure-11"),
    Slide(2, "e-vs-x", "cards"),
    Slide(2, "e-vs-x", REPLAY),
    Slide(3, "tiny", REPLAY),
    Slide(3, "tiny", "timeline"),
    Slide(4, "e-vs-x", "animation"),
    Slide(4, "e-vs-x", "learning"),
    Slide(4, "e-vs-x", "receptive"),
    Slide(4, "new-positions", REPLAY),
    Slide(4, "new-positions", "learning"),
    Slide(5, "damage", REPLAY),
    Slide(5, "damage", "drift"),
    Slide(5, "overnight", REPLAY),
    Slide(5, "overnight", "drift"),
    Slide(5, "overnight", "ledger"),
    Slide(5, "overnight", "twin"),
    Slide(6, "alphabet", REPLAY),
    Slide(6, "alphabet", "learning"),
    Slide(7, "convergence", "animation"),
    Slide(7, "convergence", "bound"),
    Slide(7, "xor", "updates"),
    Slide(7, "xor", "gates"),
    Slide(7, "xor-a-units", "cards"),
    Slide(7, "parity", "cards"),
    Slide(7, "connectedness", "cards"),
    Slide(8, "xor-mlp", "step-units"),
    Slide(8, "xor-mlp", "two-units"),
    Slide(8, "xor-mlp", "animation"),
    Slide(8, PUBLISHED, "kussul"),
]
