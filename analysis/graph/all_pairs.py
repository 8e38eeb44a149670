"""Exact directed distances between all pairs of pages."""

import os
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csgraph

from analysis.progress import Progress, no_progress
from crawler.errors import UserError

# Time grows with pages × depth. This admits a chain of 200,000 pages, and any site of the largest size.
MAX_PAGES_TIMES_DEPTH = 4 * 10**10
_MAX_PAGES_FOR_SCIPY = 100  # It has finished with these long before Numba has loaded.
_DEEP = 256  # clicks; past this, sources may not travel together
_SOURCES_WORTH_A_BATCH = 8
_BATCHES_A_TASK = 8


@dataclass(frozen=True)
class Distances:
    """Totals of the distances between pages. A pair that no path joins is in none of them."""

    pairs: NDArray[np.int64]  # how many ordered pairs are so many clicks apart, from 0
    sum_out: NDArray[np.int64]  # for each page, the sum of its distances to others
    sum_in: NDArray[np.int64]  # for each page, the sum of others' distances to it
    reached_by: NDArray[np.int64]  # for each page, how many others reach it

    @classmethod
    def zeros(cls, pages: int) -> "Distances":
        """Return the totals of no search at all, with room for any distance between so many pages."""
        return cls(
            pairs=np.zeros(pages + 1, np.int64),
            sum_out=np.zeros(pages, np.int64),
            sum_in=np.zeros(pages, np.int64),
            reached_by=np.zeros(pages, np.int64),
        )

    def __add__(self, other: "Distances") -> "Distances":
        return Distances(
            self.pairs + other.pairs,
            self.sum_out + other.sum_out,
            self.sum_in + other.sum_in,
            self.reached_by + other.reached_by,
        )


class _Plan(NamedTuple):
    """A way to search from some sources and add to some totals, and how many sources to give it at once."""

    search: Callable[[NDArray[np.uint32], Distances], int]
    sources_a_task: int


def all_distances(links: sparse.csr_array, on_progress: Progress = no_progress) -> Distances:
    """Search from every page of a link matrix, on all cores, and return the totals.

    `on_progress` is given the number of pages searched from so far, and their total.

    >>> chain = sparse.csr_array(np.eye(4, k=1, dtype=bool))
    >>> all_distances(chain).pairs.tolist()
    [0, 3, 2, 1]
    """
    if links.shape[0] <= _MAX_PAGES_FOR_SCIPY:
        return _of_small_graph(links)
    backward = links.T.tocsr()
    sources = _source_order(links, backward)
    plan = _choose_search(links, backward, sources)
    total = _search_in_threads(plan, sources, links.shape[0], on_progress)
    diameter = int(np.flatnonzero(total.pairs).max(initial=0))
    return replace(total, pairs=total.pairs[: diameter + 1])


def _of_small_graph(links: sparse.csr_array) -> Distances:
    clicks = np.nan_to_num(csgraph.dijkstra(links, unweighted=True), posinf=0).astype(np.int64)
    return Distances(
        pairs=np.bincount(clicks[clicks > 0], minlength=1),
        sum_out=clicks.sum(axis=1),
        sum_in=clicks.sum(axis=0),
        reached_by=np.count_nonzero(clicks, axis=0),
    )


def _choose_search(links: sparse.csr_array, backward: sparse.csr_array, sources: NDArray[np.uint32]) -> _Plan:
    """Try a few sources, to refuse a graph that would take too long and to learn which search suits this one."""
    from analysis.graph.searches import BITS, search_batches, search_singly  # Numba takes a second to load.

    pages = links.shape[0]
    out_start = links.indptr.astype(np.uint32)
    out_pages = links.indices.astype(np.uint32)
    in_start = backward.indptr.astype(np.uint32)
    in_pages = backward.indices.astype(np.uint32)

    def in_batches(some: NDArray[np.uint32], totals: Distances) -> int:
        return int(search_batches(out_start, out_pages, in_start, in_pages, some, **vars(totals)))

    def singly(some: NDArray[np.uint32], totals: Distances) -> int:
        return int(search_singly(out_start, out_pages, some, **vars(totals)))

    # The copy is contiguous, so Numba needs no second version of the search.
    spread_out = sources[:: len(sources) // 4 + 1].copy()
    depth = singly(spread_out, Distances.zeros(pages))
    if depth * pages > MAX_PAGES_TIMES_DEPTH:
        raise UserError(
            f"This graph has {pages:,} pages and paths of {depth:,} clicks. navlab measures graphs in which the two "
            f"multiply to at most {MAX_PAGES_TIMES_DEPTH:,}."
        )
    if depth > _DEEP:
        trial = Distances.zeros(pages)
        middle = len(sources) // 2
        steps = in_batches(sources[middle : middle + BITS], trial)
        if trial.pairs.sum() < _SOURCES_WORTH_A_BATCH * steps:
            return _Plan(singly, BITS)
    return _Plan(in_batches, BITS * _BATCHES_A_TASK)


def _search_in_threads(plan: _Plan, sources: NDArray[np.uint32], pages: int, on_progress: Progress) -> Distances:
    """Each thread adds to totals of its own, since the searches run without the interpreter's lock."""
    totals: dict[int, Distances] = {}

    def task(first: int) -> int:
        thread = threading.get_ident()
        if thread not in totals:
            totals[thread] = Distances.zeros(pages)
        end = min(first + plan.sources_a_task, len(sources))
        plan.search(sources[first:end], totals[thread])
        return end

    pool = ThreadPoolExecutor(_cores())
    try:
        for done in pool.map(task, range(0, len(sources), plan.sources_a_task)):
            on_progress(done, len(sources))
    finally:
        pool.shutdown(cancel_futures=True)
    return sum(totals.values(), Distances.zeros(pages))


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _source_order(links: sparse.csr_array, backward: sparse.csr_array) -> NDArray[np.uint32]:
    """Pages with links out, grouped by their way to the best-linked page.

    Sources that share that way reach most other pages at the same level, so a batch of them moves as one.
    """
    hub = int(np.diff(backward.indptr).argmax())
    towards_hub = csgraph.breadth_first_order(backward, hub, return_predecessors=False)
    others = np.ones(links.shape[0], bool)
    others[towards_hub] = False
    order = np.concatenate([towards_hub, np.flatnonzero(others)])
    has_links = np.diff(links.indptr) > 0
    return np.asarray(order[has_links[order]], np.uint32)
