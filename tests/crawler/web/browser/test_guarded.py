import asyncio
import socket
from contextlib import aclosing
from types import SimpleNamespace

import pytest
from aiohttp import web as aiohttp_web
from playwright.async_api import Error

from crawler.web.browser.guarded import GuardedBrowser, LiveWeb, NoBrowser, guarded_browser
from crawler.web.browser.programs import find_chromium
from crawler.web.client import Client
from crawler.web.errors import Failure
from crawler.web.scope import Scope
from tests.support.authorities import Certified
from tests.support.needs import need
from tests.support.sites import Site, page, redirect, reply, trust_sites
from tests.support.wire import HTML, NetworkProxy, RawSite, server_tls, sized

# Every way that a page has of reaching HOST, or sending a datagram to UDP. It returns once all have ended.
WAYS_OUT = """async ([host, udp]) => {
  const url = (way) => `http://${host}/${way}`;
  const ended = (target, ...events) => new Promise((done) => events.forEach((e) => target.addEventListener(e, done)));
  const add = (tag, properties) => document.body.appendChild(Object.assign(document.createElement(tag), properties));
  const script = `fetch("${url("worker")}").finally(() => postMessage(1))`;
  const peer = new RTCPeerConnection({iceServers: [
    {urls: `stun:${udp}`}, {urls: `turn:${host}?transport=tcp`, username: "a", credential: "b"},
  ]});
  peer.createDataChannel("a");
  await peer.setLocalDescription();
  navigator.sendBeacon(url("beacon"));
  add("link", {rel: "preconnect", href: url("preconnect")});
  const rules = {prefetch: [{urls: [url("speculation")]}]};
  add("script", {type: "speculationrules", textContent: JSON.stringify(rules)});
  const serviceWorker = navigator.serviceWorker.register(`/worker.js?${url("service")}`);
  await Promise.allSettled([
    fetch(url("fetch")),
    fetch("/away"),
    ended(add("img", {src: url("image")}), "load", "error"),
    ended(add("iframe", {src: url("frame")}), "load"),
    ended(add("link", {rel: "prefetch", href: url("prefetch")}), "load", "error"),
    ended(new Worker(URL.createObjectURL(new Blob([script]))), "message"),
    ended(new WebSocket(`ws://${host}/socket`), "close"),
    serviceWorker.then(() => navigator.serviceWorker.ready),
    new WebTransport(`https://${udp}/`).ready,
  ]);
}"""
SERVICE_WORKER = "oninstall = (event) => event.waitUntil(fetch(location.search.slice(1)).catch(() => {}))"
ECHO = """(url) => new Promise((done, failed) => {
  const socket = new WebSocket(url);
  socket.onopen = () => socket.send("hello");
  socket.onmessage = (event) => done(event.data);
  socket.onerror = failed;
})"""


@pytest.fixture(scope="module")
def browse():
    """Runs `steps(tab, web)` in a new context of one browser, which may reach these hosts."""
    need(find_chromium(), "Chromium")
    with asyncio.Runner() as runner:
        running = guarded_browser()
        browser = runner.run(running.__aenter__())

        async def in_context(hosts, steps):
            async with aclosing(LiveWeb(Client(Scope(hosts).names))) as web, browser.context(web) as context:
                return await steps(await context.new_page(), web)

        yield lambda hosts, steps: runner.run(in_context(hosts, steps))
        runner.run(running.__aexit__(None, None, None))


async def echo(request):
    connection = aiohttp_web.WebSocketResponse()
    await connection.prepare(request)
    await connection.send_str((await connection.receive_str()).upper())
    await connection.close()
    return connection


async def shout(request):
    return aiohttp_web.Response(text=(await request.text()).upper())


@pytest.mark.slow
def test_no_part_of_a_page_reaches_a_private_address_that_was_not_named(browse, start):
    hidden = start(RawSite({}))
    datagrams = start(socket.socket(type=socket.SOCK_DGRAM))
    datagrams.bind(("127.0.0.1", 0))
    datagrams.setblocking(False)
    worker = reply(body=SERVICE_WORKER, kind="text/javascript")
    site = start(Site({"/": page(), "/away": redirect(f"{hidden.url}/redirect"), "/worker.js": worker}))

    async def steps(tab, web):
        await tab.goto(site.url)
        await tab.evaluate(WAYS_OUT, [hidden.host, f"127.0.0.1:{datagrams.getsockname()[1]}"])
        return web.failures

    failures = browse([site.url], steps)
    refused = {url.removeprefix(f"{hidden.url}/") for url, error in failures.items() if error.kind is Failure.PRIVATE}
    assert refused >= {"fetch", "redirect", "image", "frame", "prefetch", "worker", "socket", "service", "beacon"}
    assert hidden.connections == 0
    with pytest.raises(BlockingIOError):
        datagrams.recv(1)


@pytest.mark.slow
@pytest.mark.parametrize("is_secure", [None, True])
def test_a_named_site_works_with_bodies_and_websockets(browse, start, tmp_path, monkeypatch, is_secure):
    monkeypatch.setenv("NAVLAB_UPSTREAM_CA", trust_sites(tmp_path))
    site = start(Site({"/": page(), "/echo": echo, "/shout": shout}, https=is_secure))

    async def steps(tab, web):
        await tab.goto(site.url)
        posted = await tab.evaluate("fetch('/shout', {method: 'POST', body: 'hi'}).then((reply) => reply.text())")
        return posted, await tab.evaluate(ECHO, site.url.replace("http", "ws") + "/echo")

    assert browse([site.url], steps) == ("HI", "HELLO")


@pytest.mark.slow
def test_it_uses_the_networks_proxy_and_trusts_only_what_navlab_trusts(browse, start, root, monkeypatch):
    proxy = start(NetworkProxy())
    monkeypatch.setenv("https_proxy", proxy.url)
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.setenv("NO_PROXY", "")
    trusted = start(RawSite({"": sized(HTML)}, server_tls(root.site().with_key)))
    forged = start(RawSite({"": sized(HTML)}, server_tls(Certified("Another").site().with_key)))

    async def steps(tab, web):
        await tab.goto(trusted.url)
        assert await tab.title() == "Opened"
        with pytest.raises(Error):
            await tab.goto(forged.url)
        return web.failures[f"{forged.url}/"].kind

    assert browse([trusted.url, forged.url], steps) is Failure.CERTIFICATE
    assert set(proxy.targets) == {trusted.host, forged.host}
    assert forged.heads == []


@pytest.mark.slow
def test_a_failure_of_the_browser_that_nothing_handles_is_explained():
    need(find_chromium(), "Chromium")

    async def fail():
        async with guarded_browser():
            raise Error("Target page, context or browser has been closed")

    with pytest.raises(NoBrowser, match="stopped working"):
        asyncio.run(fail())


def test_a_browser_that_opens_no_profile_in_time_has_stopped_working(monkeypatch):
    monkeypatch.setattr("crawler.web.browser.guarded._OPENING_SECONDS", 0)
    hanging = GuardedBrowser(SimpleNamespace(new_context=lambda **options: asyncio.Event().wait()))
    with pytest.raises(NoBrowser, match="stopped working"):
        asyncio.run(hanging.context(web=None).__aenter__())


def test_without_a_browser_the_error_says_how_to_get_one(monkeypatch):
    monkeypatch.setattr("crawler.web.browser.programs.find_chromium", lambda: None)
    with pytest.raises(NoBrowser, match="Install one .* NAVLAB_BROWSER"):
        asyncio.run(guarded_browser().__aenter__())
