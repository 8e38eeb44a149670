"""The pages between opening a link and having a place: the browser's check, screening and consent.

Like those in `participant.steps`, each function returns the page to show, or None once it has applied a form.
"""

from django.http import QueryDict

from studysite.design.questions import Item
from studysite.design.recruitment import Ending
from studysite.participant.forms import ConsentForm, ItemsForm, StepForm
from studysite.participant.remote.forms import ChoiceForm
from studysite.participant.steps import Page, consent_page
from studysite.studies import arrivals, exposure, links, places
from studysite.studies.arrivals import Caller, Display
from studysite.studies.clock import Moment
from studysite.studies.models import Arrival, Cohort, Refusal, Seat

ARRIVE = "arrive"


def _leaving(caller: Caller, template: str, ending: Ending) -> Page:
    return Page(f"remote/{template}", {"way_back": caller.way_back(ending)})


def _is_closed(caller: Caller, now: Moment) -> bool:
    """A design may have been given a whole-web treatment, or a site that is not public, since the link was made."""
    link = caller.link
    if not links.is_open(link, now.at):
        return True
    if link.is_preview or link.session.stand_in:
        return False
    return bool(links.lab_only_treatments(caller.design) or exposure.unconfirmed(link.session.study))


def at_the_door(caller: Caller, now: Moment) -> Page:
    """Return the page for a browser that has no seat. Showing it stores nothing."""
    if caller.recruitment and not caller.panel_id and caller.link.cohort == Cohort.REAL:
        return Page("remote/panel_id", {})
    arrival = caller.arrival()
    if _is_closed(caller, now) and (arrival is None or arrivals.is_undecided(arrival)):
        return _leaving(caller, "closed", Ending.FULL)
    return Page(f"remote/{ARRIVE}", {})


def arrive(caller: Caller, display: Display, can_run: bool, now: Moment) -> Page | None:
    """Apply the result of the browser's check."""
    door = at_the_door(caller, now)
    if door.template != f"remote/{ARRIVE}":
        return door
    refusal = arrivals.arrive(caller, display, can_run, now)
    if refusal is None:
        return None
    arrival = caller.arrival()
    # Someone who has a place can still use it on the device that they began with, so they are not sent back.
    way_back = None if arrival and arrival.code_id else caller.way_back(Ending.WRONG_DEVICE)
    return Page(f"remote/wrong_{refusal}", {"way_back": way_back})


def before_consent(caller: Caller, seat: Seat, posted: QueryDict, now: Moment) -> Page | None:
    """Return the page for someone who has a seat and no place, or apply what they sent from it."""
    arrival = seat.arrival
    assert arrival is not None
    step = StepForm(posted).step_name
    if arrival.refusal == Refusal.SCREENED_OUT:
        return _leaving(caller, "screened_out", Ending.SCREENED_OUT)
    if step == "consent" and ChoiceForm(posted).chosen == "decline":
        arrivals.note_refusal(arrival, Refusal.NO_CONSENT)
    elif step == "reconsider":
        arrivals.note_refusal(arrival, "")
    if arrival.refusal == Refusal.NO_CONSENT:
        return _leaving(caller, "no_consent", Ending.NO_CONSENT)
    if page := _no_room(caller, arrival, now):
        return page
    if not arrivals.is_screened(arrival, caller.design):
        return _screening(caller, arrival, posted if step == "screening" else None, now)
    return _consent(caller, seat, posted if step == "consent" else None, now)


def _no_room(caller: Caller, arrival: Arrival, now: Moment) -> Page | None:
    """Return the page that turns the caller away, if the link is closed or full. A place may come free later."""
    is_closed = _is_closed(caller, now)
    refusal = Refusal.FULL if is_closed or not places.has_free_place(caller.link, now.at) else ""
    if arrival.refusal != refusal:
        arrivals.note_refusal(arrival, refusal)
    if not refusal:
        return None
    return _leaving(caller, "closed" if is_closed else "full", Ending.FULL)


def _screening(caller: Caller, arrival: Arrival, posted: QueryDict | None, now: Moment) -> Page | None:
    design = caller.design
    asked = [
        Item(id=each.id, text=each.text, scale=None, choices=each.choices, required=True) for each in design.screening
    ]
    form = ItemsForm(asked, posted)
    if form.is_valid():
        arrivals.screen(arrival, design, form.replies(), now)
        return None
    return Page("remote/screening", {"fields": form.shown_items(), "error": form.error()})


def _consent(caller: Caller, seat: Seat, posted: QueryDict | None, now: Moment) -> Page | None:
    form = ConsentForm(caller.design, posted)
    if form.is_valid():
        arrivals.admit(caller, seat, form.cleaned_data["stratum"], now)
        return None
    return consent_page(form)
