"""One table of an export as it was read: typed cells that know their lines."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NoReturn

import pandas as pd

from analysis.columns import Column, typed_frame
from analysis.tables import TRUTHS, Cells, read_by_column
from analysis.tables.numerals import numbers_in
from crawler.errors import UserError

_ADVICE = "A spreadsheet may have changed it. Use the files as navlab wrote them, or export the study again."
_AS_WRITTEN = re.compile(r"\d{4}-\d\d-\d\dT(?!24)\d\d:\d\d:\d\d\.\d{3}Z")
_MAX_QUOTED = 60
_MAX_WHOLE_NUMBER = 2**53


def quoted(value: object) -> str:
    """Return a cell's value for a message: shortened and in quotation marks, or the word "empty"."""
    if pd.isna(value) or value == "":
        return "empty"
    return f"“{str(value)[:_MAX_QUOTED]}”"


def refuse(path: Path, line: int | None, problem: str, advice: str = _ADVICE) -> NoReturn:
    """Raise a UserError that names the file, and the line if there is one."""
    place = str(path) if line is None else f"{path}, line {line}"
    raise UserError(f"{place}: {problem}. {advice}")


@dataclass(frozen=True, eq=False)
class Sheet:
    """A table and its file. The index of `rows` is each row's line in the file."""

    path: Path
    rows: pd.DataFrame
    advice: str = _ADVICE  # ends each refusal

    def refuse(self, line: int | None, problem: str) -> NoReturn:
        """Raise a UserError that gives `problem`, at this line of the file or, with None, in the file as a whole."""
        refuse(self.path, line, problem, self.advice)

    def refuse_any(self, is_wrong: pd.Series, problem: str) -> None:
        """Refuse the first row that `is_wrong` marks. `problem` may name the row's cells in braces."""
        if is_wrong.any():
            line = is_wrong.idxmax()
            cells = {name: quoted(cell) for name, cell in self.rows.loc[line].items()}
            self.refuse(line, problem.format_map(cells))

    def check_unique(self, columns: Sequence[str]) -> None:
        """Refuse a row that has the same `columns` as an earlier one."""
        keys = self.rows[list(columns)]
        is_repeat = keys.duplicated()
        if not is_repeat.any():
            return
        line = is_repeat.idxmax()
        first = keys.loc[:line].duplicated(keep="last").idxmax()
        cells = " and ".join(f"{name} {quoted(keys.loc[line, name])}" for name in columns[:2])
        self.refuse(line, f"this row repeats line {first}, with {cells}")

    def check_numbering(self, column: str) -> None:
        """Refuse a `column` that does not count the rows from 1, in any order."""
        numbers = self.rows[column]
        self.refuse_any(numbers.fillna(0) < 1, f"{column} is {{{column}}}, and should count from 1")
        self.check_unique([column])
        ordered = numbers.sort_values()
        for expected, (line, number) in enumerate(ordered.items(), 1):
            if number != expected:
                self.refuse(line, f"this is {column} {number}, and the row of {column} {expected} is missing")


def read_sheet(path: Path, columns: Mapping[str, Column], optional: Collection[str] = ()) -> Sheet:
    """Read and type the `columns`, refusing any cell that its column cannot hold. Absent `optional` ones are empty."""
    if not path.is_file():
        raise UserError(f"{path} is missing from the export.")
    required = [name for name in columns if name not in optional]
    found = read_by_column(path, required, list(optional))
    values = {name: _read_column(path, cells, name, columns[name]) for name, cells in found.items()}
    return Sheet(path, typed_frame(columns, values).set_axis(found[required[0]].lines))


def _read_column(path: Path, cells: Cells, name: str, column: Column) -> list[Any]:
    typed: list[Any] = cells.texts
    if column.kind in (int, float):
        typed = numbers_in(cells, f"{path}, column {name}")
    if column.kind in (str, float) and not column.choices:
        return typed
    values = {}
    for cell in dict.fromkeys(typed):
        try:
            values[cell] = _read_cell(cell, column)
        except ValueError as expected:
            first = typed.index(cell)
            refuse(path, cells.lines[first], f"{name} is {quoted(cells.texts[first])}, and should be {expected}")
    return list(map(values.__getitem__, typed))


def _read_cell(cell: Any, column: Column) -> Any:
    """Raises a ValueError that says what the cell should be."""
    if column.kind is bool:
        if cell.lower() not in TRUTHS:
            raise ValueError("true or false")
        return TRUTHS[cell.lower()]
    if column.kind is datetime:
        return _read_time(cell)
    if column.choices:
        if cell.lower() not in column.choices:
            raise ValueError(f"one of {', '.join(choice or 'empty' for choice in column.choices)}")
        return cell.lower()
    if column.kind is int and cell is not None and not (cell.is_integer() and abs(cell) < _MAX_WHOLE_NUMBER):
        raise ValueError("a whole number")
    return cell


def time_text(at: datetime | None) -> str:
    """Return a time as the tables spell it: in UTC, to the millisecond. None gives ""."""
    if at is None:
        return ""
    return at.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _read_time(cell: str) -> str:
    if not cell:
        return ""
    try:
        at = datetime.fromisoformat(cell)
        if _AS_WRITTEN.fullmatch(cell):
            return cell
        return time_text(at if at.tzinfo else at.replace(tzinfo=UTC))
    except (ValueError, OverflowError):
        # 01/02/2027 may be in January or in February.
        raise ValueError("a time such as 2027-01-31T09:30:00.250Z") from None
