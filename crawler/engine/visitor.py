"""Visiting one URL as a browser would: through the redirects that set cookies, and with a new session if need be."""

import asyncio
import re
from dataclasses import replace
from typing import NamedTuple

from crawler.cookies import Jar
from crawler.engine.answers import REFUSALS, AnswerReader
from crawler.engine.requester import Requester, Unfetched
from crawler.frontier.outcome import Outcome
from crawler.frontier.redirects import MAX_REDIRECTS
from crawler.spec import CrawlSpec
from crawler.store import NEEDS_SCRIPT, State
from crawler.web.urls import identity_of_resolved, resolve, route

_SESSION_PAGE = re.compile(r"log-?[io]n|sign-?in|session|cookie|expired|timeout", re.I)
# A page that is closed to everyone must not cost a visit to the home page each time.
_MAX_USELESS_RENEWALS = 5
_VISITS_PER_FURTHER_RENEWAL = 50
_MAX_RELOADS = 2
_PERMANENT_REDIRECTS = (301, 308)


class _Application(NamedTuple):
    """A document that serves routes, as it was fetched with these cookies."""

    url: str
    jar: Jar
    outcome: Outcome


class Visitor:
    """Stands for one visitor to the site, who began at its home page."""

    def __init__(self, requester: Requester, spec: CrawlSpec, home_jar: Jar | None) -> None:
        """`home_jar` holds the cookies that the home page set in an earlier run, or is None if they are unknown."""
        self._requester = requester
        self._spec = spec
        self._reader = AnswerReader(requester, spec)
        self._home_keys = {identity_of_resolved(spec.url)}
        self._home_jar = home_jar
        self._renewing = asyncio.Lock()
        self._useless_renewals = 0
        self._visits = 0
        self._last_application: _Application | None = None

    async def visit(self, url: str, jar: Jar, is_home: bool = False) -> Outcome:
        """Fetch a URL with the cookies of the page that led to it, and return what it turned out to be.

        Cookies can lapse in a long crawl, before a resume, or through a sign-out link. The visitor then goes to the
        home page for new ones, as a person would.
        """
        if route(url):
            return await self._visit_route(url, jar)
        if is_home:
            outcome = await self._follow(url, jar, is_home=True)
            self._home_keys.add(identity_of_resolved(url))
            self._home_jar = outcome.jar
            return outcome
        self._visits += 1
        if jar.has_expired_cookies():
            jar = jar.unexpired().updated(await self._unexpired_home_jar())
        outcome = await self._follow(url, jar)
        if self._is_turned_away(outcome) and self._home_jar != Jar():
            return await self._visit_in_new_session(url, jar) or outcome
        return outcome

    async def _visit_route(self, url: str, jar: Jar) -> Outcome:
        """Only a browser can tell what a route shows, so it stands as a page with no links until it is rendered."""
        address, _, fragment = url.partition("#")
        last = self._last_application
        if last and last.url == address and last.jar == jar:
            outcome = last.outcome
        else:
            outcome = await self.visit(address, jar)
        if outcome.redirect:
            onward = outcome.redirect if route(outcome.redirect) else f"{outcome.redirect}#{fragment}"
            return replace(outcome, redirect=onward)
        if outcome.state not in (State.HTML, State.DOCUMENT):
            return outcome
        if outcome.kind is None:  # Nothing there reads the fragment.
            return Outcome(State.REDIRECT, status=outcome.status, redirect=address, jar=outcome.jar)
        self._last_application = _Application(address, jar, outcome)
        return replace(outcome, reason=NEEDS_SCRIPT, links=(), breadcrumb=(), digest=None)

    def _is_turned_away(self, outcome: Outcome) -> bool:
        if outcome.redirect is None or outcome.status in _PERMANENT_REDIRECTS:
            return outcome.status in REFUSALS
        if identity_of_resolved(outcome.redirect) in self._home_keys:
            return True
        return bool(_SESSION_PAGE.search(outcome.redirect))

    async def _visit_in_new_session(self, url: str, refused: Jar) -> Outcome | None:
        """Try the latest cookies from the home page, and then new ones. None if the URL still turns visitors away."""
        async with self._renewing:
            outcome = await self._retry_with_home_jar(url, refused)
            allowed = _MAX_USELESS_RENEWALS + self._visits // _VISITS_PER_FURTHER_RENEWAL
            if outcome is None and self._useless_renewals < allowed:
                self._home_jar = await self._new_home_jar()
                outcome = await self._retry_with_home_jar(url, refused)
                if outcome is None:
                    self._useless_renewals += 1
            return outcome

    async def _retry_with_home_jar(self, url: str, refused: Jar) -> Outcome | None:
        jar = refused.updated(self._home_jar or Jar())
        if jar == refused:
            return None
        outcome = await self._follow(url, jar)
        if self._is_turned_away(outcome):
            return None
        return outcome

    async def _unexpired_home_jar(self) -> Jar:
        async with self._renewing:
            if self._home_jar is None or self._home_jar.has_expired_cookies():
                self._home_jar = await self._new_home_jar()
            return self._home_jar

    async def _new_home_jar(self) -> Jar:
        """The cookies that a new visitor holds on reaching the home page."""
        jar = Jar()
        url: str | None = self._spec.url
        for _ in range(MAX_REDIRECTS):
            if url is None or url not in self._spec.scope:
                break
            try:
                answer = await self._requester.get(url, jar)
            except Unfetched:
                return self._home_jar or jar
            jar = answer.jar
            outcome = await self._reader.read(answer, identity_of_resolved(url), is_home=False)
            url = outcome.redirect and resolve(outcome.redirect)
        return jar

    async def _follow(self, url: str, jar: Jar, is_home: bool = False) -> Outcome:
        """A redirect to another page is left to the frontier. Two kinds are followed here.

        One leads to another spelling of the same page. The other sets a cookie, and may come back once it is sent.
        A page that sets a cookie and reloads itself is fetched again too.
        """
        key = identity_of_resolved(url)
        first_jar = jar
        elsewhere = None  # the first redirect to another page, which stands unless the chain comes back
        reloads = 0
        for _ in range(MAX_REDIRECTS):
            try:
                answer = await self._requester.get(url, jar)
            except Unfetched as failure:
                return elsewhere or Outcome(failure.state, failure.reason)
            await asyncio.sleep(0)  # Answers that came together are then read in a row, which costs less.
            outcome = await self._reader.read(answer, key, is_home)
            outcome.jar = answer.jar
            if outcome.reloads and answer.jar != jar and reloads < _MAX_RELOADS:
                reloads += 1
                jar = answer.jar
                continue
            if outcome.redirect is None or route(outcome.redirect):
                return elsewhere or outcome
            if outcome.redirect == url and answer.jar == jar:
                break
            url = outcome.redirect
            jar = answer.jar
            if identity_of_resolved(url) == key:
                elsewhere = None
                continue
            elsewhere = elsewhere or outcome
            if jar == first_jar or not self._spec.may_fetch(url):
                break
        return elsewhere or Outcome(State.BROKEN, "redirect loop")
