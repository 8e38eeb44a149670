"""The scent of a site's links by the model of meaning, which also draws on what lies beyond each link."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from analysis.graph import SiteGraph, load_graph
from analysis.graph.measures.degrees import links_in
from analysis.graph.sitegraph import targets_of
from analysis.scent.meaning import DIMENSIONS, Meaning, Vectors, unit
from analysis.scent.menus import heading_of, in_context, tree_features
from analysis.scent.model import Model, Values
from analysis.scent.sites import ShownLink, SiteScent
from analysis.scent.terms import Index, terms
from analysis.titles import last_words, own_titles
from analysis.trees.drafting import Draft, draft_tree
from crawler.crawl import Crawl

_MIN_NESTED_SHARE = 0.5
_MAX_TITLES = 10_000  # that are read for every question; the pages nearest the home page come first
_MAX_FOUND_BY_WORDS = 100
_MAX_NEIGHBOURS = 200
_NO_ROW = -1


class NetworkWeights(NamedTuple):
    """A conditional logit's weights for a link on a site with no hierarchy. `benchmarks/scent.py` fits them."""

    own: float  # for its text
    surroundings: float  # for how alike its target's neighbours are to those of the page that is most like the question
    fame: float  # for the logarithm of its target's links in
    here: float  # for how like the present page's title its text is


NETWORK_WEIGHTS = NetworkWeights(own=5.5, surroundings=2.6, fame=0.23, here=2.7)


def meaning_scent(model: Meaning, crawl: Crawl) -> SiteScent:
    """Return the scent on a site: as in a hierarchy if most of its pages are nested, or else as in a network."""
    if sum(page.kind == "html" for page in crawl.pages()) > 1:
        draft = draft_tree(crawl)
        if draft.nested_share >= _MIN_NESTED_SHARE:
            return HierarchyScent(model, draft)
    return NetworkScent(model, load_graph(crawl))


def page_names(graph: SiteGraph) -> list[str]:
    """Return each page's own title, or the words of its address if it has none."""
    titles = own_titles(graph.titles or [""] * len(graph))
    names = [title or last_words(label) for title, label in zip(titles, graph.labels, strict=True)]
    if graph.titles and not titles[graph.home]:
        names[graph.home] = graph.titles[graph.home] or "Home"
    return names


class HierarchyScent(SiteScent):
    """A site of sections within sections is read as a tree is: a link also smells of what lies below its target."""

    def __init__(self, model: Model, draft: Draft) -> None:
        self.sharpness = sum(model.menu_weights)
        self._model = model
        self._draft = draft
        self._below = cache(self._best_below)

    def _best_below(self, question: str) -> Values:
        """The best likeness strictly below each item. Its own label is left out, since a link may call it otherwise."""
        tree = self._draft.tree
        _, inside = tree_features(self._model, tree, question).T
        below = np.full(len(inside), -1.0)
        np.maximum.at(below, tree.parents[1:], inside[1:])
        return below

    def of(self, question: str, page: str, links: Sequence[ShownLink]) -> Values:
        """Return each link's scent. One to a child of the `page` is read under the page's label."""
        tree = self._draft.tree
        here = self._draft.items.get(page)
        items = [self._draft.items.get(link.url) for link in links]
        texts = [
            in_context(heading_of(tree, here), link.text) if here and item and tree.parents[item] == here else link.text
            for link, item in zip(links, items, strict=True)
        ]
        own = self._model.echo(question, texts)
        below = self._below(question)
        # A link back up holds nothing that the present page does not.
        above = tree.line(here) if here else []
        inside = np.maximum(own, [below[item] if item and item not in above else -1 for item in items])
        return np.asarray(np.column_stack([own, inside]) @ self._model.menu_weights)


class _PageVectors:
    """A vector for each of a site's pages. `make` is asked for each one once, and only when it is needed."""

    def __init__(self, size: int, make: Callable[[NDArray[np.intp]], Vectors]) -> None:
        self._make = make
        # Rows are filled from the top. Scattered ones would make the system back the whole table with memory.
        self._vectors = np.empty((size, DIMENSIONS), np.float32)
        self._filled = 0
        self._rows = np.full(size, _NO_ROW)

    def prepare(self, pages: ArrayLike) -> None:
        """Make those that are lacking, all in one call."""
        wanted = np.asarray(pages, np.intp)
        lacking = np.unique(wanted[self._rows[wanted] == _NO_ROW])
        if len(lacking):
            rows = self._filled + np.arange(len(lacking))
            self._vectors[rows] = self._make(lacking)
            self._rows[lacking] = rows
            self._filled += len(lacking)

    def of(self, pages: ArrayLike) -> Vectors:
        """Return a row for each of the pages with these numbers."""
        self.prepare(pages)
        return self._vectors[self._rows[np.asarray(pages, np.intp)]]


class NetworkScent(SiteScent):
    """On a site such as a wiki, people also know which subjects lie near a link's, and favour well-known pages."""

    sharpness = NETWORK_WEIGHTS.own + NETWORK_WEIGHTS.surroundings

    def __init__(self, model: Meaning, graph: SiteGraph) -> None:
        self._model = model
        self._graph = graph
        self._names = page_names(graph)
        links = graph.content_or_all_links
        self._links_in = links_in(links)
        self._near = (links + links.T).tocsr()
        # The model remembers fewer texts than a large site has titles.
        self._titles = _PageVectors(len(graph), lambda pages: model.vectors([self._names[page] for page in pages]))
        self._first = self._titles.of(np.arange(min(len(graph), _MAX_TITLES)))
        self._usual = self._first.mean(axis=0)
        self._others = Index({page: terms(self._names[page]) for page in range(len(self._first), len(graph))})
        self._around = _PageVectors(len(graph), self._surroundings)
        self._sought = cache(self._surroundings_sought)

    def _some_neighbours(self, page: int) -> NDArray[np.integer]:
        near = targets_of(self._near, page)
        return near[:: len(near) // _MAX_NEIGHBOURS + 1]

    def _surroundings(self, pages: NDArray[np.intp]) -> Vectors:
        """For each page, what sets the titles of its neighbours apart from the site's others."""
        neighbours = [self._some_neighbours(page) for page in pages]
        self._titles.prepare(np.concatenate(neighbours))  # In a large batch, a title costs a third as much.
        return unit(np.array([(self._titles.of(near) - self._usual).sum(axis=0) for near in neighbours]))

    def _surroundings_sought(self, question: str) -> Vectors:
        """The surroundings of the page whose title is most like the question. They count as far as it is."""
        (asked,) = self._model.vectors([question])
        likeliest_first = int((self._first @ asked).argmax())
        pages = [likeliest_first, *self._others.search(question, _MAX_FOUND_BY_WORDS)]
        echoes = self._model.echo(question, [self._names[page] for page in pages])
        (around,) = self._around.of([pages[echoes.argmax()]])
        return np.asarray(around * max(echoes.max(), 0))

    def features(self, question: str, page: str, links: Sequence[ShownLink]) -> Values:
        """Return a row for each link, with the values that `NetworkWeights` weighs."""
        title = self._names[self._graph.numbers[page]] if page in self._graph.numbers else ""
        own, here = self._model.likeness([question, title], [link.text for link in links])
        is_crawled = np.array([link.url in self._graph.numbers for link in links], bool)
        targets = [self._graph.numbers[link.url] for link in links if link.url in self._graph.numbers]
        surroundings, in_degrees = np.zeros((2, len(links)))
        surroundings[is_crawled] = self._around.of(targets) @ self._sought(question)
        in_degrees[is_crawled] = self._links_in[targets]
        return np.column_stack([own, np.round(surroundings, 4), np.log1p(in_degrees), here])

    def of(self, question: str, page: str, links: Sequence[ShownLink]) -> Values:
        """Return each link's scent. Only its text counts if the crawl lacks its target."""
        return np.asarray(self.features(question, page, links) @ NETWORK_WEIGHTS)
