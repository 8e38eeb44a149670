"""From a page's text to its tree of elements, and from those back to text."""

import re
from codecs import BOM_UTF8
from collections import defaultdict
from typing import NamedTuple

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode
from w3lib.encoding import html_to_unicode

from crawler.tangles import check_markup

MAX_TEXT = 300
_SELF_CLOSED = re.compile(r"<(script|style|title|textarea|iframe|noscript|template|select|a)(\s[^<>]*)?/>")
_MAX_SHADOW_NESTING = 10
# Ruling out the commonest elements first halves the search, since each name in a list is tried in turn.
_READ_ELEMENTS = (
    "a, :not(span, a, code, p, div, li, td, em, dt, dd, tr, ul, dl, pre, strong)"
    ":is(title, meta, base, script, nav, form, area, frame, iframe, button,"
    " link, style, img, source, video, audio, embed, object),"
    " [style*='//']:not(a)"
)

Elements = dict[str, list[LexborNode]]


class Parsed(NamedTuple):
    """A page's body, with its encoding, its text and its tree."""

    body: bytes
    encoding: str
    text: str
    tree: LexborHTMLParser


def parse_page(url: str, body: bytes, content_type: str | None) -> Parsed:
    """Decode and parse the body that came from `url`. Raises TangledMarkup."""
    encoding, text = html_to_unicode(content_type, body, url=url)
    if "+xml" in (content_type or "").lower():  # To an HTML parser, <script/> would hold the rest of the page.
        tree = _tree(_SELF_CLOSED.sub(r"<\1\2></\1>", text))
    elif encoding == "utf-8" and "\N{REPLACEMENT CHARACTER}" not in text:
        tree = _tree(text, as_utf8=body.removeprefix(BOM_UTF8))
    else:
        tree = _tree(text)
    return Parsed(body, encoding, text, tree)


def _tree(text: str, as_utf8: bytes | None = None) -> LexborHTMLParser:
    """The tree of a page as it is shown, with what its shadow trees hold. `as_utf8` saves encoding the text again."""
    check_markup(text)
    tree = LexborHTMLParser(as_utf8 or text, scripting=True, options=LexborDocumentOptions.WO_EVENTS)
    if "shadowrootmode" in text:
        _open_shadow_trees(tree)
    return tree


def _open_shadow_trees(tree: LexborHTMLParser) -> None:
    for _ in range(_MAX_SHADOW_NESTING):
        templates = tree.css("template[shadowrootmode]")
        if not templates:
            return
        for template in templates:
            template.insert_before(tree.create_node("span"))
            assert template.prev is not None
            template.prev.inner_html = template.template_fragments()[0].html or ""
            template.decompose()


def elements_by_tag(tree: LexborHTMLParser) -> Elements:
    """Return the elements of each kind that navlab reads, in the page's order."""
    elements = defaultdict(list)
    for node in tree.css(_READ_ELEMENTS):  # Each search walks the whole tree, so all kinds share one.
        elements[node.tag or ""].append(node)
    return elements


def visible_text(tree: LexborHTMLParser) -> str:
    """Return the words that a reader sees. This removes scripts and styles from the tree."""
    tree.strip_tags(["script", "style", "noscript"])
    return " ".join(tree.text(separator=" ").split())


def tidy(text: str) -> str:
    """Return a title or a link's text on one line, cut to MAX_TEXT characters."""
    return " ".join(text.split())[:MAX_TEXT]
