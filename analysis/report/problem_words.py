"""A problem in words: what happened, to how many, why, and what to change."""

from collections import Counter

from analysis.cell import Cell
from analysis.names import Names
from analysis.problems import Kind, Problem, Ranked, cure_for
from analysis.problems.endings import has_left
from analysis.report.naming import sentences
from analysis.trees.tree import SEPARATOR
from analysis.words import capitalised, counted, duration, joined

_MAX_QUOTED = 110
_MAX_QUERIES = 6
_REGIONS = {"navigation": " in the menu", "header": " in the header", "footer": " in the footer"}


def quoted(text: str) -> str:
    """Return `text` in quotation marks, and cut if it is long."""
    if len(text) > _MAX_QUOTED:
        text = f"{text[: _MAX_QUOTED - 1]}…"
    return f"“{text}”"


def quoted_path(path: str) -> str:
    """Return a tree's path in quotation marks. A long one loses its first levels, since its end tells it apart.

    >>> quoted_path(" > ".join(["Council", "Long " * 20, "Waste", "Bulky items"]))
    '“… > Waste > Bulky items”'
    """
    labels = path.split(SEPARATOR)
    while len(path) > _MAX_QUOTED and len(labels) > 1:
        del labels[0]
        path = SEPARATOR.join(["…", *labels])
    return quoted(path)


def page_name(problem: Problem, page: str) -> str:
    """Return what to call a page in a sentence."""
    case = problem.case
    if page != case.home:
        return quoted(case.title_of(page))
    return "the top level" if case.is_tree else "the home page"


def _at(problem: Problem, page: str) -> str:
    if not problem.case.is_tree:
        return f"on {page_name(problem, page)}"
    return f"at {page_name(problem, page)}" if page == problem.case.home else f"under {page_name(problem, page)}"


def _link(problem: Problem, target: str) -> str:
    return quoted(problem.case.link(problem.page, target).text)


def _placed_link(problem: Problem, target: str) -> str:
    region = "" if problem.case.is_tree else problem.case.link(problem.page, target).region
    return _link(problem, target) + _REGIONS.get(region, "")


def _people(problem: Problem) -> str:
    return f"{len(problem.tries):,} of {counted(problem.of, 'person', 'people')}"


def _those_at_page(problem: Problem) -> str:
    if problem.of == len(problem.case.tries):
        return f"{_people(problem)} {_at(problem, problem.page)}"
    return f"{_people(problem)} who saw {page_name(problem, problem.page)}"


def heading(problem: Problem) -> str:
    """Return what went wrong, in a few words that tell the kinds apart."""
    page = page_name(problem, problem.page)
    if problem.kind is Kind.RIVAL:
        return f"A rival, {_link(problem, problem.rival)}, drew people away from the right link"
    if problem.kind is Kind.LEFT:
        if 2 * sum(has_left(problem.case, tried) for tried in problem.tries) > len(problem.tries):
            return f"People reached the right page, {page}, and left it"
        gave_up = 2 * sum(not tried.has_answered for tried in problem.tries) > len(problem.tries)
        return f"People reached the right page, {page}, and {'gave up' if gave_up else 'answered wrongly'} there"
    if problem.kind is Kind.AGREED:
        return f"People agreed on {page}, which {'lacks' if problem.case.answer else 'may lack'} the answer"
    if problem.kind is Kind.SEARCH:
        return f"Searches of the {problem.searcher} found nothing useful"
    return f"No sensible link leads to {page_name(problem, problem.case.answer)}"


def _of_rival(problem: Problem) -> str:
    right = f"the right link, {_placed_link(problem, problem.right)}"
    rival = _placed_link(problem, problem.rival)
    drawn = sum(tried.first_moves[problem.page].page == problem.rival for tried in problem.tries)
    text = f"{_those_at_page(problem)} passed over {right}, and {drawn:,} of them chose {rival}."
    if drawn == len(problem.tries):
        text = f"{_those_at_page(problem)} chose {rival} over {right}."
    return sentences(text, _unharmed(problem))


def _unharmed(problem: Problem) -> str:
    """The picture counts everyone who took the rival, but the problem spares those who answered from elsewhere."""
    tries = [tried for tried in problem.case.tries if tried.is_correct and not tried.walk.arrived]
    first_moves = filter(None, (tried.first_moves.get(problem.page) for tried in tries))
    if people := sum(step.page == problem.rival for step in first_moves):
        return f"{people:,} more chose it, and answered correctly without the answer page."
    return ""


def _of_left(problem: Problem) -> str:
    left = [tried for tried in problem.tries if has_left(problem.case, tried)]
    stayed = Counter(tried.outcome for tried in problem.tries if tried not in left)
    counts = {"left it": len(left), "answered wrongly there": stayed["wrong"], "gave up there": stayed["skipped"]}
    parts = {what: people for what, people in counts.items() if people}
    opening = f"{_people(problem)} who reached {page_name(problem, problem.page)}"
    if len(parts) == 1:
        return f"{opening} {next(iter(parts))}."
    return f"{opening} missed the answer: {joined(f'{people:,} {what}' for what, people in parts.items())}."


def _of_agreed(problem: Problem) -> str:
    case = problem.case
    page = page_name(problem, problem.page)
    if case.is_tree:
        return f"{_people(problem)} went to {quoted_path(problem.page)}. The answer is {quoted_path(case.answer)}."
    answered = sum(tried.has_answered and tried.end == problem.page for tried in problem.tries)
    text = f"{_people(problem)} looked for the answer on {page}"
    text += f", and {answered:,} answered from it." if answered else "."
    return sentences(text, case.answer and f"The answer is on {page_name(problem, case.answer)}.")


def _of_search(problem: Problem) -> str:
    words = [
        f"{quoted(query)} ({people:,})" if people > 1 else quoted(query)
        for query, people in problem.queries.most_common()
    ]
    who = f"{_people(problem)} who searched the {problem.searcher}"
    return f"{who} found nothing, or nothing useful. Their words were {joined(words, most=_MAX_QUERIES)}."


def _of_no_link(problem: Problem) -> str:
    case = problem.case
    if problem.right:
        right = _placed_link(problem, problem.right)
        return f"{_those_at_page(problem)} lost the way there. The right link is {right}."
    looked = sum(problem.page in tried.pages for tried in problem.tries)
    return (
        f"{_people(problem)} failed or went a long way round, and {looked:,} of them looked "
        f"{_at(problem, problem.page)}. The crawl found no way by links from the home page to "
        f"{page_name(problem, case.answer)}."
    )


_EVIDENCE = {
    Kind.RIVAL: _of_rival,
    Kind.LEFT: _of_left,
    Kind.AGREED: _of_agreed,
    Kind.SEARCH: _of_search,
    Kind.NO_LINK: _of_no_link,
}


def evidence(problem: Problem) -> str:
    """Return the sentences that count the problem's people and name its page."""
    return _EVIDENCE[problem.kind](problem)


def cost(ranked: Ranked) -> str:
    """Return a sentence on how many of a problem's people failed, and the time that they lost."""
    problem = ranked.problem
    people = len(problem.tries)
    if not problem.failed:
        failed = "All of them got it right in the end"
    elif problem.failed == people:
        failed = "Not one of them got it right"
    else:
        failed = f"{problem.failed:,} of them never got it right"
    if not ranked.lost_seconds:
        return f"{failed}."
    return f"{failed}, and on average they lost {duration(ranked.lost_seconds / people)}."


def link_change(problem: Problem) -> str:
    """Return the problem's cure as a phrase that begins with a verb, or "" if it has none."""
    cure = cure_for(problem)
    if cure is None:
        return ""
    if cure.text == cure.was:
        return f"reword the right link, {quoted(cure.was)}, so that it says what it holds in people’s own words"
    if cure.was:
        return f"rename {quoted(cure.was)} to something like {quoted(cure.text)}"
    if problem.case.is_tree:
        return f"also list {quoted(cure.text)} {_at(problem, cure.page)}, where people looked"
    return f"add a link from {page_name(problem, cure.page)} to {quoted(cure.text)}"


def change(problem: Problem) -> str:
    """Return what to do about a problem, as a phrase that begins with a verb."""
    case = problem.case
    page = page_name(problem, problem.page)
    answer = page_name(problem, case.answer) if case.answer else "the answer"
    cure = link_change(problem)
    if problem.kind is Kind.LEFT:
        if case.is_tree:
            return f"reword {page}, so that people can tell that it is the place"
        return f"put the answer near the top of {page}, under a heading in people’s own words"
    if problem.kind is Kind.SEARCH:
        words = f"put these words into the title or the text of {answer}"
        if problem.searcher == "site":
            words += ", or teach them to the search as synonyms"
        return words
    if problem.kind is Kind.AGREED and not case.is_tree and not case.goal.is_outside(problem.page):
        return f"put the answer on {page}, or {cure}" if cure else f"put the answer on {page}"
    return cure or f"make {answer} easier to find than {page}"


def place(problem: Problem, names: Names) -> str:
    """Return the site on which a problem arose, with its version if there are several. It is empty if there is one."""
    case = problem.case
    if treatment := case.treatment or case.unaltered_in:
        return names.cell(Cell(case.site, treatment))
    return names.site(case.site) if len(names.sites) > 1 else ""


def first_fix(problem: Problem, names: Names) -> str:
    """Return the sentences that name the costliest problem and its change, for a report's first page."""
    site = place(problem, names)
    return f"The first thing to fix{site and f' ({site})'}: {heading(problem)}. {capitalised(change(problem))}."
