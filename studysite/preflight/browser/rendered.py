"""Loading pages whose links need a script, with their menus opened as a crawl opens them."""

import asyncio
import json

from playwright.async_api import BrowserContext, Error, Page, Request, Response

from crawler import environment
from crawler.engine.rendering.network import Network
from crawler.engine.rendering.tab import page_script
from crawler.web.browser.guarded import guarded_browser
from crawler.web.browser.tabs import timed_tab
from crawler.web.media import HTML
from studysite.browsing.policy import Rules
from studysite.preflight.browser.direct import direct_way
from studysite.preflight.browser.sight import BUILDING_BLOCKS
from studysite.preflight.browser.traffic import GIVEN_UP
from studysite.preflight.browser.way import browser_failure
from studysite.preflight.fetched import TOO_SLOW, Fetched

_MAX_ROUNDS = 20  # of requests that lead to further requests
_MENU_SECONDS = 10


def _lost_parts(page: Page, rules: Rules) -> list[str]:
    """Return a list that will hold the site's scripts and data that fail to load, for a reason that may pass."""
    lost = []

    def note(request: Request) -> None:
        is_given_up = request.failure == GIVEN_UP
        if request.resource_type in BUILDING_BLOCKS and request.url in rules.site.scope and not is_given_up:
            lost.append(request.url)

    def note_if_failing(response: Response) -> None:
        if response.status >= 500 or response.status == 429:
            note(response.request)

    page.on("requestfailed", note)
    page.on("response", note_if_failing)
    return lost


async def _read(page: Page, url: str, rules: Rules) -> Fetched:
    network = Network(page, is_answering=lambda: False)
    lost = _lost_parts(page, rules)
    response = await page.goto(url)
    if response and not response.ok:
        return Fetched(url, f"HTTP {response.status}")
    answer = None
    while answer is None:
        for _ in range(_MAX_ROUNDS):
            if network.was_used:
                await network.wait()
                await page.evaluate("navlabCrawler.rest()")
        answer = await page.evaluate("(seconds) => navlabCrawler.next(seconds)", _MENU_SECONDS)
    shown = json.loads(answer)
    # A page that is half built would seem to have lost its links.
    if lost:
        return Fetched(url, f"its part {lost[0]} does not load")
    if shown["is_cut_short"]:
        return Fetched(url, "its menus take too long to open")
    return Fetched(shown["url"], source=shown["html"], media_type=HTML)


async def _load(context: BrowserContext, url: str, rules: Rules) -> Fetched:
    try:
        async with timed_tab(context, environment.site_timeout() + 2 * _MENU_SECONDS) as page:
            return await _read(page, url, rules)
    except TimeoutError:
        return Fetched(url, TOO_SLOW)
    except Error as error:
        return Fetched(url, browser_failure(error))


async def rendered_pages(rules: Rules, urls: list[str], delay: float) -> dict[str, Fetched]:
    """Return each page's markup once its scripts have run, with `delay` seconds between loads. Raises NoBrowser."""
    pages = {}
    async with guarded_browser() as browser, direct_way(browser, rules) as direct:
        await direct.context.add_init_script(page_script())
        for url in urls:
            await asyncio.sleep(delay)
            pages[url] = await _load(direct.context, url, rules)
    return pages
