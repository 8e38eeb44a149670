"""Reading anyone's table for `compare`."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from analysis.observations import survey_tools
from analysis.observations.people import check_people, names_by_line, people_columns, spelling_key
from analysis.observations.summary_rows import Observed, find_summaries
from analysis.tables import TRUTHS, Row, column_key, read_table
from analysis.tables.numerals import read_numbers
from analysis.words import counted, joined, noun
from crawler.errors import UserError

_LARGEST = 1e100


class Observations(NamedTuple):
    """The usable rows of someone's table, with an account of the others."""

    table: pd.DataFrame  # one row for each participant, unless a column names them
    left_out: int  # rows
    notes: list[str]  # what the reader should be told


class _Sieve:
    """A table's rows, with an account of those that were left out."""

    def __init__(self, rows: Iterable[Row]) -> None:
        self.rows = list(rows)
        self.left_out = 0
        self.notes: list[str] = []

    def drop(self, lines: Iterable[int], reason: str) -> None:
        dropped = set(lines)
        if not dropped:
            return
        self.rows = [row for row in self.rows if row.line not in dropped]
        self.left_out += len(dropped)
        self.notes.append(f"Left out {counted(len(dropped), 'row')} {reason} ({_lines(dropped)}).")


def read_observations(
    path: Path, outcome: str, factors: Sequence[str], subject: str | None = None, labels: Sequence[str] = ()
) -> Observations:
    """Read from the file at `path` the participants who have the `outcome` and every one of the `factors`.

    Rows of labels, previews and totals are left out. Someone with several rows in one cell is refused, unless
    `subject` is the column that names people. The table then has that column too, and those of the `labels`.
    """
    names = [outcome, *factors, *filter(None, [subject]), *labels]
    if len({*map(column_key, names)}) < len(names):
        raise UserError("The outcome, the factors and any others that you name must be different columns.")
    source = read_table(path, names)
    places = {name: place for name in names if (place := source.place(name)) is not None}
    outcome_place = places[outcome]
    factor_places = [places[factor] for factor in factors]
    people_places = [places[subject]] if subject else people_columns(source, taken=list(places.values()))

    sieve = _Sieve(source.rows)
    headings = survey_tools.label_rows(source.keys, sieve.rows, outcome_place, factor_places)
    sieve.drop((row.line for row in headings), "of column labels")
    sieve.drop((row.line for row in survey_tools.trial_rows(source.keys, sieve.rows)), "of previews, tests or spam")
    answers = sieve.rows
    _drop_missing(sieve, source.keys, outcome_place, factor_places)
    observed = _observed(sieve.rows, outcome_place, factor_places, f"{path}, column {outcome}")
    summaries = find_summaries(observed, outcome_place, factor_places, people_places)
    if summaries.undecided:
        raise UserError(
            f"{path}, {_lines(summaries.undecided)}: this is labelled as a total or a mean, but the figure does not "
            "agree with the other rows. If it is a summary, delete the row. If it is a group, give it another name."
        )
    sieve.drop(summaries.lines, "of totals or other summaries")
    observed = [one for one in observed if one.row.line not in summaries.lines]
    answers = [row for row in answers if row.line not in summaries.lines]

    table = pd.DataFrame([(one.value, *one.cell) for one in observed], columns=[outcome, *factors])
    table = table.astype({outcome: float})
    if subject:
        table = _with_labels(table, sieve, observed, answers, {name: places[name] for name in (subject, *labels)})
    notes = list(sieve.notes)
    for name in names[1:]:
        notes += _unify_spellings(table, name)
    if summaries.kept:
        notes.append(f"Kept {_lines(summaries.kept)}, labelled like a summary, since the arithmetic does not agree.")
    notes += _kept_codes(observed, outcome_place, outcome)
    if not subject:
        notes += check_people(source, answers, observed, people_places)
    return Observations(table, sieve.left_out, notes)


def _with_labels(
    table: pd.DataFrame, sieve: _Sieve, observed: Sequence[Observed], rows: Sequence[Row], places: dict[str, int]
) -> pd.DataFrame:
    """Return `table`, which has a row for each of `observed`, with the columns at `places`. Rows that lack one go."""
    lines = pd.Series([one.row.line for one in observed], dtype=int)
    for name, place in places.items():
        table[name] = lines.map(names_by_line(rows, place, is_sure=False))
        is_unnamed = table[name].isna()
        sieve.drop(lines[table.index[is_unnamed]], f"with no {name}")
        table = table[~is_unnamed]
    return table.reset_index(drop=True)


def _as_numbers(rows: Sequence[Row], place: int, where: str) -> Sequence[float | None]:
    """Return the numbers in a column. One that has only words for true and false gives ones and zeros."""
    words = [row.cell(place).lower() for row in rows]
    if set(words) <= TRUTHS.keys():
        return [float(TRUTHS[word]) for word in words]
    return read_numbers(rows, place, where)


def _lines(lines: Iterable[int]) -> str:
    numbers = [str(line) for line in sorted(lines)]
    return f"{noun(len(numbers), 'line')} {joined(numbers)}"


def _kept_codes(observed: Sequence[Observed], place: int, outcome: str) -> list[str]:
    codes = survey_tools.possible_codes({one.row.cell(place) for one in observed})
    if not codes:
        return []
    lines = _lines(one.row.line for one in observed if one.row.cell(place) in codes)
    return [
        f"Kept {joined(sorted(codes))} in {outcome} ({lines}). Such a number looks like a code for a missing value. "
        "If it is one, empty its cell."
    ]


def _drop_missing(sieve: _Sieve, keys: Sequence[str], outcome: int, factors: Sequence[int]) -> None:
    lines = []
    seen: set[str] = set()
    for place in [outcome, *factors]:
        column = [row.cell(place) for row in sieve.rows]
        marks = survey_tools.missing_marks(keys, place, column, is_outcome=place == outcome)
        lines += [row.line for row in sieve.rows if row.cell(place) in marks]
        seen |= marks
    written = joined(sorted(seen - {""}))
    sieve.drop(lines, f"with a missing value, such as {written}" if written else "with a missing value")


def _observed(rows: Sequence[Row], outcome: int, factors: Sequence[int], where: str) -> list[Observed]:
    observed = []
    for row, value in zip(rows, _as_numbers(rows, outcome, where), strict=True):
        assert value is not None
        if value and not 1 / _LARGEST < abs(value) < _LARGEST:
            raise UserError(f"{where}, line {row.line}: {row.cell(outcome)} is too large or too small to compute with.")
        observed.append(Observed(row, value, tuple(map(row.cell, factors))))
    return observed


def _unify_spellings(table: pd.DataFrame, factor: str) -> list[str]:
    """Give each level in `table` its commonest spelling, and return a note on each that was changed."""
    usual: dict[str, str] = {}
    meant = {}
    for spelling, _ in Counter(table[factor]).most_common():
        meant[spelling] = usual.setdefault(spelling_key(spelling), spelling)
    table[factor] = table[factor].map(meant)
    return [f"In {factor}, {typed} is read as {level}." for typed, level in meant.items() if typed != level]
