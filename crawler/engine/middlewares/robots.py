"""Keeping within robots.txt.

Scrapy's own middleware opens a site whose robots.txt fails, where RFC 9309 closes it. It also ignores Crawl-delay, and
never reads the file again.
"""

import asyncio
import time
from collections import defaultdict
from typing import NamedTuple

from scrapy import Request
from scrapy.crawler import Crawler

from crawler.cookies import Jar
from crawler.engine.middlewares.base import Middleware
from crawler.engine.middlewares.pacing import PacingMiddleware
from crawler.engine.requester import PRIVATE_ADDRESS, Requester, Unfetched
from crawler.engine.responses import location
from crawler.robots import MAX_BYTES, Robots
from crawler.store import DISALLOWED, State
from crawler.web.heads import is_passing
from crawler.web.urls import origin_of

_MAX_REDIRECTS = 5
_LIFETIME_SECONDS = 24 * 3600
_RETRY_SECONDS = 600


class _Cached(NamedTuple):
    rules: Robots
    expires: float


class RobotsMiddleware(Middleware):
    """Reads each origin's robots.txt before its first request, and refuses what that closes."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._requester = Requester(crawler)
        self._cache: dict[str, _Cached] = {}
        self._locks: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def process_request(self, request: Request) -> None:
        """Raise Unfetched if the URL is closed, or if its robots.txt cannot be read."""
        if request.meta.get("dont_obey_robotstxt"):
            return
        rules = await self.rules_for(request.url)
        if rules.unreachable:
            raise Unfetched(State.ROBOTS, f"robots.txt could not be read ({rules.unreachable}), which closes the site")
        if not rules.allows(request.url):
            raise Unfetched(State.ROBOTS, DISALLOWED)

    async def rules_for(self, url: str) -> Robots:
        """Return the rules that govern a URL. They are fetched if they are unknown or old."""
        origin = origin_of(url)
        if not self._is_fresh(origin):
            async with self._locks[origin]:
                if not self._is_fresh(origin):  # Another request may have read them meanwhile.
                    await self._refresh(origin)
        return self._cache[origin].rules

    def _is_fresh(self, origin: str) -> bool:
        cached = self._cache.get(origin)
        return cached is not None and time.monotonic() < cached.expires

    async def _refresh(self, origin: str) -> None:
        url = f"{origin}/robots.txt"
        rules = await self._fetch(url)
        pacing = self.crawler.get_downloader_middleware(PacingMiddleware)
        assert pacing is not None
        pacing.slow_down(url, rules.delay)
        lifetime = _LIFETIME_SECONDS
        if rules.unreachable:
            lifetime = _RETRY_SECONDS
            if origin in self._cache:  # A copy that was read earlier outlasts an outage.
                rules = self._cache[origin].rules
        self._cache[origin] = _Cached(rules, time.monotonic() + lifetime)

    async def _fetch(self, url: str) -> Robots:
        for _ in range(_MAX_REDIRECTS + 1):
            try:
                answer = await self._requester.get(url, Jar(), first_bytes=MAX_BYTES, obey_robots=False)
            except Unfetched as failure:
                # A redirect to an address that is never fetched leads to no file, like a dead link.
                if failure.reason == PRIVATE_ADDRESS:
                    return Robots()
                return Robots(unreachable=failure.reason)
            response = answer.response
            if is_passing(response.status):
                return Robots(unreachable=f"HTTP {response.status}")
            onward = location(response)
            if onward is None:
                return Robots.parse(response.body) if response.body else Robots()
            url = onward
        return Robots()
