"""Recognising a search, however its address is spelt, and what was searched for."""

import posixpath
import re
from collections.abc import Iterable
from functools import lru_cache
from urllib.parse import parse_qsl, unquote, unquote_plus, urlencode

from crawler.urls import host_key, split

_ENGINES = re.compile(
    r"(?:google|yandex)(?:\.[a-z]{2,3}){1,2}|(?:[a-z]+\.)?(?:bing|duckduckgo|startpage|qwant|baidu|mojeek|kagi)\.com"
    r"|(?:[a-z]+\.)?search\.(?:yahoo|brave)\.(?:com|co\.jp)|ecosia\.org"
)
_FIELDS = ("q", "query", "search", "keys", "keywords", "keyword", "terms", "term", "text", "s", "k", "wd")
_LIKELY_FIELD = re.compile(r"search|query|keyword|such|recherche|zoek", re.I)
_MOST_REORDERED = 30
_TEXT_PART = re.compile(rb'form-data; name="([^"]{1,200})"\r\n\r\n([^\r\n]*)\r\n--')
MOST_QUERY = 300


def _spellings(url: str) -> set[str]:
    """The paths with queries that a server may read this address as."""
    _, _, path, query = split(url)
    paths = {path}
    for decoded in (unquote(path), unquote(unquote(path))):
        plain = posixpath.normpath(re.sub(r"[/\\]+", "/", re.sub(r";[^/]*", "", decoded)))
        paths |= {decoded, plain, plain.rstrip("/") + "/", plain.rstrip(". ")}
    fields = [unquote_plus(field) for field in query.split("&") if field]
    queries = {"", f"?{query}" if query else ""}
    queries |= {
        f"?{'&'.join([field, *fields[:place], *fields[place + 1 :]])}"
        for place, field in enumerate(fields[:_MOST_REORDERED])
    }
    queries |= {f"?{field}" for field in fields}
    return {one + other for one in paths for other in queries}


@lru_cache(maxsize=512)
def _compiled(rule: str) -> re.Pattern[str]:
    return re.compile(rule, re.I)


def matching_rule(rules: Iterable[str], url: str, any_host: bool = True) -> str | None:
    """The first rule that matches the address, whole or from its path on. Without `any_host` it must name the host."""
    rules = list(rules)
    if not rules:
        return None
    host = host_key(split(url)[1])
    origins = [f"{scheme}://{www}{host}" for scheme in ("http", "https") for www in ("", "www.")]
    spellings = _spellings(url)
    for rule in rules:
        found = _compiled(rule).search
        by_path = any(map(found, spellings))
        by_whole = not by_path and any(found(origin + spelling) for origin in origins for spelling in spellings)
        if by_whole or (by_path and any_host):
            return rule
    return None


def is_engine(url: str, named: Iterable[str]) -> bool:
    _, host, path, _ = split(url)
    is_known = _ENGINES.fullmatch(host_key(host)) and path != "/url"
    return bool(is_known) or any(host_key(split(engine)[1]) == host_key(host) for engine in named)


def as_query_string(body: bytes, content_type: str) -> str:
    """A posted form's text fields, however the form sends them."""
    if "multipart/form-data" not in content_type:
        return body.decode("utf-8", "replace") if "x-www-form-urlencoded" in content_type else ""
    return urlencode(_TEXT_PART.findall(body))


def query_in(form: str, guess: bool = False) -> str:
    """The search box's value in a query string or a form's body. With `guess`, an unknown field will do."""
    fields = [(name.lower(), value.strip()) for name, value in parse_qsl(form) if value.strip()]
    known = [value for wanted in _FIELDS for name, value in fields if name == wanted]
    likely = [value for name, value in fields if _LIKELY_FIELD.search(name) and "token" not in name]
    others = [value for _, value in fields] if guess else []
    return (known[0] if known else max(likely or others, key=len, default=""))[:MOST_QUERY]
