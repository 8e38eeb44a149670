"""Problems with the page at which people ended up: the right one, or one that they took for it."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from analysis.paths.measures import CLICKS
from analysis.problems.cases import Case, Try
from analysis.problems.kinds import Kind, Problem

_MIN_AGREEING = 1 / 3


def has_left(case: Case, tried: Try) -> bool:
    """Return whether someone went on from an answer page, and then either came back to one or failed."""
    is_answer = [page in case.goal.answers for page in tried.pages]
    if True not in is_answer:
        return False
    later = is_answer[is_answer.index(True) :]
    if False not in later:
        return False
    # Going home for the next question before giving the right answer is no trouble.
    return not tried.is_correct or True in later[later.index(False) :]


def missed_answers(case: Case) -> Iterator[Problem]:
    """Yield each answer page with those who reached it and left it, or who failed on it with time in hand."""
    reached = defaultdict(list)
    for tried in case.tries:
        if tried.walk.arrived:
            reached[next(page for page in tried.pages if page in case.goal.answers)].append(tried)
    for page, tries in reached.items():
        missed = [tried for tried in tries if tried.outcome in ("wrong", "skipped") or has_left(case, tried)]
        yield Problem(Kind.LEFT, case, page, missed, of=len(tries))


def _settled_on(case: Case, tried: Try) -> str:
    """Return the page on which someone failed because they trusted it, or ""."""
    page = tried.end
    if tried.is_correct or tried.walk.arrived or not tried.steps:
        return ""
    if tried.has_answered:
        return page
    # Giving up says less. It may be at a search's poor result, or at a list that lacks the link.
    is_chosen = any(step.page == page and step.source not in case.results_pages for step in tried.walk.clicks)
    if not is_chosen or case.is_unlinked or case.is_tree:
        return ""
    if page in case.way and not case.is_echoed_by(case.title_of(page)):
        return ""
    return page


def _turned_back_at(case: Case, tried: Try) -> Iterator[str]:
    """Yield the pages, named like the question, to which someone worked their way and from which they went no further.

    One click off the way and straight back is a rival's doing, unless they then failed.
    """
    for step in tried.walk.clicks:
        page = step.page
        if page not in case.lures or step.source in case.results_pages:
            continue
        onward = tried.first_moves.get(page)
        if onward and onward.how in CLICKS and onward.page not in (step.source, *case.way):
            continue
        is_deep = step.source not in case.way and step.source != tried.walk.start
        if is_deep or (not tried.is_correct and len(case.shared_terms(case.title_of(page))) > 1):
            yield page


def wrong_pages(case: Case) -> Iterator[Problem]:
    """Yield each page that a third of the people or more took for the answer's."""
    trusting = defaultdict(list)
    for tried in case.tries:
        for page in sorted({_settled_on(case, tried), *_turned_back_at(case, tried)}):
            trusting[page].append(tried)
    # A page on which people answer correctly has the answer, though the key does not name it.
    served = Counter(tried.end for tried in case.tries if tried.is_correct)
    ruled_out = {"", case.home, *case.goal.answers, *case.results_pages}
    for page, tries in trusting.items():
        is_agreed = len(tries) >= _MIN_AGREEING * len(case.tries)
        # Where the key names no page, a right answer is all that tells where the answer is.
        lacks_answer = len(tries) > 2 * served[page] if case.goal.answers else not served[page]
        if is_agreed and lacks_answer and page not in ruled_out:
            right = case.right_link(page) if page in case.way or case.goal.distance(page) == 1 else ""
            yield Problem(Kind.AGREED, case, page, tries, of=len(case.tries), right=right)
