"""Tests between two cells. In each, `diff` is a - b, and a is the later cell."""

import numpy as np
import pandas as pd
from scipy import special, stats
from statsmodels.stats.multitest import multipletests

from analysis.stats import studentized
from analysis.stats.cells import ALPHA


def _pairs(cells: pd.DataFrame) -> pd.DataFrame:
    earlier, later = np.triu_indices(len(cells), 1)
    a, b = (cells.iloc[side].reset_index(drop=True) for side in (later, earlier))
    pairs = pd.concat([a.add_suffix("_a"), b.add_suffix("_b")], axis=1).rename(columns={"cell_a": "a", "cell_b": "b"})
    differing = [
        [place for place, (one, other) in enumerate(zip(*keys, strict=True)) if one != other]
        for keys in zip(a["levels"], b["levels"], strict=True)
    ]
    factor = pd.Series([places[0] if len(places) == 1 else -1 for places in differing], dtype=int)
    return pairs.assign(diff=a["mean"] - b["mean"], factor=factor)


def _unpooled(pairs: pd.DataFrame) -> pd.DataFrame:
    """The pairs that have a standard error, with it and Welch's degrees of freedom."""
    one, other = pairs["sd_a"] ** 2 / pairs["n_a"], pairs["sd_b"] ** 2 / pairs["n_b"]
    share = one / (one + other)
    df = 1 / (share**2 / (pairs["n_a"] - 1) + (1 - share) ** 2 / (pairs["n_b"] - 1))
    return pairs.assign(se=np.sqrt(one + other), df=df)[one + other > 0].reset_index(drop=True)


def adjust(p: pd.Series, correction: str) -> pd.Series:
    return pd.Series(multipletests(p, method=correction)[1], p.index) if len(p) else p


def planned_pairs(cells: pd.DataFrame) -> int:
    return int((_pairs(cells)["factor"] >= 0).sum())


def welch(cells: pd.DataFrame, correction: str = "bonferroni") -> pd.DataFrame:
    """Welch's t for the cells that differ in exactly one factor, whose place is `factor`.

    `low` and `high` hold for one test at 95%; the adjusted limits hold for all the tests together, by Bonferroni.
    """
    pairs = _pairs(cells)
    pairs = _unpooled(pairs[pairs["factor"] >= 0])
    t = pairs["diff"] / pairs["se"]
    p = pd.Series(2 * stats.t.sf(t.abs(), pairs["df"]))
    alone, together = (stats.t.isf(ALPHA / 2 / m, pairs["df"]) * pairs["se"] for m in (1, max(len(pairs), 1)))
    df = pairs["n_a"] + pairs["n_b"] - 2
    pooled = np.sqrt(((pairs["n_a"] - 1) * pairs["sd_a"] ** 2 + (pairs["n_b"] - 1) * pairs["sd_b"] ** 2) / df)
    unbiasing = np.exp(special.gammaln(df / 2) - special.gammaln((df - 1) / 2)) / np.sqrt(df / 2)
    return pairs[["a", "b", "factor", "diff", "df"]].assign(
        low=pairs["diff"] - alone,
        high=pairs["diff"] + alone,
        low_adjusted=pairs["diff"] - together,
        high_adjusted=pairs["diff"] + together,
        t=t,
        p=p,
        p_adjusted=adjust(p, correction),
        hedges_g=unbiasing * pairs["diff"] / pooled,
    )


def _by_range(pairs: pd.DataFrame, groups: int) -> pd.DataFrame:
    if pairs.empty:
        return pd.DataFrame(columns=["a", "b", "diff", "df", "low", "high", "p_adjusted"])
    unit = pairs["se"] / np.sqrt(2)
    margin = studentized.critical(ALPHA, groups, pairs["df"]) * unit
    p = studentized.tail(pairs["diff"].abs() / unit, groups, pairs["df"])
    return pairs[["a", "b", "diff", "df"]].assign(low=pairs["diff"] - margin, high=pairs["diff"] + margin, p_adjusted=p)


def tukey(cells: pd.DataFrame) -> pd.DataFrame:
    """Tukey-Kramer over all pairs of the cells that hold anyone."""
    cells = cells[cells["n"] > 0]
    df, squares = int((cells["n"] - 1).sum()), ((cells["n"] - 1) * cells["sd"] ** 2).sum()
    pairs = _pairs(cells if squares > 0 else cells[:0])
    return _by_range(
        pairs.assign(df=df, se=np.sqrt(squares / max(df, 1) * (1 / pairs["n_a"] + 1 / pairs["n_b"]))), len(cells)
    )


def games_howell(cells: pd.DataFrame) -> pd.DataFrame:
    """Tukey's test without the assumption of equal variances."""
    cells = cells[cells["n"] > 1]
    return _by_range(_unpooled(_pairs(cells)), len(cells))


def no_worse_than(cells: pd.DataFrame, factor: int, baseline: str, margin: float, correction: str) -> pd.DataFrame:
    """One-sided Welch tests that a cell lies less than `margin` below the baseline's. Here b is the baseline's cell."""
    pairs = _pairs(cells)
    pairs = _unpooled(pairs[pairs["factor"] == factor])
    is_a, is_b = (
        pairs[side].map(lambda key: key[factor] == baseline).astype(bool) for side in ("levels_a", "levels_b")
    )
    turned = pairs[is_a].rename(columns={"a": "b", "b": "a"}).assign(diff=-pairs["diff"][is_a])
    pairs = pd.concat([pairs[is_b], turned], ignore_index=True)
    t = (pairs["diff"] + margin) / pairs["se"]
    p = pd.Series(stats.t.sf(t, pairs["df"]))
    low = pairs["diff"] - stats.t.isf(ALPHA, pairs["df"]) * pairs["se"]
    return pairs[["a", "b", "diff", "df"]].assign(low=low, t=t, p=p, p_adjusted=adjust(p, correction))
