"""The end of an address, after #, that holds a scenario and a moment.

A scenario of the page's own list is named, as in `scenario=e-vs-x&at=0:25`, and the other fields are those of its
panel's note. Any other scenario is carried whole, as `text=`.
"""

import json
import re
from contextlib import suppress
from urllib.parse import parse_qsl, urlencode

from mark1.console.packing import pack, unpack
from mark1.console.panel import Data
from mark1.console.session import Session
from mark1.errors import InputError, quoted

DAMAGED = "This link is cut off or damaged. Copy the whole of it, or ask for the scenario's file."


def to_moment(session: Session) -> str:
    """A link to what a session shows."""
    name, note = session.source.origin, session.panel.note()
    if session.original(name) != session.panel.scenario(whole=True):
        return to_text(session.text())
    fields = {key: json.dumps(value, separators=(",", ":")) for key, value in note.items() if value}
    if "at" in note:
        fields["at"] = "{}:{:.10g}".format(*note["at"])
    return urlencode({"scenario": name} | fields, safe=":,")


def to_text(text: str) -> str:
    """A link that carries a whole scenario, whose note holds the moment."""
    return f"text={pack(text)}"


def follow(session: Session, fragment: str) -> None:
    """Open what a link holds."""
    fields, note = dict(parse_qsl(fragment)), Data()
    seeking = seek(fields.pop("at")) if "at" in fields else None
    if "text" in fields:
        session.open_text(_unpacked(fields["text"]))
    elif "scenario" in fields:
        setup, source = session.listed(fields.pop("scenario"))
        for key, value in fields.items():
            with suppress(ValueError, RecursionError):  # mail programs add fields of their own
                note[key] = json.loads(value)
        at = (seeking["step"], seeking["done"]) if seeking else (0, 0)
        session.open(setup, source.with_note(note | {"at": at, "typed": True}) if note else source)
    if seeking and not note.keys() & {"event", "card"}:  # `at` serves every model, whatever its note calls the moment
        session.obey(seeking)


def seek(at: str) -> Data:
    """The action that goes to a moment, which is written as STEP:TRIALS."""
    if not (match := re.fullmatch(r"(\d{1,9})(?::(\d{1,10}(?:\.\d+)?(?:e-\d+)?))?", at)):
        raise InputError(f"{quoted(at)} is not a moment. Write STEP:TRIALS, as in 0:25.")
    return {"do": "seek", "step": int(match[1]), "done": float(match[2] or 0)}


def _unpacked(packed: str) -> str:
    try:
        return unpack(packed)
    except OverflowError:
        raise InputError("This link's scenario is past the limit of 1 MB.") from None
    except ValueError:
        raise InputError(DAMAGED) from None
