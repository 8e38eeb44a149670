"""One request from a seat and its response, over ASGI."""

import asyncio
import re
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Mapping
from typing import Any, NamedTuple, Protocol

from crawler.web.heads import Headers
from crawler.web.media import MediaType
from crawler.web.urls import resolve, split
from studysite.browsing.events import SearchQuery
from studysite.browsing.injection import Framing, Injection
from studysite.browsing.tag_editing import TagEdits

AsgiScope = Mapping[str, Any]
Receive = Callable[[], Awaitable[Any]]
Send = Callable[[Any], Awaitable[None]]

_MAX_UNREAD_CHUNKS = 4


class Frame(Framing, Protocol):
    """The frame in which a way in shows a site, if it does not show it in a window at its real address."""

    @property
    def page(self) -> str:
        """The real address of the page that made the request, or "" if that is not known."""

    def tag_edits(self, is_xml: bool) -> TagEdits:
        """Return the changes that a page's markup needs in this frame."""

    @property
    def stands_in_for_files(self) -> bool:
        """Whether `show_file` is to answer this request, if it turns out to be for something other than a page."""

    async def show_file(self, exchange: "Exchange", media: MediaType, is_download: bool, recorder: Injection) -> None:
        """Answer with a page that holds the recorder, and shows or offers the file."""


class Address(NamedTuple):
    """The real address that a request is for."""

    url: str  # as a browser resolves it, for the policy and the log
    wire_url: str  # with the path and the query as they were sent, for the site
    frame: Frame | None = None


def address_at(scheme: str, authority: str, path: str) -> Address | None:
    """Return the address with these parts, or None if they make none. `path` has its query."""
    if not path.startswith("/") or "#" in path or re.search(r"[/\\?#@]", authority):
        return None
    url = resolve(f"{scheme}://{authority}{path}")
    if url is None:
        return None
    return Address(url, wire_url=f"{scheme}://{split(url).host}{path}")


class Exchange:
    """A request, and the means to answer it.

    `address` is what the way in made of it, and gives `url` and `wire_url`. A request that names no address has
    neither, and is only ever refused.
    """

    def __init__(self, scope: AsgiScope, receive: Receive, send: Send, address: Address | None) -> None:
        self.scope = scope
        self.receive = receive
        self.send = send
        self.has_address = address is not None
        self.frame = address.frame if address else None
        if address is not None:
            self.url = address.url
            self.wire_url = address.wire_url
        self.method: str = scope.get("method", "GET")
        self.header_list: Headers = [
            (name.decode("latin-1"), value.decode("utf-8", "surrogateescape")) for name, value in scope["headers"]
        ]
        self.headers = dict(self.header_list)
        self.search: SearchQuery | None = None  # the search whose results this request is for
        self.before_end: asyncio.Future[None] | None = None  # a write to the log, which the response's end waits for
        self.has_started = False
        self._has_ended = False
        self._chunks: asyncio.Queue[bytes | None] = asyncio.Queue(_MAX_UNREAD_CHUNKS)  # None ends the body
        self._body_start = b""  # what `read` has taken from the queue
        self._is_read = False

    @property
    def is_http2(self) -> bool:
        """Whether the request came over HTTP/2."""
        return bool(self.scope["http_version"] == "2")

    @property
    def has_body(self) -> bool:
        """Whether the request has a body, as far as its head tells."""
        if "content-length" in self.headers:
            return self.headers["content-length"] != "0"
        if "transfer-encoding" in self.headers:
            return True
        return self.is_http2 and self.method in ("POST", "PUT", "PATCH")

    async def run(self, handle: Callable[["Exchange"], Awaitable[None]]) -> None:
        """Call `handle` with this exchange, and cancel it if the seat hangs up before the response has ended."""
        handling = asyncio.current_task()
        assert handling is not None
        listening = asyncio.create_task(self._listen(handling))
        try:
            await handle(self)
        except asyncio.CancelledError:
            if not listening.done():
                raise
            handling.uncancel()
        finally:
            self._stop_reading()

    async def _listen(self, handling: asyncio.Task[Any]) -> None:
        """Queue the request's body as it arrives, and then wait for the seat to hang up."""
        while (message := await self.receive())["type"] == "http.request":
            if message["body"] and not self._has_ended:
                await self._chunks.put(message["body"])
            if not message["more_body"] and not self._has_ended:
                await self._chunks.put(None)
        if not self._has_ended:
            handling.cancel()

    def _stop_reading(self) -> None:
        """Discard the rest of the request. Hypercorn stalls unless it is taken off its hands."""
        self._has_ended = True
        while not self._chunks.empty():
            self._chunks.get_nowait()

    async def body(self) -> AsyncIterator[bytes]:
        """Yield the request's whole body in parts, even after `read`."""
        if self._body_start:
            yield self._body_start
        if self._is_read:
            return
        while (chunk := await self._chunks.get()) is not None:
            yield chunk

    async def read(self, max_bytes: int) -> bytes | None:
        """Return the whole body, or None if it is longer than `max_bytes`. It can still be forwarded afterwards."""
        while not self._is_read:
            if len(self._body_start) > max_bytes:
                return None
            chunk = await self._chunks.get()
            if chunk is None:
                self._is_read = True
            else:
                self._body_start += chunk
        return self._body_start

    async def read_start(self, size: int) -> bytes:
        """Return the first so many bytes of the body. It can still be forwarded afterwards."""
        await self.read(size)
        return self._body_start[:size]

    async def start(self, status: int, headers: Iterable[tuple[str, str]]) -> None:
        """Send the response's status and headers."""
        self.has_started = True
        raw = [(name.encode("latin-1"), value.encode("latin-1")) for name, value in headers]
        await self.send({"type": "http.response.start", "status": status, "headers": raw})

    async def write(self, chunk: bytes) -> None:
        """Send a part of the response's body."""
        await self.send({"type": "http.response.body", "body": chunk, "more_body": True})

    async def wait_for_log(self) -> None:
        """Wait until what was logged about this request is stored. The write goes on if the seat hangs up."""
        if self.before_end:
            await asyncio.shield(self.before_end)

    async def end(self, chunk: bytes = b"") -> None:
        """Send this last part of the body, and end the response once the request is in the log."""
        if chunk:
            await self.write(chunk)
        await self.wait_for_log()
        self._stop_reading()
        await self.send({"type": "http.response.body", "body": b""})

    async def reply(
        self, status: int, body: bytes = b"", content_type: str = "text/plain", more: Iterable[tuple[str, str]] = ()
    ) -> None:
        """Send a whole response of navlab's own, which is never cached. `more` gives further headers."""
        own = [("content-type", content_type), ("content-length", str(len(body))), ("cache-control", "no-store")]
        await self.wait_for_log()
        await self.start(status, [*own, *more])
        await self.end(body)
