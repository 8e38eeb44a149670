"""One attempt at one question, measured against the link graph."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from analysis.paths.goal import NO_PATH, Goal

CLICKS = ("link", "route")
_BROWSING = (*CLICKS, "back", "forward")


class Move(NamedTuple):
    """The page that was left, and the page that was shown next."""

    source: str
    page: str


class PressedLink(NamedTuple):
    """What a link said, and where it stood on its page if that is known."""

    text: str
    region: str = ""
    y: int | None = None


@dataclass(slots=True)
class Step:
    """A page view, with the page before it and how it was reached, such as by a link or by Back."""

    source: str
    page: str
    how: str
    link: PressedLink | None = None
    search: str = ""  # site or web, for a search
    query: str = ""
    move: Move = field(init=False)  # the two pages, whatever led from one to the other

    def __post_init__(self) -> None:
        self.move = Move(self.source, self.page)


@dataclass(frozen=True)
class Walk:
    """One attempt's way to an answer page. `steps` ends at the first one.

    A measure is None where it is undefined, or where the crawl cannot give it.
    """

    start: str
    steps: list[Step]
    arrived: bool
    verdicts: dict[Move, bool | None] = field(default_factory=dict)  # whether each click was on course
    is_judged: bool = False  # whether the crawl could judge every click on the site's own pages
    shortest: int | None = None  # clicks from the start to the nearest answer page
    lostness: float | None = None
    lostness_shortest: float | None = None
    directness: float | None = None

    @cached_property
    def clicks(self) -> list[Step]:
        """The steps that followed a link."""
        return [step for step in self.steps if step.how in CLICKS]

    @cached_property
    def wrong_turns(self) -> list[Step]:
        """The clicks that are known to be off course."""
        return [step for step in self.clicks if self.verdicts.get(step.move) is False]

    @property
    def wrong_turn_count(self) -> int | None:
        """The number of wrong turns, or None if some click could not be judged."""
        return len(self.wrong_turns) if self.is_judged else None

    @property
    def backed_out_of(self) -> list[str]:
        """The pages that were left by Back."""
        return [step.source for step in self.steps if step.how == "back"]

    @cached_property
    def own_path(self) -> list[str]:
        """The pages from the start to the last one, less the loops. Each tab's steps follow on from their source."""
        path = [self.start]
        paths_to = {self.start: path}
        for step in self.steps:
            path = paths_to.get(step.source, path)
            if step.page in path:  # It closes a loop.
                path = path[: path.index(step.page)]
            path = [*path, step.page]
            paths_to[step.page] = path
        return path

    def first_click(self, home: str) -> str:
        """Return the page that the first click led to, or "" if there was none.

        Going `home` from where the last question ended is no choice of a way, and is passed over.
        """
        return next((step.page for step in self.clicks if step.page != home), "")


def measure_walk(start: str, steps: Sequence[Step], goal: Goal) -> Walk:
    """Follow `steps` from the page `start` to the first answer page, and measure them.

    Lostness (Smith 1996) is √((N/S - 1)² + (R/N - 1)²) and directness is R/S, with N different pages and S page views.
    R counts the pages on the shortest path, both ends included. But where the walk's own path, less its loops, has no
    wrong turn, R counts the pages on that path. `lostness_shortest` always takes the shortest path.

    >>> from analysis.graph import SiteGraph
    >>> from analysis.paths import SiteMap
    >>> site = SiteMap(SiteGraph.from_links(["home", "news", "answer"], [0, 0, 1], [1, 2, 0]))
    >>> steps = [Step("home", "news", "link"), Step("news", "home", "back"), Step("home", "answer", "link")]
    >>> walk = measure_walk("home", steps, Goal(["answer"], site))
    >>> round(walk.lostness, 4), walk.directness, [step.page for step in walk.wrong_turns]
    (0.4167, 0.5, ['news'])
    """
    taken = _up_to_answer(start, steps, goal)
    last_page = taken[-1].page if taken else start
    arrived = last_page in goal.answers
    if goal.lack or (arrived and goal.distance(last_page) is None):
        return Walk(start, taken, arrived)
    verdicts = {step.move: goal.is_on_course(step.source, step.page) for step in taken if step.how in CLICKS}
    distance = goal.distance(start)
    shortest = None if distance == NO_PATH else distance
    walk = Walk(start, taken, arrived, verdicts, _is_judged(verdicts, taken, goal), shortest)
    if shortest is not None and arrived and all(step.how in _BROWSING for step in taken):
        return _with_lostness(walk, shortest + 1)
    return walk


def _up_to_answer(start: str, steps: Sequence[Step], goal: Goal) -> list[Step]:
    """The steps that count as views, up to the first answer page."""
    taken: list[Step] = []
    if start in goal.answers:
        return taken
    for step in steps:
        is_new_page = step.how != "reload" and step.page != step.source
        if step.how == "search" or is_new_page:
            taken.append(step)
            if step.page in goal.answers:
                break
    return taken


def _is_judged(verdicts: dict[Move, bool | None], steps: Sequence[Step], goal: Goal) -> bool:
    """A click on a search result, or on another site, is no choice among the site's links, and needs no verdict."""
    results = {step.page for step in steps if step.how == "search" and goal.distance(step.page) is None}
    unjudged = {move.source for move, verdict in verdicts.items() if verdict is None}
    return all(source in results or goal.is_outside(source) for source in unjudged)


def _with_lostness(walk: Walk, fewest_pages: int) -> Walk:
    own_path = walk.own_path
    if len(own_path) < fewest_pages:
        # They took a link that the crawl lacks, such as one made by a script.
        return walk
    views = len(walk.steps) + 1
    different = len({walk.start, *(step.page for step in walk.steps)})

    def lostness(needed: int) -> float:
        return math.hypot(different / views - 1, needed / different - 1)

    walk = replace(walk, lostness_shortest=lostness(fewest_pages))
    # Back is no click, and so no wrong turn.
    verdicts = {walk.verdicts.get(Move(source, page), True) for source, page in pairwise(own_path)}
    if False in verdicts or len(own_path) == fewest_pages:
        needed = fewest_pages
    elif None in verdicts:
        return walk
    else:
        needed = len(own_path)
    return replace(walk, lostness=lostness(needed), directness=needed / views)
