import os
import random
import signal

import pytest

from tests.e2e.browser.chromium import Tab
from tests.support.commands import eventually
from tests.support.sites import page, reply
from tests.support.studies import study_source

SCRIPT = """<script>
    restored = 0; addEventListener("pageshow", (event) => restored += event.persisted);
    function route() { history.pushState(null, "", `/route/${Date.now()}`); }
    </script><button id=route onclick="route()">route</button>"""


@pytest.mark.parametrize(("way", "https"), [("proxy", True), ("proxy", False), ("gateway", True)])
def test_a_random_walk_matches_the_log_step_for_step(serve, preview, way, https):
    def respond(request):
        links = "".join(
            f"<p><a id=to{to} href={url}>{to}</a> <a id=tab{to} href={url} target=_blank>tab</a>"
            for to, url in enumerate(urls)
        )
        return page(title=request.path, body=links + SCRIPT)

    sites = [serve(respond, https=https) for _ in range(2)]
    hosts = [sites[0], sites[0], sites[1]]
    urls = [f"{hosts[number % 3].url}/page/{number}" for number in range(8)]
    seat = preview(study_source({"a": {"home": urls[0], "domains": [sites[1].host]}}, time_limit="1h"))
    rng = random.Random(2006)
    tab = seat.site
    tabs = [tab]
    restored = 0
    expected = [(urls[0], "start", 1)]
    while len(expected) <= (500 if https else 120):
        how = rng.choice(["link"] * 7 + ["back"] * 5 + ["forward"] * 3 + ["reload", "typed", "route", "tab", "switch"])
        here = tab.url
        to = rng.choice([number for number, url in enumerate(urls) if url != here])
        if how == "switch":
            tab = rng.choice(tabs)
            tab.page.bring_to_front()
            continue
        if how in ("back", "forward"):
            step = 1 if how == "forward" else -1
            entry = tab.entry(step)
            if entry is None or entry["url"] == "about:blank":
                continue
            tab.go(step)
            if tab.js("restored") > 0:
                restored += 1
        elif how == "tab":
            if len(tabs) == 4:
                continue
            tab = tab.opened_by(f"#tab{to}")
            tabs.append(tab)
            how = "link"
        elif how == "typed":
            tab.type(urls[to])
            how = tab.typed
        elif how == "reload":
            tab.reload()
        else:
            tab.click("#route" if how == "route" else f"#to{to}")
        expected.append((tab.url, how, tabs.index(tab) + 1))
    assert len(tabs) > 1
    if way == "proxy":  # A frame never returns from the back-forward cache.
        assert restored > len(expected) / 20
    logged = seat.views("url", "how", "tab")
    for step in range(0, len(expected), 5):
        assert logged[step : step + 5] == expected[step : step + 5], step
    assert len(logged) == len(expected)


def test_a_restart_of_the_proxy_loses_no_view_and_doubles_none(serve, preview, navlab):
    site = serve(lambda request: page("/1", "/2", "/3", body=SCRIPT), https=True)
    seat = preview(study_source({"a": site.url}))
    tab = seat.site
    tab.click("a[href='/1']")
    tab.click("a[href='/2']")
    navlab.kill(navlab.server)
    tab.go(-1)
    tab.go(-1)
    navlab.serve()
    tab.click("a[href='/3']")
    os.kill(navlab.child("studysite.delivery.proxy"), signal.SIGKILL)
    tab.click("a[href='/1']")
    steps = [(url.removeprefix(site.url), how) for url, how in seat.views("url", "how")]
    assert steps == [
        ("/", "start"),
        ("/1", "link"),
        ("/2", "link"),
        ("/1", "back"),
        ("/", "back"),
        ("/3", "link"),
        ("/1", "link"),
    ]


POLICIES = ["default-src 'none'", "script-src 'nonce-abc' 'strict-dynamic'; connect-src 'none'; style-src 'self'"]
POLICIES += ["default-src 'unsafe-inline'", "script-src 'unsafe-inline' 'nonce-abc', default-src 'nonce-abc'"]


@pytest.mark.parametrize("way", ["proxy", "gateway"])
def test_a_content_policy_neither_silences_the_recorder_nor_is_weakened(serve, preview):
    body = "<input><script>ran = ['bare']</script><script nonce=abc>ran = [...window.ran ?? [], 'nonce']</script>"
    pages = {"/": page()}
    for number, policy in enumerate(POLICIES):
        pages[f"/header{number}"] = reply(body=page(body=body), Content_Security_Policy=policy)
        meta = f'<meta http-equiv="Content-Security-Policy" content="{policy.partition(",")[0]}">'
        pages[f"/meta{number}"] = page(body=body).replace("<title>", meta + "<title>")
    site = serve(pages, https=True)
    seat = preview(
        study_source({"a": {"home": site.url, "search": {"urls": "/find", "hide": "input"}}}, ["links"]), "links"
    )
    expected = [("/", "start")]
    for path in list(pages)[1:]:
        seat.site.type(site.url + path)
        assert seat.site.js("window.ran") == [None, ["nonce"], ["bare", "nonce"], ["nonce"]][int(path[-1])]
        assert seat.site.js("document.querySelector('input').checkVisibility()") is False
        seat.site.go(-1)
        seat.site.go(1)  # Only the recorder can see this.
        expected += [(path, seat.site.typed), (expected[-1][0], "back"), (path, "forward")]
    assert [(url.removeprefix(site.url), how) for url, how in seat.views("url", "how")] == expected


def test_a_search_that_changes_no_address_is_logged_from_its_box(serve, preview):
    boxes = """<input id=search oninput="hits.innerHTML = '<a href=/hit>' + value + '</a>'"><p id=hits></p>
        <form action=/find method=post enctype=multipart/form-data><input type=search name=q></form>
        <input name=user><input type=password id=search-key>"""
    site = serve(lambda request: page(body=boxes), https=True)
    seat = preview(study_source({"a": {"home": site.url, "search": {"urls": "^/find"}}}))
    tab = seat.site
    tab.press("[name=q]")
    tab.page.keyboard.type("abandoned")
    tab.page.wait_for_timeout(1200)
    for box, words in (("[name=user]", "ann"), ("#search-key", "secret"), ("#search", "pass"), ("#search", "port")):
        tab.press(box)
        tab.page.keyboard.type(words)
        tab.page.wait_for_timeout(1200)
    tab.click("#hits a")
    tab.search("[name=q]", "visa für ann@example.org")
    assert [(url.removeprefix(site.url), how, query) for url, how, query in seat.views("url", "how", "query")] == [
        ("/", "start", ""),
        ("/", "search", "passport"),
        ("/hit", "link", ""),
        ("/find", "search", "visa für ***"),
    ]


@pytest.mark.parametrize(
    "results",
    [
        "<div id=hits><template shadowrootmode=open><p>Results</p></template></div>",
        "<iframe id=hits srcdoc=Results></iframe>",
    ],
    ids=["shadow tree", "frame"],
)
def test_a_search_is_logged_though_its_results_are_out_of_sight(serve, preview, results):
    site = serve(lambda request: page(body=f"<input id=search>{results}"), https=True)
    seat = preview(study_source({"a": {"home": site.url, "search": {"urls": "^/find"}}}))
    seat.site.press("#search")
    seat.site.page.keyboard.type("bins")
    seat.site.press("#hits")
    seat.site.page.wait_for_timeout(1200)
    assert seat.views("how", "query") == [("start", ""), ("search", "bins")]


def test_an_xhtml_page_is_recorded_and_has_its_search_hidden(serve, preview):
    body = '<head><title>X</title></head><body><form><input name="q"/></form><a href="/next">é</a></body>'
    xhtml = f'<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml">{body}</html>'
    strict = reply(body=xhtml.encode(), kind="application/xhtml+xml", Content_Security_Policy="default-src 'none'")
    site = serve(strict, https=True)
    search = {"urls": "q=", "hide": "body > form"}
    seat = preview(study_source({"a": {"home": site.url, "search": search}}, ["links"]), "links")
    assert (seat.site.text, seat.site.js("document.forms[0].checkVisibility()")) == ("é", False)
    seat.site.click("a")
    seat.site.go(-1)
    assert seat.views("how", "title") == [("start", "X"), ("link", "X"), ("back", "X")]


@pytest.mark.parametrize(("way", "https"), [("proxy", False), ("proxy", True), ("gateway", True)])
def test_what_a_page_embeds_is_no_view_and_a_click_in_a_frame_is_one(serve, preview, https):
    embedded = "<iframe src=/file.txt></iframe><iframe src=/file.pdf></iframe><object data=/logo.svg></object>"
    pages = {
        "/": page("/file.txt", "/framed"),
        "/framed": page(body=f"<iframe name=menu src=/menu></iframe>{embedded}"),
        "/menu": page("/chosen", body="<embed src=/logo.svg?inner>"),
        "/chosen": page(title="Chosen"),
        "/file.txt": reply(body="text", kind="text/plain"),
        "/file.pdf": reply(body="%PDF-1.4", kind="application/pdf"),
        "/logo.svg": reply(body='<svg xmlns="http://www.w3.org/2000/svg"/>', kind="image/svg+xml"),
    }
    site = serve(pages, https=https)
    seat = preview(study_source({"a": site.url}))
    seat.site.click("a[href='/file.txt']")
    seat.site.type(site.url + "/framed")
    seat.site.inner("[name=menu]").locator("a").click()
    seat.site.until("menu.document.title === 'Chosen'")
    seat.site.js("history.back()")
    seat.site.until("menu.location.pathname === '/menu'")
    assert [(url.removeprefix(site.url), how) for url, how in seat.views("url", "how")] == [
        ("/", "start"),
        ("/file.txt", "link"),
        ("/framed", seat.site.typed),
        ("/chosen", "link"),
        ("/menu", "back"),
    ]
    assert {"/file.pdf", "/logo.svg", "/logo.svg?inner"} <= set(site.paths)


@pytest.mark.parametrize("https", [False, True])
def test_only_what_was_shown_is_a_view(serve, preview, https):
    body = """<img src=/image><iframe src=/frame></iframe><link rel=prefetch href=/unseen>
        <script type=speculationrules>{"prefetch": [{"urls": ["/ahead", "/unseen-too"]}]}</script>
        <script>fetch("/data");
        worker = navigator.serviceWorker?.register("/worker.js").then(() => "runs", () => "refused")</script>
        <input oninput="history.replaceState(null, '', '/?q=' + value)">"""
    pages = {"/": page("/ahead", "/file.txt", body=body), "/worker.js": reply(kind="text/javascript")}
    pages["/file.txt"] = reply(body="text", kind="text/plain", Cache_Control="max-age=999")
    pages["/file.pdf"] = reply(body="%PDF-1.4", kind="application/pdf", Cache_Control="max-age=999")
    site = serve(lambda request: pages.get(request.path, page()), https=https)
    seat = preview(study_source({"a": {"home": site.url, "search": {"urls": r"\?q="}}}))
    tab = seat.site
    assert tab.js("worker") == ("refused" if https else None) and "/worker.js" not in site.paths
    eventually(lambda: "/unseen" in site.paths)
    for path in ("/ahead", "/file.txt", "/file.txt"):
        tab.click(f"a[href='{path}']")
        tab.go(-1)
    for _ in range(2):
        other = tab.page.context.new_page()
        before = site.paths.count("/file.pdf")
        Tab(other).request(site.url + "/file.pdf")
        eventually(lambda before=before: site.paths.count("/file.pdf") > before)
        other.wait_for_timeout(500)
        other.close()
    tab.press("input")
    tab.page.keyboard.type("passport", delay=30)
    assert [(url.removeprefix(site.url), how, query) for url, how, query in seat.views("url", "how", "query")] == [
        ("/", "start", ""),
        *[step for path in ("/ahead", "/file.txt", "/file.txt") for step in [(path, "link", ""), ("/", "back", "")]],
        *[("/file.pdf", "typed", "")] * 2,
        ("/?q=passport", "search", "passport"),
    ]
