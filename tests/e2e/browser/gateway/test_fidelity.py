"""A site works through the gateway as it does at home, and each view is logged under its real address."""

import pytest

from tests.e2e.browser.framed import PHONE, join
from tests.e2e.browser.gateway.logs import views
from tests.e2e.browser.gateway.pages import (
    WAYS,
)
from tests.support.commands import eventually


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
