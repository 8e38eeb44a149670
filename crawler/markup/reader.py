"""Reading a whole page."""

from dataclasses import dataclass

from ada_url import join_url
from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawler.breadcrumbs import breadcrumb_hrefs
from crawler.markup.forms import SearchForm, search_forms
from crawler.markup.kinds import Kind, kind_of
from crawler.markup.links import FoundLink, LinkFinder
from crawler.markup.parsing import Parsed, elements_by_tag, parse_page, tidy, visible_text
from crawler.markup.refresh import Refresh, first_refresh
from crawler.markup.resources import resource_origins
from crawler.web.urls import resolve, resolve_page, route


@dataclass
class Markup:
    """What one page holds. All of its addresses are resolved."""

    tree: LexborHTMLParser
    title: str
    links: list[FoundLink]
    forms: list[SearchForm]
    refresh: Refresh | None
    breadcrumb: list[str]
    routes: set[str]  # each is in `links` too, with its route only if the reader keeps routes
    kind: Kind | None  # None if it has no script
    asks_for_password: bool
    resource_origins: set[str]

    @property
    def has_script(self) -> bool:
        """Whether the page holds or loads a script that runs."""
        return self.kind is not None

    def text(self) -> str:
        """Return the words that a reader sees. This removes scripts and styles from the tree."""
        return visible_text(self.tree)


class PageReader:
    """Reads pages. Use one reader for a whole site, since it remembers the addresses that it has resolved.

    With `keeps_routes`, a link to a route leads there, and not to the page that serves it.
    """

    def __init__(self, keeps_routes: bool = False) -> None:
        self._keeps_routes = keeps_routes
        self._link_finder = LinkFinder()

    def read(self, url: str, body: bytes, content_type: str | None = None, parsed: Parsed | None = None) -> Markup:
        """Return what the page at `url` holds. Raises TangledMarkup if it would take far too long to parse.

        `parsed` saves parsing it again, unless a middleware has changed the body since.
        """
        if parsed is None or parsed.body is not body:
            parsed = parse_page(url, body, content_type)
        _, encoding, text, tree = parsed
        elements = elements_by_tag(tree)
        base = _base(elements["base"], url)
        scripts = [script for script in elements["script"] if "json" not in (script.attributes.get("type") or "")]
        links, routes = self._link_finder.find(elements, base, encoding)
        if routes:
            routes -= _anchors_among(routes, tree, has_script=bool(scripts))
        if routes and self._keeps_routes:
            links, _ = self._link_finder.find(elements, base, encoding, routes)
        resolve_crumb = resolve_page if self._keeps_routes else resolve
        crumbs = breadcrumb_hrefs(tree, text, elements["nav"], elements["script"])
        return Markup(
            tree=tree,
            title=_title(elements["title"]),
            links=links,
            forms=search_forms(elements["form"], url, base, encoding),
            refresh=first_refresh(elements["meta"], base, encoding),
            breadcrumb=[crumb for href in crumbs if (crumb := resolve_crumb(href, base, encoding))],
            routes=routes,
            kind=kind_of(text, tree, scripts, elements["button"]) if scripts else None,
            asks_for_password=any(form.css_first("input[type=password]") for form in elements["form"]),
            resource_origins=resource_origins(elements, base),
        )


def _anchors_among(routes: set[str], tree: LexborHTMLParser, has_script: bool) -> set[str]:
    """Those that only look like routes. Ordinary sites write `#!top` for a link that must not make the page jump."""
    ids = {node.id or node.attributes.get("name") for node in tree.css("[id], a[name]")} | {"top"}
    anchors = set()
    for url in routes:
        fragment = route(url).removeprefix("#")
        word = fragment.removeprefix("!")
        is_anchor_word = "/" not in word and (word in ids or not has_script)
        if fragment in ids or is_anchor_word:
            anchors.add(url)
    return anchors


def _title(titles: list[LexborNode]) -> str:
    for title in titles:
        if title.parent is None or title.parent.tag not in ("svg", "g", "symbol", "path", "a"):
            return tidy(title.text())
    return ""


def _base(bases: list[LexborNode], url: str) -> str:
    for node in bases:
        if "href" in node.attributes:
            try:
                base: str = join_url(url, node.attributes["href"] or "")
            except ValueError:
                return url
            return url if base.startswith(("data:", "javascript:")) else base
    return url
