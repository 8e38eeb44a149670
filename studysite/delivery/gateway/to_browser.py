"""The head of a site's answer, as a label must give it to the browser."""

import re
from functools import partial

from crawler.web.client import REDIRECT_STATUSES
from crawler.web.heads import Headers
from crawler.web.media import HTML, declared_type
from crawler.web.urls import origin_of, resolve
from studysite.delivery.documents import PDF
from studysite.delivery.gateway import content_policies
from studysite.delivery.gateway.addresses import Route
from studysite.delivery.gateway.passage import Passage
from studysite.delivery.headers import uncached, without

# These would keep the site out of its frame, ask for a password, reach another host, or act on the gateway's own name
# or on the reverse proxy before it. The server adds a date of its own.
_NOT_FOR_BROWSER = re.compile(
    r"x-frame-options|cross-origin-.*|origin-agent-cluster|www-authenticate|strict-transport-security|clear-site-data"
    r"|content-security-policy-report-only|report-to|reporting-endpoints|nel|expect-ct|link|speculation-rules"
    r"|service-worker-allowed|x-accel-.*|x-sendfile|x-robots-tag|date|set-cookie"
)
_REFRESH = re.compile(r"""(?P<delay>\s*[\d.]+\s*[;,\s]\s*(?:url\s*=\s*)?)["']?(?P<address>[^"']+)""", re.I)


def response_head(passage: Passage, status: int, headers: Headers) -> tuple[int, Headers]:
    """Return the status and the headers that the label gives for those of the real address."""
    changed = []
    for name, value in headers:
        if name == "refresh":
            changed.append((name, _REFRESH.sub(partial(_local_refresh, passage), value, count=1)))
        elif not _NOT_FOR_BROWSER.fullmatch(name):
            changed.append((name, value))
    changed = _kept_private(changed) + _cookie_headers(passage, headers)
    location = next((value for name, value in headers if name == "location"), "")
    if status in REDIRECT_STATUSES and location:
        return _redirect(passage, status, without(changed, ("location",)), location)
    return status, _with_own_policies(passage, changed)


def _resolved(passage: Passage, address: str) -> str | None:
    """Return an address in a header, resolved and with its fragment."""
    text = address.encode("latin-1", "replace").decode("utf-8", "replace")
    url = resolve(text, passage.url)
    if url is None or "#" not in address:
        return url
    return url + address[address.index("#") :]


def _local_refresh(passage: Passage, refresh: re.Match[str]) -> str:
    url = _resolved(passage, refresh["address"])
    return refresh["delay"] + (passage.place.local(url, Route.GO) if url else "")


def _redirect(passage: Passage, status: int, headers: Headers, location: str) -> tuple[int, Headers]:
    url = _resolved(passage, location)
    if url is None:
        return 502, uncached(headers)
    if passage.is_by_worker and url in passage.named_hosts:
        # The worker could not read a redirect, and must make one of its own. One to any other host would be
        # stopped by the page's policy, which would not say where it led. So that one stays at the label.
        return 200, [*uncached(headers), ("navlab-status", str(status)), ("navlab-location", url)]
    if passage.target.route is Route.FILE:
        route = Route.FILE
    elif passage.is_navigation or not passage.destination:
        route = Route.GO
    else:
        route = Route.FROM
    if route is not Route.GO and origin_of(url) != passage.place.origin:
        # What is right for a resource would be wrong for a page at the same address.
        headers = uncached(headers)
    return status, [*headers, ("location", passage.target.marked(passage.place.local(url, route)))]


def _kept_private(headers: Headers) -> Headers:
    """No cache that stands before the gateway may serve one participant's answer to another."""
    directives = []
    for name, value in headers:
        if name == "cache-control":
            directives += [directive.strip() for directive in value.split(",")]
    kept = [each for each in directives if not each.lower().startswith(("public", "private", "s-maxage"))]
    return [*without(headers, ("cache-control",)), ("cache-control", ", ".join(["private", *kept]))]


def _cookie_headers(passage: Passage, headers: Headers) -> Headers:
    if not passage.uses_cookies:
        return []
    lines = passage.cookies.copies()
    for name, value in headers:
        if name == "set-cookie":
            lines += passage.cookies.storing(value, passage.url)
    return [("set-cookie", line) for line in lines]


def _own_policy(passage: Passage, headers: Headers) -> str:
    """Whatever was asked for, the cache may later show it as a page. A 304 has no type, and renews the policy."""
    media = declared_type(headers)
    may_be_page = media.essence in ("", HTML) or media.is_xml or passage.is_navigation
    if may_be_page and passage.destination not in ("worker", "sharedworker"):
        return content_policies.for_pages(passage.place, passage.named_hosts)
    return content_policies.for_parts(passage.place)


def _needs_seal(passage: Passage, headers: Headers) -> bool:
    if passage.is_without_worker:
        return True
    return any(content_policies.is_foreign(value) for name, value in headers if name == "content-security-policy")


def _with_own_policies(passage: Passage, headers: Headers) -> Headers:
    """Return the headers, with the gateway's own content policy for what may be shown."""
    route = passage.target.route
    if route is Route.FROM:
        return [*headers, ("content-security-policy", content_policies.FOR_FILES), ("vary", "navlab-mode")]
    if route is not Route.FILE:
        policy = _own_policy(passage, headers)
        if _needs_seal(passage, headers):
            # The same address may later be shown as an ordinary page.
            return [
                *uncached(headers),
                ("content-security-policy", f"{policy}, {content_policies.seal(passage.place)}"),
            ]
        return [*headers, ("content-security-policy", policy)]
    policy = content_policies.ancestors(passage.place)
    if declared_type(headers).essence == PDF:
        # It may be shown outside the sandbox, so nothing else may pass for one.
        own = ("content-type", "content-disposition", "content-security-policy", "refresh")
        headers = [*without(headers, own), ("content-type", PDF), ("x-content-type-options", "nosniff")]
    else:
        policy = f"{policy}; {content_policies.FOR_FILES}"
    return [*headers, ("content-security-policy", policy)]
