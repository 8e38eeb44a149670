"""Loading a site's pages as any visitor would, with nothing of navlab's between but the address guard."""

from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, aclosing, asynccontextmanager
from dataclasses import dataclass

import aiohttp
from playwright.async_api import BrowserContext, Error, Frame, Page
from yarl import URL

from crawler import environment
from crawler.web.analytics import is_analytics
from crawler.web.browser.guarded import GuardedBrowser, LiveWeb
from crawler.web.browser.loopback_proxy import Streams, Web
from crawler.web.client import Client, Reply, broke_off
from crawler.web.errors import Failure, WebError
from crawler.web.heads import Headers
from crawler.web.media import HTML, XHTML, declared_type
from crawler.web.scope import Scope
from studysite.browsing.policy import Rules
from studysite.preflight.browser.sight import WINDOW
from studysite.preflight.browser.way import IsFile, NotShown
from studysite.preflight.fetching import proxied_session


class _SiteWeb(LiveWeb):
    """The live web, with the site's password, and without the analytics that the gateway leaves out too."""

    def __init__(self, rules: Rules) -> None:
        private_hosts = Scope(environment.private_hosts())
        super().__init__(Client(lambda url: rules.is_study_site(url) or url in private_hosts))
        self._sign_in = rules.sign_in

    @asynccontextmanager
    async def request(self, method: str, url: str, headers: Headers, body: bytes) -> AsyncIterator[Reply]:
        if is_analytics(url):
            raise WebError(Failure.PRIVATE, "analytics are left out")
        if self._sign_in and self._sign_in.is_due(url) and "authorization" not in dict(headers):
            headers = [*headers, ("authorization", self._sign_in.authorization)]
        async with super().request(method, url, headers, body) as reply:
            yield reply


class _ProxiedWeb:
    """The web as the lab sees it. A frozen site exists only there."""

    def __init__(self, session: aiohttp.ClientSession) -> None:
        self._session = session

    @asynccontextmanager
    async def request(self, method: str, url: str, headers: Headers, body: bytes) -> AsyncIterator[Reply]:
        if is_analytics(url):
            raise WebError(Failure.PRIVATE, "analytics are left out")
        try:
            async with self._session.request(
                method,
                URL(url, encoded=True),
                headers=headers,
                data=body or None,
                allow_redirects=False,
                auto_decompress=False,
            ) as response:
                received = [(name.decode().lower(), value.decode("latin-1")) for name, value in response.raw_headers]
                yield Reply(response.status, received, response.content.iter_any())
        except aiohttp.ClientError as error:
            raise broke_off() from error

    async def connect(self, url: str) -> Streams:
        raise WebError(Failure.NO_CONNECTION, "WebSockets are left out of this check")


@asynccontextmanager
async def _proxied_web(rules: Rules) -> AsyncIterator[Web]:
    async with proxied_session(rules, aiohttp.DummyCookieJar()) as session:
        yield _ProxiedWeb(session)


@dataclass(frozen=True)
class DirectWay:
    """Each page has a tab to itself, at its real address."""

    context: BrowserContext

    async def open(self, page: Page, url: str) -> Frame:
        """Go to the address, and return the tab's own frame."""
        try:
            response = await page.goto(url, wait_until="commit")
        except Error as error:
            if "Download is starting" in error.message:
                raise IsFile from error
            raise NotShown("it does not load") from error
        if response and declared_type(list(response.headers.items())).essence not in (HTML, XHTML, ""):
            raise IsFile
        return page.main_frame

    def real(self, url: str) -> str:
        """Every address is real already."""
        return url


@asynccontextmanager
async def direct_way(browser: GuardedBrowser, rules: Rules) -> AsyncIterator[DirectWay]:
    """Give a fresh profile in which the site of these rules is loaded directly."""
    opening: AbstractAsyncContextManager[Web] = _proxied_web(rules) if rules.site.frozen else aclosing(_SiteWeb(rules))
    # A study refuses a site's own service worker, in the lab as well.
    async with opening as web, browser.context(web, viewport=WINDOW, service_workers="block") as context:
        yield DirectWay(context)


@asynccontextmanager
async def lab_way(browser: GuardedBrowser, rules: Rules) -> AsyncIterator[DirectWay]:
    """Give a fresh profile in which the site is loaded through the proxy, under these rules."""
    async with _proxied_web(rules) as web, browser.context(web, viewport=WINDOW, service_workers="block") as context:
        yield DirectWay(context)
