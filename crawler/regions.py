"""Which part of a page a link sits in."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from selectolax.lexbor import LexborNode

CONTENT, NAVIGATION, HEADER, FOOTER = range(4)
REGIONS = ("content", "navigation", "header", "footer")
# Content inside main, article or section. A header or footer there belongs to the text, not to the site.
_ARTICLE = 4
_SECTION = 5

_BY_ROLE = {
    "navigation": NAVIGATION,
    "menu": NAVIGATION,
    "menubar": NAVIGATION,
    "banner": HEADER,
    "contentinfo": FOOTER,
    "main": _ARTICLE,
}
_BY_TAG = {
    "nav": NAVIGATION,
    "header": HEADER,
    "footer": FOOTER,
    "main": _ARTICLE,
    "article": _SECTION,
    "section": _SECTION,
}
_NAVIGATION_WORD = re.compile(
    r"(?:top|main|sub|side|left|site|global)?(?:nav|menu)(?:bar|igation|header|footer|links)?"
    r"|breadcrumbs?|(?:sphinx)?sidebar|pagination|pager"
)
_HEADER_WORD = re.compile(r"(?:site|page)?header|masthead|topbar")
_FOOTER_WORD = re.compile(r"(?:site|page)?footer|colophon")
_BY_WORD = {_NAVIGATION_WORD: NAVIGATION, _HEADER_WORD: HEADER, _FOOTER_WORD: FOOTER}
_ANY_WORD = re.compile("|".join(pattern.pattern for pattern in _BY_WORD))
# `has-sidebar` describes a layout and `card-header` a widget.
_NOT_A_LANDMARK = re.compile(r"(?:has|with|no|is|for|card|modal|panel|table|post|entry|section|article|accordion)$")
_WRAPPER_WORDS = {"wrap", "wrapper", "container", "inner", "bar", "links", "list", "area"}
# An element with an id such as `menu` is as often a heading's anchor, so only these count as landmarks.
_LAYOUT_TAGS = {"div", "ul", "ol", "table", "tr", "td", "aside", "p", "span"}


@lru_cache(maxsize=4096)
def _by_names(names: str) -> int | None:
    """Return the region that an element's classes or its id suggest, or None."""
    if not _ANY_WORD.search(names.lower()):  # Most ids occur once in a site, so the cache is no help with them.
        return None
    for name in re.sub(r"(?<=[a-z])(?=[A-Z])", "-", names).lower().split():
        words = re.split(r"[-_]+", name)
        while len(words) > 1 and words[-1] in _WRAPPER_WORDS:
            words.pop()
        if any(map(_NOT_A_LANDMARK.match, words[:-1])):
            continue
        for pattern, region in _BY_WORD.items():
            if pattern.fullmatch(words[-1]):
                return region
    return None


class RegionFinder:
    """Finds regions in one page, looking at each ancestor once."""

    def __init__(self) -> None:
        self._known: dict[int, int] = {}

    def region(self, link: LexborNode) -> int:
        """Return CONTENT, NAVIGATION, HEADER or FOOTER for a link of the page."""
        known = self._known
        unknown = []
        node = link.parent
        state = CONTENT
        while node is not None:
            found = known.get(node.mem_id)
            if found is not None:
                state = found
                break
            unknown.append(node)
            node = node.parent
        for node in reversed(unknown):
            state = _enter(node.tag or "", node.attributes, state)
            known[node.mem_id] = state
        return CONTENT if state == _ARTICLE else state


def region_within(ancestors: Iterable[tuple[str, Mapping[Any, str]]]) -> int:
    """Return the region of a link from the tag and the attributes of each of its ancestors, the outermost first.

    >>> REGIONS[region_within([("body", {}), ("div", {"class": "site-footer"}), ("p", {})])]
    'footer'
    """
    state = CONTENT
    for tag, attributes in ancestors:
        state = _enter(tag, attributes, state)
    return CONTENT if state == _ARTICLE else state


def _enter(tag: str, attributes: Mapping[str, str | None], outer: int) -> int:
    """Return the region inside an element that itself stands in `outer`."""
    own = _BY_TAG.get(tag)
    if attributes:
        role = attributes.get("role")
        if role:
            first_role = role.strip().lower().partition(" ")[0]
            if first_role in _BY_ROLE:
                return _BY_ROLE[first_role]
        if own is None and tag in _LAYOUT_TAGS:
            own = _by_names(attributes.get("class") or "")
            if own is None and "id" in attributes:
                own = _by_names(attributes["id"] or "")
    if own is None or (outer == _ARTICLE and own != NAVIGATION):
        return outer
    if own == _SECTION:
        return _ARTICLE if outer == CONTENT else outer
    return own
