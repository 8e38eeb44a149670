"""Loading a site's pages as its crawl did: at the same pace, and with a browser only if that needed one."""

import asyncio

from studysite.browsing.policy import Rules
from studysite.preflight.fetched import Fetched
from studysite.preflight.fetching import through_proxy
from studysite.studies.pages import SitePages

USUAL_DELAY = 1.0


def delay_for(known: SitePages) -> float:
    """Return the seconds to leave between requests: as many as the site's crawl left."""
    if known.crawl is None:
        return USUAL_DELAY
    return known.crawl.spec.delay


def needs_browser(known: SitePages) -> bool:
    """Return whether the site's crawl showed any page in a browser."""
    return known.crawl is not None and bool(known.crawl.require_graph().rendered)


async def fetch_pages(rules: Rules, urls: list[str], delay: float) -> dict[str, Fetched]:
    """Return what is at each address, without running any script, with `delay` seconds between them."""
    async with through_proxy(rules, delay) as fetcher:
        return {url: await fetcher.get(url) for url in urls}


async def _render(rules: Rules, urls: list[str], delay: float) -> dict[str, Fetched]:
    # Imported here, since Playwright takes long to load.
    from studysite.preflight.browser.rendered import rendered_pages

    return await rendered_pages(rules, urls, delay)


def load_pages(rules: Rules, urls: list[str], known: SitePages, delay: float) -> dict[str, Fetched]:
    """Return what is at each address, with `delay` seconds between them. Raises NoBrowser."""
    load = _render if needs_browser(known) else fetch_pages
    return asyncio.run(load(rules, urls, delay))


def load_failures(loaded: dict[str, Fetched]) -> list[str]:
    """Return a sentence for each of these addresses that did not load."""
    return [f"{url} does not load: {page.problem}." for url, page in loaded.items() if page.problem]
