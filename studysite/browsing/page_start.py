"""Reading the start of a page as a browser would: its encoding, its head, and where a script may first stand."""

import codecs
import re
from collections.abc import Callable

from crawler.web.errors import Failure, WebError
from crawler.web.media import XHTML, XHTML_NAMESPACE, MediaType

MAX_HEAD_BYTES = 512 * 1024

# A quotation mark opens a value only after an equals sign. In an unquoted value, or anywhere else, it is a letter.
TAG_REST = r"""[^>=]*+(?:=\s*+(?:"[^"]*+"|'[^']*+'|(?!["'])[^\s>]*+)[^>=]*+)*+>"""
_PROLOGUE = re.compile(
    rf"(?:\ufeff|\xef\xbb\xbf)?(?:[ \t\r\n\f]+|<!--.*?-->|<\?[^>]*>|<!doctype[^>]*>|<html(?=[\s>]){TAG_REST})*+"
    rf"(?:<head(?=[\s>]){TAG_REST})?",
    re.I | re.S,
)
_XML_ASIDE = r"<!--.*?-->|<\?.*?\?>"
_XML_QUOTED = r"""'[^']*'|"[^"]*\""""
_XML_DOCTYPE = rf"""<!DOCTYPE(?:{_XML_QUOTED}|\[(?:{_XML_ASIDE}|{_XML_QUOTED}|[^\]"'])*+\]|[^>\["'])*+>"""
_XML_PROLOGUE = re.compile(
    rf"(?:\ufeff|\xef\xbb\xbf)?(?P<before_root>(?:\s+|{_XML_ASIDE}|{_XML_DOCTYPE})*+)"
    rf"(?P<root><[^!?]{TAG_REST})?(?:\s*<head(?=[\s>]){TAG_REST}(?<!/>))?",
    re.S,
)
_XSLT = re.compile(r"""<\?xml-stylesheet[^>]{0,2000}?type\s*=\s*["'][^"'>]{0,40}(?:xsl|xml)""", re.I)
_PAGE_NAMESPACES = (XHTML_NAMESPACE, "http://www.w3.org/2000/svg")
# Scripts and comments are matched only so that what they hold is passed over.
_META = re.compile(
    rf"<!--.*?(?:-->|\Z)|<script\b.*?(?:</script|\Z)|(?P<meta><meta\b{TAG_REST})|(?P<end_of_head></head\b|<body\b)",
    re.I | re.S,
)
_CHARSET = re.compile(r"""charset\s*=\s*["']?\s*([\w.:-]+)""", re.I | re.A)
_BYTE_ORDER_MARKS = {codecs.BOM_UTF8: "latin-1", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_WIDE_DECLARATIONS = {b"<\0?\0": "utf-16-le", b"\0<\0?": "utf-16-be"}
_WIDE_LABELS = {"utf-16": "utf-16-le", "utf-16le": "utf-16-le", "unicode": "utf-16-le", "utf-16be": "utf-16-be"}


def codec_of(start: bytes, media: MediaType) -> str:
    """Return the codec in which to edit the page that starts with these bytes.

    Latin-1 keeps the bytes of every ASCII-based encoding, so only UTF-16 needs another.
    """
    for prefix, codec in (_BYTE_ORDER_MARKS | _WIDE_DECLARATIONS).items():
        if start.startswith(prefix):
            return codec
    return _WIDE_LABELS.get(media.charset.lower(), "latin-1")


def _prologue(text: str, is_xml: bool) -> re.Match[str]:
    pattern = _XML_PROLOGUE if is_xml else _PROLOGUE
    prologue = pattern.match(text)
    assert prologue is not None  # Every part of the pattern is optional.
    return prologue


def end_of_prologue(text: str, is_xml: bool) -> int:
    """Return the first place in a page at which an element can be added without changing how the rest is read.

    >>> end_of_prologue("<!doctype html><head><title>", is_xml=False)
    21
    """
    return _prologue(text, is_xml).end()


def is_xml_page(start: bytes, media: MediaType) -> bool:
    """Tell whether a browser shows the XML that starts with these bytes as a page, and not as a tree of data.

    Raises WebError if it does, but the recorder cannot be put into it.
    """
    text = start.decode(codec_of(start, media), "replace")
    prologue = _prologue(text, is_xml=True)
    if _XSLT.search(prologue["before_root"]):
        raise WebError(Failure.UNTREATABLE, "the page is built from XML by an XSLT stylesheet")
    if prologue["root"] is None and len(start) >= MAX_HEAD_BYTES:
        raise WebError(Failure.UNTREATABLE, f"the page has no root element in its first {MAX_HEAD_BYTES // 1024} kB")
    if prologue["root"] is None or prologue["root"].endswith("/>"):
        return False
    return media.essence == XHTML or any(namespace in text for namespace in _PAGE_NAMESPACES)


def has_whole_head(start: bytes) -> bool:
    """Tell whether these first bytes of a page hold all of its head, or as much of it as is ever waited for."""
    if len(start) >= MAX_HEAD_BYTES:
        return True
    return any(match["end_of_head"] for match in _META.finditer(start.decode("latin-1")))


def meta_charset(text: str) -> str | None:
    """Return the charset that a browser would take from the page's <meta> tags, or None if they declare none."""
    for match in _META.finditer(text):
        declared = _CHARSET.search(match["meta"] or "")
        if declared is None:
            continue
        # A page in which the tag can be read as ASCII is not in UTF-16, whatever the tag says.
        if declared[1].lower() in _WIDE_LABELS:
            return "utf-8"
        return declared[1]
    return None


def edit_meta_tags(text: str, edit: Callable[[str], str]) -> str:
    """Return the page with each <meta> tag replaced by what `edit` makes of it."""

    def replacement(match: re.Match[str]) -> str:
        return edit(match[0]) if match["meta"] else match[0]

    return _META.sub(replacement, text)
