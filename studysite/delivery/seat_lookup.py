"""Finding in the database whose a token is at this moment, and which rules bind them."""

import math
import time
from functools import lru_cache
from typing import NamedTuple

from analysis.cell import Cell
from crawler.web.sign_in import SignIn
from studysite.browsing.policy import Rules
from studysite.browsing.site_rules import site_rules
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


class _Setting(NamedTuple):
    """All that a seat's rules depend on."""

    version: int
    cell: Cell
    stand_in: str  # in a rehearsal, the home page of the site that is browsed instead
    sign_in: SignIn | None
    published_hosts: tuple[str, ...] | None


class _KeptRules(NamedTuple):
    rules: Rules
    fresh_until: float  # by time.monotonic()


def _make_rules(setting: _Setting) -> Rules:
    design = Version.objects.get(pk=setting.version).design
    treatment = design.treatments[setting.cell.treatment]
    if not setting.stand_in:
        return site_rules(design, setting.cell.site, treatment, setting.sign_in, setting.published_hosts)
    site = Site(home=setting.stand_in).model_copy(update={"search": Search(urls=(r"^/search\b",))})
    return Rules(design.model_copy(update={"sites": {setting.cell.site: site}}), site, treatment)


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
        self._rules: dict[_Setting, _KeptRules] = {}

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
            sign_in = access.sign_ins.get(cell.site)
            rules = self._rules_in(_Setting(state.version, cell, state.stand_in, sign_in, access.private_hosts))
        return Visitor(state, rules, self._memories.setdefault(state.seat, SeatMemory()))

    def _rules_in(self, setting: _Setting) -> Rules:
        """Rules are made once, unless they await a crawl, which may end while the server runs."""
        now = time.monotonic()
        kept = self._rules.get(setting)
        if kept is None or kept.fresh_until <= now:
            rules = _make_rules(setting)
            kept = _KeptRules(rules, now + _CRAWL_CHECK_SECONDS if rules.awaits_crawl else math.inf)
            self._rules[setting] = kept
        return kept.rules
