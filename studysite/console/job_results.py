"""Pages whose content a job must make first."""

from dataclasses import astuple

from django import forms
from django.core.files.storage import default_storage
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import render

from crawler.errors import UserError
from studysite.console.files import CSV_TYPE, download
from studysite.console.forms import valid_input
from studysite.jobs.kinds import Subject
from studysite.jobs.models import JobState, Result
from studysite.jobs.queue import find_job, submit
from studysite.jobs.results import current_result, find_result, is_whole
from studysite.jobs.tables import stored_table

_BLOCK_BYTES = 2**18  # Sent in Django's 4 KB, a file costs several times as much.


class NotReady(Exception):
    """Raised by a view whose job has not ended. `page` is shown meanwhile, and asks again by itself."""

    def __init__(self, page: HttpResponse) -> None:
        self.page = page


class _WaitingForm(forms.Form):
    """A page that waits keeps in its address how many attempts the job had made when the visitor first asked.

    One page may wait for several jobs, so the field is named after the job's subject.
    """

    def __init__(self, request: HttpRequest, subject: Subject) -> None:
        super().__init__(request.GET)
        parts = "/".join(str(part) for part in astuple(subject))
        self.field_name = f"{subject.kind}:{parts}"
        self.fields[self.field_name] = forms.IntegerField(min_value=0)


class _TableForm(forms.Form):
    table = forms.SlugField(required=False)


def result_of(request: HttpRequest, subject: Subject, stamp: object, label: str) -> Result:
    """Return the subject's result, if it bears this stamp. Otherwise queue its job, and raise NotReady.

    A result made since the visitor asked will also do: in a running lab session the data never stands still.
    If the job has failed since then, raise UserError. `label` tells the visitor what they are waiting for.
    """
    form = _WaitingForm(request, subject)
    attempts_when_asked = valid_input(form, form.field_name)
    has_asked = attempts_when_asked is not None
    job = find_job(subject)
    if job and not job.is_active and has_asked and job.attempt > attempts_when_asked:
        if job.state == JobState.FAILED:
            raise UserError(job.error)
        result = find_result(subject)
        if result and is_whole(result):
            return result
    elif job is None or job.is_done:
        result = current_result(subject, stamp)
        if result:
            return result
    query = request.GET.copy()
    is_on_its_way = job and job.is_active and has_asked
    if not is_on_its_way:
        query[form.field_name] = str(job.attempt if job else 0)
        submit(subject)
    raise NotReady(render(request, "console/waiting.html", {"label": label, "query": query.urlencode()}, status=202))


def stored_file(result: Result, name: str) -> FileResponse:
    """Return a result's file as a download under this name."""
    response = FileResponse(default_storage.open(result.file), filename=name, as_attachment=True)
    response.block_size = _BLOCK_BYTES
    return response


def chosen_table(request: HttpRequest, result: Result, stem: str) -> HttpResponse | None:
    """Return the download of the result's table that the address names as `?table=NAME`, or None if it names none.

    The result's file must come from `store_tables`. The download's name begins with `stem`.
    """
    name = valid_input(_TableForm(request.GET), "table")
    if not name:
        return None
    return download(f"{stem}-{name}.csv", stored_table(result.file, name), CSV_TYPE)
