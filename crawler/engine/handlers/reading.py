"""Turning a reply into Scrapy's response, reading no more of its body than the crawl needs."""

import re
from collections.abc import AsyncIterator
from dataclasses import dataclass

from scrapy import Request
from scrapy.exceptions import DownloadCancelledError
from scrapy.http import Response

from crawler.engine.responses import UNREAD
from crawler.web.client import Reply, read_past
from crawler.web.codings import decoded
from crawler.web.heads import is_success
from crawler.web.media import HTML, PLAIN_XML, XHTML, XHTML_NAMESPACE, MediaType, declared_type, is_download, sniff

# With this key set in a request's meta, a body that the crawl leaves unread is put there too, under UNREAD_BODY.
KEEPS_UNREAD = "keeps_unread"
UNREAD_BODY = "unread_body"
# These describe the body as it was sent, not as it is handed on.
_DROPPED_HEADERS = ("content-encoding", "content-type", "transfer-encoding")
_XML_ROOT_BYTES = 4096  # how far into an XML file its root is looked for
_XHTML_ROOT = re.compile(rb"<html\s[^>]*" + re.escape(XHTML_NAMESPACE.encode()))


@dataclass
class Reading:
    """A reply to `request` that is being read. `max_bytes` is the size of the largest page."""

    request: Request
    reply: Reply
    max_bytes: int
    _start: bytes = b""  # what has been read so far
    _chunks: AsyncIterator[bytes] | None = None

    async def response(self) -> Response:
        """Return the response. Raises WebError, or DownloadCancelledError for a page that is too large."""
        media = declared_type(self.reply.headers)
        if not is_success(self.reply.status):
            return self._response(media, None)
        if first_bytes := self.request.meta.get("first_bytes"):
            return self._response(media, await read_past(self._rest(), first_bytes))
        if is_download(self.reply.headers):
            return self._response(media, None)
        media = await self._settled_type(media)
        if media.essence not in (HTML, XHTML):
            return self._response(media, None)
        body = await self.whole_body()
        if body is None:
            raise DownloadCancelledError
        return self._response(media, body)

    async def whole_body(self) -> bytes | None:
        """Read the body to its end and return it, or None if it is too large. Raises WebError."""
        if int(self.reply.header("content-length") or 0) > self.max_bytes:
            return None
        body = self._start + await read_past(self._rest(), self.max_bytes)
        return body if len(body) <= self.max_bytes else None

    def _rest(self) -> AsyncIterator[bytes]:
        if self._chunks is None:
            self._chunks = decoded(self.reply.headers, self.reply.chunks)
        return self._chunks

    async def _settled_type(self, media: MediaType) -> MediaType:
        if not media.essence:
            media, self._start = await sniff(self.reply.headers, self._rest())
        if media.essence in PLAIN_XML:
            self._start += await read_past(self._rest(), _XML_ROOT_BYTES)
            if _XHTML_ROOT.search(self._start, 0, _XML_ROOT_BYTES):
                return MediaType(XHTML, media.charset)
        return media

    def _response(self, media: MediaType, body: bytes | None) -> Response:
        received = self.reply.headers
        headers = [(name, value.encode("latin-1")) for name, value in received if name not in _DROPPED_HEADERS]
        if media.essence:
            headers.append(("content-type", str(media).encode("latin-1")))
        if body is None:
            return Response(self.request.url, self.reply.status, headers, flags=[UNREAD])
        return Response(self.request.url, self.reply.status, headers, body)
