"""The frontier's queue: it hands out the waiting URLs in batches, and stores what they turned out to be."""

import sqlite3
from collections.abc import Sequence

from crawler.cookies import Jar
from crawler.frontier.known import KnownUrls
from crawler.frontier.outcome import Outcome, Target, Visit
from crawler.frontier.parts import PartWriter
from crawler.frontier.places import ONE_CLICK, depth_of, first_place, parent_turn_of
from crawler.frontier.redirects import MAX_REDIRECTS
from crawler.frontier.renderings import Renderings
from crawler.frontier.revisits import Revisits, jar_to_send
from crawler.frontier.waiting import WaitingUrl
from crawler.jars import StoredJars
from crawler.spec import CrawlSpec
from crawler.store import HOME_ID, UNRENDERED, State

_MAX_BATCH = 1000
_PAGE_STATES = (State.HTML, State.DOCUMENT)


class Frontier:
    """Hands out the URLs of the crawl in `db` in batches, and stores their outcomes.

    `pages` counts the pages and documents fetched so far, and `depth` is that of the latest batch. `renderings` says
    which of them a browser is to look at.
    """

    def __init__(self, db: sqlite3.Connection, spec: CrawlSpec) -> None:
        self._db = db
        self._spec = spec
        with db:
            self._known = KnownUrls(db, spec)
        self._line = self._known.line
        self._traps = self._known.traps
        self._ids_by_turn: dict[int, int] = {}
        self._jars = StoredJars(db)
        self._parts = PartWriter(db, spec)
        self.renderings = Renderings(db, spec)
        self._revisits = Revisits(db, self._jars, self._known, self._ids_by_turn)
        self._unfinished: list[Target] = []
        self._failure: Exception | None = None
        self._turns = 0
        self._in_batch = 0
        self.pages = 0
        self.depth = 0
        self._load()

    @property
    def waiting(self) -> int:
        """The number of URLs that are known and have no outcome yet, or wait to be rendered."""
        return len(self._line.urls) + self._in_batch + self.renderings.waiting

    def is_cut_short(self) -> bool:
        """Return whether a limit on pages or depth leaves URLs waiting, once the last batch is done."""
        return any(not self._spec.excludes(url.href) for url in self._line.urls.values())

    @property
    def is_between_batches(self) -> bool:
        """Whether every URL that was handed out has its outcome. After a kill, some may not."""
        return not self._unfinished and not self._in_batch

    def is_home(self, id: int) -> bool:
        """Return whether the URL with this id is the start URL, or the one that it redirects to."""
        return id == self._known.redirects.end_of(HOME_ID)

    def home(self) -> Target:
        """Return the home page, once it has been fetched."""
        return self.target(self._known.redirects.end_of(HOME_ID))

    def target(self, id: int) -> Target:
        """Return a URL that has been fetched, as it was handed out."""
        row = self._db.execute("SELECT key, href, turn, hops, family FROM urls WHERE id = ?", (id,)).fetchone()
        key, href, turn, hops, family = row
        return Target(id, key, href, turn, hops, _families(family), self._jar_for(id))

    def home_jar(self) -> Jar:
        """Return the cookies that the home page left."""
        home = self._known.redirects.end_of(HOME_ID)
        (turn,) = self._db.execute("SELECT turn FROM urls WHERE id = ?", (home,)).fetchone()
        if turn is None:
            return Jar()
        return self._jars.after(turn)

    def next_batch(self) -> list[Target]:
        """Return URLs that may be fetched in any order, or none when the crawl is over.

        Each must be given to `record` before this is called again.
        """
        if self._unfinished:
            batch = self._unfinished
            self._unfinished = []
        else:
            size = 1 if self._line.is_focused else _MAX_BATCH
            with self._db:
                for revisit in self._revisits.due():
                    self._known.queue_again(revisit.id, revisit.parent_turn, revisit.hops)
                batch = self._admit(min(size, self._spec.max_pages - self.pages))
        self._in_batch = len(batch)
        return batch

    def record(self, visits: Sequence[Visit]) -> None:
        """Store these outcomes and all that they lead to, in one transaction.

        Once that has failed, every later call raises the same error.
        """
        if self._failure:
            raise self._failure
        try:
            with self._db:
                for source, outcome in visits:
                    self._store(source, outcome)
                    self.renderings.note(source, outcome)
        except Exception as error:
            # The file is rolled back, but the URLs' ids in memory are not. Links stored by those would lead astray.
            self._failure = error
            raise
        self._in_batch -= len(visits)

    def revise(self, id: int, outcome: Outcome) -> None:
        """Put another outcome in place of an HTML page's, between two batches and in the caller's transaction."""
        self._known.remove_links(id)
        self._db.execute("DELETE FROM breadcrumbs WHERE source = ?", (id,))
        self.pages -= 1
        self._store(self.target(id), outcome)

    def _store(self, source: Target, outcome: Outcome) -> None:
        here = first_place(depth_of(self._known.places[source.id]), source.turn)
        target = None
        if outcome.redirect:
            target = self._known.add_redirect(source.id, outcome.redirect, here, source.hops + 1)
            self._revisits.notice(source.id)
        self._known.add_links(source.id, outcome.links, here + ONE_CLICK)
        self._parts.write(source.id, outcome)
        if outcome.state in (State.HTML, State.REDIRECT):
            self._jars.keep(source.turn, outcome.jar, parent_turn_of(self._known.places[source.id]))
        self._record_outcome(source.id, outcome, target)
        self._count_answer(outcome.state, source.families, outcome.digest)

    def _load(self) -> None:
        """Take up the crawl where its file left off."""
        rows = self._db.execute(
            "SELECT id, key, href, state, hops, turn, family, digest FROM urls"
            " WHERE state != 'waiting' AND turn NOT NULL ORDER BY id"
        )
        for id, key, href, state, hops, turn, family, digest in rows:
            self._ids_by_turn[turn] = id
            self._turns = max(self._turns, turn + 1)
            families = _families(family)
            self._traps.spend(key, families)
            if state == State.QUEUED:
                self._unfinished.append(Target(id, key, href, turn, hops, families, self._jar_for(id)))
            else:
                self._count_answer(state, families, digest)
        replaced = "SELECT family, static_digest FROM renderings JOIN urls USING (id) WHERE static_digest NOT NULL"
        for family, digest in self._db.execute(replaced):
            self._traps.saw_text(_families(family), digest)
        self._unfinished.sort(key=lambda target: target.turn)

    def _count_answer(self, state: State, families: list[str], digest: bytes | None) -> None:
        if digest:
            self._traps.saw_text(families, digest)
        elif state != State.HTML:
            self._traps.saw_leaf(families)
        if state in _PAGE_STATES:
            self.pages += 1

    def _jar_for(self, id: int) -> Jar:
        return jar_to_send(self._jars, id, self._known.places[id])

    def _admit(self, room: int) -> list[Target]:
        """Take up to `room` URLs of one depth from the queue. Those that must not be fetched get their state here."""
        batch: list[Target] = []
        unanswered: set[str] = set()
        while len(batch) < room:
            id = self._line.first()
            if id is None:
                break
            depth = depth_of(self._known.places[id])
            if batch and depth != self.depth:
                break
            url = self._line.urls[id]
            families = self._traps.families(url.key)
            exhausted = self._traps.exhausted(families)
            if exhausted in unanswered:
                break  # This batch's answers may earn the family more fetches.
            del self._line.urls[id]
            if id != HOME_ID and self._spec.excludes(url.href):
                self._set(id, State.EXCLUDED)
            elif url.hops > MAX_REDIRECTS:
                self._set(id, State.BROKEN, reason="too many redirects")
            elif exhausted:
                self._set(id, State.TRAP, family=self._traps.describe(exhausted))
            else:
                batch.append(self._give_turn(id, url, families))
                unanswered.update(families)
                self.depth = depth
        return batch

    def _give_turn(self, id: int, url: WaitingUrl, families: list[str]) -> Target:
        turn = self._turns
        self._turns += 1
        self._ids_by_turn[turn] = id
        self._traps.spend(url.key, families)
        self._set(id, State.QUEUED, family="\n".join(families) or None, turn=turn)
        return Target(id, url.key, url.href, turn, url.hops, families, self._jar_for(id))

    def _set(
        self, id: int, state: State, reason: str | None = None, family: str | None = None, turn: int | None = None
    ) -> None:
        self._db.execute(
            "UPDATE urls SET state = ?, reason = ?, family = ?, turn = ? WHERE id = ?",
            (state.value, reason, family, turn, id),
        )

    def _record_outcome(self, id: int, outcome: Outcome, target: int | None) -> None:
        self._db.execute(
            "UPDATE urls SET state = ?, reason = ?, status = ?, type = ?, size = ?, title = ?, digest = ?,"
            " target = ? WHERE id = ?",
            (
                outcome.state.value,
                outcome.reason,
                outcome.status,
                outcome.type,
                outcome.size,
                outcome.title,
                outcome.digest,
                target,
                id,
            ),
        )


def _families(stored: str | None) -> list[str]:
    return stored.split("\n") if stored else []


def reconsider(db: sqlite3.Connection, spec: CrawlSpec) -> None:
    """Put back in the queue whatever a new attempt, or wider limits, might now fetch."""
    db.execute("UPDATE renderings SET way = NULL WHERE id IN (SELECT id FROM urls WHERE reason = ?)", (UNRENDERED,))
    states = (State.FAILED, State.OUTSIDE, State.EXCLUDED, State.ROBOTS, State.TRAP, State.OVERSIZE)
    rows = db.execute(f"SELECT id, key FROM urls WHERE state IN ({', '.join('?' * len(states))})", states).fetchall()
    db.executemany(
        "UPDATE urls SET state = 'waiting', turn = NULL, family = NULL, reason = NULL, status = NULL WHERE id = ?",
        [(id,) for id, key in rows if key in spec.scope],
    )
