"""A seat in Chromium, Chrome or Edge."""

import asyncio
import base64
import hashlib
import json
from itertools import count
from pathlib import Path
from typing import Any

import aiohttp
from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from studysite.design.addresses import START_URL
from studysite.seat.browsers import quiet_flags
from studysite.seat.layout import Box, side_by_side
from studysite.seat.ticket import Ticket

# Trying https first would meet the proxy's fault page, where a direct browser falls back to http.
_FEATURES_OFF = "HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,OmniboxDefaultTypedNavigationsToHttps,Translate"


def trust_flag(authority: str) -> str:
    key = x509.load_pem_x509_certificate(authority.encode()).public_key()
    digest = hashlib.sha256(key.public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)).digest()
    return f"--ignore-certificate-errors-spki-list={base64.b64encode(digest).decode()}"


def seat_flags(ticket: Ticket, relay_port: int) -> list[str]:
    return [
        *quiet_flags(),
        f"--proxy-server=http://127.0.0.1:{relay_port}",
        f"--proxy-bypass-list=<-loopback>;{ticket.own_address}",
        trust_flag(ticket.authority),
        f"--disable-features={_FEATURES_OFF}",
        "--disable-background-timer-throttling",
        "--disable-search-engine-choice-screen",
        "--test-type",  # Hides the warning bar about the trusted key.
    ]


def prepare(profile: Path) -> None:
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


async def arrange(debugging_port: int) -> None:
    """Open the site window beside the question window. Neither gets a handle on the other."""
    async with aiohttp.ClientSession(f"http://127.0.0.1:{debugging_port}") as client:
        page = None
        while page is None:
            await asyncio.sleep(0.1)
            try:
                async with client.get("/json/list") as answer:
                    page = next((target for target in await answer.json() if target["type"] == "page"), None)
            except aiohttp.ClientError:
                continue
        async with client.ws_connect(f"/devtools/page/{page['id']}") as socket:
            numbers = count(1)

            async def call(method: str, **params: Any) -> Any:
                await socket.send_json({"id": (number := next(numbers)), "method": method, "params": params})
                while (message := await socket.receive_json()).get("id") != number:
                    continue
                return message.get("result")

            measure = "[screen.availLeft, screen.availTop, screen.availWidth, screen.availHeight]"
            while not (screen := await call("Runtime.evaluate", expression=measure, returnByValue=True)):
                await asyncio.sleep(0.1)  # The page was loading.
            site = await call("Target.createTarget", url=START_URL, newWindow=True)
            for target, box in zip(
                (page["id"], site["targetId"]), side_by_side(Box(*screen["result"]["value"])), strict=True
            ):
                window = (await call("Browser.getWindowForTarget", targetId=target))["windowId"]
                await call("Browser.setWindowBounds", windowId=window, bounds={"windowState": "normal"})
                await call("Browser.setWindowBounds", windowId=window, bounds=box._asdict())
            await call("Page.bringToFront")
