"""The participant has one address. The server decides which page it shows."""

from django.http import HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils import translation
from django.views.decorators.clickjacking import xframe_options_sameorigin
from django.views.decorators.http import require_GET

from studysite.browsing.event_store import page_now_open
from studysite.design.addresses import PROXY_HOST, PROXY_USER, START_URL
from studysite.design.schema import Design
from studysite.participant import start_page, steps
from studysite.participant.forms import CodeForm, StepForm
from studysite.participant.seating import seat_of, sign_in
from studysite.participant.state import state_of
from studysite.studies import proctoring, progress, rows, stages
from studysite.studies.clock import Moment, moment
from studysite.studies.models import Code, Hold, Participant, Seat, Server, Stage


def _participant(seat: Seat | None, now: Moment) -> Participant | None:
    """Return who is enrolled at this seat, if anyone is, and note that their browser is still there."""
    if seat is None or seat.is_revoked or not hasattr(seat.code, "participant"):
        return None
    assert seat.code is not None
    return progress.attend(rows.with_block(seat.code.participant), now)


def _lacks_proxy(request: HttpRequest, seat: Seat, design: Design) -> bool:
    """Only a browser can show a site, and every browser sends one of these headers. Trees need no proxy."""
    is_browser = any(
        name in request.headers for name in ("Upgrade-Insecure-Requests", "Sec-Fetch-Mode", "Navlab-Script")
    )
    return is_browser and not seat.uses_proxy and bool(design.websites)


def _may_lack_proxy(participant: Participant | None) -> bool:
    return participant is not None and (participant.is_over or participant.code.is_preview)


def _keep_input_of_closed_seat(seat: Seat, posted: QueryDict, now: Moment) -> None:
    """A seat that was cut off may still hold the latest input, until its participant sits down at another."""
    participant = Participant.objects.filter(code=seat.code).first()
    if participant and participant.is_moving:
        steps.respond_late(participant, posted, now)


def page(request: HttpRequest) -> HttpResponse:
    """Show whichever page this browser's participant has reached, or apply the form that they sent from it."""
    seat = seat_of(request)
    now = moment()
    is_signing_in = CodeForm(request.POST).typed is not None
    if seat is None or seat.code is None or seat.is_revoked or is_signing_in:
        return _page_outside_study(request, seat, now)
    participant = _participant(seat, now)
    if participant:
        participant = _note_return(request, seat, participant, now)
    if participant and request.method == "GET":
        participant = start_page.before_showing(participant, "Navlab-Script" in request.headers, now)
    design = participant.design if participant else seat.code.session.study.design
    with translation.override(design.language):
        if _lacks_proxy(request, seat, design) and not _may_lack_proxy(participant):
            shown: steps.Page | None = _proxy_advice(seat)
        else:
            shown = _take_step(seat.code, participant, request.POST, now)
        if shown is None:
            if StepForm(request.POST).is_draft:
                return HttpResponse(status=204)
            return redirect("participant:page")
        context = {
            "design": design,
            "participant": participant,
            "cohort": seat.code.cohort,
            "state": state_of(participant, now),
            "start_url": START_URL,
            "proxy_host": PROXY_HOST,
            **shown.context,
        }
        status = 400 if context.get("error") else 200
        return render(request, f"participant/{shown.template}.html", context, status=status)


def _page_outside_study(request: HttpRequest, seat: Seat | None, now: Moment) -> HttpResponse:
    """Ask for a code, or say that the seat is closed. No study is known yet, so the browser chooses the language."""
    with translation.override(translation.get_language_from_request(request)):
        if seat and seat.is_revoked:
            _keep_input_of_closed_seat(seat, request.POST, now)
            return render(request, "participant/used.html", status=409)
        return sign_in(request, seat)


def _note_return(request: HttpRequest, seat: Seat, participant: Participant, now: Moment) -> Participant:
    """Note that the participant is back from the withdrawal page or from a move. Return them as they now stand."""
    progress.note_withdrawal_page(participant, is_shown=False)
    if participant.is_moving and not _lacks_proxy(request, seat, participant.design):
        with progress.changing(participant, now) as participant:
            stages.hold(participant, Hold.MOVE, False, now)
    return participant


def _proxy_advice(seat: Seat) -> steps.Page:
    return steps.Page("no_proxy", {"server": Server.objects.first(), "user": PROXY_USER, "token": seat.token})


def _take_step(code: Code, participant: Participant | None, posted: QueryDict, now: Moment) -> steps.Page | None:
    """Return the page of the current step, or None once the form that was sent has been dealt with."""
    if participant:
        return steps.take_step(participant, posted, now)
    sent_step = StepForm(posted).step_name
    if sent_step not in ("", "consent"):
        return None
    return steps.consent(code, posted if sent_step else None, now)


@require_GET
def pulse(request: HttpRequest) -> HttpResponse:
    """Return the step, the clock and the page now open, as JSON for the question window to poll.

    It is also how the server knows that the browser is still there.
    """
    now = moment()
    participant = _participant(seat_of(request), now)
    open_page = None
    if participant and participant.stage == Stage.QUESTION:
        participant = start_page.check(participant, now)
        open_page = page_now_open(participant)
    return JsonResponse(state_of(participant, now) | {"page": open_page.url if open_page else ""})


@require_GET
@xframe_options_sameorigin
def clock(request: HttpRequest) -> HttpResponse:
    """Show the clock in a frame that reloads itself. It is the pulse of a browser without JavaScript."""
    now = moment()
    participant = _participant(seat_of(request), now)
    with translation.override(participant.design.language if participant else None):
        return render(
            request, "participant/clock.html", {"participant": participant, "state": state_of(participant, now)}
        )


def withdraw(request: HttpRequest) -> HttpResponse:
    """Ask the participant to confirm that they withdraw, and erase their data when they do."""
    now = moment()
    participant = _participant(seat_of(request), now)
    if participant and request.method != "POST":
        progress.note_withdrawal_page(participant, is_shown=True)
        with translation.override(participant.design.language):
            return render(request, "participant/withdraw.html", {"design": participant.design})
    if participant:
        proctoring.withdraw(participant, "the participant", now)
    return redirect("participant:page")
