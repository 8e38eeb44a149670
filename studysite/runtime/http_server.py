"""Serving HTTP/1.1 and WebSockets with Uvicorn, whose compiled parser costs a request far less than Hypercorn's."""

import asyncio
import logging
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Any, cast

import uvicorn
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from studysite.runtime.uploads import Application

BACKLOG = 1024
MAX_HEAD_BYTES = 128 * 1024  # A site's cookies and addresses pass through the gateway.
_KEEP_ALIVE_SECONDS = 75
_STOPPING_SECONDS = 2  # for the requests that are still being answered


class _PairingTransport:
    """A transport that holds a write back for one turn of the loop, in case another follows.

    A response's head and body then leave in one packet, and wake the reverse proxy and the browser only once.
    """

    def __init__(self, transport: asyncio.Transport) -> None:
        self._transport = transport
        self._held = b""

    def __getattr__(self, name: str) -> Any:
        return getattr(self._transport, name)

    def write(self, data: bytes) -> None:
        if self._held:
            self._held += data
            self._flush()
        elif data:
            self._held = data
            asyncio.get_running_loop().call_soon(self._flush)

    def _flush(self) -> None:
        if self._held and not self._transport.is_closing():
            self._transport.write(self._held)
        self._held = b""

    def close(self) -> None:
        self._flush()
        self._transport.close()


class _BoundedProtocol(HttpToolsProtocol):
    """Gives up a connection whose request has too long a head, or that never makes one. Uvicorn would keep both."""

    _head_bytes: int | None = None  # while a head is arriving

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(cast(asyncio.Transport, _PairingTransport(transport)))
        self._silence = asyncio.get_running_loop().call_later(_KEEP_ALIVE_SECONDS, transport.close)

    def connection_lost(self, exc: Exception | None) -> None:
        self._silence.cancel()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        super().data_received(data)
        if self._head_bytes is not None:
            self._head_bytes += len(data)
            if self._head_bytes > MAX_HEAD_BYTES:
                self.send_400_response("The request's headers are too long.")

    def on_message_begin(self) -> None:
        self._head_bytes = 0
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        self._head_bytes = None
        self._silence.cancel()
        super().on_headers_complete()


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Leave the signals to the caller."""
        yield


def _is_fault(record: logging.LogRecord) -> bool:
    """The gateway leaves a response unfinished when the site's breaks off, and stopping cuts event streams short."""
    if record.exc_info:
        return not isinstance(record.exc_info[1], asyncio.CancelledError)
    return not record.getMessage().startswith(("ASGI callable returned without", "Cancel "))


@asynccontextmanager
async def serving(application: Application, listening: socket.socket) -> AsyncIterator[None]:
    """Serve the ASGI application on this socket while the block runs, and then close it."""
    logging.getLogger("uvicorn.error").addFilter(_is_fault)
    config = uvicorn.Config(
        application,
        interface="asgi3",
        http=_BoundedProtocol,
        ws="wsproto",
        lifespan="off",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        backlog=BACKLOG,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=_STOPPING_SECONDS,
    )
    server = _Server(config)
    running = asyncio.create_task(server.serve([listening]))
    try:
        yield
    finally:
        server.should_exit = True
        await running
