"""The ASGI messages between a label's browser and the pipeline, counted and translated on their way."""

from typing import Any

from crawler.web.heads import Headers, is_success
from crawler.web.media import declared_type, is_download
from studysite.delivery.exchange import Receive, Send
from studysite.delivery.gateway.addresses import Route
from studysite.delivery.gateway.limits import MAX_BODY_BYTES, OverLimit
from studysite.delivery.gateway.passage import Passage
from studysite.delivery.gateway.to_browser import response_head
from studysite.delivery.headers import without

_PAGE_TYPES = ("text/html", "application/xhtml+xml")
_MAX_STATUS = 599  # Some sites answer 999, which neither the server nor a service worker can pass on.
_ALWAYS = (
    (b"x-robots-tag", b"noindex, nofollow, noarchive"),
    (b"origin-agent-cluster", b"?1"),  # No script can then join another label's by setting document.domain.
    (b"cross-origin-resource-policy", b"same-site"),
    (b"allow-csp-from", b"*"),  # Chromium then gives a page the seal that its frame asks for.
    (b"x-dns-prefetch-control", b"off"),
    (b"x-accel-buffering", b"no"),
)


class IsAPage(Exception):
    """A page has come in answer to a request that may have none. Nothing has been sent to the browser."""


def encoded(headers: Headers, encoding: str) -> list[tuple[bytes, bytes]]:
    """Return headers as ASGI has them."""
    return [(name.encode("latin-1"), value.encode(encoding, "surrogateescape")) for name, value in headers]


def with_own_headers(send: Send) -> Send:
    """Return `send`, with the headers that every answer from a label has."""

    async def send_with_headers(message: Any) -> None:
        if message["type"] == "http.response.start":
            message = {**message, "headers": [*message["headers"], *_ALWAYS]}
        await send(message)

    return send_with_headers


def _size(message: Any) -> int:
    return len(message.get("body") or message.get("bytes") or message.get("text") or "")


class Wire:
    """Stands between the server's `receive` and `send` and the pipeline, for one passage."""

    def __init__(self, passage: Passage, receive: Receive, send: Send) -> None:
        self._passage = passage
        self._receive = receive
        self._send = send
        self._received = 0
        self._is_metered = True

    async def receive(self) -> Any:
        """Return the browser's next message. Past a limit, the browser seems to have hung up."""
        message = await self._receive()
        self._received += _size(message)
        self._passage.meter.bytes_left -= _size(message)
        if message["type"] == "http.request" and self._received > MAX_BODY_BYTES:
            return {"type": "http.disconnect"}
        if message["type"] == "websocket.receive" and self._passage.meter.bytes_left < 0:
            return {"type": "websocket.disconnect"}
        return message

    async def send(self, message: Any) -> None:
        """Pass a message on to the browser. Raises IsAPage or OverLimit if it must not get it."""
        if message["type"] == "http.response.start":
            message = self._head(message)
        elif self._is_metered:
            self._passage.meter.count(_size(message))
        await self._send(message)

    def _head(self, message: Any) -> Any:
        headers = [(name.decode("latin-1"), value.decode("latin-1")) for name, value in message["headers"]]
        if is_success(message["status"]) and self._is_forbidden_page(headers):
            raise IsAPage
        # Someone who has used up their bytes is still told so.
        self._is_metered = self._passage.meter.bytes_left > 0
        status, headers = response_head(self._passage, message["status"], headers)
        if status in (204, 304):
            headers = without(headers, ("content-length",))  # Uvicorn would expect a body of that length.
        return {**message, "status": min(status, _MAX_STATUS), "headers": encoded(headers, "latin-1")}

    def _is_forbidden_page(self, headers: Headers) -> bool:
        if declared_type(headers).essence not in _PAGE_TYPES:
            return False
        if not self._passage.is_for_site:
            return True
        # No script runs in a file, so a page that was shown as one would be neither logged nor wholly treated.
        return self._passage.target.route is Route.FILE and not is_download(headers)

    async def carry(self, application: Any, scope: Any) -> None:
        """Have the ASGI application answer the request over this wire. Raises IsAPage."""
        try:
            await application(scope, self.receive, self.send)
        except OverLimit:
            return  # Leaving the response unfinished tells the browser that it broke off.
