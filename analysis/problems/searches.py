"""Searches that found nothing, or nothing useful."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

from analysis.paths import Step
from analysis.problems.cases import Case, Try
from analysis.problems.kinds import Kind, Problem


class _Search(NamedTuple):
    place: int  # among the try's steps
    step: Step

    @property
    def words(self) -> str:
        return " ".join(self.step.query.casefold().split())


def _searches(tried: Try) -> list[_Search]:
    """Return the searches before any answer page. Results that come as one types, or a second page, are one search."""
    searches: list[_Search] = []
    for place, step in enumerate(tried.walk.steps):
        if step.how != "search" or not step.query:
            continue
        search = _Search(place, step)
        if searches and searches[-1].place == place - 1 and _goes_on(searches[-1].words, search.words):
            search = _Search(place, replace(step, source=searches.pop().step.source))
        searches.append(search)
    return searches


def _goes_on(words: str, later: str) -> bool:
    return later.startswith(words) and not later.removeprefix(words).startswith(" ")


def _failed(tried: Try) -> list[_Search]:
    """A search is useful if it is the last, and leads to the answer with no return to where they had been before."""
    searches = _searches(tried)
    if not searches:
        return []
    steps = tried.walk.steps
    last = searches[-1]
    before = {tried.walk.start, *(step.page for step in steps[: last.place])} - {last.step.page}
    has_returned = any(step.page in before for step in steps[last.place + 1 :])
    if (tried.walk.arrived or tried.is_correct) and not has_returned:
        return [search for search in searches if search.words != last.words]
    return searches


def failed_searches(case: Case) -> Iterator[Problem]:
    """Yield the failed searches of the site, and those of the web, each at the page on the way where most began."""
    for searcher in ("site", "web"):
        searchers = [tried for tried in case.tries if any(step.search == searcher for step in tried.walk.steps)]
        failures = {tried: [own for own in _failed(tried) if own.step.search == searcher] for tried in searchers}
        failures = {tried: own for tried, own in failures.items() if own}
        if not failures:
            continue
        queries = Counter(words for own in failures.values() for words in dict.fromkeys(each.words for each in own))
        sources = Counter(own[0].step.source for own in failures.values())
        on_way = [page for page in sources if page in case.way]
        page = max(on_way, key=sources.__getitem__, default=case.home)
        yield Problem(
            Kind.SEARCH,
            case,
            page,
            list(failures),
            of=len(searchers),
            right=case.right_link(page),
            queries=queries,
            searcher=searcher,
            onset=fmean(own[0].place for own in failures.values()),
        )
