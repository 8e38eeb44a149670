"""What the gateway keeps a site and a participant from reaching, sending or inheriting."""

import re
import select
import socket
from contextlib import ExitStack
from urllib.parse import urlsplit

from tests.e2e.browser.firefox import FirefoxTab, join_in_firefox
from tests.e2e.browser.framed import join
from tests.e2e.browser.gateway.frames import framing_pages, hinting_page
from tests.e2e.browser.gateway.logs import of_last_participant, views
from tests.e2e.browser.test_lab_day import fill, follow
from tests.support.commands import eventually
from tests.support.remote import allow
from tests.support.sites import Site, page, redirect, reply
from tests.support.studies import study_source


def refused(world):
    """The hosts and addresses that are listed for the researcher to allow."""
    return {target for (target,) in world.navlab.sql("SELECT target FROM studies_allowance WHERE NOT is_allowed")}


def test_nothing_is_sent_or_reached_without_permission(world, browser):
    refused_before = refused(world)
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
    assert refused(world) == refused_before | {
        f"{world.site.host}/order",
        f"{world.site.host}/contact",
        world.outside.host,
    }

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
        eventually(lambda: {unlisted["blank"].host, unlisted["srcdoc"].host} <= refused(world))
        tab.type("/moving")
        assert tab.js("[...document.images].map((image) => image.naturalWidth)") == [7, 0]
        assert tab.js("frames[1].document.images[0].naturalWidth") == 7
        if not isinstance(tab, FirefoxTab):
            assert tab.js("frames[0].document.images[0].naturalWidth") == 7
        eventually(lambda: {unlisted["redirect"].host, unlisted["worker"].host} <= refused(world))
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
