"""Loading a site's pages through a gateway of the checker's own, so that no server need run and nothing is logged."""

import socket
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django.contrib.staticfiles import finders
from playwright.async_api import BrowserContext, Error, Frame, Page

from crawler import environment
from crawler.web.browser.guarded import GuardedBrowser, LiveWeb
from crawler.web.browser.loopback_proxy import Streams
from crawler.web.client import Client, Reply
from crawler.web.errors import Failure, WebError
from crawler.web.heads import Headers
from crawler.web.proxies import FixedProxy
from crawler.web.urls import origin_of, split
from studysite.browsing.policy import Rules
from studysite.browsing.site_frame import BROWSE_COOKIE, site_settings
from studysite.delivery.gateway.addresses import Place
from studysite.delivery.gateway.application import Gateway
from studysite.delivery.log import Log
from studysite.delivery.origins.live import LiveOrigin
from studysite.preflight.browser.sight import WINDOW
from studysite.preflight.browser.way import NotShown
from studysite.preflight.fetching import OneVisitor
from studysite.runtime.gateway import gateway_host, label_in
from studysite.runtime.http_server import serving
from studysite.studies.labels import label_for, label_url
from studysite.studies.models import Study
from studysite.studies.seats import Pass

_BLOCK = 1
_SCRIPT_PATH = "/site_frame.js"
_HOLDER = (
    f'<!doctype html><body style="margin: 0; height: 100vh; overflow: hidden"><script src={_SCRIPT_PATH}></script>'
)
_SHOW = """async ([settings, url]) => {
  const site = navlabSite.hold(document.body, settings);
  await site.prepare();
  site.open(url);
}"""


def _gateway_url() -> str:
    """The browser's proxy ends its TLS and chooses where each name leads, so this needs no record or certificate."""
    return f"https://{gateway_host()}"


@dataclass(frozen=True)
class Guest:
    """A made-up remote participant. `settings` are those of their frame, and `place` knows their site's labels."""

    lookup: OneVisitor
    settings: dict[str, Any]
    place: Place


def guest_of(study: Study, rules: Rules, urls: list[str]) -> Guest:
    """Return a guest who may browse under these rules. The origins of `urls` get labels, and so later certificates."""
    gateway = _gateway_url()
    labels = [label_for(study, url, _BLOCK) for url in (rules.site.home, *urls)]
    origins = {label_url(label.name, gateway): label.origin for label in labels}
    state = Pass(0, is_live=True, participant=0, digest_key=study.digest_key, study=study.pk, block=_BLOCK)
    lookup = OneVisitor(rules, state)
    settings = site_settings(study, rules.site, _BLOCK, lookup.token, gateway)
    return Guest(lookup, settings, Place(settings["entrance"], labels[0].origin, gateway, origins))


async def _body(data: bytes) -> AsyncIterator[bytes]:
    yield data


def _holder_reply(url: str) -> Reply:
    """Answer for the participant's own page, which here holds nothing but the site."""
    if split(url).path == _SCRIPT_PATH:
        script = Path(str(finders.find("navlab/site_frame.js"))).read_bytes()
        return Reply(200, [("content-type", "text/javascript")], _body(script))
    policy = f"frame-src {label_url('*', _gateway_url())}"
    return Reply(200, [("content-type", "text/html"), ("content-security-policy", policy)], _body(_HOLDER.encode()))


class _GatewayWeb(LiveWeb):
    """Stands where a reverse proxy would. Nothing but the gateway at `port` can be reached."""

    def __init__(self, port: int) -> None:
        self._address = f"http://127.0.0.1:{port}"
        super().__init__(Client(lambda url: origin_of(url) == self._address, proxies=FixedProxy(None)))

    def _behind(self, url: str) -> str:
        if label_in(split(url).host) is None:
            raise WebError(Failure.PRIVATE, "it goes round the gateway")
        return self._address + url.removeprefix(origin_of(url))

    @asynccontextmanager
    async def request(self, method: str, url: str, headers: Headers, body: bytes) -> AsyncIterator[Reply]:
        if origin_of(url) == _gateway_url():
            yield _holder_reply(url)
            return
        async with super().request(method, self._behind(url), [("host", split(url).host), *headers], body) as reply:
            yield reply

    async def connect(self, url: str) -> Streams:
        return await super().connect(self._behind(url))


@asynccontextmanager
async def _running_gateway(lookup: OneVisitor) -> AsyncIterator[int]:
    """Serve the labels on loopback, and give the port."""
    listening = socket.create_server(("127.0.0.1", 0))
    port = listening.getsockname()[1]
    origin = LiveOrigin({port}, environment.private_hosts(), environment.site_timeout())
    gateway = Gateway(lookup, origin, Log(keep=lambda reports: None), url=_gateway_url())
    try:
        async with serving(gateway, listening):
            yield port
    finally:
        await origin.close()


@dataclass(frozen=True)
class GatewayWay:
    """Each page is shown in a frame that fills its tab."""

    context: BrowserContext
    guest: Guest

    async def open(self, page: Page, url: str) -> Frame:
        """Have the participant's page open the address, and return the site's frame."""
        await page.goto(_gateway_url())
        try:
            await page.evaluate(_SHOW, [self.guest.settings, url])
        except Error as error:
            raise NotShown("the gateway's worker cannot be installed") from error
        element = await page.wait_for_selector("iframe")
        frame = await element.content_frame() if element else None
        assert frame is not None
        return frame

    def real(self, url: str) -> str:
        """Return the address that one at a label stands for, or any other as it is."""
        address, mark, fragment = url.partition("#")
        return (self.guest.place.real(address) or address) + mark + fragment


@asynccontextmanager
async def gateway_way(browser: GuardedBrowser, guest: Guest) -> AsyncIterator[GatewayWay]:
    """Give a fresh profile in which the guest's site is loaded through the gateway."""
    async with (
        _running_gateway(guest.lookup) as port,
        aclosing(_GatewayWeb(port)) as web,
        browser.context(web, viewport=WINDOW) as context,
    ):
        await context.add_cookies(
            [
                {
                    "name": BROWSE_COOKIE,
                    "value": guest.lookup.token,
                    "domain": f".{gateway_host()}",
                    "path": "/",
                    "httpOnly": True,
                    "secure": True,
                }
            ]
        )
        yield GatewayWay(context, guest)
