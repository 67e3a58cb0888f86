"""What the server refuses. Every request here goes to the console that the test has started."""

import json

import httpx
import pytest
from websockets.exceptions import ConnectionClosedError, InvalidStatus
from websockets.sync.client import connect

from mark1.console.server import MESSAGE_BYTES, PICTURE_BYTES, listen


@pytest.fixture
def own(shared_console):
    return shared_console.address.rstrip("/")


@pytest.fixture
def http(own):
    with httpx.Client(base_url=own, trust_env=False, timeout=60) as client:
        yield client


def live(own, origin):
    return connect(f"ws{own.removeprefix('http')}/live", origin=origin, proxy=None)


def until(socket, key):
    while key not in (update := json.loads(socket.recv(60))):
        pass
    return update


def test_it_listens_on_this_computer_alone():
    with listen(0) as listener:
        assert listener.getsockname()[0] == "127.0.0.1"


def test_a_port_in_use_is_named(command):
    with listen(0) as taken:
        port = taken.getsockname()[1]
        message = command("console", "--port", port, "--no-browser", status=2).stderr
    assert f"cannot listen on port {port}" in message
    assert "--port 0" in message


def test_a_textbook_model_has_no_panel(command):
    assert "no front panel" in command("console", "xor-mlp", "--port", 0, "--no-browser", status=2).stderr


def test_a_foreign_host_or_origin_is_refused(own, http):
    port = own.rpartition(":")[2]
    assert http.get("/").status_code == http.get("/", headers={"Host": f"localhost:{port}"}).status_code == 200
    assert http.post("/handout/scenario", headers={"Origin": own}).status_code == 200
    assert http.get("/", headers={"Host": f"other.example:{port}"}).status_code == 403
    for origin in ("http://other.example", "null", "http://127.0.0.1:1", None):
        assert http.post("/handout/scenario", headers={"Origin": origin} if origin else {}).status_code == 403
        with pytest.raises(InvalidStatus, match="403"), live(own, origin):
            pass


def test_it_reads_no_file_that_the_page_names(own, http, tmp_path):
    assert http.get("/main.js").status_code == 200
    assert {http.get(path).status_code for path in ("/server.py", "/..%2Fserver.py", "/%2E%2E/server.py")} == {404}
    (tmp_path / "own.yaml").write_text("cards: {letters: AB}\nsteps: [test]")
    with live(own, own) as socket:
        socket.send(json.dumps({"do": "open_scenario", "name": str(tmp_path / "own.yaml")}))
        assert "There is no scenario" in until(socket, "notice")["notice"]
        socket.send(json.dumps({"do": "pick", "kind": "images", "name": "a.png"}))
        assert "malformed" in until(socket, "notice")["notice"]


MALFORMED = [
    "",
    "[]",
    "{",
    "[" * 100_000,
    b"\xff\x00",
    '{"do": "explode"}',
    '{"do": ["play"]}',
    '{"do": "\\ud800"}',
    '{"do": "play", "desk": 1}',
    '{"do": "play", "\\ud800": 1}',
    '{"do": "seek"}',
    '{"do": "seek", "step": -1, "done": 0}',
    '{"do": "seek", "step": 0, "done": NaN}',
    '{"do": "speed", "number": 99}',
    '{"do": "draw", "cells": [9]}',
    '{"do": "draw", "cells": "all"}',
    '{"do": "press", "number": 2}',
    '{"do": "specimen", "number": 2}',
    '{"do": "harm", "kind": "dead-unit", "dial": 4}',
    '{"do": "pick", "kind": "letter", "name": "two"}',
    '{"do": "pick", "kind": "letter", "name": "\\u732b"}',
    '{"do": "deed", "name": "burn"}',
    '{"do": "blank", "classes": ["a", "a"]}',
    '{"do": "blank", "classes": ["a", "\\ud800"]}',
]


def test_malformed_and_oversized_messages_do_not_lose_the_machine(own, http):
    with live(own, own) as socket:
        socket.send(json.dumps({"do": "seek", "step": 0, "done": 2, "id": 1}))
        before = until(socket, "answered")["frame"]
        assert before["time"] == 7
        for message in MALFORMED:
            socket.send(message)
            assert until(socket, "notice")["frame"] == before, message
        with pytest.raises(ConnectionClosedError):
            socket.send(" " * (MESSAGE_BYTES + 1))
            until(socket, "notice")
    assert http.post("/picture", content=b"not a picture", headers={"Origin": own}).status_code == 422
    assert http.post("/picture", content=bytes(PICTURE_BYTES + 1), headers={"Origin": own}).status_code == 413
    with live(own, own) as socket:
        assert until(socket, "layout")["frame"] == before
