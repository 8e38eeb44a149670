"""Beginning a question afresh at a lab's seat: one tab on the start page, and the others gone.

`navlab seat` follows the seat at LAUNCHER_PATH. It gives each block a new profile, and replaces a Chromium's tabs.
Where it does not, each page hears of the new start itself and asks for it. The first is given it, and the rest close.
"""

import json
from typing import Any

from crawler.web.urls import split
from studysite.browsing.events import Blocked
from studysite.browsing.injection import Injection
from studysite.browsing.policy import Rules
from studysite.delivery import cleaning, notices
from studysite.delivery.exchange import Exchange
from studysite.delivery.visitors import Launcher, Visitor
from studysite.delivery.watching import LookUp, changes
from studysite.design.addresses import START_URL
from studysite.design.blocks import starts_afresh

_AGAIN = "again"
# With the old page as its referrer, the start page would pass for one that a link had led to.
_NO_REFERRER = ("referrer-policy", "no-referrer")


def _may_start_afresh(visitor: Visitor) -> bool:
    if visitor.rules is None:
        return False
    design = visitor.rules.design
    tasks = design.tasks.get(visitor.state.site, {}).values()
    return bool(design.within) or any(starts_afresh(design, task, is_first=False) for task in tasks)


def news_for_pages(visitor: Visitor) -> dict[str, Any] | None:
    """Return what `browsing/starts.js` is told, or None in a study whose questions all go on from the last page."""
    if not _may_start_afresh(visitor):
        return None
    is_left_to_launcher = visitor.memory.launcher is Launcher.REPLACES_TABS
    return {"mark": visitor.state.start, "url": "" if is_left_to_launcher else f"{START_URL}?{_AGAIN}"}


async def answer_start(exchange: Exchange, visitor: Visitor, rules: Rules) -> None:
    """Open the site window: on the question's own page, on the home page, or on a page that lists search engines."""
    memory = visitor.memory
    is_old_tab = split(exchange.url).query == _AGAIN
    if is_old_tab and memory.started == visitor.state.start:
        await notices.show(exchange, visitor, "closed")
        return
    memory.started = visitor.state.start
    if is_old_tab:  # That address must not stay in the tab's history.
        await _redirect(exchange, START_URL)
    elif cleaning_url := cleaning.next_url(visitor):
        await _redirect(exchange, cleaning_url)
    elif page := _first_page(visitor, rules):
        memory.log.is_starting = True
        await _redirect(exchange, page)
    else:
        # It is no view, but must hear when it has had its turn.
        recorder = Injection(exchange.url, facts={"blocked": Blocked.COVERED}) if _may_start_afresh(visitor) else None
        await notices.show(exchange, visitor, "start", recorder)


def _first_page(visitor: Visitor, rules: Rules) -> str:
    """Return the site's page to begin on, or "" for the whole web. A rehearsal's stand-in has only its home page."""
    if visitor.state.start_url and not visitor.state.stand_in:
        return visitor.state.start_url
    return rules.site.home if rules.treatment.browse == "site" else ""


async def _redirect(exchange: Exchange, url: str) -> None:
    await exchange.reply(302, more=[("location", url), _NO_REFERRER])


async def answer_launcher(exchange: Exchange, visitor: Visitor, look_up: LookUp) -> None:
    """Send a line of JSON that says whether the seat's clock runs, with its block and start, now and at each change."""
    memory = visitor.memory
    memory.launcher = Launcher.REPLACES_TABS if split(exchange.url).query == "tabs" else Launcher.KEEPS_TABS
    try:
        await exchange.start(200, [("content-type", "application/x-ndjson"), ("cache-control", "no-store")])
        await _tell_launcher(exchange, visitor)
        async for latest in changes(visitor, look_up):
            await _tell_launcher(exchange, latest)
    finally:
        memory.launcher = None
    await exchange.end()


async def _tell_launcher(exchange: Exchange, visitor: Visitor) -> None:
    news: dict[str, Any] = {"is_live": visitor.state.is_live}
    if _may_start_afresh(visitor) and not visitor.state.is_over:
        news |= {"block": visitor.state.block, "start": visitor.state.start}
    await exchange.write(json.dumps(news).encode() + b"\n")
