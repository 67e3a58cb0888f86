"""Chosen trials of a run played again, and looked at between their events as well as at them."""

from dataclasses import dataclass, field, replace

import numpy as np

from mark1.simulation.events import Event, Instant
from mark1.simulation.lab import Lab
from mark1.simulation.setup import Setup
from mark1.simulation.state import Place


@dataclass
class TrialTrace:
    events: list[Event] = field(default_factory=list)
    instants: list[Instant] = field(default_factory=list)
    gains: list[float] = field(default_factory=list)  # at each instant, the signal of a photocell in full light


class TrialTracer:
    """It only goes forward, and skips ahead to each trial that is asked for."""

    def __init__(self, setup: Setup) -> None:
        self.lab = Lab(replace(setup, scenario=setup.scenario.unwatched()))

    def trial(self, place: Place, moments: int) -> TrialTrace:
        """One trial, with so many instants from each event to the next."""
        lab, bench, seen = self.lab, self.lab.bench, TrialTrace()

        def look(now: int) -> None:
            seen.instants.append(instant := bench.instant(now))
            seen.gains.append(0.0 if instant.light is None else bench.machine.photocells.gain(now))

        lab.advance(place)
        bench.listener = seen.events.append
        lab.head_for((place[0], place[1] + 1))
        while not lab.between_trials:
            if (following := int(bench.env.peek())) > bench.now:
                for now in np.linspace(bench.now, following, moments).round().tolist():
                    look(int(now))
            bench.env.step()
        look(bench.now)
        bench.listener = None
        seen.events = [event for event in seen.events if event.kind != "step"]
        return seen
