"""The web as a simulated participant has it: the crawls, and what the treatments make of them."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property, lru_cache, partial
from typing import NamedTuple
from urllib.parse import urlencode

from analysis.cell import Cell
from analysis.scent import Model
from analysis.scent.sites import ShownLink, page_terms, site_scent
from analysis.scent.terms import Index, terms
from crawler.crawl import Crawl
from crawler.web.urls import resolve
from studysite.browsing.event_making import fields_at
from studysite.browsing.events import SearchQuery
from studysite.browsing.policy import Rules
from studysite.design.schema import Design
from studysite.simulation.altered import AlteredLinks, Fates
from studysite.simulation.questions import study_model
from studysite.studies.site_search import has_search

_NO_ENGINE = "https://search.invalid/"
_QUERY_FIELD = "q"
_MAX_ADDRESSES_KEPT = 100_000


class ResultsPage(NamedTuple):
    """The page that a search leads to."""

    url: str
    links: list[ShownLink]


class _CrawledPage(NamedTuple):
    crawl: Crawl
    number: int


class World:
    """The pages, links and searches of a study's sites.

    `crawls` holds each site's crawl by the site's name. `others` are crawls that only the web search covers.
    """

    def __init__(self, design: Design, crawls: Mapping[str, Crawl], others: Sequence[Crawl] = ()) -> None:
        self._design = design
        self._pages: dict[str, _CrawledPage] = {}
        self._urls: dict[Crawl, list[str]] = {}
        self.titles: dict[str, str] = {}
        described: dict[Crawl, dict[str, frozenset[str]]] = {}
        everything: dict[str, frozenset[str]] = {}
        for crawl in [*crawls.values(), *others]:
            described[crawl] = self._read(crawl)
        for pages in described.values():
            everything.update(pages)
        self.site_indexes = {site: Index(described[crawl]) for site, crawl in crawls.items()}
        self.scents = {
            site: site_scent(self.model, crawl, self._scent_index(site, described[crawl]))
            for site, crawl in crawls.items()
        }
        self.web_index = Index(everything)
        self._forms = {site: crawl.search_forms() for site, crawl in crawls.items()}
        self._has_search = {site: has_search(design.sites[site], crawl) for site, crawl in crawls.items()}
        self.links_on = cache(self._links_on)
        self.rules_of = cache(partial(Rules.of, design))
        self.refusal = cache(lambda cell, url: self.rules_of(cell).refusal(url))
        self.is_on_site = cache(lambda site, url: url in design.sites[site].scope)
        self._found = cache(Index.search)
        self.fields_at = lru_cache(_MAX_ADDRESSES_KEPT)(self._fields_at)
        self.altered: dict[Cell, AlteredLinks] = {}  # see `treat`

    def treat(self, cell: Cell, page_of: Callable[[str], str], fates: Mapping[str, Fates]) -> None:
        """Apply the cell's treatment to its site's links, as `AlteredLinks` does."""
        self.altered[cell] = AlteredLinks(self.rules_of(cell), self.links_on, page_of, fates)

    def _scent_index(self, site: str, described: dict[str, frozenset[str]]) -> Index[str]:
        """A word that only a treatment's links have must count too, though no search finds it."""
        texts = set()
        for arm in self._design.treatments.values():
            added = arm.add.links if arm.add else ()
            texts |= {link.text for link in added if link.site == site}
            texts |= {link.text for link in arm.change.rename if link.site == site}
        if not texts:
            return self.site_indexes[site]
        return Index(described | {text: terms(text) for text in texts})

    @cached_property
    def model(self) -> Model:
        """The model of scent. A study of only sorts never asks for it, and so fetches nothing."""
        return study_model(self._design)

    def _read(self, crawl: Crawl) -> dict[str, frozenset[str]]:
        """Take in a crawl's pages. Return the terms of each."""
        pages = crawl.pages()
        self._urls[crawl] = [page.url for page in pages]
        for page in pages:
            self._pages[page.url] = _CrawledPage(crawl, page.number)
            self.titles[page.url] = page.title
        return page_terms(crawl)

    def _links_on(self, url: str) -> list[ShownLink]:
        page = self._pages.get(url)
        if page is None:
            return []
        urls = self._urls[page.crawl]
        return [ShownLink(urls[link.target], link.text, link.region) for link in page.crawl.links_from(page.number)]

    def _fields_at(self, cell: Cell, url: str, search: SearchQuery | None) -> dict[str, str]:
        """Return the fields that all the events at this address have in common. Copy it before changing it."""
        return fields_at(self.rules_of(cell), url, search, title=self.titles.get(url, ""))

    def has_search(self, site: str) -> bool:
        """Return whether the site has a search of its own."""
        return self._has_search[site]

    def search_web(self, query: str) -> ResultsPage:
        """Return what the study's first search engine would show, with results from all the crawls."""
        engines = self._design.search_engines
        action = engines[0] if engines else _NO_ENGINE
        return self._results(self.web_index, query, action, _QUERY_FIELD)

    def search_site(self, site: str, query: str) -> ResultsPage:
        """Return what the site's own search would show, at the address of its first search form."""
        index = self.site_indexes[site]
        if self._forms[site]:
            form = self._forms[site][0]
            return self._results(index, query, form.action, form.field or _QUERY_FIELD)
        action = resolve("/search", self._design.sites[site].home) or ""
        return self._results(index, query, action, _QUERY_FIELD)

    def _results(self, index: Index[str], query: str, action: str, field: str) -> ResultsPage:
        address = f"{action.partition('?')[0]}?{urlencode({field: query})}"
        return ResultsPage(address, [ShownLink(url, self.titles[url]) for url in self._found(index, query)])
