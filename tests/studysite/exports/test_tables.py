"""From a crawled site and its participants' events to the export's columns and the report."""

import csv
import json
import re
import secrets
from dataclasses import replace

import pytest
from selectolax.lexbor import LexborHTMLParser

from analysis.dataset import read_export
from analysis.replication import write_export
from analysis.report import build_report
from analysis.results import analyse, searching
from studysite.design.masking import mask_url, secret_digest
from studysite.exports.tables import dataset
from studysite.simulation.world import World
from studysite.studies.lifecycle import load_study
from studysite.studies.models import Event
from studysite.studies.pages import site_pages
from tests.support.console import opened, signed_in
from tests.support.crawls import crawl
from tests.support.sites import page

pytestmark = pytest.mark.slow  # These crawl a site, or draw whole reports.

MEASURES = ["reached", "clicks", "wrong_turns", "lostness", "lostness_shortest"]
TITLES = {"/": "Home", "/news": "News", "/waste": "Waste", "/paid": "Chargeable services", "/bulky": "Bulky items"}
WAY_DOWN = ["/waste", "/paid", "/bulky"]


def council(hierarchy):
    """Every page's menu links to every page. The hierarchy shows in a `breadcrumb`, in the `content`, or not at all."""

    def respond(request):
        if request.path not in TITLES:
            return None
        body = "<nav>" + "".join(f'<a href="{path}">{title}</a>' for path, title in TITLES.items()) + "</nav>"
        line = ["/", *WAY_DOWN]
        if hierarchy == "breadcrumb" and request.path in WAY_DOWN:
            crumbs = "".join(f'<li><a href="{path}">{TITLES[path]}</a>' for path in line[: line.index(request.path)])
            body += f'<nav aria-label="Breadcrumb"><ol>{crumbs}</ol></nav>'
        if hierarchy == "content" and request.path in line[:-1]:
            body += f'<main><a href="{line[line.index(request.path) + 1]}">More</a></main>'
        return page(title=TITLES[request.path], body=body)

    return respond


class Room:
    """A study with one question for each of `answers`, whose participants' views are logged directly."""

    def __init__(self, lab, home, answers, **site):
        self.home = home.rstrip("/")
        questions = [
            {"id": f"q{number}", "text": "Which?", "answers": {"a": {"correct": "right", "pages": [path]}}}
            for number, path in enumerate(answers, 1)
        ]
        self.lab = lab(sites={"a": {"home": home} | site}, questions=questions)

    def take_part(self, *ways, answer="right"):
        person = self.lab.start()
        self.view(person, "/", "start")
        for way in ways:
            for path in way:
                self.view(person, path, "route" if "#" in path else "link")
            self.lab.answer(person, answer)

    def view(self, person, path, kind):
        self.lab.wait(5)
        url = self.home + path
        digest = secret_digest(self.lab.study.digest_key, url)
        key = secrets.token_hex(8)
        Event.objects.create(
            participant=person, key=key, at=self.lab.now.at, kind=kind, url=mask_url(url), digest=digest, tab="1"
        )

    def export(self, folder):
        """The path columns of trials.csv, and the report, which the export must give too."""
        data = dataset(self.lab.study, "real")
        write_export(data, "", folder)
        report = build_report(data)
        assert text_of(build_report(read_export(folder))) == text_of(report)
        with (folder / "trials.csv").open(encoding="utf-8-sig") as file:
            return [[row[name] for name in MEASURES] for row in csv.DictReader(file)], report


def text_of(report):
    return " ".join(LexborHTMLParser(report.html()).css_first("main").text(separator=" ").split())


def rows_of(report, title):
    return next(table.rows for table in report.tables.values() if table.title == title)


def test_the_scores_need_only_the_views_of_those_who_may_have_guessed(lab):
    room = Room(lab, "https://council.example/", ["/bulky"])
    room.take_part(WAY_DOWN)
    room.lab.answer(room.lab.start(), after=1)
    quick = room.lab.start()
    room.view(quick, "/bulky", "link")
    room.lab.answer(quick, after=0)
    whole = dataset(room.lab.study, "real")
    slim = dataset(room.lab.study, "real", only_for_scores=True)
    assert slim.participants["guessed_share"].tolist() == [0, 1, 0]
    assert slim.participants.equals(whole.participants) and slim.blocks.equals(whole.blocks)
    assert len(slim.views) == 1 < len(whole.views)


@pytest.mark.parametrize("hierarchy", ["breadcrumb", "content"])
def test_under_a_mega_menu_only_the_real_mistake_is_a_wrong_turn(lab, serve, tmp_path, hierarchy):
    site = serve(council(hierarchy))
    crawl(site.url, "council")
    room = Room(lab, site.url, ["/bulky", "/news"], crawl="council")
    room.take_part(WAY_DOWN, ["/", "/news"])
    room.take_part(["/news", "/bulky"], ["/news"], answer="wrong")
    measures, report = room.export(tmp_path / "export")
    third = str(1 - 2 / 3)
    assert measures == [
        ["true", "3", "0", "0.0", "0.5"],
        ["true", "2", "0", "0.0", third],
        ["true", "2", "1", third, third],
        ["true", "1", "0", "0.0", "0.0"],
    ]
    assert {what: listed for what, listed in rows_of(report, "What people did: q1") if what.startswith("Drawn")} == {
        "Drawn: on course": "Home → Waste (1); Waste → Chargeable services (1); Chargeable services → Bulky items (1)",
        "Drawn: wrong turn": "Home → News (1)",
        "Drawn: shortest": "Home → Bulky items (0)",
    }
    assert [(row[1], row[5]) for row in rows_of(report, "Pages where people took wrong turns")] == [("Home", "News")]
    assert "Wrong turn" not in [row[0] for row in rows_of(report, "What people did: q2")]
    assert rows_of(report, "Results for q1")[0][:5] == ["2", "50%", "9%", "91%", "100%"]
    assert "partial" not in text_of(report)


def test_routes_are_pages_and_what_the_crawl_cannot_measure_is_left_out(lab, serve, tmp_path):
    site = serve(lambda request: page(body="<div id=root></div>") if request.path == "/" else None)
    crawl(site.url, "app")
    room = Room(lab, site.url, ["/#/waste/bulky"], crawl="app")
    room.take_part(["/#/waste", "/#/waste/bulky"])
    room.take_part(["/#/jobs"], answer="wrong")
    measures, report = room.export(tmp_path / "export")
    assert measures == [["true", "2", "", "", ""], ["false", "1", "", "", ""]]
    assert f"the shortest path are left out: the crawl lacks {room.home}/#/waste/bulky." in text_of(report)
    assert rows_of(report, "Results for q1")[0][4] == "50%"

    # An older export spelt every route as the page that holds it.
    data = dataset(room.lab.study, "real")
    merged = data.plan.questions[0].model_copy(update={"pages": {"a": [f"{room.home}/"]}})
    plan = data.plan.model_copy(update={"questions": [merged]})
    older = replace(data, plan=plan, views=data.views.assign(page=f"{room.home}/", source=f"{room.home}/"))
    assert analyse(older).attempts[MEASURES].isna().all(axis=None)
    assert "export the study again" in text_of(build_report(older))


def test_a_masked_address_reaches_only_its_own_page_with_no_crawl(lab, tmp_path):
    room = Room(lab, "http://a.invalid/", ["/parcel?pin=1001"])
    room.take_part(["/parcel?pin=2002"])
    room.take_part(["/parcel?pin=2002", "/parcel?pin=1001"])
    measures, report = room.export(tmp_path / "export")
    assert measures == [["false", "1", "", "", ""], ["true", "2", "", "", ""]]
    assert "left out: the site has no crawl" in text_of(report)
    exported = "".join(path.read_text() for path in (tmp_path / "export").glob("*.*"))
    assert not any(digest in exported for digest in Event.objects.exclude(digest="").values_list("digest", flat=True))


@pytest.mark.parametrize("limits", [{"max_pages": 4}, {"exclude": ["bulky"]}], ids=["limit", "exclusion"])
def test_whatever_rests_on_a_partial_crawl_says_so(lab, serve, tmp_path, limits):
    site = serve(council("content"))
    crawl(site.url, "council", **limits)
    room = Room(lab, site.url, ["/paid", "/bulky"], crawl="council")
    room.take_part(["/news", "/paid"], ["/bulky"])
    measures, report = room.export(tmp_path / "export")
    assert [row[:3] for row in measures] == [["true", "2", "1"], ["true", "1", ""]]
    sections = LexborHTMLParser(report.html()).css("section")
    warned = {section.css_first("h2").text() for section in sections if re.search("crawl of [aA] ", section.text())}
    assert warned >= {"Questions", "Searching and clicking", "Structure", "Methods"}


@pytest.mark.parametrize("has_box", [True, False])
def test_the_simulation_and_the_report_agree_on_a_sites_search(lab, serve, has_box):
    box = '<form role="search" action="/find"><input type="search" name="q"></form>' if has_box else ""
    site = serve(lambda request: page(body=box) if request.path == "/" else None)
    crawl(site.url, "plain")
    room = lab(questions=1)
    source = json.loads(room.study.source) | {"sites": {"a": {"home": site.url, "crawl": "plain"}}}
    room.study = load_study(json.dumps(source))[0]
    room.answer(room.start())
    design = room.study.design
    with site_pages(design.sites["a"]) as pages:
        assert World(design, {"a": pages.crawl}).has_search("a") == has_box
    assert searching.use_by_person(analyse(dataset(room.study, "real"))).empty != has_box


def test_the_report_leads_back_to_the_console_and_its_download_does_not(lab):
    Room(lab, "http://a.invalid/", ["/fee"]).take_part(["/fee"])
    client = signed_in()
    url = "/console/studies/study/results/real.html"
    link = LexborHTMLParser(opened(client, url).text).css_first("nav a.back")
    assert client.get(link.attributes["href"]).status_code == 200
    assert b"/console/" not in b"".join(opened(client, f"{url}?save").streaming_content)
