"""Where a question's answer lies on a site, and the one definition of a click that is on course."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.graph.sitegraph import SiteGraph, clicks_from, targets_of
from analysis.paths.ancestors import ancestors
from analysis.words import joined
from crawler.web.scope import Scope
from crawler.web.urls import resolve

NO_PATH = -1


def clicks_to(links: sparse.csr_array, answers: Sequence[int]) -> NDArray[np.int64]:
    """Return each page's fewest clicks to the nearest of `answers`, or -1. One search serves every participant."""
    return clicks_from(links.T, answers)


@dataclass(frozen=True, eq=False)
class SiteMap:
    """What a crawl knows of a site. A page that `ancestors` does not list goes by its folders."""

    graph: SiteGraph
    scope: Scope | None = None
    is_partial: bool = False
    ancestors: Mapping[str, Sequence[str]] = field(default_factory=dict)

    @cached_property
    def layers(self) -> sparse.csr_array:
        """All links, and beside them those outside menus, so that one search covers both.

        In the second layer a page's number is its own plus the number of pages.
        """
        return sparse.block_diag([self.graph.links, self.graph.content_or_all_links], format="csr")

    def is_outside(self, page: str) -> bool:
        """Return whether the address `page` belongs to another site."""
        url = resolve(page)
        return self.scope is not None and url is not None and url not in self.scope

    def ancestors_of(self, page: str) -> list[str]:
        """Return the pages above `page`, from the home page downwards."""
        home = self.graph.labels[self.graph.home]
        return ancestors(page, home, self.ancestors.get(page, ()), self._find)

    def _find(self, url: str) -> str | None:
        return url if url in self.graph.numbers else None


class Goal:
    """One question's answer pages on one site.

    `lack` says why the crawl cannot measure the way to them, and is empty where it can.
    """

    def __init__(self, answers: Collection[str], site: SiteMap | None, lack: str = "") -> None:
        self.answers = frozenset(answers)
        self._site = site
        self.lack = lack or _lack(self.answers, site)
        self._course = _Course(self.answers, site) if site and not self.lack else None

    def distance(self, page: str) -> int | None:
        """Return the fewest clicks from `page` to an answer page: -1 with no path, and None if the crawl cannot say."""
        return self._course.distance(page) if self._course else None

    def is_outside(self, page: str) -> bool:
        """Return whether `page` is known to belong to another site."""
        return self._site is not None and self._site.is_outside(page)

    def is_on_course(self, source: str, page: str) -> bool | None:
        """Return whether a click from `source` to `page` is on course, or None where the crawl cannot say.

        It is on course if it shortens the distance to the nearest answer page, with menus or without them, or leads to
        one of that page's ancestors, from a higher one or from outside their line. Any other click is a wrong turn.
        """
        return self._course.judge(source, page) if self._course else None

    @property
    def ancestors(self) -> set[str]:
        """The pages above any answer page."""
        return self._course.ancestors if self._course else set()

    def links_from(self, page: str) -> list[str]:
        """Return the targets of the links that the crawl found on `page`."""
        if self._site is None or page not in self._site.graph.numbers:
            return []
        graph = self._site.graph
        targets = targets_of(graph.links, graph.numbers[page])
        return [graph.labels[target] for target in sorted(targets)]

    def is_cut_off_from(self, page: str) -> bool:
        """Return whether a whole crawl shows that no links lead from `page` to any answer page."""
        site = self._site
        if site is None or site.is_partial or not self.answers or any(map(site.is_outside, self.answers)):
            return False
        return self._course is None or self.distance(page) == NO_PATH

    def shortest_path(self, page: str, visits: Counter[str]) -> list[str]:
        """Return a shortest path from `page` to an answer page: the one with most `visits`. It is empty with none."""
        return self._course.shortest_path(page, visits) if self._course else []


def _lack(answers: frozenset[str], site: SiteMap | None) -> str:
    if not answers:
        return "the key names no answer page"
    if site is None:
        return "the site has no crawl"
    missing = sorted(page for page in answers if page not in site.graph.numbers)
    if len(missing) == len(answers):
        return f"the crawl lacks {joined(missing, most=2)}"
    # A whole crawl lacks only pages that no link reaches. What a partial one lacks may be the nearest answer page.
    unfetched = [page for page in missing if not site.is_outside(page)]
    if site.is_partial and unfetched:
        return f"the crawl is partial, and lacks {joined(unfetched, most=2)}"
    return ""


class _Course:
    """The distances to answer pages of which the crawl holds at least one."""

    def __init__(self, answers: frozenset[str], site: SiteMap) -> None:
        self._answers = answers
        self._site = site
        self._graph = site.graph
        self._lines = {page: site.ancestors_of(page) for page in answers if page in self._graph.numbers}
        self._clicks = clicks_to(site.layers, [node for page in self._lines for node in self._nodes(page)])
        self._nearest: dict[str, set[str]] = {}
        self.judge = cache(self._judge)  # Most people make the same few moves.

    def _nodes(self, page: str) -> list[int]:
        """The page's number in each layer: with menus, then without."""
        number = self._graph.numbers.get(page)
        return [] if number is None else [number, number + len(self._graph)]

    def _label(self, node: int) -> str:
        return self._graph.labels[node % len(self._graph)]

    def distance(self, page: str) -> int | None:
        number = self._graph.numbers.get(page)
        if number is None or (self._site.is_partial and self._clicks[number] == NO_PATH):
            return None
        return int(self._clicks[number])

    def _judge(self, source: str, page: str) -> bool | None:
        if page in self._answers or self._leads_to_ancestor(source, page):
            return True
        if self.distance(source) is None:
            return None
        if page in self._graph.numbers:
            return any(map(self._shortens, self._nodes(source), self._nodes(page)))
        if self._site.is_outside(page) and not any(map(self._site.is_outside, self._answers)):
            return False
        return None

    @property
    def ancestors(self) -> set[str]:
        return {page for line in self._lines.values() for page in line}

    def _shortens(self, source: int, target: int) -> bool:
        before = self._clicks[source]
        after = self._clicks[target]
        return bool(after != NO_PATH and (before == NO_PATH or after < before))

    def _leads_to_ancestor(self, source: str, page: str) -> bool:
        for answer, line in self._lines.items():
            if page not in line:
                continue
            goes_up = source in line and line.index(source) > line.index(page)
            if not goes_up and answer in self._nearest_answers(source):
                return True
        return False

    def _nearest_answers(self, page: str) -> set[str]:
        """With menus or without them, ties included. From a page with no known path, any may be the nearest."""
        if len(self._lines) == 1:
            return set(self._lines)
        if page not in self._nearest:
            found = {self._label(end) for node in self._nodes(page) for end in self._path_ends(node)}
            self._nearest[page] = found or set(self._lines)
        return self._nearest[page]

    def _path_ends(self, node: int) -> set[int]:
        if self._clicks[node] == NO_PATH:
            return set()
        reached = {node}
        for _ in range(self._clicks[node]):
            reached = {nearer for each in reached for nearer in self._nearer(each)}
        return reached

    def _nearer(self, node: int) -> list[int]:
        """The pages that `node` links to and that are one click nearer."""
        onward = targets_of(self._site.layers, node)
        return sorted(onward[self._clicks[onward] == self._clicks[node] - 1].tolist())

    def shortest_path(self, page: str, visits: Counter[str]) -> list[str]:
        if self.distance(page) in (None, NO_PATH):
            return []
        path = [self._graph.numbers[page]]
        while self._clicks[path[-1]]:
            path.append(max(self._nearer(path[-1]), key=lambda node: visits[self._label(node)]))
        return [self._label(node) for node in path]
