"""`machine: {from: RUN}`: a scenario that goes on with the machine that an earlier run left."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from mark1.cards import listing
from mark1.cards.file_cache import FileCache
from mark1.errors import InputError, blaming, quoted
from mark1.reporter import Reporter
from mark1.results import storage
from mark1.results.record import Record, grouped
from mark1.scenario.document import Document
from mark1.scenario.experiment import Experiment
from mark1.scenario.machine import Machine
from mark1.scenario.parameters import parameters
from mark1.scenario.plan import plan
from mark1.scenario.reader import read
from mark1.simulation.setup import Setup


def setup_of(document: Document, stored: Record[Experiment] | None, progress: Reporter) -> Setup:
    """Get ready to run a document, which may be a `stored` run's scenario with changes."""
    if stored:
        Setup.again(stored)  # which refuses a run that points at this computer's files
    scenario, file_cache = read(document), FileCache(stored.group("cards") if stored else None, progress)
    assert isinstance(scenario, Experiment)
    if not scenario.machine.from_:
        return Setup.of(scenario, file_cache)
    if stored and stored.scenario.machine.from_ == scenario.machine.from_:  # the machine as it came is in this run
        _check_structure(stored.scenario.machine, scenario.machine)
        return Setup.of(scenario, file_cache, _rewound(stored))
    scenario, earlier = continued(scenario, document.get("machine"))
    return Setup.of(scenario, file_cache, earlier)


def _rewound(run: Record[Experiment]) -> Record[Experiment]:
    """A run as if it had ended before its first step."""
    arrays = run.arrays | grouped("last", run.group("first")) | {"weights": run.arrays["weights"][:1]}
    details = run.details | {"last": run.details["first"]}
    return replace(run, summary=run.summary | {"steps": []}, arrays=arrays, details=details)


def continued(scenario: Experiment, typed: dict[str, Any]) -> tuple[Experiment, Record[Experiment]]:
    """The scenario with the stored machine's last settings under those `typed` for it, and the earlier run."""
    assert scenario.machine.from_
    with blaming(("machine", "from")):
        earlier: Record[Any] = storage.load(listing.locate(Path(scenario.relative_to), scenario.machine.from_))
        if not isinstance(earlier.scenario, Experiment):
            raise InputError(f"{quoted(scenario.machine.from_)} is a run of a textbook model, not of the Mark I.")
    steps_done = len(earlier.summary["steps"])
    stored = plan(earlier.scenario)[steps_done - 1].conditions.machine if steps_done else earlier.scenario.machine
    own = Machine.model_validate({key: value for key, value in typed.items() if key.lower() != "preset"})
    devices = ("retina", "association", "potentiometers", "response")
    merged = {device: getattr(stored, device).updated(getattr(own, device)) for device in devices}
    machine = stored.updated(scenario.machine).model_copy(update=merged)
    _check_structure(stored, machine)
    return scenario.model_copy(update={"machine": machine}), earlier


def _check_structure(stored: Machine, machine: Machine) -> None:
    for before, now in zip(parameters(stored), parameters(machine), strict=True):
        if now.structural and now.key != ("from",) and now.value != before.value:
            message = f"is built into the stored machine, which has {quoted(before.value)}. Remove it."
            raise InputError(message, ("machine", *now.key))
