"""Structural figures as people read them, for the terminal, the console and the report."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from analysis.graph.figures import SINGLE_FIGURES
from analysis.words import counted

PART_NAMES = {
    "lscc": "Core (LSCC)",
    "in": "IN",
    "out": "OUT",
    "tubes": "Tubes",
    "tendrils": "Tendrils",
    "disconnected": "Disconnected",
}
FEW_CLICKS = 5
FORMATS = {"average_degree": ".1f", "density": ".3g", "average_distance": ".2f", "reachable_pairs": ".1%"}
FORMATS |= {"compactness": ".3f", "stratum": ".3f"}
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


class FigureRow(NamedTuple):
    name: str
    meaning: str
    values: list[str]


def figure_text(name: str, value: float | None, sign: str = "") -> str:
    return "–" if value is None or value != value else format(value, f"{sign}z{FORMATS.get(name, ',.0f')}")


def within(curve: Sequence[float], clicks: int = FEW_CLICKS) -> float:
    return curve[min(clicks, len(curve) - 1)]


def figure_rows(sites: Sequence[dict[str, Any]]) -> list[FigureRow]:
    """One row for each figure, with one value for each site."""
    rows = [
        FigureRow(label, _MEANINGS[name], [figure_text(name, site.get(name)) for site in sites])
        for name, label in SINGLE_FIGURES.items()
    ]
    for key, label, meaning in (
        ("reachability", f"Pairs within {FEW_CLICKS} clicks", "Reachability from any page"),
        ("home_reachability", f"Pages within {FEW_CLICKS} clicks of home", "Reachability from the home page"),
    ):
        rows.append(FigureRow(label, meaning, [f"{within(site[key]):.1%}" if key in site else "–" for site in sites]))
    return rows


def bow_tie_rows(sites: Sequence[dict[str, Any]]) -> list[FigureRow]:
    meanings = (
        "Pages that can all reach each other",
        "Lead to the core, which does not lead to them",
        "Reached from the core, with no way back",
        "Lead from IN to OUT past the core",
        "Hang from IN, or lead only to OUT",
        "None of these",
    )
    return [
        FigureRow(label, meaning, [f"{s['bow_tie'][part]:,} ({s['bow_tie'][part] / s['pages']:.1%})" for s in sites])
        for (part, label), meaning in zip(PART_NAMES.items(), meanings, strict=True)
    ]


def change_rows(figures: Sequence[dict[str, Any]]) -> list[tuple[str, ...]]:
    """From the records of `Change.figures`: each figure's name, its two values and their difference."""
    return [
        (
            (SINGLE_FIGURES | PART_NAMES)[row["figure"]],
            *(figure_text(row["figure"], row.get(side)) for side in ("before", "after")),
            figure_text(row["figure"], row.get("change"), "+"),
        )
        for row in figures
    ]


def plain_words(figures: dict[str, Any], content: dict[str, Any] | None = None) -> list[str]:
    pages, curve = figures["pages"], figures["home_reachability"]
    if "average_distance" not in figures:
        return [f"The site has {counted(pages, 'page')} and no links, so it has no distances to measure."]
    deepest = len(curve) - 1
    near = min(3, deepest)
    sentences = [
        f"{within(curve, near):.0%} of the {pages:,} pages are within {counted(near, 'click')} of the home page"
        + (f", and the deepest is {deepest:,} away." if deepest > near else "."),
        f"Going from one page to another takes {figures['average_distance']:.1f} clicks on average, "
        f"and at most {figures['diameter']:,}.",
    ]
    if outside := pages - figures["bow_tie"]["lscc"]:
        sentences.append(f"The core, in which every page can reach every other, leaves out {counted(outside, 'page')}.")
    else:
        sentences.append("Every page can reach every other by links.")
    if content:
        sentences.append(
            f"Menus, headers and footers hold {1 - content['links'] / figures['links']:.0%} of the links. Without "
            f"them, {content['home_reachability'][-1]:.0%} of the pages can be reached from the home page."
        )
    return sentences
