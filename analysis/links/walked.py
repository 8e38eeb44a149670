"""Links that would have shortened the paths that participants really took. The answer key plays no part."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import chain, takewhile
from typing import NamedTuple

import pandas as pd

from analysis.columns import ANSWERED
from analysis.graph import SiteGraph
from analysis.graph.sitegraph import targets_of
from analysis.links.depths import Shortcut
from analysis.links.greedy import greedily
from analysis.links.shortcuts import USUAL_COUNT, Suggestions, check_count, described
from analysis.stats.cells import mean_interval
from analysis.words import counted

_FOLDS = 5
_MAX_STEPS = 100
_MIN_PEOPLE_HELPED = 2  # One person's wandering says little about the next.


class CitedPath(NamedTuple):
    """The pages that someone saw on the way to the one that they cited."""

    participant: str
    pages: list[int]  # by number in the crawl, or -1 for a page that can hold no link


def cited_paths(attempts: pd.DataFrame, graph: SiteGraph) -> list[CitedPath]:
    """Return the path of each answered attempt, from where it began to its first view of the page that it cited.

    A question begins wherever the one before it ended. A link from there would suit only the order of the questions,
    so that page, and those that Back then showed, count as steps but cannot hold a link.
    """
    paths = []
    for attempt in attempts[attempts["outcome"].isin(ANSWERED)].itertuples():
        steps = [step for step in attempt.steps if step.page != step.source]
        pages = [attempt.walk.start, *(step.page for step in steps)]
        if attempt.evidence_page not in pages:
            continue
        backed = takewhile(lambda step: step.how == "back", steps)
        left_over = {pages[0], *(step.page for step in backed)}
        left_over.discard(graph.labels[graph.home])
        taken = pages[: pages.index(attempt.evidence_page) + 1]
        numbers = [-1 if page in left_over else graph.numbers.get(page, -1) for page in taken]
        paths.append(CitedPath(attempt.participant, numbers[-_MAX_STEPS:]))
    return paths


def clicks_saved(path: CitedPath, links: Collection[Shortcut]) -> int:
    """Return the clicks that these links would have saved, had the person taken each to a page yet to be reached.

    No link keeps anyone from leaving a page.
    """
    ends = set(chain.from_iterable(links))
    saved = 0
    fewest_to: dict[int, int] = {}
    for step, page in enumerate(path.pages):
        if page not in ends:
            continue
        clicks = step - saved
        if page in fewest_to:
            fewest_to[page] = min(fewest_to[page], clicks)
            continue
        for source, target in links:
            if target == page and source in fewest_to:
                clicks = min(clicks, fewest_to[source] + 1)
        fewest_to[page] = clicks
        saved = step - clicks
    return saved


def _further_saving(path: CitedPath, link: Shortcut, earlier: list[Shortcut]) -> int:
    source, target = link
    if source not in path.pages or target not in path.pages:
        return 0
    return clicks_saved(path, [*earlier, link]) - clicks_saved(path, earlier)


def _first_views(path: CitedPath) -> dict[int, int]:
    """The step at which each page was first seen. The keys' order, last seen first, breaks ties between links."""
    steps = {}
    for step, page in reversed(list(enumerate(path.pages))):
        if page >= 0:
            steps[page] = step
    return steps


@dataclass(eq=False)
class _Route:
    """A path that one or more people took, with the chosen links that lie on it and the clicks that these save."""

    path: CitedPath
    people: list[str] = field(default_factory=list)  # one for each time that it was taken
    links: list[Shortcut] = field(default_factory=list)
    saved: int = 0
    gains: dict[Shortcut, int] = field(default_factory=dict)  # worked out since its last link was chosen

    @cached_property
    def first_views(self) -> dict[int, int]:
        return _first_views(self.path)

    def skipped_by(self, link: Shortcut) -> int:
        """The steps between the first views of the link's two pages."""
        source, target = link
        return self.first_views[target] - self.first_views[source] - 1

    def gain(self, link: Shortcut) -> int:
        if not self.links:
            return len(self.people) * self.skipped_by(link)
        if link not in self.gains:
            self.gains[link] = len(self.people) * (clicks_saved(self.path, [*self.links, link]) - self.saved)
        return self.gains[link]

    def take(self, link: Shortcut) -> None:
        self.links.append(link)
        self.gains.clear()
        self.saved = clicks_saved(self.path, self.links)


def _routes(paths: Sequence[CitedPath]) -> list[_Route]:
    routes: dict[tuple[int, ...], _Route] = {}
    for path in paths:
        routes.setdefault(tuple(path.pages), _Route(path)).people.append(path.participant)
    return list(routes.values())


def _most_saved(routes: Sequence[_Route]) -> dict[Shortcut, int]:
    """The most clicks that each link could save on these routes."""
    saved: defaultdict[Shortcut, int] = defaultdict(int)
    for route in routes:
        takers = len(route.people)
        for source, source_step in route.first_views.items():
            for target, target_step in route.first_views.items():
                if target_step > source_step + 1:
                    saved[source, target] += (target_step - source_step - 1) * takers
    return saved


def _choose(paths: Sequence[CitedPath], graph: SiteGraph, count: int) -> list[Shortcut]:
    """Up to `count` new links, which together would have saved the most clicks on these paths."""
    routes = _routes(paths)
    through: defaultdict[int, set[_Route]] = defaultdict(set)
    for route in routes:
        for page in route.first_views:
            through[page].add(route)

    existing = graph.links != 0  # A graph may store an absent link as zero.
    linked_from = cache(lambda page: set(targets_of(existing, page).tolist()))

    @cache
    def helped(link: Shortcut) -> list[_Route]:
        """The routes that the link would shorten, or none if it cannot be suggested."""
        source, target = link
        is_document = graph.is_document is not None and graph.is_document[source]
        if is_document or target in linked_from(source):
            return []
        shortened = [route for route in through[source] & through[target] if route.skipped_by(link) > 0]
        people: set[str] = set()
        for route in shortened:
            people.update(route.people)
            if len(people) >= _MIN_PEOPLE_HELPED:
                return shortened
        return []

    def gain(link: Shortcut) -> float:
        return sum(route.gain(link) for route in helped(link))

    def take(link: Shortcut) -> None:
        source, target = link
        for route in through[source] & through[target]:
            route.take(link)

    return greedily(_most_saved(routes), gain, take, count)


def suggest_from_paths(attempts: pd.DataFrame, graph: SiteGraph, count: int = USUAL_COUNT) -> Suggestions:
    """Return up to `count` links that would have shortened one site's `attempts`, given that site's graph.

    With enough participants, the result has an estimate of the clicks saved for each, by links chosen without them.
    """
    check_count(count)
    paths = cited_paths(attempts, graph)
    links = _choose(paths, graph, count)
    savings = []
    reasons = []
    for place, link in enumerate(links):
        gains = [_further_saving(path, link, links[:place]) for path in paths]
        helped = {path.participant for path, gain in zip(paths, gains, strict=True) if gain}
        savings.append(sum(gains))
        reasons.append(
            f"It would have saved {counted(len(helped), 'participant')} {counted(sum(gains), 'click')} "
            "on the way to the pages that they cited."
        )
    found = described(graph, links, reasons)
    found.links.insert(found.links.columns.get_loc("depth_before"), "participant_clicks_saved", savings)

    people = list(attempts["participant"].unique())
    if not links or len(people) < _FOLDS:
        return found
    mean, low, high = mean_interval(_held_out_savings(paths, people, graph, count))
    estimate = {
        "mean": mean,
        "low": low,
        "high": high,
        "participants": len(people),
        "in_sample": sum(savings) / len(people),
        "clicks": sum(len(path.pages) - 1 for path in paths) / len(people),
    }
    return replace(found, estimate=estimate)


def _held_out_savings(paths: list[CitedPath], people: list[str], graph: SiteGraph, count: int) -> list[int]:
    """The clicks that each person would have saved, by links that were chosen from the other folds' paths."""
    saved = dict.fromkeys(people, 0)
    for start in range(_FOLDS):
        fold = set(people[start::_FOLDS])
        learnt = _choose([path for path in paths if path.participant not in fold], graph, count)
        for path in paths:
            if path.participant in fold:
                saved[path.participant] += clicks_saved(path, learnt)
    return list(saved.values())
