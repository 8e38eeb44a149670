"""What each participant scored, as a whole or in each block."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from analysis.columns import ANSWERED, BLOCK, TIMED, TRIAL

GUESS_SECONDS = 5
USUAL_GUESSED_SHARE = 0.5
SHORTEST_SECONDS = 0.001  # the clock's step; nothing has no logarithm


def looked_up(rows: pd.DataFrame, values: pd.Series) -> pd.Series:
    """Return the entry of `values` for each of `rows`, by the columns that its index names. Others are missing."""
    key = list(values.index.names)
    found = rows[key].merge(values.rename("value").reset_index(), how="left", on=key)
    return found["value"].set_axis(rows.index)


def with_rates(rows: pd.DataFrame, trials: pd.DataFrame, skipped_time: str, key: Sequence[str]) -> pd.DataFrame:
    """Return `rows` with the `correct`, `minutes` and `success_rate` of the `trials` that share their `key`.

    If `skipped_time` is "exclude", only answered questions count towards the minutes. A row with no scored time
    has no rate.
    """
    scored = trials[trials["scored"]]
    timed = scored[scored["outcome"].isin(ANSWERED)] if skipped_time == "exclude" else scored
    right = scored[scored["outcome"] == "correct"]
    correct = looked_up(rows, right.groupby(list(key)).size()).astype(float).fillna(0)
    minutes = looked_up(rows, timed.groupby(list(key))["seconds"].sum() / 60).astype(float).fillna(0)
    rate = (correct / minutes).where(minutes > 0)
    return rows.assign(correct=correct.astype("Int64"), minutes=minutes, success_rate=rate)


def log_seconds(trials: pd.DataFrame) -> pd.Series:
    """Return the logarithm of each trial's time, where one that was not answered correctly counts as its limit."""
    seconds = trials["seconds"].where(trials["outcome"] == "correct", trials["time_limit"])
    return np.log(seconds.clip(lower=SHORTEST_SECONDS))


def with_outcomes(blocks: pd.DataFrame, trials: pd.DataFrame, skipped_time: str) -> pd.DataFrame:
    """Return `blocks` with their rates, their `completion` and their mean `log_seconds`.

    A question that was never reached counts as failed, but a block in which no scored question closed has neither
    of these two. Nor has a block `log_seconds` unless each of its scored questions has a limit.
    """
    scored = trials[trials["scored"]]
    marks = scored[BLOCK].assign(
        completion=scored["outcome"] == "correct",
        log_seconds=log_seconds(scored),
        is_closed=scored["outcome"].isin(TIMED),
        has_limit=scored["time_limit"].notna(),
    )
    means = marks.groupby(BLOCK).mean()
    means = means[means["is_closed"] > 0]
    return with_rates(blocks, trials, skipped_time, BLOCK).assign(
        completion=looked_up(blocks, means["completion"]).astype(float),
        log_seconds=looked_up(blocks, means["log_seconds"].where(means["has_limit"] == 1)).astype(float),
    )


def is_guess(trials: pd.DataFrame, views: pd.DataFrame) -> pd.Series:
    """Return, for each trial, whether it was answered within five seconds and with no new page view."""
    is_quick = trials["outcome"].isin(ANSWERED) & (trials["seconds"] <= GUESS_SECONDS)
    own = views.loc[views["participant"].isin(trials.loc[is_quick, "participant"]), [*TRIAL, "blocked", "how"]]
    # The page that the site window opens on is none of the participant's doing.
    browsed = own[(own["blocked"] == "") & ~own["how"].isin(["reload", "start"])]
    has_view = pd.MultiIndex.from_frame(trials[TRIAL]).isin(pd.MultiIndex.from_frame(browsed[TRIAL]))
    return is_quick & ~has_view


def guessed_shares(trials: pd.DataFrame, views: pd.DataFrame) -> pd.Series:
    """Return, by participant, the share of their scored questions on which they guessed."""
    scored = trials[trials["scored"]]
    return is_guess(scored, views).groupby(scored["participant"]).mean()
