"""The cards as the retina sees them."""

import numpy as np
from matplotlib.patches import Patch

from mark1.analysis.outcome import Outcome
from mark1.analysis.preview import untrained
from mark1.figures.perceptron import tiles
from mark1.figures.perceptron.choices import deck_name, evenly
from mark1.figures.styled_figure import StyledFigure
from mark1.scenario import limits

IN_ROWS, MOST = 4, 128  # classes: up to the first, each has a row of showings


def draw(fig: StyledFigure, run: Outcome, *, deck: str | None = None) -> None:
    setup, name = run.setup, deck_name(run, deck)
    pack = setup.library.named(run.decks[name], testing=False)
    classes = np.unique(pack.classes)
    members = [np.flatnonzero(pack.classes == number) for number in evenly(classes, MOST)]
    room = 2 * len(classes) + 2 if len(classes) <= IN_ROWS else 1
    each = min(room, *map(len, members)) if pack.finite else room
    cards = np.concatenate([np.resize(evenly(own, each), each) for own in members])
    light = pack.light(cards, limits.STEPS, 0)
    machine, gain = untrained(setup)
    lit = machine.photocells.lit(light, gain)

    retina = setup.scenario.machine.retina
    which = f"{'Some cards' if each > 1 else 'A card'} of {'each class' if len(classes) <= MOST else 'some classes'}"
    coded = setup.parts.sets.r_units <= 8 and len(classes) <= 40
    placed = "" if pack.finite else ", placed at random as in a trial"
    about = f"{which}{', with its code,' * coded} on {retina.rows}×{retina.columns} photocells{placed}"
    fig.heading(f"{run.title}: {'the cards' if name == 'cards' else f'the deck {name}'}", about)
    fig.key({"S-unit on": Patch(color=tiles.LIT), "light below the threshold": Patch(color="#5C646D")})
    (axes,) = fig.panels(left=0, right=0, top=0.3, bottom=0.3)
    labels = [
        "" if place % each else run.classes[number] + f" = {setup.parts.codes[number]}" * coded
        for place, number in enumerate(pack.classes[cards])
    ]
    pictures = tiles.retina(light, lit).reshape(len(cards), retina.rows, retina.columns, 3)
    tiles.lay_out(fig, axes, pictures, labels, each if each > 1 else None)
