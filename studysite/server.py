"""Everything that a lab needs, from one process: the web pages, the proxy, a worker and the lab clock."""

import asyncio
import ipaddress
import logging
import signal
import socket
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import ifaddr
from django.conf import settings
from django.db import connection
from filelock import FileLock, Timeout
from hypercorn.asyncio import serve as serve_asgi
from hypercorn.config import Config

from crawler.errors import UserError
from crawler.home import data_folder, data_home
from studysite.certificates import Authority
from studysite.children import Child
from studysite.studies import clock
from studysite.studies.models import Server
from studysite.studies.progress import settle_overdue
from studysite.studies.shelf import check_storage

USUAL_PROXY_PORT = 8899
_THREADS = 8
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Addresses:
    url: str  # for this machine
    for_seats: list[str]
    proxy_port: int


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=1024
        )
    except (OSError, OverflowError) as error:
        reason = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise UserError(f"Cannot listen on {host}, port {port}: {reason}. Choose another --host or port.") from error


def _listen_for_proxy(host: str, port: int | None) -> socket.socket:
    """Open seats know the proxy's port, so a restart takes the same one if it can."""
    if port is None:
        for usual in (*Server.objects.values_list("proxy_port", flat=True), USUAL_PROXY_PORT):
            with suppress(UserError):
                return listen(host, usual)
    return listen(host, port or 0)


def _addresses(host: str, web: socket.socket, proxy: socket.socket) -> Addresses:
    address, port = web.getsockname()[:2]
    bound = ipaddress.ip_address(address)
    # Cookies ignore ports, so navlab keeps a name that sites on 127.0.0.1 do not share.
    names = ["localhost" if bound.is_unspecified or address == "127.0.0.1" else f"[{host}]" if ":" in host else host]
    if bound.is_unspecified:
        own = (ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str))
        names += [ip for ip in own if not ipaddress.ip_address(ip).is_loopback]
    urls = [settings.PUBLIC_URL] if settings.PUBLIC_URL else [f"http://{name}:{port}" for name in names]
    return Addresses(urls[0], urls[1:] or urls, proxy.getsockname()[1])


def _every(seconds: float, work: Callable[[], object]) -> None:
    def repeat() -> None:
        while True:
            try:
                work()
            except Exception:  # The next round must run, whatever became of this one.
                _log.exception("The server's upkeep failed")
                connection.close()
            time.sleep(seconds)

    threading.Thread(target=repeat, daemon=True).start()


def serve(host: str, port: int, proxy_port: int | None, on_ready: Callable[[Addresses], None], crawls: int = 4) -> None:
    """Returns after Ctrl-C or SIGTERM."""
    from studysite.asgi import application
    from studysite.jobs.upkeep import check_new_sessions

    alone = FileLock(data_folder() / "serve.lock")
    try:
        alone.acquire(timeout=1)
    except Timeout:
        raise UserError(f"navlab is already serving the data in {data_home()}.") from None
    Authority()
    check_storage(is_server=True)
    web = listen(host, port)
    proxied = _listen_for_proxy(settings.PROXY_HOST or host, proxy_port)
    addresses = _addresses(host, web, proxied)
    proxy = Child("studysite.proxy", proxied.fileno(), web.getsockname()[1], descriptors=[proxied.fileno()])
    if not proxy.is_ready.wait(60):
        raise UserError("The proxy did not start.")
    Child("studysite.jobs", crawls)
    clock.announce(addresses.url, addresses.for_seats, addresses.proxy_port)
    clock.beat()
    _every(clock.BEAT_SECONDS, lambda: clock.beat() if proxy.is_ready.is_set() else None)
    _every(2, lambda: settle_overdue(clock.moment()))
    _every(2, check_new_sessions)
    asyncio.run(_serve_pages(application, web, lambda: on_ready(addresses)))


async def _serve_pages(application: Any, web: socket.socket, on_ready: Callable[[], None]) -> None:
    config = Config()
    config.bind, config.backlog = [f"fd://{web.detach()}"], 1024
    config.include_server_header, config.keep_alive_timeout, config.graceful_timeout = False, 75, 2
    config.errorlog = _log
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    loop.set_default_executor(ThreadPoolExecutor(_THREADS))
    for number in (signal.SIGINT, signal.SIGTERM):
        loop.add_signal_handler(number, stop.set)
    await asyncio.to_thread(on_ready)
    await serve_asgi(application, config, shutdown_trigger=stop.wait)
