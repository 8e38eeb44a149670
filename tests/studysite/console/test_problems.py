"""From a real site with a planted problem to the report's screenshot, a participant's steps and the follow-up."""

import json
from argparse import Namespace
from io import BytesIO
from zipfile import ZipFile

import pytest
from django.urls import reverse
from selectolax.lexbor import LexborHTMLParser

from analysis.dataset import read_export
from analysis.problems import Cure
from analysis.replication import write_export
from analysis.report import build_report
from analysis.results import analyse
from analysis.screenshots import PageKey, Screenshot
from crawler.errors import UserError
from crawler.web.browser.programs import find_chromium
from studysite.commands import export
from studysite.exports.cures import Proposal, try_cures
from studysite.exports.tables import dataset
from studysite.jobs import illustrating
from studysite.jobs.illustrating import illustrate
from studysite.jobs.screenshots import stored_screenshots, take_screenshots
from studysite.simulation.running import simulate
from studysite.studies import progress
from studysite.studies.lifecycle import find_study, load_study
from studysite.studies.models import Event
from studysite.studies.site_passwords import closed_sites, forget_password, keep_password
from tests.support.console import opened, text_of, texts
from tests.support.crawls import crawl
from tests.support.needs import need
from tests.support.sites import behind_password, page, redirect
from tests.support.studies import study_source

pytestmark = pytest.mark.slow

STUDY = "/console/studies/study/"
LINKS = {
    "/": {"/paid": "Chargeable services", "/furniture": "Furniture", "/roads": "Roads"},
    "/paid": {"/bulky": "Bulky items"},
    "/roads": {"/kerbs": "Dropped kerbs"},
}
TITLES = {"/": "Lowmoor"} | {path: text for links in LINKS.values() for path, text in links.items()}
QUESTIONS = {"sofa": ("Have old furniture taken away.", "/bulky"), "kerb": ("Find dropped kerbs.", "/kerbs")}


def html(path):
    links = "".join(f"<p><a href={target}>{text}</a>" for target, text in LINKS.get(path, {"/": "Home"}).items())
    return page(title=TITLES[path], body=links)


def walk(room, person, site, paths):
    """Log the views of one question, and answer it rightly."""
    seen = []
    for path in paths:
        room.wait(5)
        how = "back" if path in seen else "link"
        Event.objects.create(
            participant=person,
            key=f"{room.now.at}",
            at=room.now.at,
            kind=how,
            url=site.url + path,
            referrer=site.url + seen[-1] if seen else "",
            title=TITLES[path],
            link_text=TITLES[path] if seen and how == "link" else "",
        )
        seen.append(path)
    room.answer(person)


@pytest.fixture
def site(serve):
    return serve({path: html(path) for path in TITLES})


@pytest.fixture
def room(lab, site):
    """Four people, of whom three first look for the sofa under Furniture."""
    crawl(site.url, "lowmoor")
    questions = [
        {"id": name, "text": text, "answers": {"now": {"correct": "right", "pages": [answer]}}}
        for name, (text, answer) in QUESTIONS.items()
    ]
    room = lab(sites={"now": {"home": f"{site.url}/", "crawl": "lowmoor"}}, questions=questions)
    for number in range(4):
        person = room.start()
        detour = ["/furniture", "/"] if number < 3 else []
        walk(room, person, site, ["/", *detour, "/paid", "/bulky"])
        walk(room, person, site, ["/", "/roads", "/kerbs"])
    return room


def test_a_screenshot_is_taken_once_and_outlives_the_site(room, site, client, monkeypatch, tmp_path):
    need(find_chromium(), "Chromium")
    monkeypatch.setenv("NAVLAB_SCREENSHOTS", "on")
    card = LexborHTMLParser(opened(client, f"{STUDY}results/real.brief").getvalue()).css_first(".problem")
    assert "3 of 4 people on the home page chose “Furniture” over the right link, “Chargeable services”" in card.text()
    assert "“Furniture” repeats the question’s word “furniture”" in card.text()
    assert [tag.text() for tag in card.css("svg text")] == ["✓ 1", "✗ 3"]
    right, rival = (int(frame.attributes["y"]) for frame in card.css("svg rect[fill=none]"))
    assert right < rival

    steps = reverse("console:steps", args=["study", room.study.participants.earliest("pk").pk])
    first = opened(client, steps)
    assert texts(first, "#then") == ["They clicked “Furniture”."]
    assert texts(first, ".screenshot text") == ["clicked"]

    site.go_down()
    assert texts(client.get(f"{steps}?step=3"), "#then") == ["They clicked “Chargeable services”."]
    results = analyse(dataset(room.study, "real"))
    illustrate(room.study, results, is_for_export=True)
    write_export(results.data, "", tmp_path / "export")
    again = build_report(read_export(tmp_path / "export"), brief=True).html()
    assert LexborHTMLParser(again).css_first(".problem svg").html == card.css_first("svg").html


def test_a_screenshot_shows_what_participants_were_served_or_nothing(db, serve, monkeypatch):
    need(find_chromium(), "Chromium")
    monkeypatch.setenv("NAVLAB_SCREENSHOTS", "on")
    archived = serve(behind_password("rita:secret", {path: html(path) for path in TITLES}))
    crawl(archived.url, "lowmoor", credentials="rita:secret", snapshot=True)
    archived.pages = {"/": page("/redesigned")}
    built = page(body="<script>document.body.innerHTML = '<a href=/paid>Built by a script</a>'</script>")
    live = serve(behind_password("rita:secret", {"/": built, "/paid": redirect("/sign-in"), "/sign-in": page()}))
    sites = {"frozen": {"home": f"{archived.url}/", "crawl": "lowmoor", "frozen": True}, "live": {"home": live.url}}
    rename = {"site": "live", "target": "/paid", "text": "Large items"}
    design = json.loads(study_source(sites))
    design["treatments"]["changed"] = {"browse": "site", "change": {"rename": [rename]}}
    study, _ = load_study(json.dumps(design))
    keep_password(study, "live", "rita:secret", "rita")
    expected = {
        PageKey("frozen", "", f"{archived.url}/"): list(LINKS["/"].values()),
        PageKey("live", "", f"{live.url}/"): ["Built by a script"],
        PageKey("live", "changed", f"{live.url}/"): ["Large items"],
    }
    keys = [*expected, PageKey("live", "", f"{live.url}/paid"), PageKey("live", "", f"{live.url}/gone")]
    take_screenshots(study, "real", keys)
    taken = stored_screenshots(study, "real", keys)
    assert {key: [link.text for link in shot.links] for key, shot in taken.items()} == expected
    assert closed_sites(study) == {"frozen", "live"}


def test_an_export_has_no_screenshot_of_a_site_whose_password_was_removed(room, monkeypatch):
    shot = Screenshot(b"", [], room.now.at.date())
    monkeypatch.setattr(illustrating, "stored_screenshots", lambda study, cohort, keys: dict.fromkeys(keys, shot))
    keep_password(room.study, "now", "rita:secret", "rita")
    forget_password(room.study, "now", "rita")
    results = analyse(dataset(room.study, "real"))
    illustrate(room.study, results, is_for_export=True)
    assert not results.data.screenshots
    illustrate(room.study, results)
    assert list(results.data.screenshots.values()) == [shot]


def test_an_export_shows_no_page_of_an_intranet_unless_it_is_asked_to(room, client, monkeypatch, tmp_path, capsys):
    shot = Screenshot(b"a page", [], room.now.at.date())
    monkeypatch.setattr(illustrating, "stored_screenshots", lambda study, cohort, keys: dict.fromkeys(keys, shot))
    names = ZipFile(BytesIO(opened(client, f"{STUDY}results/real.zip").getvalue())).namelist()
    assert "study-real/trials.csv" in names and not [name for name in names if "screenshots" in name]

    options = {"study": "study", "cohort": None, "output": tmp_path / "export", "snapshots": False}
    export.run(Namespace(screenshots=True, **options))
    assert (tmp_path / "export/screenshots/1.jpg").read_bytes() == b"a page"
    assert "Anyone who has this export can see pages of now" in capsys.readouterr().err
    export.run(Namespace(screenshots=False, **options))
    assert not list(tmp_path.glob("export/screenshots/*"))


def test_with_no_screenshot_the_report_and_the_steps_still_stand(room, client):
    card = LexborHTMLParser(opened(client, f"{STUDY}results/real.brief").getvalue()).css_first(".problem")
    assert [" ".join(link.text().split()) for link in card.css("li")] == ["✓ 1 Chargeable services", "✗ 3 Furniture"]
    steps = reverse("console:steps", args=["study", room.study.participants.earliest("pk").pk])
    assert "There is no screenshot" in text_of(client.get(f"{steps}?question=2"))
    assert "The question ended here" in text_of(client.get(f"{steps}?step=999"))


def test_the_scorecard_counts_someone_who_is_still_at_work(room, client):
    room.answer(room.start(), "wrong")
    shown = client.get(f"{STUDY}scorecard/real")
    assert texts(shown, ".scorecard thead th") == ["Question", "Lowmoor"]
    assert texts(shown, ".scorecard td b") == ["4 of 5", "4 of 4"]


def test_the_scorecard_counts_no_miss_for_someone_who_had_left(room, client):
    room.start()
    progress.settle_overdue(room.now.plus(3600))
    assert texts(client.get(f"{STUDY}scorecard/real"), ".scorecard td b") == ["4 of 4", "4 of 4"]


def test_one_action_turns_a_problem_into_a_follow_up(room, site, client):
    url = f"{STUDY}problems/real"
    key = LexborHTMLParser(opened(client, url).text).css_first("[name=chosen]").attributes["value"]
    assert "Choose at least one" in text_of(client.post(url, {"name": "next"}))
    assert "its new words" in text_of(client.post(url, {"name": "next", "chosen": key, key: "Chargeable services"}))
    assert client.post(url, {"name": "next", "chosen": key, key: "Large items"}).status_code == 302
    design = find_study("next").design
    (rename,) = design.treatments["changed"].change.rename
    assert (rename.target, rename.was, rename.text) == (f"{site.url}/paid", "Chargeable services", "Large items")
    assert [question.scored for question in design.questions] == [True, False]
    assert design.made_for == ("sofa",)
    assert design.within == ()


def test_a_follow_up_is_within_people_unless_they_would_learn_the_change(room, site):
    sofa = Proposal("now", "sofa", Cure(f"{site.url}/furniture", f"{site.url}/bulky", "Bulky items"))
    kerb = Proposal("now", "kerb", Cure(f"{site.url}/", f"{site.url}/roads", "Roads and kerbs", "Roads"))
    study = try_cures(room.study, dataset(room.study, "real"), "both", [sofa, kerb]).study
    assert study.design.within == ("treatment",)
    assert study.design.time_limit == room.study.design.time_limit / 2
    simulate(study, 8)
    assert "No question was held out" in build_report(dataset(study, "simulated"), brief=True).markdown()
    shared = try_cures(room.study, dataset(room.study, "real"), "shared", [kerb._replace(question="sofa"), kerb])
    assert shared.study.design.within == ()
    assert "share a changed link" in shared.advice
    with pytest.raises(UserError, match="only one"):
        try_cures(room.study, dataset(room.study, "real"), "mixed", [sofa, kerb._replace(site="other")])


def test_a_follow_up_on_a_tree_adds_the_changed_tree_with_its_keys(db):
    answers = {"sofa": "Paid > Bulky", "kerb": "Roads > Kerbs"}
    questions = [{"id": name, "text": "?", "answers": {"now": {"pages": [path]}}} for name, path in answers.items()]
    tree = {"tree": "Paid\n  Bulky\nRoads\n  Kerbs\nBins\n  Days\n"}
    study, _ = load_study(
        json.dumps({"name": "study", "time_limit": "5m", "sites": {"now": tree}, "questions": questions})
    )
    cures = {"sofa": Cure("Bins", "Paid > Bulky", "Bulky"), "kerb": Cure("(top)", "Roads", "Streets", "Roads")}
    design = try_cures(
        study, dataset(study, "real"), "next", [Proposal("now", *pair) for pair in cures.items()]
    ).study.design
    assert design.within == ("site",)
    assert design.tasks["changed"]["sofa"].pages == ("Paid > Bulky", "Bins > Bulky")
    assert design.tasks["changed"]["kerb"].pages == ("Streets > Kerbs",)
