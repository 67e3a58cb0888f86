"""A page that is built once, a folder of a lecturer's pictures, and a tab with no browser."""

import json
import os

import pytest

from mark1.api.entry import prepare
from mark1.errors import InputError
from mark1.page import runtime
from mark1.page.build import live_page
from mark1.page.tab import Tab
from mark1.scenario import builtin
from tests.console.conftest import browser, open_panel, serve  # noqa: F401
from tests.readers.drawing import drawn


@pytest.fixture(scope="session")
def pictures(tmp_path_factory):
    """The path of a scenario that names a folder of pictures."""
    folder = tmp_path_factory.mktemp("lecturer")
    for letter in "FO":
        (folder / "private-folder" / letter).mkdir(parents=True)
        for number in range(4):
            picture = drawn(letter, page=(80, 60), pen=0.06 + 0.02 * number)
            picture.save(folder / "private-folder" / letter / f"private-name-{number}.png")
    (folder / "ours.yaml").write_text(
        "title: Ours </script><b>\ncards: {folder: private-folder, hold_out: 25%, vary: {shift: 1}}\n"
        "machine: {association: {units: 64}}\nsteps: [train: {trials: 60}, test: {trials: 20}]\n"
    )
    return folder / "ours.yaml"


@pytest.fixture(scope="session")
def fetched():
    """The runtime, in the user's cache. Where a browser is demanded, so is this."""
    try:
        runtime.fetch()
    except InputError as error:
        if os.environ.get("MARK1_CHROMIUM"):
            raise
        pytest.skip(f"needs the page's runtime: {error}")


@pytest.fixture(scope="session")
def page_file(fetched, pictures, tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "mark1.html"
    path.write_text(live_page({"ours": prepare(pictures)}), encoding="utf-8")
    return path


class Asking(Tab):
    def __init__(self):
        paths = builtin.paths()
        super().__init__(
            json.dumps([[name, name, paths[name].read_text("utf-8"), False] for name in ("tiny", "e-vs-x", "xor-mlp")])
        )

    def ask(self, action, **arguments):
        """Send an action, let it run its course, and give its reply."""
        self.receive(json.dumps({"do": action, **arguments}))
        while self.session.tick(0.25):
            pass
        (reply,) = json.loads(self.update())["replies"]
        if "error" in reply:
            raise InputError(reply["error"])
        return reply["result"]


@pytest.fixture
def new_tab():
    return Asking
