"""The league table as a page, and as files."""

from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.ticker import PercentFormatter

from analysis.report import Report
from analysis.report.blocks import Block, Chart, Column, Section, Table, Text, table
from analysis.report.downloads import as_workbook
from analysis.report.drawing import canvas, series
from analysis.report.look import INK, wrapped
from analysis.survey.league import MIN_SIZES
from analysis.tables.safecsv import write_frame
from analysis.words import counted, percent
from crawler.coverage import MAX_SHARE_LEFT_OUT

SUFFIXES = (".html", ".csv", ".xlsx")
_MAX_GROUPS = 8
_COLUMNS = {
    "average_distance": Column("Average distance", ".2f"),
    "usual": Column("Usual for its size", ".2f"),
    "relative": Column("Against usual", ".0%"),
    "near_home": Column("Within 3 of home", ".0%"),
    "reachable_pairs": Column("Reachable pairs", ".0%"),
    "status": Column("Crawl"),
}


def _chart(ranked: pd.DataFrame) -> str:
    groups = ranked["group"]
    if groups.nunique() > _MAX_GROUPS:
        groups = pd.Series("", ranked.index)
    line = ranked.dropna(subset="usual").sort_values("pages")
    # The axis always takes in two powers of ten, so that it has two labels.
    left = min(ranked["pages"].min() / 2, 9)
    right = max(2 * ranked["pages"].max(), 110)
    with canvas(3.6, columns=2) as chart:
        distances, nearness = chart.panels
        for number, (group, own) in enumerate(ranked.groupby(groups)):
            style: dict[str, Any] = {"ls": "", "ms": 5, "alpha": 0.8, **series(number)}
            distances.plot(own["pages"], own["average_distance"], label=wrapped(group, 24) or "Sites", **style)
            nearness.plot(own["pages"], own["near_home"], **style)
        if len(line):
            distances.plot(line["pages"], line["usual"], "--", color=INK, zorder=3, label="Usual for the size")
        distances.set(title="Average clicks between two pages", ylim=(0, 1.1 * ranked["average_distance"].max()))
        nearness.set(title="Pages within 3 clicks of home", ylim=(0, 1.04))
        nearness.yaxis.set_major_formatter(PercentFormatter(1))
        for axes in chart.panels:
            axes.set(xscale="log", xlabel="Pages", xlim=(left, right))
            axes.xaxis.set_major_formatter("{x:,.0f}")
            axes.grid(axis="y")
        chart.figure.legend(loc="outside lower center", ncols=4)
        return chart.svg()


def league_table(sites: pd.DataFrame) -> Table:
    """Return the table that `league` gave as a block of a report. It shows groups only if there are any."""
    names = ["rank", "site", "group", "pages", *_COLUMNS]
    if not any(sites["group"]):
        names.remove("group")
    return table("League table", sites, names, _COLUMNS, "Press a column's heading to sort by it.")


def league_report(name: str, sites: pd.DataFrame) -> Report:
    """Return the survey's report, given its name and the table that `league` gave."""
    ranked = sites[sites["rank"].notna()]
    if ranked["usual"].count():
        basis = (
            "Distances grow with size, so each site is ranked by its average distance against what is usual here for a "
            "site of its size. Below 100% is shorter than usual."
        )
    else:
        basis = f"What is usual for a size needs {MIN_SIZES} sizes of site, so the rank goes by the average distance."
    blocks: list[Block] = [
        Text(f"{len(ranked):,} of {counted(len(sites), 'site')} can be ranked. {basis}"),
        Text(
            "A distance counts only the pairs of pages that a path joins, so read it beside the reachable pairs. "
            "Short distances do not show that people find things: only a study can.",
            "note",
        ),
    ]
    if len(ranked):
        blocks.append(Chart("The ranked sites against their size", _chart(ranked), league_table(sites)))
    else:
        blocks.append(league_table(sites))
    if any(ranked["group"]):
        medians = {figure: (figure, "median") for figure in ("average_distance", "relative", "near_home")}
        groups = ranked.groupby("group").agg(sites=("site", "size"), **medians).reset_index()
        blocks.append(table("Each group's medians", groups, columns=_COLUMNS))
    noted = sites[sites["note"] != ""]
    if len(noted):
        note = (
            "A site is still ranked if traps were cut, if robots.txt and exclusions left out at most "
            f"{percent(MAX_SHARE_LEFT_OUT)} of the URLs met, or if its sitemap lists fewer unreached pages than the "
            "crawl holds. No other incomplete crawl is."
        )
        blocks.append(table("Crawls that may have missed pages", noted, "site url status note", _COLUMNS, note))
    return Report(name, f"Survey {name}", [Section("League table", blocks)])


def write_league(name: str, sites: pd.DataFrame, path: Path) -> None:
    """Write the table that `league` gave as CSV or Excel, by the path's suffix, or else as a page."""
    if path.suffix.lower() == ".csv":
        write_frame(path, sites)
    elif path.suffix.lower() == ".xlsx":
        path.write_bytes(as_workbook({"league": table(f"Survey {name}", sites, columns=_COLUMNS)}, ""))
    else:
        path.write_text(league_report(name, sites).html(), encoding="utf-8")
