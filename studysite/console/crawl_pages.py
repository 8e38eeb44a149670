"""Looking through a crawl's pages and links."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from django.http import HttpRequest, HttpResponseBase, JsonResponse
from django.shortcuts import render

from crawler.crawl import Crawl, Page, PageLink, Stray
from crawler.errors import UserError
from crawler.spec import parse_start
from crawler.web.urls import resolve, resolve_page
from studysite.console.access import researchers
from studysite.console.crawl_labels import file_stem, open_graph, state_of
from studysite.console.crawl_queries import PagesQuery
from studysite.console.files import csv_download
from studysite.console.forms import valid_input, wants_csv
from studysite.console.paging import LazyRows, paged

_MAX_PICKED = 8
_MAX_EXAMPLES = 3
_TARGETS_A_PAGE = 25  # Each has a line for every example.
_NO_LIMIT = -1


class _LinkRow(NamedTuple):
    other_end: Page | None
    link: PageLink


class _LinkList(NamedTuple):
    title: str
    total: int
    rows: list[_LinkRow]


class _BrokenTarget(NamedTuple):
    url: str
    reason: str
    links: int
    examples: list[Page | None]  # of the pages that link to it


@researchers
def pages(request: HttpRequest, name: str) -> HttpResponseBase:
    """List or search a crawl's pages: as a page, as CSV, or as JSON for the editor's page picker."""
    query = PagesQuery(request.GET)
    if query.list_name() == "unlinked":
        return _unlinked(request, name)
    if query.list_name() == "problems":
        return _rendering_problems(request, name)
    words = valid_input(query, "q") or ""
    with open_graph(name) as crawl:
        if valid_input(query, "json"):
            picked = crawl.numbered(_search(crawl, words, _MAX_PICKED)[:_MAX_PICKED])
            return JsonResponse({"pages": [{"url": page.url, "title": page.title} for page in picked]})
        state = state_of(name)
        numbers = _search(crawl, words) if words else range(state.pages)
        if wants_csv(request):
            rows = ((page.url, page.title, page.depth, page.kind) for page in crawl.numbered(numbers))
            return csv_download(f"{file_stem(state)}-page-list.csv", ["page", "title", "depth", "kind"], rows)
        listed = paged(request, LazyRows(len(numbers), lambda start, stop: crawl.numbered(numbers[start:stop])))
    return render(request, "console/crawl_pages.html", {"crawl": state, "listed": listed, "words": words})


def _search(crawl: Crawl, words: str, limit: int = _NO_LIMIT) -> list[int]:
    """The numbers of the pages that match the words. If the words are a page's address, that page comes first."""
    found = crawl.search_numbers(words, limit)
    pasted = _page_at(crawl, words.strip())
    if pasted is None:
        return found
    return [pasted.number, *(number for number in found if number != pasted.number)]


def _page_at(crawl: Crawl, address: str) -> Page | None:
    """The page at an address in any spelling: whole, without its scheme, or as a path."""
    if not address:
        return None
    urls = []
    if "/" in address:
        urls.append(resolve_page(address, crawl.spec.url))
        urls.append(resolve(address, crawl.spec.url))
    with suppress(UserError):
        start_url, _ = parse_start(address)
        urls.append(start_url)
    for url in urls:
        if url and (found := crawl.find(url)):
            return found
    return None


def _unlinked(request: HttpRequest, name: str) -> HttpResponseBase:
    with open_graph(name) as crawl:
        urls = crawl.unlinked()
    state = state_of(name)
    if wants_csv(request):
        return csv_download(f"{file_stem(state)}-unlinked.csv", ["page"], ([url] for url in urls))
    return render(request, "console/crawl_unlinked.html", {"crawl": state, "listed": paged(request, urls)})


def _rendering_problems(request: HttpRequest, name: str) -> HttpResponseBase:
    with open_graph(name) as crawl:
        problems = crawl.rendering_problems()
    state = state_of(name)
    if wants_csv(request):
        return csv_download(f"{file_stem(state)}-problems.csv", ["page", "problem"], problems)
    return render(request, "console/crawl_problems.html", {"crawl": state, "listed": paged(request, problems)})


@researchers
def page(request: HttpRequest, name: str, number: int) -> HttpResponseBase:
    """Show one page of a crawl, with its path from home and its links in and out, or give those links as CSV."""
    with open_graph(name) as crawl:
        found = crawl.page(number) if number < crawl.require_graph().pages else None
        if found is None:
            raise UserError(f"The crawl {name} has no page {number}.")
        state = state_of(name)
        inward = crawl.links_to(number)
        outward = crawl.links_from(number)
        if wants_csv(request):
            urls = [page.url for page in crawl.pages()]
            rows = ((urls[link.source], urls[link.target], link.text, link.region) for link in inward + outward)
            return csv_download(f"{file_stem(state)}-page-{number}.csv", ["source", "target", "text", "region"], rows)
        # The two lists stand side by side, and turn their pages together.
        listed = paged(request, range(max(len(inward), len(outward))))
        shown = slice(max(listed.start_index() - 1, 0), listed.end_index())
        rows_in = [_LinkRow(crawl.page(link.source), link) for link in inward[shown]]
        rows_out = [_LinkRow(crawl.page(link.target), link) for link in outward[shown]]
        context = {
            "crawl": state,
            "page": found,
            "path": crawl.path_from_home(found),
            "lists": [_LinkList("Links in", len(inward), rows_in), _LinkList("Links out", len(outward), rows_out)],
            "listed": listed,
        }
    return render(request, "console/crawl_page.html", context)


@researchers
def broken(request: HttpRequest, name: str) -> HttpResponseBase:
    """List a crawl's broken targets with some pages that link to each, or give every broken link as CSV."""
    with open_graph(name) as crawl:
        state = state_of(name)
        if wants_csv(request):
            rows = _broken_links(crawl.broken(), [page.url for page in crawl.pages()])
            return csv_download(f"{file_stem(state)}-broken.csv", ["target", "reason", "source", "text"], rows)
        listed = paged(request, _broken_targets(name, crawl.ended_at), _TARGETS_A_PAGE)
    return render(request, "console/crawl_broken.html", {"crawl": state, "listed": listed})


@lru_cache(maxsize=4)  # It reads every link of the crawl, which each page of the list would do again.
def _broken_targets(name: str, ended_at: str | None) -> list[_BrokenTarget]:
    targets = []
    with open_graph(name) as crawl:
        for stray in crawl.broken():
            examples = [crawl.page(number) for number, _ in stray.sources[:_MAX_EXAMPLES]]
            targets.append(_BrokenTarget(stray.url, stray.reason, len(stray.sources), examples))
    return targets


def _broken_links(strays: list[Stray], page_urls: list[str]) -> Iterator[list[str]]:
    for stray in strays:
        for number, text in stray.sources:
            yield [stray.url, stray.reason, page_urls[number], text]
