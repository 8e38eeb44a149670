"""Writing a study's analysis plan, and showing those that were written."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from crawler.errors import UserError
from studysite.console.access import researchers, study_named
from studysite.console.files import REPORT_POLICY, download
from studysite.console.forms import wants_to_save
from studysite.console.link_back import with_link_back
from studysite.console.power_form import PowerForm


@researchers
@require_POST
def write(request: HttpRequest, name: str) -> HttpResponseBase:
    """Record the plan with the sample size that the form asks for, and go back to that page."""
    # It needs pandas and Matplotlib, which the server would otherwise load at its start.
    from studysite.exports.registrations import prepare, record

    study = study_named(name)
    form = PowerForm(study, request.POST.dict())
    if not form.is_valid():
        raise UserError("Work out the sample size first.")
    aim = form.aim()
    record(prepare(study, aim, form.pilot_note(aim)), request.user.get_username())
    messages.success(request, "The plan is written. Save it from the foot of this page, and lodge it with a registry.")
    query = {field: value for field, value in request.POST.items() if field in form.fields}
    return redirect(reverse("console:power", args=[name], query=query))


@researchers
def show(request: HttpRequest, name: str, number: int, suffix: str) -> HttpResponseBase:
    """Show or download a plan as it was written."""
    from studysite.exports.registrations import document_of  # for the server's start-up time

    if suffix not in ("html", "md"):
        raise UserError("A plan is saved as html or md.")
    document = document_of(get_object_or_404(study_named(name).registrations, pk=number))
    file_name = f"{document.name}.{suffix}"
    if suffix == "md":
        response = download(file_name, document.markdown(), "text/markdown; charset=utf-8")
    elif wants_to_save(request):
        response = download(file_name, document.html(), "text/html; charset=utf-8")
    else:
        back = reverse("console:power", args=[name])
        response = HttpResponse(with_link_back(document.html().encode(), back, f"Back to {name}"))
    response["Content-Security-Policy"] = REPORT_POLICY
    return response
