import asyncio
from contextlib import aclosing
from types import SimpleNamespace

import pytest

from crawler.web.browser.guarded import LiveWeb, guarded_browser
from crawler.web.browser.programs import NoBrowser, find_chromium
from crawler.web.browser.tabs import close_tab, timed_tab
from crawler.web.client import Client
from tests.support.needs import need
from tests.support.sites import reply


@pytest.mark.slow
def test_a_tab_closes_even_while_a_pdf_is_put_in_it(serve):
    """Playwright's own `close` never returns in about one of these tries in eight."""
    need(find_chromium(), "Chromium")
    site = serve({"/fee.pdf": reply(body=b"%PDF-1.4", kind="application/pdf")})

    async def tabs_left_open():
        async with (
            guarded_browser() as browser,
            aclosing(LiveWeb(Client(lambda url: True))) as web,
            browser.context(web) as context,
        ):
            for _ in range(12):
                tab = await context.new_page()
                await tab.goto(f"{site.url}/fee.pdf", wait_until="commit")
                await close_tab(tab)
            return context.pages

    assert asyncio.run(asyncio.wait_for(tabs_left_open(), 120)) == []


@pytest.mark.slow
def test_a_tab_that_hangs_is_closed_and_a_dead_browser_is_told_from_it():
    need(find_chromium(), "Chromium")

    async def steps():
        async with (
            guarded_browser() as browser,
            aclosing(LiveWeb(Client(lambda url: False))) as web,
            browser.context(web) as context,
        ):
            tab = await context.new_page()
            # Its tab is ready, so the limit cannot fall on the opening.
            ready = SimpleNamespace(new_page=lambda: asyncio.sleep(0, tab))
            with pytest.raises(TimeoutError):
                async with timed_tab(ready, 0.2):
                    await tab.evaluate("new Promise(() => {})")
            assert context.pages == []

            await context.browser.close()
            with pytest.raises(NoBrowser, match="stopped working"):
                await timed_tab(context, 60).__aenter__()

    asyncio.run(steps())


def test_a_browser_that_opens_no_tab_in_time_has_stopped_working():
    hanging = SimpleNamespace(new_page=asyncio.Event().wait)
    with pytest.raises(NoBrowser, match="stopped working"):
        asyncio.run(timed_tab(hanging, 0).__aenter__())
