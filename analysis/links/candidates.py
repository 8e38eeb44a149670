"""Pairs that might be worth a link: a page that many others hang from, and a related page nearer home."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.graph import SiteGraph
from analysis.links.evaluation import own_links
from analysis.links.features import Pages

_TARGETS = 1500
_SOURCES = 12
_NEIGHBOURS = 20


def _reliant(links: sparse.csr_array, depth: Pages) -> tuple[NDArray[np.float64], Pages]:
    """How many pages have a shortest path through each page, roughly; and each page's parent on one of its own."""
    sources, targets = links.nonzero()
    downward = (depth[sources] >= 0) & (depth[targets] == depth[sources] + 1)
    order = np.argsort(-depth[targets[downward]], kind="stable")
    sources, targets = sources[downward][order], targets[downward][order]
    reliant, parents, ways = np.ones(len(depth)), np.full(len(depth), -1), np.bincount(targets, minlength=len(depth))
    parents[targets] = sources
    for level in np.split(np.arange(len(targets)), np.flatnonzero(np.diff(depth[targets])) + 1):
        np.add.at(reliant, sources[level], reliant[targets[level]] / ways[targets[level]])
    return reliant, parents


def candidates(graph: SiteGraph, depth: Pages) -> tuple[Pages, Pages, NDArray[np.float64]]:
    """Sources, targets and a rough saving. A source is two levels or more above its target, so no such link exists."""
    reliant, parents = _reliant(graph.links, depth)
    near = (own_links(graph) + own_links(graph).T).tocsr()
    may_link = (depth >= 0) & (True if graph.is_document is None else ~graph.is_document)

    def around(page: int) -> Pages:
        return np.asarray(near.indices[near.indptr[page] : near.indptr[page + 1]][: 10 * _NEIGHBOURS])

    pairs = []
    for target in np.argsort(-reliant * np.maximum(depth - 1, 0), kind="stable")[: min(_TARGETS, (depth > 1).sum())]:
        related, ways = np.unique(
            np.concatenate([first := around(target), *map(around, first[:_NEIGHBOURS])]), return_counts=True
        )
        related = related[np.argsort(-ways, kind="stable")]
        sources = related[may_link[related] & (depth[related] < depth[target] - 1)][:_SOURCES].tolist()
        above = [parents[parents[target]]]
        while parents[above[-1]] >= 0 and len(above) < _SOURCES:
            above.append(parents[above[-1]])
        pairs += [(source, target) for source in dict.fromkeys([*sources, *above, graph.home])]
    sources, targets = np.array(pairs, int).reshape(-1, 2).T
    return sources, targets, reliant[targets] * (depth[targets] - depth[sources] - 1)
