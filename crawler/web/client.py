"""The HTTP client: aiohttp, with navlab's dialer under it and a browser's tolerance for sloppy heads."""

from collections.abc import AsyncIterable, AsyncIterator, Awaitable, Callable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass

import aiohttp
from yarl import URL

from crawler import __version__
from crawler.patches.aiohttp import DialingConnector
from crawler.web.address_guard import AddressRule
from crawler.web.dialer import Dialer
from crawler.web.errors import Failure, WebError
from crawler.web.heads import MAX_HEAD_BYTES, REDIRECT_STATUSES, Headers, first_value
from crawler.web.proxies import ProxyChoice, ProxySettings
from crawler.web.urls import resolve

_NO_TIMEOUT = aiohttp.ClientTimeout()
_MAX_CERTIFICATE_BYTES = 64 * 1024
_MAX_CERTIFICATE_REDIRECTS = 3
_CERTIFICATE_TIMEOUT = 8


@dataclass
class Reply:
    """A reply whose body is still to come. Reading `chunks` may raise WebError."""

    status: int
    headers: Headers
    chunks: AsyncIterator[bytes]

    def header(self, name: str) -> str:
        """Return the first value of the header with this lower-case name, or an empty text."""
        return first_value(self.headers, name)


async def as_chunks(body: bytes) -> AsyncIterator[bytes]:
    """Yield a body that is at hand in one chunk, or nothing if it is empty."""
    if body:
        yield body


async def read_past(chunks: AsyncIterator[bytes], limit: int) -> bytes:
    """Read and return the whole body, or as much of it as first passes `limit` bytes."""
    parts = []
    size = 0
    async for chunk in chunks:
        parts.append(chunk)
        size += len(chunk)
        if size > limit:
            break
    return b"".join(parts)


def timed_out() -> WebError:
    """Return the error for a site that ran out of time."""
    return WebError(Failure.TIMEOUT, "the site took too long")


def broke_off() -> WebError:
    """Return the error for a reply that ended too soon."""
    return WebError(Failure.BROKEN, "the reply broke off")


@contextmanager
def _as_web_errors() -> Iterator[None]:
    try:
        yield
    except TimeoutError as error:
        raise timed_out() from error
    except (aiohttp.ClientResponseError, aiohttp.http.HttpProcessingError) as error:
        raise WebError(Failure.BROKEN, f"unreadable reply: {' '.join(error.message.split())[:160]}") from error
    except (aiohttp.ClientError, OSError, ValueError) as error:
        raise broke_off() from error


async def _body(response: aiohttp.ClientResponse) -> AsyncIterator[bytes]:
    with _as_web_errors():
        while chunk := await response.content.readany():
            yield chunk


class Client:
    """Verifies certificates, keeps no cookies, adds no headers, follows no redirects and decodes nothing.

    A host may be at a private address only if `is_named` accepts its URL. `may_connect` can refuse any address and
    port. URLs are resolved ones, and every failure is a WebError.

    Without `proxies` it uses those of the environment, and without `download_certificate` it fetches a site's missing
    certificates itself.
    """

    def __init__(
        self,
        is_named: Callable[[str], bool],
        may_connect: AddressRule = lambda address, port: True,
        proxies: ProxyChoice | None = None,
        download_certificate: Callable[[str], Awaitable[bytes]] | None = None,
    ) -> None:
        self.dialer = Dialer(
            is_named, may_connect, download_certificate or self.download_certificate, proxies or ProxySettings()
        )
        self._session = aiohttp.ClientSession(
            connector=DialingConnector(self.dialer),
            timeout=_NO_TIMEOUT,
            cookie_jar=aiohttp.DummyCookieJar(),
            auto_decompress=False,
            skip_auto_headers=("Accept", "Accept-Encoding", "Content-Type", "User-Agent"),
            max_field_size=MAX_HEAD_BYTES,
            max_line_size=MAX_HEAD_BYTES,
            max_headers=MAX_HEAD_BYTES,
        )

    @asynccontextmanager
    async def request(
        self,
        method: str,
        url: str,
        headers: Headers,
        body: AsyncIterable[bytes] | bytes | None = None,
        connect_timeout: float | None = None,
        read_timeout: float | None = None,
    ) -> AsyncIterator[Reply]:
        """Send one request, and give its reply for the length of a `with` block.

        `read_timeout` bounds the wait for the head, and then for each part of the body.
        """
        with _as_web_errors():
            target = URL(url, encoded=True)
            # A proxy is asked for plain http by its full address. Anything else goes through a tunnel.
            proxy = None
            if target.scheme == "http":
                proxy = self.dialer.proxies.proxy_for(target)
            if proxy and proxy.authorization:
                headers = [*headers, ("Proxy-Authorization", proxy.authorization)]
            response = await self._session.request(
                method,
                target,
                headers=headers,
                data=body,
                allow_redirects=False,
                proxy=proxy.url if proxy else None,
                timeout=aiohttp.ClientTimeout(connect=connect_timeout, sock_read=read_timeout),
            )
        async with response:
            if proxy and response.status == 407:
                raise proxy.refusal(407)
            received = [(name.decode().lower(), value.decode("latin-1")) for name, value in response.raw_headers]
            yield Reply(response.status, received, _body(response))

    async def websocket(
        self, url: str, headers: Headers, protocols: Sequence[str], max_message_bytes: int
    ) -> aiohttp.ClientWebSocketResponse:
        """Open a WebSocket. Its URL is spelt with http or https."""
        with _as_web_errors():
            return await self._session.ws_connect(
                URL(url, encoded=True), headers=headers, protocols=protocols, max_msg_size=max_message_bytes
            )

    async def download_certificate(self, url: str) -> bytes:
        """Return the small file at a plain http address that a certificate names. Raises WebError."""
        headers = [("User-Agent", f"navlab/{__version__}")]
        for _ in range(_MAX_CERTIFICATE_REDIRECTS + 1):
            async with self.request("GET", url, headers, None, _CERTIFICATE_TIMEOUT, _CERTIFICATE_TIMEOUT) as reply:
                if reply.status == 200:
                    data = await read_past(reply.chunks, _MAX_CERTIFICATE_BYTES)
                    if len(data) > _MAX_CERTIFICATE_BYTES:
                        raise WebError(Failure.BROKEN, "too large for a certificate")
                    return data
                onward = resolve(reply.header("location"), url) or ""
                if reply.status not in REDIRECT_STATUSES or not onward.startswith("http:"):
                    raise WebError(Failure.BROKEN, f"HTTP {reply.status}")
                url = onward
        raise WebError(Failure.BROKEN, "redirect loop")

    async def close(self) -> None:
        """Close every connection."""
        self.dialer.close()
        await self._session.close()
