"""`navlab study`: check or load a study file."""

import getpass
import shlex
from argparse import Namespace
from pathlib import Path

from analysis.words import counted
from studysite.design.checks import doubts
from studysite.design.loading import Document, parse, read_source
from studysite.design.schema import Design
from studysite.runtime.terminal import note, print_table, progress, say
from studysite.studies.lifecycle import find_study, load_study, removal_note
from studysite.studies.pages import crawl_warnings
from studysite.studies.regrading import outdated_outcomes, preview_regrade, regrade


def run(options: Namespace) -> None:
    """Check the study file and print its warnings. Then load it or regrade by it, if the action says so."""
    if options.action == "regrade":
        source = read_source(options.file, stored=lambda name: find_study(name).source)
    else:
        source = read_source(options.file)
    design = parse(source)
    for problem in Document(source).locate([*doubts(design), *crawl_warnings(design)]):
        note(f"Warning: {options.file}, {problem}")
    if options.action == "check":
        say(f"{options.file} is a valid study: {_size(design)}.")
    elif options.action == "load":
        _load(options.file, source, design)
    else:
        _regrade(design.name, source, options.apply)


def _size(design: Design) -> str:
    counts = {"site": len(design.sites), "treatment": len(design.treatments), "question": len(design.questions)}
    return ", ".join(counted(count, name) for name, count in counts.items())


def _load(file: Path, source: str, design: Design) -> None:
    study, dropped = load_study(source)
    say(f"Loaded the study {design.name}: {_size(design)}.")
    if dropped:
        note(removal_note(dropped))
    if outdated := outdated_outcomes(study, design):
        note(
            f"These keys would grade {counted(len(outdated), 'stored answer')} differently. "
            f"To see whose, run: navlab study regrade {shlex.quote(str(file))}"
        )


def _regrade(name: str, source: str, apply: bool) -> None:
    study = find_study(name)
    with progress("Grading the answers"):
        result = regrade(study, source, getpass.getuser()) if apply else preview_regrade(study, source)
    say("\n".join(result.key_changes) or "No key has changed.")
    rows = [
        [
            row.participant.label,
            row.trial.question,
            row.before,
            row.after,
            row.owed_before,
            row.owed_after,
            row.paid,
        ]
        for row in result.regraded
    ]
    if rows:
        header = ["Participant", "Question", "Was", "Becomes", "Owed before", "Owed after", "Paid"]
        print_table("Answers affected", header, rows)
    if apply:
        say(f"Regraded {counted(len(rows), 'answer')}.")
    else:
        say("Nothing was changed. To regrade, add --apply.")
