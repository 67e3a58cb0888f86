"""The figures of the Mark I."""

from mark1.figures.catalogue import Drawing


def _drawing(function: str, about: str, **flags: bool) -> Drawing:
    return Drawing(f"{__name__}.{function}", about, **flags)


FIGURES = {
    "drift": _drawing(
        "drift:draw", "Each weight against machine time, with the end stops, steps and any faults.", kept=True
    ),
    "learning": _drawing(
        "learning:draw", "Accuracy against training trials, with the tests and the chance line.", kept=True
    ),
    "generalisation": _drawing(
        "generalisation:draw", "Accuracy on cards that are moved, turned, resized or made noisy."
    ),
    "mistakes": _drawing("answers:mistakes", "The cards that a test misread, each with its answer."),
    "confusion": _drawing(
        "answers:confusion", "What a test answered for each class, with undecided and invalid codes."
    ),
    "ledger": _drawing("ledger:draw", "How far each cause, such as training, decay or creep, has moved the weights."),
    "twin": _drawing("twin:draw", "How far the machine strays from a twin with perfect parts, and what that costs."),
    "heatmap": _drawing("weights:heatmap", "Every weight as a colour, potentiometer by time."),
    "histogram": _drawing("weights:histogram", "How the weights are spread, and how many have piled up at the stops."),
    "cards": _drawing("retina:cards", "The cards as the retina sees them."),
    "wiring": _drawing("wiring:draw", "One card's way from the photocells, through A-units and weights, to the lamps."),
    "receptive": _drawing("retina:receptive", "Each R-unit's weights, traced back along the wires to the retina."),
    "timeline": _drawing("timeline:draw", "The events of one trial, with the sums and the motors."),
    "animation": _drawing(
        "animation:draw", "The dials turning beside the retina and the lamps, as an animation.", animated=True
    ),
}
