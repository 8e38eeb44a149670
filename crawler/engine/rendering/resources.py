"""Fetching what pages ask for, through Scrapy's downloader, and once only where that is safe."""

import asyncio
from collections import OrderedDict
from collections.abc import Hashable
from typing import Generic, NamedTuple, TypeVar

from scrapy.http import Response

from crawler.engine.requester import Requester, Unfetched
from crawler.engine.responses import header_pairs, media_type
from crawler.spec import CrawlSpec
from crawler.store import State
from crawler.web.heads import Headers, is_passing, is_success

Value = TypeVar("Value")

_MAX_KEPT_BYTES = 64 * 2**20
_BYTES_PER_ENTRY = 1000
_CODE_TYPES = ("javascript", "ecmascript", "text/css", "wasm")
# The crawl speaks under its own name, and wants whole answers.
_NOT_SENT = ("user-agent", "sec-ch-", "accept-encoding", "if-", "range")
_NOT_RETURNED = ("content-length", "cache-control", "pragma", "expires", "etag", "last-modified", "vary", "link")


class Recent(Generic[Value]):
    """Keeps the values that were used last, up to a number of bytes."""

    def __init__(self, max_bytes: int) -> None:
        self._room = max_bytes
        self._values: OrderedDict[Hashable, tuple[Value, int]] = OrderedDict()

    def get(self, key: Hashable) -> Value | None:
        """Return the value that is kept under this key, or None."""
        if key not in self._values:
            return None
        self._values.move_to_end(key)
        value, _ = self._values[key]
        return value

    def put(self, key: Hashable, value: Value, size: int) -> None:
        """Keep a value of so many bytes, and drop the oldest to make room."""
        if key in self._values:
            return
        self._values[key] = (value, size + _BYTES_PER_ENTRY)
        self._room -= size + _BYTES_PER_ENTRY
        while self._room < 0:
            _, (_, freed) = self._values.popitem(last=False)
            self._room += freed


class Resource(NamedTuple):
    """An answer for the browser. `waited` is the seconds that its request was held back for the host's sake."""

    status: int
    headers: Headers
    body: bytes
    waited: float = 0.0


def headers_for_browser(response: Response) -> Headers:
    """Return a response's headers, but for those on its length and on caching."""
    return [(name, value) for name, value in header_pairs(response.headers) if name not in _NOT_RETURNED]


class Resources:
    """Serves all tabs of a crawl. `endless` holds the addresses, without a query, that were waited for in vain."""

    def __init__(self, requester: Requester, spec: CrawlSpec) -> None:
        self._requester = requester
        self._spec = spec
        self._kept = Recent[Resource](_MAX_KEPT_BYTES)
        self._fetches: set[asyncio.Task[Resource | Unfetched]] = set()
        self.endless: set[str] = set()

    async def get(self, method: str, url: str, headers: Headers, body: bytes) -> Resource | Unfetched:
        """Return the answer to a browser's request, or why there is none."""
        if url in self._spec.scope and self._spec.excludes(url):
            return Unfetched(State.EXCLUDED, "left out by --exclude")
        sent = [(name, value) for name, value in headers if not name.startswith(_NOT_SENT)]
        # Code is the same for every page. Data may depend on anything in the request.
        data_key = (method, url, body, *(header for header in sent if header[0] != "referer"))
        if kept := self._kept.get(url) or self._kept.get(data_key):
            return kept
        # A request that Scrapy has taken must run to its end, or its host's turn would never be given back.
        fetch = asyncio.create_task(self._fetch(method, url, sent, body, data_key))
        self._fetches.add(fetch)
        fetch.add_done_callback(self._fetches.discard)
        return await asyncio.shield(fetch)

    def close(self) -> None:
        """Give up the requests that are still under way."""
        for fetch in self._fetches:
            fetch.cancel()

    async def _fetch(
        self, method: str, url: str, headers: Headers, body: bytes, data_key: Hashable
    ) -> Resource | Unfetched:
        meta = {"resource": True, "first_bytes": self._spec.max_bytes}
        encoded = [(name, value.encode("utf-8", "surrogateescape")) for name, value in headers]
        try:
            response = await self._requester.send(url, meta, method=method, headers=encoded, body=body)
        except Unfetched as failure:
            return failure
        if is_passing(response.status):
            return Unfetched(State.FAILED, f"HTTP {response.status}")
        if len(response.body) > self._spec.max_bytes:
            return Unfetched(State.OVERSIZE, f"larger than {self._spec.max_megabytes:g} MB")
        resource = Resource(response.status, headers_for_browser(response), response.body)
        is_code = any(kind in media_type(response) for kind in _CODE_TYPES)
        if is_code and method == "GET" and is_success(response.status):
            # The browser then keeps it too, compiled.
            resource.headers.append(("cache-control", "max-age=86400, immutable"))
            without_cookies = [header for header in resource.headers if header[0] != "set-cookie"]
            self._kept.put(url, resource._replace(headers=without_cookies), len(resource.body))
        elif b"Set-Cookie" not in response.headers:
            self._kept.put(data_key, resource, len(resource.body) + len(body))
        return resource._replace(waited=response.meta.get("waited", 0.0))
