"""Looking over the wrong typed answers, and regrading."""

from itertools import groupby
from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render

from analysis.words import counted
from crawler.errors import UserError
from studysite.console.access import researchers, study_named
from studysite.console.files import csv_download
from studysite.console.forms import valid_input, wants_to_save
from studysite.console.paging import paged
from studysite.design.loading import parse
from studysite.questions.fields import StorableTextField
from studysite.questions.typed.grading import is_correct
from studysite.studies import regrading, wrong_answers
from studysite.studies.drafts import revision
from studysite.studies.lifecycle import removal_note
from studysite.studies.models import Cohort, Study
from studysite.studies.wrong_answers import WrongAnswer

_COHORTS_OF_PEOPLE = (Cohort.REAL, Cohort.PILOT)


class VerdictForm(forms.Form):
    """What to do with a wrong answer, which is named by one of the trials that gave it."""

    trial = forms.IntegerField()
    action = forms.ChoiceField(choices=[("accept", "Accept"), ("keep", "Keep wrong")])


class RegradeForm(forms.Form):
    """The revision of the study file whose changes the researcher has seen."""

    revision = StorableTextField()


@researchers
def answers(request: HttpRequest, name: str, cohort: str) -> HttpResponseBase:
    """Show each question's distinct wrong typed answers, to accept or to keep wrong."""
    study = study_named(name)
    if cohort not in _COHORTS_OF_PEOPLE:
        raise Http404
    if request.method == "POST":
        return _decide(request, study, cohort)
    found = wrong_answers.wrong_answers(study, cohort)
    if wants_to_save(request):
        header = ("question", "site", "answer", "people", "cited_an_answer_page", "cohort")
        rows = (
            (answer.question, answer.site, answer.text, len(answer.trials), answer.cited, cohort) for answer in found
        )
        return csv_download(f"{name}-{cohort}-wrong-answers.csv", header, rows)
    page = paged(request, found)
    context = {
        "study": study,
        "cohort": cohort,
        "listed": page,
        "groups": _by_question(study, list(page)),
        "to_review": len([answer for answer in found if answer.needs_review]),
    }
    return render(request, "console/wrong_answers.html", context)


def _keys_to_come(study: Study) -> str:
    """The study file whose keys a regrade would put in force. Before the design freezes, a draft is no valid one."""
    assert study.version is not None
    return study.source if study.is_frozen else study.version.source


def _by_question(study: Study, found: list[WrongAnswer]) -> list[dict[str, Any]]:
    tasks = parse(_keys_to_come(study)).tasks
    groups = []
    for (question, site), own in groupby(found, lambda answer: (answer.question, answer.site)):
        task = tasks[site][question]
        rows = [{"answer": answer, "awaits_regrade": is_correct(task, answer.text)} for answer in own]
        groups.append({"task": task, "site": site, "rows": rows})
    return groups


def _decide(request: HttpRequest, study: Study, cohort: str) -> HttpResponseBase:
    form = VerdictForm(request.POST)
    if not form.is_valid():
        raise UserError("Nothing was changed. Choose Accept or Keep wrong beside an answer.")
    answer = wrong_answers.find_wrong_answer(study, cohort, form.cleaned_data["trial"])
    if form.cleaned_data["action"] == "keep":
        wrong_answers.keep_wrong(answer)
        return redirect(f"{request.get_full_path()}#answer-{answer.trials[0]}")
    if dropped := wrong_answers.accept(study, answer):
        messages.warning(request, removal_note(dropped))
    return redirect("console:regrade", study.name)


@researchers
def regrade(request: HttpRequest, name: str) -> HttpResponseBase:
    """Show whom a regrade would affect, and carry it out once the researcher agrees."""
    study = study_named(name)
    source = _keys_to_come(study)
    if request.method != "POST":
        preview = regrading.preview_regrade(study, source)
        context = {
            "study": study,
            "changes": preview.key_changes,
            "listed": paged(request, preview.regraded),
            "revision": revision(study),
            "is_regrading": True,
        }
        return render(request, "console/regrade.html", context)
    if valid_input(RegradeForm(request.POST), "revision") != revision(study):
        raise UserError("The keys were changed again since this page was opened. Look at the changes once more.")
    done = regrading.regrade(study, source, request.user.get_username())
    count = counted(len(done.regraded), "answer")
    if done.key_changes:
        messages.success(request, f"Corrected the key, and regraded {count}.")
    else:
        messages.success(request, f"Regraded {count}.")
    return redirect("console:study", name)
