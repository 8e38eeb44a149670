"""The ways that people took for one question on one site, and the wrong answers that they gave."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import TypeVar

import pandas as pd

from analysis.paths import Goal, Walk
from analysis.paths.measures import Move

Key = TypeVar("Key", bound=Hashable)
Attempt = TypeVar("Attempt")


@dataclass(frozen=True, eq=False)
class Paths:
    """What people did for one question on one site. Each count is of people."""

    people: int
    goal: Goal
    shortest: list[str]  # from the home page, or failing that from where most people began
    usual: list[str]  # the way from the home page that most people took without a wrong turn, or else `shortest`
    visits: Counter[str]
    moves: Counter[Move]
    verdicts: dict[Move, bool | None]  # whether each move was on course
    first_clicks: Counter[str]
    wrong_turns: Counter[Move]
    backed_out_of: Counter[str]
    queries: Counter[str]
    unjudged: int  # those with a click that the crawl cannot judge


def _by_people(attempts: Iterable[Attempt], keys: Callable[[Attempt], Iterable[Key]]) -> Counter[Key]:
    """Count the attempts that have each key. One person counts once, however often they did it."""
    return Counter(chain.from_iterable(dict.fromkeys(keys(attempt)) for attempt in attempts))


def _clean_ways(walks: Iterable[Walk], home: str) -> Iterator[tuple[str, ...]]:
    """The paths from the home page to an answer page that were taken by clicks alone, none of them a wrong turn."""
    for walk in walks:
        if not walk.arrived or home not in walk.own_path[:-1]:
            continue
        way = walk.own_path[walk.own_path.index(home) :]
        right_clicks = {step.move for step in walk.clicks} - {step.move for step in walk.wrong_turns}
        if right_clicks.issuperset(pairwise(way)):
            yield tuple(way)


def _pages(walk: Walk) -> list[str]:
    return [page for page in (walk.start, *(step.page for step in walk.steps)) if page]


def paths(attempts: pd.DataFrame, goal: Goal, home: str) -> Paths:
    """Return what the people in `attempts`, which share `goal`, did on a site whose home page is `home`."""
    walks: list[Walk] = list(attempts["walk"])
    starts = Counter(walk.start for walk in walks if walk.shortest)
    visits = _by_people(walks, _pages)
    usual_start = max(starts, key=starts.__getitem__, default="")
    shortest = goal.shortest_path(home, visits) or goal.shortest_path(usual_start, visits)
    ways = Counter(_clean_ways(walks, home))
    usual = max(ways, key=lambda way: (ways[way], -len(way)), default=shortest)
    return Paths(
        people=len(walks),
        goal=goal,
        shortest=shortest,
        usual=list(usual),
        visits=visits,
        moves=_by_people(walks, lambda walk: (step.move for step in walk.clicks)),
        verdicts={move: verdict for walk in walks for move, verdict in walk.verdicts.items()},
        first_clicks=_by_people(walks, lambda walk: filter(None, [walk.first_click(home)])),
        wrong_turns=_by_people(walks, lambda walk: (step.move for step in walk.wrong_turns)),
        backed_out_of=_by_people(walks, lambda walk: walk.backed_out_of),
        queries=_by_people(attempts["queries"], lambda queries: map(str.casefold, queries)),
        unjudged=sum(walk.wrong_turn_count is None for walk in walks),
    )


def answers_given(attempts: pd.DataFrame) -> Counter[str]:
    """Return the wrong answers in `attempts`, with how many gave each. For a page to find, they are addresses."""
    given = zip(attempts["outcome"], attempts["answer"], attempts["evidence_url"], strict=True)
    return Counter(answer or address for outcome, answer, address in given if outcome == "wrong")
