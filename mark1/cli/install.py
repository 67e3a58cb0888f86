"""`mark1 install`. It runs mark1's own pip, so it works alike whether pip, pipx or uv installed mark1."""

import json
import subprocess
import sys
import tomllib
from importlib.metadata import distribution, requires
from pathlib import Path
from typing import Annotated

import typer

from mark1.errors import InputError, check_known

EXTRAS = {
    "page": "the console as one HTML file",
    "powerpoint": "lectures as PowerPoint files",
    "notebook": "the panel in a notebook",
    "heic": "HEIC photographs",
    "sklearn": "the scikit-learn classifier",
    "cluster": "sweeps on a Dask cluster",
}


def install(extras: Annotated[list[str], typer.Argument(metavar="EXTRA", help="Any of those above.")]) -> None:
    for extra in extras:
        check_known("extra", extra, EXTRAS)
    # The libraries are named one by one. Asking pip for mark1[extra] could fetch some other project called mark1.
    listed = (line.partition(";") for line in requires("mark1") or ())
    wanted = [library for library, _, marker in listed if any(f"extra == '{extra}'" in marker for extra in extras)]
    if subprocess.run([sys.executable, "-m", "pip", "install", *wanted]).returncode:
        raise InputError(f"pip could not install {', '.join(wanted)}. Its own message is above.")
    if command := _uv_command(extras):
        print(f"They work now, but `uv tool upgrade` would drop them. To keep them, run:\n{command}")


def _uv_command(extras: list[str]) -> str:
    """If `uv tool` installed mark1: the command that adds extras to those on its receipt, which it then keeps."""
    receipt, origin = Path(sys.prefix, "uv-receipt.toml"), distribution("mark1").read_text("direct_url.json")
    if not (receipt.is_file() and origin):
        return ""
    own = tomllib.loads(receipt.read_text("utf-8"))["tool"]["requirements"][0]
    source = json.loads(origin)
    address = source["url"]
    if git := source.get("vcs_info"):
        address = "@".join(filter(None, [f"git+{address}", git.get("requested_revision")]))
    wanted = ",".join(sorted({*own.get("extras", ()), *extras}))
    return f'uv tool install {"--editable " * ("editable" in own)}"mark1[{wanted}] @ {address}"'


install.__doc__ = "Install the libraries that an optional feature needs.\n\n\b\n" + "\n".join(
    f"{extra:<12}{purpose}" for extra, purpose in EXTRAS.items()
)
