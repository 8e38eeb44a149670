"""What a proctor can do in the room. Each action is recorded with who did it."""

from django.db import transaction
from django.db.models import F

from crawler.errors import UserError
from studysite.design.questionnaire import items
from studysite.runtime.erasure import erase_traces
from studysite.studies import places, progress, stages
from studysite.studies.clock import Moment, wind
from studysite.studies.lifecycle import forget_reports
from studysite.studies.models import Action, Arrival, Hold, LabSession, Participant, RoomAction, Seat, Stage, Status
from studysite.studies.models.participants import UNFINISHED

MAX_ADDED_MINUTES = 240


def record(subject: Participant | LabSession, who: str, kind: str, detail: str = "") -> None:
    """Add to the record of actions that `who` did this to a participant or a lab session."""
    action = Action(study_id=subject.study_id, who=who, kind=kind, detail=detail)
    if isinstance(subject, Participant):
        action.participant = subject
        action.session_id = subject.session_id
    else:
        action.session = subject
    action.save()


def write_note(subject: Participant | LabSession, text: str, who: str) -> None:
    """Record a note on a participant or a lab session. Raises UserError if it is empty."""
    if not text.strip():
        raise UserError("The note is empty.")
    record(subject, who, RoomAction.NOTE, text.strip())


def _refuse_if_over(participant: Participant) -> None:
    if participant.is_over:
        raise UserError(f"{participant.label} has already ended.")


def _refuse_if_withdrawn(participant: Participant) -> None:
    if participant.status == Status.WITHDRAWN:
        raise UserError(f"{participant.label} has withdrawn.")


def _required_reason(reason: str) -> str:
    if not reason.strip():
        raise UserError("Give a reason: the report lists it.")
    return reason.strip()


def _change_room(session: LabSession, **changes: bool) -> list[Participant]:
    LabSession.objects.filter(pk=session.pk).update(**changes)
    return list(session.participants.filter(status__in=UNFINISHED).order_by("pk"))


@transaction.atomic
def set_waiting_room(session: LabSession, holds_start: bool, who: str, now: Moment) -> None:
    """Close the waiting room, or open it, which starts everyone in it and lets latecomers start by themselves."""
    for participant in _change_room(session, holds_start=holds_start):
        with progress.changing(participant, now) as person:
            if person.stage == Stage.WAITING_ROOM and not holds_start:
                stages.start(person, now)
    record(session, who, RoomAction.HOLD_START if holds_start else RoomAction.START_EVERYONE)


@transaction.atomic
def pause_room(session: LabSession, is_paused: bool, who: str, now: Moment) -> None:
    """Stop the clocks of everyone in the lab session, latecomers too, or let them run again."""
    for participant in _change_room(session, is_paused=is_paused):
        with progress.changing(participant, now) as person:
            stages.hold(person, Hold.ROOM, is_paused, now)
    record(session, who, RoomAction.PAUSE_ROOM if is_paused else RoomAction.RESUME_ROOM)


def pause(participant: Participant, is_paused: bool, who: str, now: Moment) -> None:
    """Stop one participant's clock, or let it run again. Raises UserError if they have ended."""
    with progress.changing(participant, now) as person:
        _refuse_if_over(person)
        stages.hold(person, Hold.PERSON, is_paused, now)
        record(person, who, RoomAction.PAUSE if is_paused else RoomAction.RESUME)


def add_time(participant: Participant, minutes: float, who: str, now: Moment) -> None:
    """Lengthen the participant's block, or between blocks the next.

    Raises UserError if they have ended, or for too many minutes.
    """
    if not 0 < minutes <= MAX_ADDED_MINUTES:
        raise UserError(f"Add more than 0 and at most {MAX_ADDED_MINUTES} minutes.")
    with progress.changing(participant, now) as person:
        _refuse_if_over(person)
        if person.block.ended_at:
            person.blocks.filter(number=person.block_number + 1).update(allowed=F("allowed") + 60 * minutes)
        else:
            person.block.allowed += 60 * minutes
        wind(person, now)
        record(person, who, RoomAction.ADD_TIME, f"{minutes:g} min")


@transaction.atomic
def move(participant: Participant, who: str, now: Moment) -> None:
    """Close their seat and stop their clock, until they enter their code at another."""
    if hasattr(participant.code, "arrival"):
        raise UserError(f"{participant.label} came by a link, and has no seat to move from.")
    participant.code.seats.update(is_revoked=True)
    with progress.changing(participant, now) as person:
        stages.hold(person, Hold.MOVE, True, now)
        record(person, who, RoomAction.MOVE)


def end_early(participant: Participant, reason: str, who: str, now: Moment) -> None:
    """End as if their deadline had come. Someone who never started, or has fallen silent, counts as abandoned."""
    with progress.changing(participant, now) as person:
        _refuse_if_over(person)
        person.reason = _required_reason(reason)
        if person.started_at and not places.is_silent(person, now.at):
            stages.end(person, Status.TIMED_OUT, now)
            person.deadline = now.lab  # What they were typing may still arrive.
        else:
            _end_as_absent(person, now)
        record(person, who, RoomAction.END, person.reason)


def _end_as_absent(person: Participant, now: Moment) -> None:
    """End them as if their deadline had passed without them, too long ago for a return to undo it."""
    stages.end(person, Status.ABANDONED, now)
    person.deadline = now.lab - 2 * progress.RETURN_SECONDS


def exclude(participant: Participant, reason: str, who: str, now: Moment) -> None:
    """End their time, and leave them out of the analysis. Their data is kept, and they are still paid.

    Someone who has fallen silent has dropped out, and stays a drop-out if they are included again.
    """
    with progress.changing(participant, now) as person:
        _refuse_if_withdrawn(person)
        person.is_excluded = True
        person.reason = _required_reason(reason)
        if places.is_silent(person, now.at):
            _end_as_absent(person, now)
            person.stage = Stage.DONE
        elif not person.is_over:
            stages.end(person, Status.ABANDONED, now)
            person.stage = Stage.DONE
        record(person, who, RoomAction.EXCLUDE, person.reason)


def include(participant: Participant, who: str, now: Moment) -> None:
    """Undo an exclusion. Someone whom it stopped is analysed as timed out, or may start if they had not."""
    with progress.changing(participant, now) as person:
        _refuse_if_withdrawn(person)
        if not person.is_excluded:
            return
        ended = person.actions.filter(kind=RoomAction.END).first()
        if person.is_stopped_by_exclusion and not ended:
            _undo_ending(person)
        person.is_excluded = False
        person.reason = ended.detail if ended else ""
        record(person, who, RoomAction.INCLUDE)


def _undo_ending(person: Participant) -> None:
    if person.started_at:
        person.status = Status.TIMED_OUT
        return
    person.status = Status.WAITING
    person.ended_at = None
    person.holds = [Hold.ROOM] if person.session.is_paused else []
    has_questionnaire = items(person.design, "before") and not person.replies.exists()
    person.stage = Stage.BEFORE if has_questionnaire else Stage.INSTRUCTIONS


def withdraw(participant: Participant, who: str, now: Moment) -> None:
    """Erase what they answered and viewed, and what was noted about them. The row stays, to be counted.

    A repeat is recorded once, and finishes what a killed process left undone outside the database.
    """
    with progress.changing(participant, now) as person:
        if person.status != Status.WITHDRAWN:
            _return_to_last_block_begun(person)
            record(person, who, RoomAction.WITHDRAW)
        _erase(person, now)
        transaction.on_commit(lambda: erase_traces([person.code.letters]))
    forget_reports(participant.study)


def _erase(person: Participant, now: Moment) -> None:
    """`runtime/erasure.py` does the same in the copies of the database."""
    stages.end(person, Status.WITHDRAWN, now)
    for related in (person.trials, person.events, person.replies):
        related.all().delete()
    person.actions.exclude(kind=RoomAction.PAY).update(detail="")
    person.stage = Stage.DONE
    person.position = 0
    person.blocks.update(used=0, started_at=None, ended_at=None, is_cut_short=False)
    person.block.refresh_from_db()
    person.browsing_since = None
    person.start_url = ""
    person.question_ends = None
    person.stratum = ""
    person.reason = ""
    person.started_at = None
    person.ended_at = None
    _forget_arrival(person)


def _return_to_last_block_begun(person: Participant) -> None:
    """Their drop-out counts in that block. Once its times are erased, only its number can say which it was."""
    if person.block_number > 1 and person.block.started_at is None:
        person.block_number -= 1
        del person.block


def _forget_arrival(person: Participant) -> None:
    """A keyed digest of their panel id stays, so that it is still admitted only once."""
    person.device = ""
    person.window_width = None
    person.window_height = None
    Arrival.objects.filter(code=person.code_id).update(panel_id="")
    Seat.objects.filter(code=person.code_id).update(device="", window_width=None, window_height=None)
