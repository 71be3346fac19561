"""The app's served home: its front end, its requests and a folder's library, for this computer alone.

Each request is worked on in a thread of its own, so that a slow one does not hold up typing.
"""

import os
import socket
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from mimetypes import MimeTypes
from threading import Thread

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from jazzhmm.app.actions import act
from jazzhmm.app.folder import Folder
from jazzhmm.app.guard import HEADERS, LOOPBACK, Guard
from jazzhmm.app.requests import answer
from jazzhmm.app.shell import assets
from jazzhmm.errors import JazzError
from jazzhmm.files import MAX_BYTES, StrPath
from jazzhmm.jit import interpreted

DEFAULT_PORT = 8251
MAX_REQUEST = MAX_BYTES * 3 // 2  # room for the largest file in base64

_GRACE = 2  # seconds for requests to finish at the end

Answerer = Callable[[str, bytes], str]


@contextmanager
def serving(folder: StrPath, port: int | None = None) -> Iterator[str]:
    """Serve in the background, and give the address. With no port it takes the default one, or else any free one."""
    if os.path.exists(folder) and not os.path.isdir(folder):
        raise JazzError(f"{os.fspath(folder)}: not a folder")
    with _listener(port) as listener:
        port = listener.getsockname()[1]
        config = uvicorn.Config(
            _application(Folder(folder), port),
            headers=list(HEADERS.items()),
            lifespan="off",
            ws="none",
            proxy_headers=False,
            log_config=None,
            log_level="error",
        )
        server = uvicorn.Server(config)
        thread = Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield f"http://{LOOPBACK}:{port}/"
        finally:
            server.should_exit = True
            thread.join(_GRACE)


def _listener(port: int | None) -> socket.socket:
    if port is None:
        with suppress(JazzError):
            return _listener(DEFAULT_PORT)
        return _listener(0)
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        reason = str(error.strerror).partition(" (while")[0]  # Python adds the address
        raise JazzError(f"cannot listen on port {port}: {reason}; name another, or 0 for any free one") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or a short reply is held back for 40 ms
    return listener


def _application(folder: Folder, port: int) -> Starlette:
    starter = ThreadPoolExecutor(1)
    started = starter.submit(_start, folder)
    starter.shutdown(wait=False)
    media_types = MimeTypes()  # Python's own table, since Windows's may call a script plain text

    def asset(request: Request) -> Response:
        name, files = request.path_params.get("name", "index.html"), started.result()
        if name not in files:
            raise HTTPException(404)
        return Response(files[name], media_type=media_types.guess_type(name)[0])

    def work(answerer: Answerer, name: str, body: bytes) -> str:
        started.result()
        with interpreted(name != "learn"):  # only a whole library is worth loading numba for
            return answerer(name, body)

    async def post(answerer: Answerer, request: Request) -> Response:
        reply = await run_in_threadpool(work, answerer, request.path_params["name"], await _body(request))
        return Response(reply, media_type="application/json")

    routes = [
        Route("/", asset),
        Route("/{name}", asset),
        Route("/api/{name}", partial(post, answer), methods=["POST"]),
        Route("/library/{name}", partial(post, partial(act, folder)), methods=["POST"]),
    ]
    handlers = {HTTPException: _failure, Exception: _failure}
    return Starlette(routes=routes, middleware=[Middleware(Guard, port)], exception_handlers=handlers)


def _start(folder: Folder) -> dict[str, bytes]:
    """The front end's files. They hold a sheet, so making them loads all that the first keystroke needs."""
    with interpreted():
        return assets("served", folder.identity)


async def _body(request: Request) -> bytes:
    """A request's body, which is refused as soon as it is known to be too large."""
    too_large = HTTPException(413, f"larger than the limit of {MAX_BYTES // 1_000_000} MB")
    if int(request.headers.get("content-length", 0)) > MAX_REQUEST:
        raise too_large
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > MAX_REQUEST:
                raise too_large
    except ClientDisconnect:
        raise HTTPException(400, "the request was cut short") from None
    return bytes(body)


def _failure(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code, error.headers)
    return JSONResponse({"error": "a fault in jazzhmm itself: its terminal has the details"}, 500)
