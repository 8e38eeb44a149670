"""Structural figures as people read them, for the terminal, the console and the report."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import pandas as pd

from analysis.graph.change import Change
from analysis.graph.figures import SINGLE_FIGURES, Structure
from analysis.words import counted, formatted, percent

PART_NAMES = {
    "lscc": "Core (LSCC)",
    "in": "IN",
    "out": "OUT",
    "tubes": "Tubes",
    "tendrils": "Tendrils",
    "disconnected": "Disconnected",
}
FEW_CLICKS = 5
FORMATS = {
    "average_degree": ".1f",
    "density": ".3g",
    "average_distance": ".2f",
    "reachable_pairs": ".1%",
    "compactness": ".3f",
    "stratum": ".3f",
}
_MEANINGS = {
    "pages": "HTML pages and documents",
    "links": "Distinct links between them",
    "average_degree": "Links in and out of a page",
    "density": "Share of all possible links",
    "average_distance": "Clicks from one page to another",
    "median_distance": "Clicks that cover half of the joined pairs",
    "diameter": "The longest shortest path",
    "reachable_pairs": "Pairs of pages joined by a path",
    "compactness": "1 if every page links to every other, 0 if none does",
    "stratum": "1 for a chain that reads one way, 0 for a cycle",
}
_PART_MEANINGS = {
    "lscc": "Pages that can all reach each other",
    "in": "Lead to the core, which does not lead to them",
    "out": "Reached from the core, with no way back",
    "tubes": "Lead from IN to OUT past the core",
    "tendrils": "Hang from IN, or lead only to OUT",
    "disconnected": "None of these",
}


class FigureRow(NamedTuple):
    """A figure's name and meaning, and its value for each site, as text."""

    name: str
    meaning: str
    values: list[str]


class ChangeRow(NamedTuple):
    """A figure's name, its values in two crawls and their difference, as text."""

    name: str
    before: str
    after: str
    change: str


class PageList(NamedTuple):
    """A table of pages that deserve a look, with its heading and the reason."""

    title: str
    meaning: str
    pages: pd.DataFrame


def figure_text(name: str, value: float | None, sign: str = "") -> str:
    """Return the value of the named figure as text, or a dash if it has none. With `sign` "+", a rise shows one."""
    if value is None or math.isnan(value):
        return "–"
    text = formatted(value, f"{sign}z{FORMATS.get(name, ',.0f')}")
    # 0 and 1 each have a meaning of their own on these scales.
    if name in ("compactness", "stratum") and not sign and float(text) != value:
        if float(text) == 0:
            return "< 0.001"
        if float(text) == 1:
            return "> 0.999"
    return text


def within(curve: Sequence[float], clicks: int = FEW_CLICKS) -> float:
    """Return the share that a curve of reachability has at so many clicks. Past its end, it stays level."""
    return curve[min(clicks, len(curve) - 1)]


def figure_rows(sites: Sequence[dict[str, Any]]) -> list[FigureRow]:
    """Return a row for each figure, with a value for each site, given each site's `Structure.figures`."""
    rows = []
    for name, label in SINGLE_FIGURES.items():
        values = [figure_text(name, site.get(name)) for site in sites]
        rows.append(FigureRow(label, _MEANINGS[name], values))
    pairs = [_within_text(site, "reachability") for site in sites]
    rows.append(FigureRow(f"Pairs within {FEW_CLICKS} clicks", "Reachability from any page", pairs))
    pages = [_within_text(site, "home_reachability") for site in sites]
    rows.append(FigureRow(f"Pages within {FEW_CLICKS} clicks of home", "Reachability from the home page", pages))
    return rows


def _within_text(site: dict[str, Any], curve: str) -> str:
    if curve not in site:
        return "–"
    return percent(within(site[curve]), 1)


def _part_text(site: dict[str, Any], part: str) -> str:
    pages = site["bow_tie"][part]
    return f"{pages:,} ({percent(pages / site['pages'], 1)})"


def bow_tie_rows(sites: Sequence[dict[str, Any]]) -> list[FigureRow]:
    """Return a row for each part of the bow tie, with its size in each site, given each site's `Structure.figures`."""
    rows = []
    for part, label in PART_NAMES.items():
        values = [_part_text(site, part) for site in sites]
        rows.append(FigureRow(label, _PART_MEANINGS[part], values))
    return rows


def change_rows(figures: Sequence[dict[str, Any]]) -> list[ChangeRow]:
    """Return a row for each figure, given the `records` of `Change.figures`."""
    labels = SINGLE_FIGURES | PART_NAMES
    rows = []
    for record in figures:
        name = record["figure"]
        before = figure_text(name, record.get("before"))
        after = figure_text(name, record.get("after"))
        change = figure_text(name, record.get("change"), "+")
        rows.append(ChangeRow(labels[name], before, after, change))
    return rows


def change_titles(change: Change, before: str, after: str) -> dict[str, str]:
    """Return a title for each of the change's lists that is worth showing, given the two crawls' names.

    Beside a partial crawl, a list may lack some of what changed, and its title says so.
    """
    titles = {name: name.replace("_", " ").capitalize() for name in change.lists() if "not_reached" not in name}
    if change.is_partial("before"):
        titles["pages_added"] = "Pages known to be new"
        titles["links_added"] = "Links known to be new"
        titles["not_reached_before"] = f"Pages that the crawl {before} did not reach"
    if change.is_partial("after"):
        titles["pages_removed"] = "Pages known to be gone"
        titles["links_removed"] = "Links known to be gone"
        titles["moved_deeper"] = "Pages known to have moved deeper"
        titles["not_reached_after"] = f"Pages that the crawl {after} did not reach"
    return titles


def page_lists(shown: Structure, is_partial: bool) -> dict[str, PageList]:
    """The lists of pages that deserve a look, by their names in JSON."""
    lists = {
        "dead_ends": PageList("Dead ends", "Pages with no link out.", shown.dead_ends),
        "single_link": PageList(
            "Pages that hang on a single link", "Lose that link, and nothing leads to them.", shown.single_link
        ),
        "deepest": PageList("Deepest pages", "The most clicks from the home page.", shown.deepest),
    }
    if is_partial:
        lists["dead_ends"] = PageList(
            "Dead ends among the crawled pages",
            "Pages with no link out. One that links to a URL that was not fetched is not counted.",
            shown.dead_ends,
        )
        lists["single_link"] = PageList(
            "Pages with one link from the crawled pages",
            "Pages that were not fetched may link to them too.",
            shown.single_link,
        )
        lists["deepest"] = lists["deepest"]._replace(title="Deepest crawled pages")
    return lists


def plain_words(figures: dict[str, Any], content: dict[str, Any] | None = None, is_partial: bool = False) -> list[str]:
    """The main figures as sentences. Those about a partial crawl speak of its pages, and not of the site."""
    pages = figures["pages"]
    curve = figures["home_reachability"]
    page = "crawled page" if is_partial else "page"
    if "average_distance" not in figures:
        subject = "crawl" if is_partial else "site"
        return [f"The {subject} has {counted(pages, 'page')} and no links, so it has no distances to measure."]
    deepest = len(curve) - 1
    near = min(3, deepest)
    ending = f", and the deepest is {deepest:,} away." if deepest > near else "."
    by_way = " by way of the crawled pages" if is_partial else ""
    outside = pages - figures["bow_tie"]["lscc"]
    going = "Where links allow it, going" if outside else "Going"
    from_home = (
        f"{percent(within(curve, near))} of the {counted(pages, page)} are within {counted(near, 'click')} of the "
        f"home page{ending}"
    )
    sentences = [
        from_home if deepest else f"The home page leads to none of the other {page}s.",
        f"{going} from one page to another{by_way} takes {figures['average_distance']:.1f} clicks on average, "
        f"and at most {figures['diameter']:,}.",
    ]
    if outside:
        sentences.append(
            f"The core, in which every page can reach every other{by_way}, leaves out {counted(outside, 'page')}."
        )
    else:
        sentences.append(f"Every {page} can reach every other by links.")
    if content:
        sentences.append(
            f"Menus, headers and footers hold {percent(1 - content['links'] / figures['links'])} of the links. Without "
            f"them, {percent(content['home_reachability'][-1])} of the {page}s can be reached from the home page."
        )
    return sentences
