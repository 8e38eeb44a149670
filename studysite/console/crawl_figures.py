"""What the pages about structure show: the words, tables and pictures.

This brings pandas, SciPy and Matplotlib, whose import takes over a second. So the views import it on first use.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import pandas as pd

from analysis.graph import Structure, structure, wording
from analysis.records import records
from analysis.report import structure_charts as charts
from analysis.report.structure_sketches import bow_tie_picture, section_map
from crawler.web.urls import section
from studysite.console.crawl_labels import open_graph

_FIRST_ROWS = 15


class FigureTable(NamedTuple):
    """A titled table with a column of figures for each crawl, or for each kind of link."""

    title: str
    rows: list[wording.FigureRow]


class Chart(NamedTuple):
    """A titled picture."""

    title: str
    svg: str


def crawl_structure(name: str, content_only: bool = False) -> Structure:
    """Return the structure of the crawl of this name: of all its links, or of those in its pages' content."""
    with open_graph(name) as crawl:
        whole = structure(crawl)
    return _content_of(whole) if content_only else whole


def _content_of(whole: Structure) -> Structure:
    return whole.content or whole


def table_rows(table: pd.DataFrame, start: int, stop: int) -> list[dict[str, Any]]:
    """Return a table's rows from `start` to `stop`, with its index as a column, for a template."""
    return records(table.iloc[start:stop].reset_index())


def whole_lists(shown: Structure, is_partial: bool) -> dict[str, wording.PageList]:
    """Return the lists of pages and of sections, by the names that they have in an address."""
    lists = wording.page_lists(shown, is_partial)
    lists["sections"] = wording.PageList("Sections", "A section is a host and its first folder.", shown.sections)
    return lists


@lru_cache(maxsize=16)
def structure_context(name: str, stamp: str, label: str, content_only: bool, is_partial: bool) -> dict[str, Any]:
    """Return what the page about one crawl's structure shows. `stamp` only tells the cache when the crawl changed."""
    whole = crawl_structure(name)
    content = _content_of(whole)
    shown = content if content_only else whole
    assert shown.sections is not None
    home = shown.figures["home"]
    return {
        "words": wording.plain_words(whole.figures, content.figures, is_partial),
        "tables": _figure_tables([whole.figures, content.figures]),
        "tails": shown.figures["degree_tails"],
        "charts": [
            Chart("Depths and distances", charts.depth_chart(shown.figures)),
            Chart("Reachability", charts.reachability_chart({label: shown.figures})),
            Chart("Bow tie", bow_tie_picture(shown.figures)),
            Chart("The largest sections", section_map(shown.sections, shown.section_links, section(home, home))),
        ],
        "sections": table_rows(shown.sections, 0, _FIRST_ROWS),
        "section_count": len(shown.sections),
        "lists": _first_rows_of_lists(shown, is_partial),
    }


def side_by_side_context(figures_by_heading: dict[str, dict[str, Any]]) -> dict[str, Any]:
    """Return the tables and pictures that lay several crawls' figures side by side."""
    return {
        "tables": _figure_tables(list(figures_by_heading.values())),
        "charts": [
            Chart("Reachability", charts.reachability_chart(figures_by_heading)),
            Chart("Bow tie", charts.bow_tie_bars(figures_by_heading)),
        ],
    }


def _figure_tables(columns: list[dict[str, Any]]) -> list[FigureTable]:
    return [FigureTable("Figures", wording.figure_rows(columns)), FigureTable("Bow tie", wording.bow_tie_rows(columns))]


def _first_rows_of_lists(shown: Structure, is_partial: bool) -> list[dict[str, Any]]:
    lists = []
    for name, (title, meaning, pages) in wording.page_lists(shown, is_partial).items():
        rows = table_rows(pages, 0, _FIRST_ROWS)
        lists.append({"name": name, "title": title, "meaning": meaning, "count": len(pages), "rows": rows})
    return lists
