"""The one form that every graph is measured in."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from scipy.sparse import csgraph

from crawler.errors import UserError
from crawler.web.urls import identity, resolve_page, section

MAX_PAGES = 1_000_000
MAX_LINKS = 30_000_000


def check_size(pages: int, links: int = 0) -> None:
    """Raise UserError if a graph with so many pages or links is past navlab's limits."""
    if pages > MAX_PAGES or links > MAX_LINKS:
        raise UserError(f"navlab measures graphs of up to {MAX_PAGES:,} pages and {MAX_LINKS:,} links.")


def adjacency(pages: int, sources: ArrayLike, targets: ArrayLike) -> sparse.csr_array:
    """Return the link matrix, given the numbers of each link's ends. Self-links are dropped and repeats count once."""
    rows = np.asarray(sources, np.int32)
    columns = np.asarray(targets, np.int32)
    is_kept = rows != columns
    ones = np.ones(int(is_kept.sum()), bool)
    return sparse.csr_array((ones, (rows[is_kept], columns[is_kept])), shape=(pages, pages))


def targets_of(links: sparse.csr_array, page: int) -> NDArray[np.integer]:
    """Return the numbers of the pages that one page of a link matrix links to."""
    return links.indices[links.indptr[page] : links.indptr[page + 1]]


def clicks_from(links: sparse.csr_array, starts: Sequence[int] | NDArray[np.integer]) -> NDArray[np.int64]:
    """Return each page's fewest clicks from the nearest of `starts`, or -1 where there is no path."""
    if not len(starts):
        return np.full(links.shape[0], -1)
    found = csgraph.dijkstra(links, indices=starts, unweighted=True, min_only=True)
    return np.where(np.isinf(found), -1, found).astype(np.int64)


@dataclass(frozen=True, eq=False)
class SiteGraph:
    """Pages by number. `content_links` are those outside menus, headers and footers, where that is known."""

    labels: Sequence[str]
    links: sparse.csr_array
    content_links: sparse.csr_array | None = None
    home: int = 0
    titles: Sequence[str] | None = None
    is_document: NDArray[np.bool_] | None = None
    remarks: Sequence[str] = ()  # sentences on what its file held that the graph does not

    @classmethod
    def from_links(
        cls,
        labels: Sequence[str],
        sources: ArrayLike,
        targets: ArrayLike,
        in_content: ArrayLike | None = None,
        titles: Sequence[str] | None = None,
        is_document: ArrayLike | None = None,
    ) -> "SiteGraph":
        """Return the graph of these pages, with a link from each of `sources` to the target in the same place.

        `in_content` has a value for each link. `titles` and `is_document` have one for each page. The first page is the
        home page. Raises UserError if there are no pages, or too many.
        """
        rows = np.asarray(sources, np.int32)
        columns = np.asarray(targets, np.int32)
        check_size(len(labels), len(rows))
        if not labels:
            raise UserError("The graph has no pages, so there is nothing to measure.")
        content = None
        if in_content is not None:
            kept = np.asarray(in_content, bool)
            content = adjacency(len(labels), rows[kept], columns[kept])
        documents = None if is_document is None else np.asarray(is_document, bool)
        links = adjacency(len(labels), rows, columns)
        return cls(labels, links, content_links=content, titles=titles, is_document=documents)

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def content_or_all_links(self) -> sparse.csr_array:
        """The content links, or all links if the graph does not tell them apart."""
        return self.links if self.content_links is None else self.content_links

    def with_links(self, pairs: Sequence[tuple[str, str]]) -> "SiteGraph":
        """Return a copy with more links, each given as the labels of its source and its target.

        An empty source means every page. A link from or to a page that the graph lacks is left out.
        """
        sources = []
        targets = []
        for source, target in pairs:
            for page in [source] if source else self.labels:
                if page in self.numbers and target in self.numbers:
                    sources.append(self.numbers[page])
                    targets.append(self.numbers[target])
        return replace(self, links=self.links + adjacency(len(self), sources, targets))

    def with_home(self, page: str) -> "SiteGraph":
        """Return a copy with another home page. Raises UserError unless `page` names exactly one.

        `page` is a label, a URL in any spelling, a path from the present home, or a page's number from 1.
        """
        found = [number for number, label in enumerate(self.labels) if label == page]
        if not found:
            found = self._pages_at(page)
        if not found and page.isdecimal() and 1 <= int(page) <= len(self):
            found = [int(page) - 1]
        if not found:
            raise UserError(f"No page is called {page}. The first page is {self.labels[0]}.")
        if len(found) > 1:
            raise UserError(f"Pages {found[0] + 1} and {found[1] + 1} are both called {page}. Give the number.")
        return replace(self, home=found[0])

    def _pages_at(self, address: str) -> list[int]:
        if not self.urls:
            return []
        url = resolve_page(address, self.urls[self.home])
        if not url:
            return []
        key = identity(url)
        return [number for number, other in enumerate(self.urls) if identity(other) == key]

    @cached_property
    def numbers(self) -> dict[str, int]:
        """Each page's number, by its label."""
        return {label: number for number, label in enumerate(self.labels)}

    @cached_property
    def urls(self) -> list[str] | None:
        """The labels as web addresses, if that is what they all are."""
        urls = []
        for label in self.labels:
            if (url := resolve_page(label)) is None:
                return None
            urls.append(url)
        return urls

    @cached_property
    def sections(self) -> list[str] | None:
        """Each page's section, if the labels are web addresses."""
        if not self.urls:
            return None
        home = self.urls[self.home]
        return [section(url, home) for url in self.urls]
