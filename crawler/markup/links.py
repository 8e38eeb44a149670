"""Finding a page's links."""

import re
from collections.abc import Container
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from crawler.markup.parsing import Elements, tidy
from crawler.regions import CONTENT, RegionFinder
from crawler.web.urls import folder_of, origin_of, resolve, resolve_page, route

_ADDRESS_ATTRIBUTES = {"a": "href", "area": "href", "frame": "src", "iframe": "src"}
# These hrefs depend on the page's own address, not only on its folder.
_PAGE_RELATIVE = re.compile(r"[\0- ]*(?:[a-z\t\r\n]+:)?[\0- ]*(?:\?|$)", re.I)
_WITHOUT_FOLDER = ("/", "https://", "http://")  # how an href starts that depends on no folder
_MAX_CACHED = 300_000


class FoundLink(NamedTuple):
    """A link as a page's markup gives it, before anything is known of its target."""

    url: str
    text: str
    rel: str
    region: int  # one of those in crawler.regions


class LinksAndRoutes(NamedTuple):
    """A page's links, and the addresses with a route that any of them lead to."""

    links: list[FoundLink]
    routes: set[str]


class LinkFinder:
    """Finds links. A site repeats its hrefs from page to page, so each is resolved once for each folder."""

    def __init__(self) -> None:
        self._resolved: dict[tuple[str, str], dict[str, str]] = {}
        self._cached = 0

    def find(self, elements: Elements, base: str, encoding: str, kept_routes: Container[str] = ()) -> LinksAndRoutes:
        """Return the links among a page's elements, one for each URL, resolved against `base`.

        A link loses its fragment, unless it leads to one of `kept_routes`.
        """
        # This is a crawl's hottest loop. It stays in one piece, so that a repeated href costs no call of ours.
        by_folder, by_origin = self._caches(base, encoding)
        own_url = resolve("#", base) or ""  # where an href leads that is empty, or only a fragment
        region_of = RegionFinder().region
        links: dict[str, FoundLink] = {}
        routes: set[str] = set()
        settled = set()  # hrefs whose link no later one can better
        for tag, attribute in _ADDRESS_ATTRIBUTES.items():
            for node in elements[tag]:
                attributes = node.attributes
                written = attributes.get(attribute) or _unusual_href(attributes, attribute)
                if written is None:
                    continue
                href, _, fragment = written.partition("#")
                if fragment and fragment[0] in "/!":
                    routed = resolve_page(written, base, encoding)
                    if routed and route(routed):
                        routes.add(routed)
                    if routed and routed in kept_routes:
                        # As it is written, since a router may tell apart what a page's identity does not.
                        href = routed.partition("#")[0] + "#" + fragment.partition("#")[0]
                        by_origin[href] = href
                if href in settled:
                    continue
                cache = by_origin if href.startswith(_WITHOUT_FOLDER) else by_folder
                url = cache.get(href) if href else own_url
                if url is None:
                    url = resolve(attributes.get(attribute) or href, base, encoding) or ""
                    self._remember(cache, href, url)
                if not url:
                    continue
                region = region_of(node)
                link = links.get(url)
                if link is None or _may_be_better(region, link):
                    text = tidy(node.text()) if attribute == "href" else ""
                    link = FoundLink(url, text or _label(node), attributes.get("rel") or "", region)
                    links[url] = link
                if link.region == CONTENT and link.text:
                    settled.add(href)
        return LinksAndRoutes(list(links.values()), routes)

    def _remember(self, cache: dict[str, str], href: str, url: str) -> None:
        # A space at the end is part of the address only if a fragment follows it.
        if not _PAGE_RELATIVE.match(href) and href[-1] > " ":
            cache[href] = url
            self._cached += 1

    def _caches(self, base: str, encoding: str) -> tuple[dict[str, str], dict[str, str]]:
        """Return the hrefs that have been resolved in the folder of `base`, and those resolved in its origin."""
        if self._cached > _MAX_CACHED:
            self._resolved.clear()
            self._cached = 0
        if not base.startswith(("http://", "https://")):
            return {}, {}
        by_folder = self._resolved.setdefault((folder_of(base), encoding), {})
        by_origin = self._resolved.setdefault((origin_of(base), encoding), {})
        return by_folder, by_origin


def _unusual_href(attributes: dict[str, str | None], attribute: str) -> str | None:
    """An empty href leads to its own page, and a link in SVG may give its address in another attribute."""
    if attribute == "href" and attribute in attributes:
        return ""
    return attributes.get("xlink:href")


def _may_be_better(region: int, earlier: FoundLink) -> bool:
    """Of two links to one URL, the one in the content is kept. Within one region, the first with a text is."""
    if region == earlier.region:
        return not earlier.text
    return region == CONTENT


def _label(node: LexborNode) -> str:
    """The name that a link without text is announced by."""
    attributes = node.attributes
    image = node.css_first("img[alt]")
    alt = image.attributes["alt"] if image else attributes.get("alt")
    return tidy(attributes.get("aria-label") or alt or attributes.get("title") or "")
