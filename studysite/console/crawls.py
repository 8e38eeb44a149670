"""Starting crawls, and looking through them."""

from dataclasses import asdict, replace
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from crawler.errors import UserError
from crawler.spec import MOST_PAGES, CrawlSpec, parse_start
from studysite.console.access import posted, researchers
from studysite.console.files import csv_download
from studysite.console.paging import PAGE_SIZE, page_of
from studysite.console.waiting import result_of, stored_file
from studysite.jobs.crawls import resume_crawl, start_crawl, stop_crawl
from studysite.jobs.overview import crawl_state, crawl_states
from studysite.studies.shelf import open_crawl

GRAPH_FORMATS = {"csv": "CSV", "net": "Pajek", "graphml": "GraphML", "gexf": "GEXF"}
_LINES = forms.Textarea({"rows": 2})
_MOST_LINKS_SHOWN = 500


class LimitsForm(forms.Form):
    delay = forms.FloatField(
        label="Seconds between requests", initial=1, help_text="0 is for your own site, and allows parallel requests."
    )
    depth = forms.IntegerField(label="Most clicks from home", initial=18)
    max_pages = forms.IntegerField(label="Most pages", initial=MOST_PAGES)
    contact = forms.CharField(required=False, help_text="An e-mail address or URL, for the site's owner to see.")


class CrawlForm(LimitsForm):
    url = forms.CharField(label="Home page")
    name = forms.CharField(help_text="Letters, digits, dots and dashes. Studies refer to the crawl by it.")
    domains = forms.CharField(
        label="Other hosts of the site", required=False, widget=_LINES, help_text="One a line, such as *.example.org."
    )
    exclude = forms.CharField(
        label="Leave out", required=False, widget=_LINES, help_text="Regular expressions for URLs, one a line."
    )
    order = forms.ChoiceField(choices={"breadth": "Nearest home first", "focused": "Best-linked first"})
    trap_factor = forms.FloatField(
        label="Trap budgets", initial=1, help_text="Endless calendars and filters are cut off. 2 allows twice as much."
    )
    user = forms.CharField(label="User name", required=False, help_text="Only for a site behind basic auth.")
    password = forms.CharField(
        required=False, strip=False, widget=forms.PasswordInput({"autocomplete": "new-password"})
    )
    field_order = ["url", "name", "domains", "exclude"]

    def limits(self) -> tuple[dict[str, Any], str | None]:
        """The fields of a CrawlSpec, and the credentials."""
        given = dict(self.cleaned_data)
        user, password, _ = given.pop("user"), given.pop("password"), given.pop("name")
        given["url"], credentials = parse_start(given["url"])
        given["domains"] = given["domains"].replace(",", " ").split()
        given["exclude"] = [line.strip() for line in given["exclude"].splitlines() if line.strip()]
        return given, f"{user}:{password}" if user else credentials


@researchers
def index(request: HttpRequest) -> HttpResponseBase:
    return render(request, "console/crawls.html", {"crawls": crawl_states()})


@researchers
def start(request: HttpRequest, name: str = "") -> HttpResponseBase:
    """With a name, resumes that crawl under the form's limits."""
    stored, initial = None, request.GET.dict()
    if name:
        with open_crawl(name) as crawl:
            stored = crawl.spec
        lists = {"domains": "\n".join(stored.domains), "exclude": "\n".join(stored.exclude)}
        initial = asdict(stored) | lists | {"name": name}
    form = CrawlForm(request.POST or None, initial=initial)
    form.fields["url"].disabled = form.fields["name"].disabled = bool(name)
    if form.is_valid():
        try:
            limits, credentials = form.limits()
            if stored:
                resume_crawl(name, replace(stored, **limits), credentials)
            else:
                start_crawl(form.cleaned_data["name"], CrawlSpec(**limits), credentials)
            return redirect("console:crawl", form.cleaned_data["name"])
        except UserError as error:
            form.add_error(None, str(error))
    return render(request, "console/crawl_form.html", {"form": form, "name": name})


@researchers
@require_POST
def control(request: HttpRequest, name: str) -> HttpResponseBase:
    if posted(request, "action") == "stop":
        stop_crawl(name)
        messages.success(request, "The crawl is stopping. What it has fetched is kept.")
    else:
        resume_crawl(name)
    return redirect("console:crawl", name)


@researchers
def overview(request: HttpRequest, name: str) -> HttpResponseBase:
    with open_crawl(name) as crawl:
        context = {"spec": crawl.spec, "signs_in": crawl.signs_in}
    return render(request, "console/crawl.html", context | {"crawl": crawl_state(name), "formats": GRAPH_FORMATS})


@researchers
def pages(request: HttpRequest, name: str) -> HttpResponseBase:
    words = request.GET.get("q", "")
    with open_crawl(name) as crawl:
        crawl.require_graph()
        listed = page_of(request, lambda offset: crawl.search(words, PAGE_SIZE + 1, offset))
    if "json" in request.GET:
        return JsonResponse({"pages": [{"url": page.url, "title": page.title} for page in listed.rows[:8]]})
    return render(request, "console/crawl_pages.html", {"crawl": crawl_state(name), "listed": listed, "words": words})


@researchers
def page(request: HttpRequest, name: str, number: int) -> HttpResponseBase:
    with open_crawl(name) as crawl:
        if number >= crawl.require_graph().pages or (found := crawl.page(number)) is None:
            raise UserError(f"The crawl {name} has no page {number}.")
        inward, outward = crawl.links_to(number), crawl.links_from(number)
        lists = [
            ("Links in", len(inward), [(crawl.page(link.source), link) for link in inward[:_MOST_LINKS_SHOWN]]),
            ("Links out", len(outward), [(crawl.page(link.target), link) for link in outward[:_MOST_LINKS_SHOWN]]),
        ]
        context = {"page": found, "path": crawl.path_from_home(found), "lists": lists}
    return render(request, "console/crawl_page.html", context | {"crawl": crawl_state(name)})


@researchers
def broken(request: HttpRequest, name: str) -> HttpResponseBase:
    with open_crawl(name) as crawl:
        crawl.require_graph()
        strays = crawl.broken()
        if "csv" in request.GET:
            urls = [page.url for page in crawl.pages()]
            rows = ((stray.url, stray.reason, urls[page], text) for stray in strays for page, text in stray.sources)
            return csv_download(f"{name}-broken.csv", ["target", "reason", "source", "text"], rows)
        listed = page_of(request, lambda offset: strays[offset : offset + PAGE_SIZE + 1])
        shown = [(stray, [crawl.page(number) for number, _ in stray.sources[:3]]) for stray in listed.rows]
    return render(request, "console/crawl_broken.html", {"crawl": crawl_state(name), "listed": listed, "shown": shown})


@researchers
def graph(request: HttpRequest, name: str, suffix: str) -> HttpResponseBase:
    if suffix not in GRAPH_FORMATS:
        raise UserError(f"There is no graph format named {suffix}.")
    with open_crawl(name) as crawl:
        crawl.require_graph()
        result = result_of(request, "graph", f"{name}/{suffix}", crawl.ended_at, "Writing the graph")
    return stored_file(result, f"{name}.{suffix}")
