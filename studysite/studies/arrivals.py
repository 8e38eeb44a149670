"""From opening a link to having a place. Nothing is used up before consent."""

import hmac
import random
import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet

from analysis.cell import Cell
from crawler.errors import UserError
from studysite.design.recruitment import Ending, Recruitment, WayBack
from studysite.design.schema import Design
from studysite.runtime.compiled import compiled, first
from studysite.studies import places, progress, stages
from studysite.studies.clock import Moment
from studysite.studies.codes import draw_letters, unused_session_name
from studysite.studies.enrolment import check_cell, enrol
from studysite.studies.lifecycle import locked
from studysite.studies.links import is_open, lab_only_treatments
from studysite.studies.models import Arrival, Code, Cohort, Link, Participant, Refusal, Reply, Seat, Stage, Study
from studysite.studies.models.links import new_key

MIXED = "mixed"
_PREVIEW_SESSION = "own browser"
_SCREENING_KEPT_FOR = timedelta(hours=1)


class Display(NamedTuple):
    """What is kept of someone's device: its class, and the size of the window in CSS pixels."""

    device: str
    window_width: int | None = None
    window_height: int | None = None


@dataclass(frozen=True)
class Caller:
    """Whoever has opened a link, as far as their request says. They need not have arrived yet."""

    link: Link
    cookie: str  # their browser's secret, or "" if it sent none
    personal_key: str = ""
    panel_id: str = ""

    @property
    def design(self) -> Design:
        """The design of the link's study."""
        return self.link.session.study.design

    @property
    def recruitment(self) -> Recruitment | None:
        """The panel that sends people by this link, if one does."""
        return self.design.recruitment if self.link.uses_panel else None

    def way_back(self, ending: Ending) -> WayBack | None:
        """What they take back to their panel if their visit ends in this way, or None if they have no panel."""
        return self.recruitment.way_back(ending, self.panel_id) if self.recruitment else None

    def _digest(self, text: str) -> str:
        key = self.link.session.study.digest_key
        return hmac.new(key.encode(), f"{self.link.cohort} {text}".encode(), "sha256").hexdigest()

    @property
    def browser(self) -> str:
        """What their seat knows their browser by."""
        return self._digest(f"browser {self.cookie}")

    @property
    def identity(self) -> str | None:
        """What admits them once, by whichever of the study's open links they come, or None if nothing can."""
        if self.panel_id:
            return self._digest(f"panel {self.panel_id}")
        return self.browser if self.cookie else None

    def arrival(self) -> Arrival | None:
        """Their arrival, on this device or another, or None."""
        if self.personal_key:
            return Arrival.objects.filter(key=self.personal_key).first()
        return Arrival.objects.filter(identity=self.identity).first() if self.identity else None

    def seat(self) -> Seat | None:
        """Their browser's seat, with its arrival, or None if this browser has not passed the checks."""
        if self.personal_key:
            return first(_seats_by_personal_key(self.browser, self.personal_key))
        return first(_seats_by_identity(self.browser, self.identity)) if self.identity else None


@compiled
def _seats_by_personal_key(browser: str, key: str) -> QuerySet[Seat]:
    return Seat.objects.select_related("arrival").filter(browser=browser, arrival__key=key)


@compiled
def _seats_by_identity(browser: str, identity: str) -> QuerySet[Seat]:
    return Seat.objects.select_related("arrival").filter(browser=browser, arrival__identity=identity)


@compiled
def _open_links(key: str) -> QuerySet[Link]:
    return Link.objects.select_related("session__study__version").filter(key=key, is_personal=False)


@compiled
def _personal_links(key: str) -> QuerySet[Link]:
    return Link.objects.select_related("session__study__version").filter(arrivals__key=key)


def find_caller(key: str, cookie: str) -> Caller | None:
    """Whoever has opened the link or the personal link with this key, or None if there is no such link."""
    if link := first(_open_links(key)):
        return Caller(link, cookie)
    if link := first(_personal_links(key)):
        return Caller(link, cookie, personal_key=key)
    return None


def _locked_arrival(caller: Caller) -> Arrival:
    arrivals = Arrival.objects.select_for_update(no_key=True)
    if caller.personal_key:
        return arrivals.get(key=caller.personal_key)
    if caller.identity is None:
        return Arrival.objects.create(link=caller.link)
    return arrivals.get_or_create(identity=caller.identity, defaults={"link": caller.link})[0]


def is_undecided(arrival: Arrival) -> bool:
    """Whether they have neither been given a place nor been screened out."""
    return arrival.code_id is None and arrival.refusal != Refusal.SCREENED_OUT


def _has_ended(arrival: Arrival) -> bool:
    if arrival.code_id is None:
        return arrival.refusal == Refusal.SCREENED_OUT
    return Participant.objects.filter(code=arrival.code_id, stage=Stage.DONE).exists()


def _failed_check(caller: Caller, arrival: Arrival, display: Display, can_run: bool) -> Refusal | None:
    if not caller.cookie:
        return Refusal.BROWSER
    if _has_ended(arrival):  # Any browser can show the last page, which has their own code for the panel.
        return None
    if not can_run:
        return Refusal.BROWSER
    if display.device not in caller.design.devices and not caller.link.is_preview:
        return Refusal.DEVICE
    return None


@transaction.atomic
def arrive(caller: Caller, display: Display, can_run: bool, now: Moment) -> Refusal | None:
    """Count the caller's arrival, and give their browser a seat. Return the reason if it cannot have one.

    Such a reason is never final, since they may come again with another browser or device.
    """
    link = caller.link
    arrival = _locked_arrival(caller)
    refusal = _failed_check(caller, arrival, display, can_run)
    arrival.arrived_at = arrival.arrived_at or now.at
    # A mail scanner that runs scripts may come after the person, and must not undo what they have done.
    if is_undecided(arrival) and not arrival.seats.exists():
        arrival.refusal = refusal or ""
    arrival.save()
    if refusal is None:
        defaults = {"token": secrets.token_hex(20), "code_id": arrival.code_id, **display._asdict()}
        arrival.seats.get_or_create(browser=caller.browser, defaults=defaults)
    if refusal is None and link.is_preview and arrival.code_id:  # A preview has its place before any browser comes.
        note_display(Participant.objects.get(code=arrival.code_id), display)
    return refusal


def note_refusal(arrival: Arrival, refusal: str) -> None:
    """Record why someone has no place, or with "" that they may go on. Their screening answers go with a refusal."""
    undecided = Arrival.objects.filter(pk=arrival.pk, code=None).exclude(refusal=Refusal.SCREENED_OUT)
    if refusal in (Refusal.SCREENED_OUT, Refusal.NO_CONSENT):
        undecided.update(refusal=refusal, screening=None)
    else:
        undecided.update(refusal=refusal)
    arrival.refresh_from_db()


def is_screened(arrival: Arrival, design: Design) -> bool:
    """Whether they have given an admitted answer to each of the design's screening questions, as those are now."""
    return _are_admitted(arrival.screening or {}, design)


def _are_admitted(answers: Mapping[str, str], design: Design) -> bool:
    return all(answers.get(question.id) in question.admit for question in design.screening)


def screen(arrival: Arrival, design: Design, answers: Mapping[str, str], now: Moment) -> None:
    """Apply the answers to the screening questions. Being screened out is final, and those answers are not kept."""
    if _are_admitted(answers, design):
        undecided = Arrival.objects.filter(pk=arrival.pk, code=None).exclude(refusal=Refusal.SCREENED_OUT)
        undecided.update(screening=dict(answers), arrived_at=now.at)
        arrival.refresh_from_db()
    else:
        note_refusal(arrival, Refusal.SCREENED_OUT)


def forget_screening(now: datetime) -> None:
    """Erase the screening answers of those who passed a while ago and have not consented. That they passed is kept."""
    stale = Arrival.objects.filter(screening__isnull=False, arrived_at__lt=now - _SCREENING_KEPT_FOR)
    stale.exclude(screening={}).update(screening={})


@transaction.atomic
def admit(caller: Caller, seat: Seat, stratum: str, now: Moment) -> None:
    """Give the caller, who has consented, a place if the link is open and has one. A repeat changes nothing."""
    design = locked(caller.link.session.study).design
    link = Link.objects.select_related("session__study__version").get(pk=caller.link.pk)
    arrival = _locked_arrival(caller)
    is_eligible = is_undecided(arrival) and is_screened(arrival, design)
    if not (is_eligible and is_open(link, now.at) and places.has_free_place(link, now.at)):
        return
    if design.stratify_by_device:
        stratum = f"{stratum}, {seat.device}" if stratum else seat.device
    cell = _remote_cell(design) if lab_only_treatments(design) else None
    arrival.link = link  # They may have come by another of the study's links first.
    arrival.panel_id = caller.panel_id
    participant = _give_place(arrival, stratum, cell, now)
    note_display(participant, Display(seat.device, seat.window_width, seat.window_height))


def _give_place(arrival: Arrival, stratum: str, cell: Cell | None, now: Moment) -> Participant:
    link = arrival.link
    arrival.code = Code.objects.create(session=link.session, letters=draw_letters(), cohort=link.cohort)
    participant = enrol(arrival.code, now, stratum, cell)
    answers = arrival.screening or {}
    Reply.objects.bulk_create(Reply(participant=participant, item=item, value=value) for item, value in answers.items())
    arrival.refusal = ""
    arrival.screening = None
    arrival.save()
    arrival.seats.update(code=arrival.code)
    return participant


def note_display(participant: Participant, display: Display) -> None:
    """Keep the display on which the participant starts. If they later use another class of device, it is `MIXED`."""
    if participant.is_over:
        return
    if participant.started_at is None or not participant.device:
        changes = display._asdict()
    elif participant.device not in (display.device, MIXED):
        changes = {"device": MIXED}
    else:
        return
    Participant.objects.filter(pk=participant.pk).update(**changes)
    participant.refresh_from_db(fields=list(changes))


def remote_cells(design: Design) -> list[Cell]:
    """The cells that can be shown in anyone's own browser, with all the other cells of the same participant."""
    lab_only = lab_only_treatments(design)
    groups = [group for group in design.groups if all(cell.treatment not in lab_only for cell in group)]
    return [cell for group in groups for cell in group]


def _remote_cell(design: Design) -> Cell:
    """Only a researcher's own link admits anyone to a study that also has cells for the lab."""
    return random.choice(remote_cells(design))


@transaction.atomic
def own_arrival(study: Study, cell: Cell | None, now: Moment) -> Arrival:
    """A personal link for a researcher, as a pilot: on the first question of `cell`, or else before consent."""
    study = locked(study)
    arrival = Arrival.objects.create(link=_preview_link(study), key=new_key())
    if cell is not None:
        check_cell(study, cell)
        if cell not in remote_cells(study.design):
            raise UserError(f"The cell {cell} needs a lab's browser, since its participants may browse the whole web.")
        with progress.changing(_give_place(arrival, "", cell, now), now) as participant:
            participant.holds = []
            stages.start(participant, now)
    return arrival


def _preview_link(study: Study) -> Link:
    if link := Link.objects.filter(session__study=study, is_preview=True).first():
        return link
    session = study.sessions.create(name=unused_session_name(study, _PREVIEW_SESSION))
    return Link.objects.create(session=session, cohort=Cohort.PILOT, is_personal=True, is_preview=True)
