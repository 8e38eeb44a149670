"""Choosing a set of links that bring pages nearer."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.graph import SiteGraph, load_graph
from analysis.graph.sitegraph import clicks_from
from analysis.links.depths import Depths, Shortcut
from analysis.links.related import Pair, Related
from analysis.records import records
from analysis.scent import Model
from analysis.words import counted
from crawler.errors import UserError

USUAL_COUNT = 10
MAX_COUNT = 100
_LIES_UNDER = "It lies under the first page: every shortest way to it passes there."
_COLUMNS = [
    "source",
    "target",
    "source_title",
    "target_title",
    "depth_before",
    "clicks_saved",
    "pages_nearer",
    "depth_after",
    "clicks_between",
    "reason",
]


@dataclass(frozen=True, eq=False)
class Suggestions:
    """Links to add, best first, and what they would do.

    In `links`, `clicks_saved` is summed over all pages' depths, given the links above it, so the column adds up.
    `clicks_between` is the fewest from the source to the target on the site as it is, or -1 if there is no way.
    """

    links: pd.DataFrame
    reachability: pd.DataFrame  # the share of pages within so many `clicks` of home, `before` and `after`
    estimate: dict[str, float] | None = None  # see `walked`
    model: Model | None = None  # if the links were sought among pages that it finds alike
    is_by_sections: bool = False  # if they were sought among those that lie under one another

    def to_json(self) -> dict[str, Any]:
        """Return the links, the two curves and any estimate, as plain data."""
        result: dict[str, Any] = {
            "suggestions": records(self.links),
            "home_reachability_before": self.reachability["before"].tolist(),
            "home_reachability_after": self.reachability["after"].tolist(),
        }
        if self.model:
            result["model"] = self.model.name
        if self.estimate:
            result["held_out"] = self.estimate
        return result


def check_count(count: int) -> None:
    """Raise UserError unless so many suggestions may be asked for."""
    if not 1 <= count <= MAX_COUNT:
        raise UserError(f"The number of suggestions must be between 1 and {MAX_COUNT}.")


def suggest(source: Any, count: int = USUAL_COUNT) -> Suggestions:
    """Return up to `count` links between pages that belong together, for anything that `structure` takes.

    Pages belong together if their titles are alike. Where the titles say too little to tell, as in a bare graph, a
    page belongs with those that lie under it. No link starts on the home page, and there may be none.

    >>> import networkx as nx
    >>> suggest(nx.path_graph(8, nx.DiGraph), 1).links[["source", "target", "clicks_saved"]]
      source target  clicks_saved
    0      1      5             9
    """
    check_count(count)
    graph = load_graph(source)
    related = Related(graph)
    pairs = related.by_titles(count)
    if pairs or related.has_telling_titles:
        reasons = [f"Their titles are alike ({pair.likeness:.2f} of 1)." for pair in pairs]
        found = described(graph, _shortcuts(pairs), reasons)
        found.links["reason"] = [link.reason + _saving_between(link) for link in found.links.itertuples()]
        return replace(found, model=related.model)
    pairs = related.by_sections(count)
    return replace(described(graph, _shortcuts(pairs), [_LIES_UNDER] * len(pairs)), is_by_sections=True)


def _saving_between(link: Any) -> str:
    """What ranks a link that brings no page nearer home."""
    if link.clicks_saved:
        return ""
    return f" It saves {counted(link.clicks_between - 1, 'click')} from the one to the other."


def _shortcuts(pairs: list[Pair]) -> list[Shortcut]:
    return [(pair.source, pair.target) for pair in pairs]


def described(graph: SiteGraph, shortcuts: list[Shortcut], reasons: list[str]) -> Suggestions:
    """Return these links as suggestions, each with its reason and with what it saves when they are added in order."""
    depths = Depths(graph)
    first_depths = depths.now
    titles = graph.titles or [""] * len(graph)
    rows = []
    for (source, target), reason in zip(shortcuts, reasons, strict=True):
        depth_before = depths.now[target]
        saving = depths.add(source, target)
        row = {
            "source": graph.labels[source],
            "target": graph.labels[target],
            "source_title": titles[source],
            "target_title": titles[target],
            "depth_before": depth_before,
            "clicks_saved": saving.clicks,
            "pages_nearer": saving.pages_nearer,
            "depth_after": depths.now[target],
            "clicks_between": clicks_from(graph.links, [source])[target],
            "reason": reason,
        }
        rows.append(row)
    deepest = first_depths.max()
    curves = pd.DataFrame({"before": _reachability(first_depths, deepest), "after": _reachability(depths.now, deepest)})
    return Suggestions(pd.DataFrame(rows, columns=_COLUMNS), curves.rename_axis("clicks").reset_index())


def _reachability(depths: NDArray[np.int64], deepest: int) -> NDArray[np.float64]:
    """The share of all pages within each number of clicks, from 0 to `deepest`."""
    per_depth = np.bincount(depths[depths >= 0], minlength=deepest + 1)
    return per_depth.cumsum() / len(depths)
