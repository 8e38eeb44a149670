"""How two crawls of one site differ."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from analysis.graph.figures import records
from analysis.graph.sitegraph import SiteGraph
from analysis.graph.sources import load_graph, structure
from crawler.urls import identity, split


@dataclass(frozen=True)
class CoverageBias:
    """The partial crawl found a page through each of its links with chance `p`. `pi` is 1 if the fuller is complete."""

    pi: float
    p: float
    partial: str  # "before" or "after"


@dataclass(frozen=True, eq=False)
class Change:
    figures: pd.DataFrame
    pages_added: pd.DataFrame
    pages_removed: pd.DataFrame
    links_added: pd.DataFrame
    links_removed: pd.DataFrame
    moved_deeper: pd.DataFrame
    coverage_bias: CoverageBias | None

    def lists(self) -> dict[str, pd.DataFrame]:
        names = ("pages_added", "pages_removed", "links_added", "links_removed", "moved_deeper")
        return {name: getattr(self, name) for name in names}

    def to_json(self) -> dict[str, Any]:
        result: dict[str, Any] = {name: records(table) for name, table in self.lists().items()}
        result["figures"] = records(self.figures)
        return result | ({"coverage_bias": vars(self.coverage_bias)} if self.coverage_bias else {})


def compare_crawls(before: Any, after: Any, home: Any = None) -> Change:
    """Takes two of anything that `structure` takes.

    Pages match by identity. Where the home pages are on different hosts, as with a staging copy, those count as one.
    """
    graphs = load_graph(before, home), load_graph(after, home)
    old, new = structure(before, home), structure(after, home)
    numbers, most = shared_numbers(*graphs), sum(map(len, graphs))
    kept = np.isin(numbers[0], numbers[1]), np.isin(numbers[1], numbers[0])
    ends = [graph.links.tocoo() for graph in graphs]
    codes = [number[end.row] * most + number[end.col] for number, end in zip(numbers, ends, strict=True)]

    def only_in(side: int) -> pd.DataFrame:
        alone, labels = ~np.isin(codes[side], codes[1 - side]), np.array(graphs[side].labels, object)
        return pd.DataFrame({"source": labels[ends[side].row[alone]], "target": labels[ends[side].col[alone]]})

    depths = new.pages.loc[kept[1], ["page", "title"]].assign(
        before=old.pages["depth"].array[numbers[1][kept[1]]], after=new.pages["depth"][kept[1]]
    )
    # A page that can no longer be reached has moved deepest of all.
    descent = depths["after"].fillna(most) - depths["before"]
    figures = pd.DataFrame({"before": old.summary.iloc[0], "after": new.summary.iloc[0]})
    figures = figures.reindex(list(dict.fromkeys([*old.summary, *new.summary])))
    fuller = int(len(graphs[1]) > len(graphs[0]))
    fit = fit_coverage((old, new)[fuller].pages["links_in"], kept[fuller])
    return Change(
        figures=figures.assign(change=figures["after"] - figures["before"]).rename_axis("figure").reset_index(),
        pages_added=new.pages.loc[~kept[1], ["page", "title", "depth"]],
        pages_removed=old.pages.loc[~kept[0], ["page", "title", "depth"]],
        links_added=only_in(1),
        links_removed=only_in(0),
        moved_deeper=depths.loc[descent[descent.fillna(0) > 0].sort_values(ascending=False, kind="stable").index],
        coverage_bias=CoverageBias(*fit, partial=("after", "before")[fuller]) if fit else None,
    )


def shared_numbers(*graphs: SiteGraph) -> list[NDArray[np.int64]]:
    """One number for each page across the graphs. The first graph's pages keep their own."""
    shared: dict[tuple[str, int], int] = {}
    return [np.array([shared.setdefault(key, len(shared)) for key in _keys(graph)], np.int64) for graph in graphs]


def _keys(graph: SiteGraph) -> list[tuple[str, int]]:
    """Pages that share a label are told apart by their order."""
    names = graph.labels
    if graph.urls:
        own = f"http://{split(identity(graph.urls[graph.home]))[1]}/"
        names = [identity(url).removeprefix(own) for url in graph.urls]
    met: Counter[str] = Counter()
    keys = []
    for name in names:
        keys.append((name, met[name]))
        met[name] += 1
    return keys


def fit_coverage(links_in: ArrayLike, found: ArrayLike) -> tuple[float, float] | None:
    """π and p of r(i) = π / (1 - (1 - p)^i) (Petříček 2007, equation 5.3), by binomial maximum likelihood.

    `links_in` and `found` describe each page of the fuller crawl; r(i) is one over the share found among those with i
    links. There is no fit when all or none were found, or with under three different values of i.
    """
    from scipy import optimize, special

    table = pd.DataFrame({"i": np.asarray(links_in), "found": np.asarray(found, int)})
    counts = table[table["i"] > 0].groupby("i")["found"].agg(["sum", "count"])
    i, hits, pages = counts.index.to_numpy(float), counts["sum"].to_numpy(), counts["count"].to_numpy()
    if len(i) < 3 or hits.sum() in (0, pages.sum()):
        return None

    def misfit(values: NDArray[np.float64]) -> float:
        share = -np.expm1(i * np.log1p(-min(special.expit(values[1]), 1 - 1e-16))) / np.exp(values[0])
        # A share past 1 cannot be counted, so it is drawn back instead.
        likely = np.clip(share, 1e-300, 1 - 1e-15)
        excess = float((pages * np.maximum(share - 1, 0)).sum())
        return excess - float((special.xlogy(hits, likely) + special.xlog1py(pages - hits, -likely)).sum())

    bounds = [(-5, 20), (-25, 25)]
    fits = [optimize.minimize(misfit, [0.1, start], method="Nelder-Mead", bounds=bounds) for start in (-5, -2, 1)]
    best = min(fits, key=lambda fit: fit.fun).x
    return float(np.exp(best[0])), float(special.expit(best[1]))
