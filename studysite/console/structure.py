"""A crawl's structure in words and pictures: alone, beside others, and against an earlier crawl.

The numerical libraries take over a second to import, so each view imports them when it is first opened.
"""

from typing import Any

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render

from analysis.tables.safecsv import frame_text
from crawler.errors import UserError
from studysite.console.access import researchers
from studysite.console.crawl_labels import file_stem, headings, open_graph, state_of
from studysite.console.crawl_queries import ListQuery, SideBySideQuery, StructureQuery
from studysite.console.files import csv_download, csv_file
from studysite.console.forms import valid_input, wants_csv
from studysite.console.job_results import result_of
from studysite.console.paging import LazyRows, paged
from studysite.jobs.kinds import Comparison, Figures
from studysite.jobs.models import Result
from studysite.jobs.overview import CrawlState
from studysite.jobs.survey_names import labelled_states


def _measured(request: HttpRequest, crawl: CrawlState) -> Result:
    with open_graph(crawl.name) as opened:
        return result_of(request, Figures(crawl.name), opened.ended_at, f"Measuring {crawl.label}")


def _list_file_name(list_name: str, *crawls: CrawlState) -> str:
    return f"{file_stem(*crawls)}-{list_name.replace('_', '-')}.csv"


@researchers
def of_crawl(request: HttpRequest, name: str) -> HttpResponseBase:
    """Show a crawl's structure or one of its whole lists, or give every page's figures as CSV."""
    crawl = state_of(name)
    stamp = _measured(request, crawl).stamp
    from studysite.console.crawl_figures import crawl_structure, structure_context  # Slow; see above.

    query = StructureQuery(request.GET)
    content_only = valid_input(query, "links") == "content"
    list_name = query.list_name()
    if list_name is not None:
        return _whole_list(request, crawl, list_name, content_only)
    if wants_csv(request):
        return csv_file(f"{file_stem(crawl)}-pages.csv", frame_text(crawl_structure(name, content_only).pages))
    context = {
        "crawl": crawl,
        "content_only": content_only,
        "columns": ["All links", "Content links"],
        **structure_context(name, stamp, crawl.label, content_only, bool(crawl.omissions)),
    }
    return render(request, "console/structure.html", context)


def _whole_list(request: HttpRequest, crawl: CrawlState, list_name: str, content_only: bool) -> HttpResponseBase:
    from studysite.console.crawl_figures import crawl_structure, table_rows, whole_lists  # Slow; see above.

    lists = whole_lists(crawl_structure(crawl.name, content_only), bool(crawl.omissions))
    if list_name not in lists:
        raise UserError("There is no such list.")
    title, meaning, table = lists[list_name]
    if wants_csv(request):
        return csv_file(_list_file_name(list_name, crawl), frame_text(table))
    context = {
        "crawl": crawl,
        "key": list_name,
        "title": title,
        "meaning": meaning,
        "content_only": content_only,
        "listed": paged(request, LazyRows(len(table), lambda start, stop: table_rows(table, start, stop))),
    }
    return render(request, "console/structure_list.html", context)


@researchers
def side_by_side(request: HttpRequest) -> HttpResponseBase:
    """Show the figures of the crawls that the address names, with a column for each."""
    from studysite.console.crawl_figures import side_by_side_context  # Slow; see above.

    crawls = labelled_states(SideBySideQuery(request.GET).crawl_names())
    columns = headings(crawls)
    figures = [_measured(request, crawl).content["figures"] for crawl in crawls]
    shown = side_by_side_context(dict(zip(columns, figures, strict=True)))
    by_date = [crawl.name for crawl in sorted(crawls, key=lambda crawl: crawl.ended_at or "")]
    context = {"columns": columns, "crawls": crawls, "by_date": by_date, **shown}
    return render(request, "console/side_by_side.html", context)


@researchers
def change(request: HttpRequest, before: str, after: str) -> HttpResponseBase:
    """Show what changed between two crawls, or one whole list of changes as a page or as CSV."""
    from analysis.graph.wording import change_rows  # Slow; see above.
    from studysite.jobs.figures import comparison_stamp, stored_rows  # Slow; see above.

    crawls = labelled_states([before, after])
    old, new = crawls
    stamp = comparison_stamp(_measured(request, old).stamp, _measured(request, new).stamp)
    result = result_of(request, Comparison(before, after), stamp, "Comparing the crawls")
    context = {"crawls": crawls, "before": old, "after": new, "columns": headings(crawls)}
    list_name = ListQuery(request.GET).list_name()
    if list_name is None:
        figure_rows = change_rows(result.content["figures"])
        return render(request, "console/change.html", {**context, **result.content, "rows": figure_rows})
    chosen = _list_of_changes(result, list_name)
    if wants_csv(request):
        columns = chosen["columns"]
        all_rows = stored_rows(result.file, chosen, 0, chosen["count"])
        cells = (_cells(row, columns) for row in all_rows)
        return csv_download(_list_file_name(list_name, old, new), columns, cells)
    rows = LazyRows(chosen["count"], lambda start, stop: stored_rows(result.file, chosen, start, stop))
    return render(request, "console/change_list.html", {**context, "chosen": chosen, "listed": paged(request, rows)})


def _list_of_changes(comparison: Result, name: str) -> dict[str, Any]:
    for listed in comparison.content["lists"]:
        if listed["name"] == name:
            return listed
    raise UserError("There is no such list.")


def _cells(row: dict[str, Any], columns: list[str]) -> list[Any]:
    return [row.get(column, "") for column in columns]
