"""What one tab may ask for. It stands behind the tab's proxy, so nothing that a page does gets past it."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from crawler.engine.rendering.resources import Resource, Resources
from crawler.engine.rendering.shown import Lack
from crawler.engine.requester import Unfetched
from crawler.web.analytics import is_analytics
from crawler.web.browser.loopback_proxy import Streams
from crawler.web.client import Reply, as_chunks
from crawler.web.errors import Failure, WebError
from crawler.web.heads import Headers
from crawler.web.urls import identity_of_resolved, origin_of

MAX_REQUESTS = 500  # for one page
MAX_REQUESTS_TO_ONE_PATH = 50
_REFUSED = Resource(403, [], b"")
_NO_CONTENT = Resource(204, [], b"")  # A browser then stays where it is.
_FORM_TYPES = ("application/x-www-form-urlencoded", "multipart/form-data")
_PREFETCH_HEADERS = frozenset({"sec-purpose", "purpose", "next-router-prefetch", "ping-to"})
_UNNEEDED_TYPES = ("image/", "text/event-stream")


@dataclass
class Visit:
    """The requests of one page, while it is being shown. Each wait for a host's turn puts off its `time_limit`."""

    url: str
    document: Resource | None  # until the browser has asked for it
    time_limit: asyncio.Timeout
    is_in_menus: bool = False
    lacks: list[Lack] = field(default_factory=list)
    origins: set[str] = field(default_factory=set)
    asked: Counter[str] = field(default_factory=Counter)  # these two count by the address without its query
    under_way: Counter[str] = field(default_factory=Counter)
    error: Exception | None = None  # one that must end the crawl


class Traffic:
    """Answers a tab's requests while it has a `visit`, and refuses all of them otherwise."""

    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self.visit: Visit | None = None

    @asynccontextmanager
    async def request(self, method: str, url: str, headers: Headers, body: bytes) -> AsyncIterator[Reply]:
        """Give the reply to one request of the browser's."""
        visit = self.visit
        answer = _REFUSED
        if visit is not None:
            try:
                answer = await self._answer(visit, method, url, headers, body)
            except Exception as error:  # Such as a full disk. The proxy would take it for one request's failure.
                visit.error = error
        length = ("content-length", str(len(answer.body)))
        yield Reply(answer.status, [*answer.headers, length], as_chunks(answer.body))

    async def connect(self, url: str) -> Streams:
        """Refuse a WebSocket, whose messages could be held to no delay."""
        reason = "a crawl opens no WebSocket"
        if self.visit is not None:
            self.visit.origins.add(origin_of(url))
            self.visit.lacks.append(Lack(url, reason, is_routine=True))
        raise WebError(Failure.NO_CONNECTION, reason)

    async def _answer(self, visit: Visit, method: str, url: str, headers: Headers, body: bytes) -> Resource:
        named = dict(headers)
        if "upgrade-insecure-requests" in named:  # Only a request for a document has it.
            return _document(visit, url)
        if _is_browsers_own(url, named):
            return _REFUSED
        visit.origins.add(origin_of(url))
        accepted = named.get("accept", "")
        if is_analytics(url) or accepted.startswith(_UNNEEDED_TYPES) or not _PREFETCH_HEADERS.isdisjoint(named):
            return _REFUSED
        if _may_change_something(visit, method, named):
            visit.lacks.append(Lack(url, "a crawl submits nothing", is_routine=True))
            return _REFUSED
        answer = await self._fetch(visit, method, url, headers, body)
        if isinstance(answer, Resource):
            return answer
        is_report = method == "POST" and b"query" not in body
        visit.lacks.append(Lack(url, answer.reason, is_routine=is_report or accepted.startswith("text/css")))
        return _REFUSED

    async def _fetch(self, visit: Visit, method: str, url: str, headers: Headers, body: bytes) -> Resource | Lack:
        path = url.partition("?")[0]
        if path in self._resources.endless:
            return Lack(url, "it never answered")
        if visit.asked[path] >= MAX_REQUESTS_TO_ONE_PATH or visit.asked.total() >= MAX_REQUESTS:
            return Lack(url, "the page asked for too much")
        visit.asked[path] += 1
        visit.under_way[path] += 1
        try:
            answer = await self._resources.get(method, url, headers, body)
        finally:
            visit.under_way[path] -= 1
        if isinstance(answer, Unfetched):
            return Lack(url, answer.reason)
        deadline = visit.time_limit.when()
        if self.visit is visit and deadline and not visit.time_limit.expired():
            visit.time_limit.reschedule(deadline + answer.waited)
        return answer


def _document(visit: Visit, url: str) -> Resource:
    """The page itself was fetched already. Frames and other pages are left to the crawl, as links."""
    document = visit.document
    if document is None or identity_of_resolved(url) != identity_of_resolved(visit.url.partition("#")[0]):
        return _NO_CONTENT
    visit.document = None
    return document


def _is_browsers_own(url: str, headers: dict[str, str]) -> bool:
    """Such as its questions to Google about a page's forms. No page's request to a secure address lacks a site."""
    return url.startswith("https:") and headers.get("sec-fetch-site", "none") == "none"


def _may_change_something(visit: Visit, method: str, headers: dict[str, str]) -> bool:
    """Many pages read their data by POST as they load, so that alone is let through, unless it is a form's."""
    if method in ("GET", "HEAD", "OPTIONS"):
        return False
    return method != "POST" or visit.is_in_menus or headers.get("content-type", "").startswith(_FORM_TYPES)
