"""A change to a site's links that may cure a problem, and that a follow-up study can try."""

from typing import NamedTuple

from analysis.problems.cases import Case
from analysis.problems.kinds import Kind, Problem
from analysis.scent.terms import terms

_MAX_TEXT = 70


class Cure(NamedTuple):
    """A link on `page` to `target` that says `text`. It is a new one, unless it `was` saying something else.

    Where the two texts are the same, the link needs new words that only its owner can choose.
    """

    page: str
    target: str
    text: str
    was: str = ""


def _says_more(case: Case, title: str, was: str) -> bool:
    """A title that only lengthens the link's text, as by the word "Chapter", must add one of the question's words."""
    added = terms(title) - terms(was)
    if terms(was) and terms(was) <= terms(title):
        return bool(added & terms(case.text))
    return bool(added)


def _renamed(case: Case, page: str, right: str) -> Cure:
    """Name the answer in the right link, where that adds anything. The question's words would give it away."""
    was = case.link(page, right).text
    title = case.title_of(case.answer)
    text = title if right == case.answer else f"{was}, including {title}"
    is_better = len(text) <= _MAX_TEXT and _says_more(case, title, was) and not case.is_echoed_by(was)
    return Cure(page, right, text if is_better else was, was)


def _signpost(case: Case, page: str) -> Cure | None:
    """Link to the answer from `page`, or reword the link if the page has one already."""
    if case.goal.is_outside(page) or page == case.answer:
        return None
    # A tree's item with no children is a choice, and so the answer would stand beside it.
    if case.is_tree and not case.goal.links_from(page):
        page = next(tried.pages[tried.pages.index(page) - 1] for tried in case.tries if page in tried.pages)
    if case.answer in case.goal.links_from(page):
        return _renamed(case, page, case.answer)
    return Cure(page, case.answer, case.title_of(case.answer))


def cure_for(problem: Problem) -> Cure | None:
    """Return the link to rename or to add, or None if the problem lies in what a page or a search engine says."""
    case = problem.case
    if problem.kind is Kind.LEFT or problem.searcher == "web" or not case.answer:
        return None
    if problem.kind in (Kind.AGREED, Kind.SEARCH):
        return _signpost(case, problem.page)
    if problem.right:
        renamed = _renamed(case, problem.page, problem.right)
        if renamed.text != renamed.was:
            return renamed
    expected_on = problem.rival or problem.instead
    # A link that is there already did not help those who never got that far.
    return _signpost(case, problem.page if case.answer in case.goal.links_from(expected_on) else expected_on)
