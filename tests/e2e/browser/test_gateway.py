"""What only the gateway has to get right in a browser. One server and one site serve all of these tests."""

import re
import select
import socket
from contextlib import ExitStack
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

from tests.e2e.browser.firefox import FirefoxTab, firefox, join_in_firefox
from tests.e2e.browser.framed import PHONE, join
from tests.e2e.browser.gateway_frames import framing_pages, hinting_page
from tests.e2e.browser.gateway_pages import (
    DOT,
    SCRIPT,
    WAYS,
    sending_pages,
    site_pages,
    treated_study,
    ways_to,
)
from tests.e2e.browser.test_faithful import echo, featured_pages
from tests.e2e.browser.test_lab_day import fill, follow
from tests.support.commands import Navlab, eventually
from tests.support.remote import allow
from tests.support.sites import Site, page, redirect, reply, trust_sites
from tests.support.studies import study_source


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    """A running study of `site` and `shop`. They load resources from `cdn`, and link to `outside`."""
    folder = tmp_path_factory.mktemp("gateway")
    with ExitStack() as stack:
        site, shop, cdn, outside = (stack.enter_context(Site({}, https=True)) for _ in range(4))
        features, far = featured_pages(shop.url, folder)
        pages = features | {"/features": features["/"]} | site_pages(site.url, shop.url, cdn.url, outside.url)
        pages |= ways_to(site.url, "to-site") | ways_to(shop.url, "to-shop") | ways_to(outside.url, "to-outside")
        pages |= sending_pages()
        pages["/cookie"] = lambda request: request.headers.get("Cookie", "none")
        site.pages = lambda request: pages.get(request.path, page(title=request.path))
        shop.pages = lambda request: (far | {"/cookie": pages["/cookie"]}).get(request.path, page(title=request.path))
        shared = {"Access_Control_Allow_Origin": "*", "Set_Cookie": "tracker=1"}
        cdn.pages = {
            "/old.css": redirect("/v2/site.css"),
            "/v2/site.css": reply(body="@import 'more.css';", kind="text/css"),
            "/v2/more.css": reply(body="body { margin: 13px }", kind="text/css"),
            "/lib.js": reply(body=SCRIPT, kind="text/javascript", **shared),
            "/app/main.js": reply(body="import './part.js'", kind="text/javascript", **shared),
            "/app/part.js": reply(body="window.imported = import.meta.url", kind="text/javascript", **shared),
            "/dot.svg": DOT,
            "/page": page(),
            "/echo": echo,
        }
        navlab = stack.enter_context(Navlab(folder / "home", folder))
        navlab.environment["NAVLAB_UPSTREAM_CA"] = trust_sites(folder)
        navlab.environment["NAVLAB_PRIVATE_HOSTS"] = f"{cdn.host},{outside.host}"
        questions = [
            {"id": name, "text": "Find it.", "kind": "page", "answers": {"a": {"pages": ["/file.pdf"]}}}
            for name in ("first", "second")
        ]
        sites = {"a": {"home": site.url, "domains": [shop.host], "search": {"urls": "^/find", "hide": "[type=search]"}}}
        navlab.load(study_source(sites, questions=questions))
        navlab.load(treated_study(sites))
        allow(navlab, "study", "host", cdn.host)
        allow(navlab, "study", "post", *(f"{site.host}/{path}" for path in ("bins", "echo", "hop", "upload")))
        allow(navlab, "study", "post", f"{shop.host}/open")
        navlab.serve()
        link = navlab.json("link", "study", "--name", "all")["url"]
        other_link = navlab.json("link", "another", "--name", "all")["url"]
        yield SimpleNamespace(
            navlab=navlab,
            link=link,
            other_link=other_link,
            pages=pages,
            site=site,
            shop=shop,
            cdn=cdn,
            outside=outside,
        )


def of_last_participant(table):
    return table[table.participant == table.participant.max()]


def views(world, tab, *columns):
    """The last participant's log, once the open page's report is in it."""
    tab.page.wait_for_timeout(300)
    tab.until("(sessionStorage['navlab.queue'] ?? '[]') === '[]'")
    own = of_last_participant(world.navlab.export("study").views)
    return list(own[list(columns)].itertuples(index=False, name=None))


@pytest.fixture(params=["chromium", "firefox"])
def tab(request, world, tmp_path):
    """A new participant's frame, in each browser. The older Firefox is like Safari in lacking the Navigation API."""
    if request.param == "chromium":
        yield join(world.navlab, request.getfixturevalue("browser")(), world.link)
        return
    preferences = {"dom.navigation.webidl.enabled": request.param == "firefox"}
    with firefox(tmp_path / "firefox", preferences) as page:
        frame = join_in_firefox(world.navlab, page, world.link)
        assert frame.js("'navigation' in window") == (request.param == "firefox")
        yield frame


@pytest.mark.parametrize("tab", ["chromium", "firefox", "older firefox"], indirect=True)
def test_every_way_to_a_real_address_stays_in_the_frame_and_is_logged(world, tab):
    expected = [(f"{world.site.url}/", "start", "")]
    can_steer_scripts = tab.js("'navigation' in window")
    for name in ("site", "shop", "outside"):
        origin = getattr(world, name).url
        tab.type(f"/to-{name}")
        tab.press("#mail")
        expected.append((f"{world.site.url}/to-{name}", "link", ""))
        for way in WAYS:
            if way == "script" and not can_steer_scripts:
                continue
            tab.click(f"#{way}")
            tab.until(f"location.pathname.endsWith('/{way}')")
            assert ("outside this study" in tab.text) == (name == "outside")
            tab.go(-1)
            tab.until(f"location.pathname === '/to-{name}'")
            expected.append((f"{origin}/{way}", "link", "off_site" if name == "outside" else ""))
            expected.append((f"{world.site.url}/to-{name}", "back", ""))
    assert tab.tab_count == 1
    assert world.outside.asked == []
    logged = views(world, tab, "url", "how", "blocked")
    # Without the Navigation API, a page that only refreshes cannot be told from one that was read.
    assert [view for view in logged if not view[0].endswith(("/refreshing", "/headed"))] == expected


def test_a_site_works_at_its_label(world, tab):
    tab.type("/features")
    results = tab.js("results")
    assert [name for name, result in results.items() if "FAILED" in str(result)] == []
    assert results["websocket"] == ["chat", ["héllo", 70000], 4001, "done"]
    assert (results["cors"], results["refused cors"], results["range"]) == ("PUT", "TypeError", [206, "3456"])
    assert results["cookies"] == ["first=1; third=3", "first=1; second=2; third=3"]

    tab.type("/strict")
    tab.until("window.imported && built.complete")
    assert tab.js("[verified, relative, window.bad ?? false]") == [True, True, False]
    assert tab.js("[own.naturalWidth, built.naturalWidth, getComputedStyle(document.body).marginTop]") == [7, 7, "13px"]
    assert tab.js("Promise.all([imported, omitted, worked])") == [f"{world.cdn.url}/app/part.js", "none", True]
    eventually(lambda: "/inner" in world.shop.paths)
    assert not any("Cookie" in asked.headers for asked in world.cdn.asked)

    tab.type("/buster")
    tab.until("document.body.checkVisibility()")
    assert tab.page.url == world.link

    tab.type("/welcome")
    tab.js("document.cookie = 'chosen=3; domain=127.0.0.1; path=/'")
    tab.until("performance.getEntriesByName(`${origin}/__navlab__/cookie`).length")
    tab.type(f"{world.shop.url}/basket")
    assert sorted(tab.js("document.cookie").split("; ")) == ["all=2", "chosen=3"]
    assert sorted(tab.js("fetch('/cookie').then((answer) => answer.text())").split("; ")) == ["all=2", "chosen=3"]

    for _ in range(5):
        tab.go(-1)
    tab.page.evaluate("history.back()")
    eventually(lambda: tab.page.wait_for_timeout(300) or tab.page.evaluate("history.state.navlab") == "site")
    assert (tab.page.url, tab.url) == (world.link, f"{world.site.url}/")
    assert {fault for (fault,) in views(world, tab, "fault")} == {""}


def test_nothing_is_sent_or_reached_without_permission(world, browser):
    tab = join(world.navlab, browser(), world.link)
    world.site.asked.clear()
    tab.type("/forms")
    assert tab.js("loaded") == 200
    assert not tab.frame.locator("#secret").is_editable()
    tab.press("#order")
    assert tab.js("ordered") == 403
    tab.search("[name=words]", "a complaint")
    assert "Forms are not sent" in tab.text
    for box in ("street", "q"):
        tab.type("/forms")
        tab.search(f"[name={box}]", "High Street")
    posted = {asked.path: asked.headers["Origin"] for asked in world.site.asked if asked.method == "POST"}
    assert posted == dict.fromkeys(["/graphql", "/bins", "/find"], world.site.url)

    for path in ("/tracked", "/lacking", "/shared-menu"):
        tab.type(path)
    assert tab.js("menu") is False
    assert "/matomo.js" not in world.cdn.paths and world.outside.asked == []
    assert [(url.removeprefix(world.site.url), fault) for url, fault in views(world, tab, "url", "fault") if fault] == [
        ("/forms", "refused_post"),
        ("/contact", "refused_post"),
        ("/lacking", "refused_host"),
        ("/shared-menu", "refused_host"),
    ]
    listed = world.navlab.sql("SELECT target FROM studies_allowance WHERE NOT is_allowed")
    assert set(listed) == {(f"{world.site.host}/order",), (f"{world.site.host}/contact",), (world.outside.host,)}

    tries = {
        "read": "top.document.title",
        "lower its domain": "(document.domain = location.hostname.replace(/^[^.]+./, '')) && top.document.title",
        "navigate": "top.location = '/'",
        "fetch": f"fetch('{world.link}', {{credentials: 'include'}}).then((answer) => answer.ok || fail())",
        "its own worker": "navigator.serviceWorker.register('/work.js')",
        "console": f"fetch('{world.navlab.url}/console/sign-in').then((answer) => answer.ok || fail())",
        "frame": f"framed('{world.link}').then((frame) => frame.contentWindow.navlabSite.hold)",
    }
    tab.js("""void (framed = (src) => new Promise((done) => {
        const frame = Object.assign(document.createElement("iframe"), {src, onload: () => done(frame)});
        document.body.append(frame);
    }))""")
    for name, attempt in tries.items():
        assert tab.js(f"(async () => {attempt})().then(() => 'worked', () => 'refused')") == "refused", name
    assert tab.js("document.cookie") == ""


def is_listed(world, host):
    return bool(world.navlab.sql("SELECT 1 FROM studies_allowance WHERE NOT is_allowed AND target = ?", host))


def test_no_frame_reaches_another_host_directly_and_refused_hosts_are_listed(world, tab):
    # These have no certificate that the browser could object to.
    with ExitStack() as stack:
        unlisted = {kind: stack.enter_context(Site({})) for kind in ("blank", "srcdoc", "redirect", "worker", "other")}
        listed = stack.enter_context(Site({}))
        hinted = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        world.pages["/hinting"] = hinting_page(f"http://127.0.0.1:{hinted.getsockname()[1]}")
        allow(world.navlab, "study", "host", listed.host)
        dot = f"{world.cdn.url}/dot.svg"

        def markup(kind):
            other = unlisted.get(kind, unlisted["other"]).url
            # The gateway passes on no request for Matomo, so any that arrives has come directly.
            return f"<img src={listed.url}/{kind}/matomo.php><img src={other}/a.png><script src={other}/a.js></script>"

        # Under Playwright, though not by itself, Chromium may stall when a sandboxed frame is given a second address.
        origin = world.site.url if isinstance(tab, FirefoxTab) else ""
        pages, kinds = framing_pages(markup, origin)
        world.pages.update(pages)
        world.pages["/moving"] = page(
            body=f"""<img src={world.cdn.url}/near><img src={world.cdn.url}/far>
            <iframe srcdoc="<img src={dot}>"></iframe><iframe src=/tracked></iframe>
            <script>new Worker("/asking.js")</script>"""
        )
        world.pages["/asking.js"] = reply(body=f"fetch('{unlisted['worker'].url}/')", kind="text/javascript")
        world.cdn.pages["/far"] = redirect(f"{unlisted['redirect'].url}/dot.svg")
        world.pages["/moved.svg"] = redirect(dot)
        world.cdn.pages["/near"] = redirect(f"{world.site.url}/moved.svg")

        tab.type("/hinting")
        relations = tab.js("[...document.querySelectorAll('link')].flatMap((link) => [...link.relList])")
        assert relations == ["no-hint"] * 4
        assert tab.js("[typeof RTCPeerConnection, typeof WebTransport]") == ["undefined", "undefined"]

        tab.type("/frames")
        tab.until(f"done.size === {len(kinds)}")
        assert [path for site in [listed, *unlisted.values()] for path in site.paths] == []
        assert not any("navlab" in path for path in world.site.paths)
        eventually(lambda: all(is_listed(world, unlisted[kind].host) for kind in ("blank", "srcdoc")))
        tab.type("/moving")
        assert tab.js("[...document.images].map((image) => image.naturalWidth)") == [7, 0]
        assert tab.js("frames[1].document.images[0].naturalWidth") == 7
        if not isinstance(tab, FirefoxTab):
            assert tab.js("frames[0].document.images[0].naturalWidth") == 7
        eventually(lambda: all(is_listed(world, unlisted[kind].host) for kind in ("redirect", "worker")))
        assert [path for site in unlisted.values() for path in site.paths] == []
        assert select.select([hinted], [], [], 0)[0] == []
    assert views(world, tab, "fault") == [("",), ("",), ("refused_host",), ("refused_host",)]


def test_a_link_may_load_the_page_that_it_names_but_sends_nothing_else(world, tab):
    actions = dict.fromkeys(["action", "anchor", "first", "aside", "within", "framing"], 403)
    expected = actions | {"router": 200, "hash": 200}
    tab.type("/sending")
    world.site.asked.clear()
    for name in expected:
        tab.press(f"#{name}")
        tab.until(f"statuses.{name}")
    assert tab.js("statuses") == expected
    assert [asked.path for asked in world.site.asked if asked.method == "POST"] == ["/sent/router", "/sent/hash"]


@pytest.mark.parametrize("device", [{}, PHONE], ids=["computer", "phone"])
def test_a_file_can_be_read_and_given_as_the_answer(world, browser, device):
    tab = join(world.navlab, browser(**device), world.link)
    tab.click("a[href='/report.docx']")
    with tab.page.expect_download() as download:
        tab.press("a[download]")
    assert download.value.path().read_text() == "words"
    tab.go(-1)
    with tab.page.context.expect_event("response", lambda response: "/file/" in response.url) as shown:
        tab.click("a[href='/file.pdf']")
        if device:
            with tab.page.context.expect_page():
                tab.press("#open")
    assert shown.value.headers["content-type"] == "application/pdf"
    assert tab.page.locator("#site iframe").count() == (1 if device else 2)

    tab.page.bring_to_front()
    tab.page.get_by_role("button", name="I found it here").click()
    tab.page.get_by_text("Question 2 of 2").wait_for(state="attached")
    tab.reload()
    assert world.navlab.sql("SELECT outcome FROM studies_trial WHERE position = 1 ORDER BY id")[-1] == ("correct",)
    assert [(url.removeprefix(world.site.url), how) for url, how in views(world, tab, "url", "how")] == [
        ("/", "start"),
        ("/report.docx", "link"),
        ("/", "back"),
        ("/file.pdf", "link"),
        ("/file.pdf", "reload"),
    ]


def test_a_frameset_a_lost_worker_and_the_next_person_at_the_same_browser(world, browser):
    tab = join(world.navlab, browser(), world.link)
    tab.type("/menu")
    tab.inner("[name=menu]").locator("a").click()
    tab.until("main.document.title === '/chosen'")

    tab.page.context.new_cdp_session(tab.page).send(
        "Storage.clearDataForOrigin", {"origin": tab.js("origin"), "storageTypes": "service_workers"}
    )
    tab.type("/strict")
    tab.until("window.verified")

    tab.js("localStorage.seen = document.cookie = 'seen=1'")
    tab.page.context.clear_cookies(domain=urlsplit(world.link).hostname)
    tab = join(world.navlab, tab.page, world.link)
    assert tab.js("[localStorage.seen ?? '', document.cookie]") == ["", ""]


def test_search_is_off_and_a_link_is_added_where_the_treatment_says_so(world, browser):
    tab = join(world.navlab, browser(), world.other_link)
    with tab.changing():
        tab.frame.get_by_role("link", name="Bin days").click()
    tab.type("/forms")
    assert not tab.frame.locator("[name=q]").is_visible()
    world.site.asked.clear()
    tab.type("/find?q=bins")
    assert "Search is turned off" in tab.text
    assert "/find" not in str(world.site.paths)

    tab.until("(sessionStorage['navlab.queue'] ?? '[]') === '[]'")
    data = world.navlab.export("another")
    logged = of_last_participant(data.views)[["url", "blocked"]].values.tolist()
    assert [(url.removeprefix(world.site.url), blocked) for url, blocked in logged] == [
        ("/", ""),
        ("/bins", ""),
        ("/forms", ""),
        ("/find?q=bins", "search"),
    ]
    target = f"{world.site.url}/bins"
    suggestions = of_last_participant(data.suggestions)
    assert suggestions[["event", "target"]].values.tolist() == [["shown", target], ["clicked", target]]


@pytest.mark.parametrize("tab", ["chromium", "older firefox"], indirect=True)
def test_back_leads_to_the_pages_before_a_reload(world, tab):
    for path in ("/one", "/aside"):
        tab.type(path)
    tab.go(-1)
    tab.type("/report.docx")
    with tab.changing():
        tab.page.evaluate("void setTimeout(() => location.reload())")
    tab.go(-1)
    tab.type("/two")
    for step in (-1, 1, -1, -1):
        tab.go(step)
    assert [(url.removeprefix(world.site.url), how) for url, how in views(world, tab, "url", "how")][4:] == [
        ("/report.docx", "link"),
        ("/report.docx", "reload"),
        ("/one", "back"),
        ("/two", "link"),
        ("/one", "back"),
        ("/two", "forward"),
        ("/one", "back"),
        ("/", "back"),
    ]


def test_a_tab_that_the_participant_opens_has_the_question_and_is_logged(world, browser):
    first = join(world.navlab, browser(), world.link)
    expected = [(f"{world.site.url}/", "start", 1, "")]
    for number, name in enumerate(("site", "shop", "outside"), start=2):
        first.page.bring_to_front()
        first.type(f"/to-{name}")
        opened = first.opened_by("#link")
        assert opened.page.url == world.link
        assert "Find it." in opened.page.locator("#question").inner_text()
        assert ("outside this study" in opened.text) == (name == "outside")
        expected.append((f"{world.site.url}/to-{name}", "link", 1, ""))
        expected.append((f"{getattr(world, name).url}/link", "link", number, "off_site" if name == "outside" else ""))
    assert views(world, opened, "url", "how", "tab", "blocked") == expected
    assert world.outside.asked == []


def test_a_researcher_allows_in_the_console_what_a_page_was_refused(world, browser, axe):
    tab = join(world.navlab, browser(), world.other_link)
    console = tab.page.context.new_page()
    console.goto(re.search(r"http\S+setup\S+", world.navlab.server.output())[0])
    fill(console, "Create the account", User_name="rita", Password="a long password", The_same_again="a long password")
    tab.page.bring_to_front()
    tab.type("/tracked")
    assert tab.js("document.images[0].naturalWidth") == 0

    console.bring_to_front()
    follow(console, "another", "Gateway")
    console.get_by_role("button", name=f"Allow {world.cdn.host}").click()
    console.get_by_text(f"{world.cdn.host} is now allowed.").wait_for()
    fill(console, "Allow this address", Another_address="/bins/*")
    console.get_by_role("button", name=f"Refuse {world.site.host}/bins/*").wait_for()
    assert axe(console) == []
    tab.page.bring_to_front()
    eventually(lambda: tab.type("/tracked") or tab.js("document.images[0].naturalWidth"))


def test_a_cached_page_keeps_no_treatment_for_the_next_person_at_the_same_browser(world, tab):
    is_firefox = isinstance(tab, FirefoxTab)
    enter = join_in_firefox if is_firefox else join
    name = "mixed-firefox" if is_firefox else "mixed-chromium"
    site = {"home": world.site.url, "search": {"urls": "^/find", "hide": "[type=search]"}}
    world.navlab.load(study_source({"a": site}, ["site", "links"], name=name))
    listing = world.navlab("link", name, "--name", "mail", "--personal", "--places", 2)
    has_search = []
    for link in re.findall(r"http://[^\s,]+", listing):
        tab = enter(world.navlab, tab.page, link)
        tab.type("/kept")
        has_search.append(tab.js("document.querySelector('input').checkVisibility()"))
    assert sorted(has_search) == [False, True]
