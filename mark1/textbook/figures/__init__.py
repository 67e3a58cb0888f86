"""The figures of the single neuron and the multilayer network."""

from mark1.figures.catalogue import Drawing


def _drawing(home: str, about: str, animated: bool = False) -> Drawing:
    return Drawing(f"{__name__}.{home}", about, animated=animated, kept=not animated)


CATALOGUES = {
    "neuron": {
        "boundary": _drawing("boundary:last", "The boundary, with its normal w and its distance from the origin."),
        "updates": _drawing("boundary:steps", "The first updates one by one, or those of the cycle."),
        "weights": _drawing("training:weights", "Each weight and the bias, update by update."),
        "mistakes": _drawing("training:mistakes", "The mistakes in each pass."),
        "gates": _drawing("gates:draw", "All 16 gates of two inputs, and which of them one neuron learns."),
        "bound": _drawing("bound:draw", "Updates against the bound (R/γ)², for several margins and dimensions."),
        "animation": _drawing("boundary:animation", "Each mistake tilting the line, as an animation.", animated=True),
    },
    "mlp": {
        "regions": _drawing("regions:draw", "Where the network gives each class."),
        "fit": _drawing("fit:draw", "The network's output against what it should be."),
        "hidden": _drawing("hidden:draw", "How the hidden layer bends the examples until a line parts them."),
        "loss": _drawing("training:loss", "The loss in each pass."),
        "network": _drawing("diagram:draw", "The units, with their weights and biases."),
        "two-units": _drawing(
            "hidden:two_units", "The bending with just two hidden units, where nothing is projected."
        ),
        "widths": _drawing("training:widths", "How often random starts succeed, by the number of hidden units."),
        "approximation": _drawing("fit:by_width", "The fit with more and more hidden units."),
        "step-units": _drawing(
            "step_units:draw", "Step units have no slope: they can be wired by hand, but not trained."
        ),
        "animation": _drawing("animation:draw", "The network as it learns, as an animation.", animated=True),
    },
}
