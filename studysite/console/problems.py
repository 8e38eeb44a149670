"""A cohort's problems, and the one action that turns some of them into a follow-up study."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponseBase, QueryDict
from django.shortcuts import render

from crawler.errors import UserError
from studysite.console.access import check_cohort, researchers, study_named
from studysite.console.fields import name_field
from studysite.console.forms import form_data
from studysite.console.job_results import result_of
from studysite.console.power import on_to_sample_size
from studysite.exports.stamps import data_stamp
from studysite.jobs.kinds import Problems
from studysite.jobs.results import find_result
from studysite.studies.drafts import NameRefused
from studysite.studies.models import Study

_MAX_TEXT = 300


class CuresForm(forms.Form):
    """The new study's name and, for each problem that a treatment can cure, whether to try it and in what words."""

    name = name_field("")
    chosen = forms.MultipleChoiceField(
        error_messages={
            "required": "Choose at least one problem.",
            "invalid_choice": "New data has changed the problems. Choose from these.",
        }
    )

    def __init__(self, study: Study, problems: list[dict[str, Any]], data: QueryDict | None = None) -> None:
        super().__init__(data, initial={"name": f"{study.name}-changed"}, label_suffix="")
        self._problems = problems
        self.proposals = {problem["key"]: problem["proposal"] for problem in problems if problem["proposal"]}
        chosen = self.fields["chosen"]
        assert isinstance(chosen, forms.MultipleChoiceField)
        chosen.choices = {key: key for key in self.proposals}
        for key, proposal in self.proposals.items():
            self.fields[key] = forms.CharField(
                label="The link’s words", initial=proposal["cure"]["text"], max_length=_MAX_TEXT, required=False
            )

    @property
    def rows(self) -> list[dict[str, Any]]:
        """Each problem, with the `field` for its link's words if it can be tried, and whether it `is_chosen`."""
        chosen = self["chosen"].value() or []
        return [
            problem
            | {"field": self[problem["key"]] if problem["proposal"] else None, "is_chosen": problem["key"] in chosen}
            for problem in self._problems
        ]


def _make_follow_up(request: HttpRequest, study: Study, cohort: str, form: CuresForm) -> HttpResponseBase | None:
    """Make the study, and lead on to its sample size. If it is refused, put the reason in the form and return None."""
    # They bring the numerical libraries, whose import would add over a second to the server's start.
    from analysis.problems import Cure
    from studysite.exports.cures import Proposal, try_cures
    from studysite.exports.tables import dataset

    proposals = []
    for key in form.cleaned_data["chosen"]:
        proposed = form.proposals[key]
        cure = Cure(**proposed["cure"])._replace(text=form.cleaned_data[key])
        proposals.append(Proposal(proposed["site"], proposed["question"], cure))
    data = dataset(study, cohort, only_for_scores=True)
    try:
        made = try_cures(study, data, form.cleaned_data["name"], proposals)
    except UserError as error:
        form.add_error("name" if isinstance(error, NameRefused) else None, str(error))
        return None
    return on_to_sample_size(request, made)


@researchers
def index(request: HttpRequest, name: str, cohort: str) -> HttpResponseBase:
    """List a cohort's problems once a job has found them, and take the form that makes a follow-up study."""
    study = study_named(name)
    check_cohort(cohort)
    subject = Problems(name, cohort)
    sent = form_data(request)
    # A form is read against the problems that it was sent from, however old they are.
    result = find_result(subject) if sent else None
    result = result or result_of(request, subject, data_stamp(study, cohort), "Looking for problems")
    form = CuresForm(study, result.content["problems"], sent)
    if form.is_valid() and (response := _make_follow_up(request, study, cohort, form)):
        return response
    return render(request, "console/problems.html", {"study": study, "cohort": cohort, "form": form})
