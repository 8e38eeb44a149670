"""Which addresses may be fetched. The crawler and the proxy both connect through here."""

import errno
import ipaddress
import os
import socket
import ssl
from collections.abc import Callable
from functools import cache
from typing import Any

import aiohttp

from crawler.errors import UserError

AddressRule = Callable[[str, int], bool]
_REFUSED = "navlab does not connect to this private address"
_CARRY_IPV4 = (ipaddress.ip_network("64:ff9b::/96"), ipaddress.ip_network("::/96"))


def is_public(address: str, port: int = 0) -> bool:
    """
    >>> is_public("93.184.216.34"), is_public("10.0.0.1"), is_public("::ffff:127.0.0.1")
    (True, False, False)
    """
    ip = ipaddress.ip_address(address.partition("%")[0])
    if isinstance(ip, ipaddress.IPv6Address):
        if ip.is_site_local or ip in ipaddress.ip_network("64:ff9b:1::/48"):
            return False
        if any(ip in network for network in _CARRY_IPV4):
            ip = ipaddress.IPv4Address(int(ip) & 0xFFFFFFFF)
        else:
            ip = ip.ipv4_mapped or ip.sixtofour or ip
    return ip.is_global and not ip.is_multicast


def was_refused(error: BaseException) -> bool:
    return isinstance(error, aiohttp.ClientConnectorError) and _REFUSED in str(error.os_error)


@cache
def upstream_tls(*protocols: str) -> ssl.SSLContext:
    context = ssl.create_default_context()
    context.set_alpn_protocols(protocols or ["http/1.1"])
    if extra := os.environ.get("NAVLAB_UPSTREAM_CA"):
        try:
            context.load_verify_locations(extra)
        except OSError as error:
            raise UserError(f"NAVLAB_UPSTREAM_CA names {extra}, which is not a readable PEM file: {error}") from error
    return context


def socket_opener(may_connect: AddressRule) -> Callable[[aiohttp.AddrInfoType], socket.socket]:
    """The rule sees the address as the socket opens, so neither DNS nor a redirect gets round it."""

    def open_socket(info: aiohttp.AddrInfoType) -> socket.socket:
        family, kind, protocol, _, address = info
        if not may_connect(str(address[0]), int(address[1])):
            raise OSError(errno.EACCES, _REFUSED)
        return socket.socket(family, kind, protocol)

    return open_socket


def client(may_connect: AddressRule, **options: Any) -> aiohttp.ClientSession:
    """A client that verifies certificates, keeps no cookies and adds no headers."""
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=0, ssl=upstream_tls(), socket_factory=socket_opener(may_connect)),
        cookie_jar=aiohttp.DummyCookieJar(),
        auto_decompress=False,
        skip_auto_headers=("Accept", "Accept-Encoding", "Content-Type", "User-Agent"),
        max_field_size=65536,
        max_line_size=65536,
        **options,
    )
