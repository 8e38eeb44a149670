"""The scent of the links on a crawled site's pages."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from analysis.scent.meaning import Meaning
from analysis.scent.model import Model, Values
from analysis.scent.terms import Index, terms
from analysis.scent.words import SharedWords
from crawler.crawl import Crawl
from crawler.regions import CONTENT, REGIONS

_MAX_SHARES_KEPT = 30_000  # for each question


class ShownLink(NamedTuple):
    """A link as a participant sees it on a page."""

    url: str
    text: str
    region: str = REGIONS[CONTENT]


class SiteScent(ABC):
    """Judges links without the answer key. A scent divided by `sharpness` lies between about 0 and 1."""

    sharpness: float

    @abstractmethod
    def of(self, question: str, page: str, links: Sequence[ShownLink]) -> Values:
        """Return the scent of each link on the `page`: its log odds against the others, up to a constant."""


def page_terms(crawl: Crawl) -> dict[str, frozenset[str]]:
    """Return the terms of each page, by its address: those of its title and of the links that lead to it."""
    link_texts = defaultdict(set)
    for link in crawl.links():
        link_texts[link.target].add(link.text)
    return {page.url: terms(page.title).union(*map(terms, link_texts[page.number])) for page in crawl.pages()}


def site_scent(model: Model, crawl: Crawl, index: Index[str] | None = None) -> SiteScent:
    """Return the model's scent on a site. An `index` of its `page_terms` saves making one."""
    if not isinstance(model, Meaning):
        return WordScent(index or Index(page_terms(crawl)))
    from analysis.scent.by_meaning import meaning_scent  # Imported here, since shared words need no pandas.

    return meaning_scent(model, crawl)


class WordScent(SiteScent):
    """A link is as strong as the share of the question's words that it has. Rare words weigh more."""

    sharpness = sum(SharedWords.menu_weights)

    def __init__(self, index: Index[str]) -> None:
        self._shares = cache(lambda question: _Shares(index.weights(terms(question))))

    def of(self, question: str, page: str, links: Sequence[ShownLink]) -> Values:
        """Return each link's scent, which is the same on every page."""
        shares = self._shares(question)
        return self.sharpness * np.array([shares[link.text] for link in links], float)


class _Shares(dict[str, float]):
    """The share of one question's words that each text has, computed when it is first asked for."""

    def __init__(self, weights: Mapping[str, float]) -> None:
        self._weights = weights

    def __missing__(self, text: str) -> float:
        if len(self) >= _MAX_SHARES_KEPT:
            self.clear()
        own = terms(text)
        self[text] = sum(weight for word, weight in self._weights.items() if word in own)
        return self[text]
