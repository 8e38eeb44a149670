"""Real addresses, and those that stand for them at a label. scripts/addresses.js does the same in the browser.

A label's own paths and queries are those of its origin. Any other origin is reached through it, by a route:
`/__navlab__/ROUTE/SCHEME/HOST/PATH`.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple
from urllib.parse import unquote

from crawler.web.urls import origin_of, resolve, split
from studysite.delivery.exchange import Address, address_at

PREFIX = "/__navlab__/"
_SEALED = "navlab-sealed"


class Route(StrEnum):
    """What an address is wanted for."""

    OWN = "own"  # It is the label's own, and needs no route.
    FROM = "from"  # a resource
    GO = "go"  # a page, at its own label
    START = "start"  # the same, as the page that browsing begins on
    EMBED = "embed"  # the same, in one of a page's frames
    FILE = "file"  # the file that a page of navlab's stands for

    @property
    def leads_to_label(self) -> bool:
        """Whether the answer is a redirect to the address's own label, if it has one."""
        return self in (Route.GO, Route.START, Route.EMBED)


_ROUTED = re.compile(rf"{PREFIX}(from|go|start|embed|file)/(https?)/([^/?]+)(/.*)", re.S)


class Target(NamedTuple):
    """What a request to a label asks for. It `is_sealed` if its query ends in the mark of a sandboxed frame."""

    route: Route
    address: Address
    is_sealed: bool = False

    def marked(self, url: str) -> str:
        """Return an address to which this request is redirected, with the mark if this one had it."""
        if not self.is_sealed:
            return url
        address, hash_sign, fragment = url.partition("#")
        separator = "&" if "?" in address else "?"
        return f"{address}{separator}{_SEALED}{hash_sign}{fragment}"


@dataclass(frozen=True)
class Place:
    """One label. `url` is its origin, and `origin` the real one. `labels` gives the same for each label of its site."""

    url: str
    origin: str
    gateway: str
    labels: Mapping[str, str]

    @property
    def is_secure(self) -> bool:
        """Whether the gateway is served over https."""
        return self.gateway.startswith("https://")

    def target(self, path: str) -> Target | None:
        """Return what a path with its query asks for at this label, or None if it names no address."""
        return _target(self.origin, path)

    def real(self, url: str) -> str | None:
        """Return the real address for one at any of the site's labels, or None for any other."""
        resolved = resolve(url)
        if resolved is None:
            return None
        label = origin_of(resolved)
        if label not in self.labels:
            return None
        target = _target(self.labels[label], resolved.removeprefix(label))
        return target.address.url if target else None

    def local(self, url: str, route: Route) -> str:
        """Return the address at this label for a resolved real one, which may have a fragment.

        >>> place = Place("https://s1.study.org", "https://a.org", "https://study.org", {})
        >>> place.local("https://a.org/x?y#z", Route.GO), place.local("http://b.org/x", Route.FROM)
        ('https://s1.study.org/x?y#z', 'https://s1.study.org/__navlab__/from/http/b.org/x')
        """
        origin = origin_of(url)
        rest = url.removeprefix(origin)
        if origin == self.origin and route is not Route.FILE:
            return self.url + rest
        scheme, host, _, _ = split(url)
        return f"{self.url}{PREFIX}{route}/{scheme}/{host}{rest}"


def _target(origin: str, path: str) -> Target | None:
    is_sealed = path.endswith((f"?{_SEALED}", f"&{_SEALED}"))
    if is_sealed:
        path = path.removesuffix(_SEALED)[:-1]
    if routed := _ROUTED.fullmatch(path):
        route = Route(routed[1])
        address = address_at(routed[2], unquote(routed[3]), routed[4])
    else:
        route = Route.OWN
        scheme, host, _, _ = split(origin)
        address = address_at(scheme, host, path)
    return Target(route, address, is_sealed) if address else None
