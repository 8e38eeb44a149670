import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from selectolax.lexbor import LexborHTMLParser

from studysite.studies.drafts import revision
from studysite.studies.lifecycle import find_study, load_study
from tests.support.console import signed_in, texts
from tests.support.needs import ROOT
from tests.support.studies import study_source

FAULTS = ROOT / "fixtures/faults"
COMMENTED = (FAULTS / "study-with-comments.yaml").read_text()
DOUBTFUL = (FAULTS / "study-commas-and-hash.yaml").read_text(encoding="utf-8")
BASE = "/console/studies/com/design/"


@pytest.fixture
def client(db):
    load_study(COMMENTED)
    return signed_in()


def send(client, response, **changes):
    """Sends the page's last form back as a browser would."""
    values = {}
    form = LexborHTMLParser(response.text).css("main form")[-1]
    for box in form.css("input:not([type=checkbox]), input[checked]"):
        values[box.attributes["name"]] = box.attributes.get("value") or ("on" if "checked" in box.attributes else "")
    for box in form.css("textarea"):
        values[box.attributes["name"]] = box.text()
    for box in form.css("select"):
        values[box.attributes["name"]] = box.css_first("option[selected]").attributes["value"] or ""
    return client.post(response.request["PATH_INFO"], values | changes, follow=True)


def faults(response):
    """The errors on a page, by the name of the field beside which they stand."""
    fields = LexborHTMLParser(response.text).css(".field:has(.fault)")
    return {field.css_first("[name]").attributes["name"]: field.css_first(".fault").text() for field in fields}


def upload(client, name):
    return client.post(f"{BASE}import", {"file": SimpleUploadedFile(name, (FAULTS / name).read_bytes())})


def test_an_import_is_shown_first_and_made_once(client):
    shown = upload(client, "questions-formatted.xlsx")
    assert "31 January 2027" in shown.text and find_study("com").source == COMMENTED
    assert "Imported 4 questions: 4 new." in send(client, shown).text
    assert "already has all of this" in upload(client, "questions-formatted.xlsx").text
    assert len(find_study("com").design.questions) == 7


def test_a_file_that_cannot_be_imported_is_refused_beside_its_field(client):
    assert "questions-per-site.csv, line 2: expected one of" in faults(upload(client, "questions-per-site.csv"))["file"]


def test_removing_a_site_first_says_what_goes_with_it(client):
    form = {"action": "remove", "revision": revision(find_study("com"))}
    asked = client.post(f"{BASE}sites/0/arrange", form)
    assert "Its answers to 3 questions" in asked.text and "1 added link of the treatment plus" in asked.text
    assert find_study("com").source == COMMENTED
    assert "Removed the site a. Kept as a draft" in send(client, asked).text
    assert "Fees" not in find_study("com").source


def test_an_unknown_action_changes_nothing(client):
    client.post(f"{BASE}questions/1/arrange", {"action": "sideways", "revision": revision(find_study("com"))})
    send(client, client.get(f"{BASE}file"), action="sideways", source=COMMENTED.replace("5m", "6m"))
    assert find_study("com").source == COMMENTED


def test_a_renamed_site_keeps_its_added_links(client):
    assert "Saved." in send(client, client.get(f"{BASE}sites/0"), name="town").text
    assert find_study("com").design.treatments["plus"].add.links[0].site == "town"


@pytest.mark.parametrize(
    ("page", "field", "typed", "message"),
    [
        ("settings/", "time_limit", "soon", "Time limit: expected a time with its unit"),
        ("settings/", "payment-flat", "lots", "For taking part: expected an amount"),
        ("questions/0", "answers-a-correct", "", "Correct answer (a): this is still to be given"),
        ("settings/", "exclude-failed_checks", "1", "Failed attention checks: expected an attention check"),
        ("questions/1", "start", "hom", "Start page: expected home, continue"),
        ("questions/1", "id", "one", "Id: expected a new id"),
        ("questions/1", "tolerance", "some", "Tolerance: expected a number"),
        ("sites/0", "name", "my town", "Name: use up to 64"),
        ("sites/0", "search-urls", r"^/([\w-]+/?)+search", "can be too slow"),
        ("sites/0", "search-urls", "a{99999999999999999999}", "repeat count is too large"),
        ("treatments/0", "name", "plus", "Name: plus is taken"),
    ],
)
def test_an_error_stands_beside_its_field_which_keeps_what_was_typed(client, page, field, typed, message):
    answer = send(client, client.get(BASE + page), **{field: typed})
    assert list(faults(answer)) == [field] and message in faults(answer)[field]
    box = LexborHTMLParser(answer.text).css_first(f'[name="{field}"]')
    assert (box.attributes.get("value") or box.text()) == typed and box.attributes["aria-invalid"] == "true"
    assert "Saved" not in answer.text and find_study("com").version.source == COMMENTED


@pytest.mark.slow
def test_the_forms_set_up_blocks_limits_checks_and_exclusions(db):
    load_study(study_source({"a": "http://a.invalid/", "b": "http://b.invalid/"}, questionnaire=[{"use": "sus"}]))
    client = signed_in()

    def save(page, **changes):
        answer = send(client, client.get(f"/console/studies/study/design/{page}"), **changes)
        assert "Saved." in answer.text, faults(answer)
        return find_study("study").design

    save("questions/0", time_limit="3m", start="/parking", **{"answers-b-start": "/cars"})
    save("questions/1", time_limit="90s")
    save("questionnaire/0", use="umux_lite", required="on")
    check = {"id": "check", "text": "Choose both.", "choices": "red\r\ngreen\r\nblue", "expect": "red\r\nblue"}
    save("questionnaire/", multiple="on", when="block", **check)
    rules = {"exclude-failed_checks": "2", "exclude-guessed_share": "0.5"}
    design = save("settings/", within="site", start="home", outcome="time", **rules)
    assert (design.within, design.start, design.outcome) == (("site",), "home", "time")
    assert (design.exclude.failed_checks, design.exclude.guessed_share) == (2, 0.5)
    asked = [(task.start, task.time_limit) for tasks in design.tasks.values() for task in tasks.values()]
    assert asked == [("/parking", 180), ("home", 90), ("/cars", 180), ("home", 90)]
    rating, attention = design.questionnaire
    assert (rating.use, rating.required, rating.when) == ("umux_lite", True, "block")
    assert (attention.multiple, attention.expect, attention.when) == (True, ("red", "blue"), "block")

    tags = texts(client.get("/console/studies/study/design/"), "#questions .tag")
    assert [tag for tag in tags if tag.startswith("set")] == ["set 1", "set 2"]
    assert save("settings/", title="Ours").within == ("site",)
    assert save("questionnaire/0", when="after").questionnaire[0].when == "after"
    design = save("settings/", within="", **dict.fromkeys(rules, ""))
    assert (design.within, design.exclude.failed_checks) == ((), None)


def test_rare_fields_are_folded_until_one_has_a_value(client):
    def unfolded():
        form = LexborHTMLParser(client.get(f"{BASE}questions/1").text)
        return [field.attributes["name"] for field in form.css("details[open] [name]")]

    assert unfolded() == []
    send(client, client.get(f"{BASE}questions/1"), time_limit="2m")
    assert "time_limit" in unfolded() and "answers-a-start" not in unfolded()


def test_a_frozen_studys_error_names_the_field(lab):
    lab().start()
    client = signed_in()
    answer = send(client, client.get("/console/studies/study/design/questions/0"), **{"answers-a-correct": "maybe"})
    assert "found 'maybe'" in faults(answer)["answers-a-correct"] and "questions.1" not in answer.text


def test_the_files_page_names_lines_and_fields(client):
    answer = send(client, client.get(f"{BASE}file"), source=COMMENTED.replace("correct: y", "pages: /y"))
    assert "Line 21, question two. Correct answer (a): give one" in answer.text and "Saved" not in answer.text


def test_a_doubtful_spelling_is_refused_unless_it_is_stored(client):
    answer = send(client, client.get(f"{BASE}file"), source=COMMENTED.replace("correct: y", "correct: [1,200]"))
    assert "Line 22: 1,200 is read as 2 values" in answer.text and "[1,200]" in answer.text
    assert find_study("com").source == COMMENTED
    load_study(DOUBTFUL)
    base = "/console/studies/t/design/"
    assert "may not be read as it was meant" in client.get(base).text
    assert "Saved." in send(client, client.get(f"{base}file"), source=DOUBTFUL.replace("10m", "20m")).text
    assert "Saved." in send(client, client.get(f"{base}questions/0"), **{"answers-a-correct": "1,200"}).text
    assert find_study("t").design.tasks["a"]["homes"].correct == ("1,200",)


def test_a_corrected_key_offers_to_regrade_the_pilots(lab):
    room = lab()
    room.answer(room.start(cohort="pilot"), "wrong")
    client = signed_in()
    answer = send(client, client.get("/console/studies/study/design/questions/0"), **{"answers-a-correct": "wrong"})
    assert answer.request["PATH_INFO"].endswith("regrade") and "1 stored answer differently" in answer.text


@pytest.mark.slow
def test_back_and_then_save_adds_a_part_once(db):
    load_study(study_source(questions=1))
    client = signed_in()
    typed = {
        "questions": {"text": "Who?", "answers-a-correct": "Me"},
        "questionnaire": {"id": "why", "text": "Why?"},
    }

    def save(kind, **changes):
        return send(client, client.get(f"/console/studies/study/design/{kind}/"), **typed[kind] | changes)

    for kind in typed:
        assert texts(save(kind), ".message") == ["Saved."]
        saved = find_study("study").source
        assert "already, so it was not added again" in texts(save(kind), ".message")[0]
        assert find_study("study").source == saved
    save("questions", text="Who else?")
    assert [question.id for question in find_study("study").design.questions] == ["q1", "q2", "q3"]
