"""One attempt at one question, measured against the link graph."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.graph.sitegraph import clicks_from

CLICKS = ("link", "route")
_HISTORY = ("back", "forward")


class Step(NamedTuple):
    source: str
    page: str
    how: str


@dataclass(frozen=True)
class Walk:
    """`steps` ends at the first answer page. Lostness and directness are None unless links and Back alone led there."""

    start: str
    steps: list[Step]
    arrived: bool
    shortest: int | None  # clicks from the start to the nearest answer page
    wrong_turns: list[Step]
    setbacks: list[Step]  # the wrong turns, less those sideways from which links alone led on to the answer
    lostness: float | None = None
    directness: float | None = None

    @property
    def clicks(self) -> list[Step]:
        return [step for step in self.steps if step.how in CLICKS]

    @property
    def backed_out_of(self) -> list[str]:
        return [step.source for step in self.steps if step.how == "back"]


def clicks_to(links: sparse.csr_array, answers: Sequence[int]) -> NDArray[np.int64]:
    """Each page's fewest clicks to the nearest answer page, or -1. One search serves every participant."""
    return clicks_from(links.T, answers)


def measure_walk(start: str, steps: Sequence[Step], distance: Callable[[str], int | None]) -> Walk:
    """Lostness (Smith 1996) is √((N/S - 1)² + (R/N - 1)²) and directness is R/S.

    N counts different pages, S page views, and R the pages on the shortest path, both ends included. `distance` gives a
    page's clicks to the nearest answer page: -1 if there is no path, and None if the crawl lacks the page.

    >>> clicks = {"home": 1, "news": 2, "answer": 0}
    >>> steps = [Step("home", "news", "link"), Step("news", "home", "back"), Step("home", "answer", "link")]
    >>> walk = measure_walk("home", steps, clicks.get)
    >>> round(walk.lostness, 4), walk.directness, [step.page for step in walk.wrong_turns]
    (0.4167, 0.5, ['news'])
    """
    taken: list[Step] = []
    arrived = distance(start) == 0
    for step in steps:
        if arrived:
            break
        if step.how == "search" or (step.how != "reload" and step.page != step.source):
            taken.append(step)
            arrived = distance(step.page) == 0
    wrong, setbacks = [], []
    last_detour = max((place for place, step in enumerate(taken) if step.how not in CLICKS), default=-1)
    for place, step in enumerate(taken):
        before, after = distance(step.source), distance(step.page)
        if step.how in CLICKS and before is not None and after is not None and before > 0 and not 0 <= after < before:
            wrong.append(step)
            if after != before or not arrived or place < last_detour:
                setbacks.append(step)
    shortest = distance(start)
    if shortest is None or shortest < 0:
        return Walk(start, taken, arrived, None, wrong, setbacks)
    views, different, needed = len(taken) + 1, len({start, *(step.page for step in taken)}), shortest + 1
    # With fewer pages than the shortest path, they took a link that the crawl lacks, such as one made by a script.
    if not arrived or different < needed or any(step.how not in CLICKS + _HISTORY for step in taken):
        return Walk(start, taken, arrived, shortest, wrong, setbacks)
    lostness = math.hypot(different / views - 1, needed / different - 1)
    return Walk(start, taken, arrived, shortest, wrong, setbacks, lostness, needed / views)
