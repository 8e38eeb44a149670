"""The network's own proxy, from http_proxy, https_proxy, all_proxy and no_proxy."""

import asyncio
import ipaddress
from base64 import b64encode
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Protocol
from urllib.parse import unquote_to_bytes, urlsplit

from yarl import URL

from crawler import environment
from crawler.web.errors import Failure, WebError
from crawler.web.heads import HeadBuffer, is_success, read_head


@dataclass(frozen=True)
class NetworkProxy:
    """An HTTP proxy, with the value of the Proxy-Authorization header that it needs, if any."""

    url: URL  # without the password
    authorization: str = field(default="", repr=False)

    def failure(self, problem: str) -> WebError:
        """Return an error that names this proxy and ends with `problem`."""
        return WebError(Failure.PROXY, f"the network's proxy {self.url.host_port_subcomponent} {problem}")

    def refusal(self, status: int) -> WebError:
        """Return the error for a refusal with this HTTP status."""
        if status != 407:
            return self.failure(f"answered HTTP {status}")
        if self.authorization:
            return self.failure("refused the name and password (HTTP 407)")
        return self.failure("needs a name and password, as in http://NAME:PASSWORD@HOST:PORT (HTTP 407)")


def parse_proxy(setting: str, variable: str) -> NetworkProxy:
    """Read `[http://][NAME:PASSWORD@]HOST:PORT`. Anything else raises a WebError that names `variable`."""
    with suppress(ValueError):
        parts = urlsplit(setting if "://" in setting else f"http://{setting}")
        if parts.scheme in ("http", "https") and parts.hostname:
            url = URL.build(scheme=parts.scheme, host=parts.hostname, port=parts.port)
            if parts.username is None:
                return NetworkProxy(url)
            credentials = unquote_to_bytes(f"{parts.username}:{parts.password or ''}")
            return NetworkProxy(url, f"Basic {b64encode(credentials).decode()}")
    # The setting is not quoted, since it may hold a password.
    raise WebError(Failure.PROXY, f"{variable} must name an HTTP proxy, as in http://HOST:PORT")


def _is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def _is_exempt(url: URL, entry: str) -> bool:
    """Whether one entry of no_proxy covers the URL: a domain with its sub-domains, a host and port, or a network."""
    host = url.raw_host or ""
    with suppress(ValueError):
        return ipaddress.ip_address(host) in ipaddress.ip_network(entry.strip("[]"), strict=False)
    domain = entry.lstrip("*.")
    spellings = (host, f"{url.host_subcomponent}:{url.port}")
    return entry == "*" or any(f".{spelling}".endswith(f".{domain}") for spelling in spellings)


class ProxyChoice(Protocol):
    """Decides which proxy each URL is reached through."""

    def proxy_for(self, url: URL) -> NetworkProxy | None:
        """Return the proxy for this URL, or None if it is fetched directly."""


@dataclass(frozen=True)
class FixedProxy:
    """A choice that has been made already: one proxy, or none, for every URL."""

    proxy: NetworkProxy | None

    def proxy_for(self, url: URL) -> NetworkProxy | None:
        """Return the proxy that was chosen, whatever the URL."""
        return self.proxy


class ProxySettings:
    """The environment's settings, as they were when this was made."""

    def __init__(self) -> None:
        self._settings = environment.network_proxies()
        self._exempt = self._settings.get("no", "").lower().replace(",", " ").split()
        # all_proxy often names a SOCKS proxy, which is meant for other programs.
        if self._settings.get("all", "").lower().startswith("socks"):
            del self._settings["all"]

    def proxy_for(self, url: URL) -> NetworkProxy | None:
        """Return the URL's proxy, or None if it is fetched directly. Raises WebError for an unusable setting."""
        scheme = url.scheme if url.scheme in self._settings else "all"
        if scheme not in self._settings or any(_is_exempt(url, entry) for entry in self._exempt):
            return None
        is_local = _is_loopback(url.raw_host or "")
        try:
            proxy = parse_proxy(self._settings[scheme].strip(), f"{scheme}_proxy")
        except WebError:
            if is_local:
                return None
            raise
        # A proxy on another machine cannot reach this one's loopback.
        if is_local and not _is_loopback(proxy.url.raw_host or ""):
            return None
        return proxy


class Tunnel(asyncio.Protocol):
    """Speaks to a proxy until it has opened a tunnel. The transport then goes to another protocol."""

    def __init__(self, proxy: NetworkProxy) -> None:
        self._proxy = proxy
        self._buffer = HeadBuffer()
        self._status: int | None = None
        self._answered = asyncio.Event()

    async def open(self, transport: asyncio.Transport, url: URL) -> None:
        """Ask the proxy to connect to the URL's host. Raises WebError unless it does."""
        target = f"{url.host_subcomponent}:{url.port}"
        lines = [f"CONNECT {target} HTTP/1.1", f"Host: {target}"]
        if self._proxy.authorization:
            lines.append(f"Proxy-Authorization: {self._proxy.authorization}")
        transport.write("\r\n".join([*lines, "", ""]).encode())
        await self._answered.wait()
        if self._status is None:
            raise self._proxy.failure("gave no answer in HTTP")
        if not is_success(self._status):
            raise self._proxy.refusal(self._status)

    def data_received(self, data: bytes) -> None:
        """Collect the proxy's answer, and wake `open` once it is whole or plainly not HTTP."""
        if self._answered.is_set():
            return
        with suppress(WebError):
            head = self._buffer.feed(data)
            if head is None:
                return
            self._status = read_head(head).status
        self._answered.set()

    def connection_lost(self, error: Exception | None) -> None:
        """Wake `open`, since no answer will come."""
        self._answered.set()
