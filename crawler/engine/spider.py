"""The spider. It feeds Scrapy's downloader from navlab's frontier, since Scrapy's scheduler costs most per link."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing
from typing import Any

from scrapy import Spider

from crawler.engine.by_host import work_by_host
from crawler.engine.filling import SnapshotFiller
from crawler.engine.middlewares.robots import RobotsMiddleware
from crawler.engine.rendering.renderer import Renderer
from crawler.engine.requester import Requester
from crawler.engine.sitemaps import SitemapReader
from crawler.engine.visitor import Visitor
from crawler.frontier.outcome import Target, Visit
from crawler.frontier.queue import Frontier
from crawler.snapshot.writing import SnapshotWriter
from crawler.spec import CrawlSpec

_TICK_SECONDS = 0.25


class SiteSpider(Spider):
    """Crawls what the crawl's file `db` says is left, reads the site's sitemaps, and completes any `snapshot`.

    It asks `keep_going` four times a second. Afterwards `stopped` says whether that ended it early, and `error` holds
    any exception that did.
    """

    name = "navlab"

    def __init__(
        self, db: sqlite3.Connection, keep_going: Callable[[Frontier], bool], snapshot: SnapshotWriter | None
    ) -> None:
        super().__init__()
        self._db = db
        self._keep_going = keep_going
        self.snapshot = snapshot
        self.stopped = False
        self.error: BaseException | None = None

    async def start(self) -> AsyncIterator[Any]:
        """Run the whole crawl. It yields no request, so Scrapy's scheduler stays idle."""
        try:
            await self._supervise()
        except Exception as error:  # Scrapy would log it and report a finished crawl.
            self.error = error
            while isinstance(self.error, ExceptionGroup):
                self.error = self.error.exceptions[0]
        return
        yield

    async def _supervise(self) -> None:
        spec: CrawlSpec = self.settings["NAVLAB_SPEC"]
        frontier = Frontier(self._db, spec)
        async with asyncio.TaskGroup() as group:
            work = group.create_task(self._crawl(frontier, spec))
            while not work.done() and not self.stopped:
                await asyncio.wait([work], timeout=_TICK_SECONDS)
                self.stopped = not self._keep_going(frontier) and not work.done()
            work.cancel()

    async def _crawl(self, frontier: Frontier, spec: CrawlSpec) -> None:
        requester = Requester(self.crawler)
        visitor = Visitor(requester, spec, frontier.home_jar() or None)
        per_host = 1 if spec.delay else spec.concurrency
        robots = self.crawler.get_downloader_middleware(RobotsMiddleware)
        assert robots is not None
        sitemaps = SitemapReader(self._db, spec, requester, robots, visitor)
        async with aclosing(Renderer(self._db, spec, frontier, requester, visitor)) as renderer:
            while True:
                await self._follow_links(frontier, visitor, renderer, per_host)
                # Where a limit left links unfollowed, nobody can say that no link reaches a page.
                if frontier.is_cut_short():
                    sitemaps.forget()
                    break
                await sitemaps.read(frontier.home_jar())
                if not await renderer.look_for_missed_pages():
                    break
        if self.snapshot and frontier.pages:
            await SnapshotFiller(self._db, spec, requester, self.snapshot).fill(frontier.home_jar(), per_host)

    async def _follow_links(self, frontier: Frontier, visitor: Visitor, renderer: Renderer, per_host: int) -> None:
        unstored: list[Visit] = []

        async def visit(target: Target) -> None:
            outcome = await visitor.visit(target.href, target.jar, is_home=frontier.pages == 0)
            outcome = await renderer.with_stand_in(target, outcome)
            unstored.append(Visit(target, outcome))
            await asyncio.sleep(0)  # Answers that came together then share one transaction.
            frontier.record(unstored)
            unstored.clear()
            renderer.notice(target, outcome)

        if frontier.is_between_batches:
            await renderer.catch_up()
        while batch := frontier.next_batch():
            await work_by_host(batch, lambda target: target.key, visit, per_host)
            await renderer.catch_up()
