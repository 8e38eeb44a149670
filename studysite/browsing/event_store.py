"""Storing what the server and the recorder report, and reading the latest of it back."""

import secrets
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db import transaction
from django.db.models import BooleanField, ExpressionWrapper, F, Q, QuerySet, Window
from django.db.models.functions import RowNumber
from django.utils import timezone

from studysite.browsing.events import ADDED_LINK_KINDS, FAULT_KINDS, Fault, Kind
from studysite.runtime.compiled import compiled
from studysite.studies.clock import COASTS_FOR, log_change
from studysite.studies.models import Event, Outcome, Participant, Seat, Status, Trial
from studysite.studies.models.participants import UNFINISHED

_CLOCK_JUMP = 120  # seconds; a delivery that is slower by more is the seat's clock being set back
_MAX_CORRECTION = 15  # seconds; a larger change is the seat's clock being set
_RECENT_EVENTS = 12
_LATEST_FIRST = ("-at", "-pk")
_CLOCKS_AGREE_WITHIN = timedelta(seconds=3)
_NOT_ABOUT_A_SHOWN_PAGE = (Kind.LEAVE, Kind.CLICK, Kind.PRESS, *FAULT_KINDS, *ADDED_LINK_KINDS)


class Entry(NamedTuple):
    """An event to store, with what it says of the server's own events."""

    event: Event
    replaces: str = ""  # the key of the server's event for the same page
    embedded: str = ""  # the address of a frame that the page loaded, which the server may have taken for a view


class Report(NamedTuple):
    """Events from one seat.

    `delay` is the time of arrival less the time of sending by the seat's clock, or None when the server timed them.
    """

    seat: int
    entries: list[Entry]
    delay: float | None = None


@transaction.atomic
def store(reports: Sequence[Report]) -> None:
    """Store each event once, on the server's clock. Nothing is stored for someone who has withdrawn."""
    entries = [entry for report in reports for entry in report.entries]
    present = dict(_lock_participants(list({entry.event.participant_id for entry in entries})))
    if ended := [key for key, status in present.items() if status not in UNFINISHED]:
        Participant.objects.filter(pk__in=ended).update(changed_at=timezone.now())  # Stored reports are out of date.
    _put_on_server_clock([report for report in reports if report.delay is not None and report.entries])

    served = []
    recorded = []
    for entry in entries:
        event = entry.event
        if event.participant_id not in present or event.kind == Kind.FRAME:
            continue
        if event.reporter == Event.Reporter.RECORDER:
            recorded.append(event)
        else:
            served.append(event)

    # A server's event and the recorder's event that replaces it may come together.
    Event.objects.bulk_create(served, ignore_conflicts=True)
    _supersede([entry for entry in entries if entry.replaces])
    Event.objects.bulk_create(recorded, ignore_conflicts=True)
    for entry in entries:
        if entry.event.kind == Kind.FRAME and entry.embedded:
            _retract_embedded(entry.event, entry.embedded)


@compiled
def _lock_participants(keys: list[int]) -> QuerySet[Participant, tuple[int, str]]:
    """Return the key and status of those who have not withdrawn. The lock keeps an event out of a withdrawal's way."""
    present = Participant.objects.filter(pk__in=keys).exclude(status=Status.WITHDRAWN)
    return present.select_for_update(no_key=True).order_by("pk").values_list("pk", "status")


def _retract_embedded(event: Event, embedded: str) -> None:
    """Delete the view that the server logged for a frame. The event's time is when its page began to load."""
    served = Event.objects.filter(
        participant=event.participant_id,
        reporter=Event.Reporter.SERVER,
        kind__in=(Kind.LINK, Kind.TYPED, Kind.RELOAD),
        url=embedded,
        blocked="",
    )
    is_since = Q(at__gt=event.at) | Q(referrer=event.url, at__gt=event.at - _CLOCKS_AGREE_WITHIN)
    if latest := served.filter(is_since).order_by("at", "pk").last():
        latest.delete()


@compiled
def _clock_skews(seats: list[int]) -> QuerySet[Seat, tuple[int, float | None]]:
    return Seat.objects.filter(pk__in=seats).values_list("pk", "clock_skew")


def _put_on_server_clock(reports: list[Report]) -> None:
    """The quickest delivery so far is the best measure of the two clocks' difference."""
    skews = dict(_clock_skews([report.seat for report in reports]))
    for report in reports:
        assert report.delay is not None
        known = skews.get(report.seat)
        if known is not None and known <= report.delay <= known + _CLOCK_JUMP:
            continue
        skews[report.seat] = report.delay
        Seat.objects.filter(pk=report.seat).update(clock_skew=report.delay)
        if known is not None and 0 < known - report.delay < _MAX_CORRECTION:
            _correct_recent_events(report, timedelta(seconds=known - report.delay))
    for report in reports:
        for entry in report.entries:
            entry.event.at += timedelta(seconds=skews[report.seat] or 0)


def _correct_recent_events(report: Report, too_late_by: timedelta) -> None:
    """Timed by a slower delivery, they would otherwise sort after events that followed them closely."""
    assert report.delay is not None
    first = report.entries[0].event
    since = first.at + timedelta(seconds=report.delay - _MAX_CORRECTION)
    recent = Event.objects.filter(participant=first.participant_id, reporter=Event.Reporter.RECORDER, at__gt=since)
    recent.update(at=F("at") - too_late_by)


@compiled
def _served_events(participants: list[int], keys: list[str]) -> QuerySet[Event]:
    return Event.objects.filter(participant__in=participants, reporter=Event.Reporter.SERVER, key__in=keys)


def _supersede(entries: list[Entry]) -> None:
    """The server logs every page that it sends, for clients without JavaScript. The recorder's event replaces that."""
    if not entries:
        return
    participants = [entry.event.participant_id for entry in entries]
    candidates = _served_events(participants, [entry.replaces for entry in entries])
    by_key = {(served.participant_id, served.key): served for served in candidates}
    replaced = []
    for entry in entries:
        served = by_key.get((entry.event.participant_id, entry.replaces))
        if served is None:
            continue
        # A site window that opens behind another looks to its page like a background tab.
        if entry.event.kind == Kind.FRAME and served.kind == Kind.START:
            continue
        _inherit(entry.event, served)
        replaced.append(served.pk)
    Event.objects.filter(pk__in=replaced).delete()


def _inherit(event: Event, served: Event) -> None:
    """Keep what only the server could know: a posted or redirected search, and how the page was asked for."""
    if event.fault != Fault.CHALLENGE:
        event.search = event.search or served.search
        event.query = event.query or served.query
    if event.kind == Kind.FRAME:
        return
    is_link_without_referrer = event.kind == Kind.TYPED and served.kind == Kind.LINK
    if served.kind == Kind.START or is_link_without_referrer:
        event.kind = served.kind


def _shown_with_titles() -> QuerySet[Event]:
    return Event.objects.filter(blocked="").exclude(kind__in=_NOT_ABOUT_A_SHOWN_PAGE)


def _shown(participant: int) -> QuerySet[Event]:
    return _shown_with_titles().filter(participant=participant).exclude(kind=Kind.TITLE)


@compiled
def _recent_events(participant: int) -> QuerySet[Event]:
    return _shown_with_titles().filter(participant=participant).order_by(*_LATEST_FIRST)[:_RECENT_EVENTS]


def page_now_open(participant: Participant) -> Event | None:
    """Return the event of the page that was last shown, with the page's latest title, or None if none was.

    What was shown before a question began afresh is no longer open.
    """
    recent = _recent_events(participant.pk)
    page = next(_with_titles(recent), None) or _shown(participant.pk).order_by(*_LATEST_FIRST).first()
    return page if page and is_still_open(page, participant) else None


def is_still_open(page: Event, participant: Participant) -> bool:
    """Return whether the page that was last shown came after a question last began afresh."""
    return participant.browsing_since is None or page.at >= participant.browsing_since


def latest_pages(people: Iterable[Participant], most: int) -> dict[int, list[Event]]:
    """Return the events of each one's last few pages, by their id: the latest first, each with its latest title."""
    # Titles are numbered apart, so that a page which keeps changing its title hides no other.
    is_title = ExpressionWrapper(Q(kind=Kind.TITLE), BooleanField())
    place = Window(RowNumber(), partition_by=[F("participant"), is_title], order_by=_LATEST_FIRST)
    numbered = _shown_with_titles().filter(participant__in=[person.pk for person in people]).annotate(place=place)
    recent = Event.objects.filter(pk__in=numbered.filter(place__lte=most).values("pk"))
    by_person = defaultdict(list)
    for event in recent.order_by(*_LATEST_FIRST):
        by_person[event.participant_id].append(event)
    return {person: list(_with_titles(events)) for person, events in by_person.items()}


def _with_titles(latest_first: Iterable[Event]) -> Iterator[Event]:
    titles: dict[str, str] = {}
    for event in latest_first:
        if event.kind == Kind.TITLE:
            titles.setdefault(event.url, event.title)
        else:
            event.title = titles.get(event.url, event.title)
            yield event


def log_outage(began: datetime, ended: datetime) -> int:
    """Log a fault for everyone who was in a question while navlab stood still, and return their number.

    It marks the page that they had open. If they had opened none in this question, it marks the next.
    """
    running = Trial.objects.filter(outcome=Outcome.OPEN, block__participant__deadline__isnull=False)
    trials = list(running.select_related("block__participant"))
    for trial in trials:
        participant = trial.block.participant
        event = Event(
            participant=participant, reporter=Event.Reporter.SERVER, key=secrets.token_hex(8), fault=Fault.OUTAGE
        )
        page = page_now_open(participant)
        if page and trial.opened_at and page.at >= trial.opened_at:
            event.kind = Kind.FAULT
            event.url = page.url
            event.at = max(began, page.at)
        else:
            event.kind = Kind.NEXT_FAULT
            event.at = ended
        store([Report(seat=0, entries=[Entry(event)])])
        log_change(participant, Event.Clock.STOP, min(began + timedelta(seconds=COASTS_FOR), ended))
        log_change(participant, Event.Clock.RESUME, ended)
    return len(trials)


def seen_in_open_question(participants: list[int]) -> dict[int, list[str]]:
    """Return, for the key of each participant, the addresses that they were shown since their open trial began."""
    seen: dict[int, list[str]] = {participant: [] for participant in participants}
    trials = Trial.objects.filter(block__participant__in=participants, outcome=Outcome.OPEN)
    for participant, opened_at in trials.values_list("block__participant", "opened_at"):
        seen[participant] = list(_shown(participant).filter(at__gte=opened_at).values_list("url", flat=True))
    return seen
