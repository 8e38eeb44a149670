"""Fetching from the sites, at the addresses that a participant may reach."""

import errno
import os
import socket
import ssl
from collections.abc import Collection, Iterable

import aiohttp
from yarl import URL

from crawler import netguard
from crawler.scope import Scope
from studysite.proxy.exchange import Exchange, Headers

_HOP_BY_HOP = {"connection", "keep-alive", "proxy-authenticate", "proxy-authorization", "proxy-connection", "te"}
_HOP_BY_HOP |= {"trailer", "transfer-encoding", "upgrade", "http2-settings"}
_OWN_COOKIE = "navlab_"
_CONNECT_SECONDS = 15


def _is_this_machine(address: str) -> bool:
    with socket.socket(socket.AF_INET6 if ":" in address else socket.AF_INET) as probe:
        try:
            probe.bind((address, 0))
        except OSError as error:
            return error.errno != errno.EADDRNOTAVAIL
    return True


def _end_to_end(headers: Iterable[tuple[str, str]]) -> Headers:
    headers = list(headers)
    named = {word.strip().lower() for name, value in headers if name == "connection" for word in value.split(",")}
    return [(name, value) for name, value in headers if name not in _HOP_BY_HOP and name not in named]


def request_headers(exchange: Exchange) -> Headers:
    """HTTP/2 splits the cookies, and servers expect them in one header. navlab's own are never sent on."""
    headers = [pair for pair in _end_to_end(exchange.header_list) if pair[0] not in ("host", "cookie", "expect")]
    cookies = [part.strip() for name, value in exchange.header_list if name == "cookie" for part in value.split(";")]
    cookie = "; ".join(part for part in cookies if not part.startswith(_OWN_COOKIE))
    return [(name.title(), value) for name, value in headers + [("cookie", cookie)] * bool(cookie)]


def response_headers(response: aiohttp.ClientResponse) -> Headers:
    headers = _end_to_end(
        (name.decode("latin-1").lower(), value.decode("latin-1")) for name, value in response.raw_headers
    )
    # Alt-Svc would send the browser to the site directly.
    return [
        (name, value)
        for name, value in headers
        if name != "alt-svc" and not (name == "set-cookie" and value.lstrip("= ").startswith(_OWN_COOKIE))
    ]


def fault_of(error: BaseException) -> str:
    if isinstance(error, TimeoutError):
        return "slow"
    if isinstance(error, ssl.SSLError | aiohttp.ClientSSLError):
        return "certificate"
    return "unreachable" if isinstance(error, aiohttp.ClientConnectorError) else "broken"


class Upstream:
    """Nobody reaches navlab's own ports, and only named hosts may be at a private address."""

    def __init__(self, own_ports: Collection[int]) -> None:
        def is_foreign(address: str, port: int) -> bool:
            return port not in own_ports or not _is_this_machine(address)

        self._named = Scope(filter(str.strip, os.environ.get("NAVLAB_PRIVATE_HOSTS", "").split(",")))
        self._page_seconds = float(os.environ.get("NAVLAB_SITE_TIMEOUT") or 30)
        self._any = netguard.client(is_foreign)
        self._public = netguard.client(lambda address, port: netguard.is_public(address) and is_foreign(address, port))

    def client(self, url: str, is_study_site: bool) -> aiohttp.ClientSession:
        return self._any if is_study_site or url in self._named else self._public

    async def fetch(
        self, exchange: Exchange, headers: Headers, is_study_site: bool, is_page: bool
    ) -> aiohttp.ClientResponse:
        assert exchange.url is not None
        # A page's own requests may wait for as long as they like: event streams and long polls do.
        patience = self._page_seconds if is_page else None
        return await self.client(exchange.url, is_study_site).request(
            exchange.method,
            URL(exchange.wire_url, encoded=True),
            headers=headers,
            data=exchange.body() if exchange.has_body else None,
            allow_redirects=False,
            timeout=aiohttp.ClientTimeout(connect=min(_CONNECT_SECONDS, self._page_seconds), sock_read=patience),
        )

    async def close(self) -> None:
        await self._any.close()
        await self._public.close()
