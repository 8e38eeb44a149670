"""Finding a cohort's problems, in the background."""

import hashlib
from typing import Any

from analysis.names import Names
from analysis.problems import Ranked
from analysis.report import problem_words
from analysis.results import analyse
from analysis.words import capitalised
from studysite.exports.cures import proposal_for
from studysite.exports.stamps import data_stamp
from studysite.exports.tables import dataset
from studysite.jobs import kinds
from studysite.jobs.leases import Lease
from studysite.jobs.results import Output
from studysite.studies.lifecycle import find_study

_MAX_LISTED = 20


def _for_page(ranked: Ranked, names: Names) -> dict[str, Any]:
    """The `key` stays the same when more data changes the ranks, so that a form always means what it showed."""
    problem = ranked.problem
    proposal = proposal_for(problem)
    identity = (problem.kind.value, problem.case.treatment, problem.page, proposal)
    return {
        "key": hashlib.sha256(repr(identity).encode()).hexdigest()[:12],
        "heading": problem_words.heading(problem),
        "site": problem_words.place(problem, names),
        "question": problem.case.text,
        "people": len(problem.tries),
        "of": problem.of,
        "change": capitalised(problem_words.change(problem)),
        "tried": capitalised(problem_words.link_change(problem)),
        "proposal": proposal and proposal._asdict() | {"cure": proposal.cure._asdict()},
    }


def find(lease: Lease, subject: kinds.Problems) -> Output:
    """Diagnose a cohort's paths. The output's `problems` are ready for their page, and quote no participant."""
    study = find_study(subject.study)
    stamp = data_stamp(study, subject.cohort)
    results = analyse(dataset(study, subject.cohort))
    return Output({"problems": [_for_page(ranked, results.names) for ranked in results.problems[:_MAX_LISTED]]}, stamp)
