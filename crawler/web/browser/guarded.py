"""The installed Chromium, Chrome or Edge under Playwright, with no way out but navlab's own client.

Import this only where a browser is needed, since Playwright takes long to load.
"""

import asyncio
import socket
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from typing import Any

from playwright.async_api import Browser, BrowserContext, Error, ProxySettings, async_playwright

from crawler.web.browser.certificate import proxy_certificate
from crawler.web.browser.loopback_proxy import Streams, Web, open_proxy, open_streams
from crawler.web.browser.programs import UNDRIVABLE_FEATURES, NoBrowser, browser_stopped, quiet_flags, require_chromium
from crawler.web.client import Client, Reply
from crawler.web.errors import WebError
from crawler.web.heads import Headers

_CONFINING_FLAGS = (
    # Even if a policy of the machine's replaces the proxy, the browser can then look up and reach no other host.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    # WebRTC's datagrams would pass no proxy. Chromium's builds differ in which of these they read.
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
)
# Playwright may stall on a sandboxed frame that has a process of its own, above all if its address changes.
_FEATURES_OFF = (*UNDRIVABLE_FEATURES, "IsolateSandboxedIframes")
_OPENING_SECONDS = 60
_CLOSING_SECONDS = 10
_MAX_QUOTED = 200


class LiveWeb:
    """The web as `client` reaches it. `failures` holds the last error of each URL that was refused or failed."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self.failures: dict[str, WebError] = {}

    @asynccontextmanager
    async def request(self, method: str, url: str, headers: Headers, body: bytes) -> AsyncIterator[Reply]:
        """Send one request, and give its reply for the length of a `with` block."""
        with self._noting_failure(url):
            async with self._client.request(method, url, headers, body or None) as reply:
                yield reply

    async def connect(self, url: str) -> Streams:
        """Open a connection for a WebSocket."""
        with self._noting_failure(url):
            return await open_streams(self._client.dialer, url)

    async def aclose(self) -> None:
        """Close the client."""
        await self._client.close()

    @contextmanager
    def _noting_failure(self, url: str) -> Iterator[None]:
        try:
            yield
        except WebError as error:
            self.failures[url] = error
            raise


class GuardedBrowser:
    """A running browser. Each of its contexts is a fresh profile, with a proxy of its own."""

    def __init__(self, browser: Browser) -> None:
        self._browser = browser

    @property
    def is_running(self) -> bool:
        """Whether the browser is still there. It may crash or be killed."""
        return self._browser.is_connected()

    @asynccontextmanager
    async def context(self, web: Web, **options: Any) -> AsyncIterator[BrowserContext]:
        """Give a context all of whose requests go to `web`. `options` are those of Playwright's `new_context`.

        A request that `web` refuses fails in the browser as if the connection were cut. Do not use the context's
        `request`, or a route's `fetch`: Playwright sends those itself. Raises NoBrowser if the browser hangs.
        """
        async with open_proxy(web) as proxy:
            opening = self._browser.new_context(proxy=_only_through(proxy), accept_downloads=False, **options)
            try:
                context = await asyncio.wait_for(opening, _OPENING_SECONDS)
            except TimeoutError as error:
                raise browser_stopped() from error
            try:
                yield context
            finally:
                with suppress(Error, TimeoutError):  # The browser may be gone, or hang.
                    await asyncio.wait_for(context.close(), _CLOSING_SECONDS)


def _only_through(proxy: str) -> ProxySettings:
    return {"server": proxy, "bypass": "<-loopback>"}  # Chromium would reach loopback and link-local hosts directly.


@asynccontextmanager
async def guarded_browser(flags: Sequence[str] = ()) -> AsyncIterator[GuardedBrowser]:
    """Run a headless browser, with any further `flags`, for the length of a `with` block.

    Raises NoBrowser if it cannot be started, and in place of any error of Playwright's that leaves the block.
    """
    program = require_chromium()
    async with AsyncExitStack() as stack:
        # The browser's own requests, such as for updates, go to a port that is held and never answers.
        dead_end = stack.enter_context(socket.socket())
        dead_end.bind(("127.0.0.1", 0))
        playwright = await stack.enter_async_context(async_playwright())
        trust = f"--ignore-certificate-errors-spki-list={proxy_certificate().fingerprint}"
        try:
            browser = await playwright.chromium.launch(
                executable_path=program,
                args=[*quiet_flags(_FEATURES_OFF), *_CONFINING_FLAGS, trust, *flags],
                proxy=_only_through(f"http://127.0.0.1:{dead_end.getsockname()[1]}"),
                chromium_sandbox=True,
                handle_sigint=False,
                handle_sigterm=False,
            )
        except Error as error:
            problem = error.message.splitlines()[0][:_MAX_QUOTED]
            raise NoBrowser(
                f"The browser {program} could not be started ({problem}). Name another with NAVLAB_BROWSER."
            ) from error
        stack.push_async_callback(browser.close)
        try:
            yield GuardedBrowser(browser)
        except Error as error:
            raise browser_stopped() from error
