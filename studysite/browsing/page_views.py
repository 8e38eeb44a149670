"""From raw events to the views that a participant saw, each with its tab and how it was reached.

A page cannot see its tab, nor whether a move through history went back or forward, so both are worked out here.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from studysite.browsing.events import ADDED_LINK_KINDS, FAULT_KINDS, Blocked, How, Kind
from studysite.browsing.logged import LoggedEvent
from studysite.browsing.presses import Presses
from studysite.browsing.tab_history import IN_PLACE, TabHistory

_REDIRECT_WITHIN = timedelta(seconds=2)
_TYPING_WITHIN = timedelta(seconds=3)
_RECORDER_STARTS_WITHIN = timedelta(seconds=2)
_NEXT_PAGE_WITHIN = timedelta(seconds=60)
_IN_PAGE = (Kind.ROUTE, Kind.REPLACE, Kind.SETTLE, Kind.WITHIN)
_NO_MOVES = (Kind.LEAVE, Kind.CLICK, Kind.FOCUS)
_HOW_OF_KIND: dict[str, How] = {
    Kind.START: How.START,
    Kind.LINK: How.LINK,
    Kind.REDIRECT: How.LINK,
    Kind.TYPED: How.TYPED,
    Kind.RELOAD: How.RELOAD,
    Kind.BACK: How.BACK,
    Kind.FORWARD: How.FORWARD,
    Kind.ROUTE: How.ROUTE,
    Kind.REPLACE: How.ROUTE,
    Kind.SETTLE: How.ROUTE,
}


@dataclass(eq=False)
class View:
    """A page that the participant saw."""

    event: LoggedEvent
    how: How
    tab: int  # counted from 1, in the order in which the tabs were first seen
    source: str  # the address that it was reached from, or "" for the first view

    @property
    def at(self) -> datetime:
        """The time at which the page was shown."""
        return self.event.at


@dataclass
class _Move:
    event: LoggedEvent
    kind: str  # how the page was reached, which a later reload does not change


@dataclass
class _Tab:
    number: int = 0  # given with its first view
    history: TabHistory = field(default_factory=TabHistory)
    last: View | None = None
    last_kind: str = ""
    unseen: _Move | None = None  # where it went while it was covered


class _Browser:
    """A model of the participant's browser, which replays their events and collects the views."""

    def __init__(self) -> None:
        self.views: list[View] = []
        self._tabs: dict[str, _Tab] = {}
        self._tab_count = 0
        self._in_front: _Tab | None = None
        self._urls: set[str] = set()

    def _tab_of(self, event: LoggedEvent) -> _Tab:
        """A tab has one id for each origin. An id that is new, in a tab that is not, continues the tab last used."""
        tab = self._tabs.get(event.tab) if event.tab else None
        if tab is None:
            tab = self._in_front
            if tab is None or (event.opens_tab and not tab.history.is_empty):
                tab = _Tab()
            self._tabs[event.tab] = tab
        self._in_front = tab
        return tab

    def see(self, event: LoggedEvent) -> None:
        """Replay the next event."""
        if event.kind == Kind.TITLE:
            self._retitle(event)
            return
        tab = self._tab_of(event)
        if event.kind == Kind.LOOKUP:
            self._look_up(tab, event)
            return
        kind_before = tab.last_kind
        tab.last_kind = event.kind
        if event.kind == Kind.UNCOVER:
            self._uncover(tab, event)
        elif event.kind not in _NO_MOVES:
            self._move(tab, event, kind_before)

    def _retitle(self, event: LoggedEvent) -> None:
        tab = self._tabs.get(event.tab)
        if tab and tab.last and _is_same_page(tab.last.event, event):
            tab.last.event.title = event.title

    def _move(self, tab: _Tab, event: LoggedEvent, kind_before: str) -> None:
        move = event.kind
        if event.tab:
            move = tab.history.follow(event.entry or event.url, event.kind)
        if move == Kind.TYPED and kind_before == Kind.CLICK:
            move = Kind.LINK  # A link may send no referrer.

        continues_unseen = False
        if tab.unseen is not None and event.kind in IN_PLACE:
            continues_unseen = True
            move = tab.unseen.kind
        if event.blocked == Blocked.COVERED:
            tab.unseen = _Move(event, move)
            return
        tab.unseen = None

        last = tab.last
        if last and event.kind in _IN_PAGE and _is_same_page(last.event, event):
            last.event.title = event.title or last.event.title
        elif last and not continues_unseen and _replaces(last, event, kind_before):
            self._replace(last, event)
        else:
            self._show(tab, event, move)

    def _uncover(self, tab: _Tab, event: LoggedEvent) -> None:
        unseen = tab.unseen
        tab.unseen = None
        if unseen is None:
            return
        is_where_it_was = tab.last is not None and _is_same_page(tab.last.event, event)
        if is_where_it_was and unseen.kind in (Kind.BACK, Kind.FORWARD, *_IN_PAGE):
            return
        event.referrer = unseen.event.referrer
        event.search = unseen.event.search
        event.query = unseen.event.query
        self._show(tab, event, unseen.kind)

    def _replace(self, view: View, event: LoggedEvent) -> None:
        event.at = view.at
        view.event = event
        if event.search and view.how not in (How.BACK, How.FORWARD):
            view.how = How.SEARCH
        self._urls.add(event.url)

    def _show(self, tab: _Tab, event: LoggedEvent, move: str) -> None:
        how = _HOW_OF_KIND[move]
        if event.search and how in (How.LINK, How.TYPED, How.ROUTE):
            how = How.SEARCH
            # The box has led to a page of results, which stands for it.
            if tab.last and tab.last.event.kind == Kind.LOOKUP:
                self.views.remove(tab.last)
        self._add(tab, event, how, self._source_of(tab, event))

    def _source_of(self, tab: _Tab, event: LoggedEvent) -> str:
        if tab.last:
            return tab.last.event.url
        # A new tab was opened from its referrer, whichever page was viewed last.
        if event.referrer in self._urls:
            return event.referrer
        return self.views[-1].event.url if self.views else ""

    def _add(self, tab: _Tab, event: LoggedEvent, how: How, source: str) -> None:
        if not tab.number:
            self._tab_count += 1
            tab.number = self._tab_count
        tab.last = View(event, how, tab.number, source)
        self.views.append(tab.last)
        self._urls.add(event.url)

    def _look_up(self, tab: _Tab, event: LoggedEvent) -> None:
        if event.blocked == Blocked.COVERED:
            return
        last = tab.last
        if last is None or not _is_one_query(last.event.query, event.query):
            self._add(tab, event, How.SEARCH, event.url)
        elif last.event.kind == Kind.LOOKUP:
            event.at = last.at
            last.event = event


def _is_same_page(one: LoggedEvent, other: LoggedEvent) -> bool:
    return one.url == other.url and one.digest == other.digest


def _is_one_query(one: str, other: str) -> bool:
    return bool(one and other) and (one.startswith(other) or other.startswith(one))


def _replaces(last: View, event: LoggedEvent, kind_before: str) -> bool:
    """Whether the last view was only a way station: a redirect, an address tidied on arrival, or a half-typed query."""
    since = event.at - last.at
    if event.kind == Kind.REDIRECT:
        return kind_before != Kind.CLICK and since < _REDIRECT_WITHIN and last.event.url != event.url
    if event.kind not in (Kind.REPLACE, Kind.SETTLE):
        return False
    if last.event.query or event.query:
        return _is_one_query(last.event.query, event.query)
    if last.event.url.partition("?")[0] != event.url.partition("?")[0]:
        return event.kind == Kind.SETTLE and since < _REDIRECT_WITHIN
    if last.how == How.ROUTE:
        return since < _TYPING_WITHIN
    return since < _REDIRECT_WITHIN


def _view_hit_by(fault: LoggedEvent, views: list[View]) -> View | None:
    earlier = [view for view in views if view.at <= fault.at]
    later = views[len(earlier) :]
    following = later[0] if later else None
    if fault.kind == Kind.NEXT_FAULT:
        if following and following.at - fault.at < _NEXT_PAGE_WITHIN:
            return following
        return None
    if earlier and earlier[-1].event.url == fault.url:
        return earlier[-1]
    # A page may fail before its recorder has started, or in a tab that is no longer in front.
    if following and following.event.url == fault.url and following.at - fault.at < _RECORDER_STARTS_WITHIN:
        return following
    same_page = [view for view in earlier if view.event.url == fault.url]
    candidates = same_page or earlier
    return candidates[-1] if candidates else None


def _name_links(views: list[View], presses: Presses) -> None:
    """Give each view's event the text, region and place of the link that led to it."""
    shown_at: dict[int, datetime] = {}
    for view in views:
        event = view.event
        may_be_by_link = view.how in (How.LINK, How.ROUTE, How.SEARCH) and event.kind != Kind.LOOKUP
        if may_be_by_link and (press := presses.take(event, view.source, shown_at.get(view.tab))):
            event.link_text = press.link_text
            event.link_region = press.link_region
            event.link_place = press.link_place
        # A document may have been downloaded, and have left its page open.
        if event.tab:
            shown_at[view.tab] = view.at


def views_of(events: Iterable[LoggedEvent]) -> list[View]:
    """Return the views that one participant's events, in order of time, amount to.

    The events are changed in memory: a view's event takes on any later title or fault, and the link that led to it.
    """
    browser = _Browser()
    faults = []
    presses = []
    for event in events:
        if event.kind in FAULT_KINDS:
            faults.append(event)
        elif event.kind == Kind.PRESS:
            presses.append(event)
        elif event.kind not in ADDED_LINK_KINDS:
            browser.see(event)
    for fault in faults:
        if view := _view_hit_by(fault, browser.views):
            view.event.fault = view.event.fault or fault.fault
    _name_links(browser.views, Presses(presses))
    return browser.views
