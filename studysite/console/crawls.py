"""Listing, starting and stopping crawls, and downloading their graphs."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from crawler.crawl import Crawl
from crawler.errors import UserError
from crawler.snapshot.reading import Snapshot
from crawler.snapshot.wording import contents_sentence, lack_sentences
from studysite.console.access import researchers
from studysite.console.crawl_forms import CrawlForm, in_form_words
from studysite.console.crawl_labels import file_stem, open_graph, state_of
from studysite.console.crawl_queries import LikeQuery
from studysite.console.files import csv_download
from studysite.console.forms import chosen_action, form_data, valid_input, wants_csv
from studysite.console.job_results import result_of, stored_file
from studysite.console.paging import LazyRows, paged
from studysite.crawls.storage import all_crawl_names, open_crawl
from studysite.jobs.crawls import latest_spec, name_for_another_run, other_runs, resume_crawl, start_crawl, stop_crawl
from studysite.jobs.kinds import GraphFile
from studysite.jobs.overview import CrawlState, crawl_state
from studysite.jobs.survey_names import labelled_states

GRAPH_FORMATS = {"csv": "CSV", "net": "Pajek", "graphml": "GraphML", "gexf": "GEXF"}


@researchers
def index(request: HttpRequest) -> HttpResponseBase:
    """List the installation's crawls, as a page or as CSV."""
    names = all_crawl_names()
    if wants_csv(request):
        return _list_download(labelled_states(names))
    listed = paged(request, LazyRows(len(names), lambda start, stop: labelled_states(names[start:stop])))
    return render(request, "console/crawls.html", {"listed": listed})


def _list_download(crawls: list[CrawlState]) -> HttpResponseBase:
    header = ["crawl", "site", "survey", "url", "status", "ended_at", "pages", "omissions"]
    rows = []
    for crawl in crawls:
        omitted = in_form_words(" ".join(gap.message for gap in crawl.omissions))
        row = [crawl.name, crawl.site, crawl.survey, crawl.url, crawl.status, crawl.ended_at, crawl.pages, omitted]
        rows.append(row)
    return csv_download("crawls.csv", header, rows)


@researchers
def start(request: HttpRequest, name: str = "") -> HttpResponseBase:
    """Show and take the form that starts a crawl or, given a name, resumes that crawl under other limits."""
    form = _crawl_form(request, name)
    if form.is_valid():
        try:
            _start_or_resume(form)
        except UserError as error:
            form.add_error(None, in_form_words(str(error)))
        else:
            return redirect("console:crawl", form.cleaned_data["name"])
    resumed = state_of(name) if name else None
    return render(request, "console/crawl_form.html", {"form": form, "resumed": resumed})


def _crawl_form(request: HttpRequest, resumed: str) -> CrawlForm:
    """The form, which begins with the limits of the resumed crawl, or of the one that the address names."""
    initial = request.GET.dict()
    like = resumed or valid_input(LikeQuery(request.GET), "like")
    if not like:
        return CrawlForm(form_data(request), initial)
    with open_crawl(like) as crawl:
        return CrawlForm(form_data(request), initial, latest_spec(crawl), resumed=resumed, signs_in=crawl.signs_in)


def _start_or_resume(form: CrawlForm) -> None:
    if not form.resumed:
        start_crawl(form.cleaned_data["name"], form.spec(), form.credentials)
    elif crawl_state(form.resumed).is_active:
        raise UserError("The crawl is running, so its limits cannot change. Stop it first.")
    else:
        resume_crawl(form.resumed, form.spec(), form.credentials)


@researchers
@require_POST
def control(request: HttpRequest, name: str) -> HttpResponseBase:
    """Stop a crawl, resume it or run it again, by the button that was pressed."""
    action = chosen_action(request, ("stop", "resume", "again"))
    if action == "again":
        return _run_again(request, name)
    if action == "stop":
        stop_crawl(name)
        messages.success(request, "The crawl is stopping. What it has fetched is kept.")
    else:
        resume_crawl(name)
    return redirect("console:crawl", name)


def _run_again(request: HttpRequest, name: str) -> HttpResponseBase:
    """Start a new crawl with the same limits. The earlier one stays, since a study may rest on it."""
    new_name = name_for_another_run(name)
    with open_crawl(name) as crawl:
        if crawl.signs_in:
            messages.info(request, "This site needs a password, which is not stored. Give it again.")
            return redirect(reverse("console:new-crawl", query={"like": name, "name": new_name}))
        spec = latest_spec(crawl)
    start_crawl(new_name, spec)
    messages.success(request, "This is a new crawl of the site. The earlier one stays as it was.")
    return redirect("console:crawl", new_name)


@researchers
def overview(request: HttpRequest, name: str) -> HttpResponseBase:
    """Show where a crawl stands, its limits, and the earlier runs that it can be compared with."""
    with open_crawl(name) as crawl:
        spec = latest_spec(crawl)
        signs_in = crawl.signs_in
        imported_from = crawl.imported_from
        snapshot = _snapshot_sentences(crawl) if crawl.summary else []
    state = state_of(name)
    context = {
        "crawl": state,
        "spec": spec,
        "signs_in": signs_in,
        "imported_from": imported_from,
        "snapshot": snapshot,
        "formats": GRAPH_FORMATS,
        "earlier": _earlier_runs(state),
    }
    return render(request, "console/crawl.html", context)


def _snapshot_sentences(crawl: Crawl) -> list[str]:
    with Snapshot(crawl.path) as snapshot:
        contents = snapshot.contents()
        return [contents_sentence(contents), *lack_sentences(snapshot.lacks())] if contents else []


def _earlier_runs(crawl: CrawlState) -> list[CrawlState]:
    runs = [run for run in labelled_states(other_runs(crawl.name)) if run.has_graph and run.url == crawl.url]
    return [run for run in runs if (run.ended_at or "") <= (crawl.ended_at or "")]


@researchers
def graph(request: HttpRequest, name: str, suffix: str) -> HttpResponseBase:
    """Download a crawl's graph in the format that `suffix` names, once a job has written it."""
    if suffix not in GRAPH_FORMATS:
        raise UserError(f"There is no graph format named {suffix}.")
    with open_graph(name) as crawl:
        result = result_of(request, GraphFile(name, suffix), crawl.ended_at, "Writing the graph")
    return stored_file(result, f"{file_stem(crawl_state(name))}.{suffix}")
