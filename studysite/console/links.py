"""A study's links for remote participants, and the monitor of one link."""

from typing import Any

from django.contrib import messages
from django.db.models import Count, Q
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone

from analysis.site_changes import occasions
from crawler.errors import UserError
from studysite.console.access import researchers, study_named
from studysite.console.cells import cell_grid
from studysite.console.files import csv_download
from studysite.console.forms import chosen_action, form_data
from studysite.console.link_forms import LimitsForm, LinkForm
from studysite.console.paging import PEOPLE_A_PAGE, paged
from studysite.console.site_access import ConfirmationForm
from studysite.jobs.kinds import PageCheck, Watch
from studysite.jobs.results import find_result
from studysite.preflight.publication import publish, reach_notes
from studysite.studies import links, places, proctoring, qr_codes
from studysite.studies.exposure import Exposure, unconfirmed
from studysite.studies.funnel import funnel
from studysite.studies.models import Link, Study
from studysite.studies.models.participants import COMPLETED
from studysite.studies.site_changes import site_changes


def link_at(name: str, number: int) -> Link:
    """Return the link with this number in the study of this name. Raises UserError or Http404 if there is none."""
    found = Link.objects.select_related("session__study__version")
    return get_object_or_404(found, session__study=study_named(name), session=number)


def _refusal(study: Study) -> str:
    try:
        links.refuse_if_lab_only(study.design)
    except UserError as error:
        return str(error)
    return ""


def _make(request: HttpRequest, study: Study, form: LinkForm, agreed: list[Exposure]) -> HttpResponse | None:
    """Make the link and lead to its page, or else add to the form why it cannot be made."""
    wish = form.wish()
    if links.find_link(study, wish.name):
        form.add_error("name", "There is already a link of this name.")
        return None
    who = request.user.get_username()
    try:
        link = publish(study, wish, [exposure.host for exposure in agreed], who).link
    except UserError as error:
        form.add_error(None, str(error))
        return None
    proctoring.record(link.session, who, "make a link")
    return redirect("console:link", study.name, link.session_id)


@researchers
def index(request: HttpRequest, name: str) -> HttpResponseBase:
    """List the study's links, and make a new one."""
    study = study_named(name)
    form = LinkForm(study.design, form_data(request))
    confirmation = ConfirmationForm(unconfirmed(study), form_data(request))
    if form.is_valid() and confirmation.is_valid() and (made := _make(request, study, form, confirmation.pending)):
        return made
    has_completed = Q(session__participants__status__in=COMPLETED)
    listed = (
        Link.objects.filter(session__study=study, is_preview=False)
        .select_related("session")
        .annotate(completed=Count("session__participants", filter=has_completed))
        .order_by("-pk")
    )
    context = {
        "study": study,
        "form": form,
        "confirmation": confirmation,
        "refusal": _refusal(study),
        "listed": paged(request, listed),
        "now": timezone.now(),
    }
    return render(request, "console/links.html", context)


def _people(request: HttpRequest, link: Link) -> dict[str, Any]:
    now = timezone.now()
    holders = places.holders(link, now)
    people = link.session.participants.select_related("code__arrival").prefetch_related("version", "blocks")
    listed = paged(request, people.order_by("-pk"), PEOPLE_A_PAGE)
    return {
        "funnel": funnel(link, now),
        "taken": holders.count(),
        "grid": cell_grid(link.session.study, holders),
        "devices": holders.exclude(device="").values_list("device").annotate(Count("pk")).order_by("device"),
        "listed": listed,
        "silent": {person.pk for person in listed if places.is_silent(person, now)},
        "is_open": links.is_open(link, now),
    }


def _page(request: HttpRequest, link: Link, form: LimitsForm) -> HttpResponse:
    study = link.session.study
    checks = [find_result(Watch(study.name)), find_result(PageCheck(study.name, link.session_id))]
    check = max(filter(None, checks), key=lambda result: result.pk, default=None)
    context = {
        "study": study,
        "link": link,
        "form": form,
        "url": links.open_url(link),
        "panel_url": links.panel_url(link),
        "notes": [_refusal(study)] if _refusal(study) and not link.is_preview else reach_notes(study),
        "page_changes": check.content["changes"] if check else [],
        "site_changes": occasions(site_changes(study, link.cohort)),
        **_people(request, link),
    }
    return render(request, "console/link.html", context)


@researchers
def monitor(request: HttpRequest, name: str, number: int) -> HttpResponseBase:
    """Show a link's address and its funnel as it is now, and change its limits, close it or open it again."""
    link = link_at(name, number)
    design = link.session.study.design
    if request.method != "POST":
        return _page(request, link, LimitsForm(design, None, link))
    who = request.user.get_username()
    action = chosen_action(request, ("change", "close", "reopen"))
    if action == "change":
        form = LimitsForm(design, request.POST, link)
        if not form.is_valid():
            return _page(request, link, form)
        links.change_link(link, form.cleaned_data["places"], form.cleaned_data["closes"])
        messages.success(request, "The link's limits were saved.")
    else:
        links.close_link(link, is_closed=action == "close")
    proctoring.record(link.session, who, f"{action} the link")
    return redirect("console:link", name, number)


@researchers
def qr_code(request: HttpRequest, name: str, number: int, suffix: str) -> HttpResponseBase:
    """Give an open link's QR code as an image."""
    link = link_at(name, number)
    if link.is_personal or suffix not in qr_codes.KINDS:
        raise Http404
    return HttpResponse(qr_codes.qr_code(links.open_url(link), suffix), content_type=qr_codes.KINDS[suffix])


@researchers
def personal_links(request: HttpRequest, name: str, number: int) -> HttpResponseBase:
    """Download the personal links, for a mail merge."""
    return csv_download(f"{name}-links.csv", links.PERSONAL_COLUMNS, links.personal_rows(link_at(name, number)))
