"""How often two cards were put together, and the groups that average linkage makes of that."""

import math

import numpy as np
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from analysis.sorts.sort import CardSort

_MAX_DENSE_CELLS = 1_000_000  # In a smaller table of lists and cards, a dense product is several times quicker.


class Pairings:
    """Counts the people who put each two cards in one group, among everyone or among some."""

    def __init__(self, sort: CardSort) -> None:
        self._sort = sort
        self._holds = sort.membership.astype(np.float32)
        if math.prod(self._holds.shape) <= _MAX_DENSE_CELLS:
            self._holds = self._holds.toarray()
        self._twice = _counted_twice(sort)

    def similarity(self, people: np.ndarray | None = None) -> np.ndarray:
        """Return the share of the `people`, by default everyone, who put each two cards in one group."""
        sort = self._sort
        if people is None:
            people = np.arange(len(sort.participants))
        own = self._holds[np.isin(sort.owners, people)]
        product = own.T @ own
        together = (product.toarray() if sparse.issparse(product) else product).astype(float)
        for participant in self._twice.keys() & set(people.tolist()):
            excess = self._twice[participant]
            together[excess.row, excess.col] -= excess.data
        np.fill_diagonal(together, len(people))
        return together / len(people)


def _counted_twice(sort: CardSort) -> dict[int, sparse.coo_array]:
    """Some tools let a card lie in several groups. Return how often too often each such person's pairs are listed."""
    lists = np.arange(len(sort.lists))
    by_person = sparse.csr_array((np.ones(len(lists)), (sort.owners, lists)))
    copies = (by_person @ sort.membership).max(axis=1).toarray().ravel()
    excess = {}
    for participant in np.flatnonzero(copies > 1).tolist():
        own = sort.membership[sort.owners == participant]
        pairs = (own.T @ own).tocoo()
        pairs.data -= 1
        excess[participant] = pairs
    return excess


def dendrogram(similarity: np.ndarray) -> np.ndarray:
    """Return average linkage on 1 - `similarity`, as SciPy's linkage matrix."""
    return hierarchy.linkage(squareform(1 - similarity, checks=False), "average")


def with_like_cards_adjacent(linkage: np.ndarray, similarity: np.ndarray) -> np.ndarray:
    """Return the same dendrogram, with its branches turned so that neighbouring cards are as alike as they can be."""
    return hierarchy.optimal_leaf_ordering(linkage, squareform(1 - similarity, checks=False))


def cut(linkage: np.ndarray, count: int) -> np.ndarray:
    """Return a group's number for each card, where the dendrogram has exactly `count` branches, even among ties."""
    size = len(linkage) + 1
    tops = list(range(2 * size - 1))  # the highest branch that holds each card or join, below the cut
    for join, (one, other) in reversed(list(enumerate(linkage[: max(size - count, 0), :2].astype(int).tolist()))):
        tops[one] = tops[size + join]
        tops[other] = tops[size + join]
    return np.unique(tops[:size], return_inverse=True)[1]


def best_count(linkage: np.ndarray, similarity: np.ndarray) -> int:
    """Return the number of groups whose cut agrees best with the participants' own sorts.

    Agreement is the expected adjusted Rand index, which needs only the similarities (Fritsch and Ickstadt 2009).
    """
    size = len(similarity)
    pairs = size * (size - 1) / 2
    theirs = (similarity.sum() - size) / 2
    # Each join adds so many pairs, and its height is 1 less their mean similarity.
    sizes = np.concatenate([np.ones(size), linkage[:, 3]])
    joined = sizes[linkage[:, 0].astype(int)] * sizes[linkage[:, 1].astype(int)]
    ours = np.cumsum(np.append(0, joined))
    shared = np.cumsum(np.append(0, joined * (1 - linkage[:, 2])))
    return size - int(np.argmax(adjusted_for_chance(shared, ours, theirs, pairs)))


def adjusted_for_chance(shared: np.ndarray, one: np.ndarray, other: float, pairs: float) -> np.ndarray:
    """Return the adjusted Rand index of two groupings that join `one` and `other` of all `pairs`, `shared` in both."""
    expected = one * other / pairs
    room = (one + other) / 2 - expected
    return np.divide(shared - expected, room, out=np.ones_like(room), where=room > 1e-9)


def adjusted_rand(one: np.ndarray, other: np.ndarray) -> float:
    """Return how well two groupings of the same cards agree: 1 if wholly, and 0 if as by chance (Hubert and Arabie).

    >>> round(adjusted_rand(np.array([0, 0, 1, 1]), np.array([0, 0, 1, 2])), 4)
    0.5714
    """

    def pairs_within(groups: np.ndarray) -> np.ndarray:
        sizes = np.unique(groups, return_counts=True)[1]
        return np.array([(sizes * (sizes - 1) / 2).sum()])

    both = one * (other.max() + 1) + other
    pairs = len(one) * (len(one) - 1) / 2
    return float(adjusted_for_chance(pairs_within(both), pairs_within(one), pairs_within(other)[0], pairs)[0])
