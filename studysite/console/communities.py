"""The communities of a crawl, of a site's crawls through time, and of an uploaded file of timed links."""

from pathlib import PurePath

from django import forms
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render

from analysis.windows import Window
from crawler.errors import UserError
from studysite.console.access import researchers
from studysite.console.crawl_labels import file_stem, open_graph, state_of
from studysite.console.crawl_queries import SideBySideQuery
from studysite.console.files import download
from studysite.console.forms import as_field_error, valid_input
from studysite.console.job_results import chosen_table, result_of
from studysite.console.uploads import UploadForm, take_upload, upload_result
from studysite.jobs.kinds import SiteCommunities, UploadedCommunities
from studysite.jobs.models import Result
from studysite.jobs.overview import CrawlState
from studysite.jobs.survey_names import labelled_states


class TimedLinksForm(UploadForm):
    """A table of timed links, and how to make snapshots of it."""

    title = "Communities over time"
    explanation = (
        "Give a table with a row for each link, such as an e-mail, and the columns source, target and time. "
        "A column weight is optional."
    )
    subject = UploadedCommunities

    window = forms.CharField(
        required=False,
        max_length=20,
        help_text="The time that a snapshot covers, such as 1y, 2w or 1d. "
        "By default it is a month, or the step between yearly or quarterly dates.",
    )
    decay = forms.FloatField(
        initial=0,
        required=False,
        min_value=0,
        max_value=1,
        help_text="The share of a link's weight that the next snapshot keeps. 0 forgets at once, and 1 never.",
    )
    threshold = forms.FloatField(
        required=False,
        min_value=0,
        help_text="Links below this weight are left out. By default it is a twentieth of the lightest link's.",
    )

    def clean_window(self) -> str:
        """Return the window as it was typed, if it is a length of time."""
        window: str = self.cleaned_data["window"]
        if window:
            with as_field_error():
                Window.parse(window)
        return window


class _PictureQuery(forms.Form):
    picture = forms.CharField(required=False)


def _chosen_download(request: HttpRequest, result: Result, stem: str) -> HttpResponse | None:
    """Return the picture or the table that the address asks for, or None if it asks for the page."""
    name = valid_input(_PictureQuery(request.GET), "picture")
    if not name:
        return chosen_table(request, result, stem)
    for picture in result.content["pictures"]:
        if picture["name"] == name:
            return download(f"{stem}-{name}.svg", picture["svg"], "image/svg+xml")
    raise UserError("There is no such picture.")


def _ended_at(crawl: CrawlState) -> str:
    with open_graph(crawl.name) as opened:
        return opened.ended_at or ""


def _found_in(request: HttpRequest, crawls: list[CrawlState]) -> Result:
    subject = SiteCommunities.of([crawl.name for crawl in crawls])
    return result_of(request, subject, list(map(_ended_at, crawls)), "Finding communities")


@researchers
def of_crawl(request: HttpRequest, name: str) -> HttpResponseBase:
    """Show which of a crawl's pages belong together, or download a table or a picture of that."""
    crawl = state_of(name)
    result = _found_in(request, [crawl])
    chosen = _chosen_download(request, result, file_stem(crawl))
    context = {"crawl": crawl, "latest": crawl, **result.content}
    return chosen or render(request, "console/crawl_communities.html", context)


@researchers
def across_crawls(request: HttpRequest) -> HttpResponseBase:
    """Show how the communities changed across the crawls that the address names, in the order of the address."""
    crawls = labelled_states(SideBySideQuery(request.GET).crawl_names())
    result = _found_in(request, crawls)
    chosen = _chosen_download(request, result, file_stem(crawls[0], crawls[-1]))
    backwards = [crawl.name for crawl in reversed(crawls)]
    context = {"crawls": crawls, "latest": crawls[-1], "backwards": backwards, **result.content}
    return chosen or render(request, "console/communities.html", context)


@researchers
def upload(request: HttpRequest) -> HttpResponseBase:
    """Show and take the form for a file of timed links."""
    return take_upload(request, TimedLinksForm)


@researchers
def of_upload(request: HttpRequest, token: str) -> HttpResponseBase:
    """Show the communities of an uploaded file, or download a table or a picture of them."""
    result = upload_result(request, TimedLinksForm, token)
    chosen = _chosen_download(request, result, PurePath(result.content["file_name"]).stem)
    return chosen or render(request, "console/communities.html", result.content)
