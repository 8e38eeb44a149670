import pytest

from studysite.preflight.checks import preflight
from tests.support.sites import page, redirect, reply
from tests.support.wire import HTML, ODD_PAGES, SLOPPY_HEADS, RawSite, sized

HOME = page("/fee", title="Town Hall", body="Welcome")
FEE = page("/", body="The fee is £1,250.")
SHELL = "<!doctype html><div id=root></div><script>start()</script>"


def findings(lab, home, pages="/fee", correct="1250", **question):
    answers = {"a": {"pages": pages} | ({"correct": correct} if correct else {})}
    study = lab(sites={"a": home}, questions=[{"id": "fee", "text": "Fee?", "answers": answers} | question]).study
    return [(found.level, found.message) for found in preflight(study) if found.level != "ok"]


@pytest.fixture(autouse=True)
def no_delay(monkeypatch):
    monkeypatch.setattr("studysite.preflight.loading.USUAL_DELAY", 0)


@pytest.mark.parametrize(
    ("pages", "level", "words"),
    [
        ({"/fee": FEE}, None, None),
        ({"/fee": redirect("/fee/"), "/fee/": FEE}, None, None),
        ({"/fee": page(body="<img alt='Fee: 1250'>")}, None, None),
        ({"/fee": page(body="<iframe src=/inner></iframe>"), "/inner": FEE}, None, None),
        ({"/fee": redirect("/")}, "fault", "redirects to the home page"),
        ({"/fee": redirect("/index.html?utm_source=old"), "/index.html": FEE}, "fault", "redirects to the home page"),
        ({"/": redirect("/en/"), "/en/": HOME, "/fee": redirect("/en/")}, "fault", "redirects to the home page"),
        ({"/fee": "<meta http-equiv=refresh content='0; url=/'>"}, "fault", "redirects to the home page"),
        ({"/fee": reply(body=FEE, Refresh="0; url=/")}, "fault", "redirects to the home page"),
        ({"/fee": HOME}, "fault", "shows the home page"),
        ({"/fee": page(title="Page not found | Town Hall", body="Call 1250")}, "fault", "says “Page not found”"),
        ({"/fee": page(body="The fee is £1,350.")}, "fault", "does not hold the key to fee: 1250"),
        ({"/fee": page(body="<img width=1250><!-- 1250 -->21250")}, "fault", "does not hold the key"),
        ({"/fee": redirect("/new"), "/new": FEE}, "note", "redirects to"),
        ({"/fee": reply(body=b"%PDF", kind="application/pdf")}, "note", "See for yourself"),
        ({"/": SHELL, "/fee": SHELL}, "note", "See for yourself"),
    ],
)
def test_an_answer_page_must_be_the_one_that_was_meant(lab, serve, pages, level, words):
    found = findings(lab, serve({"/": HOME} | pages).url)
    assert [found_level for found_level, _ in found] == ([level] if level else [])
    assert all(words in message for _, message in found)


def test_an_error_page_is_found_in_any_language(lab, serve):
    site = serve(lambda request: HOME if request.path == "/" else page(body=f"Sivua {request.path} ei löytynyt"))
    assert findings(lab, site.url, correct=None, kind="page") == [
        ("fault", f"The answer page {site.url}/fee shows the same as an address that does not exist.")
    ]


def test_the_home_page_may_be_the_answer_and_one_page_with_the_key_is_enough(lab, serve):
    found = findings(lab, serve({"/": FEE, "/fee": page()}).url, pages=["/", "/fee"])
    assert [level for level, _ in found] == ["note"]


@pytest.mark.parametrize(("choices", "level"), [(["Yes", "No"], "note"), (["Town Hall", "Library"], "fault")])
def test_a_choice_need_not_be_on_the_page_unless_its_rival_is(lab, serve, choices, level):
    site = serve({"/": HOME, "/fee": page(body="No cash is taken at the library.")})
    assert [found[0] for found in findings(lab, site.url, correct=choices[0], choices=choices)] == [level]


def test_sloppy_pages_load_and_a_refused_header_is_shown(lab):
    replies = SLOPPY_HEADS | ODD_PAGES
    with RawSite(replies | {"": sized(HTML, body=HOME.encode()), "bad": sized(b"Content-Length: 1")}) as site:
        ((level, message),) = findings(lab, site.url, [f"/{name}" for name in [*replies, "bad"]], "Next")
    assert level == "fault"
    assert "/bad does not load: contradictory header: 'Content-Length: 1, " in message


def test_two_keys_that_the_page_writes_as_one_are_pointed_out(lab, serve):
    site = serve({"/": HOME, "/fee": page(body="Our twin town is Paris, Texas.")})
    ((level, message),) = findings(lab, site.url, correct=["Paris", "Texas", "Lamar County"])
    assert level == "note" and 'write ["Paris, Texas"]' in message
