"""Tails and limits of the usual distributions, from `scipy.special`: `scipy.stats` is slow to import."""

from typing import Any

import numpy as np
from scipy import special

ALPHA = 0.05
Z = float(-special.ndtri(ALPHA / 2))
_NEGLIGIBLE = 1e-18


def t_above(t: Any, df: Any) -> Any:
    """Return the chance that Student's t with `df` degrees of freedom exceeds `t`."""
    return special.stdtr(df, -t)


def t_p(t: Any, df: Any) -> Any:
    """Return the two-sided p-value of `t`."""
    return 2 * t_above(np.abs(t), df)


def t_limit(df: Any, alpha: float = ALPHA) -> Any:
    """Return the size of t that is exceeded, on one side or the other, with the chance `alpha`."""
    return -special.stdtrit(df, alpha / 2)


def _log_choices(count: Any, chosen: Any) -> Any:
    return -np.log1p(count) - special.betaln(chosen + 1, count - chosen + 1)


def _hypergeometric(hits: Any, total: int, marked: Any, drawn: Any) -> Any:
    """Return the chance of exactly so many `hits` among those `drawn` from a `total` of which some are `marked`."""
    ways = _log_choices(marked, hits) + _log_choices(total - marked, drawn - hits)
    return np.exp(ways - _log_choices(total, drawn))


def hypergeometric_tail(hits: np.ndarray, total: int, marked: np.ndarray, drawn: np.ndarray) -> np.ndarray:
    """Return the chance of at least so many `hits`, for each place in the arrays. Each count must be a possible one."""
    chances = np.zeros(len(hits))
    unfinished = np.arange(len(hits))
    while len(unfinished):
        terms = _hypergeometric(hits, total, marked, drawn)
        chances[unfinished] += terms
        # Beyond the mean the terms only fall, and soon add nothing.
        is_spent = (hits > marked * drawn / total) & (terms <= _NEGLIGIBLE * chances[unfinished])
        goes_on = ~is_spent & (hits < np.minimum(marked, drawn))
        unfinished = unfinished[goes_on]
        hits = hits[goes_on] + 1
        marked = marked[goes_on]
        drawn = drawn[goes_on]
    return chances.clip(max=1)


def f_p(ratio: float, df: float, df_residual: float) -> float:
    """Return the p-value of an F `ratio`."""
    return float(special.fdtrc(df, df_residual, ratio))
