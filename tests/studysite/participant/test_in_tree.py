import pytest
from django.test import Client
from selectolax.lexbor import LexborHTMLParser

from studysite.design.loading import parse
from studysite.exports.tables import dataset
from studysite.studies import progress, stages
from studysite.studies.clock import moment
from studysite.studies.codes import issue_codes
from studysite.studies.lifecycle import load_study
from studysite.studies.models import Participant
from tests.support.console import texts
from tests.support.trees import TREE_STUDY

ONE_TREE = "\n".join(
    line
    for line in (TREE_STUDY.partition("  today:\n")[0] + TREE_STUDY[TREE_STUDY.index("  proposal:\n") :]).splitlines()
    if "today:" not in line
)


class Browser:
    """An ordinary browser with no proxy, at the first question."""

    def __init__(self, source=ONE_TREE):
        self.study = load_study(source)[0]
        self.client = Client(headers={"Sec-Fetch-Mode": "navigate"})
        self.page = self.client.get("/")
        self.send(code=str(issue_codes(self.study, "monday", 1, "real")[0]))
        self.send()
        self.send()

    def form(self):
        boxes = LexborHTMLParser(self.page.text).css("input[type=hidden]")
        return {box.attributes["name"]: box.attributes["value"] for box in boxes}

    def send(self, **fields):
        self.page = self.client.post("/", self.form() | fields, follow=True)

    def click(self, *labels):
        for label in labels:
            buttons = LexborHTMLParser(self.page.text).css("main button")
            self.send(action=next(box.attributes["value"] for box in buttons if box.text().strip().endswith(label)))

    @property
    def buttons(self):
        return texts(self.page, "main button")

    def views(self):
        views = dataset(self.study, "real").views
        return list(views[["question", "how", "page"]].itertuples(index=False, name=None))


def test_one_level_shows_at_a_time_and_every_click_survives_a_reload(db):
    browser = Browser()
    assert browser.buttons == ["Bins and recycling", "Parking", "Skip"]
    assert "Bulky" not in browser.page.text
    browser.click("Parking", "Contact", "Top of the menu", "Bins and recycling", "Bulky items")
    browser.page = browser.client.get("/")
    assert browser.buttons == [
        "Back to: Top of the menu",
        "Back to: Bins and recycling",
        "I would find it here",
        "Skip",
    ]
    browser.click("I would find it here")
    assert browser.buttons == ["Bins and recycling", "Parking", "Skip"]
    browser.click("Parking", "Skip")
    assert browser.views() == [
        ("sofa", "start", "(top)"),
        ("sofa", "link", "Parking"),
        ("sofa", "link", "Parking > Contact"),
        ("sofa", "back", "(top)"),
        ("sofa", "link", "Bins and recycling"),
        ("sofa", "link", "Bins and recycling > Bulky items"),
        ("permit", "start", "(top)"),
        ("permit", "link", "Parking"),
    ]
    trials = Participant.objects.get().trials.values_list("outcome", "answer")
    assert list(trials) == [("correct", "Bins and recycling > Bulky items"), ("skipped", "")]


def test_a_click_sent_twice_counts_once_and_an_older_window_answers_with_what_it_shows(db):
    browser = Browser()
    browser.send(action="open:1")
    browser.send(action="open:1")
    browser.click("Bulky items")
    older = browser.form()
    browser.click("Bins and recycling")
    browser.send(**older, action="answer")
    browser.send(**older, action="open:4")
    assert [view[:2] for view in browser.views()] == [
        *[("sofa", how) for how in ("start", "link", "link", "back", "link")],
        ("permit", "start"),
    ]


@pytest.mark.parametrize(
    "fields",
    [{"action": "open:7"}, {"action": "open:x"}, {"answer": "Parking"}, {"answer": "(top)"}, {"answer": "Sofas"}],
)
def test_what_is_not_on_offer_is_refused(db, fields):
    browser = Browser()
    browser.send(**fields)
    assert browser.page.status_code == 400
    assert browser.buttons == ["Bins and recycling", "Parking", "Skip"]
    assert Participant.objects.get().events.count() == 1


def test_a_parent_can_be_chosen_on_every_question_once_any_key_names_one(db):
    source = ONE_TREE.replace("[Parking > Permits]", "[Parking]")
    assert parse(source).offers_parents
    browser = Browser(source)
    assert "I would find it here" not in browser.buttons
    browser.click("Bins and recycling", "I would find it here", "Parking", "I would find it here")
    assert list(Participant.objects.get().trials.values_list("outcome", flat=True)) == ["wrong", "correct"]


def test_nobody_moves_while_paused(db):
    browser = Browser()
    with progress.changing(Participant.objects.get(), moment()) as person:
        stages.hold(person, "person", True, moment())
    browser.send(action="open:1")
    assert Participant.objects.get().events.exclude(url="").count() == 1


def test_labels_stay_text(db):
    browser = Browser(ONE_TREE.replace("Contact", "<b>x</b> & {{ y }}"))
    browser.click("Parking")
    assert "<b>x</b> & {{ y }}" in browser.buttons


def test_a_click_is_exported_with_its_label(db):
    browser = Browser()
    browser.click("Parking", "Top of the menu", "Bins and recycling")
    views = dataset(browser.study, "real").views
    clicked = views[views["link_text"] != ""]
    assert list(clicked["link_text"]) == ["Parking", "Bins and recycling"]
    assert set(clicked["link_region"]) == {"navigation"}
