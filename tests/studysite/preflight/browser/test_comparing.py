import asyncio

import pytest

from analysis.progress import no_progress
from crawler.web.browser.programs import NoBrowser, find_chromium
from studysite.preflight.browser import comparing
from studysite.preflight.browser.comparing import compare_pages
from studysite.preflight.browser.looking import look
from studysite.preflight.rules import plain_rules
from tests.support.needs import need
from tests.support.sites import page

pytestmark = [pytest.mark.slow, pytest.mark.django_db(transaction=True)]


@pytest.fixture
def compare(lab, serve):
    """Serves the pages that `pages_at` gives for the site's address, and compares those at `paths`."""
    need(find_chromium(), "Chromium")

    def compare(pages_at, *paths):
        site = serve({})
        site.pages = pages_at(site.url)
        study = lab(sites={"a": site.url}).study
        urls = [site.url + path for path in paths]
        return asyncio.run(compare_pages(study, plain_rules(study, "a"), urls, 0, no_progress))

    return compare


def test_a_sandboxed_frame_at_an_absolute_address_is_the_same_through_the_gateway(compare):
    def pages_at(url):
        return {
            "/": page(body=f"<iframe sandbox=allow-scripts src={url}/map></iframe>"),
            "/map": page(body="<body style='background: green'>"),
        }

    (home,) = compare(pages_at, "/")
    assert (home.direct.problem, home.through.problem) == ("", "")
    assert home.differences == []


def test_a_browser_that_dies_before_the_last_page_gives_no_comparisons(compare, monkeypatch):
    async def look_or_die(way, url):
        if url.endswith("/fee") and hasattr(way, "guest"):
            await way.context.browser.close()
        return await look(way, url)

    monkeypatch.setattr(comparing, "look", look_or_die)
    with pytest.raises(NoBrowser, match="stopped working"):
        compare(lambda url: {"/fee": page()}, "/fee")


def test_a_step_that_hangs_is_given_up(monkeypatch):
    monkeypatch.setattr(comparing, "_compare_all", lambda *_: asyncio.Event().wait())
    monkeypatch.setattr(comparing, "_SPARE_SECONDS", 0)
    with pytest.raises(NoBrowser, match="stopped working"):
        asyncio.run(compare_pages(None, None, [], 0, no_progress))
