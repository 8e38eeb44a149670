"""Choosing a set of links that bring pages nearer home."""

import heapq
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special

from analysis.graph import SiteGraph, load_graph
from analysis.graph.figures import records
from analysis.graph.sitegraph import clicks_from
from analysis.links import ranking
from analysis.links.candidates import candidates
from analysis.links.evaluation import own_links
from analysis.links.features import pair_features
from analysis.words import counted
from crawler.errors import UserError

Key = TypeVar("Key", bound=Hashable)
USUAL_COUNT = 10
_SHORTLIST = 300


@dataclass(frozen=True, eq=False)
class Suggestions:
    """In `links`, `clicks_saved` is summed over all pages' depths, given the links above it, so the column adds up."""

    links: pd.DataFrame
    reachability: pd.DataFrame  # the share of pages within so many `clicks` of home, `before` and `after`
    estimate: dict[str, float] | None = None  # see `walked`

    def to_json(self) -> dict[str, Any]:
        curves = {f"home_reachability_{side}": self.reachability[side].tolist() for side in ("before", "after")}
        return {"suggestions": records(self.links)} | curves | ({"held_out": self.estimate} if self.estimate else {})


def greedily(
    bounds: Mapping[Key, float], gain: Callable[[Key], float], take: Callable[[Key], object], count: int
) -> list[Key]:
    """The best, then the best given that one, and so on. A gain is worked out again only when it might win."""
    keys = list(bounds)
    heap, chosen = [(-bound, place, -1) for place, bound in enumerate(bounds.values())], list[Key]()
    heapq.heapify(heap)
    while heap and len(chosen) < count:
        _, place, known_at = heapq.heappop(heap)
        if known_at == len(chosen):
            chosen.append(keys[place])
            take(keys[place])
        elif (now := gain(keys[place])) > 0:
            heapq.heappush(heap, (-now, place, len(chosen)))
    return chosen


class Depths:
    """Clicks from home, as links are added."""

    def __init__(self, graph: SiteGraph) -> None:
        self.graph, self.now = graph, clicks_from(graph.links, [graph.home])
        self._added: list[tuple[int, int]] = []

    def _with(self, source: int, target: int) -> NDArray[np.int64]:
        """Searches on from the target only while pages come nearer."""
        depths, level, clicks = self.now.copy(), np.array([target]), self.now[source] + 1
        while clicks and len(level := level[depths[level] > clicks]):
            depths[level] = clicks
            added = [to for start, to in self._added if depths[start] == clicks]
            level, clicks = np.unique(np.append(self.graph.links[level].indices, added).astype(int)), clicks + 1
        return depths

    def saving(self, source: int, target: int) -> int:
        return int((self.now - self._with(source, target)).sum())

    def add(self, source: int, target: int) -> tuple[int, int]:
        """The clicks saved, and the pages that came nearer."""
        before, self.now = self.now, self._with(source, target)
        self._added.append((source, target))
        return int((before - self.now).sum()), int((self.now < before).sum())


def described(graph: SiteGraph, pairs: list[tuple[int, int]], reasons: list[str]) -> Suggestions:
    depths, rows, titles = Depths(graph), [], graph.titles or [""] * len(graph)
    first = depths.now
    for (source, target), reason in zip(pairs, reasons, strict=True):
        ends = graph.labels[source], graph.labels[target], titles[source], titles[target]
        rows.append((*ends, depths.now[target], *depths.add(source, target), depths.now[target], reason))
    names = "source target source_title target_title depth_before clicks_saved pages_nearer depth_after reason"
    curves = {
        side: np.bincount(own[own >= 0], minlength=first.max() + 1).cumsum() / len(graph)
        for side, own in (("before", first), ("after", depths.now))
    }
    return Suggestions(
        pd.DataFrame(rows, columns=names.split()), pd.DataFrame(curves).rename_axis("clicks").reset_index()
    )


def _reason(features: pd.Series) -> str:
    if features["links_back"]:
        return "The target already links to the source."
    if together := int(features["listed_together"]):
        return f"The two are linked side by side on {counted(together, 'page')}."
    if features["nearness"] == 1 / 2:
        return f"The source leads to it in two clicks, by way of {counted(int(features['two_steps']), 'page')}."
    if shared := int(features["common_neighbours"]):
        return f"The two have {counted(shared, 'neighbour')} in common."
    return "The source lies on the way to it."


def check_count(count: int) -> None:
    if not 1 <= count <= 100:
        raise UserError("The number of suggestions must be between 1 and 100.")


def suggest(source: Any, count: int = USUAL_COUNT) -> Suggestions:
    """Each link's exact saving is weighed by how like the site's own links it is. Takes what `structure` takes.

    >>> import networkx as nx
    >>> suggest(nx.path_graph(8, nx.DiGraph), 1).links[["source", "target", "clicks_saved"]]
      source target  clicks_saved
    0      0      4            12
    """
    check_count(count)
    graph = load_graph(source)
    depths, links, chance = Depths(graph), own_links(graph), np.random.default_rng(0)
    sources, targets, rough = candidates(graph, depths.now)
    if not len(sources):
        return described(graph, [], [])
    features, likelihood = pair_features(links, sources, targets), np.ones(len(sources))
    if links.nnz >= 100:
        model = ranking.Model(ranking.examples(*ranking.hide(links, chance), 2, chance))
        likelihood = special.expit(model.odds(features))
    chosen = greedily(
        dict.fromkeys(np.argsort(-rough * likelihood, kind="stable")[: _SHORTLIST + 10 * count].tolist(), np.inf),
        lambda pair: likelihood[pair] * depths.saving(sources[pair], targets[pair]),
        lambda pair: depths.add(sources[pair], targets[pair]),
        count,
    )
    pairs = [(sources[pair], targets[pair]) for pair in chosen]
    two_steps = [links[[source]].multiply(links[:, [target]].T).nnz for source, target in pairs]
    known = features.iloc[chosen].assign(two_steps=two_steps)
    return described(graph, pairs, [_reason(row) for _, row in known.iterrows()])
