"""Showing one page in the browser, in the cheapest way that is safe, and reading what it showed."""

from contextlib import suppress
from typing import NamedTuple

from crawler.cookies import Jar
from crawler.engine.answers import AnswerReader
from crawler.engine.handlers.browser import Rendering
from crawler.engine.rendering.documents import Documents, Fetched
from crawler.engine.rendering.shown import NotShown, Shown
from crawler.engine.rendering.tab import Tab
from crawler.engine.rendering.tabs import Tabs
from crawler.engine.requester import Answer, Requester, Unfetched
from crawler.frontier.outcome import Outcome
from crawler.spec import CrawlSpec
from crawler.web.urls import identity, identity_of_resolved, resolve

_MAX_RELOADS = 2


class View(NamedTuple):
    """What the browser showed, and what the reader of static pages makes of that."""

    shown: Shown
    outcome: Outcome


class Move(NamedTuple):
    """A view that was reached by moving, and what the tab showed before."""

    view: View
    before: Shown


class Viewer:
    """Asks the download handler for renderings. Its first one starts the browser, or raises NoBrowser."""

    def __init__(self, requester: Requester, spec: CrawlSpec, documents: Documents) -> None:
        self.tabs = Tabs(requester, spec)
        self._requester = requester
        self._documents = documents
        self._reader = AnswerReader(requester, spec)

    async def load(self, page: Fetched) -> View:
        """Load a page afresh, and again if its script asks for that with new cookies. Raises NotShown."""
        view = await self._load_with_retry(page)
        for _ in range(_MAX_RELOADS):
            again = view.shown.leaves_for
            if not again or not resolve(again) or identity(again) != identity_of_resolved(page.url):
                break
            if again == page.url and view.outcome.jar == page.jar:
                break
            page = await self._documents.fetch(again, view.outcome.jar)
            view = await self._load_with_retry(page)
        return view

    async def move(self, page: Fetched) -> Move | None:
        """Have the router in a tab show the page. Return None if no tab has its application, or if that fails."""
        async with self.tabs.borrow() as tab:
            before = tab.last
            if before and tab.can_move_to(page.url, page.document, page.jar):
                with suppress(NotShown):
                    return Move(await self._view(tab, page, by_moving=True), before)
        return None

    async def _load_with_retry(self, page: Fetched) -> View:
        try:
            return await self._load_once(page)
        except NotShown as failure:
            if not failure.may_pass:
                raise
        return await self._load_once(page)

    async def _load_once(self, page: Fetched) -> View:
        async with self.tabs.borrow() as tab:
            return await self._view(tab, page, by_moving=False)

    async def _view(self, tab: Tab, page: Fetched, by_moving: bool) -> View:
        meta = {"rendering": Rendering(tab, page.document, page.jar, by_moving)}
        try:
            response = await self._requester.send(page.url, meta)
        except Unfetched as failure:
            raise NotShown(failure.reason, may_pass=False) from None
        shown: Shown | None = response.meta.get("shown")
        if shown is None:
            raise NotShown("a downloader middleware answered in the browser's place", may_pass=False)
        jar: Jar = tab.jar
        outcome = await self._reader.read(Answer(response, jar), identity_of_resolved(page.url), is_home=False)
        outcome.jar = jar
        outcome.size = len(page.document.body)
        outcome.resource_origins = {*outcome.resource_origins, *shown.origins}
        return View(shown, outcome)
