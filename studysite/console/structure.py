"""A crawl's structure in words and pictures. The numerical libraries load only when such a page is first opened."""

from functools import lru_cache
from typing import Any

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render

from analysis.safecsv import frame_text
from crawler.errors import UserError
from crawler.urls import section
from studysite.console.access import researchers
from studysite.console.files import download
from studysite.console.waiting import result_of
from studysite.jobs.overview import crawl_state
from studysite.studies.shelf import open_crawl

_LISTED = 15
_MOST_SIDE_BY_SIDE = 12


def _measured(request: HttpRequest, name: str) -> dict[str, Any]:
    with open_crawl(name) as crawl:
        crawl.require_graph()
        return result_of(request, "figures", name, crawl.ended_at, f"Measuring {name}")


@lru_cache(maxsize=16)
def _described(name: str, stamp: str, content_only: bool) -> dict[str, Any]:
    from analysis.graph import structure, wording
    from analysis.graph.figures import records
    from analysis.report import structure_charts as charts

    with open_crawl(name) as crawl:
        whole = structure(crawl)
    assert whole.content is not None
    shown, both = whole.content if content_only else whole, [whole.figures, whole.content.figures]
    assert shown.sections is not None
    lists = (
        ("Dead ends", "Pages with no link out.", shown.dead_ends),
        ("Pages that hang on a single link", "Lose that link, and nothing leads to them.", shown.single_link),
        ("Deepest pages", "The most clicks from the home page.", shown.deepest.head(_LISTED)),
    )
    home = shown.figures["home"]
    return {
        "words": wording.plain_words(*both),
        "tables": [("Figures", wording.figure_rows(both)), ("Bow tie", wording.bow_tie_rows(both))],
        "tails": shown.figures["degree_tails"],
        "charts": [
            ("Depths and distances", charts.depth_chart(shown.figures)),
            ("Reachability", charts.reachability_chart({name: shown.figures})),
            ("Bow tie", charts.bow_tie_picture(shown.figures)),
            ("The largest sections", charts.section_map(shown.sections, shown.section_links, section(home, home))),
        ],
        "sections": records(shown.sections.head(_LISTED)),
        "lists": [(*words, len(table), records(table.head(_LISTED).reset_index())) for *words, table in lists],
    }


@researchers
def of_crawl(request: HttpRequest, name: str) -> HttpResponseBase:
    stamp, content_only = _measured(request, name)["stamp"], request.GET.get("links") == "content"
    if "csv" in request.GET:
        from analysis.graph import structure

        with open_crawl(name) as crawl:
            whole = structure(crawl)
        pages = (whole.content if content_only and whole.content else whole).pages
        return download(f"{name}-pages.csv", frame_text(pages).encode("utf-8-sig"), "text/csv; charset=utf-8")
    context = {"crawl": crawl_state(name), "content_only": content_only, "columns": ["All links", "Content links"]}
    return render(request, "console/structure.html", context | _described(name, stamp, content_only))


@researchers
def side_by_side(request: HttpRequest) -> HttpResponseBase:
    from analysis.graph import wording
    from analysis.report import structure_charts as charts

    names = list(dict.fromkeys(request.GET.getlist("crawl")))
    if not 1 < len(names) <= _MOST_SIDE_BY_SIDE:
        raise UserError(f"Tick between 2 and {_MOST_SIDE_BY_SIDE} crawls to lay side by side.")
    sites = {name: _measured(request, name)["figures"] for name in names}
    figures = list(sites.values())
    context = {
        "columns": names,
        "crawls": list(map(crawl_state, names)),
        "tables": [("Figures", wording.figure_rows(figures)), ("Bow tie", wording.bow_tie_rows(figures))],
        "charts": [("Reachability", charts.reachability_chart(sites)), ("Bow tie", charts.bow_tie_bars(sites))],
    }
    return render(request, "console/side_by_side.html", context)


@researchers
def change(request: HttpRequest, before: str, after: str) -> HttpResponseBase:
    from analysis.graph.wording import change_rows

    stamps = [_measured(request, name)["stamp"] for name in (before, after)]
    result = result_of(request, "comparison", f"{before}/{after}", stamps, "Comparing the crawls")
    context = {
        "before": before,
        "after": after,
        "rows": change_rows(result["figures"]),
        "lists": [(name.replace("_", " ").capitalize(), *rest) for name, *rest in result["lists"]],
        "bias": result["coverage_bias"],
    }
    return render(request, "console/change.html", context)
