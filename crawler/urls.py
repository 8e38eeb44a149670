"""Resolving links as a browser does, and deciding when two URLs are one page."""

import codecs
import re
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
_DROPPED_PARAMETER = re.compile(rf"(?:{_TRACKING}|{_SESSION})(?:=.*)?|{_LIKELY_SESSION}|{_POSSIBLE_SESSION}", re.I)
_PATH_SESSION = re.compile(r";(?:jsessionid|phpsessid|sessionid|sid)=[^/;]*|/\((?:[A-Z]\([\w-]+\))+\)(?=/)", re.I)

_RESPELT = re.compile(r"%[0-9A-Fa-f]{2}|[%|^`{}\\\[\]]")
_UNRESERVED = re.compile(r"[A-Za-z0-9._~-]")
_WWW = re.compile(r"^(?:www\.)+(?=[^:.])")


def resolve(href: str, base: str | None = None, encoding: str = "utf-8") -> str | None:
    """The URL that a browser would request for `href`, or None if it is invalid or not http(s).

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


def split(url: str) -> tuple[str, str, str, str]:
    """Scheme, host with its port, path and query of a resolved URL."""
    match = _PARTS.match(url)
    if match is None:
        raise ValueError(f"not a web address: {url!r}")
    return match[1], match[2], match[3], match[4] or ""


def host_key(host: str) -> str:
    """One spelling for a host: no `www.`, and neither default port."""
    if host.endswith((":80", ":443")):
        host = host.rpartition(":")[0]
    return _WWW.sub("", host) if host.startswith("www.") else host


def shown(url: str) -> str:
    """A resolved URL as it was linked, less session ids and tracking parameters.

    >>> shown("https://www.example.org/a;jsessionid=1F?utm_source=x&id=7")
    'https://www.example.org/a?id=7'
    """
    scheme, host, path, query = split(url)
    return f"{scheme}://{host}{_without_noise(path, query)}"


def route(url: str) -> str:
    """A fragment that stands for a page of a single-page site, or nothing.

    >>> route("https://example.org/#/orders"), route("https://example.org/#top")
    ('#/orders', '')
    """
    found = re.search(r"#[/!][!-~]*$", url)
    return found[0] if found else ""


def identity(url: str) -> str:
    """The key that all spellings of one page share. Idempotent.

    >>> identity("HTTPS://www.Example.org:443/%7ea?fbclid=1#top")
    'http://example.org/~a'
    """
    resolved = resolve(url)
    if resolved is None:
        raise ValueError(f"not a web address: {url!r}")
    return identity_of_resolved(resolved)


def identity_of_resolved(url: str) -> str:
    _, host, path, query = split(url)
    return f"http://{host_key(host)}{_without_noise(_RESPELT.sub(_respell, path), _RESPELT.sub(_respell, query))}"


def _respell(match: re.Match[str]) -> str:
    # Browsers differ in which characters they escape, and servers read both spellings alike.
    text = match[0]
    if len(text) == 1:
        return quote(text)
    char = chr(int(text[1:], 16))
    return char if _UNRESERVED.match(char) else text.upper()


def _without_noise(path: str, query: str) -> str:
    while (";" in path or "(" in path) and _PATH_SESSION.search(path):
        path = split(join_url("http://h", "http://h" + _PATH_SESSION.sub("", path)))[2]
    if query:
        query = "&".join(part for part in query.split("&") if not _DROPPED_PARAMETER.fullmatch(part))
    return f"{path}?{query}" if query else path


def section(url: str, home: str) -> str:
    """A page's host and its first folder below the home page's.

    >>> section("https://example.org/docs/api/x.html", "https://www.example.org/docs/index.html")
    'example.org/docs/api/'
    """
    _, host, path, _ = split(url)
    _, home_host, home_path, _ = split(home)
    root = home_path[: home_path.rfind("/") + 1]
    if host_key(host) != host_key(home_host) or not path.startswith(root):
        root = "/"
    folder, slash, _ = path[len(root) :].partition("/")
    return host_key(host) + root + (folder + slash if slash else "")
