"""Opening and closing a tab without waiting for ever."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from playwright.async_api import BrowserContext, Error, Page

from crawler.web.browser.programs import browser_stopped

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
    """Give a new tab, and then close it. Raises TimeoutError if the block is still running after `seconds`.

    Raises NoBrowser if no tab opens in that time, since that is no fault of the page that was to be shown.
    """
    deadline = asyncio.get_running_loop().time() + seconds
    try:
        async with asyncio.timeout_at(deadline):
            page = await context.new_page()
    except (Error, TimeoutError) as error:
        raise browser_stopped() from error
    page.set_default_timeout(0)
    try:
        async with asyncio.timeout_at(deadline):
            yield page
    finally:
        await close_tab(page)
