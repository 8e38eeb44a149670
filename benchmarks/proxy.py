"""The proxy's delay beside a direct load and Caddy's, and its throughput beside mitmproxy's."""

import asyncio
import os
import ssl
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import aiohttp

from benchmarks import pictures
from benchmarks.browser import chromium, share_out_cores
from benchmarks.common import MANUALS, WORK, free_ports, lab_server, navlab, nginx, peer_program, result, running, study
from crawler.web.browser.programs import quiet_flags
from studysite.browsing.injection import LOG_PATH, Injection
from studysite.delivery.proxy.seat.chromium import seat_flags, trust_flag
from studysite.delivery.proxy.seat.ticket import fetch_ticket
from studysite.runtime.certificates import Authority, new_authority

SEATS = 30
SECONDS = 10
ROUNDS = 9
TARGET = 1.1
VISITS = ("first", "later")
SITES = Authority(new_authority())
KEY = WORK / "site.pem"
CA = WORK / "ca.pem"
TLS = f"ssl_certificate {KEY}; ssl_certificate_key {KEY}; ssl_protocols TLSv1.3;"


RELAY = """
import asyncio, sys
from studysite.delivery.proxy.seat.relay import start_relay
from studysite.delivery.proxy.seat.ticket import fetch_ticket
async def main():
    print((await start_relay(fetch_ticket(sys.argv[1]))).sockets[0].getsockname()[1], flush=True)
    await asyncio.to_thread(input)
asyncio.run(main())
"""
_CADDY_OPTIONS = "{\n admin off\n auto_https off\n servers {\n protocols h1 h2\n }\n}\n"
_CADDY_SITE = """
https://:{port} {{
    bind 127.0.0.1
    tls {key} {key}
    respond {log_path} 204
    reverse_proxy https://127.0.0.1:{site_port} {{
        transport http {{
            tls_trusted_ca_certs {authority}
        }}
    }}
}}
"""


@contextmanager
def caddy(site_ports: list[int]) -> Iterator[list[int]]:
    """Run Caddy as a reverse proxy for each of these sites, and yield its ports in their order.

    It is compiled, and has no relay, policy or log. So it shows about the least that any proxy can cost.
    """
    ports = free_ports(len(site_ports))
    sites = [
        _CADDY_SITE.format(port=port, site_port=site_port, key=KEY, authority=CA, log_path=LOG_PATH)
        for port, site_port in zip(ports, site_ports, strict=True)
    ]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "Caddyfile").write_text(_CADDY_OPTIONS + "".join(sites))
        own_folders = os.environ | {"XDG_CONFIG_HOME": folder, "XDG_DATA_HOME": folder}
        with running("caddy", "run", port=ports[-1], cwd=folder, env=own_folders, stderr=subprocess.DEVNULL):
            yield ports


def seat(beside: dict[str, Any]) -> dict[str, str]:
    """Return a new preview seat on the server that `lab_server` described as `beside`."""
    return navlab("preview", "study", "--site", "a", "--treatment", "links", "--json", **beside).json


async def load_times(
    at_seat: list[str], ports: list[int], caddy_ports: list[int], seat_url: str
) -> dict[tuple[str, str], list[float]]:
    """Each round visits a site of its own, so that its first load finds no open connection."""
    ticket = fetch_ticket(seat_url)
    # As at a real seat, the relay has a process to itself.
    relay = await asyncio.create_subprocess_exec(
        *at_seat, sys.executable, "-c", RELAY, seat_url, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    )
    direct_flags = [*quiet_flags(), "--no-proxy-server", trust_flag(SITES.public_pem.decode())]
    proxied_flags = seat_flags(ticket, int(await relay.stdout.readline()))
    times = defaultdict(list)
    async with chromium(at_seat, direct_flags) as direct, chromium(at_seat, proxied_flags) as proxied:
        for port, caddy_port in zip(ports, caddy_ports, strict=True):
            for way, browser in (("direct", direct), ("proxied", proxied)):
                for visit in VISITS:
                    times[visit, way].append(await browser.load_time(f"https://127.0.0.1:{port}/{visit}/"))
            for visit in VISITS:
                recorded = f"https://127.0.0.1:{caddy_port}/{visit}/recorded.html"
                times[visit, "caddy"].append(await direct.load_time(recorded))
    await relay.communicate(b"\n")
    return times


def delay(at_seat: list[str]) -> None:
    """Measure how long a page of 60 images takes through the proxy, beside a direct load."""
    ports = free_ports(ROUNDS)
    design = study("study", f"https://127.0.0.1:{ports[0]}/", 1, domains=[f"127.0.0.1:{port}" for port in ports])
    for visit in VISITS:
        folder = WORK / "pictures" / visit
        pictures.write_images(folder)
        (folder / "index.html").write_text(pictures.page())
        recorded = Injection("https://127.0.0.1/").in_page(pictures.page().encode(), [("content-type", "text/html")])
        (folder / "recorded.html").write_bytes(recorded.start)
    with ExitStack() as stack:
        (home,) = stack.enter_context(nginx(WORK / "pictures", more=TLS))
        stack.enter_context(
            running(sys.executable, "-m", "benchmarks.latency", urlsplit(home).port, *ports, port=ports[-1])
        )
        _, beside = stack.enter_context(lab_server(design, NAVLAB_UPSTREAM_CA=str(CA)))
        caddy_ports = stack.enter_context(caddy(ports))
        times = asyncio.run(load_times(at_seat, ports, caddy_ports, seat(beside)["url"]))
    for visit in VISITS:
        direct = times[visit, "direct"]
        pictures.report(f"A 60-image page, on a {visit} visit to its site", times[visit, "proxied"], direct, TARGET)
        pictures.report("The same through Caddy, with the recorder in the page", times[visit, "caddy"], direct)


async def requests_a_second(home: str, proxies: list[str], authority: str) -> float:
    """Each seat loads a page and then nine of its resources, again and again."""
    done = 0
    until = time.monotonic() + SECONDS
    loads = [(home, "document"), *[(home.replace("index.html", "stylesheet.css"), "style")] * 9]

    async def browse(proxy: str) -> None:
        nonlocal done
        connector = aiohttp.TCPConnector(ssl=ssl.create_default_context(cafile=authority))
        async with aiohttp.ClientSession(proxy=proxy, connector=connector, raise_for_status=True) as client:
            while time.monotonic() < until:
                for url, kind in loads:
                    async with client.get(url, headers={"Sec-Fetch-Dest": kind}) as response:
                        await response.read()
                    if time.monotonic() < until:
                        done += 1

    await asyncio.gather(*map(browse, proxies))
    return done / SECONDS


def throughput() -> None:
    """Measure the requests that the proxy answers in a second, beside mitmproxy."""
    peer = WORK / "mitmproxy"
    (port,) = free_ports(1)
    mitmdump = peer_program("mitmproxy", "mitmdump", "mitmproxy", "bcrypt<5")
    options = ["--set", f"confdir={peer}/conf", "--set", f"ssl_verify_upstream_trusted_ca={CA}"]
    with nginx(MANUALS["PostgreSQL"], more=TLS) as (home,):
        with lab_server(study("study", home, 1), NAVLAB_UPSTREAM_CA=str(CA)) as (_, beside):
            seats = [seat(beside) for _ in range(SEATS)]
            ours = asyncio.run(requests_a_second(home, [each["proxy"] for each in seats], seats[0]["ca_file"]))
        with running(mitmdump, "-q", "--listen-host", "127.0.0.1", "-p", port, *options, port=port):
            proxies = [f"http://127.0.0.1:{port}"] * SEATS
            theirs = asyncio.run(requests_a_second(home, proxies, f"{peer}/conf/mitmproxy-ca-cert.pem"))
    figure = f"{ours:,.0f} against mitmproxy's {theirs:,.0f}, {ours / theirs:.1f} times"
    result(f"Requests a second with {SEATS} seats", figure, "1", ours >= theirs)


if __name__ == "__main__":
    KEY.write_bytes(SITES.chain_for("127.0.0.1"))
    CA.write_bytes(SITES.public_pem)
    at_seat = share_out_cores()
    delay(at_seat)
    if not at_seat:
        throughput()
