"""The list of a study's participants."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render

from studysite.console.access import researchers, study_named
from studysite.console.files import csv_download
from studysite.console.forms import wants_csv
from studysite.console.paging import PEOPLE_A_PAGE, paged
from studysite.studies.models import Block, Participant, label_of, shown_status_of
from studysite.studies.payments import listed_dues

_COLUMNS = ["participant", "cohort", "session", "site", "treatment", "status", "correct", "seconds", "consented"]


class PersonRow(NamedTuple):
    """One participant's line. A factor that varies among their blocks has its levels in the order that they met."""

    pk: int
    label: str
    cohort: str
    session: str
    sites: str
    treatments: str
    status: str
    correct: int
    seconds: float
    consented_at: datetime


def _levels(in_order: Sequence[str]) -> str:
    return in_order[0] if len(set(in_order)) == 1 else " → ".join(in_order)


def _rows(people: QuerySet[Participant]) -> Iterator[PersonRow]:
    fields = ("pk", "cohort", "number", "session__name", "status", "is_excluded", "consented_at")
    # The people are read first, so that anyone who consents meanwhile is left out, and lacks no blocks.
    listed = list(listed_dues(people, *fields))
    blocks_of = defaultdict(list)
    stored = Block.objects.filter(participant__in=people).order_by("participant", "number")
    for participant, site, treatment, used in stored.values_list("participant", "site", "treatment", "used"):
        blocks_of[participant].append((site, treatment, used))
    for balance, (pk, cohort, number, session, status, is_excluded, consented_at) in listed:
        sites, treatments, seconds = zip(*blocks_of[pk], strict=True)
        yield PersonRow(
            pk=pk,
            label=label_of(cohort, number),
            cohort=cohort,
            session=session,
            sites=_levels(sites),
            treatments=_levels(treatments),
            status=shown_status_of(status, is_excluded),
            correct=balance.correct,
            seconds=sum(seconds),
            consented_at=consented_at,
        )


def _csv_row(row: PersonRow) -> list[object]:
    return [
        row.label,
        row.cohort,
        row.session,
        row.sites,
        row.treatments,
        row.status,
        row.correct,
        round(row.seconds),
        row.consented_at.isoformat(timespec="seconds"),
    ]


@researchers
def index(request: HttpRequest, name: str) -> HttpResponseBase:
    """List the participants of every cohort, with their cells and scores."""
    study = study_named(name)
    people = study.participants.order_by("cohort", "number")
    if wants_csv(request):
        return csv_download(f"{name}-participants.csv", _COLUMNS, map(_csv_row, _rows(people)))
    listed = paged(request, people.values_list("pk", flat=True), PEOPLE_A_PAGE)
    context = {"study": study, "listed": listed, "rows": list(_rows(people.filter(pk__in=list(listed))))}
    return render(request, "console/people.html", context)
