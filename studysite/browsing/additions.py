"""What a treatment adds to a page. Pure, like the policy that it obeys."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from heapq import nlargest
from typing import NamedTuple

from crawler.web.urls import identity, resolve_page
from studysite.design.sites import Site
from studysite.design.treatments import AddedLink

PANEL_SIZE = 5
_EVERY_PAGE = ""


class Addition(NamedTuple):
    """A link that is added to a page."""

    url: str
    text: str


class _Candidate(NamedTuple):
    addition: Addition
    weight: float


def _page_key(url: str) -> str:
    return re.sub(r"/index\.html?$", "/", identity(url))


class Additions:
    """The links that one treatment adds to one site, less those whose address `is_allowed` turns down.

    With `is_panel` they are a recommender's, and depend on the pages seen before as well.
    """

    def __init__(
        self, site: Site, links: Iterable[AddedLink], is_panel: bool, is_allowed: Callable[[str], bool]
    ) -> None:
        self._scope = site.scope
        self._is_panel = is_panel
        self._by_source: dict[str, list[_Candidate]] = defaultdict(list)
        for link in links:
            target = resolve_page(link.target, site.home) or ""
            if not is_allowed(target):
                continue
            source = _EVERY_PAGE
            if link.source:
                source = _page_key(resolve_page(link.source, site.home) or "")
            self._by_source[source].append(_Candidate(Addition(target, link.text), link.weight))

    def on(self, url: str, seen: Iterable[str] = ()) -> list[Addition]:
        """Return the links to show on a page, the weightiest first.

        A panel adds up what it would suggest from each page `seen` in this question, and suggests none of those.
        """
        if not self._by_source or url not in self._scope:
            return []
        pages = [_EVERY_PAGE, _page_key(url)]
        if self._is_panel:
            pages.extend(map(_page_key, seen))
        sources = dict.fromkeys(pages)

        weights: dict[Addition, float] = defaultdict(float)
        for source in sources:
            for candidate in self._by_source.get(source, ()):
                if _page_key(candidate.addition.url) not in sources:
                    weights[candidate.addition] += candidate.weight
        count = PANEL_SIZE if self._is_panel else len(weights)
        return nlargest(count, weights, key=lambda addition: weights[addition])
