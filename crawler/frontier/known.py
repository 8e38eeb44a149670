"""The URLs that a crawl has met, the links between them, and the earliest way to each."""

import sqlite3
from collections.abc import Sequence

from crawler.frontier.places import MAX_POSITION, ONE_CLICK, UNREACHED, depth_of, first_place
from crawler.frontier.redirects import Redirects
from crawler.frontier.waiting import WaitingLine, WaitingUrl
from crawler.markup import FoundLink
from crawler.regions import CONTENT
from crawler.spec import CrawlSpec
from crawler.store import State
from crawler.traps import Traps
from crawler.web.urls import identity_of_resolved

_MAX_CACHED = 1_000_000


class KnownUrls:
    """Gives each URL of the crawl in `db` an id and a place, and writes them in the caller's transaction.

    `places` is indexed by id. A new URL on the site joins `line`, and `traps` learns from it.
    """

    def __init__(self, db: sqlite3.Connection, spec: CrawlSpec) -> None:
        self._db = db
        self._scope = spec.scope
        self._ids: dict[str, int] = {}
        self._ids_by_href: dict[str, int] = {}
        self.places: list[int] = []
        self.redirects = Redirects(db.execute("SELECT id, target FROM urls WHERE target NOT NULL"))
        self.line = WaitingLine(db, spec, self.places, self.redirects)
        self.traps = Traps(self._ids, spec.trap_factor)
        self._load()
        if not self.places:
            self._reach(self._id(spec.url), spec.url, place=0, hops=0)

    def add_links(self, source: int, links: Sequence[FoundLink], place: int) -> None:
        """Store one link for each target: the first in the content, or else the first of all.

        `place` is the one that the page's first link leads to.
        """
        # This loop runs for every link of the site, so it keeps to local names and to the rows that SQLite takes.
        rows: dict[int, tuple[int, int, int, str, str, int]] = {}
        known_id = self._ids_by_href.get
        places = self.places
        for position, (url, text, rel, region) in enumerate(links):
            target = known_id(url)
            if target is None:
                target = self._id(url)
            if place < places[target]:
                self._reach(target, url, place + min(position, MAX_POSITION), 0)
            if target in rows:
                *_, earlier_region = rows[target]
                if region != CONTENT or earlier_region == CONTENT:
                    continue
            rows[target] = (source, position, target, text, rel, region)
        rows.pop(source, None)
        self._db.executemany("INSERT INTO links VALUES (?, ?, ?, ?, ?, ?)", rows.values())
        if self.line.is_focused:
            for target in rows:
                self.line.count_links_in(target, 1)

    def remove_links(self, source: int) -> None:
        """Delete a page's links. Their targets stay known."""
        for (target,) in self._db.execute("SELECT target FROM links WHERE source = ?", (source,)).fetchall():
            self.line.count_links_in(target, -1)
        self._db.execute("DELETE FROM links WHERE source = ?", (source,))

    def add_redirect(self, source: int, url: str, place: int, hops: int) -> int:
        """Note that `source` redirects to a URL, which is reached at this place, and return that URL's id."""
        target = self._id(url)
        self._reach(target, url, place, hops)
        self.redirects[source] = target
        self.line.pass_on_links(source, target)
        return target

    def queue_again(self, id: int, parent_turn: int, hops: int) -> None:
        """Let a URL that redirected wait once more, as if the fetch of `parent_turn` had led to it."""
        del self.redirects[id]
        place = first_place(depth_of(self.places[id]), parent_turn)
        self.places[id] = place
        self._db.execute(
            "UPDATE urls SET state = 'waiting', reason = NULL, family = NULL, turn = NULL, target = NULL,"
            " place = ?, hops = ? WHERE id = ?",
            (place, hops, id),
        )
        key, href = self._db.execute("SELECT key, href FROM urls WHERE id = ?", (id,)).fetchone()
        self.line.put(id, WaitingUrl(key, href, hops))

    def _load(self) -> None:
        rows = self._db.execute("SELECT id, key, href, state, place, hops FROM urls ORDER BY id")
        for id, key, href, state, place, hops in rows:
            self._ids[key] = id
            self.places.append(place)
            if state != State.OUTSIDE:
                self.traps.notice(key)
            if state == State.WAITING:
                self.line.put(id, WaitingUrl(key, href, hops))

    def _id(self, url: str) -> int:
        """Return the id of a URL's page, which is a new one if no spelling of it has been met."""
        key = identity_of_resolved(url)
        id = self._ids.get(key)
        if id is None:
            id = len(self.places)
            self._ids[key] = id
            self.places.append(UNREACHED)
        if len(self._ids_by_href) > _MAX_CACHED:
            self._ids_by_href.clear()
        self._ids_by_href[url] = id
        return id

    def _reach(self, id: int, href: str, place: int, hops: int) -> None:
        """Note a way to a URL. The earliest way in the queue's order wins, whichever arrived first."""
        before = self.places[id]
        if place >= before:
            return
        self.places[id] = place
        if before == UNREACHED:
            self._add(id, href, place, hops)
            return
        self._db.execute(
            "UPDATE urls SET href = ?, hops = ?, place = ? WHERE id = ? AND turn IS NULL", (href, hops, place, id)
        )
        if waiting := self.line.urls.get(id):
            self.line.put(id, WaitingUrl(waiting.key, href, hops))
        elif depth_of(place) < depth_of(before):
            self._pass_on_depth(id)

    def _add(self, id: int, href: str, place: int, hops: int) -> None:
        key = identity_of_resolved(href)
        state = State.WAITING if key in self._scope else State.OUTSIDE
        self._db.execute(
            "INSERT INTO urls (id, key, href, state, place, hops) VALUES (?, ?, ?, ?, ?, ?)",
            (id, key, href, state.value, place, hops),
        )
        if state == State.WAITING:
            self.traps.notice(key)
            self.line.put(id, WaitingUrl(key, href, hops))

    def _pass_on_depth(self, start: int) -> None:
        """A fetched page turned out to be nearer home, as happens in focused order or after a retry."""
        nearer = [start]
        for id in nearer:
            self._db.execute("UPDATE urls SET place = ? WHERE id = ?", (self.places[id], id))
            onward = self._db.execute(
                "SELECT target, 1 FROM links WHERE source = :id"
                " UNION ALL SELECT target, 0 FROM urls WHERE id = :id AND target NOT NULL",
                {"id": id},
            )
            for target, clicks in onward.fetchall():
                gain = depth_of(self.places[target]) - depth_of(self.places[id]) - clicks
                if gain > 0:
                    self.places[target] -= gain * ONE_CLICK
                    nearer.append(target)
                    self.line.move_up(target)
