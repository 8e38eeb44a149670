"""Passing a site's response on to the seat. Only a page's head is held back; everything else streams."""

import asyncio
from collections.abc import AsyncIterator

from crawler.web.client import timed_out
from crawler.web.heads import REDIRECT_STATUSES, Headers
from crawler.web.media import HTML, declared_type, is_download
from studysite.browsing.events import Fault, http_fault
from studysite.browsing.injection import Injection
from studysite.browsing.page_start import codec_of
from studysite.browsing.purposes import Purpose
from studysite.browsing.scripts import recorder
from studysite.browsing.shadow_trees import OPENING_TREES
from studysite.browsing.tag_editing import with_edited_tags
from studysite.delivery import documents
from studysite.delivery.content import Content, examine, page_facts
from studysite.delivery.headers import uncached, without
from studysite.delivery.interfaces import Response
from studysite.delivery.log import Log
from studysite.delivery.site_request import SiteRequest


def _fault_of_status(status: int) -> str:
    """Return the name under which the status is logged as the site's fault, or an empty text if it is none."""
    if status >= 500 or status == 429:
        return http_fault(status)
    return ""


class _Forwarding:
    """One response on its way to a seat."""

    def __init__(self, request: SiteRequest, response: Response, log: Log) -> None:
        self._exchange = request.exchange
        self._visitor = request.visitor
        self._rules = request.rules
        self._purpose = request.purpose
        self._response = response
        self._log = log
        status = response.status
        self._fault = _fault_of_status(status)
        self._has_body = status not in (204, 304) and self._exchange.method != "HEAD"
        self._is_redirect = status in REDIRECT_STATUSES and bool(response.header("location"))
        self._is_shown = self._has_body and status != 205 and not self._is_redirect
        is_first_part = self._exchange.headers.get("range", "bytes=0-").startswith("bytes=0-")
        self._is_view = self._is_shown and self._purpose.is_view and is_first_part

    async def run(self) -> None:
        if self._is_redirect and self._purpose.is_view:
            self._visitor.memory.search = self._exchange.search
        content = await self._content()
        if self._must_not_be_cached(content):
            content.headers = uncached(content.headers)
        if content.is_page:
            self._treat(content)
        elif documents.is_held(self._exchange, content.headers):
            content.headers = documents.frameable(content.headers)
        elif self._is_view:
            key = self._log.served(self._exchange, self._visitor, fault=self._fault)
            if await self._stand_in(content.headers, key):
                return
            await self._exchange.wait_for_log()
        elif self._response.status == 304 and self._purpose.may_be_shown:
            # Its headers replace those of the cached page.
            content.headers = self._injection({}).in_headers(content.headers)
        await self._send(content)

    async def _stand_in(self, headers: Headers, key: str) -> bool:
        """Answer with a page that has the recorder in place of a file, if there can be one. Return whether it did."""
        exchange = self._exchange
        facts = {"fault": self._fault, "served": key}
        if exchange.frame and exchange.frame.stands_in_for_files:
            await exchange.frame.show_file(
                exchange, declared_type(headers), is_download(headers), self._injection(facts)
            )
        elif not exchange.frame and documents.needs_holder(exchange, self._response.status, headers):
            await documents.show_holder(exchange, self._visitor.language, self._injection(facts))
        else:
            return False
        return True

    async def _content(self) -> Content:
        """Return the response's content, examined if it might be a page."""
        response = self._response
        is_part = response.status == 206 and "range" in self._exchange.headers
        if not self._purpose.may_be_shown or not self._is_shown or is_part:
            return Content(response.headers, response.chunks)
        if is_download(response.headers):
            # With a second disposition, a browser might show it after all.
            headers = without(response.headers, ("content-disposition",))
            headers.append(("content-disposition", response.header("content-disposition")))
            return Content(headers, response.chunks)
        try:
            async with asyncio.timeout(response.seconds_left):
                return await examine(response)
        except TimeoutError as error:
            raise timed_out() from error

    def _must_not_be_cached(self, content: Content) -> bool:
        """Whether it could be shown again from the cache, with no recorder or past the policy."""
        if not (self._purpose.may_be_shown or self._may_become_a_page(content.headers)):
            return False
        if self._is_shown and not content.is_page:
            return True
        return self._rules.is_off_limits(self._exchange.url)

    def _may_become_a_page(self, headers: Headers) -> bool:
        """A script may fetch a page, as when the pointer rests on a link, and the browser then opens that copy."""
        media = declared_type(headers)
        if media.essence == HTML:
            return True
        if not self._is_shown or (media.essence and not media.is_xml):
            return False
        accepted = self._exchange.headers.get("accept", "")
        is_part = self._exchange.headers.get("sec-fetch-dest", "empty") != "empty"
        return not (is_part or accepted.startswith(("image/", "text/css")))

    def _injection(self, facts: dict[str, str]) -> Injection:
        url = self._exchange.url
        changes = self._rules.changes_on(url)
        script = recorder(adds=bool(self._rules.treatment.add), changes=bool(changes))
        if changes:
            facts = facts | {"changes": changes.orders}
        if facts.get("served") and self._exchange.headers.get("sec-fetch-site", "none") != "none":
            facts = facts | {"linked": "yes"}  # A link may send no referrer.
        return Injection(url, [*self._rules.hidden, *changes.hidden], facts, script, self._exchange.frame)

    def _treat(self, page: Content) -> None:
        """Log the page, and add the recorder and the treatment to it."""
        facts = {"fault": self._fault}
        if self._is_view:
            title, charset = page_facts(page)
            key = self._log.served(self._exchange, self._visitor, title, fault=self._fault, charset=charset)
            if self._purpose is Purpose.PAGE:
                facts["served"] = key
        page.start, page.headers = self._injection(facts).in_page(page.start, page.headers)
        self._edit_tags(page)

    def _edit_tags(self, page: Content) -> None:
        media = declared_type(page.headers)
        frame = self._exchange.frame
        edits = frame.tag_edits(media.is_xml) if frame else {}
        if self._rules.changes_on(self._exchange.url):
            edits = {**edits, **OPENING_TREES}
        if edits:
            page.rest = with_edited_tags(page.start, page.rest, codec_of(page.start, media), edits)
            page.start = b""

    async def _send(self, content: Content) -> None:
        await self._exchange.start(self._response.status, content.headers)
        if content.start:
            await self._exchange.write(content.start)
        if self._has_body:
            await self._stream(content.rest)
        await self._exchange.end()

    async def _stream(self, chunks: AsyncIterator[bytes]) -> None:
        seconds_left = self._response.seconds_left
        if self._is_view and seconds_left is not None and not is_download(self._response.headers):
            chunks = self._watched(chunks, seconds_left)
        async for chunk in chunks:
            await self._exchange.write(chunk)

    async def _watched(self, chunks: AsyncIterator[bytes], seconds: float) -> AsyncIterator[bytes]:
        """Log a fault once the site has kept the view waiting for so long in all. The rest still passes.

        Time in which the seat is slow to take the bytes, as with a long video, does not count.
        """
        loop = asyncio.get_running_loop()
        is_late = False

        def report() -> None:
            nonlocal is_late
            is_late = True
            self._log.late_fault(self._exchange, self._visitor, Fault.DELAYED)

        while not is_late:
            asked_at = loop.time()
            timer = loop.call_later(seconds, report)
            try:
                chunk = await anext(chunks, None)
            finally:
                timer.cancel()
            if chunk is None:
                return
            seconds -= loop.time() - asked_at
            yield chunk
        async for chunk in chunks:
            yield chunk


async def pass_on(request: SiteRequest, response: Response, log: Log) -> None:
    """Send the response to the seat, treated and logged if it is a page. Raises WebError if that cannot be done."""
    await _Forwarding(request, response, log).run()
