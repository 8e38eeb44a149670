"""Finding a page's breadcrumb: the links that lead down to it from the top of its site."""

import json
import re
from collections.abc import Iterator
from itertools import dropwhile, islice
from typing import Any

from selectolax.lexbor import LexborHTMLParser, LexborNode

MAX_CRUMBS = 20
_MAX_CANDIDATES = 20
_MAX_LINKS = 200  # with those in the crumbs' own menus
_MAX_NAVS = 1000  # MkDocs Material has one for each section of its menu

_LABEL = re.compile(
    r"bread.?crumb|you are here|brotkr|krümel|sie sind hier|sie befinden sich|navigationspfad|pfadnavigation"
    r"|ariane|vous êtes ici|kruimel|u bent hier|je bent hier|migas? de pan|ruta de navegaci|usted está aquí"
    r"|briciol|percorso di navigazione|migalh|você está aqui|br[öø]dsmul|brødkrumme|du [äe]r h[äe]r|murupolku"
    r"|okruszk|drobečk|briwsion|крошки|パンくず|面包屑|麵包屑",
    re.I,
)
# Each selector walks the whole tree, so it is tried only on a page whose source holds its hint.
_SELECTORS_BY_HINT = {
    "rumb": (
        "[class*=breadcrumb i], [class*=bread-crumb i], [class*=bread_crumb i], .crumbs, .crumb, #crumbs,"
        " [id*=breadcrumb i], [aria-label*=breadcrumb i], [itemtype*=breadcrumb i], [typeof*=breadcrumb i]"
    ),
    "rootline": "[class*=rootline], #rootline",  # TYPO3
    "ariane": "[class*=-ariane], [class*=_ariane], .ariane, #ariane, #fil-ariane",
}
# A name such as `has-breadcrumbs` describes the layout around them.
_LAYOUT = re.compile(r"(?:^|[\s_-])(?:has|with|without|no|show|hide)[_-]+bread", re.I)
_ITEM = re.compile(r"crumbs?[_-]+(?:list[_-]+)?(?:item|link)|(?:^|\s)crumb(?:\s|$)", re.I)
_BESIDE_THE_PATH = re.compile(r"aside|dropdown-(?:menu|item|content)|submenu|share|social|print|buttons", re.I)
_SCHEMA_LIST = "BreadcrumbList"


def breadcrumb_hrefs(
    tree: LexborHTMLParser, source: str, navs: list[LexborNode], scripts: list[LexborNode]
) -> list[str]:
    """Return the hrefs of the page's breadcrumb from the top down, or none.

    `tree` was read from `source`, and `navs` and `scripts` are its elements of those kinds. What a reader sees comes
    before what is declared for search engines.
    """
    for hrefs in islice(_candidates(tree, source, navs), _MAX_CANDIDATES):
        if 0 < len(hrefs) <= MAX_CRUMBS:
            return hrefs
    return _json_ld_hrefs(scripts)


def _candidates(tree: LexborHTMLParser, source: str, navs: list[LexborNode]) -> Iterator[list[str]]:
    """The hrefs in each element that may be the breadcrumb, the likeliest first."""
    for nav in navs[:_MAX_NAVS]:
        is_material_path = "md-path" in _class_of(nav).split()
        if is_material_path or _LABEL.search(_label_of(nav)):
            yield _hrefs_in(_whole_path(nav))
    # Sphinx's own themes put the crumbs in one list with the links to the index and the next page.
    if "nav-item nav-item-" in source and (bar := tree.css_first("div.related")):
        yield [link.attributes["href"] or "" for link in bar.css("li:not(.right) > a[href]")]
    for hint, selector in _SELECTORS_BY_HINT.items():
        if hint in source:
            for node in filter(_may_be_breadcrumb, tree.css(selector)[:_MAX_CANDIDATES]):
                yield _hrefs_in(_whole_path(node))


def _label_of(nav: LexborNode) -> str:
    """What a landmark is announced as. A heading that labels it is sought only just before it or at its start."""
    attributes = nav.attributes
    label_id = attributes.get("aria-labelledby")
    if not label_id:
        return attributes.get("aria-label") or ""
    before = nav.prev
    if before is not None and not before.is_element_node:
        before = before.prev
    for heading in (before, next(nav.iter(), None)):
        if heading is not None and heading.is_element_node and heading.id == label_id:
            return heading.text()
    return ""


def _may_be_breadcrumb(node: LexborNode) -> bool:
    """A recipe's section on breadcrumbs is none, and nor is the wrapper of a whole page."""
    if node.tag in ("html", "body", "article") or _LAYOUT.search(_class_of(node)):
        return False
    words_in_id = re.split("[-_]", node.id or "")
    if node.tag not in ("nav", "ol", "ul", "div", "p") and len(words_in_id) > 1 and not _class_of(node):
        return False
    return node.css_first("main, p ~ p") is None


def _whole_path(node: LexborNode) -> LexborNode:
    """The element that holds just the crumbs, given one crumb or a wrapper that may hold other links too."""
    if node.parent is not None and (node.tag in ("a", "li") or _ITEM.search(_class_of(node))):
        if node.parent.tag == "li" and node.parent.parent:
            return node.parent.parent
        return node.parent
    for inner in node.css("ol, ul, nav")[:_MAX_CANDIDATES]:
        is_named = _LABEL.search(f"{_class_of(inner)} {inner.attributes.get('aria-label')}")
        if is_named and inner.css_first("a[href]") is not None:
            return inner
    return node


def _hrefs_in(container: LexborNode) -> list[str]:
    hrefs = []
    for node in container.css("a[href], link[itemprop=item][href]")[:_MAX_LINKS]:
        href = node.attributes["href"] or ""
        is_anchor = href.startswith("#") and not href.startswith(("#/", "#!/"))
        if not is_anchor and not _is_beside_the_path(node, container):
            hrefs.append(href)
        if len(hrefs) > MAX_CRUMBS:
            break
    if len(hrefs) == 1 and _has_unlinked_ancestor(container):
        return []
    return hrefs


def _has_unlinked_ancestor(container: LexborNode) -> bool:
    """Some themes link only the home page and print the rest. That does not make the page one of the top level."""
    items = dropwhile(lambda item: item.css_first("a[href]") is None, container.css("li")[:MAX_CRUMBS])
    printed = [item for item in items if item.css_first("a[href]") is None and re.search(r"\w", item.text())]
    return len(printed) > 1


def _is_beside_the_path(link: LexborNode, container: LexborNode) -> bool:
    """Whether a link is a tool that shares the breadcrumb's bar, or an entry in a crumb's own menu."""
    lists = 0
    node: LexborNode | None = link
    while node is not None and node.mem_id != container.mem_id:
        if _BESIDE_THE_PATH.search(_class_of(node)):
            return True
        if node.tag == "li":
            lists += 1
        node = node.parent
    return lists > 1


def _class_of(node: LexborNode) -> str:
    return node.attributes.get("class") or ""


def _json_ld_hrefs(scripts: list[LexborNode]) -> list[str]:
    for script in scripts:
        if "ld+json" not in (script.attributes.get("type") or "").lower() or _SCHEMA_LIST not in script.text():
            continue
        try:
            data = json.loads(script.text(), strict=False)
        except (ValueError, RecursionError):
            continue
        for thing in _objects_in(data):
            if _SCHEMA_LIST in str(thing.get("@type")) and (hrefs := _listed_hrefs(thing.get("itemListElement"))):
                return hrefs[:MAX_CRUMBS]
    return []


def _objects_in(data: Any) -> Iterator[dict[str, Any]]:
    """Every object in a JSON value, the outermost first."""
    values = [data]
    for value in values:
        if isinstance(value, dict):
            yield value
            values.extend(value.values())
        elif isinstance(value, list):
            values.extend(value)


def _listed_hrefs(elements: Any) -> list[str]:
    if not isinstance(elements, list):
        elements = [elements]
    objects = [element for element in elements if isinstance(element, dict)]
    hrefs = []
    for element in sorted(objects, key=_position):
        item = element.get("item") or element.get("url")
        if isinstance(item, dict):
            item = item.get("url") or item.get("@id")
        if isinstance(item, str):
            hrefs.append(item)
    return hrefs


def _position(element: dict[str, Any]) -> int:
    position = str(element.get("position"))
    return int(position[:9]) if position.isdecimal() else 0
