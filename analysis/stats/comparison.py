"""Every test between the cells of one table."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from analysis.ordering import natural_key
from analysis.records import records
from analysis.stats import pairs
from analysis.stats.anova import anova
from analysis.stats.cells import Levels, summarise
from analysis.stats.mixed_anova import complete_rows, mixed_anova
from analysis.stats.paired import PairedScores, Repeats
from analysis.words import counted, joined
from crawler.errors import UserError

MAX_CELLS = 200


@dataclass(frozen=True, eq=False)
class Comparison:
    """The cells of one table, and the tests between them. One that cannot be computed has no row: `notes` says why.

    `contrasts` has all the planned tests, Welch's and paired. With factors `within` people, the ANOVA is mixed, and
    there are no tests of all pairs, since those take the cells for independent.
    """

    factors: list[str]
    cells: pd.DataFrame
    contrasts: pd.DataFrame
    anova: pd.DataFrame
    notes: list[str]
    within: Sequence[str] = ()

    @cached_property
    def tukey(self) -> pd.DataFrame:
        """The Tukey-Kramer test of all pairs."""
        return pd.DataFrame(columns=pairs.RANGE_COLUMNS) if self.within else pairs.tukey(self.cells)

    @cached_property
    def games_howell(self) -> pd.DataFrame:
        """The Games-Howell test of all pairs."""
        return pd.DataFrame(columns=pairs.RANGE_COLUMNS) if self.within else pairs.games_howell(self.cells)

    @property
    def welch(self) -> pd.DataFrame:
        """The contrasts between different people."""
        return self._of_kind(pairs.WELCH)[pairs.TEST_COLUMNS]

    @property
    def paired(self) -> pd.DataFrame:
        """The contrasts within people, each on `n` of them. Those who lack one of the two cells are `left_out`."""
        return self._of_kind(pairs.PAIRED)[[*pairs.TEST_COLUMNS, "n", "left_out"]]

    def _of_kind(self, test: str) -> pd.DataFrame:
        return self.contrasts[self.contrasts["test"] == test].reset_index(drop=True)

    def to_json(self) -> dict[str, Any]:
        """Return the tables and the notes as plain data, without the empty cells."""
        tables = {
            "cells": self.cells[self.cells["n"] > 0].drop(columns="levels"),
            "welch": self.welch.drop(columns="factor"),
            "paired": self.paired.drop(columns="factor"),
            "tukey": self.tukey,
            "games_howell": self.games_howell,
            "anova": self.anova,
        }
        return {name: records(table) for name, table in tables.items()} | {"notes": self.notes}


def sorted_levels(table: pd.DataFrame, factors: Sequence[str]) -> Levels:
    """Return the levels of each of the `factors` in `table`, in natural order."""
    return {factor: sorted(table[factor].unique(), key=natural_key) for factor in factors}


def _all_levels(table: pd.DataFrame, factors: Sequence[str], given: Levels) -> Levels:
    """Return each of the `factors`, in their order, with its `given` levels and then any others in `table`."""
    found = sorted_levels(table, factors)
    return {factor: list(dict.fromkeys([*map(str, given.get(factor, ())), *found[factor]])) for factor in factors}


def compare(
    table: pd.DataFrame,
    outcome: str,
    factors: Sequence[str],
    correction: str = "bonferroni",
    levels: Levels | None = None,
    repeats: Repeats | None = None,
) -> Comparison:
    """Return cell means, Welch, Tukey-Kramer, Games-Howell and type II ANOVA, from one row for each participant.

    `correction` is bonferroni or holm. `levels` gives each factor's levels in order; any others are sorted.
    If `repeats` names factors within people, the table has a row for each participant and cell. Those factors then
    get paired tests, and the ANOVA is mixed.

    >>> rates = pd.DataFrame({"site": list("AAABBB"), "rate": [1, 2, 3, 5, 7, 9]})
    >>> compare(rates, "rate", ["site"]).welch[["a", "b", "diff", "p"]].round(3)
       a  b  diff      p
    0  B  A   5.0  0.032
    """
    table = table.dropna(subset=[outcome, *factors]).astype(dict.fromkeys(factors, str))
    levels = _all_levels(table, factors, levels or {})
    count = math.prod(map(len, levels.values()))
    if count > MAX_CELLS:
        raise UserError(f"{joined(factors)} make {count:,} cells, and navlab compares up to {MAX_CELLS}.")
    cells = summarise(table, outcome, levels)
    if repeats and repeats.within:
        return _compare_repeated(table, outcome, list(factors), cells, correction, repeats)
    welch = pairs.contrasts(cells, correction)
    can_pool = bool((cells["n"] > 0).sum() > 1 and (cells["sd"] > 0).any())
    varying = [factor for factor in factors if table[factor].nunique() > 1]
    terms = anova(table, outcome, varying if can_pool else [])
    notes = _notes(cells, len(welch), can_pool)
    if can_pool:
        notes += [f"There is only one {factor}, so it is not tested." for factor in factors if factor not in varying]
        wanted = [*varying, ":".join(varying)]
        if untested := [term for term in dict.fromkeys(wanted) if term not in set(terms["term"])]:
            notes.append(f"Too many cells are empty for the ANOVA to test {joined(untested)}.")
    return Comparison(list(factors), cells, welch, terms, notes)


def repeated_contrasts(
    table: pd.DataFrame, outcome: str, factors: list[str], cells: pd.DataFrame, correction: str, repeats: Repeats
) -> pd.DataFrame:
    """Return the planned tests between the `cells` of a table that has a row for each participant and cell."""
    scores = PairedScores(table, outcome, factors, repeats)
    return pairs.contrasts(cells, correction, scores, [factors.index(factor) for factor in repeats.within])


def _compare_repeated(
    table: pd.DataFrame, outcome: str, factors: list[str], cells: pd.DataFrame, correction: str, repeats: Repeats
) -> Comparison:
    if table.duplicated([repeats.subject, *repeats.within]).any():
        raise UserError(f"Each {repeats.subject} must have one row at most for each {joined(repeats.within)}.")
    tests = repeated_contrasts(table, outcome, factors, cells, correction, repeats)
    terms = mixed_anova(table, outcome, factors, repeats)
    notes = _cell_notes(cells)
    if (cells["n"] > 0).sum() > 1:
        notes += _repeated_notes(table, pairs.planned_pairs(cells), len(tests), repeats)
    return Comparison(factors, cells, tests, terms, notes, repeats.within)


def _repeated_notes(table: pd.DataFrame, planned: int, computed: int, repeats: Repeats) -> list[str]:
    notes = []
    if planned > computed:
        needs = "two people with both cells, and some spread"
        if repeats.adjust_for:
            needs = "some spread, and enough people in different sequences to tell the cells from their order"
        notes.append(
            f"{planned - computed} of {counted(planned, 'planned test')} cannot be computed: each needs {needs}."
        )
    people = table[repeats.subject].nunique()
    if lacking := people - complete_rows(table, repeats)[repeats.subject].nunique():
        notes.append(
            f"For {lacking:,} of {counted(people, 'participant')}, a cell is missing. They are left out of the paired "
            "tests of that cell, and of the ANOVA."
        )
    return notes


def _cell_notes(cells: pd.DataFrame) -> list[str]:
    if not cells["n"].any():
        return ["There is no data yet, so nothing can be tested."]
    notes = []
    if empty := cells.loc[cells["n"] == 0, "cell"].tolist():
        notes.append(f"There is nobody in {joined(empty)}.")
    if single := cells.loc[cells["n"] == 1, "cell"].tolist():
        notes.append(f"There is only one value in {joined(single)}, which gives no spread and no interval.")
    if constant := cells.loc[cells["sd"] == 0, "cell"].tolist():
        notes.append(f"All values are equal in {joined(constant)}, which gives no interval.")
    if (cells["n"] > 0).sum() == 1:
        notes.append("Only one cell has data, so there is nothing to compare it with.")
    return notes


def _notes(cells: pd.DataFrame, welch_tests: int, can_pool: bool) -> list[str]:
    notes = _cell_notes(cells)
    if (cells["n"] > 0).sum() < 2:
        return notes
    planned = pairs.planned_pairs(cells)
    if planned > welch_tests:
        notes.append(
            f"{planned - welch_tests} of {counted(planned, 'Welch test')} cannot be computed: each needs two values "
            "in both cells, and some spread in one."
        )
    if not can_pool:
        notes.append("No cell has any spread, so Tukey's test and the ANOVA cannot be computed.")
    return notes
