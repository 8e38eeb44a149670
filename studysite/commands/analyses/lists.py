"""`navlab analyse lists`: find overlapping communities in any table of lists and their members."""

from argparse import Namespace
from collections.abc import Callable

from analysis.sorts import wording
from analysis.sorts.files import Imported, read_sort
from analysis.sorts.summary import ListSummary
from analysis.words import joined
from studysite.commands.reports import save_report
from studysite.runtime.terminal import note, print_json, print_table, progress


def run(options: Namespace) -> None:
    """Print the communities, and write the report if one is asked for."""
    with progress("Reading the lists"):
        imported = read_sort(options.results, options.question, as_lists=True)
    summary = ListSummary(imported.sort)
    present(options, imported, summary, lambda: print_communities(summary))


def present(options: Namespace, imported: Imported, summary: ListSummary, print_figures: Callable[[], None]) -> None:
    """Give the `summary` in each of the ways that the options ask for."""
    with progress("Analysing"):
        figures = summary.as_json()
    if options.output or options.parts:
        from analysis.report.sort_report import sort_report  # Imported here, since only a report needs its libraries.

        save_report(lambda: sort_report(summary, imported, options.results.stem), options.output, options.parts)
    if options.json:
        print_json(figures | {"notes": imported.notes})
    else:
        print_figures()
    for text in imported.notes:
        note(text)
    if options.output:
        note(f"Wrote the report to {options.output}.")


def print_communities(summary: ListSummary) -> None:
    """Print a row for each community, and the thresholds."""
    rows = [
        [" / ".join(found.labels), f"{found.stability:.2f}", found.lists, joined(found.cards, 3)]
        for found in summary.communities
    ]
    if rows:
        print_table("Overlapping communities", ["Labels", "Stability", "Lists", "Members"], rows)
    note(wording.thresholds(summary))
