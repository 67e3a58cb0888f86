"""A simulator of Rosenblatt's Mark I Perceptron (1960). docs/python.md describes this interface.

The machine itself is in `machine/` and `simulation/`. docs/architecture.md shows how the other packages lie around it.
"""

import importlib
from typing import TYPE_CHECKING, Any

from mark1.version import __version__

if TYPE_CHECKING:
    from mark1.api.entry import load, run
    from mark1.api.run import Interrupted, Run
    from mark1.api.simulator import Simulator
    from mark1.console.notebook import panel as panel
    from mark1.errors import InputError, PartError
    from mark1.studies.sweep.entry import sweep
    from mark1.studies.sweep.stored import load_sweep
    from mark1.studies.sweep.sweep import InterruptedSweep, Sweep
    from mark1.studies.why.entry import why
    from mark1.studies.why.explanation import Explanation

__all__ = [
    "Explanation",
    "InputError",
    "Interrupted",
    "InterruptedSweep",
    "PartError",
    "Run",
    "Simulator",
    "Sweep",
    "__version__",
    "load",
    "load_sweep",
    "run",
    "sweep",
    "why",
]

# Each name is imported when it is first used, so that `mark1 --help` does not wait for NumPy.
_HOMES = {
    "Explanation": "studies.why.explanation",
    "InputError": "errors",
    "Interrupted": "api.run",
    "InterruptedSweep": "studies.sweep.sweep",
    "PartError": "errors",
    "Run": "api.run",
    "Simulator": "api.simulator",
    "Sweep": "studies.sweep.sweep",
    "load": "api.entry",
    "load_sweep": "studies.sweep.stored",
    "panel": "console.notebook",  # not in __all__, since it needs an extra
    "run": "api.entry",
    "sweep": "studies.sweep.entry",
    "why": "studies.why.entry",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'mark1' has no attribute {name!r}")
    return getattr(importlib.import_module(f"mark1.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
