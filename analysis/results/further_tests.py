"""The tests of the outcome that add detail. The findings do not rest on them."""

import math
from typing import NamedTuple

import pandas as pd

from analysis.cell import Cell
from analysis.columns import FACTORS
from analysis.outcomes import TIME
from analysis.plan import Plan
from analysis.results.study import Results
from analysis.results.success import repeats_of
from analysis.stats import pairs
from analysis.stats.anova import anova, anova_within
from analysis.stats.mixed_anova import complete_rows


class Ancova(NamedTuple):
    """An analysis of covariance, and the number of participants who answered its covariate."""

    terms: pd.DataFrame
    people: int


def _between_factors(results: Results) -> list[str]:
    """The factors that have several levels in the data, and vary between participants."""
    scored = results.success.scored
    return [factor for factor in FACTORS if factor not in results.data.within and scored[factor].nunique() > 1]


def _people(results: Results) -> pd.DataFrame:
    """A row for each participant who has all their blocks, with the mean of those as their `score`."""
    success = results.success
    blocks = complete_rows(success.scored, repeats_of(results.data))
    means = blocks.groupby("participant")[success.outcome.column].transform("mean")
    return blocks.assign(score=means).drop_duplicates("participant")


def site_within_treatment(results: Results) -> pd.DataFrame:
    """Return a one-way ANOVA of the site for each treatment. The site must vary between participants."""
    return anova_within(results.success.scored, results.success.outcome.column, "site", "treatment")


def session_effect(results: Results) -> pd.DataFrame:
    """Return the ANOVA's row for the lab session, with the cells allowed for. It is empty if that cannot be tested."""
    terms = anova(_people(results), "score", _between_factors(results), blocks=["session"])
    return terms[terms["term"] == "session"]


def ancova(results: Results) -> Ancova | None:
    """Return the ANOVA of the factors between people, adjusted for the design's covariate, or None if it names none."""
    item = results.data.plan.covariate
    if not item:
        return None
    people = _people(results)
    questionnaire = results.data.questionnaire
    is_reply = (questionnaire["item"] == item) & questionnaire["block"].isna()
    replies = questionnaire[is_reply].set_index("participant")["value"]
    values = people["participant"].map(pd.to_numeric(replies, errors="coerce")).astype(float)
    covariate = f"{item} (covariate)"
    answered = people[["score", *FACTORS]].assign(**{covariate: values}).dropna()
    return Ancova(anova(answered, "score", _between_factors(results), covariates=[covariate]), len(answered))


def margin_in_scores(plan: Plan) -> float:
    """Return the design's margin on the scale of the scores. For time, it is given as a proportion of the time."""
    margin = plan.margin or 0
    return math.log1p(margin) if plan.outcome == TIME.name else margin


def no_worse_than(results: Results) -> pd.DataFrame | None:
    """Return the one-sided tests against the design's baseline, or None if the design asks for none."""
    plan = results.data.plan
    if not (plan.baseline and plan.margin):
        return None
    factor = FACTORS.index("site" if plan.baseline in plan.sites else "treatment")
    tests = results.success.comparison.contrasts
    higher_is_better = results.success.outcome.higher_is_better
    return pairs.no_worse_than(tests, factor, plan.baseline, margin_in_scores(plan), plan.correction, higher_is_better)


def identical_arms(results: Results) -> pd.DataFrame:
    """Return the planned tests between cells that do not differ in design."""
    success = results.success
    is_identical = [_are_identical(results.data.plan, contrast.a, contrast.b) for contrast in success.contrasts]
    return success.comparison.contrasts.loc[is_identical]


def _are_identical(plan: Plan, one: Cell, other: Cell) -> bool:
    # A pilot may have met a site or a treatment that the design no longer has.
    if not all(cell.site in plan.sites and cell.treatment in plan.treatments for cell in (one, other)):
        return False
    arm = plan.treatments[one.treatment]
    # The words of added links may be all that sets two arms apart, and an older export lacks them.
    if arm.adds or arm.rules != plan.treatments[other.treatment].rules:
        return False
    if one.site == other.site:
        return True
    alters_sites = arm.renames or arm.hides  # each in its own way
    return not alters_sites and _as_shown(plan, one.site) == _as_shown(plan, other.site)


def _as_shown(plan: Plan, name: str) -> dict[str, object]:
    """Return all that participants could notice of a site, and of the questions on it."""
    site = plan.sites[name]
    return site.model_dump(include={"home", "hosts", "tree", "has_search", "is_frozen"}) | {
        "frozen_at": site.crawled_at if site.is_frozen else None,
        "texts": [question.texts.get(name) for question in plan.questions],
        "pages": [question.pages.get(name) for question in plan.questions],
        "choices": [question.choices.get(name) for question in plan.questions],
        "starts": [question.starts.get(name) for question in plan.questions],
    }
