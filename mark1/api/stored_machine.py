"""`machine: {from: RUN}`: a scenario that goes on with the machine that an earlier run left."""

from pathlib import Path
from typing import Any

from mark1.errors import InputError, blaming, quoted
from mark1.results import storage
from mark1.results.record import Record
from mark1.scenario.experiment import Experiment
from mark1.scenario.machine import Machine
from mark1.scenario.parameters import parameters
from mark1.scenario.plan import plan


def continued(scenario: Experiment, typed: dict[str, Any]) -> tuple[Experiment, Record[Experiment]]:
    """The scenario with the stored machine's last settings under those `typed` for it, and the earlier run."""
    assert scenario.machine.from_
    with blaming(("machine", "from")):
        earlier: Record[Any] = storage.load(Path(scenario.relative_to, Path(scenario.machine.from_).expanduser()))
        if not isinstance(earlier.scenario, Experiment):
            raise InputError(f"{quoted(scenario.machine.from_)} is a run of a textbook model, not of the Mark I.")
    steps_done = len(earlier.summary["steps"])
    stored = plan(earlier.scenario)[steps_done - 1].conditions.machine if steps_done else earlier.scenario.machine
    own = Machine.model_validate({key: value for key, value in typed.items() if key.lower() != "preset"})
    devices = ("retina", "association", "potentiometers", "response")
    merged = {device: getattr(stored, device).updated(getattr(own, device)) for device in devices}
    machine = stored.updated(scenario.machine).model_copy(update=merged)
    for before, now in zip(parameters(stored), parameters(machine), strict=True):
        if now.structural and now.key != ("from",) and now.value != before.value:
            message = f"is built into the stored machine, which has {quoted(before.value)}. Remove it."
            raise InputError(message, ("machine", *now.key))
    return scenario.model_copy(update={"machine": machine}), earlier
