"""Checking a study against its live sites."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render

from studysite.console.access import researchers, study_named
from studysite.console.forms import FlagField, valid_input
from studysite.jobs.kinds import Preflight
from studysite.jobs.queue import find_job, submit
from studysite.jobs.results import find_result


class _RunForm(forms.Form):
    lab_only = FlagField()


@researchers
def check(request: HttpRequest, name: str) -> HttpResponseBase:
    """Show what the study's last preflight found, or start another."""
    study = study_named(name)
    if request.method == "POST":
        submit(Preflight(name), is_lab_only=valid_input(_RunForm(request.POST), "lab_only"))
        return redirect("console:preflight", name)
    job = find_job(Preflight(name))
    result = find_result(Preflight(name))
    context: dict[str, Any] = {"study": study, "job": job}
    if job and job.is_done and result:
        findings = result.content.get("findings", [])
        context["findings"] = findings
        context["faults"] = len([finding for finding in findings if finding["level"] == "fault"])
        context["is_outdated"] = result.content.get("version") != study.version_id
    return render(request, "console/preflight.html", context)
