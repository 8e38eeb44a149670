import re

import pytest
from django.utils import timezone
from selectolax.lexbor import LexborHTMLParser

from crawler.crawl import Crawl, delete_crawl
from crawler.folders import crawl_names
from crawler.web.browser.programs import find_chromium
from tests.support.console import CRAWL_FORM, faults_by_name, opened, signed_in, text_of
from tests.support.crawls import crawl
from tests.support.forms import submit
from tests.support.needs import need
from tests.support.sites import page, redirect, reply

WIDE = {"/": page(*(f"/{number}" for number in range(130)))} | {f"/{n}": page(f"/{n}/gone") for n in range(130)}


@pytest.fixture
def client(db):
    return signed_in()


@pytest.mark.slow
@pytest.mark.parametrize("limits", [{"max_pages": 4}, {"exclude": ["gone|/1$"]}])
def test_every_page_of_a_partial_crawl_says_so(client, serve, limits):
    site = serve(WIDE)
    crawl(site.url, "whole")
    crawl(site.url, "part", **limits)
    pages = ["", "pages/", "pages/1", "broken", "structure", "structure?list=deepest", "suggestions"]
    others = ["side-by-side?crawl=whole&crawl=part", "change/whole/part", "change/part/whole"]
    for url in [f"crawls/part/{path}" for path in pages] + others:
        shown = text_of(opened(client, f"/console/{url}"))
        assert "The crawl part may have missed pages" in shown, url
        assert not re.search(r"--\w|found no broken|Pages (removed|added): [1-9]|Dead ends[a-z ]*: [1-9]", shown), url
    assert "may have missed" not in text_of(opened(client, "/console/crawls/whole/structure"))
    for url in ("graph.csv", "broken?csv", "structure?csv", "pages/?csv"):
        assert "part-partial" in opened(client, f"/console/crawls/part/{url}")["Content-Disposition"]


@pytest.mark.slow
def test_long_lists_page_and_download(client, serve):
    site = serve(WIDE)
    crawl(site.url, "whole")
    crawl(site.url, "part", max_pages=1)
    for url, rows in {
        "crawls/whole/pages/?q=": 131,
        "crawls/whole/pages/?q=page": 131,
        "crawls/whole/pages/0?": 130,
        "crawls/whole/structure?list=dead_ends": 130,
        "change/whole/part?list=not_reached_after": 130,
    }.items():
        opened(client, f"/console/{url.partition('?')[0]}")
        last = client.get(f"/console/{url}&page=99")
        assert f"101 to {rows} of {rows}" in text_of(last), url
        assert len(LexborHTMLParser(last.text).css("tbody tr")) == rows - 100, url
        assert len(client.get(f"/console/{url}&csv").text.splitlines()) == rows + 1, url
    last = client.get("/console/crawls/whole/broken?page=99")
    assert "126 to 130 of 130" in text_of(last)
    assert len(LexborHTMLParser(last.text).css("tbody tr")) == 5
    assert len(client.get("/console/crawls/whole/broken?csv").text.splitlines()) == 131


@pytest.mark.slow
def test_the_broken_links_are_those_of_the_latest_crawl_of_a_name(client, serve):
    for target in ("/first", "/second"):
        site = serve({"/": page(target)})
        crawl(site.url, "ours")
        assert f"{site.url}{target} " in text_of(client.get("/console/crawls/ours/broken"))
        delete_crawl("ours")


def test_the_sitemaps_unlinked_pages_are_shown(client, serve):
    def sitemap(request):
        entries = "".join(f"<url><loc>{site.url}{path}</loc></url>" for path in ("/", "/orphan"))
        body = f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</urlset>'
        return reply(body=body.encode(), kind="application/xml")(request)

    site = serve({"/": page("/a"), "/a": page(), "/orphan": page(), "/sitemap.xml": sitemap})
    crawl(site.url, "ours")
    assert "1 in the sitemap that no link reaches" in text_of(client.get("/console/crawls/ours/"))
    assert f"{site.url}/orphan" in text_of(client.get("/console/crawls/ours/pages/?list=unlinked"))


@pytest.mark.slow
def test_rendered_pages_and_their_problems_are_shown(client, serve):
    need(find_chromium(), "Chromium")
    script = "alert('<b>Hello'); app.innerHTML = '<a href=/a>A</a>'"
    site = serve({"/": f"<div id=app></div><script>{script}</script>", "/a": page()})
    crawl(site.url, "ours", render="never")
    assert "another choice for “Run scripts in a browser”" in text_of(client.get("/console/crawls/ours/"))
    crawl(site.url, "ours")
    assert "1 rendered in a browser 1 with a problem in the browser" in text_of(client.get("/console/crawls/ours/"))
    problems = "/console/crawls/ours/pages/?list=problems"
    assert "It opened a dialog (<b>Hello)" in text_of(opened(client, problems))
    assert client.get(f"{problems}&csv").text.splitlines()[1] == f"{site.url}/,it opened a dialog (<b>Hello)"


def test_search_finds_a_pasted_address(client, serve):
    site = serve({"/": page("/old", "/Gebühren"), "/old": redirect("/new"), "/new": page(), "/Geb%C3%BChren": page()})
    crawl(site.url, "ours")
    for pasted, path in {
        f" https://{site.host}/new?utm_source=mail#top ": "/new",
        f"{site.host}/old": "/new",
        "/old": "/new",
        f"{site.url}/Gebühren": "/Geb%C3%BChren",
    }.items():
        found = client.get("/console/crawls/ours/pages/", {"q": pasted, "json": 1}).json()["pages"]
        assert [page["url"] for page in found] == [site.url + path]


def test_errors_stand_beside_their_fields_in_the_forms_words(client):
    client.post("/console/new-crawl", CRAWL_FORM)
    wrong = {"url": "ftp://a", "max_pages": 0, "exclude": "(", "domains": "a/b", "contact": "é", "password": "s3cret"}
    response = client.post("/console/new-crawl", CRAWL_FORM | wrong)
    found = faults_by_name(response)
    assert found.keys() == {"url", "name", "max_pages", "exclude", "domains", "contact", "user"}
    assert found["max_pages"].startswith("“Most pages” must be") and "--" not in text_of(response)
    assert 'value="s3cret"' in response.text and 'value="ftp://a"' in response.text


def test_an_address_is_enough_to_start_a_crawl_and_to_go_on_to_a_study(client):
    for address in ("WWW.Town.invalid/bins", "town.invalid", "http://[::1]:81/"):
        started = submit(client, "/console/new-crawl", url=address)
    submit(client, "/console/new-crawl", url="town.invalid", name=" Our  site ")
    assert crawl_names() == ["1-81", "Our-site", "town.invalid", f"town.invalid-{timezone.localdate()}"]
    assert "/console/new-study?crawl=1-81" in started.text and "You need not wait" in started.text


@pytest.mark.parametrize(("typed", "is_unfolded"), [({}, False), ({"depth": "3"}, True), ({"depth": ""}, True)])
def test_a_refused_form_unfolds_the_rare_settings_that_were_touched(client, typed, is_unfolded):
    refused = submit(client, "/console/new-crawl", url="ftp://a", **typed)
    assert bool(LexborHTMLParser(refused.text).css("details[open]")) == is_unfolded


def test_a_crawl_is_run_again_beside_the_earlier_one(client, serve):
    earlier = crawl(serve(WIDE).url, "ours", max_pages=3, exclude=["gone"])
    today = timezone.localdate()
    assert f"{today.day} {today:%b %Y}" in text_of(client.get("/console/crawls/"))
    again = client.post("/console/crawls/ours/control", {"action": "again"}).url
    client.post(f"{again}control", {"action": "again"})
    assert crawl_names() == ["ours", f"ours-{today}", f"ours-{today}-2"]
    with Crawl.named("ours") as old, Crawl.named(f"ours-{today}") as new:
        assert old.summary == earlier.summary and new.spec == old.spec
