"""Storing the graph in a link list as a crawl, so that a study can use it."""

from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path

from analysis.graph.formats import is_link_list
from analysis.graph.formats.linklist_layout import is_header, named_columns
from analysis.graph.sitegraph import SiteGraph, targets_of
from analysis.tables import MAX_ROWS_ABOVE_HEADER, column_key, read_rows
from crawler import store
from crawler.errors import UserError
from crawler.frontier.outcome import Outcome, Visit
from crawler.frontier.queue import Frontier
from crawler.markup import FoundLink
from crawler.markup.parsing import tidy
from crawler.regions import CONTENT, NAVIGATION
from crawler.spec import CrawlSpec
from crawler.store import State
from crawler.web.urls import identity_of_resolved, resolve_page, split

_TEXT_COLUMNS = {column_key(name) for name in ("text", "anchor", "anchor text", "link text", "label")}


class ListedSite:
    """The graph that was read from the file at `path`, with a web address for every page.

    `home` is the home page's address, and labels that are paths count from there. Raises UserError if a page has no
    address, or if the home page is not among them.
    """

    def __init__(self, graph: SiteGraph, path: Path, home: str | None) -> None:
        self._graph = graph
        self._base = home
        self._urls = [self._address_of(label, path) for label in graph.labels]
        self._numbers: dict[str, list[int]] = {}
        for number, url in enumerate(self._urls):
            self._numbers.setdefault(identity_of_resolved(url), []).append(number)
        self._texts = self._link_texts(path) if is_link_list(path) else {}
        self.home = home or self._urls[graph.home]
        if identity_of_resolved(self.home) not in self._numbers:
            raise UserError(f"The home page {home} is not in {path.name}, whose first page is {self._urls[0]}.")

    def __len__(self) -> int:
        return len(self._numbers)

    @property
    def hosts(self) -> list[str]:
        """The hosts whose pages have links in the list. Any other is only linked to, and lies outside the site."""
        link_counts = self._graph.links.sum(axis=1)
        return list(dict.fromkeys(split(url).host for url, count in zip(self._urls, link_counts, strict=True) if count))

    def walk(self, crawl_file: Path, spec: CrawlSpec) -> None:
        """Follow the links from the home page as a crawl does, and store what they reach in this new crawl."""
        with closing(store.connect(crawl_file)) as db:
            db.execute("PRAGMA synchronous = NORMAL")
            frontier = Frontier(db, spec)
            while batch := frontier.next_batch():
                frontier.record([Visit(target, self._outcome(target.key)) for target in batch])

    def _address_of(self, label: str, path: Path) -> str:
        url = resolve_page(label, self._base)
        if url is None:
            raise UserError(
                f"The page “{label[:60]}” in {path.name} is not a web address. "
                "If the file gives paths, say which site they belong to, as in: --home https://www.example.org/"
            )
        return url

    def _outcome(self, key: str) -> Outcome:
        graph = self._graph
        numbers = self._numbers[key]
        links = [link for number in numbers for link in self._links_from(number, key)]
        if graph.is_document is not None and graph.is_document[numbers[0]] and not links:
            return Outcome(State.DOCUMENT, status=200)
        title = graph.titles[numbers[0]] if graph.titles else ""
        return Outcome(State.HTML, status=200, type="text/html", title=tidy(title), links=links)

    def _links_from(self, number: int, key: str) -> Iterator[FoundLink]:
        in_content = set(targets_of(self._graph.content_or_all_links, number).tolist())
        for target in targets_of(self._graph.links, number).tolist():
            url = self._urls[target]
            text = self._texts.get((key, identity_of_resolved(url)), "")
            yield FoundLink(url, text, "", CONTENT if target in in_content else NAVIGATION)

    def _link_texts(self, path: Path) -> dict[tuple[str, str], str]:
        """A graph has no use for the links' texts, but a study's simulation and its report do."""
        rows = read_rows(path, is_header)
        for row in islice(rows, MAX_ROWS_ABOVE_HEADER):
            columns = named_columns(path, row)
            places = [place for place, name in enumerate(row.cells) if column_key(name) in _TEXT_COLUMNS]
            if columns and places:
                break
        else:
            return {}
        texts: dict[tuple[str, str], str] = {}
        for row in rows:
            source = resolve_page(row.cell(columns.source), self._base or self._urls[0])
            target = resolve_page(row.cell(columns.target), source)
            text = tidy(row.cell(places[0]))
            if source and target and text:
                texts.setdefault((identity_of_resolved(source), identity_of_resolved(target)), text)
        return texts
