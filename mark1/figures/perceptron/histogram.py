"""How the weights are spread at the moments that matter, and how many sit at the stops."""

import numpy as np
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from mark1.analysis.outcome import Outcome
from mark1.arrays import Floats
from mark1.figures.palette import BLUE, INK, RED
from mark1.figures.perceptron.choices import WEIGHT, Step, moment, sample_after
from mark1.figures.perceptron.stops import NEAR
from mark1.figures.styled_figure import StyledFigure
from mark1.figures.text import literal
from mark1.wording import amount, percent

BINS, MOST = 60, 3


def draw(fig: StyledFigure, run: Outcome, *, step: Step = None) -> None:
    samples = _moments(run) if step is None else [sample_after(run, step)]
    done = run.record.arrays["samples/step"]
    stops = [run.setup.settings_at(done[sample]).potentiometers.stops for sample in samples]
    weights = run.weights[samples]
    finite = sorted({stop for pair in stops for stop in pair if np.isfinite(stop)})
    near = [stop for stop in finite if NEAR * abs(stop) <= abs(weights).max()]
    edges = _edges(np.append(weights, near))
    where = " and ".join(amount(stop, signed=True) for stop in finite)
    about = (
        f"End stop{'s' * (len(finite) > 1)} at {where}{'' if near else ', off the scale'}" if finite else "No end stops"
    )
    fig.heading(f"{run.title}: the spread of the weights", about)
    if near:
        fig.key({"free to turn": Patch(color=BLUE), "at a stop": Patch(color=RED)})
    panels = fig.panels([1] * len(samples), top=1.8, gap=(0, 2), left=4.4)
    for axes, sample, own, pair in zip(panels, samples, weights, stops, strict=True):
        stuck = np.isin(own, pair)
        free, every = (100 * np.histogram(each, edges)[0] / len(own) for each in (own[~stuck], own))
        axes.stairs(every, edges, fill=True, color=RED)
        axes.stairs(free, edges, fill=True, color=BLUE)
        axes.vlines([stop for stop in pair if stop in near], 0, 1.1 * every.max(), INK, "dashed", lw=0.05 * fig.em)
        words = moment(run, sample) + f": {percent(stuck.mean())} at a stop" * bool(finite)
        axes.set_title(literal(words[0].upper() + words[1:], 100), loc="left", size="small")
        axes.set(xlim=(2 * edges[0] - edges[1], 2 * edges[-1] - edges[-2]), ylim=(0, 1.1 * every.max()))
        axes.yaxis.set_major_locator(MaxNLocator(6 // len(samples) + 1, steps=[1, 2, 5, 10]))
        axes.tick_params(labelbottom=axes is panels[-1])
        axes.grid(axis="y")
    panels[len(panels) // 2].set_ylabel("share of the weights (%)")
    panels[-1].set_xlabel(WEIGHT)


def _moments(run: Outcome) -> list[int]:
    """The end of each training that a reset follows, of the last training, and of the run if that differs."""
    chosen, trained = [], None
    for number, step in enumerate(run.record.summary["steps"], 1):
        if step["kind"] == "reset" and trained:
            chosen.append(sample_after(run, trained))
        trained = number if "corrections" in step else None if step["kind"] == "reset" else trained
    chosen += [sample_after(run, trained)] if trained else []
    if not chosen or not np.array_equal(run.weights[chosen[-1]], run.weights[-1]):
        chosen.append(sample_after(run, None))
    return chosen[-MOST:]


def _edges(values: Floats) -> Floats:
    """Bins centred on round numbers, so that whole-numbered weights fall evenly among them."""
    low, high = min(values.min(), -0.5 if not values.any() else 0), max(values.max(), 0.5 if not values.any() else 0)
    centres = np.array(MaxNLocator(BINS + 4, steps=[1, 2, 5, 10]).tick_values(low, high))
    width = centres[1] - centres[0]
    return np.append(centres - width / 2, centres[-1] + width / 2)
