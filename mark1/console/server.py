"""The web server. It listens on this computer alone, and obeys only the page that it served itself."""

import asyncio
import json
import os
import socket
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager, suppress
from functools import partial
from typing import Any
from urllib.parse import quote

import uvicorn
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocket, WebSocketDisconnect

from mark1.console import actions, handouts
from mark1.console.desk import Desk
from mark1.console.replay import PAGE
from mark1.console.station import Station, Watcher
from mark1.errors import InputError

ADDRESS = "127.0.0.1"
MESSAGE_BYTES = 200_000
PICTURE_BYTES = 40_000_000
MEDIA = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
PAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'; form-action 'none'",
    "Cache-Control": "no-store",
}


def listen(port: int) -> socket.socket:
    """Take a port, or with 0, any free one."""
    try:
        return socket.create_server((ADDRESS, port))
    except OSError as error:
        cause = os.strerror(error.errno).lower() if error.errno else str(error)
        hint = "If another console is running, use that one or stop it. Or give another port, or --port 0 for any."
        raise InputError(f"cannot listen on port {port}: {cause}. {hint}") from None


def serve(desk: Desk, listener: socket.socket) -> None:
    """Serve until Ctrl-C."""
    config = uvicorn.Config(
        application(Station(desk), listener.getsockname()[1]),
        log_level="warning",
        ws_max_size=MESSAGE_BYTES,
        ws_per_message_deflate=False,
        proxy_headers=False,
        timeout_graceful_shutdown=1,
    )
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


def guard(app: ASGIApp, port: int) -> ASGIApp:
    """Refuse another site's page, and a name that has been pointed at this address."""
    hosts = {f"{name}:{port}".removesuffix(":80") for name in (ADDRESS, "localhost")}

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "lifespan":
            headers = Headers(scope=scope)
            own = f"http://{headers.get('host')}"
            origin = headers.get("origin", own if scope.get("method") in ("GET", "HEAD") else None)
            if headers.get("host") not in hosts or origin != own:
                if scope["type"] == "websocket":
                    return await WebSocket(scope, receive, send).close()
                return await PlainTextResponse("Only the console's own page may do that.", 403)(scope, receive, send)
        return await app(scope, receive, send)

    return guarded


def application(station: Station, port: int) -> Starlette:
    files = {file.name: file for file in PAGE.iterdir() if file.suffix in MEDIA}

    async def page(request: Request) -> Response:
        if not (file := files.get(request.path_params.get("name", "index.html"))):
            return PlainTextResponse("There is no such page.", 404)
        return Response(file.read_bytes(), headers=PAGE_HEADERS, media_type=MEDIA[file.suffix])

    async def scenarios(request: Request) -> Response:
        return JSONResponse(await asyncio.to_thread(lambda: station.desk.shelf.titles))

    async def picture(request: Request) -> Response:
        data = bytearray()
        async for chunk in request.stream():
            data += chunk
            if len(data) > PICTURE_BYTES:
                return PlainTextResponse("That picture is past the limit of 40 MB.", 413)
        await station.work(partial(actions.show_picture, data=bytes(data)))
        return Response(status_code=204)

    async def handout(request: Request) -> Response:
        if request.path_params["kind"] not in handouts.HANDOUTS:
            return PlainTextResponse("There is no such handout.", 404)
        suffix, make = handouts.HANDOUTS[request.path_params["kind"]]
        script = await station.work(Desk.demonstration)
        return Response(await asyncio.to_thread(make, script), headers={"Name": quote(handouts.stem(script) + suffix)})

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        async with asyncio.TaskGroup() as tasks:
            driving = tasks.create_task(station.drive())
            yield
            driving.cancel()

    routes = [
        Route("/", page),
        Route("/scenarios", scenarios),
        Route("/picture", picture, methods=["POST"]),
        Route("/handout/{kind}", handout, methods=["POST"]),
        WebSocketRoute("/live", partial(_live, station)),
        Route("/{name}", page),
    ]
    refusals: dict[Any, Any] = {InputError: lambda request, error: PlainTextResponse(str(error), 422)}
    return Starlette(
        routes=routes, middleware=[Middleware(guard, port)], exception_handlers=refusals, lifespan=lifespan
    )


async def _live(station: Station, page: WebSocket) -> None:
    """Send a page its updates and obey its actions, until it closes."""
    watcher = Watcher()

    async def send_updates() -> None:
        with suppress(WebSocketDisconnect, RuntimeError):  # the page has gone
            async with aclosing(station.updates(watcher)) as updates:
                async for update in updates:
                    await page.send_json(update)

    await page.accept()
    sending = asyncio.create_task(send_updates())
    try:
        while (received := await page.receive())["type"] == "websocket.receive":
            message = _parsed(received.get("text"))
            try:
                await station.work(partial(actions.obey, message=message))
            except InputError as error:
                watcher.tell(notice=error.message.encode(errors="replace").decode())
            if type(message.get("id")) is int:
                watcher.tell(answered=message["id"])
    finally:
        sending.cancel()


def _parsed(text: str | None) -> dict[str, Any]:
    """Whatever is not a JSON object is a message that asks for nothing known."""
    with suppress(ValueError, RecursionError):
        if isinstance(message := json.loads(text or ""), dict):
            return message
    return {}
