"""One simulated participant. It chooses links by their scent; all it learns from the key is that it has arrived.

A seed gives the same simulation only while random numbers are drawn in the same order.
"""

import math
import random
from collections.abc import Callable
from typing import NamedTuple, Self

from analysis.cell import Cell
from analysis.scent.sites import ShownLink
from analysis.scent.terms import WORD, terms, without_terms
from crawler.regions import NAVIGATION, REGIONS
from studysite.browsing.events import Kind, Searcher, SearchQuery
from studysite.browsing.policy import Rules
from studysite.simulation.questions import site_terms
from studysite.simulation.world import World

_SCENT_NOISE = 0.07
_FAINT_SCENT = 0.15
_SCENT_OF_RESULTS = 0.5
_SECONDS_PER_LINK = 0.35
_STEPS_PER_ATTEMPT = 10


class Visit(NamedTuple):
    """One thing that a simulated participant did, to be logged as an event."""

    seconds: float  # since the question opened
    url: str
    kind: Kind
    blocked: str = ""
    search: SearchQuery | None = None
    target: str = ""  # of a link that the treatment added
    link: ShownLink | None = None  # that led here


class _HistoryEntry(NamedTuple):
    url: str
    links: list[ShownLink]
    promise: float  # the scent of the link that led here


class _Candidate(NamedTuple):
    scent: float
    link: ShownLink


class Traits(NamedTuple):
    """What people differ in. None of it depends on the cell."""

    pace: float
    attention: float  # how many links a page may have before some are overlooked
    gives_up_after: float  # seconds
    likes_search: float

    @classmethod
    def drawn(cls, rng: random.Random) -> Self:
        """Return the traits of a person picked at random."""
        return cls(
            pace=rng.lognormvariate(0, 0.25),
            attention=rng.uniform(15, 40),
            gives_up_after=rng.uniform(180, 360),
            likes_search=rng.betavariate(2, 3),
        )


class Agent:
    """A participant in one cell, in a new tab. `page_of` gives the address under which the crawl knows a page."""

    def __init__(
        self, world: World, rules: Rules, cell: Cell, page_of: Callable[[str], str], traits: Traits, rng: random.Random
    ) -> None:
        self._world = world
        self._rules = rules
        self._cell = cell
        self._site = cell.site
        self._page_of = page_of
        self._rng = rng
        self._home = page_of(rules.site.home)
        self._site_terms = site_terms(rules.site)
        self._traits = traits
        self._links = world.altered[cell]

        self._history: list[_HistoryEntry] = []
        self._added: list[ShownLink] = []  # what the treatment has added to the present page
        self._visits: list[Visit] = []
        self._tried: set[str] = set()
        self.seconds = 0.0

    @property
    def page(self) -> str:
        """The address of the present page, or "" before the first."""
        return self._history[-1].url if self._history else ""

    @property
    def _may_use_web(self) -> bool:
        return self._rules.treatment.browse == "web"

    def look_for(
        self, question: str, has_arrived: Callable[[str], bool], start: str = "", allowed: float = math.inf
    ) -> list[Visit]:
        """Browse until it arrives, gives up or has used the seconds `allowed`, and return what it did.

        `start` is the question's own start page, if it has one. Afterwards `seconds` is the time taken.
        """
        self._visits = []
        self._tried = {start or self._home}
        self.seconds = 0.0
        asked = without_terms(question, self._site_terms)
        weights = self._world.site_indexes[self._site].weights(terms(asked))
        if start:
            self._go(start, Kind.START)
        elif not self._history and not self._may_use_web:
            self._go(self._home, Kind.START)
        self._spend(8)  # reading the question
        steps_left = _STEPS_PER_ATTEMPT if start else 0
        start_depth = len(self._history)
        while not has_arrived(self.page) and self.seconds < min(self._traits.gives_up_after, allowed):
            if steps_left == 0:
                self._restart(question, weights)
                start_depth = len(self._history)
                steps_left = _STEPS_PER_ATTEMPT - 1
            elif self._step(asked, start_depth):
                steps_left -= 1
            else:
                steps_left = 0
        self._spend(20 if has_arrived(self.page) else 5)  # reading the answer, or deciding to give up
        return self._visits

    def _restart(self, question: str, weights: dict[str, float]) -> None:
        """Begin an attempt, with a search or from the home page."""
        liking = 0.85 if self._may_use_web else self._traits.likes_search
        wants_search = not self.page or self._rng.random() < liking
        if wants_search and (searcher := self._choose_searcher()):
            self._search(searcher, question, weights)
        elif self.page != self._home:
            self._spend(3)
            links = self._history[-1].links if self._history else []
            link = next((link for link in links if link.url == self._home), None)
            self._go(self._home, Kind.LINK if link else Kind.TYPED, link=link)

    def _step(self, question: str, start_depth: int) -> bool:
        """Follow the best link, or else go back. Return False if that would be back past the attempt's start."""
        best = self._best_link(question)
        if best is not None and not self._is_put_off(best.scent):
            if best.link in self._added:
                self._visits.append(Visit(self.seconds, self.page, Kind.TAKEN, target=best.link.url))
            self._go(best.link.url, Kind.LINK, best.scent, best.link)
            return True
        if len(self._history) > start_depth:
            self._back()
            return True
        return False

    def _is_put_off(self, scent: float) -> bool:
        """Half the time, people turn back where the scent is faint, and much weaker than what led them here."""
        has_faded = scent < min(0.6 * self._history[-1].promise, _FAINT_SCENT)
        return has_faded and self._rng.random() < 0.5

    def _best_link(self, question: str) -> _Candidate | None:
        """Return the untried link with the strongest scent, or None. On a crowded page, some links go unnoticed."""
        links = self._added + self._history[-1].links
        noticing = min(1, (self._traits.attention / max(len(links), 1)) ** 0.5)
        chance = self._rng.random
        noticed = [link for link in links if chance() < noticing]
        self._spend(4 + _SECONDS_PER_LINK * len(noticed))
        untried = [link for link in noticed if link.url not in self._tried]
        scent = self._world.scents[self._site]
        echoes = (scent.of(question, self.page, untried) / scent.sharpness).tolist()
        if not self._world.is_on_site(self._site, self.page):
            echoes = list(map(self._felt_off_site, untried, echoes))
        felt = [echo + self._rng.gauss(0, _SCENT_NOISE) for echo in echoes]
        if not felt:
            return None
        strongest = max(felt)
        return _Candidate(strongest, untried[felt.index(strongest)])

    def _felt_off_site(self, link: ShownLink, echo: float) -> float:
        """Out on the web, a link that does not name the country or the product is probably about another."""
        return echo if self._site_terms <= terms(link.text) else 0.2 * echo

    def _choose_searcher(self) -> Searcher | None:
        """Return whose search to use, or None if there is none to be had from this page."""
        is_on_site = bool(self.page) and self._world.is_on_site(self._site, self.page)
        may_search_site = is_on_site and self._rules.treatment.search and self._world.has_search(self._site)
        if not self._may_use_web:
            return Searcher.SITE if may_search_site else None
        if may_search_site and self._rng.random() < 0.25:
            return Searcher.SITE
        return Searcher.WEB

    def _search(self, searcher: Searcher, question: str, weights: dict[str, float]) -> None:
        query = self._query(searcher, question, weights)
        if searcher == Searcher.WEB:
            results = self._world.search_web(query)
        else:
            results = self._world.search_site(self._site, query)
            results = results._replace(links=self._links.renamed(results.links))
        self._spend(9)
        self._visits.append(Visit(self.seconds, results.url, Kind.LINK, search=SearchQuery(searcher, query)))
        self._history.append(_HistoryEntry(results.url, results.links, _SCENT_OF_RESULTS))
        self._added = []

    def _query(self, searcher: Searcher, question: str, weights: dict[str, float]) -> str:
        """People type a few of the question's words, and rarely the best ones."""
        words = [word for word in WORD.findall(question.lower()) if terms(word) & weights.keys()]
        chosen = self._rng.sample(words, min(len(words), self._rng.randint(2, 4)))
        typed = sorted(set(chosen), key=words.index)
        if searcher == Searcher.WEB:
            typed.extend(self._rules.site.words.values())
        return " ".join(typed) or question

    def _go(self, url: str, kind: Kind, promise: float = 0, link: ShownLink | None = None) -> None:
        self._tried.add(url)
        blocked = self._world.refusal(self._cell, url) or ""
        self._visits.append(Visit(self.seconds, url, kind, blocked, link=link))
        self._history.append(_HistoryEntry(url, self._links.on(url), promise))
        if blocked:
            self._back()
        else:
            self._see_additions()

    def _back(self) -> None:
        self._spend(2)
        if len(self._history) > 1:
            self._history.pop()
            self._visits.append(Visit(self.seconds, self.page, Kind.BACK))
            self._see_additions()

    def _see_additions(self) -> None:
        seen = (visit.url for visit in self._visits if not visit.blocked)
        additions = self._rules.additions.on(self.page, seen)
        self._added = [ShownLink(self._page_of(url), text, REGIONS[NAVIGATION]) for url, text in additions]
        for link in self._added:
            self._visits.append(Visit(self.seconds, self.page, Kind.OFFERED, target=link.url))

    def _spend(self, seconds: float) -> None:
        """Let about this many seconds pass, at this person's pace."""
        self.seconds += seconds * self._traits.pace * self._rng.lognormvariate(0, 0.3)
