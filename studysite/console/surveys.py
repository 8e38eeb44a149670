"""Surveys of many sites."""

import tempfile
from pathlib import Path

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render

from analysis.survey.sitelist import ListedSite, read_sites
from crawler.errors import UserError
from studysite.console.access import posted, researchers
from studysite.console.crawls import LimitsForm
from studysite.console.files import REPORT_POLICY, download, uploaded
from studysite.jobs import surveys
from studysite.jobs.crawls import stop_crawl
from studysite.jobs.overview import crawl_state
from studysite.studies.models import Survey

_KINDS = {"html": "text/html; charset=utf-8", "csv": "text/csv; charset=utf-8", "xlsx": "application/octet-stream"}


@researchers
def index(request: HttpRequest) -> HttpResponseBase:
    form = LimitsForm(request.POST or None)
    if form.is_valid():
        try:
            with uploaded(request, or_text=posted(request, "sites")) as path:
                survey = surveys.run_survey(posted(request, "name"), read_sites(path), form.cleaned_data)
            return redirect("console:survey", survey.name)
        except UserError as error:
            form.add_error(None, str(error))
    return render(request, "console/surveys.html", {"form": form, "surveys": Survey.objects.order_by("name")})


@researchers
def overview(request: HttpRequest, name: str) -> HttpResponseBase:
    survey = surveys.find_survey(name)
    waiting = surveys.unfinished(survey)
    if request.method == "POST":
        if posted(request, "action") == "stop":
            for crawl in waiting:
                stop_crawl(crawl)
        else:
            surveys.run_survey(name, list(map(ListedSite._make, survey.sites)), {})
        return redirect("console:survey", name)
    sites = [(site, crawl_state(crawl)) for crawl, site in surveys.crawls_of(survey).items()]
    context = {"survey": survey, "sites": sites, "waiting": len(waiting), "done": len(sites) - len(waiting)}
    return render(request, "console/survey.html", context)


@researchers
def league(request: HttpRequest, name: str, suffix: str) -> HttpResponseBase:
    from analysis.survey.document import write_league

    if suffix not in _KINDS:
        raise UserError(f"There is no format named {suffix}.")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / f"league.{suffix}"
        write_league(name, surveys.standings(surveys.find_survey(name)), path)
        response = download(f"{name}.{suffix}", path.read_bytes(), _KINDS[suffix])
    response["Content-Security-Policy"] = REPORT_POLICY
    if suffix == "html" and "save" not in request.GET:
        del response["Content-Disposition"]
    return response
