import csv
import io
import zipfile

import pytest
from selectolax.lexbor import LexborHTMLParser

from studysite.participant import start_page
from studysite.studies.lifecycle import find_study
from tests.support.console import faults, opened, text_of, texts
from tests.support.forms import submit
from tests.support.remote import PHONE, Visitor

STUDY = "/console/studies/study/"
PANEL_ID = "5a9d64f5f6dfdd0001eaa73d"
pytestmark = pytest.mark.slow


def address_on(response):
    return LexborHTMLParser(response.text).css_first("#address").attributes["value"]


def test_a_panel_study_from_the_editor_to_its_bonuses(lab, client, monkeypatch):
    monkeypatch.setattr(start_page, "MAX_LOADING_SECONDS", 0)
    lab(questions=1)
    panel = {"recruitment-platform": "prolific", "recruitment-completion_code": "007", "devices": "Phones"}
    assert "Saved." in submit(client, f"{STUDY}design/settings/", **panel).text
    asked = {"id": "resident", "text": "Do you live here?", "choices": "Yes\r\nNo", "admit": "Yes"}
    assert "Saved." in submit(client, f"{STUDY}design/screening/", **asked).text
    assert find_study("study").design.recruitment.completion_code == "007"

    made = submit(client, f"{STUDY}links/", name="Prolific", places="2")
    monitor = made.request["PATH_INFO"]
    url = address_on(made).removesuffix("{{%PROLIFIC_PID%}}")
    Visitor(url + "computer").send()
    Visitor(url + "stranger", PHONE).send().send(**{"item-resident": "No"})
    Visitor(url + PANEL_ID, PHONE).send().send(**{"item-resident": "Yes"}).send().send().answer()
    assert texts(client.get(monitor), "#funnel tr") == [
        "Arrived 3",
        "Wrong device 1",
        "Passed the checks 2",
        "Screened out 1",
        "Passed screening 1",
        "Consented 1",
        "Started 1",
        "Completed 1",
    ]

    report = opened(client, f"{STUDY}results/real.html").getvalue().decode()
    assert "turned away: wrong device" in report and PANEL_ID not in report
    with zipfile.ZipFile(io.BytesIO(opened(client, f"{STUDY}results/real.zip").getvalue())) as export:
        everything = b"".join(map(export.read, export.namelist())).decode()
    assert "phone,390,664" in everything and PANEL_ID not in everything and "127.0.0.1" not in everything

    assert client.get(f"{monitor}bonuses.csv").text == f"{PANEL_ID},0.10\n"
    assert "Marked 1 participant as paid" in submit(client, f"{monitor}bonuses").text
    assert client.get(f"{monitor}bonuses.csv").text == ""


def test_personal_links_and_closing(lab, client):
    lab()
    assert "how many personal links" in submit(client, f"{STUDY}links/", name="Mail", personal="on").text
    monitor = submit(client, f"{STUDY}links/", name="Mail", personal="on", places="2").request["PATH_INFO"]
    rows = list(csv.DictReader(io.StringIO(client.get(f"{monitor}personal.csv").content.decode("utf-8-sig"))))
    assert Visitor(rows[0]["link"]).consent().heading == "Instructions"
    client.post(monitor, {"action": "close"})
    assert Visitor(rows[1]["link"]).heading == "This study is closed"
    assert list(faults(submit(client, f"{STUDY}links/", name="Mail"))) == ["Name"]


def test_a_whole_web_study_is_refused_with_the_reason(lab, client):
    lab(treatments=("web", "site"))
    assert "may browse the whole web in the treatment web" in text_of(client.post(f"{STUDY}links/", {"name": "open"}))
    assert not find_study("study").sessions.exists()


@pytest.mark.parametrize("origin", ["http://label.study.navlab.localhost:8000", "http://testserver:1", "null"])
def test_a_studied_site_cannot_send_a_form_to_the_console(lab, client, origin):
    study = lab().study
    assert client.post(f"{STUDY}links/", {"name": "open"}, headers={"Origin": origin}).status_code == 403
    assert not study.sessions.exists()
    assert client.post(f"{STUDY}links/", {"name": "open"}, headers={"Origin": "http://testserver"}).status_code == 302
