"""One remote participant of a rehearsal: an HTTP client that does what a link's page and the site's frame do."""

import asyncio
import json
import re
import socket
import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import aiohttp
from aiohttp.abc import ResolveResult
from selectolax.lexbor import LexborHTMLParser

from crawler.errors import UserError
from crawler.web.tls import upstream_tls
from crawler.web.urls import origin_of, resolve
from studysite.browsing.injection import LOG_PATH
from studysite.design.schema import Design
from studysite.simulation.scripted import PAGES_PER_QUESTION, Acknowledged, Script, asks_of_a_site

# These are a browser's: see remote_window.js, the server's keep-alive time, and the headers of a page's requests.
_PULSE_SECONDS = 30
_LOADING_POLL_SECONDS = 0.2
_KEEP_ALIVE_SECONDS = 70
_FOR_STYLE = {"Accept": "text/css", "Sec-Fetch-Dest": "style", "Sec-Fetch-Mode": "no-cors"}
_FOR_SCRIPT = {"Sec-Fetch-Dest": "empty", "Sec-Fetch-Mode": "cors"}
_SERVED_KEY = re.compile(r'data-served="(\w+)"')
_DISPLAYS = {
    "phone": {"touch": "true", "short_side": "390", "width": "390", "height": "664"},
    "tablet": {"touch": "true", "short_side": "820", "width": "820", "height": "1100"},
    "computer": {"touch": "false", "short_side": "1080", "width": "1400", "height": "900"},
}


class _Page(NamedTuple):
    """What a visitor needs of a page. Its tree takes a megabyte, so none is kept while they browse."""

    heading: str
    facts: dict[str, Any]
    form: dict[str, str]
    is_browsing: bool
    asks_of_a_site: bool
    reference: str | None  # which only the last page has


class _BrowsersResolver(aiohttp.ThreadedResolver):
    """Takes every name under localhost to be this machine, as browsers do and the system may not."""

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        return await super().resolve("localhost" if host.endswith(".localhost") else host, port, family)


@dataclass
class ScriptedVisitor(Script):
    """Takes part by the link at `server`, after `delay` seconds. It knows its `code` once it has finished."""

    design: Design = field(kw_only=True)
    delay: float = field(kw_only=True, default=0)

    async def take_part(self) -> None:
        """Open the link and go through the whole study. Raises UserError if the server refuses or stays silent."""
        await asyncio.sleep(self.delay)
        self._frame: dict[str, Any] = {}
        self._start: int | None = None
        self._label = ""  # the origin under which the gateway serves the site
        self._path = "/"
        self._shown_at = time.monotonic()
        self._client = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(
                ssl=upstream_tls(), resolver=_BrowsersResolver(), keepalive_timeout=_KEEP_ALIVE_SECONDS
            ),
            cookie_jar=aiohttp.CookieJar(unsafe=True, treat_as_secure_origin=origin_of(self.server)),
            timeout=aiohttp.ClientTimeout(30),
        )
        async with self._client:
            pulse = asyncio.create_task(self._pulse())
            try:
                await self._fill_forms()
            finally:
                pulse.cancel()

    async def _pulse(self) -> None:
        while True:
            await asyncio.sleep(self._shown_at + _PULSE_SECONDS - time.monotonic())
            if time.monotonic() >= self._shown_at + _PULSE_SECONDS:
                self._shown_at = time.monotonic()
                with suppress(aiohttp.ClientError, OSError):
                    async with self._client.post(f"{self.server}/pulse") as answer:
                        await answer.read()

    async def _page(self, form: dict[str, str] | None = None) -> str:
        """Send the form, or with none ask for the present page. Return the markup of the page that follows."""
        if form is None:
            reply = await self._request("GET", self.server)
        else:
            form = form | _DISPLAYS[self.design.devices[0]] | {"can_run": "true", "frame": self._frame.get("tag", "")}
            reply = await self._request("POST", self.server, data=form, headers={"Origin": origin_of(self.server)})
        if reply.status != 200:
            step = form["step"] if form else "link's"
            raise UserError(f"{origin_of(self.server)} refused the {step} page with HTTP {reply.status}.")
        self._shown_at = time.monotonic()
        return reply.text

    def _read(self, markup: str) -> _Page:
        tree = LexborHTMLParser(markup)
        reference = tree.css_first("#reference")
        return _Page(
            heading=tree.css("h1")[0].text(),
            facts=json.loads(tree.css("#facts")[0].text()),
            form=self._filled(tree),
            is_browsing=bool(tree.css("body.browsing")),
            asks_of_a_site=asks_of_a_site(tree),
            reference=reference.text() if reference else None,
        )

    async def _fill_forms(self) -> None:
        page = self._read(await self._page())
        while page.reference is None:
            await self._hold_site(page.facts, is_shown=page.is_browsing)
            page = self._read(await self._go_on_from(page))
        self.code = page.reference

    async def _go_on_from(self, page: _Page) -> str:
        """Do what the page asks for, and return the next one's markup."""
        form = page.form
        stage, _, position = form.get("step", "").partition("-")
        if stage == "question" and page.asks_of_a_site:
            return await self._answer(form, int(position), await self._browse())
        if stage == "question" and "action" not in form:
            await asyncio.sleep(self.pace)
            return await self._answer(form, int(position))
        if stage == "screening":
            return await self._page(form | {f"item-{asked.id}": asked.admit[0] for asked in self.design.screening})
        if stage:
            return await self._page(form)
        if page.facts["state"]["step"] == "none":
            raise UserError(f"The link said: {page.heading}.")
        return await self._page_after(page.facts["state"]["step"])

    async def _page_after(self, step: str) -> str:
        """Wait, as for a start page or the end of a pause, until the server has moved on from this step."""
        while json.loads((await self._request("POST", f"{self.server}/pulse")).text)["step"] == step:
            await asyncio.sleep(_LOADING_POLL_SECONDS)
        return await self._page()

    async def _hold_site(self, facts: dict[str, Any], is_shown: bool) -> None:
        """Open the site's home page, if a question begins afresh."""
        self._frame = self._frame | facts["frame"] if "frame" in facts else {}
        if is_shown and self._start != facts["state"]["start"]:
            self._start = facts["state"]["start"]
            home = urlsplit(self.home)
            entrance = f"{self._frame['settings']['entrance']}/__navlab__/start/{home.scheme}/{home.netloc}/"
            await self._view(entrance)

    async def _view(self, url: str) -> None:
        """Load a page and its style sheet through the gateway, report it as the recorder does, and choose a link."""
        reply = await self._request("GET", url, headers={"Accept": "text/html"})
        served = _SERVED_KEY.search(reply.text)
        if reply.status != 200 or served is None:
            return
        self.pages += 1
        self._label = origin_of(reply.url)
        await self._request("GET", f"{self._label}/style.css", headers=_FOR_STYLE)
        now = 1000 * time.time()
        real_url = resolve(urlsplit(reply.url).path, self.home)
        event = {"key": f"{self.rng.getrandbits(64):x}", "kind": "link", "at": now, "url": real_url, "tab": "tab"}
        batch = {"sent": now, "events": [event | {"served": served[1]}]}
        await self._request("POST", self._label + LOG_PATH, data=json.dumps(batch), headers=_FOR_SCRIPT)
        self._path = self.rng.choice(LexborHTMLParser(reply.text).css("a")).attributes["href"] or "/"

    async def _browse(self) -> str:
        """View a few pages, and return an address to give as evidence."""
        for _ in range(PAGES_PER_QUESTION):
            if self._frame and self._label:
                await self._view(self._label + self._path)
            await self._read_page()
        return f"{resolve(self._path, self.home)}?n={self.rng.getrandbits(32)}"

    async def _answer(self, form: dict[str, str], position: int, evidence: str = "") -> str:
        began = time.perf_counter()
        page = await self._page(form | {"evidence": evidence})
        self.acknowledged.append(Acknowledged(position, form.get("answer", ""), evidence, time.perf_counter() - began))
        return page
