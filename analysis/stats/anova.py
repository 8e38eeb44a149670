"""Type II analysis of variance and of covariance."""

import warnings
from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import stats
from statsmodels.regression.linear_model import OLS

Term = tuple[str, ...]
_COLUMNS = ["term", "df", "df_residual", "sum_of_squares", "F", "p", "eta_squared", "partial_eta_squared"]


def anova(
    table: pd.DataFrame,
    outcome: str,
    factors: Sequence[str],
    blocks: Sequence[str] = (),
    covariates: Sequence[str] = (),
) -> pd.DataFrame:
    """The factors with their interaction, and blocks and covariates without any.

    Each term is tested after every other term that does not contain it. Degrees of freedom come from the models'
    ranks, so empty cells are allowed for. A term that cannot be tested is left out.
    """
    table = table.dropna(subset=[outcome, *covariates])
    terms: list[Term] = [(name,) for name in (*covariates, *blocks, *factors)]
    terms += [tuple(factors)] if len(factors) > 1 else []
    values = table[outcome].to_numpy(float)
    if len(values) < 3 or values.std() <= 1e-12 * abs(values.mean()):
        return pd.DataFrame(columns=_COLUMNS)
    values = values - values.mean()
    total = float(values @ values)

    def columns(term: Term) -> np.ndarray:
        if term[0] in covariates:
            return (table[[term[0]]] - table[term[0]].mean()).to_numpy(float)
        return pd.get_dummies(table.groupby(list(term), observed=True).ngroup()).to_numpy(float)

    def fit(model: list[Term]) -> tuple[float, int]:
        matrix = np.hstack([np.ones((len(values), 1)), *map(columns, model)])
        # An orthogonal basis of the model, since indicator columns repeat each other.
        basis, sizes, _ = np.linalg.svd(matrix, full_matrices=False)
        with warnings.catch_warnings(action="ignore"):
            result = OLS(values, basis[:, sizes > 1e-9 * sizes[0]]).fit()
        return float(result.ssr), int(result.df_resid)

    residual, df_residual = fit(terms)
    rows = []
    for term in terms if df_residual and residual > 1e-20 * total else []:
        others = [other for other in terms if not set(term) <= set(other)]
        (before, df_before), (after, df_after) = fit(others), fit([*others, term])
        squares, df = max(before - after, 0), df_before - df_after
        if df:
            ratio = squares / df / (residual / df_residual)
            p = stats.f.sf(ratio, df, df_residual)
            rows.append(
                (":".join(term), df, df_residual, squares, ratio, p, squares / total, squares / (squares + residual))
            )
    return pd.DataFrame(rows, columns=_COLUMNS)


def anova_within(table: pd.DataFrame, outcome: str, factor: str, within: str) -> pd.DataFrame:
    """A one-way analysis of `factor` at each level of `within`, with its η²."""
    parts = [anova(part, outcome, [factor]).assign(level=level) for level, part in table.groupby(within, sort=False)]
    return pd.concat(
        [part for part in parts if len(part)] or [pd.DataFrame(columns=[*_COLUMNS, "level"])], ignore_index=True
    )
