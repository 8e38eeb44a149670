"""Every figure of one card sort, each computed when it is first asked for."""

from collections import defaultdict
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy.cluster.hierarchy import leaves_list

from analysis.sorts import similarity
from analysis.sorts.communities import Aggregation, aggregate
from analysis.sorts.groups import Group, Placing, named_groups, placings
from analysis.sorts.halves import Halves, split_halves
from analysis.sorts.labels import Vocabulary
from analysis.sorts.names import Category, categories
from analysis.sorts.sort import CardSort
from analysis.trees.tree import MAX_LABEL, Entry, Tree
from crawler.errors import UserError


class LabelledCommunity(NamedTuple):
    """A community as it is reported: how many `lists` it rests on, and the weight of each of its `cards`."""

    labels: list[str]
    stability: float
    lists: int
    cards: dict[str, float]


class ListSummary:
    """The communities in any lists."""

    def __init__(self, sort: CardSort) -> None:
        self.sort = sort

    @cached_property
    def aggregation(self) -> Aggregation:
        """The communities by number, and their thresholds."""
        return aggregate(self.sort.membership)

    @cached_property
    def communities(self) -> list[LabelledCommunity]:
        """The communities that have members, from the most stable."""
        vocabulary = Vocabulary([f"{listing.name}. {listing.description}" for listing in self.sort.lists])
        labelled = []
        for community in self.aggregation.communities:
            cards = {self.sort.cards[card]: weight for card, weight in self.aggregation.members(community).items()}
            if cards:
                labels = vocabulary.labels(community.lists)
                labelled.append(LabelledCommunity(labels, community.stability, len(community.lists), cards))
        return labelled

    def as_json(self) -> dict[str, Any]:
        """Return the figures as plain values."""
        found = self.aggregation
        return {
            "lists": len(self.sort.lists),
            "cards": self.sort.cards,
            "communities": [community._asdict() for community in self.communities],
            "thresholds": {"rho": found.rho, "tau": found.tau, "mu": found.mu},
        }


class SortSummary(ListSummary):
    """A sort by at least one person, cut into `count` groups, or into as many as agree best with people's own."""

    def __init__(self, sort: CardSort, count: int | None = None) -> None:
        super().__init__(sort)
        if count is not None and not 1 <= count <= len(sort.cards):
            raise UserError(f"The number of groups must be from 1 to {len(sort.cards)}, the number of cards.")
        self._pairings = similarity.Pairings(sort)
        self.similarity = self._pairings.similarity()
        # Ties are broken by position, so the cards are taken in an order that no file's order can change.
        by_label = np.argsort(sort.cards)
        ordered = self.similarity[np.ix_(by_label, by_label)]
        self.linkage = similarity.with_like_cards_adjacent(similarity.dendrogram(ordered), ordered)
        branches = self.linkage[:, :2]
        is_card = branches < len(by_label)
        branches[is_card] = by_label[branches[is_card].astype(int)]
        self.order: list[int] = leaves_list(self.linkage).tolist()
        self.is_count_chosen = count is None
        self.count = count or similarity.best_count(self.linkage, self.similarity)

    @cached_property
    def categories(self) -> list[Category]:
        """The participants' groups, merged by name."""
        return categories(self.sort)

    @cached_property
    def groups(self) -> list[Group]:
        """The dendrogram's groups, in its order."""
        numbers = similarity.cut(self.linkage, self.count)
        return named_groups(self.sort, self.similarity, numbers, self.order, self.categories)

    @cached_property
    def placings(self) -> list[Placing]:
        """How each card sits in its group, in the dendrogram's order."""
        return placings(self.similarity, self.groups)

    @property
    def disputed(self) -> list[Placing]:
        """The cards that people could not agree on, from the most torn."""
        return sorted((placing for placing in self.placings if placing.is_disputed), key=lambda found: found.margin)

    @cached_property
    def destinations(self) -> dict[int, dict[str, int]]:
        """For each card, how many people put it under each merged name, from the most."""
        by_card: dict[int, dict[str, int]] = defaultdict(dict)
        for category in self.categories:
            for card, people in category.cards.items():
                by_card[card][category.name] = people
        return {card: dict(sorted(by_card[card].items(), key=lambda went: -went[1])) for card in self.order}

    @cached_property
    def halves(self) -> Halves | None:
        """How well random halves agree, if that can show anything."""
        return split_halves(self.sort, self._pairings, self.count)

    def labels_of(self, cards: list[int]) -> list[str]:
        """Return the text of each of these cards."""
        return [self.sort.cards[card] for card in cards]

    def tree(self) -> Tree:
        """Return the groups as a tree of two levels."""
        entries = []
        for group in self.groups:
            entries.append(Entry(0, group.label[:MAX_LABEL]))
            entries += [Entry(1, card[:MAX_LABEL]) for card in self.labels_of(group.cards)]
        return Tree(entries)

    def as_json(self) -> dict[str, Any]:
        """Return the figures as plain values. The cards and the matrix are in the dendrogram's order."""
        cards = self.sort.cards
        return {
            "participants": len(self.sort.participants),
            **super().as_json(),
            "cards": self.labels_of(self.order),
            "similarity": self.similarity[np.ix_(self.order, self.order)].tolist(),
            "groups": [group._asdict() | {"cards": self.labels_of(group.cards)} for group in self.groups],
            "disputed": [cards[placing.card] for placing in self.disputed],
            "placements": {cards[card]: names for card, names in self.destinations.items()},
            "names": [
                {"name": named.name, "spellings": named.spellings, "people": named.people, "agreement": named.agreement}
                for named in self.categories
            ],
            "split_half": self.halves and _halves_as_json(self.halves),
        }


def _halves_as_json(halves: Halves) -> dict[str, Any]:
    return {
        "enough": halves.is_enough,
        "groups": halves.groups._asdict(),
        "communities": halves.communities._asdict(),
        "by_size": [agreement._asdict() for agreement in halves.by_size],
    }
