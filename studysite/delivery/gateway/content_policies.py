"""Content policies at a label: the site's own, made to mean there what it meant at home, and the gateway's."""

import re
from urllib.parse import urlsplit

from crawler.web.scope import Scope
from studysite.browsing import csp
from studysite.delivery.gateway.addresses import PREFIX, Place
from studysite.studies.labels import label_url

# No script runs in a file or a resource that is opened as a document, and nothing in it reaches another host.
FOR_FILES = "sandbox allow-downloads; default-src 'self' data: 'unsafe-inline'; script-src 'none'"

# By this source, scripts/confinement.js tells the gateway's policy from the site's.
_MARK = "navlab.invalid"
_DROPPED = ("frame-ancestors", "report-uri", "report-to", "upgrade-insecure-requests", "block-all-mixed-content")
_LEADING_TO_LABELS = ("frame-src", "child-src", "form-action")
_NOT_BY_WORKER = ("frame-src", "form-action", "base-uri")
_SANDBOX = re.compile(r"(?:^|[;,])\s*sandbox(?![^\s;,])[^;,]*")
_LOOPBACK = re.compile(r"(?:127(?:\.\d+){3}|(?:.+\.)?localhost)(?::\d+)?")
_HOST_SOURCE = re.compile(
    r"(?:(?P<scheme>https?|wss?)://)?(?P<host>[^/:']+|\[.+\])(?::(?P<port>\d+|\*))?(?P<path>/.*)?"
)


def _sockets(place: Place) -> str:
    return place.url.replace("http", "ws", 1)


def ancestors(place: Place) -> str:
    """Return the directive that lets only the participant's page, and the same site's pages, frame a label."""
    return " ".join(["frame-ancestors", place.gateway, *place.labels])


def _is_never_upgraded(host: str) -> bool:
    """A secure page asks for every http address by https, except on the browser's own machine."""
    return bool(_LOOPBACK.fullmatch(host))


def _sources(hosts: Scope, place: Place) -> list[str]:
    """A Scope takes in `www.`, and its wildcard takes in the domain itself. A policy does neither."""
    sources = []
    for host in hosts.hosts:
        other = host.removeprefix("*.") if host.startswith("*.") else f"www.{host}"
        sources += [host, other]
        if place.is_secure and _is_never_upgraded(host):
            sources.append(f"http://{host}")
        if ":" in host and not place.is_secure:
            # Chromium lets the label's scheme stand for https only at the default port.
            sources += [f"https://{host}", f"https://{other}"]
    return sources


def for_pages(place: Place, hosts: Scope) -> str:
    """Return the gateway's own policy. It closes the ways out of a page that pass the service worker by.

    The page's frames inherit it, and some have no worker. So it lets them ask for nothing beyond these `hosts`.
    """
    return _own_policy(place, [label_url("*", place.gateway), *_sources(hosts, place)])


def seal(place: Place) -> str:
    """Return the further policy for a document that the service worker does not serve. It names no real host."""
    sources = f"{label_url('*', place.gateway)} {_MARK} data: blob: 'unsafe-inline' 'unsafe-eval'"
    return f"default-src {sources}; frame-src * data: blob:"


def is_foreign(header: str) -> bool:
    """Tell whether a site's policies put a page in a sandbox in which it has no origin, and so no service worker."""
    return any("allow-same-origin" not in directive for directive in _SANDBOX.findall(header.lower()))


def for_parts(place: Place) -> str:
    """Return the policy for what is no page. A web worker obeys it, and the service worker gets all that it asks."""
    return _own_policy(place, ["http:", "https:"])


def _own_policy(place: Place, sources: list[str]) -> str:
    labels = label_url("*", place.gateway)
    directives = [
        ancestors(place),
        f"frame-src {labels} about: blob: data:",
        f"form-action {labels}",
        "object-src 'self' blob: data:",
        f"default-src {' '.join(sources)} {_sockets(place)} {_MARK} blob: data: 'unsafe-inline' 'unsafe-eval'",
    ]
    if place.is_secure:
        # The browser would block these before the worker saw them.
        directives.append("upgrade-insecure-requests")
    return "; ".join(directives)


def _path_at_label(source: str, place: Place) -> str | None:
    """Return the path to which a source is limited, perhaps "", if it takes in the label's real origin."""
    origin = urlsplit(place.origin)
    if source in ("https:", "http:"):
        return ""
    match = _HOST_SOURCE.fullmatch(source)
    if match is None:
        return None
    host = match["host"].lower()
    real_host = origin.hostname or ""
    is_host = host.strip("[]") == real_host or (host.startswith("*.") and real_host.endswith(host[1:]))
    is_port = match["port"] in ("*", str(origin.port)) or (origin.port is None and match["port"] in (None, "80", "443"))
    if is_host and is_port:
        return match["path"] or ""
    return None


def _adapted_sources(name: str, sources: list[str], place: Place) -> list[str]:
    if not (name.endswith(("-src", "-src-elem")) or name in ("base-uri", "form-action")):
        return sources
    added = []
    for source in sources:
        if source.lower() == "'self'":
            added.append(place.origin)
        elif (path := _path_at_label(source, place)) is not None:
            added.append(place.url + path)
        if not place.is_secure and source.startswith("https:"):
            # An address without a scheme takes the label's, and the worker gives it the site's again.
            added.append(source.replace("https:", "http:", 1))
    if name not in _NOT_BY_WORKER and any(not source.startswith("'") for source in sources):
        # Firefox takes the worker's answers to come from its script, and checks that address too.
        added.append(f"{place.url}{PREFIX}worker.js")
    is_closed = all(source.lower() == "'none'" for source in sources)
    if name in _LEADING_TO_LABELS and not is_closed:
        added.append(label_url("*", place.gateway))
    if name in ("connect-src", "default-src") and not is_closed:
        added.append(_sockets(place))
    return list(dict.fromkeys([*sources, *added]))


def adapted(header: str, place: Place) -> str:
    """Return a site's policies with its real origin and its label standing for each other, and with no reports."""

    def adapt(directives: csp.Directives) -> csp.Directives:
        if "default-src" in directives and not directives.keys() & {"frame-src", "child-src"}:
            directives = directives | {"frame-src": directives["default-src"]}
        kept = {name: sources for name, sources in directives.items() if name not in _DROPPED}
        return {name: _adapted_sources(name, sources, place) for name, sources in kept.items()}

    return csp.edited(header, adapt)
