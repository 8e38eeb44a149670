"""A link has one address. The server decides which page it shows, and the page's script swaps it in.

These views use no CSRF token. `runtime.middleware.refuse_other_origins` guards them.
"""

from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils import translation
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from studysite.browsing.site_frame import BROWSE_COOKIE, check_url, frame_policy, let_browse
from studysite.participant import start_page, throttle
from studysite.participant.forms import StepForm
from studysite.participant.remote import admission, taking_part
from studysite.participant.remote.forms import ReportForm
from studysite.participant.remote.identity import caller_of, cookie_of, give_cookie
from studysite.participant.state import state_of
from studysite.participant.steps import Page
from studysite.runtime.gateway import is_gateway
from studysite.runtime.middleware import client_address
from studysite.studies import links, progress, rows
from studysite.studies.arrivals import Caller, Display
from studysite.studies.clock import Moment, moment
from studysite.studies.models import Participant, Seat

MAX_ARRIVALS_PER_ADDRESS = 600  # in one minute; a lecture hall shares an address
_POLICY = (
    "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)
_LAYOUT = "participant/remote/layout.html"


class _Standing(NamedTuple):
    """How far the caller has come: they have a seat once their browser is checked, and are a participant at consent."""

    seat: Seat | None
    participant: Participant | None = None


def _standing(seat: Seat | None, now: Moment) -> _Standing:
    """Find the participant at the caller's seat, and note that they are still there."""
    if seat is None or seat.code_id is None:
        return _Standing(seat)
    return _Standing(seat, progress.attend(rows.with_code(seat.code_id), now))


@csrf_exempt
@require_http_methods(["GET", "HEAD", "POST"])
def page(request: HttpRequest, key: str) -> HttpResponse:
    """Apply any form that was sent, and show whichever page the caller has then reached."""
    caller = caller_of(request, key)
    if caller is None:
        return unknown(request)
    if caller.design.websites and not is_gateway(request):
        return redirect(links.base_url(caller.design) + request.get_full_path())
    is_arriving = StepForm(request.POST).step_name == admission.ARRIVE
    if is_arriving and throttle.count("arrival", client_address(request)) > MAX_ARRIVALS_PER_ADDRESS:
        return HttpResponse(status=429, headers={"Retry-After": "10"})
    with translation.override(caller.design.language):
        return _respond(request, caller, moment())


def _respond(request: HttpRequest, caller: Caller, now: Moment) -> HttpResponse:
    report = ReportForm(request.POST)
    standing = _standing(caller.seat(), now)
    sent = StepForm(request.POST)
    if standing.participant:
        taking_part.note_hidden_time(standing.participant, report)
    if sent.step_name:
        display = report.display(request.headers.get("User-Agent", ""))
        refused = _apply_form(caller, standing, request.POST, display, report.cleaned_data["can_run"], now)
        if refused:
            return _render(request, caller, standing, refused, report, now)
        if sent.is_draft:
            return HttpResponse(status=204)
        # Whoever has a place keeps their seat.
        standing = _standing(standing.seat if standing.participant else caller.seat(), now)
    standing, shown = _present_page(caller, standing, now)
    return _render(request, caller, standing, shown, report, now)


def _apply_form(
    caller: Caller, standing: _Standing, posted: QueryDict, display: Display, can_run: bool, now: Moment
) -> Page | None:
    if standing.participant:
        return taking_part.apply_form(standing.participant, posted, display, now)
    if standing.seat:
        return admission.before_consent(caller, standing.seat, posted, now)
    if StepForm(posted).step_name == admission.ARRIVE:
        return admission.arrive(caller, display, can_run, now)
    return None


def _present_page(caller: Caller, standing: _Standing, now: Moment) -> tuple[_Standing, Page]:
    if standing.participant:
        participant, shown = taking_part.present_page(standing.participant, now)
        return _Standing(standing.seat, participant), shown
    if standing.seat is None:
        return standing, admission.at_the_door(caller, now)
    before = admission.before_consent(caller, standing.seat, QueryDict(), now)
    assert before is not None
    return standing, before


def _render(
    request: HttpRequest, caller: Caller, standing: _Standing, shown: Page, report: ReportForm, now: Moment
) -> HttpResponse:
    seat, participant = standing
    design = participant.design if participant else caller.design
    state = state_of(participant, now)
    facts: dict[str, Any] = {"state": state}
    if seat and participant:
        shown = taking_part.for_link(shown, caller, participant)
        facts["position"] = participant.position if participant.deadline and not participant.is_over else None
        if taking_part.has_frame(participant):
            facts["frame"] = taking_part.frame_facts(seat, participant, report.cleaned_data.get("frame", ""))
    elif seat is None and design.websites:
        facts["checkUrl"] = check_url()
    context = {
        "layout": _LAYOUT,
        "is_remote": True,
        "design": design,
        "participant": participant,
        "cohort": caller.link.cohort,
        "recruitment": caller.recruitment,
        "state": state,
        "facts": facts,
        **shown.context,
    }
    status = 400 if context.get("error") else 200
    response = render(request, f"participant/{shown.template}.html", context, status=status)
    if request.method != "POST":
        _set_up_document(request, response, has_sites=bool(design.websites))
    if seat and "frame" in facts:
        let_browse(response, seat)
    return response


def _set_up_document(request: HttpRequest, response: HttpResponse, has_sites: bool) -> None:
    """The page that the browser loads lasts for the whole study, so its policy must allow all that follows."""
    response["Content-Security-Policy"] = f"{_POLICY}; {frame_policy()}" if has_sites else _POLICY
    response["X-Robots-Tag"] = "noindex, nofollow"
    give_cookie(request, response)


@csrf_exempt
@require_POST
def pulse(request: HttpRequest, key: str) -> HttpResponse:
    """Return the step and the clock as JSON. It is also how the server knows that the participant is still there."""
    caller = caller_of(request, key)
    now = moment()
    seat, participant = _standing(caller.seat() if caller else None, now)
    if seat is None or participant is None:
        return JsonResponse(state_of(None, now))
    taking_part.note_hidden_time(participant, ReportForm(request.POST))
    participant = start_page.check(participant, now)
    response = JsonResponse(state_of(participant, now))
    # A browser has one browsing cookie, which another study in another tab may have taken.
    if taking_part.has_frame(participant) and request.COOKIES.get(BROWSE_COOKIE) != seat.token:
        let_browse(response, seat)
    return response


@require_safe
def latest(request: HttpRequest) -> HttpResponse:
    """Lead a new tab to the study in which this browser is browsing."""
    token = request.COOKIES.get(BROWSE_COOKIE, "")
    seats = Seat.objects.select_related("arrival__link__session__study__version")
    seat = seats.filter(token=token).first() if token.isalnum() else None
    if seat is None or seat.arrival is None:
        return unknown(request)
    arrival = seat.arrival
    caller = Caller(arrival.link, cookie_of(request))
    if seat.browser != caller.browser:  # The browsing token alone must not lead to a personal link.
        return unknown(request)
    path = links.path_of(arrival.key or arrival.link.key)
    if caller.recruitment and arrival.panel_id:
        path += "?" + urlencode({caller.recruitment.parameter: arrival.panel_id})
    return redirect(path)


@csrf_exempt
def unknown(request: HttpRequest, rest: str = "") -> HttpResponse:
    """Say that the address is no link. No study is known, so the browser chooses the language."""
    with translation.override(translation.get_language_from_request(request)):
        context = {"layout": _LAYOUT, "facts": {"state": {}}}
        return render(request, "participant/remote/unknown.html", context, status=404)
