"""The interval of a proportion. It needs no numerical library, so that the console can show one."""

import math
from statistics import NormalDist
from typing import NamedTuple

_Z = NormalDist().inv_cdf(0.975)


class Interval(NamedTuple):
    """The limits of a 95% interval."""

    low: float
    high: float


def adjusted_wald(successes: float, attempts: int) -> Interval:
    """Return the 95% interval of a proportion, after Agresti and Coull (1998).

    >>> [round(limit, 4) for limit in adjusted_wald(4, 5)]
    [0.3596, 0.9797]
    """
    share = (successes + _Z**2 / 2) / (attempts + _Z**2)
    margin = _Z * math.sqrt(share * (1 - share) / (attempts + _Z**2))
    return Interval(max(share - margin, 0), min(share + margin, 1))
