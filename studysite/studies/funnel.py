"""How far the people who opened a link have got."""

from collections import Counter
from datetime import datetime
from typing import NamedTuple

from django.db.models import Count, Q

from studysite.studies import places
from studysite.studies.models import Link, Refusal, Status
from studysite.studies.models.participants import STOPPED_BY_EXCLUSION, UNFINISHED


class FunnelStep(NamedTuple):
    """The people who reached a step, and what became of those who went no further, by the reason."""

    name: str
    people: int
    stopped: dict[str, int]


def funnel(link: Link, now: datetime) -> list[FunnelStep]:
    """The steps from arrival to completion. Each has the people of the one before, less those who stopped there."""
    design = link.session.study.design
    unplaced = link.arrivals.filter(code=None, arrived_at__isnull=False)
    refused = Counter(dict(unplaced.values_list("refusal").annotate(Count("pk"))))
    unscreened = unplaced.filter(refusal="", screening__isnull=True).count() if design.screening else 0

    def because(*reasons: Refusal) -> dict[str, int]:
        return {str(reason.label): refused[reason] for reason in reasons}

    at_screening = because(Refusal.SCREENED_OUT) | {"Has not answered the screening questions": unscreened}
    at_consent = because(Refusal.NO_CONSENT) | {"Has not answered the consent form": refused[""] - unscreened}
    stops = {"Arrived": because(Refusal.BROWSER, Refusal.DEVICE, Refusal.FULL)}
    if design.screening or refused[Refusal.SCREENED_OUT]:
        stops["Passed the checks"] = at_screening
        stops["Passed screening"] = at_consent
    else:
        stops["Passed the checks"] = at_consent
    stops |= _stops_of_participants(link, now)

    people = refused.total() + link.session.participants.count()
    steps = []
    for name, stopped in stops.items():
        steps.append(FunnelStep(name, people, {reason: count for reason, count in stopped.items() if count}))
        people -= sum(stopped.values())
    return steps


def _stops_of_participants(link: Link, now: datetime) -> dict[str, dict[str, int]]:
    is_gone = places.dropped_out(link.session.study.design, now)
    is_unfinished = Q(status__in=UNFINISHED)
    has_started = Q(started_at__isnull=False)
    is_abandoned = Q(status=Status.ABANDONED) & ~STOPPED_BY_EXCLUSION
    counts = link.session.participants.aggregate(
        withdrawn=Count("pk", filter=Q(status=Status.WITHDRAWN)),
        reading=Count("pk", filter=~has_started & is_unfinished & ~is_gone),
        gone_before=Count("pk", filter=~has_started & (is_abandoned | is_unfinished & is_gone)),
        stopped_before=Count("pk", filter=~has_started & STOPPED_BY_EXCLUSION),
        answering=Count("pk", filter=has_started & is_unfinished & ~is_gone),
        gone_after=Count("pk", filter=has_started & (is_abandoned | is_unfinished & is_gone)),
        stopped_after=Count("pk", filter=has_started & STOPPED_BY_EXCLUSION),
    )
    return {
        "Consented": {
            "About to start": counts["reading"],
            "Dropped out": counts["gone_before"],
            "Stopped by an exclusion": counts["stopped_before"],
            "Withdrew": counts["withdrawn"],
        },
        "Started": {
            "Answering now": counts["answering"],
            "Dropped out": counts["gone_after"],
            "Stopped by an exclusion": counts["stopped_after"],
        },
        "Completed": {},
    }
