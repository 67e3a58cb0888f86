"""The weights carried back along the wires: what each R-unit looks for on the retina."""

import numpy as np
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.patches import Patch

from mark1.analysis import accuracy
from mark1.analysis.outcome import Outcome
from mark1.arrays import Floats
from mark1.figures.palette import SIGNED
from mark1.figures.perceptron import tiles
from mark1.figures.perceptron.choices import Step, moment, sample_after
from mark1.figures.styled_figure import StyledFigure
from mark1.machine.plugboard import NO_WIRE

MOST = 64  # R-units


def projected(run: Outcome, sample: int) -> Floats:
    """For each R-unit and cell, the weights of the live A-units that the cell excites, less those it inhibits."""
    places, board = run.record.group("samples"), run.setup.parts.plugboard
    (machine,) = accuracy.machines(run.setup, places["step"][[sample]], places["changes"][[sample]], run.fault_log)
    table = accuracy.live_weights(machine, run.weights[sample])
    retina = machine.settings.retina
    fields = np.zeros((retina.cells, table.shape[1]))
    for origins, sign in ((board.excitatory, 1), (board.inhibitory, -1)):
        units, wires = np.nonzero(origins != NO_WIRE)
        np.add.at(fields, origins[units, wires], sign * table[units])
    return fields.T.reshape(-1, retina.rows, retina.columns)


def draw(fig: StyledFigure, run: Outcome, *, step: Step = None) -> None:
    sample = sample_after(run, step)
    fields = projected(run, sample)[:MOST]
    exact = run.setup.scenario.machine.association.wiring == "direct"
    caveat = "" if exact else ". A rough guide: it leaves out the A-units' thresholds"
    fig.heading(f"{run.title}: what the R-units look for", f"Weights {moment(run, sample)}{caveat}")
    reach = float(abs(fields).max()) or 1
    colours = ScalarMappable(Normalize(-reach, reach), SIGNED)
    ends = colours.to_rgba(np.array([0.7, -0.7]) * reach)
    fig.key({"light here counts for the classes named": Patch(color=ends[0]), "against them": Patch(color=ends[1])})
    (axes,) = fig.panels(left=0, right=6, top=0.3, bottom=0.8)
    pictures = colours.to_rgba(fields.ravel())[:, :3].reshape(*fields.shape, 3)
    tiles.lay_out(fig, axes, pictures, [_label(run, unit) for unit in range(len(fields))])
    fig.scale_beside(axes, colours, "net weight (s of travel)")


def _label(run: Outcome, unit: int) -> str:
    """The R-unit, and the classes for which it should read 1."""
    codes = run.record.summary["classes"]
    names = [name for name, code in codes.items() if code[unit] == "1"]
    joint = "" if all(len(name) == 1 for name in names) and len(names) > 4 else ", "
    return f"R{unit}: {joint.join(names)}" if names else f"R{unit}"
