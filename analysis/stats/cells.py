"""The size, mean and spread of each cell."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from analysis.stats.distributions import t_limit

__all__ = ["Estimate", "Levels", "mean_interval", "summarise"]

Levels = dict[str, Sequence[str]]


class Estimate(NamedTuple):
    """A mean, and the limits of its 95% interval."""

    mean: float
    low: float
    high: float


def mean_interval(values: ArrayLike) -> Estimate:
    """Return the mean of two or more values, with its 95% t interval."""
    given = np.asarray(values, float)
    margin = t_limit(len(given) - 1) * given.std(ddof=1) / np.sqrt(len(given))
    mean = float(given.mean())
    return Estimate(mean, float(mean - margin), float(mean + margin))


def summarise(table: pd.DataFrame, outcome: str, levels: Levels) -> pd.DataFrame:
    """Return the size, mean, spread and interval of `outcome` in each cell, empty ones too.

    `levels` lists each factor's levels, and the first factor varies fastest, as in R. The column `levels` has a
    cell's own, and `cell` is their label for show.
    """
    keys = [key[::-1] for key in product(*reversed(levels.values()))]
    found = {key: group.to_numpy(float) for key, group in table.groupby(list(levels), observed=True)[outcome]}
    rows = []
    for key in keys:
        values = found.get(key, np.empty(0))
        mean = values.mean() if len(values) else np.nan
        sd = values.std(ddof=1) if len(values) > 1 else np.nan
        if sd <= 1e-12 * abs(mean):
            sd = 0.0  # Equal values can leave a spread of rounding error, which would pass any test.
        rows.append({"cell": ":".join(key), "levels": key, "n": len(values), "mean": mean, "sd": sd})
    cells = pd.DataFrame(rows, columns=["cell", "levels", "n", "mean", "sd"])
    cells = cells.astype({"n": int, "mean": float, "sd": float})
    margin = t_limit(cells["n"] - 1) * cells["sd"].where(cells["sd"] > 0) / np.sqrt(cells["n"])
    return cells.assign(low=cells["mean"] - margin, high=cells["mean"] + margin)
