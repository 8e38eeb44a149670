"""The URLs that wait to be fetched, and which of them is next."""

import heapq
import sqlite3
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from crawler.frontier.places import depth_of
from crawler.frontier.redirects import Redirects
from crawler.spec import CrawlSpec


class WaitingUrl(NamedTuple):
    """A URL's identity, its address as it was linked, and the number of redirects that led to it."""

    key: str
    href: str
    hops: int


class _HeapEntry(NamedTuple):
    priority: int  # in focused order, minus the number of links in
    place: int
    id: int


class WaitingLine:
    """Orders URLs by their `places`, and in focused order first by the links that lead to them.

    `urls` holds them by id. One that is deleted there has left the line.
    """

    def __init__(self, db: sqlite3.Connection, spec: CrawlSpec, places: Sequence[int], redirects: Redirects) -> None:
        self.urls: dict[int, WaitingUrl] = {}
        self.is_focused = spec.order == "focused"
        self._max_depth = spec.depth
        self._places = places
        self._redirects = redirects
        self._heap: list[_HeapEntry] = []
        self._links_in: Counter[int] = Counter()
        if self.is_focused:
            for target, count in db.execute("SELECT target, count(*) FROM links GROUP BY target"):
                self._links_in[redirects.end_of(target)] += count

    def put(self, id: int, url: WaitingUrl) -> None:
        """Let a URL wait at its present place."""
        self.urls[id] = url
        self.move_up(id)

    def move_up(self, id: int) -> None:
        """Take note that a URL's place has changed, if it waits."""
        if id in self.urls and depth_of(self._places[id]) <= self._max_depth:
            heapq.heappush(self._heap, self._entry(id))

    def first(self) -> int | None:
        """Return the id at the head of the line, or None if nothing waits within the limit of depth."""
        while self._heap:
            entry = self._heap[0]
            if entry.id in self.urls and entry == self._entry(entry.id):
                return entry.id
            heapq.heappop(self._heap)  # Its URL has moved or left.
        return None

    def count_links_in(self, id: int, count: int) -> None:
        """Add to the links that lead to a URL, or to the end of its redirects."""
        if not self.is_focused:
            return
        end = self._redirects.end_of(id)
        if end in self.urls:
            self._links_in[end] += count
            self.move_up(end)

    def pass_on_links(self, source: int, target: int) -> None:
        """Count the links to a URL that redirects as links to its target."""
        self.count_links_in(target, self._links_in[source])

    def _entry(self, id: int) -> _HeapEntry:
        priority = -self._links_in[id] if self.is_focused else 0
        return _HeapEntry(priority, self._places[id], id)
