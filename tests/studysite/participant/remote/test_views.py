from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db.models import F
from django.test import Client
from django.utils import timezone

from crawler.errors import UserError
from studysite.studies import arrivals, clock, links
from studysite.studies.codes import find_code
from studysite.studies.funnel import funnel
from studysite.studies.lifecycle import load_study, reports_folder
from studysite.studies.links import LinkWish, make_link, open_url, personal_urls
from studysite.studies.models import Arrival, Participant, Reply, Seat, Server, Trial
from studysite.studies.seats import passes
from tests.support.remote import COMPUTER, PHONE, Visitor
from tests.support.studies import study_source
from tests.support.trees import TREE_STUDY

PROLIFIC = {
    "platform": "prolific",
    "completion_code": "DONE",
    "screened_out_code": "OUT",
    "no_consent_code": "NO",
    "wrong_device_code": "DEVICE",
}
RETURN = "https://app.prolific.com/submissions/complete?cc="
SCREENING = [{"id": "resident", "text": "Do you live here?", "choices": ["Yes", "No"], "admit": "Yes"}]
pytestmark = pytest.mark.slow


def way_back(visitor):
    link = visitor.find("#way-back")
    return link.attributes["href"] if link else None


def fall_silent(minutes=16):
    Participant.objects.update(seen_at=F("seen_at") - timedelta(minutes=minutes))


def test_a_whole_study_by_an_open_link(link_to):
    visitor = Visitor(open_url(link_to()), PHONE).begin()
    assert visitor.heading == "Which is number 1?" and visitor.facts["frame"]["settings"]["home"]
    visitor.answer(evidence="http://a.invalid/found").answer("wrong")
    assert "Everything is saved" in visitor.page and "frame" not in visitor.facts
    person = Participant.objects.get()
    assert (person.status, person.device, person.window_width, person.window_height) == ("finished", "phone", 390, 664)
    assert list(person.trials.values_list("outcome", "evidence_url")) == [
        ("correct", "http://a.invalid/found"),
        ("wrong", ""),
    ]


def test_opening_a_link_stores_nothing_and_a_scanner_with_scripts_uses_nothing_up(link_to):
    link = link_to(places=1, is_personal=True, devices="phones")
    (url,) = personal_urls(link)
    scanner = Visitor(url)
    assert not Arrival.objects.exclude(arrived_at=None).exists() and not Seat.objects.exists()
    assert scanner.send().heading == "Please use another device"
    assert Visitor(url, PHONE).send().heading == "Taking part"
    person = Visitor(url, PHONE).begin()
    assert Visitor(url).send().heading == "Please use another device"
    assert person.reload().heading == "Which is number 1?" and Arrival.objects.get().refusal == ""
    assert personal_urls(link) == {url: True}
    assert Visitor(open_url(link)).status == 404


def test_every_form_may_arrive_twice(link_to):
    visitor = Visitor(open_url(link_to(screening=SCREENING)))
    for fields in ({}, {"item-resident": "Yes"}, {}, {}, {"answer": "right"}):
        before = visitor.page
        visitor.send(**fields)
        heading = visitor.heading
        visitor.page = before
        assert visitor.send(**fields).heading == heading
    assert heading == "Which is number 2?"
    assert [model.objects.count() for model in (Arrival, Seat, Participant, Reply)] == [1, 1, 1, 1]


@pytest.mark.parametrize("lacks", ["workers", "cookies"])
def test_a_browser_that_cannot_run_the_site_is_told_what_to_do(link_to, lacks):
    url = open_url(link_to(places=1))
    visitor = Visitor(url, COMPUTER | {"can_run": str(lacks != "workers")})
    if lacks == "cookies":
        visitor.client.cookies.clear()
    assert "Open in browser" in visitor.send().page and visitor.find("#address").attributes["value"] == url
    assert not Seat.objects.exists()
    assert visitor.send(step="consent").heading == "Checking this browser" and not Participant.objects.exists()
    Visitor(url).begin()


def test_a_panel_id_is_admitted_once_and_resumes_on_another_device_and_link(link_to):
    link = link_to(recruitment=PROLIFIC)
    assert links.panel_url(link).endswith("?PROLIFIC_PID={{%PROLIFIC_PID%}}")
    Visitor(f"{open_url(link)}?PROLIFIC_PID=5A9D&STUDY_ID=1").begin().answer()
    second = make_link(link.session.study, LinkWish("second"))
    phone = Visitor(f"{open_url(second)}?prolific_pid=5a9d", PHONE).send()
    assert phone.heading == "Which is number 2?"
    assert way_back(phone.answer()) == RETURN + "DONE"
    assert way_back(Visitor(f"{open_url(link)}?PROLIFIC_PID=5a9d").send()) == RETURN + "DONE"
    assert Participant.objects.get().device == "mixed"


def test_two_panel_ids_in_one_browser_stay_apart(link_to):
    url = open_url(link_to(recruitment=PROLIFIC))
    first = Visitor(f"{url}?PROLIFIC_PID=a1").begin()
    Visitor(f"{url}?PROLIFIC_PID=b2", cookies_of=first).begin()
    first.answer()
    assert Trial.objects.get(outcome="correct").block.participant.code.arrival.panel_id == "a1"


@pytest.mark.parametrize(
    "query", ["", "?PROLIFIC_PID={{%25PROLIFIC_PID%25}}", "?PROLIFIC_PID==1%2B1", "?PROLIFIC_PID=%00"]
)
def test_a_missing_or_unfilled_panel_id_is_asked_for(link_to, query):
    visitor = Visitor(open_url(link_to(recruitment=PROLIFIC)) + query)
    assert visitor.heading == visitor.send(step="arrive").heading == "Your participant id"
    assert not Arrival.objects.exists()


def test_each_ending_returns_to_the_panel_with_its_own_code(link_to):
    url = (
        open_url(link_to(recruitment=PROLIFIC, screening=SCREENING, devices=["computer"], places=1)) + "?PROLIFIC_PID="
    )
    assert way_back(Visitor(url + "a", PHONE).send()) == RETURN + "DEVICE"

    screened = Visitor(url + "b").send()
    assert screened.send().status == 400
    assert way_back(screened.send(**{"item-resident": "No"})) == RETURN + "OUT"
    again = Visitor(url + "b").send().send(step="screening", **{"item-resident": "Yes"}).send(step="consent")
    assert way_back(again) == RETURN + "OUT"

    declined = Visitor(url + "c").send().send(**{"item-resident": "Yes"}).send(action="decline")
    assert way_back(declined) == way_back(declined.reload()) == RETURN + "NO"
    assert not Participant.objects.exists()
    assert set(Arrival.objects.values_list("panel_id", "screening")) == {("", None)}

    assert declined.send().send(**{"item-resident": "Yes"}).send().heading == "Instructions"
    full = Visitor(url + "d").send()
    assert full.heading == "All places are taken" and "return your submission" in full.page

    assert way_back(declined.send(step="withdraw")) == RETURN + "NO"
    assert not Arrival.objects.exclude(panel_id="").exists() and Participant.objects.get().device == ""
    assert "You have withdrawn" in Visitor(url + "c").send().page
    assert full.reload().heading == "Before you begin"


def test_consent_cannot_skip_the_screening(link_to):
    link = link_to(screening=SCREENING)
    visitor = Visitor(open_url(link)).send()
    visitor.send(step="consent", version=link.session.study.design.consent_version)
    assert visitor.heading == "Before you begin" and not Participant.objects.exists()


def test_the_last_place_goes_to_whoever_consents_first_and_a_silent_one_is_offered_again(link_to):
    url = open_url(link_to(places=1))
    slow, quick = Visitor(url).send(), Visitor(url).send()
    assert quick.send().heading == "Instructions"
    assert slow.send().heading == "All places are taken"
    fall_silent(14)
    assert slow.reload().heading == "All places are taken"
    fall_silent(2)
    assert slow.reload().send().heading == "Instructions"
    for visitor in (slow, quick):
        assert "Everything is saved" in visitor.send().answer().answer().page


def test_a_closed_link_lets_those_with_a_place_finish(link_to):
    link = link_to(recruitment=PROLIFIC)
    url = open_url(link) + "?PROLIFIC_PID="
    Visitor(url + "in").begin()
    reading = Visitor(url + "reading").send()
    links.change_link(link, None, timezone.now() - timedelta(seconds=1))
    assert Visitor(url + "new").heading == reading.send().heading == "This study is closed"
    assert "Everything is saved" in Visitor(url + "in").send().answer().answer().page


def test_someone_who_was_away_at_the_deadline_gets_no_completion_code(link_to):
    visitor = Visitor(open_url(link_to(recruitment=PROLIFIC)) + "?PROLIFIC_PID=a").begin()
    Participant.objects.update(deadline=F("deadline") - 3600, running_since=F("running_since") - 3600)
    assert "while you were away" in visitor.reload().page and "DONE" not in visitor.page


def test_devices_as_strata(link_to):
    url = open_url(link_to(treatments=("site", "links"), stratify_by_device=True))
    for device in (PHONE, COMPUTER, PHONE, COMPUTER):
        Visitor(url, device).consent()
    cells = set(Participant.objects.values_list("stratum", "blocks__treatment"))
    assert cells == {(device, treatment) for device in ("phone", "computer") for treatment in ("site", "links")}


def test_hidden_time_is_a_total_that_only_grows(link_to):
    visitor = Visitor(open_url(link_to())).begin()
    for position, seconds in ((1, 4), (1, 4), (1, 2), (1, "nan"), (1, -1), (2, 9), ("x", 9)):
        assert visitor.pulse(hidden_position=position, hidden_seconds=seconds)["step"] == "question-1"
    assert list(Trial.objects.values_list("hidden_seconds", flat=True)) == [4, None]
    visitor.answer(hidden_position=1, hidden_seconds=6.5)
    assert Trial.objects.first().hidden_seconds == 6.5


def test_a_site_cannot_act_on_the_question_page(link_to):
    visitor = Visitor(open_url(link_to()))
    assert "frame-ancestors 'none'" in visitor.response["Content-Security-Policy"]
    cookie = visitor.response.cookies["__Host-navlab_browser"]
    assert cookie["secure"] and cookie["httponly"] and cookie["path"] == "/" and not cookie["domain"]
    visitor.begin()
    for origin in (f"http://label.{visitor.host}", "null", "http://study.navlab.localhost:1"):
        for path in (visitor.path, f"{visitor.path}/pulse"):
            headers = {"Host": visitor.host, "Origin": origin}
            assert visitor.client.post(path, {"step": "withdraw"}, headers=headers).status_code == 403
    assert Participant.objects.get().status == "running"


def test_the_browsing_token_opens_nothing_but_the_gateway(link_to):
    (url,) = personal_urls(link_to(places=1, is_personal=True))
    visitor = Visitor(url).begin()
    token = visitor.client.cookies["navlab_browse"].value
    assert passes([token], remote=True)[token].is_live and passes([token]) == {}
    assert find_code(Participant.objects.get().code.letters) is None

    assert visitor.client.get("/", headers={"Host": visitor.host}).url == visitor.path
    thief = Client()
    thief.cookies.load(dict.fromkeys(("navlab_browse", "navlab_seat", "__Host-navlab_browser"), token))
    assert thief.get("/", headers={"Host": visitor.host}).status_code == 404
    assert "code on your card" in thief.get(f"/seat/open?token={token}", follow=True).text


def test_a_link_closes_once_its_study_is_given_a_whole_web_treatment(link_to):
    url = open_url(link_to(treatments=("site",)))
    reading = Visitor(url).send()
    load_study(study_source(treatments=("site", "web")))
    assert Visitor(url).heading == reading.send().heading == "This study is closed"
    assert not Participant.objects.exists()


def test_a_tree_test_needs_no_gateway(db):
    link = make_link(load_study(TREE_STUDY).study, LinkWish("open"))
    visitor = Visitor(f"http://localhost:8000{links.path_of(link.key)}")
    assert "checkUrl" not in visitor.facts and "site_frame.js" not in visitor.page
    assert visitor.begin().heading.startswith("You want a bulky") and "frame" not in visitor.facts
    assert "navlab_browse" not in visitor.client.cookies


def test_a_study_with_a_website_leads_to_the_gateway(link_to):
    link = link_to()
    assert Client().get(f"{links.path_of(link.key)}?a=1").url == f"{open_url(link)}?a=1"


def test_a_withdrawal_that_is_sent_again_finishes_what_a_killed_process_left(link_to):
    link = link_to()
    visitor = Visitor(open_url(link)).begin().answer().send(step="withdraw")
    report = default_storage.save(f"{reports_folder(link.session.study)}/real.zip", ContentFile(b"their answer"))
    visitor.send(step="withdraw")
    assert not default_storage.exists(report)
    assert Participant.objects.get().actions.count() == 1


def test_screening_answers_are_erased_if_no_consent_follows(link_to):
    link = link_to(screening=SCREENING)
    left = Visitor(open_url(link)).send().send(**{"item-resident": "Yes"})
    returned = Visitor(open_url(link)).send()
    Arrival.objects.update(arrived_at=F("arrived_at") - timedelta(minutes=61))
    returned.send(**{"item-resident": "Yes"})
    before = funnel(link, timezone.now())
    arrivals.forget_screening(timezone.now())
    assert list(Arrival.objects.order_by("pk").values_list("screening", flat=True)) == [{}, {"resident": "Yes"}]
    assert funnel(link, timezone.now()) == before
    assert returned.send().heading == "Instructions"
    assert left.send().send(**{"item-resident": "Yes"}).send().heading == "Instructions"
    assert Reply.objects.count() == 2


def test_someone_who_left_while_their_clock_was_stopped_does_not_keep_the_lab_in_use(link_to):
    url = open_url(link_to(questionnaire=[{"use": "seq"}]))
    clock.announce("http://localhost:8000", [], 8899)
    Server.objects.update(beat=F("beat") + 3600)
    Visitor(url).begin().answer()
    assert clock.lab_is_in_use()
    fall_silent()
    assert not clock.lab_is_in_use()


def test_a_link_that_is_older_than_the_panel_is_not_given_out_as_the_panels(link_to):
    link = link_to()
    study = load_study(study_source(recruitment=PROLIFIC)).study
    with pytest.raises(UserError, match="not for the study's panel"):
        make_link(study, LinkWish("open"))
    assert make_link(study, LinkWish("open", skips_panel=True)) == link
