from datetime import timedelta

import pytest

from studysite.browsing.event_store import Entry, Report, page_now_open, store
from studysite.exports.stamps import data_stamp
from studysite.studies.models import Event
from studysite.studies.seats import new_seat

HOME = "http://a.invalid/"


@pytest.fixture
def room(lab):
    return lab()


@pytest.fixture
def person(room):
    return room.start()


@pytest.fixture
def event(room, person):
    """Makes the participant's events. One is the recorder's, and has its kind as its key, unless told otherwise."""

    def make(kind, url=HOME, after=0, **fields):
        fields = {"key": kind, "reporter": Event.Reporter.RECORDER} | fields
        return Event(participant=person, at=room.now.at + timedelta(seconds=after), kind=kind, url=url, **fields)

    return make


def store_together(*entries):
    store([Report(seat=0, entries=list(entries))])


def stored(*columns):
    return list(Event.objects.order_by("at", "pk").values_list(*columns))


@pytest.mark.parametrize(("kind", "tab"), [("link", "one"), ("back", "")])
def test_a_quicker_delivery_does_not_overtake_the_event_before_it(event, kind, tab):
    seat = new_seat().pk
    store([Report(seat, [Entry(event(kind, tab=tab))], delay=0.9)])
    store([Report(seat, [Entry(event("route", after=0.005, tab="one"))], delay=0.1)])
    assert stored("kind") == [(kind,), ("route",)]


@pytest.mark.parametrize("answers", [0, 2])
def test_an_event_outdates_the_stored_reports_even_after_the_end(room, person, event, answers):
    for _ in range(answers):
        room.answer(person)
    person.refresh_from_db()
    assert person.is_over == bool(answers)
    stamp = data_stamp(room.study, person.cohort)
    assert data_stamp(room.study, person.cohort) == stamp
    store_together(Entry(event("link")))
    assert data_stamp(room.study, person.cohort) != stamp


def test_a_site_window_that_opens_behind_another_still_starts(event):
    store_together(Entry(event("start", reporter="server")))
    store_together(Entry(event("frame"), replaces="start"))
    store_together(Entry(event("reload", tab="one"), replaces="start"))
    assert stored("kind", "tab") == [("start", "one")]


def test_the_recorders_event_keeps_what_only_the_server_knew(event):
    served = event("link", reporter="server", search="site", query="posted")
    store_together(Entry(served), Entry(event("typed"), replaces="link"))
    assert stored("reporter", "kind", "query") == [("recorder", "link", "posted")]


def test_a_frame_retracts_its_view_even_within_one_batch(event):
    store_together(Entry(event("link", reporter="server")), Entry(event("frame"), replaces="link"))
    assert not Event.objects.exists()


def test_a_page_retracts_only_the_servers_view_of_what_it_embeds(event):
    embedded = f"{HOME}map"
    store_together(
        Entry(event("link", embedded, after=-60, key="earlier", reporter="server")),
        Entry(event("link", embedded, after=1, key="framed", reporter="server")),
        Entry(event("link", embedded, after=2, key="chosen")),
        Entry(event("frame"), embedded=embedded),
    )
    assert stored("key") == [("earlier",), ("chosen",)]


def test_the_open_page_has_its_late_title_and_is_never_a_covered_one(event, person):
    store_together(
        Entry(event("route", title="Home")),
        Entry(event("title", title="Waste")),
        Entry(event("history", f"{HOME}unseen", blocked="covered")),
        Entry(event("title", f"{HOME}other-tab", key="other", title="Jobs")),
    )
    page = page_now_open(person)
    assert (page.url, page.title) == (HOME, "Waste")
