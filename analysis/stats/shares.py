"""Proportions and correlations."""

import math
from collections.abc import Sequence
from itertools import combinations

import pandas as pd
from scipy import stats

from analysis.stats.cells import ALPHA

_Z = float(stats.norm.isf(ALPHA / 2))


def adjusted_wald(successes: int, attempts: int) -> tuple[float, float]:
    """The 95% interval of Agresti and Coull (1998).

    >>> [round(limit, 4) for limit in adjusted_wald(4, 5)]
    [0.3596, 0.9797]
    """
    share = (successes + _Z**2 / 2) / (attempts + _Z**2)
    margin = _Z * math.sqrt(share * (1 - share) / (attempts + _Z**2))
    return max(share - margin, 0), min(share + margin, 1)


def fisher_pairs(table: pd.DataFrame, outcome: str, factor: str) -> pd.DataFrame:
    """Fisher's exact test of a yes-or-no outcome between each two levels. There is none where all answers agree."""
    counts = {level: (int(part.sum()), len(part)) for level, part in table.groupby(factor, sort=False)[outcome]}
    rows = [
        (a, b, yes_a / n_a - yes_b / n_b, stats.fisher_exact([[yes_a, n_a - yes_a], [yes_b, n_b - yes_b]]).pvalue)
        for (b, (yes_b, n_b)), (a, (yes_a, n_a)) in combinations(counts.items(), 2)
        if 0 < yes_a + yes_b < n_a + n_b
    ]
    return pd.DataFrame(rows, columns=["a", "b", "diff", "p"])


def correlation(one: Sequence[float], other: Sequence[float]) -> dict[str, float] | None:
    """Pearson's r with its n and interval, or None for under four pairs or a constant."""
    both = pd.DataFrame({"one": list(one), "other": list(other)}, dtype=float).dropna()
    if len(both) < 4 or (both.std() <= 1e-12 * both.mean().abs()).any():
        return None
    result = stats.pearsonr(both["one"], both["other"])
    low, high = result.confidence_interval(1 - ALPHA)
    return {
        "n": len(both),
        "r": float(result.statistic),
        "low": float(low),
        "high": float(high),
        "p": float(result.pvalue),
    }
