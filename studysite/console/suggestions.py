"""Links worth adding, and the study that tries them."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse

from crawler.errors import UserError
from studysite.console.access import posted, researchers, study_named
from studysite.console.waiting import result_of
from studysite.jobs.overview import crawl_state
from studysite.studies.freshness import data_stamp
from studysite.studies.models import Cohort
from studysite.studies.shelf import open_crawl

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


@researchers
def for_crawl(request: HttpRequest, name: str) -> HttpResponseBase:
    with open_crawl(name) as crawl:
        crawl.require_graph()
        result = result_of(request, "shortcuts", name, crawl.ended_at, "Looking for links to add")
    return render(request, "console/crawl_suggestions.html", {"crawl": crawl_state(name), "found": result["found"]})


@researchers
def for_study(request: HttpRequest, name: str, cohort: str) -> HttpResponseBase:
    study = study_named(name)
    if cohort not in Cohort.values:
        raise UserError("There is no such cohort.")
    if request.method != "POST":
        result = result_of(
            request, "suggestions", f"{name}/{cohort}", data_stamp(study, cohort), "Looking for links to add"
        )
        context = {"study": study, "cohort": cohort, "sites": result["sites"], "methods": _METHODS}
        return render(request, "console/study_suggestions.html", context)
    from studysite.studies.follow_up import follow_up

    made, plan, advice = follow_up(
        study, cohort, *(posted(request, field) for field in ("name", "site", "method", "treatment"))
    )
    messages.success(request, f"Made the follow-up study. {advice}")
    return redirect(f"{reverse('console:power', args=[made.name])}?effect={plan.effect}")
