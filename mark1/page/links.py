"""The end of an address, after #, that holds a scenario and a moment.

A scenario of the page's own list is named, as in `scenario=e-vs-x&at=0:25`. Any other is carried whole, as `text=`.
"""

import base64
import re
import zlib
from urllib.parse import parse_qsl, urlencode

from mark1.console.panel import Data, Position
from mark1.errors import InputError, quoted
from mark1.scenario import limits

DAMAGED = "This link is cut off or damaged. Copy the whole of it, or ask for the scenario's file."


def to_scenario(name: str, position: Position) -> str:
    step, done = position
    return urlencode({"scenario": name, "at": f"{step}:{done:.10g}"}, safe=":")


def to_text(text: str) -> str:
    """The moment is in the text's own note."""
    return "text=" + base64.urlsafe_b64encode(zlib.compress(text.encode(), 9)).decode().rstrip("=")


def actions(fragment: str) -> list[Data]:
    """The session's actions that open a link."""
    fields, found = dict(parse_qsl(fragment)), list[Data]()
    if "text" in fields:
        found.append({"do": "open_text", "text": _unpacked(fields["text"])})
    elif "scenario" in fields:
        found.append({"do": "open_scenario", "name": fields["scenario"]})
    if at := fields.get("at"):
        if not (match := re.fullmatch(r"(\d{1,9})(?::(\d{1,10}(?:\.\d+)?(?:e-\d+)?))?", at)):
            raise InputError(f"{quoted(at)} in this link is not a moment. Write STEP:TRIALS, as in at=0:25.")
        found.append({"do": "seek", "step": int(match[1]), "done": float(match[2] or 0)})
    return found


def _unpacked(packed: str) -> str:
    unpacker = zlib.decompressobj()
    try:
        data = unpacker.decompress(base64.urlsafe_b64decode(packed + "=="), limits.FILE_BYTES + 1)
    except (ValueError, zlib.error):
        raise InputError(DAMAGED) from None
    if len(data) > limits.FILE_BYTES:
        raise InputError("This link's scenario is past the limit of 1 MB.")
    if not unpacker.eof:
        raise InputError(DAMAGED)
    return data.decode(errors="replace")
