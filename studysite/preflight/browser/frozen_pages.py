"""Loading a frozen site's pages, so that the study keeps whatever their scripts fetch."""

from analysis.progress import Progress
from crawler.web.browser.guarded import guarded_browser
from studysite.browsing.policy import Rules
from studysite.preflight.browser.direct import lab_way
from studysite.preflight.browser.looking import look
from studysite.preflight.browser.sight import Sight


async def load_frozen(rules: Rules, urls: list[str], on_progress: Progress) -> dict[str, Sight]:
    """Return what each page shows at a lab's seat. Raises NoBrowser."""
    sights = {}
    async with guarded_browser() as browser, lab_way(browser, rules) as way:
        for url in urls:
            sights[url] = await look(way, url)
            on_progress(len(sights), len(urls))
    return sights
