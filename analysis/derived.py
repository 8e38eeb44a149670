"""The columns of the tidy tables that follow from the others: ids, cells, scores and exclusions."""

from collections.abc import Mapping

import pandas as pd

from analysis.columns import ANALYSED, BLOCK, FACTORS, TABLES, TRIAL, UNFINISHED, typed_frame
from analysis.instruments import INSTRUMENTS, checked_replies
from analysis.plan import ExclusionPlan, Plan
from analysis.scores import guessed_shares, looked_up, with_outcomes, with_rates

_COUNTS = ["correct", "minutes"]
_OUTCOMES = ["success_rate", "completion", "log_seconds"]


def derive(plan: Plan, tables: Mapping[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    """Return the tidy `tables` with every derived column computed afresh. Rows keep their order and their index."""
    trials = _placed_trials(plan, tables["trials"], tables["blocks"])
    views = tables["views"]
    views = views.assign(trial=looked_up(views, trials.set_index(TRIAL)["trial"]).fillna(""))
    people = _with_shared_levels(tables["participants"], tables["blocks"])
    people = _with_exclusions(plan, people, trials, views, tables["questionnaire"])
    people = with_rates(people, trials, plan.skipped_time, ["participant"])
    blocks = with_outcomes(tables["blocks"], trials, plan.skipped_time)
    replies = tables["questionnaire"]
    for name, score in INSTRUMENTS.items():
        at_end = score(replies[replies["block"].isna()], ["participant"])
        after_block = score(replies, BLOCK)
        people[name] = _person_scores(people, blocks, at_end, after_block)
        blocks[name] = _block_scores(blocks, at_end, after_block)
    scored = {
        "participants": _masked(people, people, is_analysed(people), ["success_rate"]),
        "blocks": _masked(blocks, people, is_analysed_block(blocks, people), _OUTCOMES),
    }
    typed = {name: typed_frame(TABLES[name], rows) for name, rows in scored.items()}
    return {**tables, **typed, "trials": trials, "views": views.astype({"trial": str})}


def is_analysed(people: pd.DataFrame) -> pd.Series:
    """Return, for each of `people`, whether they finished or ran out of time, and no declared rule excludes them."""
    return people["status"].isin(ANALYSED) & (people["excluded_by"] == "")


def is_analysed_block(blocks: pd.DataFrame, people: pd.DataFrame) -> pd.Series:
    """Return, for each of `blocks`, whether it came to an end and belongs to one of `people` who is analysed."""
    analysed = people.loc[is_analysed(people), "participant"]
    return blocks["participant"].isin(analysed) & ~blocks["status"].isin(UNFINISHED)


def _placed_trials(plan: Plan, trials: pd.DataFrame, blocks: pd.DataFrame) -> pd.DataFrame:
    """Return `trials` with their ids, their cells and their own time limits."""
    by_block = blocks.set_index(BLOCK)
    cells = {factor: looked_up(trials, by_block[factor]).fillna("").astype(str) for factor in FACTORS}
    limits = {question.id: question.time_limit for question in plan.questions}
    return trials.assign(
        trial=trials["participant"] + "-" + trials["position"].astype(str),
        time_limit=trials["question"].map(limits).astype(float),
        **cells,
    )


def _with_shared_levels(people: pd.DataFrame, blocks: pd.DataFrame) -> pd.DataFrame:
    """Return `people` with the site and the treatment that all their blocks share. One that varies is empty."""
    own = blocks.groupby("participant")
    levels = {factor: own[factor].first().where(own[factor].nunique() == 1) for factor in FACTORS}
    return people.assign(**{factor: looked_up(people, shared) for factor, shared in levels.items()})


def _with_exclusions(
    plan: Plan, people: pd.DataFrame, trials: pd.DataFrame, views: pd.DataFrame, questionnaire: pd.DataFrame
) -> pd.DataFrame:
    """Return `people` with the figures that the rules for exclusion read, and the rules that each one meets."""
    checks = checked_replies(plan.items, questionnaire)
    people = people.assign(
        failed_checks=looked_up(people, checks.groupby("participant")["failed"].sum()).astype(float),
        guessed_share=looked_up(people, guessed_shares(trials, views)).astype(float),
    )
    met = [_rules_met(plan.exclude, person) for person in people.to_dict("records")]
    return people.assign(excluded_by=met)


def _rules_met(exclude: ExclusionPlan, person: Mapping) -> str:
    if person["status"] not in ANALYSED:
        return ""
    return " ".join(rule for rule, threshold in exclude.rules.items() if person[rule] >= threshold)


def _is_only_block(blocks: pd.DataFrame) -> pd.Series:
    return ~blocks.duplicated("participant", keep=False)


def _block_scores(blocks: pd.DataFrame, at_end: pd.Series, after_block: pd.Series) -> pd.Series:
    """Return each block's score. What was asked at the end is about a block only if that was the only one."""
    of_only_block = looked_up(blocks, at_end).astype(float).where(_is_only_block(blocks))
    return looked_up(blocks, after_block).astype(float).fillna(of_only_block)


def _person_scores(people: pd.DataFrame, blocks: pd.DataFrame, at_end: pd.Series, after_block: pd.Series) -> pd.Series:
    """Return each participant's score from the end, or else from after their only block."""
    only = blocks[_is_only_block(blocks)]
    of_only_block = looked_up(only, after_block).astype(float).set_axis(only["participant"])
    return looked_up(people, at_end).astype(float).fillna(people["participant"].map(of_only_block).astype(float))


def _masked(rows: pd.DataFrame, people: pd.DataFrame, analysed: pd.Series, outcomes: list[str]) -> pd.DataFrame:
    """Return `rows` with `outcomes` only where they are `analysed`, and no counts for anyone who withdrew."""
    withdrew = rows["participant"].isin(people.loc[people["status"] == "withdrawn", "participant"])
    hidden = {name: rows[name].where(analysed) for name in outcomes}
    return rows.assign(**hidden, **{name: rows[name].mask(withdrew) for name in _COUNTS})
