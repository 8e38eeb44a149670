from datetime import timedelta

import pytest
from django.utils import timezone

from analysis.report.sections import methods, sites
from analysis.results import analyse
from crawler.web.browser.programs import find_chromium
from studysite.exports.tables import dataset
from studysite.jobs.kinds import Watch
from studysite.jobs.queue import find_job
from studysite.jobs.upkeep import check_new_sessions, watch_live_sites
from studysite.preflight.rechecking import check_live_sites
from studysite.studies.clock import Moment
from studysite.studies.links import LinkWish, close_link, make_link
from tests.support.console import run_queued_jobs, signed_in, text_of
from tests.support.crawls import crawl
from tests.support.needs import need
from tests.support.real_sites import real_site
from tests.support.sites import page, reply

pytestmark = pytest.mark.slow


def town(label="Bins"):
    menu = f"<nav><a href=/bins/>{label}</a><a href=/jobs>Jobs</a></nav>"
    return {
        "/": page(body=menu),
        "/bins/": page("/bins/bulky/", body=menu),
        "/bins/bulky/": page("/bins/bulky/sofas", body=menu),
        "/bins/bulky/sofas": page(),
        "/jobs": page(body=menu),
    }


@pytest.fixture
def site(serve):
    site = serve(town())
    crawl(site.url, "a")
    return site


@pytest.fixture
def room(lab, site):
    asked = [{"id": "q", "text": "?", "answers": {"a": {"correct": "right", "pages": "/bins/bulky/sofas"}}}]
    return lab(sites={"a": {"home": site.url, "crawl": "a"}}, questions=asked)


def hold_session(room, name):
    room.now = Moment(timezone.now(), 1000.0)
    people = [room.start(session=name) for _ in range(2)]
    check_new_sessions()
    run_queued_jobs()
    room.now = Moment(timezone.now(), 1001.0)
    for person in people:
        room.answer(person, after=0)
    return f"/console/studies/study/sessions/{people[0].session_id}/"


def check_later(minutes):
    watch_live_sites(timezone.now() + timedelta(minutes=minutes))
    run_queued_jobs()


def test_a_renamed_menu_item_is_reported_once_with_who_came_before_and_after(room, site):
    hold_session(room, "monday")
    check_later(11)
    site.pages = town("Waste")
    monitor = hold_session(room, "tuesday")
    hold_session(room, "wednesday")
    assert "/jobs" not in site.paths[5:]

    # On its own page, that link leads nowhere else.
    change = f"On {site.url}/ and 1 other page, the menu link “Bins” to {site.url}/bins/ now reads “Waste”."
    who = "Before this was found: 2 participants (P001–P002). After: 4 participants (P003–P006)."
    assert f"{change} {who}" in text_of(signed_in().get(monitor))
    for_proctor = text_of(signed_in("proctor").get(monitor))
    assert who in for_proctor and "Waste" not in for_proctor

    results = analyse(dataset(room.study, "real"))
    points, people = sites.section(results).blocks
    assert (points.points, people.text) == ([change], who)
    assert "The live site a changed while the study ran." in methods.paragraph(results)


def test_a_failing_page_is_no_change_but_one_that_is_gone_is(room, site):
    hold_session(room, "monday")
    site.pages["/bins/"] = reply(503)
    assert "could not be checked: HTTP 503" in text_of(signed_in().get(hold_session(room, "tuesday")))
    assert not room.study.link_changes.exists()
    del site.pages["/bins/"]
    hold_session(room, "wednesday")
    (change,) = dataset(room.study, "real").plan.site_changes
    assert change.description == f"On {site.url}/bins/, the page is gone."
    assert change.before == change.since_last_check == ["P001", "P002", "P003", "P004"]


def test_the_sites_are_checked_daily_for_as_long_as_a_link_is_open(room, site):
    link = make_link(room.study, LinkWish("open"))
    check_later(60)
    assert find_job(Watch("study")) is None
    check_later(25 * 60)
    check_later(23 * 60)
    assert find_job(Watch("study")).attempt == 1

    site.pages = town("Waste")
    check_later(25 * 60)
    assert "now reads “Waste”" in text_of(
        signed_in().get(f"/console/studies/study/sessions/{link.session_id}/", follow=True)
    )
    close_link(link, is_closed=True)
    check_later(50 * 60)
    assert find_job(Watch("study")).attempt == 2


def test_a_menu_that_only_a_script_opens_is_watched(lab):
    need(find_chromium(), "Chromium")
    with real_site("react-router") as site:
        crawl(site.url, "a")
        asked = [{"id": "q", "text": "?", "answers": {"a": {"correct": "27", "pages": site.address("jobs")}}}]
        study = lab(sites={"a": {"home": site.url, "crawl": "a"}}, questions=asked).study
        assert check_live_sites(study, "monday") == []
        respond = site.pages

        def renamed(request):
            response = respond(request)
            if hasattr(response, "body"):
                response.body = response.body.replace(b'"Jobs"', b'"Careers"')
            return response

        site.pages = renamed
        check_live_sites(study, "tuesday")
    (change,) = study.link_changes.all()
    assert f"“Jobs” to {site.address('jobs')} now reads “Careers”" in change.description
