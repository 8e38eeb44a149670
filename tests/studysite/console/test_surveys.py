import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone
from selectolax.lexbor import LexborHTMLParser

from crawler.folders import crawl_names
from studysite.crawls.models import Survey
from studysite.jobs.models import Job
from studysite.jobs.survey_names import crawls_of
from tests.support.console import CRAWL_FORM, LIMITS_FORM, faults_by_name, queued_spec, signed_in
from tests.support.sites import page, reply


@pytest.fixture
def client(db):
    return signed_in()


def test_a_survey_takes_a_file_and_typed_sites_and_keeps_both_when_refused(client):
    file = SimpleUploadedFile("ours.csv", b"Council,Website,Region\nAsh,a.invalid,East\n")
    form = LIMITS_FORM | {"name": "ours", "sites": "b.invalid, c.invalid"}
    refused = client.post("/console/surveys/", form | {"file": file, "depth": -1})
    assert faults_by_name(refused).keys() == {"depth"} and "b.invalid, c.invalid" in refused.text
    kept = LexborHTMLParser(refused.text).css_first("[name=kept][checked]").attributes["value"]
    client.post("/console/surveys/", form | {"kept": kept})
    crawls = crawls_of(Survey.objects.get())
    assert [site.name for site in crawls.values()] == ["Ash", "b.invalid", "c.invalid"]
    assert '<h1 class="text">Ash</h1>' in client.get(f"/console/crawls/{next(iter(crawls))}/").text
    client.post(f"/console/crawls/{next(iter(crawls))}/control", {"action": "again"})
    assert f">Ash ({timezone.localdate()})</a>" in client.get("/console/crawls/").text
    assert ">Ash</a>" in client.get("/console/crawls/").text


def test_resuming_a_survey_keeps_the_limits_set_on_one_crawl(client):
    form = LIMITS_FORM | {"name": "ours", "sites": "a.invalid\nb.invalid"}
    client.post("/console/surveys/", form)
    own, other = crawls_of(Survey.objects.get())
    client.post("/console/surveys/ours/", {"action": "stop"})
    own_limits = {"max_pages": 7, "exclude": "print", "domains": "c.invalid"}
    client.post(f"/console/crawls/{own}/limits", CRAWL_FORM | own_limits)
    expected = queued_spec(own)
    assert (expected["max_pages"], expected["exclude"]) == (7, ["print"])
    client.post("/console/surveys/ours/", {"action": "stop"})
    client.post("/console/surveys/ours/", {"action": "resume"})
    assert queued_spec(own) == expected and Job.objects.filter(state="queued").count() == 2
    client.post("/console/surveys/ours/", {"action": "stop"})
    client.post("/console/surveys/", form | {"max_pages": 50, "depth": 3})
    assert queued_spec(own) == expected | {"depth": 3} and queued_spec(other)["max_pages"] == 50


def test_reusing_a_surveys_name_asks_first_and_strands_nothing(client):
    def send(sites, **more):
        response = client.post("/console/surveys/", LIMITS_FORM | {"name": "ours", "sites": sites} | more)
        client.post("/console/surveys/ours/", {"action": "stop"})
        crawls = crawls_of(Survey.objects.get())
        assert sorted(crawls) == crawl_names()
        return response, [site.name for site in crawls.values()]

    send("a.invalid")
    response, names = send("b.invalid")
    assert "lacks a.invalid, and adds b.invalid" in faults_by_name(response)["name"] and names == ["a.invalid"]
    assert send("b.invalid", existing="add")[1] == ["a.invalid", "b.invalid"]
    assert send("b.invalid", existing="replace")[1] == ["b.invalid"]


def test_the_command_asks_before_it_drops_sites_and_ranks_no_closed_site(serve, navlab, tmp_path):
    robots = reply(body=b"User-agent: *\nDisallow: /in", kind="text/plain")
    closed = serve({"/": page("/a", "/in"), "/a": page("/"), "/robots.txt": robots})
    fine = serve({"/": page("/a"), "/a": page("/b"), "/b": page("/")})
    command = ("survey", "sites.txt", "--name", "all", "--delay", 0)
    (tmp_path / "sites.txt").write_text(f"{closed.url} Closed")
    navlab(*command)
    (tmp_path / "sites.txt").write_text(f"{fine.url} Fine")
    assert "lacks Closed" in navlab.refusal(*command)
    league = navlab.json(*command, "--add")["sites"]
    assert {site["site"]: site.get("rank") for site in league} == {"Fine": 1, "Closed": None}
