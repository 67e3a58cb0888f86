"""What the server refuses. Every request here goes to the console that the test has started."""

import json
import threading

import httpx
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from mark1.console import saving
from mark1.console.server import listen
from mark1.errors import InputError


@pytest.fixture
def own(serve):
    return serve("tiny").rstrip("/")


@pytest.fixture
def http(own):
    with httpx.Client(base_url=own, trust_env=False, timeout=60) as client:
        yield client


def live(own, origin):
    return connect(f"ws{own.removeprefix('http')}/live", origin=origin, proxy=None)


def reply(socket):
    while "replies" not in (update := json.loads(socket.recv(60))):
        pass
    return update["replies"][0]


def test_it_listens_on_this_computer_alone():
    with listen(0) as listener:
        assert listener.getsockname()[0] == "127.0.0.1"


def test_a_port_in_use_is_named():
    with listen(0) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(InputError, match=f"port {port}: another program is using it.*--port 0"):
            listen(port)


def test_a_foreign_host_or_origin_is_refused_and_a_tunnel_is_told_what_to_do(own, http):
    port = own.rpartition(":")[2]
    assert http.get("/").status_code == http.get("/", headers={"Host": f"localhost:{port}"}).status_code == 200
    assert http.get("/", headers={"Host": f"other.example:{port}"}).status_code == 403
    tunnelled = http.get("/", headers={"Host": "localhost:8"})
    assert (tunnelled.status_code, f"ssh -L {port}:127.0.0.1:{port}" in tunnelled.text) == (403, True)
    for origin in ("http://other.example", "null", "http://127.0.0.1:1", None):
        with pytest.raises(InvalidStatus, match="403"), live(own, origin):
            pass


def test_the_panel_answers_while_a_run_is_being_zipped(own, monkeypatch):
    zipped = threading.Event()
    monkeypatch.setattr(saving, "_zipped_run", lambda ready, name: zipped.wait(60) and b"zip")
    with live(own, own) as socket:
        socket.send(json.dumps({"do": "handout", "kind": "run", "id": 1}))
        socket.send(json.dumps({"do": "pause", "id": 2}))
        assert reply(socket)["id"] == 2
        zipped.set()
        assert reply(socket) == {"id": 1, "result": {"name": "tiny-demonstration.zip", "data": "emlw"}}


def test_it_reads_no_file_that_the_page_names(own, http, tmp_path):
    assert {http.get(path).status_code for path in ("/server.py", "/..%2Fserver.py", "/web/main.js")} == {404}
    (tmp_path / "own.yaml").write_text("cards: {letters: AB}\nsteps: [test]")
    with live(own, own) as socket:
        socket.send(json.dumps({"do": "open_scenario", "name": str(tmp_path / "own.yaml")}))
        assert "There is no scenario" in reply(socket)["error"]
        socket.send(json.dumps({"do": "open_text", "text": f"cards: {{folder: '{tmp_path}'}}\nsteps: [test]"}))
        assert "scenario:1: cards.folder" in reply(socket)["error"]
        socket.send(json.dumps({"do": "pick", "kind": "images", "name": "a.png"}))
        assert "malformed" in reply(socket)["error"]
        socket.send(b"\xff\x00")
        assert "no action" in reply(socket)["error"]
