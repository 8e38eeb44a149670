"""Links worth adding, and the study that tries them."""

from typing import Any, NamedTuple

from django import forms
from django.http import HttpRequest, HttpResponseBase, QueryDict
from django.shortcuts import render
from django.utils.text import slugify

from crawler.errors import UserError
from studysite.console.access import check_cohort, researchers, study_named
from studysite.console.crawl_labels import open_graph, state_of
from studysite.console.fields import name_field
from studysite.console.forms import valid_input
from studysite.console.job_results import result_of
from studysite.console.power import on_to_sample_size
from studysite.exports.stamps import data_stamp
from studysite.jobs.kinds import Shortcuts, Suggestions
from studysite.jobs.models import Result
from studysite.jobs.results import find_result
from studysite.studies.drafts import NameRefused
from studysite.studies.models import Study

_WAITING_LABEL = "Looking for links to add"
_METHODS = {
    "paths": "Links from people's paths",
    "structure": "Links from the structure alone",
    "II": "A panel of pages that were used together (II)",
    "UU": "A panel of pages that similar attempts used (UU)",
    "EASE": "A panel of pages that a linear model predicts (EASE)",
    "CB": "A panel of pages with similar titles (CB)",
    "POP": "A panel of the most popular pages (POP)",
    "RTS": "A panel of random popular pages (RTS)",
}


class _SiteForm(forms.Form):
    """The page has a FollowUpForm for each site, and this says which of them was sent."""

    site = forms.CharField(required=False)


class FollowUpForm(forms.Form):
    """The choices for a study that tries suggested links on one site of an earlier study."""

    name = name_field("")
    method = forms.ChoiceField(label="What to add", choices=_METHODS)
    treatment = forms.ChoiceField(label="In the treatment", required=False)

    def __init__(self, study: Study, site: str, data: QueryDict | None = None) -> None:
        super().__init__(data, initial={"name": f"{study.name}-{site}"}, auto_id=f"%s-{slugify(site)}")
        self.site = site
        treatment = self.fields["treatment"]
        assert isinstance(treatment, forms.ChoiceField)
        without_additions = {name: name for name, arm in study.design.treatments.items() if not arm.add}
        treatment.choices = {"": "The one that allows least"} | without_additions


class _SiteSection(NamedTuple):
    site: str
    found: dict[str, Any]
    form: FollowUpForm


@researchers
def for_crawl(request: HttpRequest, name: str) -> HttpResponseBase:
    """Show the links that a crawl's structure suggests, once a job has found them."""
    with open_graph(name) as crawl:
        result = result_of(request, Shortcuts(name), crawl.ended_at, _WAITING_LABEL)
    context = {"crawl": state_of(name), "found": result.content["found"]}
    return render(request, "console/crawl_suggestions.html", context)


@researchers
def for_study(request: HttpRequest, name: str, cohort: str) -> HttpResponseBase:
    """Show the links that a cohort's paths suggest for each site, and take the form that makes a follow-up study."""
    study = study_named(name)
    check_cohort(cohort)
    subject = Suggestions(name, cohort)
    sent = None
    result = None
    if request.method == "POST":
        site = valid_input(_SiteForm(request.POST), "site") or ""
        sent = FollowUpForm(study, site, request.POST)
        if sent.is_valid() and (response := _make_follow_up(request, study, cohort, sent)):
            return response
        # A refused form goes back beside the suggestions that it was sent from, however old they are.
        result = find_result(subject)
    if result is None:
        result = result_of(request, subject, data_stamp(study, cohort), _WAITING_LABEL)
    context = {"study": study, "cohort": cohort, "sites": _site_sections(study, result, sent)}
    return render(request, "console/study_suggestions.html", context)


def _make_follow_up(request: HttpRequest, study: Study, cohort: str, form: FollowUpForm) -> HttpResponseBase | None:
    """Make the study, and lead on to its sample size. If it is refused, put the reason in the form and return None."""
    # It brings the numerical libraries, whose import would add over a second to the server's start.
    from studysite.exports.follow_up import follow_up

    try:
        made = follow_up(study, cohort, site=form.site, **form.cleaned_data)
    except NameRefused as error:
        form.add_error("name", str(error))
        return None
    except UserError as error:
        form.add_error("method", str(error))
        return None
    return on_to_sample_size(request, made)


def _site_sections(study: Study, result: Result, refused: FollowUpForm | None) -> list[_SiteSection]:
    found_by_site = dict(result.content["sites"])
    if refused is not None and refused.site not in found_by_site:
        raise UserError("A follow-up needs a site with a finished crawl.")
    sections = []
    for site, found in found_by_site.items():
        if refused is not None and refused.site == site:
            sections.append(_SiteSection(site, found, refused))
        else:
            sections.append(_SiteSection(site, found, FollowUpForm(study, site)))
    return sections
