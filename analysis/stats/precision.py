"""How many people a benchmark of one site needs, for a 95% interval of a chosen width."""

import math
from typing import NamedTuple

from analysis.stats.distributions import t_limit
from analysis.stats.intervals import adjusted_wald
from analysis.stats.power import fewest_people
from crawler.errors import UserError

HARDEST_SHARE = 0.5  # It has the widest interval.


class Precision(NamedTuple):
    """The people in each cell who give an interval of this `width`, for a `share` or for a mean with this `sd`."""

    width: float
    per_cell: int
    share: float | None = None
    sd: float | None = None


def for_share(width: float, share: float = HARDEST_SHARE) -> Precision:
    """Return the people with whom the adjusted Wald interval of a question's completion is at most `width` wide.

    >>> for_share(0.2).per_cell
    93
    """
    if not 0 < width < 1:
        raise UserError("The width of an interval of a share must be above 0 and below 1: 0.2 means ±10 points.")
    if not 0 <= share <= 1:
        raise UserError("The share must be from 0 to 1.")

    def is_enough(people: int) -> bool:
        interval = adjusted_wald(share * people, people)
        return interval.high - interval.low <= width

    return Precision(width, fewest_people(is_enough, f"A width of {width:g}"), share=share)


def for_mean(width: float, sd: float) -> Precision:
    """Return the people with whom the t interval of a mean is at most `width` wide, if their spread is `sd`.

    >>> for_mean(10, 20).per_cell
    64
    """
    if not 0 < width < math.inf:
        raise UserError("The width must be above 0.")

    def is_enough(people: int) -> bool:
        return 2 * t_limit(people - 1) * sd / math.sqrt(people) <= width

    return Precision(width, fewest_people(is_enough, f"A width of {width:g}"), sd=sd)
