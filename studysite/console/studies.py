"""The list of studies, and one study's overview."""

from collections import Counter
from typing import Any

from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from crawler.errors import UserError
from studysite.console.access import posted, proctors_too, researchers, study_named
from studysite.console.files import REPORT_POLICY, uploaded
from studysite.console.waiting import result_of, stored_file
from studysite.design.editing import Editor
from studysite.design.loading import decode
from studysite.design.starters import STARTERS, starter
from studysite.jobs.deleting import deletion
from studysite.jobs.leases import find_job, submit
from studysite.studies import catalogue
from studysite.studies.drafts import create_study
from studysite.studies.freshness import data_stamp
from studysite.studies.models import Cohort, Participant, Status, Study

_SIMULATED_A_CELL = 15
_DOWNLOADS = {"html": "Writing the report", "pdf": "Printing the report", "zip": "Writing the export"}


@proctors_too
def home(request: HttpRequest) -> HttpResponseBase:
    people = Participant.objects.values_list("study", "cohort").annotate(people=Count("pk"))
    counts = {(study, cohort): count for study, cohort, count in people}
    studies = [
        (study, {cohort: counts[study.pk, cohort] for cohort in Cohort.values if (study.pk, cohort) in counts})
        for study in Study.objects.select_related("version").order_by("-created_at")
        if study.version or request.user.is_staff
    ]
    return render(request, "console/home.html", {"studies": studies})


def _first_source(request: HttpRequest) -> str:
    kind, _, other = posted(request, "start").partition(":")
    name = posted(request, "name")
    if kind in STARTERS:
        return starter(kind, name)
    if kind == "copy":
        source = catalogue.find_study(other, or_draft=True).source
    else:
        with uploaded(request) as path:
            source = decode(path.read_bytes())
    if not name:
        return source
    editor = Editor(source)
    editor.put(("name",), name)
    return editor.source


@researchers
def new(request: HttpRequest) -> HttpResponseBase:
    error = None
    if request.method == "POST":
        try:
            return redirect("console:design", create_study(_first_source(request)).name)
        except UserError as refusal:
            error = refusal
    starts = dict(STARTERS)
    if original := request.GET.get("copy"):
        starts = {f"copy:{original}": f"A copy of {original}, without its participants"} | starts
    starts["file"] = "A study file"
    chosen = posted(request, "start") or next(iter(starts))
    return render(request, "console/new_study.html", {"starts": starts, "chosen": chosen, "error": error})


def cell_grid(study: Study, people: Any) -> list[tuple[str, list[int]]]:
    counts = Counter(people.exclude(status=Status.WITHDRAWN).values_list("site", "treatment"))
    return [(site, [counts[site, arm] for arm in study.design.treatments]) for site in study.design.sites]


@researchers
def overview(request: HttpRequest, name: str) -> HttpResponseBase:
    study = study_named(name, or_draft=True)
    if study.version is None:
        return redirect("console:design", name)
    cohorts = [
        (cohort, people.count(), cell_grid(study, people))
        for cohort in Cohort.values
        if (people := study.participants.filter(cohort=cohort)).exists()
    ]
    context = {
        "study": study,
        "cohorts": cohorts,
        "changed_pages": study.page_texts.filter(has_changed=True).order_by("-pk").defer("text")[:10],
        "actions": study.actions.select_related("participant", "session")[:15],
        "simulation": find_job("simulation", name),
        "usual_simulation": _SIMULATED_A_CELL * len(study.design.cells),
    }
    return render(request, "console/study.html", context)


@researchers
@require_POST
def simulate(request: HttpRequest, name: str) -> HttpResponseBase:
    count = posted(request, "participants")
    if not count.isdecimal() or len(count) > 9:
        raise UserError("The number of participants must be a whole number.")
    submit("simulation", study_named(name).name, participants=int(count))
    return redirect("console:study", name)


@researchers
def results(request: HttpRequest, name: str, cohort: str, suffix: str) -> HttpResponseBase:
    study = study_named(name)
    if cohort not in Cohort.values or suffix not in _DOWNLOADS:
        raise UserError("There is no such report.")
    result = result_of(request, "download", f"{name}/{cohort}/{suffix}", data_stamp(study, cohort), _DOWNLOADS[suffix])
    response = stored_file(result, f"{name}-{cohort}.{suffix}", suffix != "html" or "save" in request.GET)
    response["Content-Security-Policy"] = REPORT_POLICY
    return response


@researchers
def preflight(request: HttpRequest, name: str) -> HttpResponseBase:
    study = study_named(name)
    if request.method == "POST":
        submit("preflight", name)
        return redirect("console:preflight", name)
    job = find_job("preflight", name)
    findings = job.result.get("findings", []) if job and job.state == "done" else []
    faults = sum(finding["level"] == "fault" for finding in findings)
    context = {"study": study, "job": job, "findings": findings, "faults": faults}
    return render(request, "console/preflight.html", context)


@researchers
def delete(request: HttpRequest, name: str, kind: str) -> HttpResponseBase:
    loss, carry_out = deletion(kind, name)
    if request.method != "POST":
        return render(request, "console/delete.html", {"name": name, "kind": kind, "loss": loss})
    if loss and posted(request, "confirm") != name:
        raise UserError(f"Nothing was deleted. To go ahead, type {name}.")
    carry_out()
    messages.success(request, f"Deleted the {kind} {name}.")
    return redirect("console:home" if kind == "study" else f"console:{kind}s")
