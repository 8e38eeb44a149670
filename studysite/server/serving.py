"""All that a study needs, from one process: the web pages and the gateway, the proxy, a worker and the lab clock."""

import asyncio
import logging
import signal
import socket
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

from django.conf import settings
from django.db import connection

from crawler import environment
from crawler.errors import UserError
from studysite.crawls.storage import check_storage
from studysite.jobs.upkeep import check_new_sessions, watch_live_sites
from studysite.runtime import descriptors
from studysite.runtime.certificates import Authority
from studysite.runtime.children import Child
from studysite.runtime.erasure import finish_erasures
from studysite.runtime.http_server import serving
from studysite.runtime.latency import run_promptly
from studysite.runtime.uploads import Application
from studysite.server import ports, watchdog
from studysite.server.hosts import application_for
from studysite.server.lock import START_TIMEOUT, claim_data_folder
from studysite.server.ports import Addresses
from studysite.studies import clock
from studysite.studies.arrivals import forget_screening
from studysite.studies.progress import settle_overdue

_THREADS = 8
_UPKEEP_SECONDS = 2
_WATCH_SECONDS = 60
_log = logging.getLogger(__name__)


def _every(seconds: float, work: Callable[[], object]) -> None:
    """Call `work` again and again in a thread of its own, with so many seconds between the calls."""

    def repeat() -> None:
        while True:
            try:
                work()
            except Exception:  # The next round must run, whatever became of this one.
                _log.exception("The server's upkeep failed")
                connection.close()
            time.sleep(seconds)

    threading.Thread(target=repeat, daemon=True).start()


def _start_proxy(bound: socket.socket, web_port: int, child_environment: Mapping[str, str]) -> Child:
    """Start the proxy's process on this socket, and wait until it is ready. Raises UserError."""
    descriptor = bound.fileno()
    proxy = Child(
        "studysite.delivery.proxy", descriptor, web_port, descriptors=[descriptor], environment=child_environment
    )
    if not proxy.is_ready.wait(START_TIMEOUT):
        raise UserError("The proxy did not start.")
    return proxy


def _start_upkeep(proxy: Child, proxy_socket: socket.socket) -> None:
    proxy_watchdog = watchdog.Watchdog(proxy, ports.local_host(proxy_socket), ports.port_of(proxy_socket))
    _every(clock.BEAT_SECONDS, proxy_watchdog.check)
    _every(_UPKEEP_SECONDS, lambda: settle_overdue(clock.moment()))
    _every(_UPKEEP_SECONDS, check_new_sessions)
    _every(_WATCH_SECONDS, lambda: watch_live_sites(clock.moment().at))
    _every(_WATCH_SECONDS, lambda: forget_screening(clock.moment().at))
    _every(_UPKEEP_SECONDS, finish_erasures)


def serve(
    host: str,
    port: int,
    proxy_port: int | None,
    on_ready: Callable[[Addresses], None],
    crawls: int = 4,
    private_hosts: Sequence[str] = (),
) -> None:
    """Serve the pages on `host` and `port`, with a proxy and a worker, until Ctrl-C or SIGTERM.

    A `proxy_port` of None means the one that was used last, if it is free. The ports open only once everything behind
    them is ready, and `on_ready` is then called. The worker runs up to `crawls` crawls at once. Participants and the
    preflight may reach each `host:port` in `private_hosts`, besides those in NAVLAB_PRIVATE_HOSTS.

    Raises UserError if the server cannot start.
    """
    lock = claim_data_folder()
    try:
        descriptors.raise_limit()
        Authority()  # This makes its key, if there is none, before the children need it.
        check_storage(is_server=True)
        web_socket = ports.bind(host, port)
        web_port = ports.port_of(web_socket)
        proxy_socket = ports.bind_for_proxy(settings.PROXY_HOST or host, proxy_port, web_port)
        addresses = ports.addresses_of(host, web_socket, proxy_socket)

        child_environment = environment.with_private_hosts(private_hosts)
        proxy = _start_proxy(proxy_socket, web_port, child_environment)
        Child("studysite.jobs", crawls, environment=child_environment)

        clock.announce(addresses.url, addresses.for_seats, addresses.proxy_port, web_port)
        watchdog.beat()
        ports.start_listening(proxy_socket)
        ports.start_listening(web_socket)
        _start_upkeep(proxy, proxy_socket)
        application = application_for({web_port, addresses.proxy_port}, private_hosts)
        run_promptly(_serve_pages(application, web_socket, lambda: on_ready(addresses)))
    finally:
        lock.release()


async def _serve_pages(application: Application, web: socket.socket, on_ready: Callable[[], None]) -> None:
    loop = asyncio.get_running_loop()
    stop = asyncio.Event()
    loop.set_default_executor(ThreadPoolExecutor(_THREADS))
    for number in (signal.SIGINT, signal.SIGTERM):
        loop.add_signal_handler(number, stop.set)
    await asyncio.to_thread(on_ready)
    async with serving(application, web):
        await stop.wait()
