"""Scrapy's download handler for http and https.

It differs from the stock one in three ways: private addresses are refused as the socket opens, certificates are
verified, and a body is read only if it can hold links. With `meta["first_bytes"]`, that much of any body is read.
"""

import re

import aiohttp
from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadCancelledError
from scrapy.http import Response
from yarl import URL

from crawler import netguard
from crawler.spec import CrawlSpec

HTML_TYPES = ("text/html", "application/xhtml+xml")
UNKNOWN_TYPES = ("", "unknown/unknown", "application/unknown", "*/*")
_HTML_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:!doctype html|!--|html|head|body|title|script|div|h1|a|p)", re.I)
_KEPT_HEADERS = (
    b"content-type", b"content-encoding", b"content-disposition", b"content-length",
    b"location", b"refresh", b"retry-after", b"set-cookie",
)  # fmt: skip
_SNIFFED_BYTES = 1024


def media_type(content_type: str) -> str:
    return content_type.partition(";")[0].strip().lower()


class GuardedHandler(BaseDownloadHandler):
    lazy = True

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._spec: CrawlSpec = crawler.settings["NAVLAB_SPEC"]
        timeout = aiohttp.ClientTimeout(total=self._spec.timeout, ceil_threshold=float("inf"))
        self._named = netguard.client(lambda *_: True, timeout=timeout)
        self._public = netguard.client(netguard.is_public, timeout=timeout)

    async def download_request(self, request: Request) -> Response:
        client = self._named if self._spec.scope.names(request.url) else self._public
        headers = {name.decode(): values[0].decode("latin-1") for name, values in request.headers.items()}
        async with client.get(URL(request.url, encoded=True), headers=headers, allow_redirects=False) as answer:
            body = await self._body(answer, request.meta.get("first_bytes"))
            kept = [
                (name, value)
                for name, value in answer.raw_headers
                if name.lower() in _KEPT_HEADERS and (body or name.lower() != b"content-encoding")
            ]
            flags = ["unread"] if body is None else None
            return Response(request.url, answer.status, kept, body or b"", flags=flags)

    async def _body(self, answer: aiohttp.ClientResponse, first_bytes: int | None) -> bytes | None:
        if not 200 <= answer.status < 300:
            return None
        if first_bytes:
            return await _read(answer, first_bytes)
        kind = media_type(answer.headers.get("Content-Type", ""))
        if answer.headers.get("Content-Disposition", "").lower().startswith("attachment"):
            return None
        start = b""
        if kind in UNKNOWN_TYPES:
            start = await _read(answer, _SNIFFED_BYTES)
            if not _HTML_START.match(start) and "Content-Encoding" not in answer.headers:
                return None
        elif kind not in HTML_TYPES:
            return None
        limit = self._spec.max_bytes
        if (answer.content_length or 0) > limit or len(body := start + await _read(answer, limit)) > limit:
            raise DownloadCancelledError
        return body

    async def close(self) -> None:
        await self._named.close()
        await self._public.close()


async def _read(answer: aiohttp.ClientResponse, limit: int) -> bytes:
    """The body, or as much of it as first passes the limit."""
    chunks, size = [], 0
    while size <= limit and (chunk := await answer.content.readany()):
        chunks.append(chunk)
        size += len(chunk)
    return b"".join(chunks)
