"""How a page through the gateway differs from the page itself. Pure.

Each side may have been loaded several times. Only what held on every load counts, since pages change by themselves.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from functools import reduce
from operator import and_, or_
from typing import NamedTuple

from analysis.words import counted
from crawler.web.scope import Scope
from crawler.web.urls import identity
from studysite.browsing.events import Fault
from studysite.preflight.browser.pictures import differing_share
from studysite.preflight.browser.sight import Load, Sight

# Shares of the page's words and of the window. A difference beyond them is grave.
_GRAVE_TEXT = 0.1
_GRAVE_PIXELS = 0.25
_NOTICEABLE_PIXELS = 0.01
_ESSENTIAL_KINDS = ("script", "stylesheet")
_LISTED = 3
_QUOTED = 80
_REFUSALS: dict[str, str] = {
    Fault.REFUSED_HOST: "the gateway may not reach that host, or not in that way",
    Fault.REFUSED_POST: "sending data there needs your permission",
}


class Difference(NamedTuple):
    """One way in which they differ, as a clause. A grave one would change what a study measures."""

    text: str
    is_grave: bool


@dataclass(frozen=True)
class Comparison:
    """The page at `url`, both ways. One that does not load directly at first is not tried `through` the gateway."""

    url: str
    direct: Sight
    through: Sight | None = None
    differences: list[Difference] = field(default_factory=list)


def listed(things: Collection[str]) -> str:
    """Return the first few of these things, and how many more there are.

    >>> listed(["a", "b", "c", "d", "e"])
    'a, b, c and 2 more'
    """
    shown = ", ".join(sorted(things)[:_LISTED])
    if len(things) <= _LISTED:
        return shown
    return f"{shown} and {len(things) - _LISTED:,} more"


def _only_in(these: list[Sight], those: list[Sight], parts: Callable[[Sight], Collection[str]]) -> Counter[str]:
    """Return the parts that all of `these` have, and none of `those`."""
    always = reduce(and_, [Counter(parts(sight)) for sight in these])
    ever = reduce(or_, [Counter(parts(sight)) for sight in those])
    return always - ever


def _words(sight: Sight) -> list[str]:
    return sight.text.split()


def _example(sight: Sight, words: Counter[str]) -> str:
    """Return the line that holds the most of these words."""
    line = max(sight.text.splitlines(), key=lambda line: len(words.keys() & line.split()))
    return " ".join(line.split())[:_QUOTED]


def _in_text(direct: list[Sight], through: list[Sight]) -> Iterator[Difference]:
    grave_from = _GRAVE_TEXT * len(_words(direct[0]))
    if lost := _only_in(direct, through, _words):
        text = f"it lacks {counted(lost.total(), 'word')}, as in “{_example(direct[0], lost)}”"
        yield Difference(text, lost.total() > grave_from)
    if added := _only_in(through, direct, _words):
        text = f"it has {counted(added.total(), 'word')} more, as in “{_example(through[0], added)}”"
        yield Difference(text, added.total() > grave_from)


def _in_links(direct: list[Sight], through: list[Sight], scope: Scope) -> Iterator[Difference]:
    if lost := _only_in(direct, through, lambda sight: sight.links):
        yield Difference(f"it lacks the links to {listed(lost)}", any(link in scope for link in lost))
    if added := _only_in(through, direct, lambda sight: sight.links):
        yield Difference(f"it has further links, to {listed(added)}", is_grave=False)


def _without_query(load: Load) -> str:
    """A query may hold the time, or a random number."""
    return load.url.partition("?")[0]


def _failed(sight: Sight) -> set[str]:
    return {_without_query(load) for load in sight.loads if load.failure}


def _in_requests(direct: list[Sight], through: list[Sight]) -> Iterator[Difference]:
    failed = _only_in(through, direct, _failed)
    by_failure: dict[str, list[Load]] = {}
    for load in through[0].loads:
        if load.failure and _without_query(load) in failed:
            by_failure.setdefault(load.failure, []).append(load)
    for failure, loads in by_failure.items():
        # A refusal is the researcher's to decide on. It is grave only by what it does to the page.
        is_grave = failure not in _REFUSALS and any(load.kind in _ESSENTIAL_KINDS for load in loads)
        urls = listed({_without_query(load) for load in loads})
        yield Difference(f"it cannot load {urls} ({_REFUSALS.get(failure, failure)})", is_grave)
    if errors := _only_in(through, direct, lambda sight: sight.errors):
        yield Difference(f"a script fails with “{min(errors)[:_QUOTED]}”", is_grave=False)


def _in_pixels(direct: list[Sight], through: list[Sight]) -> Iterator[Difference]:
    share = differing_share([sight.screenshot for sight in direct], [sight.screenshot for sight in through])
    if share >= _NOTICEABLE_PIXELS:
        yield Difference(f"{share:.0%} of the window looks different", share > _GRAVE_PIXELS)


def differences(direct: list[Sight], through: list[Sight], scope: Scope) -> list[Difference]:
    """Return how the loads `through` the gateway differ from the `direct` ones, none of which may have a problem."""
    shown = [sight for sight in through if not sight.problem]
    if not shown:
        return [Difference(through[0].problem, is_grave=True)]
    if direct[0].is_file:
        return []
    if elsewhere := _only_in(shown, direct, lambda sight: [identity(sight.url)]):
        return [Difference(f"it leads to {listed(elsewhere)}", is_grave=True)]
    return [
        *_in_text(direct, shown),
        *_in_links(direct, shown, scope),
        *_in_requests(direct, shown),
        *_in_pixels(direct, shown),
    ]


def compared(url: str, direct: list[Sight], through: list[Sight], scope: Scope) -> Comparison:
    """Return the comparison of a page that was loaded several times each way. The first direct load has no problem."""
    shown = [sight for sight in through if not sight.problem]
    if direct[-1].problem and not shown:
        # The site may have failed just then, so the gateway is neither blamed nor cleared.
        return Comparison(url, direct[-1], through[-1])
    loaded = [sight for sight in direct if not sight.problem]
    return Comparison(url, direct[0], (shown or through)[-1], differences(loaded, through, scope))
