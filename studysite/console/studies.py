"""The list of studies, and one study's overview."""

from typing import NamedTuple

from django import forms
from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from analysis.site_changes import occasions
from crawler.errors import UserError
from studysite.console.access import proctors_too, researchers, study_named
from studysite.console.cells import Grid, cell_grid
from studysite.jobs.kinds import Simulation
from studysite.jobs.queue import find_job, submit
from studysite.studies.models import Cohort, Participant, Study
from studysite.studies.regrading import outdated_outcomes
from studysite.studies.site_changes import site_changes
from studysite.studies.wrong_answers import count_to_review, typed_questions

_SIMULATED_PER_CELL = 15


class ListedStudy(NamedTuple):
    """A study, and the size of each cohort that it has."""

    study: Study
    counts: dict[str, int]


class CohortSummary(NamedTuple):
    """One cohort's card on a study's overview."""

    name: str
    size: int
    grid: Grid
    to_review: int  # wrong typed answers that may be right


class SimulationForm(forms.Form):
    """How many participants to simulate. The simulation itself says if they are too few or too many."""

    participants = forms.RegexField(r"^\d{1,9}\Z", strip=True)


@proctors_too
def home(request: HttpRequest) -> HttpResponseBase:
    """List the studies, newest first. Proctors do not see drafts.

    An installation counts as new until a real participant has taken part, so the demo does not hide the first steps.
    """
    counted = Participant.objects.values_list("study", "cohort").annotate(people=Count("pk"))
    sizes = {(study_id, cohort): people for study_id, cohort, people in counted}
    studies = []
    for study in Study.objects.select_related("version").order_by("-created_at"):
        if study.version or request.user.is_staff:
            counts = {cohort: sizes[study.pk, cohort] for cohort in Cohort.values if (study.pk, cohort) in sizes}
            studies.append(ListedStudy(study, counts))
    is_new = all(cohort != Cohort.REAL for _, cohort in sizes)
    return render(request, "console/home.html", {"studies": studies, "is_new": is_new})


def _cohort_summaries(study: Study) -> list[CohortSummary]:
    summaries = []
    for cohort in Cohort.values:
        people = study.participants.filter(cohort=cohort)
        if size := people.count():
            summaries.append(CohortSummary(cohort, size, cell_grid(study, people), count_to_review(study, cohort)))
    return summaries


@researchers
def overview(request: HttpRequest, name: str) -> HttpResponseBase:
    """Show a study's cohorts, sites and latest actions. A draft opens at its design instead."""
    study = study_named(name, or_draft=True)
    if study.version is None:
        return redirect("console:design", name)
    context = {
        "study": study,
        "cohorts": _cohort_summaries(study),
        "has_typed_questions": bool(typed_questions(study.design)),
        "outdated": len(outdated_outcomes(study, study.design)),
        "site_changes": occasions(site_changes(study, Cohort.REAL)),
        "actions": study.actions.select_related("participant", "session")[:15],
        "simulation": find_job(Simulation(name)),
        "usual_simulation": _SIMULATED_PER_CELL * len(study.design.cells),
    }
    return render(request, "console/study.html", context)


@researchers
@require_POST
def discard_set_aside_draft(request: HttpRequest, name: str) -> HttpResponseBase:
    """Discard the changes that were still unfinished when the study's design froze."""
    Study.objects.filter(pk=study_named(name).pk).update(set_aside_draft="")
    messages.success(request, "The unfinished changes were discarded.")
    return redirect("console:study", name)


@researchers
@require_POST
def simulate(request: HttpRequest, name: str) -> HttpResponseBase:
    """Ask a worker to run simulated participants through the study."""
    form = SimulationForm(request.POST)
    if not form.is_valid():
        raise UserError("The number of participants must be a whole number.")
    submit(Simulation(study_named(name).name), participants=int(form.cleaned_data["participants"]))
    return redirect("console:study", name)
