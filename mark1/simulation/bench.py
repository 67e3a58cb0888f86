"""The bench: all that a task is given to work with, and how far the work has come."""

from dataclasses import dataclass

from mark1.machine.perceptron import Perceptron
from mark1.simulation.apparatus import Apparatus
from mark1.simulation.batch import TrialBatch
from mark1.simulation.events import Tell
from mark1.simulation.fast.fast_forward import FastForward
from mark1.simulation.faults import FaultInjector
from mark1.simulation.logbook import Logbook
from mark1.simulation.operator import Operator
from mark1.simulation.rules import Rule
from mark1.simulation.state import Progress


@dataclass
class Bench:
    apparatus: Apparatus
    machine: Perceptron
    operator: Operator
    faults: FaultInjector
    fast_forward: FastForward
    rule: Rule | None  # the user's own
    log: Logbook | None
    tell: Tell

    progress: Progress
    starts: list[int]  # the tick of each step that has begun
    last_score: float | None  # of a test
    trained_size: float  # of the readings, at the end of the last training
    batch: TrialBatch | None = None  # of the step that is under way

    @property
    def now(self) -> int:
        return self.operator.now

    @property
    def begun(self) -> bool:
        """Whether a step is under way."""
        return len(self.starts) > self.progress.step

    @property
    def elapsed(self) -> int:
        """The ticks since that step began."""
        return self.now - self.starts[-1] if self.begun else 0

    @property
    def address(self) -> int:
        """The key of that step's random streams."""
        return self.apparatus.address(self.progress.step)
