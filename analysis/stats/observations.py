"""Reading anyone's table for `compare`."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from analysis.numerals import read_numbers
from analysis.tables import column_key, is_missing, read_columns
from analysis.words import counted, joined
from crawler.errors import UserError

_LARGEST = 1e100
_NO_LEVEL = ("", "na", "n/a", "#n/a", "nan")


def _level_key(spelling: str) -> str:
    """Letter case, spacing, the way in which an accent is stored and a closing full stop make no new group."""
    return " ".join(unicodedata.normalize("NFKC", spelling).casefold().split()).removesuffix(".")


def read_observations(path: Path, outcome: str, factors: Sequence[str]) -> tuple[pd.DataFrame, int, list[str]]:
    """The complete rows, how many were left out, and what the reader should be told."""
    names = [outcome, *factors]
    if len({*map(column_key, names)}) < len(names):
        raise UserError("The outcome and the factors must be different columns.")
    rows = read_columns(path, names)
    values = read_numbers(rows, 0, f"{path}, column {outcome}")
    kept, left_out = [], []
    for row, value in zip(rows, values, strict=True):
        if value and not 1 / _LARGEST < abs(value) < _LARGEST:
            raise UserError(f"{path}, line {row.line}: {row.cells[0]} is too large or too small to compute with.")
        # "None" and "-" often name a control group, so they are levels.
        if is_missing(row.cells[0]) or any(cell.casefold() in _NO_LEVEL for cell in row.cells[1:]):
            left_out.append(str(row.line))
        else:
            kept.append((value, *row.cells[1:]))
    table = pd.DataFrame(kept, columns=names).astype({outcome: float})
    notes = []
    if left_out:
        lines = f"line{'s' * (len(left_out) > 1)} {joined(left_out)}"
        notes.append(f"Left out {counted(len(left_out), 'row')} with a missing value ({lines}).")
    for factor in factors:
        usual: dict[str, str] = {}
        meant = {
            spelling: usual.setdefault(_level_key(spelling), spelling)
            for spelling, _ in Counter(table[factor]).most_common()
        }
        notes += [f"In {factor}, {typed} is read as {level}." for typed, level in meant.items() if typed != level]
        table[factor] = table[factor].map(meant)
    return table, len(left_out), notes
