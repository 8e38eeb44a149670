"""The middlewares that a user adds, and the promises that hold whatever those do."""

import os
import shutil
import sys

import pytest

from crawler import store
from crawler.child import crawl_in_child
from crawler.engine.settings import user_middlewares
from crawler.errors import UserError
from crawler.folders import crawl_path
from crawler.spec import CrawlSpec
from tests.crawler.engine import users_middlewares
from tests.support.crawls import crawl
from tests.support.sites import page, reply, trust_sites
from tests.support.wire import HTML, NetworkProxy, RawSite, sized

VARIABLE = "NAVLAB_DOWNLOADER_MIDDLEWARES"
MODULE = users_middlewares.__name__


@pytest.fixture
def add(monkeypatch):
    """Names classes of `users_middlewares` in the setting."""
    return lambda *entries: monkeypatch.setenv(VARIABLE, ", ".join(f"{MODULE}.{entry}" for entry in entries))


def test_an_order_is_optional(add):
    add("Preview", "Recorder = 800")
    assert user_middlewares() == {users_middlewares.Preview: 500, users_middlewares.Recorder: 800}


@pytest.mark.parametrize(
    ("entry", "problem"),
    [
        ("Preview", "not of the form module.Class"),
        ("./mine.py", "not of the form module.Class"),
        ("no_such_module.Preview", "No module named 'no_such_module'.*PYTHONPATH"),
        (f"{MODULE}.Absent", "cannot be imported.*Absent"),
        ("json.loads", "not a class with any of the methods process_request"),
        ("json.JSONDecoder", "not a class with any of the methods process_request"),
        (f"{MODULE}.Preview=first", "from 0 to 999"),
        (f"{MODULE}.Preview=1000", "from 0 to 999"),
        (f"{MODULE}.Preview,{MODULE}.Preview=1", "in use already"),
        ("crawler.engine.middlewares.pacing.PacingMiddleware=1", "in use already"),
    ],
)
def test_a_bad_entry_is_named_before_anything_is_fetched(serve, monkeypatch, entry, problem):
    site = serve({"/": page()})
    monkeypatch.setenv(VARIABLE, entry)
    with pytest.raises(UserError, match=f"{VARIABLE} names .*{problem}"):
        crawl(site.url)
    assert site.asked == []


def test_a_middleware_that_cannot_start_is_a_clear_error(serve, add):
    add("CannotStart")
    with pytest.raises(UserError, match="could not start.*no token"):
        crawl(serve({"/": page()}).url)


def test_a_middleware_hears_scrapys_signals(serve, add):
    site = serve({"/": page("/a"), "/a": page()})
    add("Listener")
    crawl(site.url)
    assert f"{site.url}/a" in users_middlewares.Listener.heard


def test_added_headers_join_the_sites_cookies_on_every_try(serve, add):
    answers = iter([reply(502, Set_Cookie="visit=2"), page()])
    site = serve({"/": reply(body=page("/a"), Set_Cookie="visit=1"), "/a": lambda request: next(answers)})
    add("Preview")
    crawl(site.url)
    assert all(asked.headers["X-Preview"] == "yes" for asked in site.asked)
    sent = [asked.headers["Cookie"] for asked in site.asked if asked.path == "/a"]
    assert sent == ["consent=yes; visit=1", "consent=yes; visit=2"]


def test_an_ignored_request_is_excluded_and_not_broken(serve, add):
    site = serve({"/": page("/draft", "/a"), "/a": page()})
    add("SkipDrafts")
    summary = crawl(site.url).summary
    assert site.paths == ["/", "/a"]
    assert (summary.excluded, summary.broken) == (1, 0)


def test_a_request_that_is_moved_meets_robots_txt_and_the_address_guard(serve, add):
    other = serve({"/robots.txt": reply(body="User-agent: *\nDisallow: /closed", kind="text/plain")})
    unnamed = serve({"/": page()})
    site = serve(
        {
            "/": page("/a", "/b"),
            "/a": reply(X_Moved=f"{other.url}/closed"),
            "/b": reply(X_Moved=f"{unnamed.url}/"),
        }
    )
    add("FollowMoves")
    assert crawl(site.url, domains=[other.host]).gaps == ["robots", "errors"]
    assert other.paths == []
    assert unnamed.asked == []


def test_a_request_that_is_moved_down_to_http_loses_the_credentials_and_secure_cookies(
    serve, add, monkeypatch, tmp_path
):
    monkeypatch.setenv("NAVLAB_UPSTREAM_CA", trust_sites(tmp_path))
    plain = serve({"/": page()})
    pages = {"/": reply(body=page("/a"), Set_Cookie="visit=1; Secure"), "/a": reply(X_Moved=f"{plain.url}/")}
    site = serve(pages, https=True)
    add("FollowMoves")
    crawl(site.url, credentials="me:secret", domains=[plain.host])
    (first,) = (asked for asked in site.asked if asked.path == "/a")
    assert {"Authorization", "Cookie"} <= first.headers.keys()
    assert plain.paths == ["/"]
    assert not any({"Authorization", "Cookie"} & asked.headers.keys() for asked in plain.asked)


def test_a_middleware_past_the_retries_sees_each_try_with_its_headers_and_body(serve, add, monkeypatch):
    monkeypatch.setattr(users_middlewares.Recorder, "seen", [])
    answers = iter([reply(502), reply(body=page(), ETag='"7"')])
    site = serve({"/": lambda request: next(answers)})
    add("Recorder=800")
    crawl(site.url)
    failed, fetched = (response for response in users_middlewares.Recorder.seen if response.url == f"{site.url}/")
    assert failed.status == 502
    assert (fetched.headers["ETag"], fetched.body) == (b'"7"', page().encode())


def test_a_middleware_can_choose_the_proxy(add, monkeypatch):
    with RawSite({"": sized(HTML), "next": sized(HTML)}) as site, NetworkProxy() as proxy:
        monkeypatch.setattr(users_middlewares.OwnProxy, "url", proxy.url)
        add("OwnProxy")
        crawl(site.url)
    assert f"{site.url}/next" in proxy.targets


@pytest.mark.slow
def test_the_command_and_a_jobs_child_process_load_a_middleware_from_a_folder(serve, navlab, monkeypatch, tmp_path):
    shutil.copy(users_middlewares.__file__, tmp_path / "mine.py")
    settings = {VARIABLE: "mine.Preview", "PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path])}
    site = serve({"/": page()})
    navlab.environment |= settings
    navlab("crawl", site.url, "--name", "command", "--delay", 0)
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    store.create(crawl_path("job"), CrawlSpec(f"{site.url}/", delay=0))
    crawl_in_child(crawl_path("job"))
    assert site.paths == ["/", "/"]
    assert all(asked.headers["X-Preview"] == "yes" for asked in site.asked)
    monkeypatch.setenv(VARIABLE, "mine.Absent")
    with pytest.raises(UserError, match=f"{VARIABLE} names mine.Absent"):
        crawl_in_child(crawl_path("job"))
