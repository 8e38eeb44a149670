"""The download handler for http and https, on navlab's own client."""

import asyncio
from contextlib import suppress

from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Response

from crawler.engine.handlers.reading import KEEPS_UNREAD, UNREAD_BODY, Reading
from crawler.engine.responses import UNREAD
from crawler.spec import CrawlSpec
from crawler.web.client import Client, timed_out
from crawler.web.errors import WebError
from crawler.web.proxies import FixedProxy, NetworkProxy

_ACCEPTED_CODINGS = "gzip, deflate, br, zstd"


class HttpHandler(BaseDownloadHandler):
    """Fetches from the live site. Scrapy's own handlers know no address guard, and refuse sloppy replies."""

    lazy = True

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._spec: CrawlSpec = crawler.settings["NAVLAB_SPEC"]
        self._room = asyncio.Semaphore(crawler.settings.getint("CONCURRENT_REQUESTS"))
        self._clients: dict[NetworkProxy | None, Client] = {}
        # A missing certificate lies on another host than the site, for which the environment may name another proxy.
        self._certificate_client = Client(self._spec.scope.names)

    async def download_request(self, request: Request) -> Response:
        """Send the request once, within the crawl's limits of time and size, and return the response."""
        headers = {"Accept-Encoding": _ACCEPTED_CODINGS}
        for name, values in request.headers.items():
            if values:
                headers[name.decode()] = values[0].decode("utf-8", "surrogateescape")
        client = self._client_for(request.meta["network_proxy"])
        try:
            async with (
                self._room,
                asyncio.timeout(self._spec.timeout) as limit,
                client.request(request.method, request.url, list(headers.items()), request.body or None) as reply,
            ):
                reading = Reading(request, reply, self._spec.max_bytes)
                response = await reading.response()
                if UNREAD in response.flags and request.meta.get(KEEPS_UNREAD):
                    await self._keep_unread(reading, limit)
        except TimeoutError as error:
            raise timed_out() from error
        return response

    def _client_for(self, proxy: NetworkProxy | None) -> Client:
        """Each proxy has a client of its own, so that a connection is never reused for another route."""
        if proxy not in self._clients:
            self._clients[proxy] = Client(
                self._spec.scope.names,
                proxies=FixedProxy(proxy),
                download_certificate=self._certificate_client.download_certificate,
            )
        return self._clients[proxy]

    async def _keep_unread(self, reading: Reading, limit: asyncio.Timeout) -> None:
        """A document is in the graph even if its body is too slow or breaks off, so this has a limit of its own."""
        limit.reschedule(None)
        with suppress(TimeoutError, WebError):
            async with asyncio.timeout(self._spec.timeout):
                reading.request.meta[UNREAD_BODY] = await reading.whole_body()

    async def close(self) -> None:
        """Close every connection."""
        for client in (*self._clients.values(), self._certificate_client):
            await client.close()
