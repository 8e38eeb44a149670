"""A network at one time: from timed links, or from a site's graphs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.communities.periods import divide
from analysis.communities.timed_links import TimedLinks
from analysis.graph import SiteGraph
from analysis.graph.matching import shared_numbers
from analysis.graph.sitegraph import MAX_LINKS
from analysis.leiden import undirected
from analysis.windows import Window
from crawler.errors import UserError

_ROUNDING = 1e-9  # A decayed sum may miss the threshold that it equals by this share.


@dataclass(frozen=True, eq=False)
class Snapshot:
    """An undirected, weighted network. Every member has a link, and each array has a value for each member."""

    name: str
    weights: sparse.csr_array
    numbers: NDArray[np.integer]  # A member has the same number in every snapshot.
    labels: NDArray[np.object_]
    site: SiteGraph | None = None
    pages: NDArray[np.integer] | None = None  # each member's number in `site`


def timed_snapshots(links: TimedLinks, window: Window, decay: float, threshold: float) -> list[Snapshot]:
    """Return a snapshot for each window: its own links, plus `decay` times the weights of the one before.

    A snapshot leaves out the links below `threshold`. These are still carried on, so that they can add up.
    """
    snapshots = []
    carried = sparse.csr_array((len(links.members), len(links.members)))
    total = 0
    for name, current in _by_window(links, window):
        carried = current + decay * carried
        carried.data[carried.data < threshold * _ROUNDING] = 0
        carried.eliminate_zeros()
        total += carried.nnz
        if total > MAX_LINKS:
            raise UserError(
                f"The snapshots would hold over {MAX_LINKS:,} links in all. Choose a longer window or a lower decay."
            )
        pairs = carried.tocoo()
        is_kept = pairs.data >= threshold * (1 - _ROUNDING)
        numbers, ends = np.unique([pairs.row[is_kept], pairs.col[is_kept]], return_inverse=True)
        one_way = sparse.csr_array((pairs.data[is_kept], ends.reshape(2, -1)), shape=(len(numbers), len(numbers)))
        snapshots.append(Snapshot(name, one_way + one_way.T, numbers, links.members[numbers]))
    return snapshots


def _by_window(links: TimedLinks, window: Window) -> Iterator[tuple[str, sparse.csr_array]]:
    """Yield each window's name and the summed weight of each pair in it, with the lower number first."""
    windows = np.zeros(len(links.weights), np.int64)
    names = [links.name]
    if links.times is not None:
        windows, names = divide(links.times, window)
    lower = np.minimum(links.sources, links.targets)
    higher = np.maximum(links.sources, links.targets)
    order = np.lexsort([links.weights, windows])  # So the order of a file's rows cannot change a sum's last digit.
    starts = np.searchsorted(windows[order], np.arange(1, len(names)))
    size = len(links.members)
    for name, rows in zip(names, np.split(order, starts), strict=True):
        yield name, sparse.csr_array((links.weights[rows], (lower[rows], higher[rows])), shape=(size, size))


def site_snapshots(graphs: Sequence[SiteGraph], names: Sequence[str]) -> list[Snapshot]:
    """Return a snapshot of each graph's content links, or of all its links if it does not tell them apart."""
    numbering = shared_numbers(*graphs) if len(graphs) > 1 else [np.arange(len(graphs[0]))]
    snapshots = []
    for name, graph, numbers in zip(names, graphs, numbering, strict=True):
        weights = undirected(graph.content_or_all_links)
        linked = np.flatnonzero(np.diff(weights.indptr))
        # The search depends on the members' order, which must not follow from the crawl's or from other crawls.
        pages = np.array(sorted(linked.tolist(), key=graph.labels.__getitem__), np.intp)
        labels = np.array(graph.labels, object)[pages]
        snapshots.append(Snapshot(name, weights[pages][:, pages], numbers[pages], labels, graph, pages))
    return snapshots
