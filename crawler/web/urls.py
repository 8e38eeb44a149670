"""Resolving links as a browser does, and deciding when two URLs are one page."""

import codecs
import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote, quote_from_bytes

from ada_url import join_url

_WEB = ("http://", "https://")
_PARTS = re.compile(r"(https?)://(?:[^/]*@)?([^/]*)([^?#]*)(?:\?([^#]*))?")
_PRINTABLE = "".join(map(chr, range(0x21, 0x7F)))
_TRIMMED = "".join(map(chr, range(0x21)))

_TRACKING = (
    r"utm_\w+|mtm_\w+|pk_(?:campaign|kwd|source|medium)|gclid|gclsrc|dclid|gbraid|wbraid|fbclid|msclkid|yclid"
    r"|twclid|ttclid|igshid|mc_cid|mc_eid|_ga|_gl|_hsenc|_hsmi|mkt_tok|srsltid"
)
_SESSION = r"jsessionid|phpsessid|aspsessionid\w*|asp\.net_sessionid|cfid|cftoken|oscsid|zenid"
# These names also number real pages, such as a parliament's sessions, so the value decides.
_LIKELY_SESSION = r"sess(?:ion)?[_-]?id=(?![\d-]{1,9}$).*"
_POSSIBLE_SESSION = r"(?:sid|sess|session)=(?=.*\d)[0-9a-z]{16,}"
DROPPED_PARAMETER = re.compile(rf"(?:{_TRACKING}|{_SESSION})(?:=.*)?|{_LIKELY_SESSION}|{_POSSIBLE_SESSION}", re.I)
PATH_SESSION = re.compile(r";(?:jsessionid|phpsessid|sessionid|sid)=[^/;]*|/\((?:[A-Z]\([\w-]+\))+\)(?=/)", re.I)

# Servers answer these endings of a folder's address alike, or redirect from one to another.
FOLDER_ENDINGS = ("/", "", "/index.html", "/index.htm", "/index.php", "/index.jsp", "/default.aspx", "/Default.aspx")

_RESPELT = re.compile(r"%[0-9A-Fa-f]{2}|[%|^`{}\\\[\]]")
_UNRESERVED = re.compile(r"[A-Za-z0-9._~-]")
_WWW = re.compile(r"^(?:www\.)+(?=[^:.])")


class UrlParts(NamedTuple):
    """The parts of a resolved URL. `host` has its port, and `query` has no question mark."""

    scheme: str
    host: str
    path: str
    query: str


def resolve(href: str, base: str | None = None, encoding: str = "utf-8") -> str | None:
    """Return the URL that a browser would request for `href`, or None if it is invalid or not http(s).

    >>> resolve("../a b?q=é#top", "https://example.org/x/y/", "cp1252")
    'https://example.org/x/a%20b?q=%E9'
    """
    if not href.isascii() and not encoding.startswith("utf"):
        before, mark, query = href.strip(_TRIMMED).partition("#")[0].partition("?")
        query = re.sub("[\t\r\n]", "", query)
        href = before + mark + quote_from_bytes(query.encode(encoding, "navlab.url"), _PRINTABLE)
    try:
        url = join_url(base or "about:blank", href)
    except ValueError:
        return None
    if not url.startswith(_WEB):
        return None
    if "@" in url:
        url = re.sub(r"^(https?://)[^/]*@", r"\1", url)
    return url.partition("#")[0]


def _escape_unencodable(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(f"%26%23{ord(char)}%3B" for char in error.object[error.start : error.end]), error.end


codecs.register_error("navlab.url", _escape_unencodable)


@lru_cache(maxsize=1024)  # Each step of a request asks for the parts of its URL.
def split(url: str) -> UrlParts:
    """Return the parts of a resolved URL. Raises ValueError for what is no web address."""
    match = _PARTS.match(url)
    if match is None:
        raise ValueError(f"not a web address: {url!r}")
    return UrlParts(*match.groups(""))


def origin_of(url: str) -> str:
    """Return the scheme, host and port of a resolved URL."""
    parts = split(url)
    return f"{parts.scheme}://{parts.host}"


def folder_of(url: str) -> str:
    """Return a resolved URL up to the last slash of its path.

    >>> folder_of("https://example.org/docs/a.html?next=/b")
    'https://example.org/docs/'
    """
    path = split(url).path
    return origin_of(url) + path[: path.rfind("/") + 1]


def host_key(host: str) -> str:
    """Return the one spelling that stands for a host: without `www.`, and without either default port."""
    if host.endswith((":80", ":443")):
        host = host.rpartition(":")[0]
    if host.startswith("www."):
        return _WWW.sub("", host)
    return host


def resolve_page(href: str, base: str | None = None, encoding: str = "utf-8") -> str | None:
    """Return what `resolve` does, but with the route, which tells the pages of a single-page site apart.

    >>> resolve_page("#/orders", "https://example.org/shop/")
    'https://example.org/shop/#/orders'
    """
    url = resolve(href, base, encoding)
    return url + route(href) if url else None


def shown(url: str) -> str:
    """Return a resolved URL as it was linked, with any route, less session ids and tracking parameters.

    >>> shown("https://www.example.org/a;jsessionid=1F?utm_source=x&id=7")
    'https://www.example.org/a?id=7'
    """
    scheme, host, path, query = split(url)
    return f"{scheme}://{host}{_without_noise(path, query)}{route(url)}"


def route(url: str) -> str:
    """Return the fragment that stands for a page of a single-page site, in one spelling, or "" if there is none.

    A trailing slash, tracking parameters and anchors within the page are dropped. A bare `#/` is no route.

    >>> route("https://example.org/#/orders/?id=7&utm_source=x"), route("/#/guide#first-steps")
    ('#/orders?id=7', '#/guide')
    >>> route("https://example.org/#top"), route("https://example.org/#/")
    ('', '')
    """
    if "#" not in url:
        return ""
    fragment = join_url("http://h/", url[url.index("#") :]).partition("#")[2]
    if not fragment.startswith(("/", "!")):
        return ""
    fragment = _RESPELT.sub(_respell, fragment.partition("#")[0])
    path, _, query = fragment.partition("?")
    path = path.rstrip("/")
    query = _without_noisy_parameters(query)
    if query:
        return f"#{path or '/'}?{query}"
    if path in ("", "!"):
        return ""
    return f"#{path}"


def identity(url: str) -> str:
    """Return the key that all spellings of one page share. Raises ValueError for what is no web address.

    >>> identity("HTTPS://www.Example.org:443/%7ea?fbclid=1#top"), identity("https://example.org/#/jobs/")
    ('http://example.org/~a', 'http://example.org/#/jobs')
    """
    resolved = resolve_page(url)
    if resolved is None:
        raise ValueError(f"not a web address: {url!r}")
    return identity_of_resolved(resolved)


@lru_cache(maxsize=4096)
def identity_of_resolved(url: str) -> str:
    """Return the `identity`, at less cost, of a URL that `resolve` or `resolve_page` gave."""
    _, host, path, query = split(url)
    path = _RESPELT.sub(_respell, path)
    query = _RESPELT.sub(_respell, query)
    return f"http://{host_key(host)}{_without_noise(path, query)}{route(url)}"


def _respell(match: re.Match[str]) -> str:
    # Browsers differ in which characters they escape, and servers read both spellings alike.
    text = match[0]
    if len(text) == 1:
        return quote(text)
    char = chr(int(text[1:], 16))
    return char if _UNRESERVED.match(char) else text.upper()


def _without_noise(path: str, query: str) -> str:
    while (";" in path or "(" in path) and PATH_SESSION.search(path):
        path = split(join_url("http://h", "http://h" + PATH_SESSION.sub("", path))).path
    if query:
        query = _without_noisy_parameters(query)
    return f"{path}?{query}" if query else path


def _without_noisy_parameters(query: str) -> str:
    return "&".join(part for part in query.split("&") if not DROPPED_PARAMETER.fullmatch(part))


def section(url: str, home: str) -> str:
    """Return a page's host and its first folder below the home page's.

    >>> section("https://example.org/docs/api/x.html", "https://www.example.org/docs/index.html")
    'example.org/docs/api/'
    """
    _, host, path, _ = split(url)
    _, home_host, root, _ = split(folder_of(home))
    if host_key(host) != host_key(home_host) or not path.startswith(root):
        root = "/"
    folder, slash, _ = path[len(root) :].partition("/")
    if not slash:
        return host_key(host) + root
    return f"{host_key(host)}{root}{folder}/"
