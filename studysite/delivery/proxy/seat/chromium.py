"""A seat in Chromium, Chrome or Edge."""

import asyncio
import base64
import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import Any

import aiohttp
from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from crawler.web.browser.programs import quiet_flags
from studysite.browsing.scripts import function_in
from studysite.delivery.proxy.seat.devtools import Connection, DevTools
from studysite.delivery.proxy.seat.layout import Box, side_by_side
from studysite.delivery.proxy.seat.ticket import Ticket
from studysite.design.addresses import START_URL

_COVER_FILE = function_in(Path(__file__).with_name("cover_file.js"))
_COVER_SECONDS = 2  # A tab that shows a dialog does not answer.


def trust_flag(authority: str) -> str:
    """Return the flag that makes Chromium trust what this authority signs. `authority` is a certificate as PEM."""
    key = x509.load_pem_x509_certificate(authority.encode()).public_key()
    digest = hashlib.sha256(key.public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)).digest()
    return f"--ignore-certificate-errors-spki-list={base64.b64encode(digest).decode()}"


def seat_flags(ticket: Ticket, relay_port: int) -> list[str]:
    """Return the flags that send all but the question window through the relay on this port."""
    return [
        *quiet_flags(),
        f"--proxy-server=http://127.0.0.1:{relay_port}",
        f"--proxy-bypass-list=<-loopback>;{ticket.own_address}",
        trust_flag(ticket.authority),
        "--disable-background-timer-throttling",
        "--disable-search-engine-choice-screen",
        "--test-type",  # Hides the warning bar about the trusted key.
    ]


def prepare(profile: Path) -> None:
    """Make a new profile in this folder, which keeps its downloads inside it."""
    preferences = {
        "download": {"default_directory": str(profile / "Downloads")},
        "savefile": {"default_directory": str(profile / "Downloads")},
        "search": {"suggest_enabled": False},
        "credentials_enable_service": False,
        "homepage": START_URL,
        "homepage_is_newtabpage": False,
        "browser": {"show_home_button": True},
    }
    (profile / "Default").mkdir(parents=True)
    (profile / "Default" / "Preferences").write_text(json.dumps(preferences))


async def _screen(page: Connection) -> Box:
    measure = "[screen.availLeft, screen.availTop, screen.availWidth, screen.availHeight]"
    while not (answer := await page.call("Runtime.evaluate", expression=measure, returnByValue=True)):
        await asyncio.sleep(0.1)  # The page was loading.
    return Box(*answer["result"]["value"])


async def _place(page: Connection, target_id: str, box: Box) -> None:
    window = await page.call("Browser.getWindowForTarget", targetId=target_id)
    # A maximised window cannot be moved.
    await page.call("Browser.setWindowBounds", windowId=window["windowId"], bounds={"windowState": "normal"})
    await page.call("Browser.setWindowBounds", windowId=window["windowId"], bounds=box._asdict())


async def arrange(devtools: DevTools, question_page: dict[str, Any]) -> None:
    """Open the site window beside `question_page`, one of `devtools.pages`. Neither gets a handle on the other."""
    async with devtools.connect(question_page) as page:
        layout = side_by_side(await _screen(page))
        site_page = await page.call("Target.createTarget", url=START_URL, newWindow=True)
        await _place(page, question_page["id"], layout.question)
        await _place(page, site_page["targetId"], layout.site)
        await page.call("Page.bringToFront")


async def replace_tabs(devtools: DevTools, ticket: Ticket) -> None:
    """Open a new tab on the start page, and close all the others but the question window."""
    pages = await devtools.pages() or []
    with suppress(aiohttp.ClientError, OSError):  # The participant may be closing the browser.
        async with devtools.connect_to_browser() as browser:
            # It is opened first, so that the site window stays where it is.
            await browser.call("Target.createTarget", url=START_URL)
            for page in pages:
                is_question_window = page["url"].startswith(f"{ticket.server}/")
                method = "Target.activateTarget" if is_question_window else "Target.closeTarget"
                await browser.call(method, targetId=page["id"])


async def _evaluate(devtools: DevTools, page: dict[str, Any], expression: str) -> None:
    with suppress(aiohttp.ClientError, OSError):  # The tab may be closing, or the time may run out.
        async with asyncio.timeout(_COVER_SECONDS), devtools.connect(page) as tab:
            await tab.call("Runtime.evaluate", expression=expression)


async def cover_files(devtools: DevTools, is_on: bool) -> None:
    """Hide, or show again, every tab that has no recorder to cover it, such as one with a PDF."""
    expression = f"{_COVER_FILE}({json.dumps(is_on)})"
    await asyncio.gather(*(_evaluate(devtools, page, expression) for page in await devtools.pages() or []))
