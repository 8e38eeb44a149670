import pytest

from studysite.studies.links import LinkWish, make_link, open_url
from studysite.studies.models import Code, Participant
from tests.support.console import signed_in, texts
from tests.support.remote import PHONE, Visitor

STUDY = "/console/studies/study/"
CELL = {"site": "a", "treatment": "site"}


def test_a_preview_gives_its_seat_to_a_researcher_elsewhere(lab):
    lab()
    answer = signed_in().post(f"{STUDY}preview", CELL, follow=True, REMOTE_ADDR="192.0.2.1")
    assert Code.objects.get().seats.get().token in texts(answer, "#command")[0]


def test_a_preview_opens_in_the_researchers_own_browser_whatever_its_device(lab):
    lab(devices="computer")
    visitor = Visitor(signed_in().post(f"{STUDY}preview", CELL).url, PHONE).send()
    assert visitor.heading == "Which is number 1?" and "frame" in visitor.facts
    assert Participant.objects.values_list("cohort", "device").get() == ("pilot", "phone")


def test_only_a_preview_ends_with_a_way_back_to_the_console(lab):
    room = lab(questions=1)
    researcher = Visitor(signed_in().post(f"{STUDY}preview", CELL).url).send().answer()
    assert researcher.find("main a.button").attributes["href"].endswith(STUDY)
    participant = Visitor(open_url(make_link(room.study, LinkWish("open")))).begin().answer()
    assert participant.heading == "Thank you"
    assert "/console/" not in participant.page


@pytest.mark.slow
def test_taking_a_study_yourself_avoids_its_whole_web_cells(lab, settings):
    settings.GATEWAY_URL = "http://study.navlab.localhost:8000"
    lab(treatments=("web", "site"))
    researcher = signed_in()
    for _ in range(4):
        Visitor(researcher.post(f"{STUDY}preview", REMOTE_ADDR="192.0.2.1").url).begin()
    assert list(Participant.objects.values_list("blocks__treatment", flat=True)) == ["site"] * 4
    for form in (CELL | {"treatment": "web"}, CELL | {"in_lab": "on"}):
        assert texts(researcher.post(f"{STUDY}preview", form, follow=True, REMOTE_ADDR="192.0.2.1"), "#command")
