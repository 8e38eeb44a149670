"""Pages that analyse an uploaded file: the form that takes it, and the wait for its result."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from crawler.errors import UserError
from studysite.console.access import researchers
from studysite.console.job_results import NotReady
from studysite.jobs.models import Result
from studysite.jobs.queue import find_job
from studysite.jobs.results import find_result, is_whole
from studysite.jobs.uploads import forget_upload, queue_upload
from studysite.runtime.uploads import MAX_UPLOAD_BYTES


class UploadForm(forms.Form):
    """A file to analyse. Any field that a subclass adds becomes an argument of the job, so it must suit JSON.

    `subject` is the job's class. The result's address is named as that class's `kind`, and the form's as `new-KIND`.
    """

    title: str
    explanation: str
    subject: Any
    button = "Analyse"

    file = forms.FileField(
        max_length=200, help_text=f"CSV, TSV or a spreadsheet, of up to {MAX_UPLOAD_BYTES // 2**20} MB."
    )


def upload_page(request: HttpRequest, form: forms.Form, route: str, error: str = "") -> HttpResponse:
    """Return the page that sends a form with a file to this route. The form has a title, explanation and button."""
    return render(request, "console/upload.html", {"form": form, "error": error, "action": f"console:{route}"})


def _form_page(request: HttpRequest, form: UploadForm, error: str = "") -> HttpResponse:
    return upload_page(request, form, f"new-{form.subject.kind}", error)


def take_upload(request: HttpRequest, form_class: type[UploadForm]) -> HttpResponseBase:
    """Show a form for a file. Once it is sent and valid, queue its job and go on to the result's page."""
    form = form_class(request.POST, request.FILES) if request.method == "POST" else form_class()
    if not form.is_valid():
        return _form_page(request, form)
    token = queue_upload(form_class.subject, **form.cleaned_data)
    return redirect(f"console:{form_class.subject.kind}", token)


def upload_result(request: HttpRequest, form_class: type[UploadForm], token: str) -> Result:
    """Return what was made of the upload with this token. Its `content` gains the `file_name`.

    Raises NotReady while the job runs, and with the form and the reason if it failed.
    """
    subject = form_class.subject(token)
    job = find_job(subject)
    if job and job.is_active:
        context = {"label": f"Analysing {job.arguments['file_name']}"}
        raise NotReady(render(request, "console/waiting.html", context, status=202))
    if job and job.error:
        initial = {name: value for name, value in job.arguments.items() if name != "file"}
        raise NotReady(_form_page(request, form_class(initial=initial), job.error))
    result = find_result(subject)
    if job is None or result is None or not is_whole(result):
        raise UserError("This analysis has been deleted. Upload the file again.")
    result.content["file_name"] = job.arguments["file_name"]
    return result


@researchers
@require_POST
def delete(request: HttpRequest, token: str) -> HttpResponseBase:
    """Delete what was made of an upload."""
    forget_upload(token)
    messages.success(request, "Deleted the analysis.")
    return redirect("console:tools")
