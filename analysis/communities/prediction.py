"""How well an outcome can be predicted, by the paper's 5 × 2 cross-validation."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special

from analysis.stats.distributions import t_limit
from analysis.stats.logistic import LogisticModel, Scores, auc, share_below

MIN_COMMUNITIES = 10  # with each of the two outcomes
_REPEATS = 5
Outcomes = NDArray[np.bool_]


@dataclass(frozen=True)
class Prediction:
    """The area under the ROC curve, and its 95% interval. An area of 0.5 is chance."""

    auc: float
    low: float
    high: float

    @property
    def beats_chance(self) -> bool:
        """Whether the whole interval lies above 0.5."""
        return self.low > 0.5


def communities_with_rarer(outcomes: Outcomes, communities: NDArray[np.integer]) -> int:
    """Return the number of communities in which an outcome occurs, for the one that occurs in fewer."""
    return min(len(np.unique(communities[outcomes])), len(np.unique(communities[~outcomes])))


def cross_validate(
    features: pd.DataFrame, outcomes: Outcomes, communities: NDArray[np.integer], seed: int
) -> Prediction:
    """Return how well a logistic model predicts `outcomes`, which must each occur in MIN_COMMUNITIES `communities`.

    Five times the communities are halved, and each half predicts the other. The commoner outcome is thinned to match
    the rarer in training, but not in the test. A community's members tend to act together, so they stay in one half.

    The two halves' areas are correlated, so the interval has the variance of one half's, and errs on the wide side.
    """
    rng = np.random.default_rng(seed)
    areas = []
    variances = []
    for _ in range(_REPEATS):
        half = _halve(outcomes, communities, rng)
        for is_tested in (half, ~half):
            training = _evened(np.flatnonzero(~is_tested), outcomes, rng)
            scores = LogisticModel(features.iloc[training], outcomes[training]).log_odds(features[is_tested])
            tested = outcomes[is_tested]
            areas.append(auc(scores[tested], scores[~tested]))
            variances.append(_variance(scores, tested, communities[is_tested]))
    area = float(np.mean(areas))
    margin = t_limit(communities_with_rarer(outcomes, communities) - 1) * np.sqrt(np.mean(variances))
    return Prediction(area, float(max(area - margin, 0)), float(min(area + margin, 1)))


def _halve(outcomes: Outcomes, communities: NDArray[np.integer], rng: np.random.Generator) -> Outcomes:
    """Return whether each row is in the first half. Communities with either outcome, or both, are shared out evenly."""
    _, numbers = np.unique(communities, return_inverse=True)
    shares = np.bincount(numbers, outcomes) / np.bincount(numbers)
    order = np.lexsort([rng.random(len(shares)), shares == 1, shares > 0])
    return np.isin(numbers, order[::2])


def _evened(rows: NDArray[np.intp], outcomes: Outcomes, rng: np.random.Generator) -> NDArray[np.intp]:
    classes = [rows[outcomes[rows]], rows[~outcomes[rows]]]
    size = min(map(len, classes))
    return np.concatenate([rng.choice(members, size, replace=False) for members in classes])


def _variance(scores: Scores, outcomes: Outcomes, communities: NDArray[np.integer]) -> float:
    """Return the variance of the area, with each community as one observation (Obuchowski 1997)."""
    of_yes = share_below(scores[outcomes], scores[~outcomes])
    of_no = 1 - share_below(scores[~outcomes], scores[outcomes])
    influence = np.empty(len(scores))
    influence[outcomes] = (of_yes - of_yes.mean()) / len(of_yes)
    influence[~outcomes] = (of_no - of_no.mean()) / len(of_no)
    totals = np.bincount(communities, influence)
    count = communities_with_rarer(outcomes, communities)
    return float(totals @ totals * count / (count - 1))


def chances(features: pd.DataFrame, outcomes: Outcomes, new: pd.DataFrame) -> Scores:
    """Return the chance of the outcome for each row of `new`, by a model of all the rows whose outcome is known."""
    return np.asarray(special.expit(LogisticModel(features, outcomes).log_odds(new)))
