"""Finding in the database whose a token is at this moment, and which rules bind them."""

import time
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from analysis.cell import Cell
from crawler.web.sign_in import SignIn
from studysite.browsing.aliases import with_aliases
from studysite.browsing.policy import Rules
from studysite.delivery.batching import Batcher
from studysite.delivery.interfaces import VisitorLookup
from studysite.delivery.visitors import SeatMemory, Visitor
from studysite.design.sites import Search, Site
from studysite.studies.exposure import Access, access_for, public_seats
from studysite.studies.models import Seat, Version
from studysite.studies.seats import Pass, passes

_FRESH_SECONDS = 0.5
_CRAWL_CHECK_SECONDS = 10


class _Answer(NamedTuple):
    visitor: Visitor
    fresh_until: float  # by time.monotonic()


@lru_cache(maxsize=2000)
def _rules(
    version: int,
    cell: Cell,
    stand_in: str,
    sign_in: SignIn | None,
    published_hosts: tuple[str, ...] | None,
    period: int | None = None,
) -> Rules:
    """Return the cell's rules. In a rehearsal, `stand_in` is the home page of the site that is browsed instead.

    `period` is only part of the cache's key.
    """
    rules = Rules.of(Version.objects.get(pk=version).design, cell)
    if not stand_in:
        return with_aliases(replace(rules, sign_in=sign_in, published_hosts=published_hosts))
    site = Site(home=stand_in).model_copy(update={"search": Search(urls=(r"^/search\b",))})
    design = rules.design.model_copy(update={"sites": {cell.site: site}})
    return Rules(design, site, rules.treatment)


@lru_cache(maxsize=100)
def _access(study: int, is_public: bool, second: int) -> Access:
    """`second` is only part of the cache's key, so that a new password or confirmation counts within one."""
    return access_for(study, is_public)


class SeatLookup(VisitorLookup):
    """Knows the tokens of the lab's seats, or else of the `remote` ones. Requests that come together share a query."""

    def __init__(self, remote: bool = False) -> None:
        self._is_remote = remote
        self._lookups = Batcher(self._look_up)
        self._memories: dict[int, SeatMemory] = {}  # by the seat's id
        self._latest: dict[str, _Answer] = {}  # by token
        self._public_seats: set[int] = set()

    async def visitor(self, token: str, may_be_stale: bool = False) -> Visitor | None:
        """Return the token's visitor, or None if it is no seat's.

        With `may_be_stale`, an answer from the last half second is used again if it said that their clock runs.
        """
        now = time.monotonic()
        latest = self._latest.get(token)
        if may_be_stale and latest and now < latest.fresh_until and latest.visitor.state.is_live:
            return latest.visitor
        visitors = await self._lookups.submit(token)
        visitor = visitors.get(token)
        if visitor is not None:
            self._latest[token] = _Answer(visitor, now + _FRESH_SECONDS)
        return visitor

    def _look_up(self, tokens: list[str]) -> dict[str, Visitor]:
        states = passes(tokens, self._is_remote)
        new_seats = [state.seat for state in states.values() if state.seat not in self._memories]
        if new_seats:
            Seat.objects.filter(pk__in=new_seats).update(uses_proxy=True)
            self._public_seats |= public_seats(new_seats)
        return {token: self._visitor_in(state) for token, state in states.items()}

    def _visitor_in(self, state: Pass) -> Visitor:
        rules = None
        if state.version and state.study:
            access = _access(state.study, state.seat in self._public_seats, int(time.monotonic()))
            cell = Cell(state.site, state.treatment)
            key = (state.version, cell, state.stand_in, access.sign_ins.get(cell.site), access.private_hosts)
            rules = _rules(*key)
            if rules.site.crawl and rules.changes.renames and not rules.aliases:  # The crawl may have ended since.
                rules = _rules(*key, period=int(time.monotonic() / _CRAWL_CHECK_SECONDS))
        return Visitor(state, rules, self._memories.setdefault(state.seat, SeatMemory()))
