"""Keeping every reply in the crawl's snapshot, and noting what else it needs to be shown."""

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from crawler.engine.handlers.reading import KEEPS_UNREAD, UNREAD_BODY
from crawler.engine.middlewares.base import Middleware
from crawler.engine.responses import PARSED, RENDERED, UNREAD, header_pairs
from crawler.snapshot.captures import Capture, digest_of, is_worth_keeping, kept_headers
from crawler.snapshot.needs import needs
from crawler.snapshot.writing import SnapshotWriter
from crawler.web.heads import is_success
from crawler.web.media import HTML, XHTML, declared_type


def posted_digest(request: Request) -> str:
    """Return what tells this request from others to its URL: the digest of a POST's body, or else an empty text."""
    return digest_of(request.body) if request.method == "POST" else ""


def _whole_body(request: Request, response: Response) -> bytes | None:
    """Return the body, or None if it was too large or too slow to be read to its end."""
    if UNREAD in response.flags:
        body: bytes | None = request.meta.pop(UNREAD_BODY, None)
        return body
    first_bytes = request.meta.get("first_bytes")
    if first_bytes and len(response.body) > first_bytes:
        return None
    return response.body


class ArchiveMiddleware(Middleware):
    """Writes to the spider's `snapshot`. It stands near the handlers, so that it keeps what the site really sent."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        if not self.spec.snapshot:
            raise NotConfigured
        self._signs_in = bool(crawler.settings["NAVLAB_CREDENTIALS"])

    @property
    def _snapshot(self) -> SnapshotWriter:
        snapshot: SnapshotWriter = self.crawler.spider.snapshot  # type: ignore[union-attr]
        return snapshot

    def process_request(self, request: Request) -> None:
        """Ask the handler for the bodies of documents and error pages too, while there is room for them."""
        request.meta[KEEPS_UNREAD] = not self._snapshot.is_full

    def process_response(self, request: Request, response: Response) -> Response:
        """Keep the response if it is whole, and return it as it is."""
        if RENDERED in response.flags:
            # The page's own reply was kept on its way to the browser. Its scripts may have added images since.
            self._snapshot.want(needs(response.url, declared_type(header_pairs(response.headers)), response.body))
        elif request.method in ("GET", "POST") and is_worth_keeping(response.status):
            self._keep(request, response)
        return response

    def _keep(self, request: Request, response: Response) -> None:
        body = _whole_body(request, response)
        if body is None:
            return
        headers = kept_headers(header_pairs(response.headers), with_form_cookies=not self._signs_in)
        media = declared_type(headers)
        is_page = media.essence in (HTML, XHTML)
        # Some sites answer any address with a page, whose relative addresses would then lead on for ever.
        is_misplaced_page = is_page and (request.meta.get("resource") or request.meta.get("first_bytes"))
        if not is_misplaced_page and (is_page or is_success(response.status)):
            self._snapshot.want(needs(response.url, media, body, lambda page: request.meta.update({PARSED: page})))
        self._snapshot.add(
            Capture(request.url, response.status, headers, digest_of(body), posted_digest(request)), body
        )
