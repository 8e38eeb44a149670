from datetime import UTC, datetime, timedelta

from studysite.browsing.event_store import log_outage, page_now_open
from studysite.browsing.logged import LoggedEvent, logged
from studysite.browsing.trial_views import trial_views
from studysite.studies import proctoring, progress
from studysite.studies.models import Participant, Trial


def at(seconds):
    return datetime(2026, 1, 1, tzinfo=UTC) + timedelta(seconds=seconds)


def link(url, seconds, **fields):
    return LoggedEvent(kind="link", url=url, at=at(seconds), **fields)


def summary(views):
    return [(view.trial.question, view.event.url, view.seconds) for view in views]


def test_a_view_belongs_to_the_open_trial_and_lasts_no_longer():
    trials = [Trial(question="one", opened_at=at(0)), Trial(question="two", opened_at=at(30)), Trial(question="never")]
    events = [link("/early", -1), link("/a", 10), link("/b", 30), link("/c", 45), link("/late", 61)]
    views = trial_views(Participant(ended_at=at(60)), trials, events)
    assert summary(views) == [("one", "/early", 11), ("one", "/a", 20), ("two", "/b", 15), ("two", "/c", 15)]


def test_a_page_that_stays_open_into_the_next_trial_counts_only_in_its_own():
    trials = [Trial(question="one", opened_at=at(0)), Trial(question="two", opened_at=at(30))]
    views = trial_views(Participant(), trials, [link("/a", 10), link("/still-open", 50)])
    assert summary(views) == [("one", "/a", 20), ("two", "/still-open", None)]


def test_a_pause_does_not_make_a_view_longer_than_its_trial():
    trials = [Trial(question="one", opened_at=at(0), seconds=8)]
    views = trial_views(Participant(ended_at=at(600)), trials, [link("/a", 0)])
    assert summary(views) == [("one", "/a", 8)]


def test_there_are_no_views_before_any_trial_has_opened():
    assert trial_views(Participant(), [Trial(question="one")], [link("/a", 0)]) == []


def test_a_source_has_the_digest_with_which_it_was_last_viewed():
    events = [link("/?pin=***", 0, digest="first"), link("/?pin=***", 5, digest="second"), link("/a", 10)]
    views = trial_views(Participant(), [Trial(opened_at=at(0))], events)
    assert [view.source_digest for view in views] == ["", "first", "second"]


def test_no_view_includes_a_pause_an_outage_or_an_ease_rating(lab):
    room = lab(questionnaire=[{"use": "seq"}])
    person = room.start()

    def view(url, seconds):
        person.events.create(key=url, kind="link", url=url, at=room.now.at)
        room.wait(seconds)

    view("/first", 100)
    view("/paused", 3)
    proctoring.pause(person, True, "pat", room.now)
    proctoring.pause_room(person.session, True, "pat", room.now)
    room.wait(20)
    proctoring.pause(person, False, "pat", room.now)
    room.wait(20)
    proctoring.pause_room(person.session, False, "pat", room.now)
    assert page_now_open(person).url == "/paused"
    room.wait(2)
    view("/down", 10)
    log_outage(room.now.plus(-8).at, room.now.plus(-2).at)
    view("/rated", 0)
    room.answer(person, after=7)
    room.wait(30)
    progress.rate_ease(room.fresh(person), 1, 4, room.now)
    view("/next", 0)
    room.answer(person, after=9)

    views = trial_views(room.fresh(person), person.trials, logged(person.events.all()))
    seconds = {view.event.url: view.seconds for view in views}
    assert seconds == {"/first": 100, "/paused": 5, "/down": 5, "/rated": 7, "/next": 9}


def test_a_question_that_opens_during_a_pause_counts_no_time_until_it_ends(lab):
    room = lab(questionnaire=[{"use": "seq"}])
    person = room.start()
    person.events.create(key="first", kind="link", url="/first", at=room.now.at)
    room.answer(person, after=7)
    proctoring.pause(person, True, "pat", room.now)
    room.wait(1)
    progress.rate_ease(room.fresh(person), 1, 4, room.now)
    person.events.create(key="start", kind="start", url="/start", at=room.now.at)  # as in a tree
    room.wait(30)
    proctoring.pause(person, False, "pat", room.now)
    room.wait(2)
    person.events.create(key="next", kind="link", url="/next", at=room.now.at)
    room.answer(person, after=50)

    views = trial_views(room.fresh(person), person.trials, logged(person.events.all()))
    assert {view.event.url: view.seconds for view in views} == {"/first": 7, "/start": 2, "/next": 50}
