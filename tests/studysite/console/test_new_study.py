import pytest
from selectolax.lexbor import LexborHTMLParser

from studysite.design.loading import Document
from studysite.design.starters import STARTERS
from studysite.studies.drafts import problems_in
from studysite.studies.lifecycle import find_study
from studysite.studies.models import Study
from tests.support.forms import submit


@pytest.mark.slow
def test_a_new_installation_asks_what_to_learn_and_leads_to_every_template(client):
    home = client.get("/console/")
    assert "What do you want to learn?" in home.text
    chosen = []
    for link in LexborHTMLParser(home.text).css("section a[href*=new-study]"):
        form = LexborHTMLParser(client.get(link.attributes["href"]).text)
        chosen += [choice.attributes["value"] for choice in form.css("[name=start][checked]")]
    assert chosen == list(STARTERS)


def test_the_first_steps_stay_until_someone_real_has_taken_part(lab, client):
    room = lab()
    room.enrol(cohort="simulated")
    assert "What do you want to learn?" in client.get("/console/").text
    room.enrol(session="tuesday")
    assert "What do you want to learn?" not in client.get("/console/").text


@pytest.mark.slow
@pytest.mark.parametrize("kind", [kind for kind in STARTERS if kind not in ("tree-test", "card-sort")])
def test_a_template_lacks_only_its_sites_and_answers(client, kind):
    client.post("/console/new-study", {"name": "mine", "start": kind})
    base = "/console/studies/mine/design/"
    study = Study.objects.get()
    sites, questions = (Document(study.source).data[part] for part in ("sites", "questions"))
    assert {problem.message for problem in problems_in(study.source)} == {
        "expected the key `home`, or a `tree`",
        "expected the key `answers`",
    }
    for place, name in enumerate(sites):
        submit(client, f"{base}sites/{place}", home=f"{name}.invalid", search="on")
    for place in range(len(questions)):
        answers = {
            f"answers-{site}-{part}": value for site in sites for part, value in (("correct", "No"), ("pages", "/a"))
        }
        submit(client, f"{base}questions/{place}", **answers)
    assert len(find_study("mine").design.cells) == {"thesis": 9, "ab": 2, "before-and-after": 2, "benchmark": 1}[kind]


def start_study(client, start, query=""):
    """Create a study with what the form offers, and return its sites."""
    form = LexborHTMLParser(client.get(f"/console/new-study{query}").text)
    crawl = form.css_first("[name=crawl] [selected]").attributes["value"] or ""
    client.post("/console/new-study", {"name": f"My {start}", "start": start, "crawl": crawl})
    return Document(Study.objects.get(name=f"My-{start}").source).data.get("sites")


@pytest.mark.slow
def test_a_templates_first_website_comes_from_a_crawl_that_has_not_ended(client):
    submit(client, "/console/new-crawl", url="https://town.invalid/", name="ours")
    ours = {"crawl": "ours", "home": "https://town.invalid/"}
    assert start_study(client, "benchmark") == {"site": ours}
    assert all("crawl" not in tree for tree in start_study(client, "tree-test").values())
    assert start_study(client, "card-sort") is None

    submit(client, "/console/new-crawl", url="https://other.invalid/")
    assert start_study(client, "ab", "?crawl=ours") == {"present": ours, "new": {}}
    assert start_study(client, "before-and-after") == {"present": {}, "new": {}}


@pytest.mark.slow
def test_a_question_that_asks_for_a_page_needs_only_its_words_and_its_page(client):
    client.post("/console/new-study", {"name": "mine", "start": "benchmark"})
    base = "/console/studies/mine/design/"
    submit(client, f"{base}sites/0", home="town.invalid")
    for page in ("", "questions/0", "file"):
        assert "Answer pages (site): this is still to be given." in client.get(base + page).text

    onwards = submit(client, f"{base}questions/0", id="Q2", action="another", **{"answers-site-pages": "/a"})
    assert onwards.request["PATH_INFO"] == f"{base}questions/"
    submit(client, f"{base}questions/", text="Find the fees.", **{"answers-site-pages": "/fees"})
    tasks = find_study("mine").design.tasks["site"]
    assert {id: task.kind for id, task in tasks.items()} == {"Q2": "page", "q3": "page"}
