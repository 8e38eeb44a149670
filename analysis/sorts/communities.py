"""Overlapping communities of members, from a consensus on which lists belong together.

This is the list aggregation of Greene, O'Callaghan and Cunningham (2012). Leiden stands in for OSLOM, which has no
Python library. So a list lies in one community, while a member can belong to several.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from analysis.leiden import partitions, twins_among
from analysis.stats.distributions import hypergeometric_tail

RUNS = 30
MAX_LINKED_LISTS = 2000  # Linking is quadratic, so further lists join the communities afterwards.
LINKED_SHARE = 0.99  # of the lists, which the threshold on links leaves with one
MIN_RHO = 1.0
MAX_RHO = 6.0  # the paper's
MAX_MU = 1 / 3  # so that a member who is torn between two communities is in both
_OUTLYING_SHARE = 0.05
MIN_RELATIVE_SIZE = 0.1  # of the community in which the median list lies


class Community(NamedTuple):
    """Lists that belong together, their stability, and the share of them that holds each member."""

    lists: np.ndarray
    stability: float
    weights: np.ndarray


class Aggregation(NamedTuple):
    """The communities, from the most stable, and the thresholds that the data gave."""

    communities: list[Community]
    rho: float  # the least -log10 p of a link between two lists
    tau: float = 1  # the least share of runs that joins two lists in the consensus
    mu: float = 1  # the least weight of a member

    def members(self, community: Community) -> dict[int, float]:
        """Return the weight of each of the community's members, from the greatest."""
        ranked = np.argsort(-community.weights, kind="stable")[: np.count_nonzero(community.weights >= self.mu)]
        return dict(zip(ranked.tolist(), community.weights[ranked].tolist(), strict=True))

    def strongest(self, size: int) -> np.ndarray:
        """Return the community in which each of `size` members weighs most. One that is in none stands alone."""
        weights = np.array([np.zeros(size), *(community.weights for community in self.communities)])
        return np.where(weights.max(axis=0) > 0, weights.argmax(axis=0), len(weights) + np.arange(size))


def significance(membership: sparse.csr_array) -> sparse.coo_array:
    """Return -log10 of the chance that two lists share as many members as they do, for each pair that shares any.

    Each pair is above the diagonal. These are the paper's equations 1 and 2.

    >>> lists = sparse.csr_array([[1, 1, 0, 0, 0], [1, 1, 0, 0, 0], [0, 0, 1, 1, 1]])
    >>> significance(lists).toarray().round(6)[0].tolist()
    [0.0, 1.0, 0.0]
    """
    listed = int(np.count_nonzero(membership.sum(axis=0)))
    sizes = membership.sum(axis=1).astype(np.int64)
    pairs = sparse.triu(membership @ membership.T, 1, format="coo")
    smaller = np.minimum(sizes[pairs.row], sizes[pairs.col])
    larger = np.maximum(sizes[pairs.row], sizes[pairs.col])
    # Few different cases occur among the pairs, and each chance is costly.
    shape = (sizes.max() + 1,) * 3
    case_of, cases = pd.factorize(np.ravel_multi_index((pairs.data.astype(np.int64), smaller, larger), shape))
    shared, one, other = np.unravel_index(cases, shape)
    chances = hypergeometric_tail(shared, listed, one, other).clip(np.finfo(float).tiny)
    return sparse.coo_array((-np.log10(chances).round(10)[case_of], (pairs.row, pairs.col)), shape=pairs.shape)


def _link_threshold(pairs: sparse.coo_array) -> float:
    """Return the strictest threshold that leaves nearly every list a link, within its bounds."""
    best = np.zeros(pairs.shape[0])
    np.maximum.at(best, pairs.row, pairs.data)
    np.maximum.at(best, pairs.col, pairs.data)
    return float(np.clip(np.quantile(best, 1 - LINKED_SHARE, method="lower"), MIN_RHO, MAX_RHO))


def natural_break(values: np.ndarray) -> float:
    """Return the least of the high values, where low and high are parted with least variance within each (Otsu).

    >>> natural_break(np.array([0, 0.1, 0.2, 0.7, 0.9]))
    0.7
    """
    levels, counts = np.unique(values, return_counts=True)
    if len(levels) == 1:
        return float(levels[0])
    below = np.cumsum(counts)[:-1]
    above = counts.sum() - below
    sum_below = np.cumsum(levels * counts)[:-1]
    gap = (values.sum() - sum_below) / above - sum_below / below
    return float(levels[1 + np.argmax(gap**2 * below * above)])


def _members_of(membership: sparse.csr_array) -> list[np.ndarray]:
    return np.split(membership.sorted_indices().indices, membership.indptr[1:-1])


def _consensus(runs: np.ndarray) -> np.ndarray:
    """Return the share of the runs that put each two lists in one community, with 0 on the diagonal."""
    together = np.zeros((runs.shape[1],) * 2, np.uint8)
    for numbers in runs:
        together += numbers[:, None] == numbers
    np.fill_diagonal(together, 0)
    return together / len(runs)


def _mean_of_pairs(consensus: np.ndarray) -> float:
    return float(consensus.sum() / (len(consensus) * (len(consensus) - 1)))


def stability(consensus: np.ndarray, lists: np.ndarray) -> float:
    """Return the mean consensus among these lists, corrected for chance: the paper's equation 3.

    The paper samples the mean of as many random lists. Its expectation is the mean of all pairs, which is used here.
    """
    expected = _mean_of_pairs(consensus)
    if expected == 1:
        return 0.0
    return (_mean_of_pairs(consensus[np.ix_(lists, lists)]) - expected) / (1 - expected)


def _large_enough(numbers: np.ndarray) -> list[np.ndarray]:
    """Return the lists of each community. A few lists that happen to be equal are wholly stable, but no finding."""
    sizes = np.bincount(numbers)
    least = max(2, MIN_RELATIVE_SIZE * np.median(sizes[numbers]))
    return [np.flatnonzero(numbers == number) for number in np.flatnonzero(sizes >= least)]


def _with_further_lists(membership: sparse.csr_array, cores: list[np.ndarray], rest: np.ndarray) -> list[np.ndarray]:
    """Let each of the `rest` join the community that it is most like, if it is as like it as most of its own are."""
    centres = np.array([membership[lists].mean(axis=0) for lists in cores])
    centres /= np.linalg.norm(centres, axis=1, keepdims=True)
    cosines = (membership @ centres.T) / np.sqrt(membership.sum(axis=1))[:, None]
    nearest = cosines[rest].argmax(axis=1)
    joined = []
    for number, lists in enumerate(cores):
        least = np.quantile(cosines[lists, number], _OUTLYING_SHARE)
        joined.append(np.union1d(lists, rest[(nearest == number) & (cosines[rest, number] >= least)]))
    return joined


def aggregate(membership: sparse.csr_array, runs: int = RUNS) -> Aggregation:
    """Return the communities of the lists in `membership`, which has a row for each list and a column for each member.

    The same table always gives the same result. Lists that overlap no more than by chance give no communities.
    """
    shuffled = np.random.default_rng(0).permutation(membership.shape[0])
    sample = np.sort(shuffled[:MAX_LINKED_LISTS])
    pairs = significance(membership[sample])
    rho = _link_threshold(pairs)
    pairs.data[pairs.data < rho - 1e-9] = 0
    pairs.eliminate_zeros()
    links = (pairs + pairs.T).tocsr()
    linked = np.flatnonzero(np.diff(links.indptr))
    if not len(linked):
        return Aggregation([], rho)
    equal_lists = twins_among(_members_of(membership[sample[linked]]))
    outcomes = partitions(links[linked][:, linked], equal_lists, range(runs))
    consensus = _consensus(outcomes)
    tau = natural_break(consensus[~np.tri(len(linked), dtype=bool)])
    agreed = sparse.csr_array(np.where(consensus >= tau, consensus, 0))
    (numbers,) = partitions(agreed, twins_among(outcomes.T), range(1))
    found = _large_enough(numbers)
    if not found:
        return Aggregation([], rho, tau)
    cores = [sample[linked[lists]] for lists in found]
    if len(shuffled) > len(sample):
        cores = _with_further_lists(membership, cores, shuffled[MAX_LINKED_LISTS:])
    communities = [
        Community(lists, stability(consensus, own), membership[lists].sum(axis=0) / len(lists))
        for own, lists in zip(found, cores, strict=True)
    ]
    communities.sort(key=lambda community: (-round(community.stability, 9), -len(community.lists)))
    mu = min(natural_break(np.concatenate([community.weights for community in communities])), MAX_MU)
    return Aggregation(communities, rho, tau, mu)
