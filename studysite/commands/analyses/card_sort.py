"""`navlab analyse card-sort`: report on a card sort that another tool ran, or on the table in an export."""

from argparse import Namespace
from dataclasses import replace

from analysis.sorts import wording
from analysis.sorts.deck import MAX_CARDS
from analysis.sorts.files import read_merges, read_sort
from analysis.sorts.summary import ListSummary, SortSummary
from analysis.trees.files import write_tree
from analysis.words import joined, percent
from crawler.errors import UserError
from studysite.commands.analyses.lists import present, print_communities
from studysite.runtime.terminal import note, print_table, progress, say


def run(options: Namespace) -> None:
    """Print the groups and the communities, and write the report, the tree and the tree test if they are asked for."""
    if options.today and not options.tree_test:
        raise UserError("--today goes with --tree-test FILE, which names the study file to write.")
    if options.tree_test and options.tree_test.exists():
        raise UserError(f"{options.tree_test} exists. Choose another name for the new study file.")
    with progress("Reading the sort"):
        imported = read_sort(options.results, options.question)
    sort = imported.sort
    if len(sort.cards) > MAX_CARDS:  # Only a table with no participants may have so many.
        if options.groups or options.tree or options.tree_test:
            raise UserError(f"Lists of more than {MAX_CARDS} members give communities, but no groups and no tree.")
        lists = ListSummary(sort)
        return present(options, imported, lists, lambda: print_communities(lists))
    if options.merge:
        sort = replace(sort, merges={**sort.merges, **read_merges(options.merge)})
    with progress("Grouping the cards"):
        summary = SortSummary(sort, options.groups)
    if options.tree_test:
        # Imported here, since it loads the crawler and the study file's libraries.
        from studysite.commands.analyses.sort_follow_up import write_tree_test

        write_tree_test(summary.tree(), options.today, options.tree_test)
    if options.tree:
        write_tree(summary.tree(), options.tree)
        note(f"Wrote the groups as a tree to {options.tree}.")
    present(options, imported, summary, lambda: _print_figures(summary))


def _print_figures(summary: SortSummary) -> None:
    say(wording.opening(summary))
    rows = []
    for group in summary.groups:
        cohesion = "–" if group.cohesion is None else percent(group.cohesion)
        rows.append([group.label, cohesion, "; ".join(summary.labels_of(group.cards))])
    print_table("The groups", ["Group", "Mean similarity", "Cards"], rows)
    print_communities(summary)
    if disputed := summary.labels_of([placing.card for placing in summary.disputed]):
        say(f"People could not agree on {joined(f'“{card}”' for card in disputed)}.")
    say(wording.enough(summary))
