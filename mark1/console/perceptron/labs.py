"""Bringing a lab, or the lab of its ideal twin, to a place, by the shortest way."""

from mark1.arrays import Floats
from mark1.simulation.batch import BLOCK
from mark1.simulation.lab import Lab
from mark1.simulation.logbook import Logbook
from mark1.simulation.setup import Setup
from mark1.simulation.state import Place, Snapshot


def place_of(snapshot: Snapshot) -> Place:
    return snapshot.progress.step, snapshot.progress.trial


def lab_at(place: Place, setup: Setup, start: Snapshot, lab: Lab | None) -> Lab:
    """A lab halted at a place: the one given if that is on its way and near, or else a new one from `start`."""
    near = min(place_of(start), (place[0], place[1] - BLOCK))
    if not (lab and lab.setup is setup and lab.between_trials and near <= lab.place <= place):
        lab = Lab(setup, start)
    lab.bench.listener = None
    lab.logbook = Logbook(lab.bench.machine, lab.progress)  # nobody reads its rows, so they must not pile up
    lab.advance(place)
    return lab


def weights_of(lab: Lab) -> Floats:
    return lab.bench.machine.shafts.position(lab.bench.now)


def run_until(lab: Lab, tick: float) -> None:
    """Let everything up to a time happen, unless the lab halts first."""
    while not lab.between_trials and lab.bench.env.peek() <= tick:
        lab.bench.env.step()
