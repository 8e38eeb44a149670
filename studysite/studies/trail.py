"""From raw events to the views that a participant saw, each with its tab and how it was reached.

A page cannot see its tab, nor whether a move through history went back or forward, so both are worked out here.
An event's kind is one of the `how` values, or:

    history, within     a move through history, to another document or within this one
    replace, redirect   a move that overwrites the present entry, within the document or to another
    leave, click        the page is being left; by a link or a form, if click
    focus               the tab came to the front
    lookup              words were typed into the site's search box, which may answer inside the page
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from studysite.studies.models import ADDITIONS, Event

_REDIRECT_WITHIN = timedelta(seconds=2)
_TYPING_WITHIN = timedelta(seconds=3)


@dataclass(eq=False)
class View:
    event: Event
    how: str
    tab: int
    source: str

    @property
    def at(self) -> datetime:
        return self.event.at


@dataclass
class _Tab:
    number: int
    history: list[str] = field(default_factory=list)
    place: int = -1
    last: View | None = None
    last_kind: str = ""

    def go_to(self, entry: str, kind: str) -> str:
        """Follow the move in this tab's history. For a move through it, gives the direction."""
        if kind in ("history", "within"):
            known = [place for place, other in enumerate(self.history) if other == entry]
            # Without the Navigation API an entry is known only by its URL, which may come twice.
            nearest = min(known, key=lambda place: (place == self.place, abs(place - self.place), place), default=None)
            direction = "forward" if nearest is not None and nearest > self.place else "back"
            self.place = self.place if nearest is None else nearest
            return direction
        if self.history and (kind in ("reload", "replace", "redirect") or self.history[self.place] == entry):
            self.history[self.place] = entry
        else:
            self.history[self.place + 1 :] = [entry]
            self.place += 1
        return kind


class _Browser:
    def __init__(self) -> None:
        self.views: list[View] = []
        self._tabs: dict[str, _Tab] = {}
        self._count = 0
        self._in_front: _Tab | None = None
        self._urls: set[str] = set()

    def _tab_of(self, event: Event) -> _Tab:
        """A tab has one id for each origin. An id that is new, in a tab that is not, continues the tab last used."""
        tab = self._tabs.get(event.tab) if event.tab else None
        if tab is None:
            tab = self._in_front
            if tab is None or (event.opens_tab and tab.history):
                self._count += 1
                tab = _Tab(self._count)
            self._tabs[event.tab] = tab
        self._in_front = tab
        return tab

    def see(self, event: Event) -> None:
        tab = self._tab_of(event)
        if event.kind == "lookup":
            self._look_up(tab, event)
        else:
            self._move(tab, event)

    def _move(self, tab: _Tab, event: Event) -> None:
        before, tab.last_kind = tab.last_kind, event.kind
        if event.kind in ("leave", "click", "focus"):
            return
        how = tab.go_to(event.entry or event.url, event.kind) if event.tab else event.kind
        last = tab.last
        stays = last is not None and last.event.url == event.url
        if stays and event.kind in ("route", "replace", "within"):
            return  # Only the fragment changed.
        if last and _replaces(last, event, before):
            last.event, event.at = event, last.at
            last.how = "search" if event.search and last.how not in ("back", "forward") else last.how
            self._urls.add(event.url)
            return
        how = {"replace": "route", "redirect": "link"}.get(how, how)
        if how == "typed" and before == "click":
            how = "link"
        if event.search and how in ("link", "typed", "route"):
            how = "search"
            if last and last.event.kind == "lookup":  # The box has led to a page of results, which stands for it.
                self.views.remove(last)
        previous = last or (self.views[-1] if self.views else None)
        # A new tab was opened from its referrer, whichever page was viewed last.
        source = (
            event.referrer if last is None and event.referrer in self._urls else previous.event.url if previous else ""
        )
        tab.last = View(event, how, tab.number, source)
        self.views.append(tab.last)
        self._urls.add(event.url)

    def _look_up(self, tab: _Tab, event: Event) -> None:
        last = tab.last
        if last is None or not _is_one_query(last.event.query, event.query):
            tab.last = View(event, "search", tab.number, event.url)
            self.views.append(tab.last)
        elif last.event.kind == "lookup":
            last.event, event.at = event, last.at


def _is_one_query(one: str, other: str) -> bool:
    return bool(one and other) and (one.startswith(other) or other.startswith(one))


def _replaces(last: View, event: Event, before: str) -> bool:
    """Whether the last view was only a way station: a redirect, an address tidied on arrival, or a half-typed query."""
    since = event.at - last.at
    if event.kind == "redirect":
        return before != "click" and since < _REDIRECT_WITHIN and last.event.url != event.url
    if event.kind != "replace":
        return False
    one, other = last.event.query, event.query
    if one and other:
        return _is_one_query(one, other)
    same_path = last.event.url.partition("?")[0] == event.url.partition("?")[0]
    return same_path and not one and not other and since < (_TYPING_WITHIN if last.how == "route" else _REDIRECT_WITHIN)


def views_of(events: Iterable[Event]) -> list[View]:
    """`events` are one participant's, in order of time."""
    browser = _Browser()
    for event in events:
        if event.kind not in ADDITIONS:
            browser.see(event)
    return browser.views
