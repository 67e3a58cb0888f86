"""The panel's Why?: the trials of `mark1.why`, a few in each frame, and the machines that they lead to."""

import time
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field

from mark1.api.entry import prepare
from mark1.console.panel import Data, action
from mark1.console.source import Source
from mark1.errors import InputError
from mark1.threads import one_thread
from mark1.wording import capitalised

if TYPE_CHECKING:
    from mark1.studies.why.change import Change
    from mark1.studies.why.explanation import Explanation
    from mark1.studies.why.outcomes import Outcome

WORK_S = 0.03  # of trying in one frame
BUTTONS = 3


class Asking:
    """Why a scenario came out as it did, up to one of its steps."""

    def __init__(self, scenario: Data, step: int) -> None:
        from mark1.studies.why.entry import inquiry  # here, so that the page starts without the studies

        self.scenario, self.step = scenario, step
        self.shown: Data = {"doing": "Starting", "done": 0, "answer": "", "changes": []}  # as the page takes it
        self.best: list[Outcome] = []
        self._work = inquiry(scenario, progress=self._report, up_to=step)

    def _report(self, doing: str, done: int, total: int) -> None:
        self.shown = self.shown | {"doing": capitalised(doing), "done": done / max(1, total)}

    def tick(self) -> bool:
        """Work for a moment, and say whether there is more to do."""
        deadline = time.monotonic() + WORK_S
        try:
            with one_thread():
                while not self.shown["answer"] and time.monotonic() < deadline:
                    if found := next(self._work):
                        self._show(found)
        except InputError as error:
            self.shown = self.shown | {"answer": capitalised(str(error))}
        return not self.shown["answer"]

    def _show(self, found: "Explanation") -> None:
        """The buttons say what the answer would, so where there are any, a few words lead up to them."""
        self.best = [each for each in found.outcomes if each.matters][:BUTTONS]
        answer = found.answer
        if self.best:
            where, before = capitalised(found.question.where), found.in_words(found.before)
            answer = f"{where} it is {before} right. Press a change to try it."
        answer = f"These are averages over {len(found.plan.seeds)} machines like it, each wired at random. {answer}"
        changes = [f"{_label(each.change)}: {found.in_words(each.result)}" for each in self.best]
        self.shown = self.shown | {"answer": answer, "changes": changes}


def _label(change: "Change") -> str:
    return capitalised(change.words) + " (our assumption)" * (change.assumed and not change.is_remedy)


@action
def open_change(session: Any, number: Annotated[int, Field(ge=0)]) -> None:
    """Open the machine with one of the changes that Why? found."""
    asking: Asking | None = getattr(session.panel, "asking", None)
    if not asking or number >= len(asking.best):
        raise InputError("That change is no longer on offer. Press Why? again.")
    change, name = asking.best[number].change, session.panel.name
    title = f"{asking.scenario['title'] or name}, {change.words}"
    setup = prepare(asking.scenario, None, change.settings | {"title": title})
    session.open(replace(setup, name=name), Source(listed_as=session.source.origin))
    session.panel.say(f"This is the machine {change.words}. Press Play to run it.")


ASKING = {"open_change": open_change}
