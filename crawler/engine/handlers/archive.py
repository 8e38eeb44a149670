"""The download handler that answers from an imported archive, and never opens a socket."""

import asyncio

from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Response

from crawler.engine.handlers.reading import Reading
from crawler.engine.middlewares.archive import posted_digest
from crawler.engine.requester import Unfetched
from crawler.engine.responses import UNREAD
from crawler.snapshot.reading import Snapshot
from crawler.spec import CrawlSpec
from crawler.store import State
from crawler.web.client import Reply, as_chunks
from crawler.web.urls import split


class ArchiveHandler(BaseDownloadHandler):
    """Answers from the snapshot of the crawl whose file the setting NAVLAB_ARCHIVE names."""

    lazy = True

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._spec: CrawlSpec = crawler.settings["NAVLAB_SPEC"]
        self._snapshot = Snapshot(crawler.settings["NAVLAB_ARCHIVE"])

    async def download_request(self, request: Request) -> Response:
        """Return what the site answered when it was archived. Raises Unfetched if it was not asked."""
        await asyncio.sleep(0)  # Nothing here waits, so the crawl could otherwise not be stopped.
        capture = self._snapshot.find(request.url, posted_digest(request))
        if capture:
            reply = Reply(capture.status, capture.headers, as_chunks(self._snapshot.body(capture)))
            return await Reading(request, reply, self._spec.max_bytes).response()
        if split(request.url).path == "/robots.txt":  # One that cannot be read would close the site.
            return Response(request.url, 404, flags=[UNREAD])
        raise Unfetched(State.UNARCHIVED, "not in the archive")

    async def close(self) -> None:
        """Close the snapshot."""
        self._snapshot.close()
