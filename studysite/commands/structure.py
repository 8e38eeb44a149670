"""`navlab structure`: measure a crawl or a link list."""

from argparse import Namespace

import pandas as pd

from analysis.graph import Change, Structure, compare_crawls, structure
from analysis.graph.wording import (
    bow_tie_rows,
    change_rows,
    change_titles,
    figure_rows,
    page_lists,
    plain_words,
    within,
)
from analysis.records import records
from analysis.tables.safecsv import write_frame
from analysis.words import percent
from crawler.coverage import omissions
from studysite.commands.sources import fetch_shared, read_source
from studysite.runtime.terminal import print_json, print_table, progress, say

_LISTED = 10
_MAX_LISTED_CLICKS = 20


def run(options: Namespace) -> None:
    """Measure the crawl or link list, and print its figures or how they differ from another's."""
    fetch_shared(options.source, options.against)
    with progress("Measuring distances") as show:
        source = read_source(options.source)
        result = structure(source, options.home, options.tail_break, show).measure_all()
        change = None
        if options.against:
            change = compare_crawls(read_source(options.against), source, options.home)
    if options.pages:
        write_frame(options.pages, result.pages)
    if options.json:
        figures = result.to_json()
        if change:
            figures["change"] = change.to_json()
        print_json(figures)
    elif change:
        _describe_change(options.against, options.source, change)
    else:
        _describe(result)


def _describe(result: Structure) -> None:
    is_partial = bool(result.crawled and omissions(result.crawled))
    content = result.content.figures if result.content else None
    say(f"Home page: {result.figures['home']}")
    say("\n".join(plain_words(result.figures, content, is_partial)) + "\n")
    _print_figures(result)
    _print_reachability(result)
    _print_degree_tails(result)
    if result.sections is not None:
        _print_first("Sections", result.sections[["section", "pages", "homophily"]].round(2))
    for name, listed in page_lists(result, is_partial).items():
        pages = listed.pages.head(_LISTED) if name == "deepest" else listed.pages
        _print_first(listed.title, pages[["page", "depth", "links_in", "links_out"]])


def _print_figures(result: Structure) -> None:
    columns = {"All links": result.figures}
    if result.content:
        columns["Content links"] = result.content.figures
    parts = list(columns.values())
    tables = {"Figures": figure_rows(parts), "Bow tie": bow_tie_rows(parts)}
    for title, rows in tables.items():
        print_table(title, ["", *columns, ""], [(row.name, *row.values, row.meaning) for row in rows])


def _print_reachability(result: Structure) -> None:
    pairs = result.figures.get("reachability", [0])
    from_home = result.figures["home_reachability"]
    most_clicks = max(len(pairs), len(from_home)) - 1
    rows = []
    for clicks in range(1, min(most_clicks, _MAX_LISTED_CLICKS) + 1):
        rows.append([clicks, percent(within(pairs, clicks), 1), percent(within(from_home, clicks), 1)])
    print_table("Reachability", ["Clicks", "Pairs of pages", "From home"], rows)


def _print_degree_tails(result: Structure) -> None:
    tails = result.figures["degree_tails"]
    rows = []
    for direction, tail in tails.items():
        slopes = [f"{tail[side]:.2f}" if side in tail else "–" for side in ("slope_below", "slope_above")]
        rows.append([direction, *slopes])
    print_table("Slopes of the degree tails", ["Links", f"Below {tails['in']['break']}", "Above"], rows)


def _describe_change(before: str, after: str, change: Change) -> None:
    heading = "Change"
    if change.is_partial("before") or change.is_partial("after"):
        say("These crawls may cover different parts of the site, so a difference in a figure need not be a change.\n")
        heading = "Difference"
    print_table("Figures", ["", before, after, heading], change_rows(records(change.figures)))
    for name, title in change_titles(change, before, after).items():
        _print_first(title, change.lists()[name].drop(columns="title", errors="ignore"))
    if bias := change.coverage_bias:
        partial = before if bias.partial == "before" else after
        say(f"Coverage bias, if {partial} is a partial crawl of the other: p = {bias.p:.3g}, π = {bias.pi:.3g}.")


def _print_first(title: str, table: pd.DataFrame) -> None:
    if table.empty:
        say(f"{title}: none\n")
        return
    shown = f", the first {_LISTED} of {len(table):,}" if len(table) > _LISTED else ""
    rows = []
    for row in table.head(_LISTED).itertuples(index=False):
        rows.append(["–" if pd.isna(cell) else cell for cell in row])
    print_table(title + shown, [name.replace("_", " ").capitalize() for name in table], rows)
