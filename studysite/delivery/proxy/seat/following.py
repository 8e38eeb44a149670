"""Following a seat's participant from the seat's own machine, to learn when their clock stops or they begin afresh."""

import asyncio
import json
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from typing import NamedTuple

import aiohttp

from studysite.delivery.proxy.seat import chromium
from studysite.delivery.proxy.seat.devtools import DevTools
from studysite.delivery.proxy.seat.ticket import Ticket
from studysite.design.addresses import LAUNCHER_PATH, PROXY_HOST

_RETRY_SECONDS = 1


class _News(NamedTuple):
    is_live: bool
    block: int | None = None  # given only while the participant may still begin afresh
    start: int | None = None  # changes whenever a question begins afresh


async def _news(ticket: Ticket, replaces_tabs: bool) -> AsyncGenerator[_News, None]:
    """Yield the participant's state now and then, through any restart of the server."""
    url = f"http://{PROXY_HOST}{LAUNCHER_PATH}"
    if replaces_tabs:
        url += "?tabs"
    async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=None)) as client:
        while True:
            with suppress(aiohttp.ClientError, OSError):
                async with client.get(url, proxy=ticket.proxy, raise_for_status=True) as answer:
                    async for line in answer.content:
                        yield _News(**json.loads(line))
            await asyncio.sleep(_RETRY_SECONDS)


async def until_next_block(ticket: Ticket, devtools: DevTools | None) -> None:
    """Return once the ticket's participant enters another block.

    Until then, have the browser behind `devtools` cover its files while the clock is stopped, and replace its tabs
    whenever a question begins afresh. Without it, the pages do what they can of that themselves.
    """
    was_live = False
    known: _News | None = None
    async with aclosing(_news(ticket, replaces_tabs=devtools is not None)) as stream:
        async for news in stream:
            if news.block is not None:
                if known and news.block != known.block:
                    return
                if known and news.start != known.start and devtools:
                    await chromium.replace_tabs(devtools, ticket)
                known = news
            if news.is_live != was_live and devtools:
                await chromium.cover_files(devtools, is_on=not news.is_live)
            was_live = news.is_live
