"""Completing a snapshot once the links have been followed: with resources, and with pages that no link led to."""

import sqlite3
from typing import NamedTuple
from urllib.parse import urlencode

from crawler.cookies import Jar
from crawler.engine.by_host import work_by_host
from crawler.engine.requester import Requester, Unfetched
from crawler.engine.responses import location
from crawler.frontier.redirects import MAX_REDIRECTS
from crawler.snapshot.writing import SnapshotWriter
from crawler.spec import CrawlSpec
from crawler.web.analytics import is_analytics
from crawler.web.heads import is_passing
from crawler.web.urls import resolve

_MAX_BATCH = 1000
_MAX_SEARCH_FORMS = 3
_TRIAL_QUERY = "navlab"


class _Wanted(NamedTuple):
    url: str
    is_page: bool


class SnapshotFiller:
    """Fetches what the snapshot wants. The archiving middleware keeps it, and notes what that needs in turn."""

    def __init__(self, db: sqlite3.Connection, spec: CrawlSpec, requester: Requester, snapshot: SnapshotWriter) -> None:
        self._db = db
        self._spec = spec
        self._requester = requester
        self._snapshot = snapshot

    async def fill(self, jar: Jar, per_host: int) -> None:
        """Fetch everything with the home page's cookies in `jar`, and up to `per_host` requests to a host at once."""
        with self._db:
            self._db.execute("UPDATE wanted SET problem = NULL")  # An earlier run's failures may have passed.
        self._snapshot.want([url for url in self._pages() if not self._snapshot.holds(url)], are_pages=True)
        self._snapshot.want([resolve("/favicon.ico", self._spec.url) or ""])

        async def settle(wanted: _Wanted) -> None:
            self._snapshot.settle(wanted.url, wanted.is_page, await self._fetch(wanted, jar))

        while batch := self._next_batch():
            await work_by_host(batch, lambda wanted: wanted.url, settle, per_host)

    def _pages(self) -> list[str]:
        """The graph's pages, some of which a router showed without a request, and those that a search may lead to."""
        fetched = self._db.execute("SELECT href FROM urls WHERE state IN ('html', 'document', 'redirect')").fetchall()
        room = max(self._spec.max_pages - len(fetched), 0)
        listed = self._db.execute("SELECT href FROM listed WHERE key NOT IN (SELECT key FROM urls) LIMIT ?", (room,))
        pages = [href.partition("#")[0] for (href,) in [*fetched, *listed]]
        return list(dict.fromkeys([*pages, *self._search_pages()]))

    def _search_pages(self) -> list[str]:
        """Each search's page, with and without a query. If they are the same, the search runs in the browser."""
        forms = self._db.execute(
            "SELECT action, field FROM forms JOIN urls ON id = source WHERE action != href AND upper(method) = 'GET'"
        ).fetchall()
        pages = []
        for action, field in forms[:_MAX_SEARCH_FORMS]:
            address = action.partition("?")[0]
            if address in self._spec.scope:
                pages += [address, f"{address}?{urlencode({field: _TRIAL_QUERY})}"]
        return pages

    def _next_batch(self) -> list[_Wanted]:
        rows = self._db.execute("SELECT url, is_page FROM wanted WHERE problem IS NULL LIMIT ?", (_MAX_BATCH,))
        return [_Wanted(url, bool(is_page)) for url, is_page in rows]

    async def _fetch(self, wanted: _Wanted, jar: Jar) -> str:
        """Fetch an address and its redirects. Return why the snapshot still lacks it, or an empty text."""
        url: str | None = wanted.url
        for _ in range(MAX_REDIRECTS):
            is_unwanted = url is None or is_analytics(url) or (wanted.is_page and url not in self._spec.scope)
            if url is None or is_unwanted or self._snapshot.holds(url):
                break
            if self._spec.excludes(url):
                return "left out by --exclude"
            if self._snapshot.is_full:
                return self._why_not_kept()
            try:
                first_bytes = None if wanted.is_page else self._spec.max_bytes
                response, jar = await self._requester.get(url, jar, first_bytes)
            except Unfetched as failure:
                return failure.reason
            if is_passing(response.status):
                return f"HTTP {response.status}"
            if not self._snapshot.holds(url):
                return self._why_not_kept()
            url = location(response)
        return ""

    def _why_not_kept(self) -> str:
        if self._snapshot.is_full:
            return f"past the snapshot's limit of {self._spec.max_gigabytes:g} GB; raise --max-gigabytes"
        return "too large or too slow; raise --max-megabytes or --timeout"
