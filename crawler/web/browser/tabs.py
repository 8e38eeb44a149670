"""Opening and closing a tab without waiting for ever."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress

from playwright.async_api import BrowserContext, Error, Page

_CLOSING_SECONDS = 2


async def _close_again(page: Page) -> None:
    """Playwright sends only its first request to close a tab."""
    session = await page.context.new_cdp_session(page)
    await session.send("Page.close")
    await page.close()


async def close_tab(page: Page) -> None:
    """Close the tab, and return within seconds whatever it does. One that outlasts them closes with its context."""
    try:
        await asyncio.wait_for(page.close(), _CLOSING_SECONDS)
    except TimeoutError:
        # Chromium forgets the request if it is just putting a new page in the tab, as it does for a PDF.
        with suppress(TimeoutError, Error):
            await asyncio.wait_for(_close_again(page), _CLOSING_SECONDS)


@asynccontextmanager
async def timed_tab(context: BrowserContext, seconds: float) -> AsyncIterator[Page]:
    """Give a new tab, and then close it. Raises TimeoutError if opening it and the block take more than `seconds`."""
    async with AsyncExitStack() as closing, asyncio.timeout(seconds):
        page = await context.new_page()
        closing.push_async_callback(close_tab, page)
        page.set_default_timeout(0)
        yield page
