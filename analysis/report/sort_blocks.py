"""The parts of a report on a card sort, whether navlab ran it or another tool."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np
import pandas as pd

from analysis.report.blocks import Block, Chart, Column, Points, Section, Table, Text, or_else, table
from analysis.report.sort_charts import MAX_LABELLED_CARDS, dendrogram_chart, halves_chart, matrix_chart
from analysis.sorts import wording
from analysis.sorts.communities import MAX_LINKED_LISTS, RUNS
from analysis.sorts.groups import Placing
from analysis.sorts.halves import COMMUNITY_SPLITS, SPLITS, Halves
from analysis.sorts.summary import ListSummary, SortSummary
from analysis.words import counted, joined, percent

_MAX_NAMED = 5
_MAX_COMMON_NAMES = 20
_MAX_MEMBERS_NAMED = 60
_SHARE = ".0%"
_COLUMNS = {
    "own": Column("With its group", _SHARE),
    "rival": Column("Next group"),
    "to_rival": Column("With that one", _SHARE),
    "cohesion": Column("Mean similarity", _SHARE),
    "agreement": Column("Agreement", _SHARE),
    "weight": Column("Weight", _SHARE),
    "mean": Column("Mean", ".2f"),
    "low": Column("Lowest", ".2f"),
    "high": Column("Highest", ".2f"),
}


def _with_shares(shares: Mapping[str, float], most: int) -> str:
    named = [f"{name} ({percent(share)})" for name, share in list(shares.items())[:most]]
    if len(shares) > most:
        named.append(f"{len(shares) - most:,} more")
    return "; ".join(named)


def findings(summary: SortSummary) -> list[Block]:
    """Return the sort in a few sentences: its groups, the cards to look at, and whether enough people sorted."""
    has_enough = summary.halves is not None and summary.halves.is_enough
    blocks: list[Block] = [
        Text(wording.opening(summary)),
        Text(wording.enough(summary), "" if has_enough else "warning"),
        _groups(summary),
    ]
    if summary.disputed:
        points = [_dispute(summary, placing) for placing in summary.disputed[:_MAX_NAMED]]
        blocks.append(Points("The cards to look at first", points))
    return blocks


def _dispute(summary: SortSummary, placing: Placing) -> str:
    own = "fits in no group"
    if placing.own is not None:
        own = f"went with the cards of “{placing.group.label}” {percent(placing.own)} of the time"
    sentence = f"“{summary.sort.cards[placing.card]}” {own}."
    if placing.rival is None:
        return sentence
    return f"{sentence} It went with those of “{placing.rival.label}” {percent(placing.to_rival)} of the time."


def _groups(summary: SortSummary) -> Table:
    rows = [
        {"group": group.label, "cohesion": group.cohesion, "cards": "; ".join(summary.labels_of(group.cards))}
        for group in summary.groups
    ]
    note = "Each has the name that participants most gave to groups like it."
    return table("The groups", pd.DataFrame(rows), columns=_COLUMNS, note=note)


def _similarities(summary: SortSummary) -> Table:
    cards = summary.labels_of(summary.order)
    shares = summary.similarity[np.ix_(summary.order, summary.order)]
    if len(cards) <= MAX_LABELLED_CARDS:
        frame = pd.DataFrame(shares, columns=[str(number) for number in range(1, len(cards) + 1)])
        frame.insert(0, "Card", [f"{number}. {card}" for number, card in enumerate(cards, 1)])
        return Table("The similarity of each two cards", frame, ["", *[_SHARE] * len(cards)], is_folded=True)
    rows = []
    for place, card in enumerate(cards):
        others = [other for other in np.argsort(-shares[place], kind="stable")[: _MAX_NAMED + 1] if other != place]
        nearest = {cards[other]: shares[place, other] for other in others[:_MAX_NAMED]}
        rows.append({"card": card, "most often with": _with_shares(nearest, _MAX_NAMED)})
    note = "`navlab analyse card-sort --json` gives the whole matrix."
    return table("The cards most like each card", pd.DataFrame(rows), note=note, is_folded=True)


def _placings(title: str, summary: SortSummary, placings: list[Placing], note: str, is_folded: bool = False) -> Table:
    rows = [
        {
            "card": summary.sort.cards[placing.card],
            "group": placing.group.label,
            "own": placing.own,
            "rival": placing.rival and placing.rival.label,
            "to_rival": placing.to_rival,
        }
        for placing in placings
    ]
    frame = pd.DataFrame(rows, columns=["card", "group", "own", "rival", "to_rival"])
    return table(title, frame, columns=_COLUMNS, note=note, is_folded=is_folded)


def _structure(summary: SortSummary) -> Section:
    order = "The columns are the cards too, in the same order. Each group has a frame."
    means = "Each share is the card's mean similarity to the other cards of that group."
    fits = _placings("How each card sits in its group", summary, summary.placings, means, is_folded=True)
    return Section(
        "Which cards went together",
        [
            Chart("The similarity matrix", matrix_chart(summary), _similarities(summary), order),
            Chart("The dendrogram", dendrogram_chart(summary), fits, "Average linkage on 1 − similarity."),
        ],
    )


def _destinations(summary: SortSummary) -> Section:
    sort = summary.sort
    people = len(sort.participants)
    placers = defaultdict(set)
    for listing in sort.lists:
        for card in listing.cards:
            placers[card].add(listing.participant)
    rows = []
    for card, names in summary.destinations.items():
        shares = {name: count / people for name, count in names.items()}
        rows.append(
            {
                "card": sort.cards[card],
                "names": len(names),
                "unsorted": people - len(placers[card]),
                "where it went": _with_shares(shares, max(_MAX_NAMED, len(sort.given))),
            }
        )
    rule = "These were with their group under a third of the time, or with another at least two thirds as often."
    disputed = _placings("The cards that people could not agree on", summary, summary.disputed, rule)
    went = table("Where each card went", pd.DataFrame(rows), note="Shares are of all who sorted.")
    return Section("The cards", [or_else(disputed, "No card was torn between groups."), went])


def _names(summary: SortSummary) -> Section:
    rows = [
        {
            "name": category.name,
            "people": category.people,
            "cards": len(category.cards),
            "agreement": category.agreement if category.people > 1 else None,
            "written as": joined((f"“{spelling}”" for spelling in category.spellings), _MAX_NAMED),
        }
        for category in summary.categories
    ]
    frame = pd.DataFrame(rows)
    note = (
        "Names that differ only in case, accents or spacing are merged, and so are any that the researcher merged. "
        "Agreement is the mean, over a name's cards, of the share of its people who included the card."
    )
    blocks: list[Block] = [table("The commonest names", frame[:_MAX_COMMON_NAMES], columns=_COLUMNS, note=note)]
    if len(frame) > _MAX_COMMON_NAMES:
        blocks.append(table(f"All {len(frame):,} names", frame, columns=_COLUMNS, is_folded=True))
    return Section("The names of groups", blocks)


def communities(summary: ListSummary, member: str = "card") -> Section:
    """Return the communities, their members' weights and the method. `member` is the word for one of those."""
    method = (
        f"Lists that share more {member}s than chance would give are linked, and the communities are the consensus of "
        f"{RUNS} seeded runs of Leiden (Greene, O’Callaghan and Cunningham 2012, who used OSLOM). A {member}’s weight "
        "is the share of a community’s lists that hold it, so it can belong to several."
    )
    if len(summary.sort.lists) > MAX_LINKED_LISTS:
        method += (
            f" A random {MAX_LINKED_LISTS:,} lists were linked, and the rest joined the communities most like them."
        )
    if isinstance(summary, SortSummary):
        method = f"Each group that somebody made is a list. {method}"
    blocks: list[Block] = [Text(f"{method} {wording.thresholds(summary)}")]
    rows = []
    weights = []
    for number, found in enumerate(summary.communities, 1):
        own = {"community": number, "labels": " / ".join(found.labels)}
        members = _with_shares(found.cards, _MAX_MEMBERS_NAMED)
        rows.append(own | {"stability": found.stability, "lists": found.lists, f"{member}s": members})
        weights += [own | {member: card, "weight": weight} for card, weight in found.cards.items()]
    if rows:
        note = "Stability is 1 if every run put these lists together, and 0 if no more often than any lists."
        frame = pd.DataFrame(weights)
        shared = frame.loc[frame.duplicated(member), member].unique()
        blocks.append(table("The communities", pd.DataFrame(rows), note=note))
        if len(shared):
            blocks.append(Text(f"In several communities: {joined(f'“{card}”' for card in shared)}."))
        blocks.append(table(f"The weight of each {member}", frame, columns=_COLUMNS, is_folded=True))
    return Section("Overlapping communities", blocks)


def _halves(halves: Halves, count: int) -> Section:
    rows = [{"method": "The dendrogram's groups", **found._asdict()} for found in halves.by_size]
    rows.append({"method": "The communities", **halves.communities._asdict()})
    note = (
        f"Each set is analysed by itself: {SPLITS} random draws, cut into {counted(count, 'group')}; and "
        f"{COMMUNITY_SPLITS} for the communities, with each card in its strongest. The band is the range of the draws."
    )
    numbers = table("Agreement between separate sets of people", pd.DataFrame(rows), columns=_COLUMNS, is_folded=True)
    chart = Chart("How well two sets of people agree", halves_chart(halves), numbers, note)
    return Section("Have enough people sorted?", [chart])


def details(summary: SortSummary) -> list[Section]:
    """Return all that lies behind the `findings`."""
    sections = [_structure(summary), _destinations(summary), _names(summary), communities(summary)]
    if summary.halves:
        sections.append(_halves(summary.halves, summary.count))
    return sections
