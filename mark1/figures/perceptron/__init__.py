"""The figures of the Mark I."""

from mark1.figures.catalogue import Drawing


def _drawing(name: str, about: str, **flags: bool) -> tuple[str, Drawing]:
    return name, Drawing(f"{__name__}.{name}:draw", about, **flags)


FIGURES = dict(
    [
        _drawing("drift", "Each weight against machine time, with the end stops, steps and faults.", kept=True),
        _drawing("learning", "Accuracy against training trials, with the tests and the chance line.", kept=True),
        _drawing("ledger", "Why the weights moved: training, motor error, stops, decay, creep and faults."),
        _drawing("twin", "How far the machine strays from a twin with perfect parts, and what that costs."),
        _drawing("heatmap", "Every weight as a colour, potentiometer by time."),
        _drawing("histogram", "How the weights are spread, and how many have piled up at the stops."),
        _drawing("confusion", "What a test answered for each class, with undecided and invalid codes."),
        _drawing("cards", "The cards as the retina sees them."),
        _drawing("receptive", "Each R-unit's weights, projected back through the plugboard onto the retina."),
        _drawing("timeline", "The events of one trial, with the sums and the motors."),
        _drawing("animation", "The dials turning beside the retina and the lamps, as a GIF.", animated=True),
    ]
)
