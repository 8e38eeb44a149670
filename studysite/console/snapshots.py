"""Importing a crawl from a file, and downloading a crawl's snapshot."""

import secrets
from typing import Any

from django import forms
from django.contrib import messages
from django.core.files.storage import default_storage
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render

from studysite.console.access import researchers
from studysite.console.crawl_forms import in_form_words
from studysite.console.crawl_labels import open_graph
from studysite.console.fields import hosts_field, hosts_in, name_field, typed_start
from studysite.console.forms import form_data
from studysite.console.job_results import result_of, stored_file
from studysite.console.uploads import upload_page
from studysite.crawls.storage import all_crawl_names
from studysite.jobs.kinds import Importing, SnapshotFile
from studysite.jobs.queue import find_job, submit
from studysite.jobs.results import find_result
from studysite.runtime.uploads import MAX_UPLOAD_BYTES


class ImportForm(forms.Form):
    """A file to make a crawl from."""

    title = "Import a crawl"
    explanation = "An archive gives a site that a study can freeze. A link list gives only its structure."
    button = "Import"

    file = forms.FileField(
        label="WARC, WACZ or link list",
        max_length=200,
        help_text=f"Up to {MAX_UPLOAD_BYTES // 2**20} MB. For a larger one, run navlab import on the server.",
    )
    name = name_field("Letters, digits, dots and dashes. Studies refer to the crawl by it.")
    home = forms.CharField(label="Home page", required=False, help_text="If it is not the file's first page.")
    domains = hosts_field()

    def clean_name(self) -> str:
        """Return the name, unless a crawl or another import has taken it."""
        name: str = self.cleaned_data["name"]
        job = find_job(Importing(name))
        if name in all_crawl_names() or (job and job.is_active):
            raise forms.ValidationError(f"A crawl named {name} exists. Choose another name.")
        return name

    def clean_home(self) -> str:
        """Return the address as it was typed, or an empty text."""
        home: str = self.cleaned_data["home"]
        if home and typed_start(home).credentials:
            raise forms.ValidationError("An import needs no password. Give the address without it.")
        return home

    def clean_domains(self) -> list[str]:
        """Return the hosts, which may be separated by lines, spaces or commas."""
        return hosts_in(self.cleaned_data["domains"])


def _queue(given: dict[str, Any]) -> None:
    upload = given["file"]
    stored = default_storage.save(f"imports/{secrets.token_hex(8)}", upload)
    submit(Importing(given["name"]), file=stored, file_name=upload.name, home=given["home"], domains=given["domains"])


@researchers
def start_import(request: HttpRequest) -> HttpResponseBase:
    """Show and take the form that makes a crawl from a file."""
    form = ImportForm(form_data(request), request.FILES or None)
    if form.is_valid():
        _queue(form.cleaned_data)
        return redirect("console:importing", form.cleaned_data["name"])
    return upload_page(request, form, "import-crawl")


@researchers
def importing(request: HttpRequest, name: str) -> HttpResponseBase:
    """Wait for an import. Then go on to its crawl, or back to the form with the reason why it failed."""
    job = find_job(Importing(name))
    if job and job.is_active:
        return render(request, "console/waiting.html", {"label": f"Importing {name}"}, status=202)
    if job and job.error:
        form = ImportForm(initial={"name": name, "home": job.arguments["home"]})
        form.initial["domains"] = "\n".join(job.arguments["domains"])
        return upload_page(request, form, "import-crawl", in_form_words(job.error))
    result = find_result(Importing(name))
    for remark in result.content["remarks"] if result else []:
        messages.info(request, in_form_words(remark))
    return redirect("console:crawl", name)


@researchers
def download(request: HttpRequest, name: str) -> HttpResponseBase:
    """Download a crawl's snapshot as a WACZ, once a job has written it."""
    with open_graph(name) as crawl:
        result = result_of(request, SnapshotFile(name), crawl.ended_at, "Writing the snapshot")
    return stored_file(result, f"{name}.wacz")
