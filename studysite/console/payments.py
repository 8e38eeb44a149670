"""The payment sheet, and its download."""

from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render

from studysite.console.access import proctors_too, researchers, study_named
from studysite.console.files import csv_download
from studysite.console.forms import FlagField, valid_input, wants_csv
from studysite.console.paging import PEOPLE_A_PAGE, paged
from studysite.studies.models import Cohort, Participant, code_text, shown_status_of
from studysite.studies.payments import dues, listed_dues, panel_pays_fee, totals

_COLUMNS = ["session", "code", "cohort", "status", "correct", "owed", "paid", "to_pay", "overpaid"]


class SheetForm(forms.Form):
    """With `all`, the sheet is shown on one page, for printing."""

    all = FlagField()


def _download(name: str, people: QuerySet[Participant]) -> HttpResponse:
    listed = listed_dues(people, "session__name", "code__letters", "cohort", "status", "is_excluded")
    rows = (
        (
            session,
            code_text(letters),
            cohort,
            shown_status_of(status, is_excluded),
            balance.correct,
            balance.owed,
            balance.paid,
            balance.outstanding,
            balance.overpaid,
        )
        for balance, (session, letters, cohort, status, is_excluded) in listed
    )
    return csv_download(f"{name}-payments.csv", _COLUMNS, rows)


@proctors_too
def sheet(request: HttpRequest, name: str, number: int | None = None) -> HttpResponseBase:
    """Show what is owed and paid in one lab session or, without a number, to all real participants."""
    study = study_named(name)
    session = None
    people = study.participants.filter(cohort=Cohort.REAL)
    if number is not None:
        session = get_object_or_404(study.sessions, pk=number)
        people = session.participants.all()
    people = people.order_by("pk")
    if wants_csv(request):
        return _download(name, people)
    context: dict[str, Any] = {
        "study": study,
        "session": session,
        "totals": totals(people),
        "panel_pays_fee": panel_pays_fee(study.design),
    }
    if valid_input(SheetForm(request.GET), "all"):
        context["dues"] = dues(people)
    else:
        listed = paged(request, people.values_list("pk", flat=True), PEOPLE_A_PAGE)
        context |= {"listed": listed, "dues": dues(people.filter(pk__in=list(listed)))}
    return render(request, "console/payments.html", context)


@researchers
def table(request: HttpRequest, name: str) -> HttpResponseBase:
    """Download the payments to real and pilot participants together."""
    people = study_named(name).participants.exclude(cohort=Cohort.SIMULATED)
    return _download(name, people.order_by("pk"))
