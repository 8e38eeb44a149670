"""Loading a site's pages both ways, and once more where they differ."""

import asyncio

from django.db import connection

from analysis.progress import Progress
from crawler.web.browser.guarded import guarded_browser
from crawler.web.browser.programs import browser_stopped
from studysite.browsing.policy import Rules
from studysite.preflight.browser.differences import Comparison, compared, differences
from studysite.preflight.browser.direct import direct_way
from studysite.preflight.browser.looking import look, seconds_for_a_look
from studysite.preflight.browser.sight import Sight
from studysite.preflight.browser.through_gateway import Guest, gateway_way, guest_of
from studysite.preflight.browser.way import Way
from studysite.studies.allowances import note_resources
from studysite.studies.models import Study

_MAX_LOADS = 4  # of one page
_SPARE_SECONDS = 60  # for starting the browser, and for closing its tabs


def _resources(sights: list[Sight]) -> list[str]:
    """The gateway would serve no page from another host, and send it nothing."""
    loads = [load for sight in sights for load in sight.loads]
    return [load.url for load in loads if load.method == "GET" and load.kind != "document" and not load.failure]


def _prepare_gateway(study: Study, rules: Rules, sights: list[Sight]) -> Guest:
    """Allow the hosts that the pages needed. This runs in a thread, since Django will not work inside an event loop."""
    try:
        note_resources(study, _resources(sights))
        return guest_of(study, rules, [sight.url for sight in sights if sight.url and sight.url in rules.site.scope])
    finally:
        connection.close()


async def _compare(url: str, first: Sight, direct: Way, gateway: Way, rules: Rules, delay: float) -> Comparison:
    if first.problem:
        return Comparison(url, first)
    await asyncio.sleep(delay)
    through = await look(gateway, url)
    if not differences([first], [through], rules.site.scope):
        return Comparison(url, first, through)

    await asyncio.sleep(delay)
    second = await look(direct, url)
    await asyncio.sleep(delay)
    again = await look(gateway, url)
    return compared(url, [first, second], [through, again], rules.site.scope)


async def _compare_all(
    study: Study, rules: Rules, urls: list[str], delay: float, on_progress: Progress
) -> list[Comparison]:
    async with guarded_browser() as browser, direct_way(browser, rules) as direct:
        sights: dict[str, Sight] = {}
        for url in urls:
            await asyncio.sleep(delay)
            sights[url] = await look(direct, url)
            on_progress(len(sights), 2 * len(urls))

        guest = await asyncio.to_thread(_prepare_gateway, study, rules, list(sights.values()))
        comparisons = []
        async with gateway_way(browser, guest) as gateway:
            for url, sight in sights.items():
                comparisons.append(await _compare(url, sight, direct, gateway, rules, delay))
                on_progress(len(urls) + len(comparisons), 2 * len(urls))
    return comparisons


async def compare_pages(
    study: Study, rules: Rules, urls: list[str], delay: float, on_progress: Progress
) -> list[Comparison]:
    """Compare each of these pages of one site, with `delay` seconds between loads.

    The hosts of the resources that the pages load directly are added to those that the gateway may reach.
    Raises NoBrowser if the browser cannot be started, or if it crashes or hangs.
    """
    seconds = len(urls) * _MAX_LOADS * (delay + seconds_for_a_look()) + _SPARE_SECONDS
    try:
        async with asyncio.timeout(seconds):
            return await _compare_all(study, rules, urls, delay, on_progress)
    except TimeoutError as error:
        raise browser_stopped() from error
