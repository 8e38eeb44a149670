"""Each question's results, and where its attempts went astray."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from itertools import dropwhile
from typing import TypeVar

import pandas as pd

from analysis.paths import Walk
from analysis.paths.attempts import Goal
from analysis.results.study import Results
from analysis.stats.shares import adjusted_wald

Key = TypeVar("Key", bound=Hashable)


def completion(attempts: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """`by` must include the question, so that a participant counts once in each row."""
    marked = attempts.assign(
        correct=attempts["outcome"] == "correct",
        skipped=attempts["outcome"] == "skipped",
        ease=attempts["ease"].astype(float),
    )
    table = marked.groupby(by, sort=False).agg(
        n=("correct", "size"),
        correct=("correct", "sum"),
        skipped=("skipped", "sum"),
        seconds=("seconds", "median"),
        walks=("lostness", "count"),
        lostness=("lostness", "mean"),
        directness=("directness", "mean"),
        ease=("ease", "mean"),
    )
    limits = [adjusted_wald(correct, n) for correct, n in zip(table["correct"], table["n"], strict=True)]
    shares = {
        "completion": table["correct"] / table["n"],
        "low": [low for low, _ in limits],
        "high": [high for _, high in limits],
    }
    return table.assign(**shares).reset_index()


def _by_people(walks: Iterable[Walk], keys: Callable[[Walk], Iterable[Key]]) -> Counter[Key]:
    """One person counts once, however often they did it."""
    return Counter(key for walk in walks for key in dict.fromkeys(keys(walk)))


@dataclass(frozen=True, eq=False)
class Paths:
    """One question on one site. Each count is of people."""

    people: int
    goal: Goal
    shortest: list[str]  # from the home page, or failing that from where most people began
    visits: Counter[str]
    moves: Counter[tuple[str, str]]
    first_clicks: Counter[str]
    wrong_turns: Counter[tuple[str, str]]
    backed_out_of: Counter[str]
    queries: Counter[str]


def paths(attempts: pd.DataFrame, goal: Goal, home: str) -> Paths:
    walks: list[Walk] = list(attempts["walk"])
    starts = Counter(walk.start for walk in walks if walk.shortest)
    visits = _by_people(walks, lambda walk: filter(None, [walk.start, *(step.page for step in walk.steps)]))
    usual_start = starts.most_common(1)[0][0] if starts else ""

    def first_click(walk: Walk) -> list[str]:
        """Going home from where the last question ended is no choice of a way."""
        return [step.page for step in dropwhile(lambda step: step.page == home, walk.clicks)][:1]

    return Paths(
        people=len(walks),
        goal=goal,
        shortest=goal.shortest_path(home, visits) or goal.shortest_path(usual_start, visits),
        visits=visits,
        moves=_by_people(walks, lambda walk: ((step.source, step.page) for step in walk.clicks)),
        first_clicks=_by_people(walks, first_click),
        wrong_turns=_by_people(walks, lambda walk: ((step.source, step.page) for step in walk.wrong_turns)),
        backed_out_of=_by_people(walks, lambda walk: walk.backed_out_of),
        queries=Counter(
            query for own in attempts["queries"] for query in dict.fromkeys(text.casefold() for text in own)
        ),
    )


def answers_given(attempts: pd.DataFrame) -> pd.DataFrame:
    """The wrong answers on each site, the commonest first. For a page to find, they are the addresses given."""
    wrong = attempts[attempts["outcome"] == "wrong"]
    given = wrong.assign(answer=wrong["answer"].where(wrong["answer"] != "", wrong["evidence_url"]))
    return given.value_counts(["site", "answer"]).rename("people").reset_index()


def trouble_spots(results: Results) -> pd.DataFrame:
    """The pages on which wrong turns set people back, each with its commonest one. Going home is starting afresh."""
    attempts, homes = results.attempts, {name: site.home for name, site in results.data.plan.sites.items()}
    rows = [
        (attempt.site, attempt.participant, attempt.question, step.source, step.page)
        for attempt in attempts.itertuples()
        for step in attempt.walk.setbacks
        if step.page != homes.get(attempt.site)
    ]
    turns = pd.DataFrame(rows, columns=["site", "participant", "question", "page", "to"]).drop_duplicates()
    commonest = turns.value_counts(["site", "page", "to"]).reset_index().drop_duplicates(["site", "page"])
    spots = turns.drop_duplicates(["participant", "question", "page"]).groupby(["site", "page"])
    table = spots.agg(people=("participant", "nunique"), attempts=("participant", "size")).reset_index()
    table = table.merge(commonest[["site", "page", "to"]]).assign(
        of=lambda rows: rows["site"].map(attempts.groupby("site")["participant"].nunique())
    )
    return table.sort_values(["people", "attempts"], ascending=False, kind="stable", ignore_index=True)
