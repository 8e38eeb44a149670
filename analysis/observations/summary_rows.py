"""Finding the totals and means that people write between a table's rows."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from analysis.observations.summary_labels import Label, Statistic, is_bare_or_of_group, is_label, label_of
from analysis.tables import Row

_Key = tuple[str, ...] | int  # levels, or the number of a run of rows


class Observed(NamedTuple):
    """A row of the table, with its outcome as a number."""

    row: Row
    value: float
    cell: tuple[str, ...]  # its level of each factor


@dataclass
class Summaries:
    """Lines that are labelled as summaries."""

    lines: set[int] = field(default_factory=set)  # They are summaries.
    kept: set[int] = field(default_factory=set)  # They are taken for a group, which the reader should be told.
    undecided: set[int] = field(default_factory=set)


_TOLERANCE = 0.005  # A figure may have been rounded.


class _Suspect(NamedTuple):
    """The rows that have one label in one column."""

    place: int
    text: str
    label: Label
    rows: list[Observed]

    @property
    def lines(self) -> set[int]:
        return {one.row.line for one in self.rows}


def find_summaries(
    observed: Sequence[Observed], outcome: int, factors: Sequence[int], people: Sequence[int]
) -> Summaries:
    """Find the rows that sum up others. `outcome`, `factors` and `people` are the places of those columns.

    "Total" may name a group and "Max" a person, so a label needs the arithmetic or its place to agree.
    """
    layout = _Layout(observed, outcome, factors, people)
    width = max((len(one.row.cells) for one in observed), default=0)
    labelled = []
    for place in range(width):
        if place != outcome:
            labelled += _labelled(observed, place)
    suspects = [suspect for suspect in labelled if not layout.is_ordinary(suspect)]
    suspect_lines = {line for suspect in suspects for line in suspect.lines}
    plain = [one for one in observed if one.row.line not in suspect_lines]
    found = Summaries(_nameless_summaries(plain, people))
    if not suspects:
        return found
    groups = _Groups(observed, without=suspect_lines | found.lines)
    for suspect in suspects:
        agreeing = [one for one in suspect.rows if groups.give(one, suspect.label.statistic)]
        is_bare = is_bare_or_of_group(suspect.text, suspect.label, groups.levels)
        if len(agreeing) == len(suspect.rows) or (is_bare and layout.is_sure(suspect)):
            found.lines |= suspect.lines
        elif is_bare and not suspect.label.may_name_group and not layout.is_named(suspect):
            is_undecided = suspect.place in factors and (agreeing or len(suspect.rows) == 1)
            if is_undecided:
                found.undecided |= suspect.lines
            else:
                found.kept |= suspect.lines
    found.lines |= layout.continuations(suspects, found.lines)
    return Summaries(found.lines, found.kept - found.lines, found.undecided - found.lines)


class _Layout:
    """What a label's column and its neighbours say of it."""

    def __init__(
        self, observed: Sequence[Observed], outcome: int, factors: Sequence[int], people: Sequence[int]
    ) -> None:
        self._observed = observed
        self._factors = factors
        self._index = {one.row.line: index for index, one in enumerate(observed)}
        self._naming = set(people)  # the columns that may name participants
        if 0 not in (outcome, *factors, *people):
            names = [one.row.cell(0) for one in observed if not is_label(one.row.cell(0))]
            if len(set(names)) > len(names) / 2:
                self._naming.add(0)
        self._numbered = {place for place in self._naming if self._is_numbered(place)}

    def is_named(self, suspect: _Suspect) -> bool:
        """Whether each of its rows has a participant in another column."""
        places = self._naming - {suspect.place}
        return all(any(one.row.cell(place) for place in places) for one in suspect.rows)

    def is_ordinary(self, suspect: _Suspect) -> bool:
        """Whether it is plainly a person or a level, such as M for men, whatever its figures are."""
        if suspect.place in self._numbered:
            return False
        if suspect.label.may_name_person and not all(self._is_beside_label(one, suspect) for one in suspect.rows):
            return True
        is_descriptive = suspect.label.may_name_group and suspect.place not in self._factors
        if is_descriptive and any(self._is_amid_group(one, suspect) for one in suspect.rows):
            return True
        if suspect.place in self._naming:
            return False
        is_repeated = len({one.cell for one in suspect.rows}) < len(suspect.rows)
        if self.is_named(suspect):
            return is_repeated or suspect.label.may_name_group
        return suspect.label.may_name_group and len(suspect.rows) > len(self._observed) / 3

    def is_sure(self, suspect: _Suspect) -> bool:
        """Whether it is a summary even if its figure is out of date."""
        if suspect.place in self._naming:
            return not suspect.label.may_name_person
        if suspect.label.may_name_group or self.is_named(suspect):
            return False
        return bool(self._naming) or " " in suspect.text

    def continuations(self, suspects: Sequence[_Suspect], lines: set[int]) -> set[int]:
        """The labelled lines directly below a summary, in a column that otherwise numbers the participants."""
        candidates = {line for suspect in suspects if suspect.place in self._numbered for line in suspect.lines}
        found: set[int] = set()
        for line in sorted(candidates):
            if line - 1 in lines or line - 1 in found:
                found.add(line)
        return found

    def _is_numbered(self, place: int) -> bool:
        texts = (one.row.cell(place) for one in self._observed)
        return all(not text or re.search(r"\d", text) or is_label(text) for text in texts)

    def _is_amid_group(self, one: Observed, suspect: _Suspect) -> bool:
        """Whether people of its own cell come directly before and after it."""
        index = self._index[one.row.line]
        cells = [near.cell for near in self._observed[max(index - 1, 0) : index + 2]]
        return cells == [one.cell] * 3 and not self._is_beside_label(one, suspect)

    def _is_beside_label(self, one: Observed, suspect: _Suspect) -> bool:
        index = self._index[one.row.line]
        texts = [near.row.cell(suspect.place) for near in self._observed[max(index - 1, 0) : index + 2]]
        return any(text != suspect.text and is_label(text) for text in texts)


def _nameless_summaries(plain: Sequence[Observed], people: Sequence[int]) -> set[int]:
    """Return the lines that name no participant, where each is a sum or a mean of those that do."""
    lines: set[int] = set()
    for place in people:
        nameless = [one for one in plain if not one.row.cell(place)]
        if not nameless:
            continue
        named = _Groups(plain, without={one.row.line for one in nameless})
        if all(named.give(one, np.sum) or named.give(one, np.mean) for one in nameless):
            lines.update(one.row.line for one in nameless)
    return lines


def _labelled(observed: Sequence[Observed], place: int) -> list[_Suspect]:
    found: dict[str, _Suspect] = {}
    for text in filter(is_label, {one.row.cell(place) for one in observed}):
        found[text] = _Suspect(place, text, label_of(text), [])
    if not found:
        return []
    for one in observed:
        text = one.row.cell(place)
        if text in found:
            found[text].rows.append(one)
    return list(found.values())


class _Groups:
    """The sets of values that a summary may be of: the whole table, a level, a cell or the run of rows above it."""

    def __init__(self, observed: Sequence[Observed], without: set[int]) -> None:
        self.levels: set[str] = set()
        self._values: dict[_Key, list[float]] = defaultdict(list)
        self._figures: dict[tuple[_Key, Statistic], float] = {}
        self._run_above: dict[int, int] = {}
        run = 0
        is_run_over = False
        for one in observed:
            if one.row.line in without:
                self._run_above[one.row.line] = run
                is_run_over = True
                continue
            if is_run_over:
                run += 1
                is_run_over = False
            self.levels.update(one.cell)
            keys: set[_Key] = {(), one.cell, *zip(one.cell), run}
            for key in keys:
                self._values[key].append(one.value)

    def give(self, one: Observed, statistic: Statistic) -> bool:
        """Whether this row's value is the statistic of the table, the run above, or a group that the row may be of."""
        named = [level for level in self.levels if any(level in own.split() or level == own for own in one.cell)]
        keys: list[_Key] = [(), one.cell, *zip(named or self.levels)]
        if self.levels.isdisjoint(one.cell):
            keys.append(self._run_above[one.row.line])
        figures = (self._figure(key, statistic) for key in keys if len(self._values.get(key, ())) > 1)
        return any(_agrees(one.value, figure) for figure in figures)

    def _figure(self, key: _Key, statistic: Statistic) -> float:
        if (key, statistic) not in self._figures:
            self._figures[key, statistic] = float(statistic(self._values[key]))
        return self._figures[key, statistic]


def _agrees(value: float, figure: float) -> bool:
    if abs(figure - value) <= _TOLERANCE * abs(figure):
        return True
    return not value.is_integer() and value in (round(figure, 1), round(figure, 2))
