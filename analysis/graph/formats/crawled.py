"""Another crawler's list of everything that it met, such as Screaming Frog's, as the graph that navlab would crawl."""

import mimetypes
import re
from array import array
from collections import Counter
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.graph.formats.builder import is_content
from analysis.graph.sitegraph import SiteGraph, adjacency, check_size, clicks_from, targets_of
from analysis.tables import listed
from analysis.words import counted, joined
from crawler.web.heads import is_success
from crawler.web.urls import identity_of_resolved, resolve, shown, split

# Each as its `column_key`. Screaming Frog's older versions say HREF, AHREF, IMG and JS.
LINK_KINDS = {"hyperlink", "ahref", "href", "iframe", "frame"}
OTHER_KINDS = {"image", "img", "css", "javascript", "js", "font", "misc", "htmlcanonical", "htmlhreflang"}
# People write `image` or `frame` in their own lists too. These words are a crawler's.
CRAWLER_KINDS = {"hyperlink", "ahref", "href", "css", "javascript", "js", "htmlcanonical", "htmlhreflang"}
PLAIN_LINK_KINDS = {
    *("", "link", "a", "area", "anchor", "text", "internal", "external", "directed", "undirected", "mutual"),
    *("button", "navigation", "nav", "menu", "breadcrumb", "header", "footer", "sidebar", "content"),
}
_HEAD_KIND = re.compile("canonical|hreflang|alternate|stylesheet|^rel(?:next|prev)")
_PART_OF_A_PAGE = re.compile("^image/|^font/|css|javascript")
_REDIRECT_KIND = re.compile("redirect|refresh|hsts")
_INDEX_PAGE = re.compile(r"/index\.html?$")
_CHECK_EVERY = 100_000


class CrawlerExport:
    """Takes the export's rows one by one. An address keeps its own spelling until every status is known."""

    def __init__(self, has_statuses: bool, has_crawler_kinds: bool) -> None:
        self._has_crawler_kinds = has_crawler_kinds
        self._has_statuses = has_statuses
        self._numbers: dict[str, int | None] = {}
        self._urls: list[str] = []
        self._statuses: dict[int, int] = {}
        self._redirects: dict[int, int] = {}
        self._sources = array("i")
        self._targets = array("i")
        self._in_content = array("b")
        self._has_regions = False
        self.other_kinds: Counter[str] = Counter()

    @property
    def has_links(self) -> bool:
        """Whether any row so far was a link that can be followed."""
        return bool(self._sources)

    def add(self, source: str, target: str, kind: str, status: int | None, region: str) -> None:
        """Take one row. `kind` is a `column_key`, and `status` is the target's. Only web addresses are kept."""
        is_link = not _REDIRECT_KIND.search(kind)
        if is_link and not self._can_be_followed(kind, target):
            self.other_kinds[kind] += 1
            return
        if target and not target.startswith(("http://", "https://")):
            target = resolve(target, source) or target
        start = self._number(source)
        end = self._number(target)
        if start is None or end is None:
            return
        if status is not None:
            self._statuses[end] = status
        if not is_link:
            self._redirects[start] = end
            return
        self._sources.append(start)
        self._targets.append(end)
        self._in_content.append(is_content(region))
        if region:
            self._has_regions = True
        if len(self._sources) % _CHECK_EVERY == 0:
            check_size(0, len(self._sources))

    def _can_be_followed(self, kind: str, target: str) -> bool:
        """A crawler has one word for links. In other lists any type may be a link's, so the target decides."""
        if kind in LINK_KINDS or kind in PLAIN_LINK_KINDS:
            return True
        if self._has_crawler_kinds or _HEAD_KIND.search(kind):
            return False
        media_type, _ = mimetypes.guess_type(target.partition("?")[0])
        return not _PART_OF_A_PAGE.search(media_type or "")

    def _number(self, address: str) -> int | None:
        if address not in self._numbers:
            url = resolve(address)
            if url:
                self._numbers[address] = len(self._urls)
                self._urls.append(url)
            else:
                self._numbers[address] = None
        return self._numbers[address]

    def graph(self) -> SiteGraph:
        """The site's working pages that links reach from its home page, nearest first. A redirect is no click."""
        sources = np.asarray(self._sources)
        targets = np.asarray(self._targets)
        self._add_redirects_listed_as_links(sources, targets)
        is_read = np.array([self._is_read(number) for number in range(len(self._urls))])
        is_kept = is_read[sources]
        linking = np.unique(sources[is_kept]).tolist()
        if not linking:
            return SiteGraph.from_links([], [], [])
        keys = [identity_of_resolved(url) for url in self._urls]
        working = self._working_pages(keys, linking)
        page_of = self._pages(keys, working)
        is_kept &= (page_of[sources] >= 0) & (page_of[targets] >= 0)
        page_of = self._merge_index_pages(keys, working, page_of, sources[is_kept], targets[is_kept])
        sources = page_of[sources[is_kept]]
        targets = page_of[targets[is_kept]]

        pages = self._nearest_first(adjacency(len(keys), sources, targets), self._home(keys, page_of, linking))
        numbers = np.full(len(keys), -1)
        numbers[pages] = np.arange(len(pages))
        is_reached = numbers[sources] >= 0
        has_links = set(page_of[linking].tolist())
        graph = SiteGraph.from_links(
            [shown(self._urls[page]) for page in pages],
            numbers[sources[is_reached]],
            numbers[targets[is_reached]],
            in_content=np.asarray(self._in_content)[is_kept][is_reached] if self._has_regions else None,
            is_document=[page not in has_links and _is_document(self._urls[page]) for page in pages],
        )
        unreached = len(np.unique(page_of[page_of >= 0])) - len(pages)
        return replace(graph, remarks=self._remarks(keys, page_of, unreached))

    def _nearest_first(self, links: sparse.csr_array, home: int) -> list[int]:
        """The pages that the home page leads to, by depth and then by address."""
        depths = clicks_from(links, [home])
        reached = np.flatnonzero(depths >= 0).tolist()
        return sorted(reached, key=lambda page: (depths[page], shown(self._urls[page])))

    def _add_redirects_listed_as_links(self, sources: NDArray[np.int32], targets: NDArray[np.int32]) -> None:
        """Older layouts list a redirect as a link from the address that answered 3xx."""
        moved = [number for number, status in self._statuses.items() if 300 <= status < 400]
        is_redirect = np.isin(sources, moved) & (sources != targets)
        for source, target in zip(sources[is_redirect].tolist(), targets[is_redirect].tolist(), strict=True):
            self._redirects.setdefault(source, target)

    def _is_read(self, number: int) -> bool:
        """Whether links from this address count: it is neither an error page nor a redirect to another."""
        return is_success(self._statuses.get(number, 200)) and self._redirects.get(number, number) == number

    def _working_pages(self, keys: list[str], linking: list[int]) -> dict[str, int]:
        """Each page's identity, and the number of its first spelling. The site's hosts are those that were crawled."""
        hosts = {_host(keys[number]) for number in linking}
        answered = set(range(len(keys)))
        if self._has_statuses:
            answered = {*linking, *self._statuses}
        working: dict[str, int] = {}
        for number in sorted(answered):
            if self._is_read(number) and _host(keys[number]) in hosts:
                working.setdefault(keys[number], number)
        return working

    def _pages(self, keys: list[str], working: dict[str, int]) -> NDArray[np.int64]:
        """For each address, the working page where its redirects end, or -1."""
        ends: dict[int, int] = {}
        for start in range(len(keys)):
            chain: set[int] = set()
            number = start
            while number not in ends and number not in chain and keys[number] not in working:
                chain.add(number)
                number = self._redirects.get(number, number)
            end = ends.get(number, working.get(keys[number], -1))
            ends.update(dict.fromkeys([start, *chain], end))
        return np.array([ends[number] for number in range(len(keys))])

    def _merge_index_pages(
        self,
        keys: list[str],
        working: dict[str, int],
        page_of: NDArray[np.int64],
        sources: NDArray[np.int32],
        targets: NDArray[np.int32],
    ) -> NDArray[np.int64]:
        """`/dir/index.html` is `/dir/` where the two have the same links: an export holds no bodies to compare."""
        links = adjacency(len(keys), page_of[sources], page_of[targets])
        merged = np.arange(len(keys))
        for key, page in working.items():
            folder = working.get(_INDEX_PAGE.sub("/", key), page)
            pair = {page, folder}
            if folder != page and _linked(links, page) | pair == _linked(links, folder) | pair:
                merged[max(pair)] = min(pair)
        return np.where(page_of >= 0, merged[page_of], -1)

    def _home(self, keys: list[str], page_of: NDArray[np.int64], linking: list[int]) -> int:
        """The highest address on the host with the most pages, since a spreadsheet's rows may have been sorted."""
        pages_by_host = Counter(_host(keys[number]) for number in linking)
        host = max(pages_by_host, key=pages_by_host.__getitem__)

        def height(number: int) -> tuple[int, bool, bool]:
            _, _, path, query = split(_INDEX_PAGE.sub("/", keys[number]))
            return path.count("/"), not path.endswith("/"), bool(query)

        starts = sorted({*linking, *self._redirects})
        own = [number for number in starts if page_of[number] >= 0 and _host(keys[number]) == host]
        return int(page_of[min(own, key=height)])

    def _remarks(self, keys: list[str], page_of: NDArray[np.int64], unreached: int) -> list[str]:
        lost = len({keys[number] for number in np.flatnonzero(page_of < 0)})
        parts = []
        if self.other_kinds:
            parts.append(rows_left_out(self.other_kinds))
        if lost:
            parts.append(counted(lost, "broken, unfetched or outside target"))
        if unreached:
            parts.append(f"{counted(unreached, 'page')} that no link from the home page reaches")
        if not parts:
            return []
        return [f"Left out of the graph: {joined(parts)}."]


def rows_left_out(kinds: Counter[str]) -> str:
    """Words for the rows that are not links, given their number by type."""
    return f"{counted(kinds.total(), 'row')} for images, scripts and the like ({listed(kinds)})"


def _host(url: str) -> str:
    _, host, _, _ = split(url)
    return host


def _linked(links: sparse.csr_array, page: int) -> set[int]:
    return set(targets_of(links, page).tolist())


def _is_document(url: str) -> bool:
    _, _, path, _ = split(url)
    media_type, _ = mimetypes.guess_type(path)
    return media_type is not None and not re.search("html|php", media_type)
