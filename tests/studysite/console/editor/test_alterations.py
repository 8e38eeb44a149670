import pytest

from analysis.report.naming import treatment_words
from studysite.exports.tables import dataset
from studysite.studies.drafts import revision
from studysite.studies.lifecycle import find_study, load_study
from tests.support.console import faults_by_name, signed_in, text_of
from tests.support.studies import study_source

DESIGN = "/console/studies/study/design/"
PAGE = f"{DESIGN}treatments/0/changes"
RENAME = {"action": "rename", "site": "a", "target": "/waste", "text": "<b>Large</b>: items"}


@pytest.fixture
def client(db):
    load_study(study_source({"a": "http://a.invalid/", "b": "http://b.invalid/"}))
    return signed_in()


def post(client, url=PAGE, **fields):
    return client.post(url, {"revision": revision(find_study("study"))} | fields, follow=True)


def treatment():
    return find_study("study").design.treatments["site"]


@pytest.mark.slow
def test_each_kind_is_added_described_and_removed(client):
    before = treatment()
    assert PAGE in client.get(DESIGN).text
    assert "<b>Large</b>: items" in text_of(post(client, **RENAME))
    post(client, action="hide", site="b", selector="#top > .carousel")
    post(client, action="add", site="a", target="/fees", text="Fees")
    assert treatment_words(dataset(find_study("study"), "real").plan.treatments["site"]) == (
        "the site only, with added links, with the links to http://a.invalid/waste renamed “<b>Large</b>: items”, "
        "with the elements that match “#top > .carousel” on b hidden"
    )
    for kind in ("rename", "hide", "add"):
        post(client, action=f"remove-{kind}", index=0)
    assert treatment() == before
    assert "change" not in find_study("study").source


@pytest.mark.parametrize(
    ("fields", "name", "words"),
    [
        ({"action": "hide", "site": "a", "selector": "p{color:red}"}, "selector", "expected a CSS selector"),
        (RENAME | {"target": "mailto:a@a.invalid"}, "target", "expected a path"),
        (RENAME | {"target": "waste/"}, "target", "renamed already"),
        (RENAME | {"text": " "}, "text", "required"),
        (RENAME | {"site": "c"}, "site", "valid choice"),
    ],
)
def test_a_mistake_stands_beside_its_field_and_nothing_is_saved(client, fields, name, words):
    post(client, **RENAME)
    source = find_study("study").source
    assert words in faults_by_name(post(client, **fields))[name]
    assert find_study("study").source == source


def test_changes_follow_their_site_when_it_is_renamed_or_removed(client):
    post(client, **RENAME)
    post(client, action="hide", site="b", selector=".carousel")
    post(client, f"{DESIGN}sites/0", name="today", home="http://a.invalid/", search="on")
    assert treatment().change.rename[0].site == "today"
    assert "1 renamed link of the treatment site" in post(client, f"{DESIGN}sites/0/arrange", action="remove").text
    post(client, f"{DESIGN}sites/0/arrange", action="remove", confirmed="yes")
    assert not treatment().change.rename
    assert treatment().change.hide


@pytest.mark.slow
@pytest.mark.parametrize("fields", [RENAME, {"action": "hide", "site": "a", "selector": ".carousel"}])
def test_a_form_that_was_saved_adds_nothing_from_a_later_page(client, fields):
    post(client, **fields)
    saved = find_study("study").source
    assert "already." in text_of(post(client, **fields))
    assert find_study("study").source == saved
