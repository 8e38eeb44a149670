"""Charts of sites' structure, as SVG. Each takes `Structure.figures`, by site where it shows several."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from analysis.graph.wording import PART_NAMES, within
from analysis.report import axes
from analysis.report.look import ACCENT, SOFT, wrapped
from analysis.report.plot import add_legend, add_plot, series
from analysis.report.svg import WIDTH, Paint, Pen, Picture

Figures = Mapping[str, Any]
MAX_CLICKS = 30
_EDGE = Pen(SOFT, 0.5)
PART_PAINTS = {
    "lscc": Paint(ACCENT, _EDGE),
    "in": Paint("#9ecae1", _EDGE, "rising"),
    "out": Paint("#fdd0a2", _EDGE, "falling"),
    "tubes": Paint("#c7e9c0", _EDGE, "crossed"),
    "tendrils": Paint("#dadaeb", _EDGE, "dotted"),
    "disconnected": Paint("white", _EDGE),
}
_REACH_TITLES = {
    "From home": "Pages within reach of the home page",
    "Pairs": "Pairs of pages within reach of each other",
}


def reachability_table(sites: Mapping[str, Figures]) -> pd.DataFrame:
    """Return, for each number of clicks, each site's share of pages within reach of home, and of pairs of pages."""
    longest = max(len(site.get(key, [])) for site in sites.values() for key in ("reachability", "home_reachability"))
    clicks = range(min(longest, MAX_CLICKS + 1))
    curves = {}
    for key, label in (("home_reachability", "From home"), ("reachability", "Pairs")):
        for name, site in sites.items():
            curves[f"{label}: {name}"] = [within(site.get(key, [0.0]), step) for step in clicks]
    return pd.DataFrame({"Clicks": clicks} | curves)


def _axis_of_clicks(clicks: pd.Series, title: str) -> axes.Axis:
    return axes.numbers(*axes.span_of(clicks), title, are_whole=True)


def reachability_chart(sites: Mapping[str, Figures]) -> str:
    """Draw the curves of `reachability_table`: those from home in one panel, and those of pairs in the other."""
    curves = reachability_table(sites)
    looks = {name: series(number, is_dashed=True) for number, name in enumerate(sites)}
    panels = []
    for label, title in _REACH_TITLES.items():
        panel = Picture(WIDTH / 2)
        plot = add_plot(panel, _axis_of_clicks(curves["Clicks"], "Clicks"), axes.shares(high=1.03), 150, title)
        for name, look in looks.items():
            plot.draw(curves["Clicks"], curves[f"{label}: {name}"], look)
        panels.append(panel)
    picture = Picture()
    picture.add_row(panels)
    if len(sites) > 1:
        add_legend(picture, [(wrapped(name, 32), look) for name, look in looks.items()])
    return picture.svg()


def before_and_after_chart(curves: pd.DataFrame) -> str:
    """Draw the share of pages within so many `clicks` of home, from the columns `before` and `after` of `curves`."""
    shown = curves.head(MAX_CLICKS + 1)
    before = series(0)
    after = series(1, is_dashed=True)
    picture = Picture()
    add_legend(picture, [("As it is", before), ("With the links", after)])
    across = _axis_of_clicks(shown["clicks"], "Clicks from home")
    plot = add_plot(picture, across, axes.shares("Pages within reach", high=1.03), 120)
    plot.draw(shown["clicks"], shown["before"], before)
    plot.draw(shown["clicks"], shown["after"], after)
    return picture.svg()


def depth_chart(figures: Figures) -> str:
    """Draw one site's number of pages at each depth, and of pairs of pages at each distance."""
    depths = _counts_panel(figures["pages_per_depth"], "Pages at each depth")
    distances = _counts_panel(figures["distance_histogram"], "Pairs of pages at each distance")
    picture = Picture()
    picture.add_row([depths, distances])
    return picture.svg()


def _counts_panel(counts: Sequence[int], title: str) -> Picture:
    label = "Clicks"
    if len(counts) > MAX_CLICKS:
        counts = [*counts[:MAX_CLICKS], sum(counts[MAX_CLICKS:])]
        label += f" (the last bar is {MAX_CLICKS} or more)"
    across = axes.numbers(-0.6, max(len(counts), 1) - 0.4, label, are_whole=True)
    up = axes.numbers(0, 1.05 * max([*counts, 1]), are_whole=True)
    panel = Picture(WIDTH / 2)
    plot = add_plot(panel, across, up, 145, title)
    for clicks, count in enumerate(counts):
        plot.box((clicks - 0.4, 0), (clicks + 0.4, count), Paint(ACCENT))
    return panel


def bow_tie_bars(sites: Mapping[str, Figures]) -> str:
    """Draw a bar for each site, divided into the shares of its pages in each part of the bow tie."""
    picture = Picture()
    add_legend(picture, [(name, PART_PAINTS[part]) for part, name in PART_NAMES.items()], size=8)
    names = axes.rows([wrapped(name, 30) for name in sites])
    plot = add_plot(picture, axes.shares("Share of pages"), names, 6 + 30 * len(sites))
    shares = [{part: site["bow_tie"][part] / site["pages"] for part in PART_NAMES} for site in sites.values()]
    plot.stacks(shares, PART_PAINTS)
    return picture.svg()
