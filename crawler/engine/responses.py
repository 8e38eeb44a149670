"""Reading the status and headers of Scrapy's responses."""

from collections.abc import Mapping
from urllib.parse import quote_from_bytes

from scrapy.http import Response

from crawler.web.heads import REDIRECT_STATUSES, Headers
from crawler.web.urls import resolve

UNREAD = "unread"  # the flag of a response whose body was not fetched
PARSED = "parsed"  # the key in a request's meta under which a middleware leaves the page that it has parsed
RENDERED = "rendered"  # the flag of a response whose body is the page as a browser showed it
_PRINTABLE = bytes(range(0x20, 0x7F))


def header(response: Response, name: bytes) -> str:
    """Return a header's value as Latin-1, which keeps every byte, or an empty text if there is none."""
    return (response.headers.get(name) or b"").decode("latin-1")


def header_pairs(headers: Mapping[bytes, list[bytes]]) -> Headers:
    """Return Scrapy's headers as navlab's: a pair for each value, with the name in lower case."""
    pairs = []
    for name, values in headers.items():
        pairs += [(name.decode().lower(), value.decode("latin-1")) for value in values]
    return pairs


def media_type(response: Response) -> str:
    """Return the response's type without its parameters, such as text/html, or an empty text if it is unknown."""
    return header(response, b"Content-Type").partition(";")[0].strip().lower()


def location(response: Response) -> str | None:
    """Return the web address that a response redirects to, or None."""
    if response.status not in REDIRECT_STATUSES:
        return None
    raw = response.headers.get(b"Location")
    if raw is None:
        return None
    return resolve(quote_from_bytes(raw, _PRINTABLE), response.url)
