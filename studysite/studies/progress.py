"""Applying what a participant does. The server owns their position and their clock.

Change a participant only inside `changing`, which locks the row, applies a deadline that has passed, and saves.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import timedelta

from django.db import transaction

from studysite.design.masking import MASK, mask_url, secret_digest
from studysite.design.questionnaire import items
from studysite.questions.evidence import typed_url
from studysite.studies import rows, stages
from studysite.studies.clock import MAX_LOADING_SECONDS, Moment, wind
from studysite.studies.grader import Grader
from studysite.studies.models import LabSession, Outcome, Participant, Reply, Stage, Status, Trial
from studysite.studies.models.participants import Opening

# A browser that was there at the deadline reports within this time, even if its timers are throttled.
RETURN_SECONDS = 120
_SEEN_EVERY = timedelta(seconds=5)


@contextmanager
def changing(participant: Participant, now: Moment) -> Iterator[Participant]:
    """Give the participant as they are now, locked. They and their block are saved at the end."""
    with rows.locked(participant) as person:
        while _is_overdue(person, now):
            assert person.deadline is not None
            stages.apply_deadline(person, now.plus(person.deadline - now.lab))
        yield person


def _is_overdue(participant: Participant, now: Moment) -> bool:
    return participant.status == Status.RUNNING and participant.deadline is not None and now.lab >= participant.deadline


def settle_overdue(now: Moment) -> None:
    """Apply every deadline that has passed."""
    for participant in Participant.objects.filter(status=Status.RUNNING, deadline__lte=now.lab):
        with changing(participant, now):
            pass


def _just_missed(participant: Participant, now: Moment) -> bool:
    return participant.deadline is not None and participant.is_over and now.lab <= participant.deadline + RETURN_SECONDS


def attend(participant: Participant, now: Moment) -> Participant:
    """Note that the participant's browser is there, and give their present state. Writes only when it must."""
    if _is_overdue(participant, now) or participant.status == Status.ABANDONED:
        with changing(participant, now) as participant:
            _be_present(participant, now)
    elif now.at - participant.seen_at > _SEEN_EVERY and participant.stage != Stage.DONE:
        Participant.objects.filter(pk=participant.pk).update(seen_at=now.at)
    return participant


def _be_present(participant: Participant, now: Moment) -> None:
    participant.seen_at = now.at
    if participant.status != Status.ABANDONED or participant.deadline is None:
        return
    # Someone who comes back from the withdrawal page was there all along, however long they thought about it.
    if _just_missed(participant, now) or participant.is_on_withdrawal_page:
        stages.come_back(participant)


def note_withdrawal_page(participant: Participant, is_shown: bool) -> None:
    """Note whether the question window shows the withdrawal page. Call it after `attend`."""
    is_deciding = is_shown and participant.status == Status.RUNNING
    if participant.is_on_withdrawal_page != is_deciding:
        participant.is_on_withdrawal_page = is_deciding
        Participant.objects.filter(pk=participant.pk).update(is_on_withdrawal_page=is_deciding)


def ready(participant: Participant, now: Moment) -> None:
    """Start the participant, who has read the instructions, or put them in the waiting room."""
    with transaction.atomic():
        # Held until they are in the waiting room, so that they cannot enter it just after it was emptied.
        session = LabSession.objects.select_for_update(no_key=True).get(pk=participant.session_id)
        with changing(participant, now) as person:
            if person.stage == Stage.INSTRUCTIONS and session.holds_start:
                person.stage = Stage.WAITING_ROOM
            elif person.stage == Stage.INSTRUCTIONS:
                stages.start(person, now)


def respond(
    participant: Participant, position: int, action: str, answer: str, evidence: str, now: Moment, digest: str = ""
) -> bool:
    """Apply a response to the trial at `position`, and say whether it was applied: a closed one stays closed.

    `action` is answer, skip or draft. What comes during a pause, or just after the deadline, is kept as a draft.
    `evidence` is an address as it was typed, or a logged one with its `digest`.
    """
    with changing(participant, now) as person:
        _be_present(person, now)
        trial = rows.trial_at(person, position)
        if trial is None:
            return False
        is_late = _has_just_timed_out(person, trial, now)
        if trial.outcome != Outcome.OPEN and not is_late:
            return False
        trial.answer = answer
        trial.evidence_digest = digest or _digest_of(person, trial, evidence)
        trial.evidence_url = mask_url(evidence)
        if action == "draft" or is_late or person.holds:
            rows.save(person, trial)
            return action == "draft"
        if action == "skip":
            trial.answer = trial.evidence_url = trial.evidence_digest = ""
            outcome = Outcome.SKIPPED
        elif person.block.tasks[trial.question].deck:
            outcome = Outcome.SORTED
        else:
            with Grader(person.design, person.study.digest_key) as grader:
                outcome = grader.outcome(person.block.site, trial) or Outcome.WRONG
        if person.opening == Opening.LOADING and now.lab < (person.running_since or 0):
            # Whoever answers a question that is still held back knew it already, so their wait counts.
            person.running_since = (person.running_since or 0) - MAX_LOADING_SECONDS
            wind(person, now)
        stages.close_trial(person, trial, outcome, now)
        stages.move_on(person, now)
        return True


def _has_just_timed_out(participant: Participant, trial: Trial, now: Moment) -> bool:
    if trial.outcome != Outcome.TIMED_OUT:
        return False
    if participant.is_over:
        return _just_missed(participant, now)
    return trial.position >= participant.position - 1


def _digest_of(participant: Participant, trial: Trial, evidence: str) -> str:
    """The digest of what a typed address holds in secret.

    The participant may have been shown the address masked, as their draft or as the page now open.
    """
    url = typed_url(evidence, participant.design.sites[participant.block.site].home)
    if url is None:
        return ""
    if MASK not in url:
        return secret_digest(participant.study.digest_key, url)
    if evidence == trial.evidence_url:
        return trial.evidence_digest
    viewed = participant.events.filter(url=url).order_by("at", "pk").last()
    return viewed.digest if viewed else ""


def rate_ease(participant: Participant, position: int, ease: int | None, now: Moment) -> None:
    """Store the ease rating of the trial at `position`, and go on. A rating for another trial changes nothing."""
    with changing(participant, now) as person:
        if person.stage != Stage.EASE or person.position != position:
            return
        trial = rows.present_trial(person)
        trial.ease = ease
        rows.save(person, trial, ["ease"])
        stages.leave_ease(person, now)


def reply(participant: Participant, stage: str, values: Mapping[str, str], now: Moment) -> None:
    """Store the questionnaire of this stage, and go on. An item left empty has no row, unless it is a check."""
    with changing(participant, now) as person:
        is_current = person.stage == stage and person.block_number == participant.block_number
        if not is_current or stage not in (Stage.BEFORE, Stage.BLOCK, Stage.AFTER):
            return
        checks = {item.id for item in items(person.design, stage) if item.expect}
        block_number = person.block_number if stage == Stage.BLOCK else 0
        Reply.objects.bulk_create(
            Reply(participant=person, item=item, block_number=block_number, value=value)
            for item, value in values.items()
            if value or item in checks
        )
        stages.leave_questionnaire(person)
