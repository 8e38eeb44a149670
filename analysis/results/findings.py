"""The numbers on the report's first page."""

from collections import Counter, defaultdict
from typing import NamedTuple

import pandas as pd

from analysis.cell import Cell
from analysis.columns import TIMED
from analysis.plan import Plan
from analysis.results.contrasts import Contrast
from analysis.results.study import Results
from analysis.scorecard import Answer, Scorecard, scorecard


class Headline(NamedTuple):
    """The widest claim that the tests support: that one site or treatment did `worse` than each of the `better` ones.

    It holds `at` these levels of the other factor, and rests on these `contrasts`, the largest first.
    """

    is_between_sites: bool
    worse: str
    better: list[str]
    at: list[str]
    contrasts: list[Contrast]


class Tally(NamedTuple):
    """So many `right` answers, out `of` the questions asked."""

    right: int
    of: int


class Split(NamedTuple):
    """A follow-up's questions, by id: those that its changes were `made_for`, and those that were `held_out`."""

    made_for: list[str]
    held_out: list[str]


def headline(results: Results) -> Headline | None:
    """Return what was beaten by the most others, a site before a treatment, or None if no test found a difference."""
    passed = results.success.significant
    between_sites = [contrast for contrast in passed if contrast.is_between_sites]
    factor, other = ("site", "treatment") if between_sites else ("treatment", "site")
    losses = defaultdict(list)
    for contrast in sorted(between_sites or passed, key=lambda contrast: -abs(contrast.diff)):
        losses[contrast.worse].append(contrast)
    if not losses:
        return None
    betters = {cell: {getattr(contrast.better, factor) for contrast in own} for cell, own in losses.items()}

    def alike(cell: Cell) -> list[Cell]:
        return [
            each for each in losses if getattr(each, factor) == getattr(cell, factor) and betters[each] >= betters[cell]
        ]

    worst = max(losses, key=lambda cell: (len(betters[cell]), len(alike(cell))))
    levels = results.data.levels
    places = {getattr(cell, other) for cell in alike(worst)}
    return Headline(
        is_between_sites=bool(between_sites),
        worse=getattr(worst, factor),
        better=[level for level in levels[factor] if level in betters[worst]],
        at=[level for level in levels[other] if level in places],
        contrasts=[contrast for cell in alike(worst) for contrast in losses[cell]],
    )


def closed_attempts(results: Results) -> pd.DataFrame:
    """Return the attempts to find something that came to an end."""
    sorts = [question.id for question in results.data.plan.sorts]
    attempts = results.attempts
    return attempts[attempts["outcome"].isin(TIMED) & ~attempts["question"].isin(sorts)]


def study_scorecard(results: Results) -> Scorecard:
    """Return each question's score on each site."""
    plan = results.data.plan
    rows = closed_attempts(results)[["question", "site", "treatment", "outcome", "seconds"]].astype(object)
    answers = (
        Answer(question, Cell(site, treatment), outcome == "correct", None if pd.isna(seconds) else seconds)
        for question, site, treatment, outcome, seconds in rows.itertuples(index=False)
    )
    levels = results.data.levels
    cells = [Cell(site, treatment) for site in levels["site"] for treatment in levels["treatment"]]
    return scorecard(answers, [question.id for question in plan.questions], cells)


def tallies(results: Results, questions: list[str]) -> dict[Cell, Tally]:
    """Return the right answers to the questions with these ids in each cell that was asked any, in order."""
    attempts = closed_attempts(results)
    asked = attempts[attempts["question"].isin(questions)]
    by_cell = (asked["outcome"] == "correct").groupby([asked["site"], asked["treatment"]])
    found = {Cell(*levels): Tally(int(own.sum()), len(own)) for levels, own in by_cell}
    levels = results.data.levels
    cells = [Cell(site, treatment) for site in levels["site"] for treatment in levels["treatment"]]
    return {cell: found[cell] for cell in cells if cell in found}


def unreached(results: Results, questions: list[str]) -> Counter[Cell]:
    """Return how often, in each cell, an analysed participant never came to one of the questions with these ids."""
    trials = results.data.trials
    missed = trials[trials["outcome"] == "not_reached"]
    missed = missed[
        missed["question"].isin(questions) & missed["participant"].isin(results.data.analysed["participant"])
    ]
    return Counter(map(Cell, missed["site"], missed["treatment"]))


def learnt_from(plan: Plan) -> set[str]:
    """Return the ids of the questions from which any treatment's additions were learnt."""
    return {question for arm in plan.treatments.values() for question in arm.learnt_from}


def follow_up_split(plan: Plan) -> Split | None:
    """Return which questions a follow-up's changes were made for, or None if the study is no follow-up."""
    aimed_at = learnt_from(plan) | set(plan.made_for)
    asked = [question.id for question in plan.questions if not question.practice and not question.sort]
    made_for = [question for question in asked if question in aimed_at]
    if not made_for:
        return None
    return Split(made_for, [question for question in asked if question not in aimed_at])


def leaked_questions(plan: Plan) -> list[str]:
    """Return the ids of the questions that are scored although a treatment's additions were learnt from them."""
    return [question.id for question in plan.questions if question.scored and question.id in learnt_from(plan)]
