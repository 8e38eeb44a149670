"""Reading a site's sitemaps, to learn of the pages that no link reaches."""

import re
import sqlite3
import zlib
from codecs import BOM_UTF8
from collections.abc import Iterator
from dataclasses import dataclass, field
from hashlib import blake2b
from itertools import islice

from scrapy.http import Response
from scrapy.utils.gz import gunzip, gzip_magic_number
from scrapy.utils.sitemap import Sitemap

from crawler import store
from crawler.cookies import Jar
from crawler.engine.middlewares.robots import RobotsMiddleware
from crawler.engine.requester import Requester, Unfetched
from crawler.engine.responses import location
from crawler.engine.visitor import Visitor
from crawler.numbering import FOLDER_PAGE
from crawler.spec import MAX_PAGES, CrawlSpec
from crawler.store import State
from crawler.web.urls import folder_of, identity_of_resolved, origin_of, resolve, resolve_page, route, split

MAX_FILES = 500
MAX_FILE_BYTES = 50 * 2**20  # the protocol's limit
MAX_TOTAL_BYTES = 500 * 2**20
MAX_CHECKED = 100
_MAX_REDIRECTS = 5
_MAX_URL_LENGTH = 2048
_TEXT_URL = re.compile(rb"(?<![^\r\n])[ \t]*(https?://[^\r\n]+)")


@dataclass
class Listing:
    """The addresses in one file, as it writes them."""

    pages: list[str] = field(default_factory=list)
    sitemaps: list[str] = field(default_factory=list)


def parse_sitemap(body: bytes) -> Listing:
    """Return what a sitemap in XML or plain text lists.

    Entities are not expanded, and anything else, such as an error page, lists nothing.
    """
    body = body.removeprefix(BOM_UTF8).lstrip()
    if b"<" not in body[:4]:
        lines = islice(_TEXT_URL.finditer(body), MAX_PAGES)
        return Listing(pages=[line[1].decode("utf-8", "replace") for line in lines])
    try:
        sitemap = Sitemap(body)
        if sitemap.type not in ("urlset", "sitemapindex"):
            return Listing()
        urls = [entry["loc"] for entry in islice(sitemap, MAX_PAGES) if entry["loc"]]
    except (SyntaxError, StopIteration):
        return Listing()
    if sitemap.type == "urlset":
        return Listing(pages=urls)
    return Listing(sitemaps=urls)


class SitemapReader:
    """Fills the crawl's table of listed pages, once every link has been followed."""

    def __init__(
        self, db: sqlite3.Connection, spec: CrawlSpec, requester: Requester, robots: RobotsMiddleware, visitor: Visitor
    ) -> None:
        self._db = db
        self._spec = spec
        self._requester = requester
        self._robots = robots
        self._visitor = visitor

    async def read(self, jar: Jar) -> None:
        """Fetch the sitemaps with the home page's cookies in `jar`, and store the pages that they list."""
        listed = await self._listed_pages(jar)
        linked = {key for (key,) in self._db.execute("SELECT key FROM urls")}
        excluded = {key for key, url in listed.items() if self._spec.excludes(url)}
        listed = {key: url for key, url in listed.items() if key not in excluded}
        for key in await self._not_pages_of_their_own(listed, linked, jar):
            del listed[key]
        closed = {key for key in listed.keys() - linked if not await self._is_allowed(listed[key])}
        with self._db:
            self._db.execute("DELETE FROM listed")
            self._db.executemany("REPLACE INTO listed VALUES (?, ?)", listed.items())
            store.put(self._db, listed_left_out=len(closed | (excluded - linked)))

    def forget(self) -> None:
        """Drop what an earlier reading stored."""
        with self._db:
            self._db.execute("DELETE FROM listed")
            store.put(self._db, listed_left_out=0)

    async def _listed_pages(self, jar: Jar) -> dict[str, str]:
        """The site's listed URLs, by their identity."""
        listed: dict[str, str] = {}
        files: set[str] = set()
        queue: list[str] = []

        def add_file(href: str, base: str | None) -> None:
            url = resolve(href, base)
            if url is None or len(files) >= MAX_FILES or not self._is_wanted(url):
                return
            key = identity_of_resolved(url)
            if key not in files:
                files.add(key)
                queue.append(url)

        for folder in self._folders():
            rules = await self._robots.rules_for(folder)
            for href in [*rules.sitemaps, "sitemap.xml"]:
                add_file(href, folder)
        bytes_read = 0
        for url in queue:
            body = await self._fetch(url, jar)
            listing = parse_sitemap(body)
            for href in listing.sitemaps:
                add_file(href, url)
            for href in listing.pages:
                page = resolve_page(href, url)
                if page and self._is_on_site(page):
                    listed.setdefault(identity_of_resolved(page), page)
            bytes_read += len(body)
            if bytes_read > MAX_TOTAL_BYTES or len(listed) > MAX_PAGES:
                break
        return listed

    async def _is_allowed(self, url: str) -> bool:
        rules = await self._robots.rules_for(url)
        return rules.allows(url)

    def _is_wanted(self, url: str) -> bool:
        return self._is_on_site(url) and not self._spec.excludes(url)

    def _is_on_site(self, url: str) -> bool:
        return len(url) <= _MAX_URL_LENGTH and url in self._spec.scope

    def _folders(self) -> Iterator[str]:
        """Where a sitemap may lie: beside the home page, and at the root of each host that gave a page."""
        hosts: set[str] = set()
        for (href,) in self._db.execute("SELECT href FROM urls WHERE state = 'html' ORDER BY turn").fetchall():
            host = split(href).host
            if not hosts:
                yield folder_of(href)
            if host not in hosts:
                hosts.add(host)
                yield f"{origin_of(href)}/"

    async def _fetch(self, url: str, jar: Jar) -> bytes:
        """The file's content, unpacked, or nothing if it cannot be had."""
        for _ in range(_MAX_REDIRECTS + 1):
            try:
                answer = await self._requester.get(url, jar, first_bytes=MAX_FILE_BYTES)
            except Unfetched:
                break
            onward = location(answer.response)
            if onward is None:
                return _unpacked(answer.response)
            if not self._is_wanted(onward):
                break
            url = onward
        return b""

    async def _not_pages_of_their_own(self, listed: dict[str, str], linked: set[str], jar: Jar) -> list[str]:
        """Sitemaps go stale, and spell addresses in their own way. So those that no link reaches are looked into."""
        folders = {FOLDER_PAGE.sub("/", key) for key in linked}
        unlinked = [key for key in listed if key not in linked and not route(key)]
        found = [key for key in unlinked if FOLDER_PAGE.sub("/", key) in folders]
        doubtful = sorted(set(unlinked).difference(found), key=lambda key: blake2b(key.encode()).digest())
        for key in doubtful[:MAX_CHECKED]:
            outcome = await self._visitor.visit(listed[key], jar)
            if outcome.state == State.BROKEN:
                found.append(key)
            elif outcome.redirect:
                end = identity_of_resolved(outcome.redirect)
                if end in linked or end in listed or outcome.redirect not in self._spec.scope:
                    found.append(key)
        return found


def _unpacked(response: Response) -> bytes:
    if not gzip_magic_number(response):
        return response.body
    try:
        return gunzip(response.body, max_size=MAX_FILE_BYTES)
    except (OSError, EOFError, ValueError, zlib.error):
        return b""
