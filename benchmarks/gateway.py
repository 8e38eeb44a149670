"""The gateway's delay beside a direct load, with nginx before it as on a public server."""

import asyncio
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from benchmarks import pictures
from benchmarks.browser import Browser, chromium, share_out_cores
from benchmarks.common import NGINX, WORK, free_ports, lab_server, navlab, nginx, running, study
from crawler.web.browser.programs import quiet_flags
from studysite.delivery.proxy.seat.chromium import trust_flag
from studysite.runtime.certificates import Authority, new_authority

ROUNDS = 11
TARGET = 1.15
GATEWAY = "study.navlab.localhost"
SITE = WORK / "gateway-site"
KEY = WORK / "gateway.pem"
CA = WORK / "gateway-ca.pem"
TLS = f"ssl_certificate {KEY}; ssl_certificate_key {KEY}; ssl_protocols TLSv1.3;"
DOCUMENTED_NGINX = Path(__file__).parent.parent / "docs/deploy/nginx-gateway.conf"
# A browser asks for a relative address by itself. An absolute one passes through navlab's worker.
# Images below the window have a low priority, and a browser may hold them back.
PAGES = {"relative": "relative addresses", "absolute": "absolute addresses", "below": "its images below the window"}
# On this page nginx fetches the images from the site by itself. That is the most that a faster server could gain.
BYPASS = "bypass"
_BYPASS_UPSTREAM = "upstream site {{ server 127.0.0.1:{port}; keepalive 64; }}"
_BYPASS_LOCATION = f"""
    location /{BYPASS}/ {{
        proxy_pass https://site/;
        proxy_http_version 1.1;
        proxy_ssl_protocols TLSv1.3;
        proxy_set_header Connection "";
    }}
"""


def write_site(origin: str) -> None:
    """Each round has a page of its own, whose images no cache holds."""
    pictures.write_images(SITE)
    pictures.write_images(SITE / BYPASS)
    (SITE / "index.html").write_text("<!doctype html><link rel=icon href=data:,><h1>Home</h1>")
    for number in range(ROUNDS + 1):
        (SITE / f"relative-{number}.html").write_text(pictures.page("", f"?r{number}"))
        (SITE / f"absolute-{number}.html").write_text(pictures.page(f"{origin}/", f"?a{number}"))
        (SITE / f"below-{number}.html").write_text(pictures.page("", f"?b{number}", space_above=3000))
        (SITE / f"{BYPASS}-{number}.html").write_text(pictures.page(f"{BYPASS}/", f"?p{number}"))


@contextmanager
def documented_nginx(port: int, server_port: int, site_port: int) -> Iterator[subprocess.Popen]:
    """Run nginx with the manual's settings and the bypass, on this port of loopback."""
    with tempfile.TemporaryDirectory() as folder:
        changes = {
            "listen 443": f"listen 127.0.0.1:{port}",
            "127.0.0.1:8000": f"127.0.0.1:{server_port}",
            "study.example.org": GATEWAY,
            "/etc/ssl/navlab-gateway/fullchain.pem": str(KEY),
            "/etc/ssl/navlab-gateway/key.pem": str(KEY),
            "/var/log/nginx": folder,
            "    location / {": _BYPASS_LOCATION + "location / {",
        }
        server = DOCUMENTED_NGINX.read_text() + _BYPASS_UPSTREAM.format(port=site_port)
        for documented, here in changes.items():
            server = server.replace(documented, here)
        settings = Path(folder, "conf")
        settings.write_text(f"daemon off; master_process off; pid {folder}/pid; events {{}} http {{\n{server}}}")
        with running(NGINX, "-c", settings, port=port) as process:
            yield process


async def take_part(browser: Browser, link: str) -> None:
    """Open the link, and go on until the site's frame shows the home page."""
    await browser.go_to(link)
    for text in ("I agree to take part", "Start"):
        button = f"[...document.querySelectorAll('button:enabled')].find((each) => each.innerText === '{text}')"
        await browser.wait_for(f"Boolean({button})")
        await browser.evaluate(f"{button}.click()")
    await browser.wait_for("document.querySelector('h1').innerText === 'Home'", in_frame=True)


async def load_times(
    at_seat: list[str], home: str, link: str, authority: Authority
) -> dict[tuple[str, str], list[float]]:
    """Return the times by page and way. The two ways take turns, and each one's first round is left out."""
    flags = [*quiet_flags(), "--no-proxy-server", trust_flag(authority.public_pem.decode())]
    times = defaultdict(list)
    async with chromium(at_seat, flags) as direct, chromium(at_seat, flags) as remote:
        await direct.go_to(home)
        await take_part(remote, link)
        for number in range(ROUNDS + 1):
            for name in (*PAGES, BYPASS):
                path = f"/{name}-{number}.html"
                times[name, "direct"].append(await direct.load_time(path))
                times[name, "gateway"].append(await remote.load_time(path, in_frame=True))
    return {key: spent[1:] for key, spent in times.items()}


def main() -> None:
    """Measure how long a page of 60 images takes through the gateway, beside a direct load."""
    at_seat = share_out_cores()
    authority = Authority(new_authority())
    KEY.write_bytes(authority.chain_for("127.0.0.1", GATEWAY, f"*.{GATEWAY}"))
    CA.write_bytes(authority.public_pem)
    site_port, gateway_port = free_ports(2)
    origin = f"https://127.0.0.1:{site_port}"
    write_site(origin)
    settings = {"NAVLAB_UPSTREAM_CA": str(CA), "NAVLAB_GATEWAY_URL": f"https://{GATEWAY}:{gateway_port}"}
    with ExitStack() as stack:
        (files,) = stack.enter_context(nginx(SITE, more=TLS))
        line = [sys.executable, "-m", "benchmarks.latency", urlsplit(files).port, site_port]
        stack.enter_context(running(*line, port=site_port))
        server = stack.enter_context(lab_server(study("study", f"{origin}/", 1), **settings))
        stack.enter_context(documented_nginx(gateway_port, urlsplit(server.url).port, site_port))
        link = navlab("link", "study", "--name", "all", "--json", **server.beside).json["url"]
        times = asyncio.run(load_times(at_seat, f"{origin}/", link, authority))
    for name, described in PAGES.items():
        work = f"A 60-image page with {described}, on a later visit"
        pictures.report(work, times[name, "gateway"], times[name, "direct"], TARGET)
    pictures.report("The first, if its images bypass navlab", times[BYPASS, "gateway"], times[BYPASS, "direct"])


if __name__ == "__main__":
    main()
