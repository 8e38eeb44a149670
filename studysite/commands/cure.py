"""`navlab cure`: make a follow-up study that tries the changes proposed for some of a study's problems."""

from argparse import Namespace

from analysis.problems import Ranked
from analysis.results import analyse
from analysis.words import counted
from crawler.errors import UserError
from studysite.commands.stored.results import read_study
from studysite.exports.cures import Proposal, proposal_for, try_cures
from studysite.runtime.terminal import progress, say
from studysite.studies.lifecycle import find_study


def _proposal(argument: str, problems: list[Ranked]) -> Proposal:
    number, _, words = argument.partition("=")
    by_number = {str(rank): ranked.problem for rank, ranked in enumerate(problems, 1)}
    if number not in by_number:
        raise UserError(f"The report has {counted(len(problems), 'problem')}, and none has the number {number}.")
    proposal = proposal_for(by_number[number])
    if proposal is None:
        raise UserError(f"A follow-up cannot make the change for problem {number}: it only renames and adds links.")
    return proposal._replace(cure=proposal.cure._replace(text=words.strip() or proposal.cure.text))


def run(options: Namespace) -> None:
    """Make the study, and say what it changes and how many people it needs."""
    data = read_study(options.study, options.cohort).data
    with progress("Finding the problems"):
        problems = analyse(data).problems
    proposals = [_proposal(argument, problems) for argument in options.problems]
    with progress("Making the study"):
        made = try_cures(find_study(options.study), data, options.name, proposals)
    for proposal in proposals:
        cure = proposal.cure
        say(f"“{cure.was}” becomes “{cure.text}”." if cure.was else f"{cure.page} gets a link, “{cure.text}”.")
    say(f"Made the study {made.study.name}. {made.advice}")
