"""The planned tests between two cells, on which every claim of a difference rests."""

import math
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from analysis.cell import Cell
from analysis.outcomes import Outcome
from analysis.stats import Comparison
from analysis.stats.distributions import ALPHA
from analysis.stats.pairs import PAIRED

_ROUNDING = 1e-9  # of a standard error


@dataclass(frozen=True)
class Contrast:
    """A test between two cells that differ in one factor. `diff` is a - b, and lies between `low` and `high` at 95%.

    `means` are those of the `people` in the test. A paired test allows for order and question set, so unless those are
    balanced, its `diff` is not quite the difference of the means.
    """

    a: Cell
    b: Cell
    diff: float
    low: float
    high: float
    p_adjusted: float
    se: float
    df: float
    means: dict[Cell, float]
    people: int
    is_paired: bool
    higher_is_better: bool

    @property
    def is_significant(self) -> bool:
        """Whether the difference passes its test, after the correction for all the planned tests."""
        return self.p_adjusted < ALPHA

    @property
    def is_tie(self) -> bool:
        """Whether there is no difference at all, but for rounding."""
        return abs(self.diff) <= _ROUNDING * self.se

    @property
    def is_adjusted(self) -> bool:
        """Whether allowing for order and question set has moved `diff` from the difference of the means."""
        return not math.isclose(self.diff, self.means[self.a] - self.means[self.b], abs_tol=_ROUNDING * self.se)

    @property
    def is_between_sites(self) -> bool:
        """Whether the cells differ in their site, and not in their treatment."""
        return self.a.site != self.b.site

    @property
    def pair(self) -> frozenset[Cell]:
        """The two cells, in no order."""
        return frozenset((self.a, self.b))

    @property
    def better(self) -> Cell:
        """The cell in which people did better. For time, that is the one with the lower score."""
        return self.a if (self.diff > 0) == self.higher_is_better else self.b

    @property
    def worse(self) -> Cell:
        """The other cell."""
        return self.b if self.better == self.a else self.a


class Untested(NamedTuple):
    """A planned pair of cells that has no test. If it `lacks_spread`, each has several scores, and all are equal."""

    a: Cell
    b: Cell
    lacks_spread: bool


def cells_of(comparison: Comparison) -> list[Cell]:
    """Return the cell of each row of `comparison.cells`. Its factors must be the site and the treatment."""
    return [Cell(*levels) for levels in comparison.cells["levels"]]


def contrasts_of(comparison: Comparison, outcome: Outcome) -> list[Contrast]:
    """Return a contrast for each row of `comparison.contrasts`, in its order."""
    return [
        Contrast(
            a=Cell(*test.levels_a),
            b=Cell(*test.levels_b),
            diff=test.diff,
            low=test.low,
            high=test.high,
            p_adjusted=test.p_adjusted,
            se=test.se,
            df=test.df,
            means={Cell(*test.levels_a): test.mean_a, Cell(*test.levels_b): test.mean_b},
            people=test.n,
            is_paired=test.test == PAIRED,
            higher_is_better=outcome.higher_is_better,
        )
        for test in comparison.contrasts.itertuples()
    ]


def untested_pairs(comparison: Comparison, contrasts: list[Contrast]) -> list[Untested]:
    """Return the pairs of cells that differ in one factor, and that are not among the comparison's `contrasts`."""
    spreads = dict(zip(cells_of(comparison), comparison.cells["sd"], strict=True))
    tested = {contrast.pair for contrast in contrasts}
    return [
        Untested(a, b, lacks_spread=spreads[a] == spreads[b] == 0)
        for a, b in combinations(spreads, 2)
        if (a.site == b.site or a.treatment == b.treatment) and frozenset((a, b)) not in tested
    ]


def disputed(one: list[Contrast], other: list[Contrast]) -> list[Contrast]:
    """Return one contrast for each pair of cells on which two analyses' verdicts differ, in alphabetical order."""
    first = _verdicts(one)
    second = _verdicts(other)
    by_pair = {contrast.pair: contrast for contrast in [*other, *one]}
    found = [contrast for pair, contrast in by_pair.items() if first.get(pair) != second.get(pair)]
    return sorted(found, key=lambda contrast: (str(contrast.a), str(contrast.b)))


def _verdicts(contrasts: list[Contrast]) -> dict[frozenset[Cell], Cell]:
    """Return the better cell of each pair that differs."""
    return {contrast.pair: contrast.better for contrast in contrasts if contrast.is_significant}
