"""The photoperceptron of 1958, put to the test: the paper's Figs. 7, 8 and 10, and its conclusions.

The values of the figures were read off a scan by a model, to about ±0.02. The paper does not give its A-units' wiring,
only their Pa, so we chose wirings with about that Pa. Every setting was fixed before any result was seen, except for
the size of the retina in the ideal environment: `figure_8` says why that was changed.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from statistics import fmean
from typing import Any

import numpy as np

from mark1.api.entry import prepare
from mark1.arrays import Floats, Ints, Light
from mark1.machine.response import TIE
from mark1.rng import stream
from mark1.simulation.setup import PerceptronSetup
from mark1.simulation.simulation import Simulation
from mark1.studies.estimate import Estimate, estimate
from mark1.studies.published.claims import LEARNED, WIRINGS
from mark1.studies.published.curves import CurvePanel, PublishedCurve, PublishedCurves
from mark1.studies.published.row import Finding, Row
from mark1.studies.published.wirings import FEW_SAMPLES, wirings
from mark1.theory.association import pa
from mark1.theory.learning_law import recall_by_mean, recall_by_sum
from mark1.wording import percent

Settings = dict[str, Any]
CLOSE = 0.03
STIMULI = (10, 100, 1000)  # for each response
CONCLUSIONS = "Rosenblatt 1958, conclusions"
LETTERS = {"letters": "EX", "size": 16, "vary": {"shift": 2}}  # as in the scenario e-vs-x


@dataclass(frozen=True)
class System:
    """A photoperceptron in the paper's ideal environment: random dots, each taught once, by force."""

    units: int = 100  # in each source set
    decision: str = "mean"
    system: str = "alpha"
    wires: tuple[int, int, int] = (3, 1, 3)  # excitatory, inhibitory, threshold
    side: int = 60  # of the retina. The theory's is so large that no unit is wired to one cell twice

    def scenario(self, stimuli: Sequence[int]) -> Settings:
        """With so many stimuli for each response."""
        association = dict(zip(("excitatory", "inhibitory", "threshold"), self.wires, strict=True))
        return {
            "machine": {
                "preset": "photoperceptron",
                "retina": {"rows": self.side, "columns": self.side},
                "association": association | {"units": self.units * len(stimuli)},
                "response": {"decision": self.decision},
            },
            "cards": {"classes": {f"R{n}": {"dots": 0.5, "vary": {"copies": each}} for n, each in enumerate(stimuli)}},
            "steps": [{"train": {"passes": 1, "rule": "forced", "system": self.system}}],
        }


FIGURE_7 = {500: (0.92, 0.90, 0.535), 1000: (0.99, 0.99, 0.62)}  # Pr at STIMULI, by the units in a source set
FIGURE_8 = {100: (0.98, 0.755, 0.585), 1000: (1.0, 0.98, 0.755)}
FIGURE_10 = {"alpha": (0.80, 0.53), "beta": (0.56, 0.50), "gamma": (0.975, 0.735)}


def figure_7() -> Finding:
    finding = _learning_curves(7, "sum", FIGURE_7, System(decision="largest", wires=(4, 4, 4)), 0.005, recall_by_sum)
    note = (
        "The paper's equation 5 drops a term, c4, that matters while a unit fires for fewer than about one of a "
        "response's stimuli, so its curve is too hopeful in the middle. At the end it is too low for 500 units: it "
        "counts a silent right set as a loss, but a silent rival as no gain."
    )
    return replace(finding, rows=[row if row.agrees else replace(row, note=note) for row in finding.rows])


def figure_8() -> Finding:
    finding = _learning_curves(8, "mean", FIGURE_8, System(), 0.07, recall_by_mean)
    small = _recall(System(units=1000, side=20), (1000, 1000)).mean
    note = (
        f"Our retina here has {System.side}×{System.side} cells, since the theory assumes a very large one. We first "
        f"tried 20×20, where the last row is {small:.3f}. There, more units draw one cell twice, fire more often "
        "than the rest, and so gather values that drown the signal."
    )
    return replace(finding, rows=[*finding.rows[:-1], replace(finding.rows[-1], note=note)])


def _learning_curves(
    figure: int,
    compared: str,
    readings: Mapping[int, Sequence[float]],
    system: System,
    printed_pa: float,
    formula: Callable[[float, int, float], float],
) -> Finding:
    rows, curves, source = [], [], f"Rosenblatt 1958, Fig. {figure}"
    for units, read in readings.items():
        ours = [_recall(replace(system, units=units), (count, count)) for count in STIMULI]
        for count, published, own in zip(STIMULI, read, ours, strict=True):
            what, agrees = f"Pr by the {compared}: {units:,} units, {count:,} stimuli", _near(own, published)
            exact = formula(count, units, printed_pa)
            rows.append(Row(what, source, "documented", published, own, agrees, "", "probability", formula=exact))
        line = [(count, formula(count, units, printed_pa)) for count in np.geomspace(3, 3000, 100)]
        simulated = [(count, own.mean) for count, own in zip(STIMULI, ours, strict=True)]
        curves.append(PublishedCurve(f"{units:,} units", line, simulated, list(zip(STIMULI, read, strict=True))))
    about = f"Alpha system; Pa is {printed_pa:g} in the paper and {pa(*system.wires, 0.5):.2g} in ours"
    panel = CurvePanel(about, "Stimuli taught for each response", "Pr", curves, (0.45, 1), logarithmic=True)
    title = f"Recalling random stimuli, where the largest {compared} wins"
    subtitle = f"After Fig. {figure} of Rosenblatt (1958): theory, and not a result of the Mark I"
    return Finding(rows, {f"figure-{figure}": PublishedCurves(title, subtitle, [panel])})


def figure_10() -> Finding:
    """The paper's source sets overlap, and ours cannot, so only the order of the three systems is judged."""
    means, source, panels = STIMULI[:2], "Rosenblatt 1958, Fig. 10", []
    unequal = {mean: tuple(round(mean * share) for share in np.linspace(0.25, 1.75, 10)) for mean in means}
    ours = {name: [_recall(System(system=name), unequal[mean]) for mean in means] for name in FIGURE_10}
    note = (
        "The paper has 100 responses on overlapping sets of 10,000 A-units. Ours has ten on separate sets of 100, with "
        "from a quarter to seven quarters of the mean number of stimuli, and the largest mean wins."
    )
    rows = []
    for name, read in FIGURE_10.items():
        for mean, published, own in zip(means, read, ours[name], strict=True):
            what = f"Pr under {name}: {mean} stimuli on average"
            rows.append(Row(what, source, "documented", published, own, None, note, "probability"))
        simulated = [(mean, own.mean) for mean, own in zip(means, ours[name], strict=True)]
        curve = PublishedCurve("", simulated, simulated, list(zip(means, read, strict=True)))
        panels.append(CurvePanel(name.title(), "Mean stimuli a response", "Pr", [curve], (0.45, 1), logarithmic=True))
    for better, worse, why in (("gamma", "alpha", ""), ("alpha", "beta", BETA_DOES_WELL)):
        lead = _lead(*(_recalls(System(system=name), unequal[100]) for name in (better, worse)))
        rows.append(_gain(f"{better.title()} against {worse}, at 100 stimuli", source, lead, why))
    subtitle = "After Fig. 10 of Rosenblatt (1958), whose source sets overlap. Ours are separate"
    marks = ("ours, joined up", "simulated", "read from the paper")
    return Finding(rows, {"figure-10": PublishedCurves("The three systems of reinforcement", subtitle, panels, marks)})


BETA_DOES_WELL = (
    "On separate sets, beta keeps every set's total equal, as gamma does, so a response that is taught more often "
    "gains no lead. The paper's poor result for beta is for overlapping sets, which we have not tried."
)


def random_stimuli() -> Finding:
    """Conclusions 1, 2, 3 and 9."""
    few, some, many = (_recalls(System(), (count, count)) for count in STIMULI)
    dots = (255 * stream(1958, "dots").integers(2, size=(1000, System.side**2))).astype(np.uint8)
    fresh = [_preferred(run, dots, np.arange(1000) % 2).mean() for run in _trained(System().scenario((100, 100)))]
    scenario = System().scenario((10,) * 10)
    scenario["steps"].append({"fault": {"kind": "dead-unit", "share": "50%"}})
    damaged = [_by_response(run) for run in _trained(scenario)]
    worst, whole = estimate([each.min() for each in damaged]), _recall(System(), (10,) * 10)
    after = float(np.mean(damaged))
    note = f"With half of the A-units pulled out, Pr over ten responses falls from {whole.mean:.3f} to {after:.3f}."
    row = partial(Row, source=CONCLUSIONS, standing="documented", unit="probability")
    taught, new = estimate(some), estimate(fresh)
    return Finding(
        [
            row("1. Pr for 100 random stimuli", published="above chance", ours=taught, agrees=_above(taught, 0.5)),
            _gain("2. Pr with 10 stimuli against 1,000", CONCLUSIONS, _lead(few, many)),
            row("3. Pg for new random stimuli", published="chance", ours=new, agrees=_near(new, 0.5)),
            row(
                "9. Pr of the response that damage harms most",
                published="a little harm to all",
                ours=worst,
                agrees=_above(worst, 0.5) and after < whole.mean,
                note=note,
            ),
        ]
    )


def similar_stimuli() -> Finding:
    """Conclusions 4 to 7, and the part of 10 that this machine can try."""
    small, large = (_scores(LETTERS, {"association": {"units": units}}) for units in (100, 2000))
    fixed = _trained(_scenario(LETTERS | {"copies": 500}, {}))  # a test places its cards afresh
    taught, new = [_by_response(run).mean() for run in fixed], _accuracies(fixed)
    one_layer, two = wirings("projection-area", projection=None).values(), wirings("projection-area").values()
    sides = {
        f"{letter} {side}": {"letter": letter, "size": 8, "vary": {"shift": {"x": across, "y": 2}}}
        for letter in "EX"
        for side, across in (("left", [-6, -4]), ("right", [4, 6]))
    }
    rivals, coded = (_scores({"classes": sides}, {"preset": preset}) for preset in ("photoperceptron", "ideal"))
    rewarded = estimate(_scores(LETTERS, {}, "reward"))
    untaught = wirings("spontaneous", preset="photoperceptron").mean("matched_accuracy: with decay")

    documented = partial(Row, source=CONCLUSIONS, standing="documented")
    few_note = f"With only 100 A-units, E against X scores {percent(fmean(small))}."
    untaught_note = "The run with no teacher has the cards and the decay time of the scenario “spontaneous”."

    def learned(what: str, ours: Estimate, note: str) -> Row:
        return documented(what, published="learned", ours=ours, agrees=ours.mean >= LEARNED, note=note)

    def both(one: Sequence[float], other: Sequence[float]) -> str:
        return f"{percent(fmean(one))} against {percent(fmean(other))}"

    gap = _lead(taught, new)
    return Finding(
        [
            learned("4. E against X, with 2,000 A-units", estimate(large), few_note),
            documented(
                "5. Taught placements against new",
                published="the same",
                ours=gap,
                agrees=_near(gap, 0),
                unit="difference",
            ),
            _gain(
                "6. A projection area against none",
                CONCLUSIONS,
                _lead(two, one_layer),
                always=f"On squares and circles, the projection area scores {both(two, one_layer)}.",
            ),
            _gain(
                "6. A binary code against rival responses",
                CONCLUSIONS,
                _lead(coded, rivals),
                always=f"On E or X, at the left or the right, a bit for each feature scores {both(coded, rivals)}.",
            ),
            learned("7. E against X, by trial and error", rewarded, ""),
            learned("10. Left against right, with no teacher", untaught, untaught_note),
        ]
    )


def _gain(what: str, source: str, lead: Estimate, if_not: str = "", always: str = "") -> Row:
    """A row for a claim that one machine beats another. Its note is `always`, or `if_not` where the claim fails."""
    agrees = _above(lead, 0)
    return Row(
        what, source, "documented", "better", lead, agrees, always or ("" if agrees else if_not), unit="difference"
    )


def _lead(one: Sequence[float], other: Sequence[float]) -> Estimate:
    """By how much one machine scores more than the other, wiring by wiring."""
    return estimate(np.subtract(one, other).tolist())


def _near(ours: Estimate, published: float) -> bool:
    return abs(ours.mean - published) <= CLOSE


def _above(ours: Estimate, level: float) -> bool:
    return ours.low is not None and ours.low > level


def _trained(scenario: Settings, seeds: range = range(WIRINGS)) -> list[Simulation]:
    """The machine after a scenario's steps, on each wiring."""
    runs = []
    for seed in seeds:
        setup = prepare(scenario, seed, FEW_SAMPLES)
        assert isinstance(setup, PerceptronSetup)
        runs.append(Simulation(setup))
        runs[-1].advance()
    return runs


def _scenario(cards: Settings, machine: Settings, rule: str = "forced") -> Settings:
    steps = [{"train": {"trials": 1000, "rule": rule}}, {"test": {"trials": 1000}}]
    return {"machine": {"preset": "photoperceptron"} | machine, "cards": cards, "steps": steps}


def _accuracies(runs: list[Simulation]) -> list[float]:
    return [run.result.accuracy for run in runs if run.result]


def _scores(cards: Settings, machine: Settings, rule: str = "forced") -> list[float]:
    """Each wiring's accuracy after 1,000 trials."""
    return _accuracies(_trained(_scenario(cards, machine, rule)))


def _recall(system: System, stimuli: tuple[int, ...]) -> Estimate:
    return estimate(_recalls(system, stimuli))


@cache
def _recalls(system: System, stimuli: tuple[int, ...]) -> list[float]:
    """Each wiring's Pr, with every response counted alike."""
    return [float(_by_response(run).mean()) for run in _trained(system.scenario(stimuli))]


def _by_response(run: Simulation) -> Floats:
    """Each response's Pr: how well the machine recalls the very cards that it was taught."""
    deck = run.setup.trial_tasks[0].deck
    preferred = _preferred(run, deck.light(np.arange(len(deck)), 0, 0), deck.classes)
    return np.bincount(deck.classes, preferred) / np.bincount(deck.classes)


def _preferred(run: Simulation, light: Light, classes: Ints) -> Floats:
    """For each card, the share of its rivals that the right response is preferred to. A tie counts as half."""
    sums = run.look(light).sums
    lead = sums[np.arange(len(sums)), classes, None] - sums
    wins = (lead > TIE).sum(axis=1) + ((abs(lead) <= TIE).sum(axis=1) - 1) / 2
    shares: Floats = wins / (sums.shape[1] - 1)
    return shares
