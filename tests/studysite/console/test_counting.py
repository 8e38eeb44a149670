"""One study, with a person of every fate. Each page and file must count and pay them as worked out here by hand."""

import io
import json
import zipfile
from datetime import timedelta

import pandas as pd
import pytest
from django.db.models import F

from analysis.results.participants import flow
from studysite.exports.tables import dataset
from studysite.simulation.running import simulate
from studysite.studies import progress
from studysite.studies.clock import moment
from studysite.studies.lifecycle import load_study
from studysite.studies.links import LinkWish, make_link, open_url
from studysite.studies.models import Participant
from studysite.studies.regrading import preview_regrade
from tests.studysite.participant.remote.test_views import PROLIFIC, RETURN, SCREENING, way_back
from tests.support.console import opened, texts
from tests.support.forms import submit
from tests.support.remote import Visitor

STUDY = "/console/studies/study/"
TREES = ("old", "new")
pytestmark = pytest.mark.slow


def menu_study(recruitment=PROLIFIC):
    """Everyone meets both trees, with two questions on each. The answer is always the item Right."""
    answers = {tree: {"pages": ["Right"]} for tree in TREES}
    design = {
        "name": "study",
        "time_limit": "10m",
        "within": ["site"],
        "payment": {"currency": "GBP", "flat": "5.00", "per_correct": "0.10"},
        "recruitment": recruitment,
        "screening": SCREENING,
        "sites": {tree: {"tree": "Right\nWrong\n"} for tree in TREES},
        "questions": [{"id": f"q{number}", "text": f"Where is {number}?", "answers": answers} for number in range(4)],
    }
    return load_study(json.dumps(design)).study


class Member(Visitor):
    """Someone from the panel, who has consented."""

    def __init__(self, link, name):
        self.panel_id = f"panel-{name}"
        super().__init__(f"{open_url(link)}?{link.session.study.design.recruitment.parameter}={self.panel_id}")
        self.send().send(**{"item-resident": "Yes"}).send()
        self.stored = Participant.objects.filter(pk=Participant.objects.latest("pk").pk)

    def choose(self, *items):
        for item in items:
            while not self.facts["state"]["step"].startswith("question"):
                self.send()
            self.press(item).press("I would find it here")
        return self

    def press(self, label):
        buttons = self.find("main").css("button")
        return self.send(action=next(box.attributes["value"] for box in buttons if box.text().strip() == label))

    def fall_silent(self):
        self.stored.update(seen_at=F("seen_at") - timedelta(minutes=16))
        return self

    def abandon(self):
        self.stored.update(deadline=F("deadline") - 3600)
        progress.settle_overdue(moment())
        return self

    def meet(self, client, action):
        client.post(f"{STUDY}participants/{self.stored.get().pk}/", {"action": action, "text": "A reason"})
        return self


def table(content):
    return pd.read_csv(io.BytesIO(content), dtype=str, keep_default_na=False)


def sheet(client):
    """Return what each real participant is owed, was paid and has still to get."""
    return table(client.get(f"{STUDY}payments?csv").content)[["owed", "paid", "to_pay"]].values.tolist()


def found_and_asked(client):
    scores = [score.split(" of ") for score in texts(client.get(f"{STUDY}scorecard/real"), ".scorecard td b")]
    return sum(int(found) for found, _ in scores), sum(int(asked) for _, asked in scores)


@pytest.fixture
def link(db):
    return make_link(menu_study(), LinkWish("panel"))


def page_of(link):
    return f"{STUDY}links/{link.session_id}/"


def test_everyone_is_counted_and_paid_alike_everywhere(link, client):
    study = link.session.study
    simulate(study, 4)
    Member(make_link(study, LinkWish("pilot", cohort="pilot")), "best").choose(*["Right"] * 4)
    Visitor(open_url(link) + "?PROLIFIC_PID=panel-stranger").send().send(**{"item-resident": "No"})
    Member(link, "best").choose("Right", "Right", "Right", "Wrong")
    Member(link, "worst").choose(*["Wrong"] * 4)
    Member(link, "careless").choose("Right", "Wrong", "Wrong", "Wrong").meet(client, "exclude")
    Member(link, "stopped").choose("Right", "Right").meet(client, "exclude")
    Member(link, "absent").choose("Right").abandon()
    Member(link, "silent").choose("Right", "Wrong").fall_silent()
    Member(link, "sorry").choose("Right").send(step="withdraw")

    completed = [["5.30", "5.00", "0.30"], ["5.00", "5.00", "0.00"], ["5.10", "5.00", "0.10"], ["5.20", "5.00", "0.20"]]
    assert sheet(client) == completed + [["0.00", "0.00", "0.00"]] * 3
    assert texts(client.get(f"{STUDY}payments"), "tfoot td.n") == ["20.60", "20.00", "0.60"]
    bonuses = client.get(f"{page_of(link)}bonuses.csv").text
    assert bonuses.split() == ["panel-best,0.30", "panel-careless,0.10", "panel-stopped,0.20"]
    submit(client, f"{page_of(link)}bonuses")
    assert texts(client.get(f"{STUDY}payments"), "tfoot td.n") == ["20.60", "20.60", "0.00"]

    assert found_and_asked(client) == (3, 8)
    assert texts(client.get(page_of(link)), "#funnel tr") == [
        "Arrived 8",
        "Passed the checks 8",
        "Screened out 1",
        "Passed screening 7",
        "Consented 7",
        "Withdrew 1",
        "Started 6",
        "Dropped out 2",
        "Stopped by an exclusion 1",
        "Completed 3",
    ]

    with zipfile.ZipFile(io.BytesIO(opened(client, f"{STUDY}results/real.zip").getvalue())) as export:
        files = {name.rpartition("/")[2]: export.read(name) for name in export.namelist()}
    assert not any(b"panel-" in content for content in files.values())
    people = table(files["participants.csv"])
    assert people["payment"].tolist() == ["5.30", "5.00", "5.10", "5.20", "0.00", "0.00", "0.00"]
    stages = dict(flow(dataset(study, "real")).values)
    left_out = [stages[stage] for stage in ("Excluded", "Abandoned", "Fell silent", "Withdrew")]
    assert (stages["Arrived by a link"], left_out, stages["Analysed"]) == (8, [2, 1, 1, 1], 2)


def test_only_someone_from_a_panel_is_told_that_withdrawing_loses_the_reward(link):
    warning = "You will not get your reward."
    assert warning in Member(link, "a").page
    other = make_link(link.session.study, LinkWish("friends", skips_panel=True))
    assert warning not in Visitor(open_url(other)).send().send(**{"item-resident": "Yes"}).send().page


def test_someone_whom_an_exclusion_stops_is_paid_through_their_panel(link, client):
    member = Member(link, "a").choose("Right").meet(client, "exclude").reload()
    assert way_back(member) == RETURN + "DONE"
    assert member.find("#payment").text() == "5.10 GBP"
    assert "while you were away" not in member.page


@pytest.mark.parametrize("actions", [["end"], ["exclude", "include"], ["end", "exclude"], ["exclude"]])
def test_tidying_away_a_drop_out_neither_analyses_nor_pays_them(link, client, actions):
    member = Member(link, "a").choose("Right", "Right").fall_silent()
    for action in actions:
        member.meet(client, action)
    assert way_back(member.reload()) is None
    assert member.stored.get().status == "abandoned"
    assert client.get(f"{page_of(link)}bonuses.csv").text == ""


def test_the_scorecard_leaves_out_a_silent_participant_until_they_return(link, client):
    member = Member(link, "a").choose("Right", "Wrong").fall_silent()
    assert found_and_asked(client) == (0, 0)
    member.reload()
    assert found_and_asked(client) == (1, 2)


def test_sona_gives_credit_so_the_flat_fee_is_still_to_pay(db, client):
    sona = {"platform": "sona", "completion_url": "https://sona.invalid/credit?survey_code=X"}
    link = make_link(menu_study(sona), LinkWish("panel"))
    Member(link, "a").choose("Right", "Wrong", "Wrong", "Wrong")
    assert sheet(client) == [["5.10", "0.00", "5.10"]]
    assert client.get(f"{page_of(link)}bonuses.csv").text == "panel-a,5.10\n"


def test_a_regrade_promises_nothing_to_someone_whom_the_panel_will_not_pay(link):
    Member(link, "a").choose(*["Wrong"] * 4)
    Member(link, "b").choose("Wrong").abandon()
    study = link.session.study
    regraded = preview_regrade(study, study.version.source.replace('["Right"]', '["Wrong"]')).regraded
    owed = {row.participant.label: f"{row.owed_before} {row.owed_after} {row.paid}" for row in regraded}
    assert owed == {"P001": "5.00 5.40 5.00", "P002": "0.00 0.00 0.00"}
