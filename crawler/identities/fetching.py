"""Fetching documents politely, under the address guard and within limits. Only this module reaches the network."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from crawler import environment, robots
from crawler.identities.addresses import host_of, without_fragment
from crawler.identities.formats.documents import Document
from crawler.identities.start import Start
from crawler.robots import Robots
from crawler.web.client import Client, read_past, timed_out
from crawler.web.codings import decoded
from crawler.web.errors import Failure, WebError
from crawler.web.heads import REDIRECT_STATUSES, is_passing, is_success
from crawler.web.media import MediaType, declared_type
from crawler.web.scope import Scope
from crawler.web.urls import origin_of, resolve

DELAY_SECONDS = 1.0
MAX_CRAWL_DELAY_SECONDS = 30
MAX_MEGABYTES = 4
MAX_REDIRECTS = 5
TIMEOUT_SECONDS = 20.0
_MAX_AT_ONCE = 8
_BUSY_STATUSES = (429, 503)


class Unread(Exception):
    """A document was not fetched. The message is a short reason, and `status` is the reply's, if there was one."""

    def __init__(self, reason: str, status: int | None = None) -> None:
        super().__init__(reason)
        self.status = status


class _Refused(Unread):
    """navlab itself would not ask."""


class _Answer(NamedTuple):
    status: int
    location: str | None  # of a redirect
    media_type: MediaType
    body: bytes


@dataclass
class _Host:
    """A host gets one request at a time, and a rest after each."""

    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    last_answer: float = float("-inf")
    crawl_delay: float = 0.0
    is_busy: bool = False


class Fetcher:
    """Fetches for one search, for at most `seconds`. Without `follow`, it contacts only the hosts of the start.

    `delay` replaces the usual rest between two requests to a host. `on_request` is called after each request.
    """

    def __init__(
        self, start: Start, follow: bool, delay: float | None, seconds: float, on_request: Callable[[], None]
    ) -> None:
        self._start = start
        self._follow = follow
        self._delay = delay
        self._deadline = time.monotonic() + seconds
        self._on_request = on_request
        self._private_hosts = Scope(environment.private_hosts())
        self._client = Client(self._is_named, download_certificate=self._download_certificate)
        self._hosts: dict[str, _Host] = defaultdict(_Host)
        self._robots: dict[str, asyncio.Task[Robots]] = {}
        self._slots = asyncio.Semaphore(_MAX_AT_ONCE)

    async def aclose(self) -> None:
        """Close every connection."""
        await self._client.close()

    async def get(self, url: str, accept: str) -> Document:
        """Return the document at a resolved URL, after any redirects, asking for these types. Raises Unread."""
        via = [without_fragment(url)]
        while len(via) <= MAX_REDIRECTS + 1:
            try:
                answer = await self._ask_if_allowed(via[-1], accept)
            except Unread as error:
                if len(via) == 1:
                    raise
                raise Unread(f"it redirects to {via[-1]}: {error}") from error
            if answer.location:
                via.append(answer.location)
            elif not is_success(answer.status):
                raise Unread(f"HTTP {answer.status}", answer.status)
            elif len(answer.body) > MAX_MEGABYTES * 2**20:
                raise Unread(f"larger than {MAX_MEGABYTES} MB")
            else:
                return Document(via[-1], tuple(via), answer.media_type, answer.body)
        raise Unread("too many redirects")

    def _is_named(self, url: str) -> bool:
        return self._start.spec.scope.names(url) or url in self._private_hosts

    def _check_host(self, url: str) -> None:
        if not self._follow and url not in self._start.spec.scope:
            raise _Refused("on another host, and other hosts were not to be visited")

    async def _download_certificate(self, url: str) -> bytes:
        if not self._follow:
            raise WebError(Failure.CERTIFICATE, "other hosts were not to be visited")
        return await self._client.download_certificate(url)

    async def _ask_if_allowed(self, url: str, accept: str) -> _Answer:
        self._check_host(url)
        if url in self._start.spec.scope and url != self._start.url and self._start.spec.excludes(url):
            raise _Refused("the crawl leaves it out")
        origin = origin_of(url)
        if origin not in self._robots:
            self._robots[origin] = asyncio.create_task(self._read_robots(origin))
        rules = await self._robots[origin]
        if rules.unreachable:
            raise Unread(rules.unreachable)
        if not rules.allows(url):
            raise _Refused("disallowed by robots.txt")
        if rules.delay > MAX_CRAWL_DELAY_SECONDS:
            raise _Refused(f"its robots.txt asks for more than {MAX_CRAWL_DELAY_SECONDS} seconds between requests")
        self._hosts[host_of(url)].crawl_delay = rules.delay
        return await self._ask(url, accept, MAX_MEGABYTES * 2**20)

    async def _read_robots(self, origin: str) -> Robots:
        url = f"{origin}/robots.txt"
        for hop in range(MAX_REDIRECTS + 1):
            try:
                self._check_host(url)
                answer = await self._ask(url, "*/*", robots.MAX_BYTES)
            except Unread as error:
                # As in a crawl, a redirect to an address that is never fetched leads to no file.
                if hop and isinstance(error, _Refused):
                    break
                return Robots(unreachable=str(error))
            if is_passing(answer.status):
                return Robots(unreachable=f"its robots.txt gave HTTP {answer.status}, which closes the site")
            if not answer.location:
                return Robots.parse(answer.body)
            url = answer.location
        return Robots()

    def _rest_before(self, url: str) -> float:
        if self._delay is not None:
            return self._delay
        if self._start.is_crawl and url in self._start.spec.scope:
            return self._start.spec.delay
        return DELAY_SECONDS

    async def _ask(self, url: str, accept: str, max_bytes: int) -> _Answer:
        """Send one request when its host's turn has come."""
        host = self._hosts[host_of(url)]
        async with host.turn:
            if host.is_busy:
                raise Unread("the host said that it is busy, so it was asked no more")
            due = max(time.monotonic(), host.last_answer + max(self._rest_before(url), host.crawl_delay))
            if due > self._deadline:
                raise Unread("the search ran out of time")
            await asyncio.sleep(due - time.monotonic())
            try:
                async with self._slots:
                    answer = await self._exchange(url, accept, max_bytes)
            except WebError as error:
                if error.kind == Failure.PRIVATE:
                    raise _Refused("at a private address; add its host to NAVLAB_PRIVATE_HOSTS") from error
                raise Unread(error.reason) from error
            finally:
                host.last_answer = time.monotonic()
                self._on_request()
            host.is_busy = answer.status in _BUSY_STATUSES
        return answer

    async def _exchange(self, url: str, accept: str, max_bytes: int) -> _Answer:
        headers = [("User-Agent", self._start.spec.user_agent), ("Accept", accept), ("Accept-Encoding", "gzip")]
        if self._start.sign_in and self._start.sign_in.is_due(url):
            headers.append(("Authorization", self._start.sign_in.authorization))
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS), self._client.request("GET", url, headers) as reply:
                body = b""
                location = None
                if is_success(reply.status):
                    body = await read_past(decoded(reply.headers, reply.chunks), max_bytes)
                elif reply.status in REDIRECT_STATUSES and reply.header("location"):
                    location = resolve(reply.header("location"), url)
                return _Answer(reply.status, location, declared_type(reply.headers), body)
        except TimeoutError as error:
            raise timed_out() from error
