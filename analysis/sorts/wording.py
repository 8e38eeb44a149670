"""Sentences about a card sort, for the terminal, the console and the report."""

from analysis.sorts.halves import ENOUGH_AGREEMENT, ENOUGH_PEOPLE, MIN_PEOPLE, Halves
from analysis.sorts.summary import ListSummary, SortSummary
from analysis.words import counted


def opening(summary: SortSummary) -> str:
    """Return who sorted what, and how many groups that gives."""
    sort = summary.sort
    each = len(sort.lists) / len(sort.participants)
    sentence = (
        f"{counted(len(sort.participants), 'participant')} sorted {counted(len(sort.cards), 'card')}, into "
        f"{each:.1f} groups each on average."
    )
    if summary.is_count_chosen:
        return f"{sentence} The dendrogram agrees best with their sorts when it has {counted(summary.count, 'group')}."
    return f"{sentence} The dendrogram is cut into {counted(summary.count, 'group')}, as was asked."


def enough(summary: SortSummary) -> str:
    """Return whether enough people have sorted, or why that cannot be told."""
    if summary.halves:
        return agreement_words(summary.halves)
    if len(summary.sort.participants) < MIN_PEOPLE:
        return f"Too few people have sorted: it takes {MIN_PEOPLE} even to compare two halves."
    return f"Any two halves agree on {counted(summary.count, 'group')}, so that cannot show if enough people sorted."


def agreement_words(halves: Halves) -> str:
    """Return whether enough people have sorted, with the figures that say so."""
    verdict = "The groups are not settled, so more people could change them."
    if halves.is_enough:
        verdict = "Enough people have sorted."
    elif halves.groups.mean >= ENOUGH_AGREEMENT:
        verdict = f"Fewer than {ENOUGH_PEOPLE} people have sorted, which is too few to rely on."
    elif halves.has_levelled_off:
        verdict = "The groups are not settled, but more people would help little: some cards have no one place."
    agreement = halves.groups.mean
    if agreement < ENOUGH_AGREEMENT:
        agreement = min(agreement, ENOUGH_AGREEMENT - 0.01)  # It must not be rounded up to what is asked for.
    return (
        f"{verdict} Random halves of {halves.groups.people:,} agree at {agreement:.2f} on the dendrogram's "
        f"groups, and at {halves.communities.mean:.2f} on the communities. That is the adjusted Rand index: 0 is "
        f"chance, 1 is full agreement, and navlab asks for {ENOUGH_AGREEMENT} on the groups."
    )


def thresholds(summary: ListSummary) -> str:
    """Return the thresholds that the data gave for the communities."""
    found = summary.aggregation
    if not summary.communities:
        return "No lists share more members than chance would give them, so there are no communities."
    return (
        f"The data gave these thresholds: ρ = {found.rho:.2f} for a link between two lists, τ = {found.tau:.2f} for "
        f"the consensus, and μ = {found.mu:.2f} for a member's weight."
    )
