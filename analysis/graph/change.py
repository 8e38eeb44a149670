"""How two crawls of one site differ."""

from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.graph.coverage_fit import fit_coverage
from analysis.graph.figures import Structure
from analysis.graph.matching import shared_numbers
from analysis.graph.measuring import structure
from analysis.graph.sitegraph import SiteGraph
from analysis.graph.sources import load_graph, named_crawl
from analysis.graph.unseen import Unseen, unseen_by
from analysis.records import records
from crawler.coverage import coverage_json, omissions
from crawler.crawl import Crawl
from crawler.summary import Summary


@dataclass(frozen=True)
class CoverageBias:
    """The partial crawl found a page through each of its links with chance `p`. `pi` is 1 if the fuller is complete."""

    pi: float
    p: float
    partial: str  # "before" or "after"


@dataclass(frozen=True, eq=False)
class Change:
    """Only what the crawls show. A page that a partial crawl may merely have missed is listed as not reached by it."""

    figures: pd.DataFrame
    pages_added: pd.DataFrame
    pages_removed: pd.DataFrame
    links_added: pd.DataFrame
    links_removed: pd.DataFrame
    moved_deeper: pd.DataFrame
    coverage_bias: CoverageBias | None
    not_reached_before: pd.DataFrame
    not_reached_after: pd.DataFrame
    crawled: dict[str, Summary]  # for "before" and "after", where that is a crawl

    def lists(self) -> dict[str, pd.DataFrame]:
        """Return the tables of pages and of links, by their names."""
        return {
            "pages_added": self.pages_added,
            "pages_removed": self.pages_removed,
            "links_added": self.links_added,
            "links_removed": self.links_removed,
            "moved_deeper": self.moved_deeper,
            "not_reached_before": self.not_reached_before,
            "not_reached_after": self.not_reached_after,
        }

    def is_partial(self, side: str) -> bool:
        """Whether the crawl "before" or "after" may lack pages that its site had."""
        has_omissions = side in self.crawled and bool(omissions(self.crawled[side]))
        return has_omissions or not self.lists()[f"not_reached_{side}"].empty

    def to_json(self) -> dict[str, Any]:
        """Return the lists, the figures and what each crawl covered, as plain data."""
        result: dict[str, Any] = {name: records(table) for name, table in self.lists().items()}
        result["figures"] = records(self.figures)
        result |= {side: coverage_json(summary) for side, summary in self.crawled.items()}
        if self.coverage_bias:
            result["coverage_bias"] = vars(self.coverage_bias)
        return result


@dataclass(frozen=True, eq=False)
class _Side:
    """One of the two graphs, with its pages numbered across both."""

    graph: SiteGraph
    measured: Structure
    numbers: NDArray[np.int64]
    is_shared: NDArray[np.bool_]
    unseen: Unseen  # what this side cannot tell about the other

    def pages(self, chosen: NDArray[np.bool_]) -> pd.DataFrame:
        return self.measured.pages.loc[chosen, ["page", "title", "depth"]]


def compare_crawls(before: Any, after: Any, home: Any = None) -> Change:
    """Return what changed between two of anything that `structure` takes.

    Pages match by identity. Where the home pages are on different hosts, as with a staging copy, those count as one.
    """
    with ExitStack() as stack:
        before = _opened(before, stack)
        after = _opened(after, stack)
        old_graph = load_graph(before, home)
        new_graph = load_graph(after, home)
        old_numbers, new_numbers = shared_numbers(old_graph, new_graph)
        old = _side(before, home, old_graph, old_numbers, new_graph, new_numbers)
        new = _side(after, home, new_graph, new_numbers, old_graph, old_numbers)
    sides = {"before": old, "after": new}
    return Change(
        figures=_figures(old.measured, new.measured),
        pages_added=new.pages(~new.is_shared & ~old.unseen.pages),
        pages_removed=old.pages(~old.is_shared & ~new.unseen.pages),
        links_added=_links_only_in(new, old),
        links_removed=_links_only_in(old, new),
        moved_deeper=_moved_deeper(old, new),
        coverage_bias=_coverage_bias(old, new),
        not_reached_before=new.pages(old.unseen.pages),
        not_reached_after=old.pages(new.unseen.pages),
        crawled={name: side.measured.crawled for name, side in sides.items() if side.measured.crawled},
    )


def _opened(source: Any, stack: ExitStack) -> Any:
    crawl = named_crawl(source)
    if crawl:
        return stack.enter_context(crawl)
    return source


def _side(
    source: Any,
    home: Any,
    graph: SiteGraph,
    numbers: NDArray[np.int64],
    other: SiteGraph,
    other_numbers: NDArray[np.int64],
) -> _Side:
    if isinstance(source, Crawl):
        crawl = source
        # With everything stored, the next comparison need not read the graph a second time.
        measured = structure(crawl, home).measure_all()
    else:
        crawl = None
        measured = structure(graph)
    unseen = unseen_by(crawl, graph, other, np.isin(other_numbers, numbers))
    return _Side(graph, measured, numbers, np.isin(numbers, other_numbers), unseen)


def _figures(old: Structure, new: Structure) -> pd.DataFrame:
    figures = pd.DataFrame({"before": old.summary.iloc[0], "after": new.summary.iloc[0]})
    names = list(dict.fromkeys([*old.summary, *new.summary]))
    figures = figures.reindex(names)
    figures["change"] = figures["after"] - figures["before"]
    return figures.rename_axis("figure").reset_index()


def _links_only_in(side: _Side, other: _Side) -> pd.DataFrame:
    """The links of `side` that `other` is known to lack."""
    size = len(side.graph) + len(other.graph)
    own = side.graph.links.tocoo()
    theirs = other.graph.links.tocoo()
    own_codes = side.numbers[own.row] * size + side.numbers[own.col]
    their_codes = other.numbers[theirs.row] * size + other.numbers[theirs.col]
    is_open_ended = np.isin(side.numbers, other.numbers[other.unseen.open_ended])
    is_doubtful = other.unseen.pages[own.row] | other.unseen.pages[own.col]
    is_doubtful |= is_open_ended[own.row] & side.is_shared[own.col]
    chosen = ~np.isin(own_codes, their_codes) & ~is_doubtful
    labels = np.array(side.graph.labels, object)
    return pd.DataFrame({"source": labels[own.row[chosen]], "target": labels[own.col[chosen]]})


def _moved_deeper(old: _Side, new: _Side) -> pd.DataFrame:
    """The pages that are further from home than they were, the furthest moved first."""
    shared = new.measured.pages[new.is_shared]
    before = old.measured.pages["depth"].array[new.numbers[new.is_shared]]
    depths = shared[["page", "title"]].assign(before=before, after=shared["depth"])
    # A page that can no longer be reached has moved deepest of all.
    descent = depths["after"].fillna(len(old.graph) + len(new.graph)) - depths["before"]
    has_moved = ((descent > 0) & (depths["before"] < new.unseen.horizon)).fillna(False)
    return depths.loc[descent[has_moved].sort_values(ascending=False, kind="stable").index]


def _coverage_bias(old: _Side, new: _Side) -> CoverageBias | None:
    if len(new.graph) > len(old.graph):
        fuller = new
        partial = "before"
    else:
        fuller = old
        partial = "after"
    fit = fit_coverage(fuller.measured.pages["links_in"], fuller.is_shared)
    if fit is None:
        return None
    return CoverageBias(fit.pi, fit.p, partial)
