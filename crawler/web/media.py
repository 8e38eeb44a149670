"""What a browser takes a reply to be, from its headers and, where they do not say, from its first bytes."""

import re
from collections.abc import AsyncIterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

from crawler.web.heads import TOKEN, Headers, first_value, list_items

HTML = "text/html"
XHTML = "application/xhtml+xml"
SVG = "image/svg+xml"
XHTML_NAMESPACE = "http://www.w3.org/1999/xhtml"
PLAIN_XML = ("text/xml", "application/xml", "text/xsl")
_UNKNOWN = ("", "unknown/unknown", "application/unknown")
_SNIFFED_BYTES = 1024
_ENOUGH_TO_SNIFF = len("<!doctype html")

_LIST_ITEM = re.compile(r'(?:[^,"]|"[^"]*"?)+')
_ESSENCE = re.compile(r"[ \t]*([^ \t;(]*)")
_CHARSET = re.compile(r""";\s*charset=\s*["']?([\w.:-]+)""", re.I | re.A)
# The WHATWG's MIME Sniffing Standard lists these. Chromium takes any tag that starts like one of them.
_HTML_START = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*<(?:!doctype html|!--|html|head|script|iframe|h1|div|font|table|style|title|a|b|p)", re.I
)
_XML_START = re.compile(rb"\s*<\?xml", re.I)


@dataclass(frozen=True)
class MediaType:
    """A type and its charset. `essence` is in lower case, such as text/html, or empty while the type is unknown."""

    essence: str = ""
    charset: str = ""

    def __str__(self) -> str:
        return f"{self.essence}; charset={self.charset}" if self.charset else self.essence

    @property
    def is_xml(self) -> bool:
        """Whether a browser builds a document from it by the rules of XML."""
        return self.essence in (XHTML, SVG, *PLAIN_XML)


def declared_type(headers: Headers) -> MediaType:
    """Return the type that the headers give. Of several, the last one that is a type counts.

    >>> str(declared_type([("content-type", "Text/HTML;charset=koi8-r, text/html, nonsense")]))
    'text/html; charset=koi8-r'
    """
    return _last_type(tuple(value for name, value in headers if name == "content-type"))


@lru_cache(maxsize=32)  # A site sends the same few, again and again.
def _last_type(values: tuple[str, ...]) -> MediaType:
    declared = MediaType()
    for item in chain.from_iterable(map(_LIST_ITEM.findall, values)):
        essence = _ESSENCE.findall(item)[0].lower()
        if "/" not in essence or essence == "*/*":
            continue
        if charset := _CHARSET.search(item):
            declared = MediaType(essence, charset[1])
        elif essence != declared.essence:
            declared = MediaType(essence)
    if declared.essence in _UNKNOWN:
        return MediaType("", declared.charset)
    return declared


def is_download(headers: Headers) -> bool:
    """Return whether a browser saves the reply instead of showing it. An unreadable disposition is ignored."""
    value = first_value(headers, "content-disposition")
    disposition = value.partition(";")[0].strip().lower()
    return disposition != "inline" and bool(TOKEN.fullmatch(disposition))


async def sniff(headers: Headers, chunks: AsyncIterator[bytes]) -> tuple[MediaType, bytes]:
    """Return the type of a reply that declares none, and the bytes taken from its decoded body to find that out.

    The type stays unknown unless it is HTML or XML.
    """
    if list_items(headers, "x-content-type-options")[:1] == ["nosniff"]:
        return MediaType(), b""
    start = b""
    async for chunk in chunks:
        start += chunk
        if len(start) >= _SNIFFED_BYTES or len(start.removeprefix(b"\xef\xbb\xbf").lstrip()) >= _ENOUGH_TO_SNIFF:
            break
    charset = declared_type(headers).charset
    if _HTML_START.match(start):
        return MediaType(HTML, charset), start
    if _XML_START.match(start):
        return MediaType("text/xml", charset), start
    return MediaType(), start
