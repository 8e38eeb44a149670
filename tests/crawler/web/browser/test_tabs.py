import asyncio
from contextlib import aclosing

import pytest

from crawler.web.browser.guarded import LiveWeb, guarded_browser
from crawler.web.browser.programs import find_chromium
from crawler.web.browser.tabs import close_tab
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
