"""The web server. It listens on this computer alone, and obeys only the page that it served itself."""

import asyncio
import errno
import secrets
import socket
import time
from collections.abc import AsyncIterator, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any, TypeVar

import uvicorn
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocket, WebSocketDisconnect

from mark1.console.autosave import Autosave
from mark1.console.guide.data import Guide
from mark1.console.html import page_html
from mark1.console.session import Connection, Session
from mark1.errors import InputError

T = TypeVar("T")

ADDRESS = "127.0.0.1"
MESSAGE_BYTES = 54_000_000  # a picture of 40 MB, in base64
FRAME_S = 1 / 60
POLICY = (
    "default-src 'none'; script-src 'nonce-{0}'; style-src 'nonce-{0}'; connect-src ws://{1}; img-src data: blob:; "
    "frame-ancestors 'none'; form-action 'none'; "
    "style-src-attr 'unsafe-inline'"  # a guide's formulas and tables have styles of their own
)


def listen(port: int) -> socket.socket:
    """Take a port, or with 0, any free one."""
    try:
        return socket.create_server((ADDRESS, port))
    except OSError as error:
        busy = "another program is using it. If that is a console, use it or stop it."
        cause = busy if error.errno == errno.EADDRINUSE else f"the system does not allow it (error {error.errno})."
        raise InputError(f"cannot listen on port {port}: {cause} Give another port, or --port 0 for any.") from None


def web_server(session: Session, autosave: Autosave, port: int, guides: Sequence[Guide] = ()) -> uvicorn.Server:
    """A server to `run` on a socket that listens on that port."""
    broadcaster = Broadcaster(session, autosave)

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        async with asyncio.TaskGroup() as tasks:
            driving = tasks.create_task(broadcaster.drive())
            yield
            driving.cancel()

    routes = [Route("/", partial(_page, guides)), WebSocketRoute("/live", broadcaster.attend)]
    config = uvicorn.Config(
        Starlette(routes=routes, middleware=[Middleware(guard, port)], lifespan=lifespan),
        log_level="warning",
        ws_max_size=MESSAGE_BYTES,
        ws_per_message_deflate=False,
        proxy_headers=False,
        timeout_graceful_shutdown=1,
    )
    return uvicorn.Server(config)


def guard(app: ASGIApp, port: int) -> ASGIApp:
    """Refuse another site's page, and a name that has been pointed at this address."""
    hosts = {f"{name}:{port}".removesuffix(":80") for name in (ADDRESS, "localhost")}
    refusal = (
        f"This console answers only its own page, at http://{ADDRESS}:{port}/\n\n"
        f"Through a tunnel, use the same port at both ends: ssh -L {port}:{ADDRESS}:{port} HOST\n"
        "If that port is taken on your computer, start the console with --port and one that is free on both."
    )

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "lifespan":
            headers = Headers(scope=scope)
            own = f"http://{headers.get('host')}"
            origin = headers.get("origin", own if scope.get("method") in ("GET", "HEAD") else None)
            if headers.get("host") not in hosts or origin != own:
                if scope["type"] == "websocket":
                    return await WebSocket(scope, receive, send).close()
                return await PlainTextResponse(refusal, 403)(scope, receive, send)
        return await app(scope, receive, send)

    return guarded


def _page(guides: Sequence[Guide], request: Request) -> Response:
    nonce, html = secrets.token_urlsafe(), page_html(guides=guides)
    for tag in ("<script", "<style"):
        html = html.replace(tag, f'{tag} nonce="{nonce}"')
    policy = POLICY.format(nonce, request.headers["host"])
    return HTMLResponse(html, headers={"Content-Security-Policy": policy, "Cache-Control": "no-store"})


class Broadcaster:
    """Runs the session in one worker thread, and sends each open page what has changed."""

    def __init__(self, session: Session, autosave: Autosave) -> None:
        self.session, self.autosave = session, autosave
        self._thread = ThreadPoolExecutor(1)
        self._saver = ThreadPoolExecutor(1)  # for the files that take long to make
        self._stale: set[asyncio.Event] = set()  # one for each page
        self._asked = asyncio.Event()

    async def drive(self) -> None:
        """Tick the session for as long as it has anything to do."""
        ticked = time.monotonic()
        while True:
            before, ticked = ticked, time.monotonic()
            self._asked.clear()
            busy = await self._work(self.session.tick, ticked - before)
            self._wake_pages()
            if not busy:
                await self._asked.wait()
                ticked = time.monotonic()
            await asyncio.sleep(FRAME_S - (time.monotonic() - ticked))  # the answer to an action goes out first

    async def attend(self, page: WebSocket) -> None:
        """Obey a page's messages and send it updates, until it closes."""
        await page.accept()
        connection, stale = self.session.connect(), asyncio.Event()
        self._stale.add(stale)
        stale.set()
        sending = asyncio.create_task(self._send_updates(page, connection, stale))
        try:
            while (received := await page.receive())["type"] == "websocket.receive":
                if finish := await self._work(self._obey, connection, received.get("text") or ""):
                    asyncio.wrap_future(self._saver.submit(finish)).add_done_callback(lambda _: stale.set())
                self._asked.set()
                self._wake_pages()
        except asyncio.CancelledError:  # Ctrl-C came during a long action
            pass
        finally:
            self._stale.remove(stale)
            sending.cancel()

    def _obey(self, connection: Connection, text: str) -> Callable[[], object] | None:
        """An action is on disk before any page is told that it was done."""
        finish = connection.receive(text)
        self.autosave.keep()
        return finish

    async def _send_updates(self, page: WebSocket, connection: Connection, stale: asyncio.Event) -> None:
        with suppress(WebSocketDisconnect, RuntimeError):  # the page has gone
            while await stale.wait():
                stale.clear()
                while update := await self._work(connection.update):
                    await page.send_text(update)

    def _wake_pages(self) -> None:
        for stale in self._stale:
            stale.set()

    async def _work(self, job: Callable[..., T], *arguments: Any) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._thread, job, *arguments)
