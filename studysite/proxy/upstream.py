"""Fetching from the sites, at the addresses that a participant may reach."""

import asyncio
import errno
import os
import socket
import ssl
from collections.abc import AsyncIterator, Collection, Iterable
from contextlib import AsyncExitStack, asynccontextmanager, suppress

import aiohttp
from aiohappyeyeballs import start_connection
from yarl import URL

from crawler import netguard
from crawler.scope import Scope
from crawler.urls import split
from studysite.proxy.exchange import Exchange, Headers
from studysite.proxy.multiplexing import Connection, Unanswered

CHUNK = 64 * 1024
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


class Response:
    """A site's response, with the headers that may go on to the seat."""

    def __init__(self, status: int, raw: Iterable[tuple[bytes, bytes]], chunks: AsyncIterator[bytes]) -> None:
        self.status, self.chunks = status, chunks
        headers = _end_to_end((name.decode("latin-1").lower(), value.decode("latin-1")) for name, value in raw)
        # Alt-Svc would send the browser to the site directly.
        self.headers = [
            (name, value)
            for name, value in headers
            if name not in ("alt-svc", ":status")
            and not (name == "set-cookie" and value.lstrip("= ").startswith(_OWN_COOKIE))
        ]

    def header(self, name: str) -> str:
        return next((value for other, value in reversed(self.headers) if other == name), "")


def fault_of(error: BaseException) -> str:
    if isinstance(error, TimeoutError):
        return "slow"
    if isinstance(error, ssl.SSLError | aiohttp.ClientSSLError):
        return "certificate"
    return "unreachable" if isinstance(error, aiohttp.ClientConnectorError) else "broken"


def _needs_replacing(connection: Connection | None) -> bool:
    """One to a site that does not speak HTTP/2 is kept, as a reminder not to try again."""
    return connection is None or (connection.is_understood and not connection.is_open)


class _Reach:
    """The connections that were opened under one rule about addresses."""

    def __init__(self, may_connect: netguard.AddressRule) -> None:
        self.client = netguard.client(may_connect)
        self._open_socket = netguard.socket_opener(may_connect)
        self._shared: dict[str, asyncio.Task[Connection | None]] = {}

    async def _connect(self, url: URL, seconds: float) -> Connection | None:
        """None after a failure. The ordinary client then tries, and names the cause."""
        loop = asyncio.get_running_loop()
        with suppress(OSError):
            async with asyncio.timeout(seconds):
                addresses = await loop.getaddrinfo(url.raw_host, url.port, type=socket.SOCK_STREAM)
                line = await start_connection(addresses, happy_eyeballs_delay=0.25, socket_factory=self._open_socket)
                tls = netguard.upstream_tls("h2", "http/1.1")
                return (await loop.create_connection(Connection, sock=line, ssl=tls, server_hostname=url.raw_host))[1]
        return None

    async def shared(self, url: str, seconds: float) -> Connection:
        host = split(url)[1]
        opening = self._shared.get(host)
        if opening is None or (opening.done() and _needs_replacing(opening.result())):
            opening = self._shared[host] = asyncio.create_task(self._connect(URL(f"https://{host}"), seconds))
        if (connection := await asyncio.shield(opening)) is None:
            raise Unanswered
        return connection

    async def close(self) -> None:
        await self.client.close()
        for connection in filter(None, await asyncio.gather(*self._shared.values())):
            connection.close()


class Upstream:
    """Nobody reaches navlab's own ports, and only named hosts may be at a private address."""

    def __init__(self, own_ports: Collection[int]) -> None:
        def is_foreign(address: str, port: int) -> bool:
            return port not in own_ports or not _is_this_machine(address)

        self._named = Scope(filter(str.strip, os.environ.get("NAVLAB_PRIVATE_HOSTS", "").split(",")))
        self._page_seconds = float(os.environ.get("NAVLAB_SITE_TIMEOUT") or 30)
        self._any = _Reach(is_foreign)
        self._public = _Reach(lambda address, port: netguard.is_public(address) and is_foreign(address, port))

    def reach(self, url: str, is_study_site: bool) -> _Reach:
        return self._any if is_study_site or url in self._named else self._public

    @asynccontextmanager
    async def fetch(
        self, exchange: Exchange, headers: Headers, is_study_site: bool, is_page: bool
    ) -> AsyncIterator[Response]:
        assert exchange.url is not None
        reach, connecting = self.reach(exchange.url, is_study_site), min(_CONNECT_SECONDS, self._page_seconds)
        # A page's own requests may wait for as long as they like: event streams and long polls do.
        patience, response = self._page_seconds if is_page else None, None
        async with AsyncExitStack() as stack:
            # Only what is safe to send twice goes over the shared connection.
            if exchange.method == "GET" and not exchange.has_body and exchange.url.startswith("https:"):
                host = split(exchange.url)[1]
                target = {":method": "GET", ":scheme": "https", ":authority": host}
                target[":path"] = exchange.wire_url.removeprefix(f"https://{host}")
                raw = [
                    (name.encode(), value.encode("utf-8", "surrogateescape"))
                    for name, value in [*target.items(), *headers]
                ]
                with suppress(Unanswered):
                    stream = stack.enter_context((await reach.shared(exchange.url, connecting / 3)).request(raw))
                    head = await stream.head(patience)
                    response = Response(int(dict(head).get(b":status", 502)), head, stream.body(patience))
            if response is None:
                answer = await stack.enter_async_context(
                    reach.client.request(
                        exchange.method,
                        URL(exchange.wire_url, encoded=True),
                        headers=headers,
                        data=exchange.body() if exchange.has_body else None,
                        allow_redirects=False,
                        timeout=aiohttp.ClientTimeout(connect=connecting, sock_read=patience),
                    )
                )
                response = Response(answer.status, answer.raw_headers, answer.content.iter_chunked(CHUNK))
            yield response

    async def close(self) -> None:
        await self._any.close()
        await self._public.close()
