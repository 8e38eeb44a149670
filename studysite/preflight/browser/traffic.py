"""Following the requests of a page as it loads."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import urljoin

from playwright.async_api import Error, Frame, Page, Request, Response

from crawler.web.analytics import is_analytics
from crawler.web.urls import resolve, split
from studysite.browsing.injection import LOG_PATH
from studysite.delivery.gateway.passage import STOPPED
from studysite.preflight.browser.sight import Load
from studysite.preflight.browser.way import IsFile, NotShown
from studysite.preflight.fetched import explain_notice

POLL_SECONDS = 0.1
_QUIET_SECONDS = 0.4
MAX_SETTLING_SECONDS = 5  # Some pages never fall quiet.
_MAX_NAVIGATIONS = 20  # redirects included
_MAX_SCRIPTS = 100
GIVEN_UP = "net::ERR_ABORTED"  # by the page itself
_BY_POLICY = "csp"


class Traffic:
    """The requests of one tab. `real` is that of its Way."""

    def __init__(self, page: Page, real: Callable[[str], str]) -> None:
        self._real = real
        self._requests: list[Request] = []
        self._responses: dict[Request, Response] = {}
        self._pending: set[Request] = set()
        self._last_change = time.monotonic()
        self.errors: set[str] = set()
        page.on("request", self._begin)
        page.on("response", lambda response: self._responses.update({response.request: response}))
        page.on("requestfinished", self._end)
        page.on("requestfailed", self._end)
        page.on("pageerror", lambda error: self.errors.add(error.message))

    def _address(self, request: Request) -> str | None:
        """Return the real address of a request, or None if it is not the site's, or is left out of every study."""
        url = resolve(self._real(urljoin(request.url, request.headers.get(STOPPED, ""))))
        if url is None or split(url).path == LOG_PATH or is_analytics(url):
            return None
        return url

    def _begin(self, request: Request) -> None:
        if self._address(request):
            self._requests.append(request)
            self._pending.add(request)
            self._last_change = time.monotonic()

    def _end(self, request: Request) -> None:
        if request in self._pending:
            self._pending.remove(request)
            self._last_change = time.monotonic()

    def _navigations(self, frame: Frame) -> list[Request]:
        return [request for request in self._requests if request.is_navigation_request() and request.frame == frame]

    async def settle(self, frame: Frame) -> None:
        """Wait until the page has asked for nothing for a moment. Raises NotShown if it keeps loading itself."""
        deadline = time.monotonic() + MAX_SETTLING_SECONDS
        while time.monotonic() < deadline:
            if len(self._navigations(frame)) > _MAX_NAVIGATIONS:
                raise NotShown("it reloads itself again and again")
            if not self._pending and time.monotonic() > self._last_change + _QUIET_SECONDS:
                return
            await asyncio.sleep(POLL_SECONDS)

    def check_page(self, frame: Frame) -> None:
        """Raise NotShown or IsFile unless the frame's last navigation brought one of the site's pages."""
        for request in self._navigations(frame)[-1:]:
            response = self._responses.get(request)
            headers = response.headers if response else {}
            if headers.get("navlab-notice") == "file":
                raise IsFile
            if problem := explain_notice(headers) or self._failure(request):
                raise NotShown(problem)

    def _failure(self, request: Request) -> str:
        response = self._responses.get(request)
        if response and response.status >= 400:
            return response.headers.get("navlab-notice", f"HTTP {response.status}")
        if request.failure in (None, GIVEN_UP):
            return ""
        return f"the browser says {request.failure}"

    def loads(self, frame: Frame) -> tuple[Load, ...]:
        """Return the requests for the parts of the page that this frame shows."""
        navigations = self._navigations(frame)
        # The page's report of what the gateway's policy stopped has the reason, and stands for the request.
        stopped = {self._address(request) for request in self._requests if STOPPED in request.headers}
        replaced = [each for each in self._requests if each.failure == _BY_POLICY and self._address(each) in stopped]
        return tuple(
            Load(self._address(request) or "", request.resource_type, request.method, self._failure(request))
            for request in self._requests
            if request not in navigations and request not in replaced and frame.parent_frame != request.frame
        )

    async def scripts(self) -> dict[str, str]:
        """Return the source of each script that was loaded, by its address."""
        loaded = [request for request in self._requests if request.resource_type == "script"]
        sources = {}
        for request in loaded[:_MAX_SCRIPTS]:
            if request in self._responses and request not in self._pending:
                with suppress(Error):  # A redirect has no body, and the browser forgets those of a page that it left.
                    body = await self._responses[request].body()
                    sources[self._address(request) or ""] = body.decode(errors="replace")
        return sources
