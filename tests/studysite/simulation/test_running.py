import re

import pytest
from django.urls import reverse

from analysis.paths import goal
from analysis.report import build_report
from analysis.results import added_links, analyse
from analysis.results.findings import follow_up_split
from analysis.results.suggested_links import on_unaltered_site
from studysite.design.editing import Editor
from studysite.exports.follow_up import METHODS, follow_up
from studysite.exports.tables import dataset
from studysite.simulation.running import simulate
from studysite.studies.lifecycle import load_study
from studysite.studies.regrading import regrade
from tests.support.console import opened, run_queued_jobs, signed_in
from tests.support.crawls import crawl
from tests.support.sites import page
from tests.support.studies import study_source

pytestmark = pytest.mark.slow

TOPICS = ["passport", "parking", "fishing", "library"]


@pytest.fixture
def study(serve, db):
    """Each answer is one click from home on the flat site, and four on the deep one."""

    def site(steps):
        def respond(request):
            topic, _, step = request.path[1:].partition("/")
            onward = {topic: int(step) + 1} if step else dict.fromkeys(TOPICS, 1)
            links = "".join(f"<a href=/{name}/{to}>{name} fees</a>" for name, to in onward.items() if to <= steps)
            return (
                page(title=f"{topic} fees, part {step}", body=f"<a href=/>Home</a>{links}")
                if topic != "robots.txt"
                else None
            )

        return serve(respond)

    sites = {"flat": site(1), "deep": site(4)}
    for name, served in sites.items():
        crawl(served.url, name)
        served.go_down()
    asked = [
        {
            "id": topic,
            "text": f"What is the {topic} fee?",
            "answers": {
                name: {"correct": "1", "pages": f"/{topic}/{step}"} for name, step in (("flat", 1), ("deep", 4))
            },
        }
        for topic in TOPICS
    ]
    return load_study(
        study_source({name: {"home": served.url, "crawl": name} for name, served in sites.items()}, questions=asked)
    )[0]


def rates(study):
    return dataset(study, "simulated").participants


def test_differences_come_from_the_sites_and_a_seed_repeats_them(study, monkeypatch):
    simulate(study, 24, seed=1)
    first, searches = rates(study), []
    means = first.groupby("site")["success_rate"].mean()
    assert means["flat"] > 1.2 * means["deep"] and first["participant"].str.startswith("SIM").all()
    assert simulate(study, 24, seed=1) == 24 and rates(study)["success_rate"].tolist() == pytest.approx(
        first["success_rate"].tolist()
    )
    search = goal.clicks_to
    monkeypatch.setattr(goal, "clicks_to", lambda *given: searches.append(1) or search(*given))
    build_report(dataset(study, "simulated"))
    assert len(searches) == 2 * len(TOPICS)


@pytest.mark.parametrize("method", METHODS)
def test_a_follow_up_tries_what_was_learnt_from_other_questions(study, method):
    simulate(study, 24)
    made, plan, _ = follow_up(study, "simulated", "next", "deep", method)
    design, add = made.design, made.design.treatments["suggested"].add
    scored = {question.id for question in design.questions if question.scored}
    assert design.cells == [("deep", "as-is"), ("deep", "suggested")] and plan.total == 2 * plan.per_cell
    assert scored == set(TOPICS) - set(add.learnt_from) and len(scored) == (4 if method == "structure" else 2)
    held_out = dataset(study, "simulated").trials.merge(rates(study).query("site == 'deep'")[["participant"]])
    held_out = held_out[held_out["question"].isin(scored)].eval("right = outcome == 'correct'").groupby("participant")
    own = held_out["right"].sum() / held_out["seconds"].sum()
    assert plan.effect == round(own.mean() / 4 / own.std(), 2)
    simulate(made, 12)
    data = dataset(made, "simulated")
    results = analyse(data)
    (clicked,) = added_links.click_through(results).itertuples()
    assert (clicked.cell, clicked.n) == ("deep:suggested", 6) and clicked.mean > 0
    if method == "paths":  # Not from one question's answer to the next one's.
        assert not any(link.source.endswith("/4") for link in add.links)
    if not add.recommender:
        topic = add.links[0].target.split("/")[3]
        shortest = {
            arm: results.goals.of("deep", topic, arm).distance(data.plan.sites["deep"].home)
            for arm in design.treatments
        }
        assert shortest["suggested"] < shortest["as-is"] == 4
    assert "Click-through" in build_report(data).html()


def test_a_follow_up_inherits_neither_the_changes_nor_the_aims_of_an_earlier_one(study):
    editor = Editor(study.source)
    rename = {"site": "deep", "target": "/parking/1", "text": "parking fee list"}
    editor.put(("treatments", "changed"), {"browse": "site", "search": "false", "change": {"rename": [rename]}})
    editor.put(("made_for",), TOPICS)
    study = load_study(editor.source).study
    simulate(study, 16)
    made = follow_up(study, "simulated", "next", "deep").study
    assert made.design.treatments["as-is"] == study.design.treatments["site"]
    scored = [question.id for question in made.design.questions if question.scored]
    assert follow_up_split(dataset(made, "simulated").plan).held_out == scored


def test_a_recommender_learns_nothing_from_a_treatment_that_alters_the_site(study):
    editor = Editor(study.source)
    link = {"site": "deep", "target": "/parking/4", "text": "fees"}
    editor.put(("treatments", "added"), {"browse": "site", "add": {"links": [link]}})
    study = load_study(editor.source).study
    simulate(study, 24)
    learnt = follow_up(study, "simulated", "all", "deep", "POP").study.design.treatments["suggested"]
    study.participants.filter(blocks__treatment="added").delete()
    assert follow_up(study, "simulated", "few", "deep", "POP").study.design.treatments["suggested"] == learnt


def test_a_treatment_that_changes_one_site_is_the_other_site_as_it_is(study):
    editor = Editor(study.source)
    rename = {"site": "flat", "target": "/parking/1", "text": "parking fee list"}
    editor.put(("treatments", "as-is"), {"browse": "site", "search": "false", "change": {"rename": [rename]}})
    study = load_study(editor.source).study
    simulate(study, 16)
    results = analyse(dataset(study, "simulated"))
    assert set(on_unaltered_site(results, "flat")["treatment"]) == {"site"}
    assert set(on_unaltered_site(results, "deep")["treatment"]) == {"site", "as-is"}
    made = follow_up(study, "simulated", "next", "deep", treatment="as-is").study
    assert not any(arm.change.rename or arm.search for arm in made.design.treatments.values())
    made = follow_up(study, "simulated", "other", "deep", treatment="site").study
    assert made.design.treatments["as-is"] == study.design.treatments["site"]


def test_the_console_simulates_and_one_action_makes_the_follow_up(study):
    client, url = signed_in(), "/console/studies/study/suggestions/simulated"
    assert "Simulating" in client.post("/console/studies/study/simulate", {"participants": 24}, follow=True).text
    run_queued_jobs()
    assert "24 simulated participants" in client.get("/console/studies/study/").text
    assert "It would have saved" in opened(client, url).text
    made = client.post(url, {"name": "next", "site": "deep", "method": "paths"}, follow=True)
    assert "Made the follow-up study" in made.text and "people in all" in made.text
    needed = re.search(r"it needs ([\d,]+) people", made.text)[1]
    assert f"<b>{needed}</b> people in all" in client.get(reverse("console:power", args=["next"])).text


@pytest.mark.parametrize("method", ["paths", "II"])
def test_what_is_learnt_never_depends_on_the_answer_key(study, method):
    simulate(study, 24)
    before = follow_up(study, "simulated", "before", "deep", method).study.design.treatments["suggested"]
    editor = Editor(study.source)
    for index in range(len(TOPICS)):
        editor.put(("questions", index, "answers", "deep"), {"correct": "2", "pages": "/"})
    regrade(study, editor.source, "rita")
    study.refresh_from_db()
    assert follow_up(study, "simulated", "after", "deep", method).study.design.treatments["suggested"] == before


def test_a_within_design_runs_with_practice_start_pages_limits_and_checks(study):
    editor = Editor(study.source)
    check = {
        "id": "check",
        "text": "Choose both.",
        "choices": ["a", "b", "c"],
        "multiple": "true",
        "expect": ["a", "b"],
    }
    questionnaire = [{"use": "sus"}, {"use": "seq"}, check]
    editor.put((), {"within": ["site"], "start": "home", "questionnaire": questionnaire})
    editor.put(("exclude", "failed_checks"), "1")
    editor.put(("questions", 0), {"time_limit": "35s"})
    editor.put(("questions", 1, "answers", "deep", "start"), "/parking/3")
    study = load_study(editor.source).study
    simulate(study, 32, seed=1)
    data = dataset(study, "simulated")
    assert data.blocks.groupby(["block", "site", "question_set"]).size().tolist() == [8] * 8
    assert set(data.participants["status"]) == {"finished"}
    assert data.blocks["sus"].notna().all() and data.trials["ease"].notna().all()
    assert 0 < data.participants["failed_checks"].sum() < 8
    rates = data.blocks.groupby(["site", "block"])["success_rate"].mean()
    assert rates["deep", 1] < rates["flat", 1] < rates["flat", 2]
    limited = data.trials[data.trials["question"] == "passport"]
    assert limited["seconds"].max() == 35 and {"timed_out", "correct"} <= set(limited["outcome"])
    firsts = data.views.groupby("trial").first()
    assert len(firsts) == len(data.trials) and set(firsts["how"]) == {"start"}
    assert firsts["url"].str.endswith("/parking/3").sum() == 16
    assert data.plan.questions[1].starts == {"flat": "home", "deep": "/parking/3"}
    assert "Simulated" in build_report(data).html()
    following = follow_up(study, "simulated", "next", "deep").study.design
    assert (following.within, following.time_limit) == ((), 2 * study.design.time_limit)


def test_simulated_participants_read_a_renamed_link_and_log_its_text(study):
    editor = Editor(study.source)
    rename = {"site": "flat", "target": "/parking/1", "text": "parking fee list"}
    editor.put(("treatments", "site", "change"), {"rename": [rename]})
    study = load_study(editor.source).study
    simulate(study, 4, seed=1)
    views = dataset(study, "simulated").views
    clicked = views[views["page"].str.endswith("/parking/1") & (views["how"] == "link")]
    assert set(clicked["link_text"]) == {"parking fee list", "parking fees"}
    assert set(clicked["link_region"]) == {"content"}
