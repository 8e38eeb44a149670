"""The scores on the declared outcome, and the planned tests between their cells."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import pandas as pd

from analysis.cell import Cell
from analysis.columns import FACTORS
from analysis.dataset import Dataset
from analysis.outcomes import OUTCOMES, Outcome
from analysis.plan import ExclusionPlan
from analysis.results.contrasts import Contrast, Untested, cells_of, contrasts_of, disputed, untested_pairs
from analysis.scores import USUAL_GUESSED_SHARE
from analysis.stats import Comparison, compare
from analysis.stats.paired import Repeats

NUISANCES = ("block", "question_set")


class Variant(NamedTuple):
    """The planned tests again, with some `people` taken out or put back, and the contrasts whose verdict `changed`."""

    people: set[str]
    comparison: Comparison
    changed: list[Contrast]


@dataclass(frozen=True, eq=False)
class Success:
    """The tests of the study's outcome: as planned, without those who guessed, and without the declared exclusions."""

    outcome: Outcome
    scored: pd.DataFrame  # the analysed blocks that have a score, with their participants' lab sessions
    comparison: Comparison
    without_guessers: Variant
    without_exclusions: Variant

    @cached_property
    def contrasts(self) -> list[Contrast]:
        """The planned tests that could be computed."""
        return contrasts_of(self.comparison, self.outcome)

    @cached_property
    def untested(self) -> list[Untested]:
        """The planned tests that could not."""
        return untested_pairs(self.comparison, self.contrasts)

    @property
    def significant(self) -> list[Contrast]:
        """The planned tests that found a difference."""
        return [contrast for contrast in self.contrasts if contrast.is_significant]

    @property
    def means(self) -> dict[Cell, float]:
        """Each cell's mean score, which is NaN for an empty cell."""
        return dict(zip(cells_of(self.comparison), self.comparison.cells["mean"], strict=True))

    @property
    def scores(self) -> dict[Cell, list[float]]:
        """The scores of the participants in each cell that has any."""
        return {Cell(*levels): own.tolist() for levels, own in self.scored.groupby(FACTORS)[self.outcome.column]}

    @property
    def cells_beaten(self) -> dict[Cell, list[Cell]]:
        """For each cell that a test shows to be better than others, those others."""
        beaten = defaultdict(list)
        for contrast in self.significant:
            beaten[contrast.better].append(contrast.worse)
        return dict(beaten)


def repeats_of(data: Dataset) -> Repeats:
    """Return how a participant's blocks repeat in `data`."""
    return Repeats("participant", data.within, NUISANCES)


def compare_blocks(blocks: pd.DataFrame, column: str, data: Dataset) -> Comparison:
    """Return every test of this `column` of `blocks`, between the cells of the study `data`."""
    return compare(blocks, column, FACTORS, data.plan.correction, data.levels, repeats_of(data))


def _scored_blocks(data: Dataset, outcome: Outcome) -> pd.DataFrame:
    scored = data.analysed_blocks.dropna(subset=[outcome.column])
    return scored.merge(data.participants[["participant", "session"]], on="participant")


def success(data: Dataset) -> Success:
    """Test the declared outcome of the analysed participants in `data`."""
    outcome = OUTCOMES[data.plan.outcome]
    scored = _scored_blocks(data, outcome)
    planned = compare_blocks(scored, outcome.column, data)

    def variant(people: set[str], blocks: pd.DataFrame, source: Dataset) -> Variant:
        comparison = compare_blocks(blocks, outcome.column, source) if people else planned
        return Variant(people, comparison, disputed(contrasts_of(planned, outcome), contrasts_of(comparison, outcome)))

    people = data.participants
    flagged = people.loc[people["guessed_share"] >= USUAL_GUESSED_SHARE, "participant"]
    guessers = set(flagged) & set(scored["participant"])
    without_guessers = variant(guessers, scored[~scored["participant"].isin(guessers)], data)

    excluded = set(people.loc[people["excluded_by"] != "", "participant"])
    everyone = data
    if excluded:
        everyone = data.changed(plan=data.plan.model_copy(update={"exclude": ExclusionPlan()}))
    without_exclusions = variant(excluded, _scored_blocks(everyone, outcome), everyone)
    return Success(outcome, scored, planned, without_guessers, without_exclusions)
