"""Tests between each two of the cells that `summarise` gives. In each, `diff` is a - b, and a is the later cell."""

from collections.abc import Collection
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import special

from analysis.stats import paired, studentized
from analysis.stats.distributions import ALPHA, t_above, t_limit, t_p
from crawler.errors import UserError

WELCH = "Welch"
PAIRED = "paired"
TEST_COLUMNS = [
    "a",
    "b",
    "factor",
    "diff",
    "df",
    "low",
    "high",
    "low_adjusted",
    "high_adjusted",
    "t",
    "p",
    "p_adjusted",
    "hedges_g",
]
_ESTIMATES = ["a", "b", "levels_a", "levels_b", "factor", "test", *paired.COLUMNS, "df_sd", "sd"]
_SEVERAL_FACTORS = -1
RANGE_COLUMNS = ["a", "b", "diff", "df", "low", "high", "p_adjusted"]


def _differing_factor(one: tuple[str, ...], other: tuple[str, ...]) -> int:
    """Return the place of the only factor in which two cells' levels differ, if there is only one."""
    places = [place for place in range(len(one)) if one[place] != other[place]]
    return places[0] if len(places) == 1 else _SEVERAL_FACTORS


def _pairs(cells: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each two of `cells`, with the columns of both, their `diff` and the `factor` that differs."""
    earlier, later = np.triu_indices(len(cells), 1)
    a = {name: column.array[later] for name, column in cells.items()}
    b = {name: column.array[earlier] for name, column in cells.items()}
    labels = {"a": a.pop("cell"), "b": b.pop("cell")}
    both = {f"{name}_a": values for name, values in a.items()} | {f"{name}_b": values for name, values in b.items()}
    factor = np.array(list(map(_differing_factor, a["levels"], b["levels"])), int)
    return pd.DataFrame(labels | both | {"diff": a["mean"] - b["mean"], "factor": factor})


def _unpooled(pairs: pd.DataFrame) -> pd.DataFrame:
    """The pairs that have a standard error, with it and Welch's degrees of freedom."""
    one = pairs["sd_a"] ** 2 / pairs["n_a"]
    other = pairs["sd_b"] ** 2 / pairs["n_b"]
    share = one / (one + other)
    df = 1 / (share**2 / (pairs["n_a"] - 1) + (1 - share) ** 2 / (pairs["n_b"] - 1))
    return pairs.assign(se=np.sqrt(one + other), df=df)[one + other > 0]


def adjust(p: pd.Series, correction: str) -> pd.Series:
    """Return the p-values of a family of tests after the `correction`, which is bonferroni or holm."""
    # statsmodels' `multipletests` gives the same, but `navlab compare` would wait for its import.
    if correction == "bonferroni":
        return (p * len(p)).clip(upper=1)
    if correction != "holm":
        raise UserError(f"The correction must be bonferroni or holm, and not {correction}.")
    order = np.argsort(p.to_numpy(float), kind="stable")
    adjusted = np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p.to_numpy(float)[order] * np.arange(len(p), 0, -1))
    return pd.Series(adjusted, p.index).clip(upper=1)


def planned_pairs(cells: pd.DataFrame) -> int:
    """Return the number of pairs of `cells` that differ in exactly one factor."""
    return sum(_differing_factor(one, other) != _SEVERAL_FACTORS for one, other in combinations(cells["levels"], 2))


def contrasts(
    cells: pd.DataFrame,
    correction: str = "bonferroni",
    scores: paired.PairedScores | None = None,
    within: Collection[int] = (),
) -> pd.DataFrame:
    """Return a t-test for the cells that differ in exactly one factor, whose place is `factor`.

    The `test` is paired, on the `scores`, if that place is one of those `within` people, and otherwise Welch's. One
    correction covers them all. `low` and `high` hold for one test at 95%; the adjusted limits hold for all the tests
    together, by Bonferroni.
    """
    pairs = _pairs(cells)
    pairs = pairs[pairs["factor"] != _SEVERAL_FACTORS].reset_index(drop=True)
    is_paired = pairs["factor"].isin(list(within))
    tests = _between(pairs[~is_paired])
    if scores:
        tests = pd.concat([tests, _within(pairs[is_paired], scores)]).sort_index()
    tests = tests.astype({"n": int, "left_out": int}).reset_index(drop=True)
    t = tests["diff"] / tests["se"]
    p = t_p(t, tests["df"])
    alone = t_limit(tests["df"]) * tests["se"]
    together = t_limit(tests["df"], ALPHA / max(len(tests), 1)) * tests["se"]
    return tests.drop(columns=["sd", "df_sd"]).assign(
        low=tests["diff"] - alone,
        high=tests["diff"] + alone,
        low_adjusted=tests["diff"] - together,
        high_adjusted=tests["diff"] + together,
        t=t,
        p=p,
        p_adjusted=adjust(p, correction),
        hedges_g=_unbiasing(tests["df_sd"]) * tests["diff"] / tests["sd"],
    )


def welch(cells: pd.DataFrame, correction: str = "bonferroni") -> pd.DataFrame:
    """Return the `contrasts` of cells that hold different people."""
    return contrasts(cells, correction)[TEST_COLUMNS]


def _between(pairs: pd.DataFrame) -> pd.DataFrame:
    """Return the estimates for Welch's tests. `sd` is pooled, with `df_sd` degrees of freedom."""
    pairs = _unpooled(pairs)
    people = pairs["n_a"] + pairs["n_b"]
    squares = (pairs["n_a"] - 1) * pairs["sd_a"] ** 2 + (pairs["n_b"] - 1) * pairs["sd_b"] ** 2
    pairs = pairs.assign(test=WELCH, n=people, left_out=0, df_sd=people - 2, sd=np.sqrt(squares / (people - 2)))
    return pairs[_ESTIMATES]


def _within(pairs: pd.DataFrame, scores: paired.PairedScores) -> pd.DataFrame:
    """Return the estimates for the paired tests. `sd` is of the scores, so that g compares with one between people."""
    rows = map(scores.difference, pairs["levels_a"], pairs["levels_b"])
    found = pd.DataFrame(list(rows), pairs.index, paired.COLUMNS, dtype=float).dropna()
    sd = np.sqrt((found["sd_a"] ** 2 + found["sd_b"] ** 2) / 2)
    return pairs.loc[found.index].assign(**found, test=PAIRED, df_sd=found["n"] - 1, sd=sd)[_ESTIMATES]


def _unbiasing(df: pd.Series) -> pd.Series:
    """Return the factor that rids a standardised difference of the bias of small samples (Hedges 1981)."""
    return np.exp(special.gammaln(df / 2) - special.gammaln((df - 1) / 2)) / np.sqrt(df / 2)


def _by_range(pairs: pd.DataFrame, groups: int) -> pd.DataFrame:
    """Return the intervals and p-values of `pairs` from the studentized range of so many `groups`."""
    if pairs.empty:
        return pd.DataFrame(columns=RANGE_COLUMNS)
    unit = pairs["se"] / np.sqrt(2)
    margin = studentized.critical(ALPHA, groups, pairs["df"]) * unit
    p = studentized.tail(pairs["diff"].abs() / unit, groups, pairs["df"])
    return pairs[["a", "b", "diff", "df"]].assign(low=pairs["diff"] - margin, high=pairs["diff"] + margin, p_adjusted=p)


def tukey(cells: pd.DataFrame) -> pd.DataFrame:
    """Return the Tukey-Kramer test for all pairs of the cells that hold anyone. With no spread, there is none."""
    cells = cells[cells["n"] > 0]
    df = int((cells["n"] - 1).sum())
    squares = ((cells["n"] - 1) * cells["sd"] ** 2).sum()
    if squares == 0:
        return pd.DataFrame(columns=RANGE_COLUMNS)
    pairs = _pairs(cells)
    se = np.sqrt(squares / df * (1 / pairs["n_a"] + 1 / pairs["n_b"]))
    return _by_range(pairs.assign(df=df, se=se), len(cells))


def games_howell(cells: pd.DataFrame) -> pd.DataFrame:
    """Return the Games-Howell test for all pairs of cells: Tukey's, without the assumption of equal variances."""
    cells = cells[cells["n"] > 1]
    return _by_range(_unpooled(_pairs(cells)).reset_index(drop=True), len(cells))


def no_worse_than(
    tests: pd.DataFrame, factor: int, baseline: str, margin: float, correction: str, higher_is_better: bool = True
) -> pd.DataFrame:
    """Return one-sided tests that a cell is less than `margin` worse than the baseline's, which is b.

    `tests` are the `contrasts`, and `baseline` is a level of the factor whose place is `factor`. The one-sided 95%
    limit is `low`, or `high` if less is better.
    """
    pairs = tests[tests["factor"] == factor]
    is_a = pairs["levels_a"].map(lambda levels: levels[factor] == baseline).astype(bool)
    is_b = pairs["levels_b"].map(lambda levels: levels[factor] == baseline).astype(bool)
    turned = pairs[is_a].rename(columns={"a": "b", "b": "a"}).assign(diff=-pairs["diff"][is_a])
    pairs = pd.concat([pairs[is_b], turned], ignore_index=True)
    reach = t_limit(pairs["df"], 2 * ALPHA) * pairs["se"]
    if higher_is_better:
        gain = pairs["diff"]
        limit = {"low": pairs["diff"] - reach}
    else:
        gain = -pairs["diff"]
        limit = {"high": pairs["diff"] + reach}
    t = (gain + margin) / pairs["se"]
    p = t_above(t, pairs["df"])
    return pairs[["a", "b", "diff", "df"]].assign(**limit, t=t, p=p, p_adjusted=adjust(p, correction))
