"""Finding the redirects that deserve another fetch, because following them gave the visitor new cookies."""

import sqlite3
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from crawler.cookies import Jar
from crawler.frontier.known import KnownUrls
from crawler.frontier.places import parent_turn_of
from crawler.frontier.redirects import MAX_REDIRECTS
from crawler.jars import StoredJars
from crawler.store import HOME_ID, State

_TEMPORARY_REDIRECTS = (302, 303, 307)


class Revisit(NamedTuple):
    """A URL to queue again, with the cookies that the fetch of `parent_turn` left."""

    id: int
    parent_turn: int
    hops: int


def jar_to_send(jars: StoredJars, id: int, place: int) -> Jar:
    """Return the cookies for the URL with this id and place: those left by the fetch that led to it."""
    if id == HOME_ID and place == 0:
        return Jar()
    return jars.after(parent_turn_of(place))


class Revisits:
    """Watches a frontier's redirects. It reads the frontier's own collections, and changes none of them."""

    def __init__(
        self, db: sqlite3.Connection, jars: StoredJars, known: KnownUrls, ids_by_turn: Mapping[int, int]
    ) -> None:
        self._db = db
        self._jars = jars
        self._redirects = known.redirects
        self._places = known.places
        self._waiting = known.line.urls
        self._ids_by_turn = ids_by_turn
        self._new_redirects = set(known.redirects)
        self._detours = set(known.redirects)  # redirects whose end is yet to be looked at

    def notice(self, id: int) -> None:
        """Note that the URL with this id has redirected."""
        self._new_redirects.add(id)
        self._detours.add(id)

    def due(self) -> Iterator[Revisit]:
        """Yield the URLs to fetch again. The caller must queue each before it takes the next."""
        yield from self._cookie_loops()
        yield from self._finished_detours()

    def _cookie_loops(self) -> Iterator[Revisit]:
        """Yield each URL whose redirects came back to it with cookies that it has not been sent."""
        loops = {loop for id in self._new_redirects if (loop := self._redirects.loop_through(id))}
        self._new_redirects.clear()
        for loop in loops:
            rows = [self._db.execute("SELECT turn, hops, id FROM urls WHERE id = ?", (id,)).fetchone() for id in loop]
            for turn, hops, source in sorted(rows):
                target = self._redirects[source]
                if hops < MAX_REDIRECTS and self._jars.after(turn) != self._jar_for(target):
                    yield Revisit(target, turn, hops + 1)
                    break

    def _finished_detours(self) -> Iterator[Revisit]:
        """Yield each URL that sent the visitor, for the time being, to a page that gave them new cookies.

        That page may be a notice which is shown once. It stays in the graph, behind the link that first led to it.
        """
        ends = {id: self._redirects.end_of(id) for id in sorted(self._detours)}
        self._detours = {id for id, end in ends.items() if end in self._waiting}
        for id, end in ends.items():
            if id not in self._redirects or id in self._detours:
                continue
            status, hops = self._db.execute("SELECT status, hops FROM urls WHERE id = ?", (id,)).fetchone()
            state, turn = self._db.execute("SELECT state, turn FROM urls WHERE id = ?", (end,)).fetchone()
            if status not in _TEMPORARY_REDIRECTS or state != State.HTML or hops >= MAX_REDIRECTS:
                continue
            sent = self._jar_for(id)
            if sent.updated(self._jars.after(turn)) != sent and self._copy_first_link(id, end):
                yield Revisit(id, turn, hops + 1)

    def _copy_first_link(self, id: int, new_target: int) -> bool:
        """Let the link that first led to a URL, through any redirects, lead to another too. False if there is none."""
        for _ in range(MAX_REDIRECTS):
            parent = self._ids_by_turn.get(parent_turn_of(self._places[id]), id)
            if parent == id:
                break
            copied = self._db.execute(
                "INSERT INTO links SELECT source, (SELECT max(position) + 1 FROM links WHERE source = :parent),"
                " :new_target, text, rel, region FROM links WHERE source = :parent AND target = :id LIMIT 1",
                {"parent": parent, "new_target": new_target, "id": id},
            )
            if copied.rowcount:
                return True
            if parent not in self._redirects:
                break
            id = parent
        return False

    def _jar_for(self, id: int) -> Jar:
        return jar_to_send(self._jars, id, self._places[id])
