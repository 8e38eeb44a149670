"""Running a lab session: codes, the monitor, the proctor's actions and the payments."""

from decimal import Decimal, InvalidOperation
from typing import NamedTuple

from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from crawler.errors import UserError
from studysite.console.access import back, posted, proctors_too, researchers, study_named
from studysite.console.files import csv_download
from studysite.console.studies import cell_grid
from studysite.jobs.leases import find_job
from studysite.studies import payments, proctoring
from studysite.studies.clock import Moment, moment, used_by
from studysite.studies.codes import issue_codes
from studysite.studies.events import page_now_open
from studysite.studies.models import Cohort, Event, LabSession, Participant, Server, Stage

QUIET_SECONDS = 20
IDLE_SECONDS = 180


class SeatState(NamedTuple):
    person: Participant
    time_left: float
    page: Event | None
    is_quiet: bool  # their browser has stopped reporting
    idle_seconds: float  # since they last changed page or question, if that is long


def seat_state(person: Participant, now: Moment) -> SeatState:
    page = page_now_open(person)
    is_quiet = person.stage != Stage.DONE and (now.at - person.seen_at).total_seconds() > QUIET_SECONDS
    idle = (now.at - max(person.changed_at, page.at if page else person.changed_at)).total_seconds()
    is_idle = person.running_since is not None and idle > IDLE_SECONDS
    return SeatState(person, person.allowed - used_by(person, now), page, is_quiet, idle * is_idle)


def _session(name: str, number: int) -> LabSession:
    return get_object_or_404(study_named(name).sessions, pk=number)


def _number(request: HttpRequest, field: str) -> Decimal:
    try:
        number = Decimal(posted(request, field).replace(",", "."))
    except InvalidOperation:
        number = Decimal("NaN")
    if not number.is_finite() or not 0 <= number < 10**12:
        raise UserError(f"The {field} must be a number.")
    return number


@proctors_too
def sessions(request: HttpRequest, name: str) -> HttpResponseBase:
    study = study_named(name)
    if request.method == "POST":
        cohort = Cohort.PILOT if posted(request, "pilot") else Cohort.REAL
        session = issue_codes(study, posted(request, "session"), int(_number(request, "count")), cohort)[0].session
        if posted(request, "hold"):
            proctoring.set_waiting_room(session, True, request.user.get_username(), moment())
        return redirect("console:session", name, session.pk)
    listed = study.sessions.annotate(
        issued=Count("codes"),
        used=Count("codes__participant"),
        pilot=Count("codes", filter=Q(codes__cohort=Cohort.PILOT)),
        simulated=Count("codes", filter=Q(codes__cohort=Cohort.SIMULATED)),
    )
    return render(request, "console/sessions.html", {"study": study, "sessions": listed.order_by("simulated", "-pk")})


@proctors_too
def monitor(request: HttpRequest, name: str, number: int) -> HttpResponseBase:
    session, now, who = _session(name, number), moment(), request.user.get_username()
    if request.method == "POST":
        action = posted(request, "action")
        if action in ("hold", "start"):
            proctoring.set_waiting_room(session, action == "hold", who, now)
        elif action in ("pause", "resume"):
            proctoring.pause_room(session, action == "pause", who, now)
        else:
            proctoring.write_note(session, posted(request, "text"), who)
        return redirect("console:session", name, number)
    people = session.participants.select_related("code").prefetch_related("version").order_by("pk")
    check = find_job("pages", f"{name}/{number}")
    context = {
        "study": session.study,
        "session": session,
        "seats": [seat_state(person, now) for person in people],
        "in_waiting_room": sum(person.stage == Stage.WAITING_ROOM for person in people),
        "unused": session.codes.filter(participant=None).count(),
        "grid": cell_grid(session.study, people),
        "changes": check.result.get("changes", []) if check else [],
        "actions": session.actions.select_related("participant")[:200],
        "urls": Server.objects.values_list("seat_urls", flat=True).first() or [],
    }
    return render(request, "console/monitor.html", context)


@proctors_too
def cards(request: HttpRequest, name: str, number: int) -> HttpResponseBase:
    session = _session(name, number)
    codes = session.codes.filter(participant=None).order_by("pk")
    return render(request, "console/cards.html", {"study": session.study, "session": session, "codes": codes})


@proctors_too
@require_POST
def act(request: HttpRequest, name: str, number: int) -> HttpResponseBase:
    person = get_object_or_404(study_named(name).participants, pk=number)
    action, text, who, now = posted(request, "action"), posted(request, "text"), request.user.get_username(), moment()
    if action in ("pause", "resume"):
        proctoring.pause(person, action == "pause", who, now)
    elif action == "time":
        proctoring.add_time(person, float(_number(request, "minutes")), who, now)
    elif action == "move":
        proctoring.move(person, who, now)
        messages.success(request, f"The seat is closed. The clock waits until {person.code} is entered at another.")
    elif action in ("end", "exclude"):
        (proctoring.end_early if action == "end" else proctoring.exclude)(person, text, who, now)
    elif action == "include":
        proctoring.include(person, who, now)
    elif action == "withdraw":
        if text.upper() != person.label:
            raise UserError(f"Nothing was erased. To go ahead, type {person.label}.")
        proctoring.withdraw(person, who, now)
    elif action == "pay":
        payments.mark_paid(person, _number(request, "amount").quantize(Decimal("0.01")), who, now)
    else:
        proctoring.write_note(person, text, who)
    return back(request)


@proctors_too
def payment_sheet(request: HttpRequest, name: str, number: int | None = None) -> HttpResponseBase:
    study = study_named(name)
    session = None if number is None else _session(name, number)
    people = session.participants.all() if session else study.participants.filter(cohort=Cohort.REAL)
    dues = payments.dues(people.order_by("pk"))
    owed, paid = sum(due.owed for due in dues), sum(due.participant.paid for due in dues)
    context = {"study": study, "session": session, "dues": dues, "owed": owed, "paid": paid, "left": owed - paid}
    return render(request, "console/payments.html", context)


@researchers
def payment_table(request: HttpRequest, name: str) -> HttpResponseBase:
    study = study_named(name)
    rows = (
        (person.session.name, str(person.code), person.cohort, person.shown_status, correct, owed, person.paid)
        for person, correct, owed in payments.dues(study.participants.exclude(cohort=Cohort.SIMULATED).order_by("pk"))
    )
    return csv_download(
        f"{name}-payments.csv", ["session", "code", "cohort", "status", "correct", "owed", "paid"], rows
    )
