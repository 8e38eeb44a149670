"""`navlab analyse tree-test`: report on a tree test that another tool ran."""

from argparse import Namespace
from collections.abc import Sequence
from typing import Any

from analysis.trees.elsewhere import Imported, read_results
from analysis.trees.figures import Figures, as_json, figures
from analysis.trees.files import read_tree
from analysis.trees.labels import Trouble, drew_wrongly, passed_over
from analysis.trees.tree import Tree
from analysis.words import counted, percent
from studysite.commands.reports import save_report
from studysite.runtime.terminal import note, print_json, print_table, progress

_MAX_DIFFERENCES_SHOWN = 20


def run(options: Namespace) -> None:
    """Print each question's figures, and write the report if one is asked for."""
    with progress("Reading the results"):
        imported = read_results(options.results, read_tree(options.tree), options.answers, options.site)
        questions = [figures(question) for question in imported.test.questions]
    if options.output or options.parts:
        from analysis.report.tree_report import tree_report  # Imported here, since only a report needs its libraries.

        save_report(lambda: tree_report(imported, options.results.stem, options.brief), options.output, options.parts)
    if options.json:
        print_json(_as_json(imported, questions))
    else:
        _print_figures(imported, questions)
    for text in [*imported.notes, imported.agreement]:
        note(text)
    for difference in imported.differences[:_MAX_DIFFERENCES_SHOWN]:
        note(f"Line {difference.line}: {difference.theirs} became {difference.ours}. {difference.reason}")
    if options.output:
        note(f"Wrote the report to {options.output}.")


def _troubles(tree: Tree, troubles: Sequence[Trouble]) -> list[dict[str, Any]]:
    return [
        {
            "label": tree.name(trouble.item),
            "attempts": trouble.attempts,
            "of": trouble.of,
            "questions": trouble.questions,
        }
        for trouble in troubles
    ]


def _as_json(imported: Imported, questions: Sequence[Figures]) -> dict[str, Any]:
    test = imported.test
    return {
        "participants": test.participants,
        "questions": [as_json(found) for found in questions],
        "drew_wrongly": _troubles(test.tree, drew_wrongly(test)),
        "passed_over": _troubles(test.tree, passed_over(test)),
        "differences": [difference._asdict() for difference in imported.differences],
        "notes": imported.notes,
    }


def _print_figures(imported: Imported, questions: Sequence[Figures]) -> None:
    rows = []
    for found in questions:
        tree = found.question.tree
        interval = f"{percent(found.success.low)} to {percent(found.success.high)}"
        seconds = f"{found.times.median:,.1f}" if found.times else "–"
        first = next((f"{tree.name(item)} ({people:,})" for item, people in found.first_clicks.items()), "")
        shares = percent(found.success.share), interval, percent(found.directness.share)
        rows.append([found.question.id, found.n, *shares, seconds, first])
    header = ["Question", "n", "Success", "95% interval", "Directness", "Median seconds", "Commonest first click"]
    print_table(f"A tree test with {counted(imported.test.participants, 'participant')}", header, rows)
