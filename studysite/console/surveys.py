"""Surveys of many sites."""

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render

from crawler.errors import UserError
from studysite.console.access import researchers
from studysite.console.crawl_forms import in_form_words
from studysite.console.files import CSV_TYPE, REPORT_POLICY, download
from studysite.console.forms import chosen_action, wants_to_save
from studysite.console.paging import paged
from studysite.console.survey_forms import SurveyForm
from studysite.crawls.models import Survey
from studysite.jobs import surveys
from studysite.jobs.crawls import stop_crawl
from studysite.jobs.overview import crawl_state
from studysite.jobs.survey_names import crawls_of
from studysite.runtime.scratch import scratch_folder

_CONTENT_TYPES = {
    "html": "text/html; charset=utf-8",
    "csv": CSV_TYPE,
    "xlsx": "application/octet-stream",
}


@researchers
def index(request: HttpRequest) -> HttpResponseBase:
    """List the surveys, and show and take the form that starts one."""
    form = SurveyForm(request.POST, request.FILES) if request.method == "POST" else SurveyForm()
    if form.is_valid():
        given = form.cleaned_data
        try:
            survey = surveys.run_survey(given["name"], given["sites"], form.limits(), given["existing"])
        except UserError as error:
            form.add_error(None, in_form_words(str(error)))
        else:
            return redirect("console:survey", survey.name)
    listed = paged(request, Survey.objects.order_by("name"))
    return render(request, "console/surveys.html", {"form": form, "listed": listed})


@researchers
def overview(request: HttpRequest, name: str) -> HttpResponseBase:
    """Show where each of a survey's crawls stands. A post stops or resumes them all."""
    survey = surveys.find_survey(name)
    waiting = surveys.unfinished(survey)
    if request.method == "POST":
        if chosen_action(request, ("stop", "resume")) == "stop":
            for crawl in waiting:
                stop_crawl(crawl)
        else:
            surveys.resume_survey(survey)
        return redirect("console:survey", name)
    listed = paged(request, list(crawls_of(survey).items()))
    context = {
        "survey": survey,
        "listed": listed,
        "sites": [(site, crawl_state(crawl)) for crawl, site in listed],
        "waiting": len(waiting),
        "done": len(survey.sites) - len(waiting),
    }
    return render(request, "console/survey.html", context)


@researchers
def league(request: HttpRequest, name: str, suffix: str) -> HttpResponseBase:
    """Give a survey's league table in the format that `suffix` names. HTML opens as a page, unless it is saved."""
    # They bring the numerical libraries, whose import would add over a second to the server's start.
    from analysis.survey.document import write_league
    from studysite.jobs.survey_standings import standings

    if suffix not in _CONTENT_TYPES:
        raise UserError(f"There is no format named {suffix}.")
    table = standings(surveys.find_survey(name))
    table["note"] = table["note"].map(in_form_words)
    with scratch_folder() as folder:
        path = folder / f"league.{suffix}"
        write_league(name, table, path)
        response = download(f"{name}.{suffix}", path.read_bytes(), _CONTENT_TYPES[suffix])
    response["Content-Security-Policy"] = REPORT_POLICY
    if suffix == "html" and not wants_to_save(request):
        del response["Content-Disposition"]
    return response
