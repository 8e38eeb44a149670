"""Whether enough people have sorted, from how well two random halves of them agree."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from analysis.sorts.communities import aggregate
from analysis.sorts.similarity import Pairings, adjusted_rand, cut, dendrogram
from analysis.sorts.sort import CardSort

MIN_PEOPLE = 4
ENOUGH_AGREEMENT = 0.8
ENOUGH_PEOPLE = 10  # Fewer can agree by luck, and can be halved in few ways.
SPLITS = 30
COMMUNITY_SPLITS = 5
_COMMUNITY_RUNS = 10
_GOOD_SIZE = 20
_SMALL_GAIN = 0.05
_SMALLER_SIZES = (5, 10, 15, 20, 30, 50, 100, 200, 500)


class Agreement(NamedTuple):
    """The adjusted Rand index between two separate sets of so many `people`: its mean, and its range over the draws."""

    people: int
    mean: float
    low: float
    high: float


class Halves(NamedTuple):
    """How well each method agrees with itself. The dendrogram's groups are tried on smaller sets too, halves last."""

    by_size: list[Agreement]
    communities: Agreement

    @property
    def groups(self) -> Agreement:
        """The agreement between the dendrogram's groups in two halves."""
        return self.by_size[-1]

    @property
    def is_enough(self) -> bool:
        """Whether more people would probably leave the groups as they are."""
        return self.groups.mean >= ENOUGH_AGREEMENT and 2 * self.groups.people >= ENOUGH_PEOPLE

    @property
    def has_levelled_off(self) -> bool:
        """Whether sets of a good size, but only half as large as the halves, agreed nearly as well."""
        smaller = [found for found in self.by_size if _GOOD_SIZE <= found.people <= self.groups.people / 2]
        return bool(smaller) and self.groups.mean - smaller[-1].mean < _SMALL_GAIN


def _agreement(grouping: Callable[[np.ndarray], np.ndarray], everyone: int, size: int, splits: int) -> Agreement:
    rng = np.random.default_rng(size)
    indices = []
    for _ in range(splits):
        people = rng.permutation(everyone)
        indices.append(adjusted_rand(grouping(people[:size]), grouping(people[size : 2 * size])))
    return Agreement(size, float(np.mean(indices)), min(indices), max(indices))


def split_halves(sort: CardSort, pairings: Pairings, count: int) -> Halves | None:
    """Return how well halves agree on `count` groups, and on each card's strongest community.

    It is None for too few people, and for one group or one for each card, on which any two halves agree.
    """
    everyone = len(sort.participants)
    if everyone < MIN_PEOPLE or count in (1, len(sort.cards)):
        return None
    shuffler = np.random.default_rng(0)

    def by_linkage(people: np.ndarray) -> np.ndarray:
        # Ties are broken by the cards' order. The same order in both halves would make them agree for no reason.
        order = shuffler.permutation(len(sort.cards))
        numbers = cut(dendrogram(pairings.similarity(people)[np.ix_(order, order)]), count)
        return numbers[np.argsort(order)]

    def by_lists(people: np.ndarray) -> np.ndarray:
        return aggregate(sort.membership[np.isin(sort.owners, people)], _COMMUNITY_RUNS).strongest(len(sort.cards))

    half = everyone // 2
    sizes = [*(size for size in _SMALLER_SIZES if size < half), half]
    return Halves(
        by_size=[_agreement(by_linkage, everyone, size, SPLITS) for size in sizes],
        communities=_agreement(by_lists, everyone, half, COMMUNITY_SPLITS),
    )
