"""Who holds a place. People who come by a link often leave without a word, so a silent one's place is offered again."""

from datetime import datetime, timedelta

from django.db.models import Exists, OuterRef, Q, QuerySet

from studysite.design.schema import Design
from studysite.studies.models import Block, Link, Participant, Status
from studysite.studies.models.participants import UNFINISHED


def _silent_since(design: Design, now: datetime) -> datetime:
    return now - timedelta(seconds=design.reoffer_after)


def dropped_out(design: Design, now: datetime, path: str = "") -> Q:
    """The condition on participants who came by a link, and are neither finished nor still active.

    It is undone if a silent one comes back. `path` leads to the participant from another model, as "participant__".
    """
    is_silent = Q(**{f"{path}status__in": UNFINISHED, f"{path}seen_at__lt": _silent_since(design, now)})
    has_left = Q(**{f"{path}status__in": (Status.ABANDONED, Status.WITHDRAWN)})
    return Q(**{f"{path}device__gt": ""}) & (is_silent | has_left)


def counted_in_balance(people: QuerySet[Participant], design: Design, now: datetime) -> QuerySet[Participant]:
    """Those of `people` who count when a newcomer is assigned.

    Within subjects, order and questions cancel out only over whole sequences. So there, anyone who will not finish
    theirs is left out, in the lab too.
    """
    people = people.exclude(status=Status.WITHDRAWN).exclude(dropped_out(design, now))
    if not design.within:
        return people
    is_silent = Q(status__in=UNFINISHED, deadline=None, seen_at__lt=_silent_since(design, now))
    lacks_a_block = Exists(Block.objects.filter(participant=OuterRef("pk"), started_at=None))
    was_ended_early = Q(lacks_a_block, status=Status.TIMED_OUT)
    return people.exclude(Q(status=Status.ABANDONED) | Q(is_excluded=True) | is_silent | was_ended_early)


def is_silent(participant: Participant, now: datetime) -> bool:
    """Whether the participant came by a link, has not ended, and has been silent for so long as to lose their place."""
    is_unfinished = participant.status in UNFINISHED
    return bool(participant.device) and is_unfinished and participant.seen_at < _silent_since(participant.design, now)


def holders(link: Link, now: datetime) -> QuerySet[Participant]:
    """Those who hold one of the link's places: the finished, and the still active."""
    people = link.session.participants.exclude(status=Status.WITHDRAWN)
    return people.exclude(dropped_out(link.session.study.design, now))


def has_free_place(link: Link, now: datetime) -> bool:
    """Whether one more person can be admitted. A personal link is itself a place."""
    return link.is_personal or link.places is None or holders(link, now).count() < link.places
