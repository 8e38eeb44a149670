"""Writing CSV that a spreadsheet opens rightly, and in which text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

if TYPE_CHECKING:
    import pandas as pd

# Text that already starts with the guard is guarded again, so that reading it back is exact.
_FORMULA = re.compile(r"'*(?:\s*[=+\-@＝＋－＠]|[\t\r\n])")


def guard(text: str) -> str:
    """Return `text`, after an apostrophe if a spreadsheet would run it as a formula.

    >>> guard("=1+1"), unguard(guard("'=1+1"))
    ("'=1+1", "'=1+1")
    """
    return f"'{text}" if _FORMULA.match(text) else text


def unguard(text: str) -> str:
    """Return `text` without any apostrophe that `guard` put before it."""
    if text.startswith("'") and _FORMULA.match(text):
        return text[1:]
    return text


def _cell(value: object) -> object:
    if isinstance(value, str):
        return guard(value)
    if isinstance(value, bool):
        return str(value).lower()
    return value


def _cells(rows: Iterable[Iterable[object]]) -> Iterator[Iterable[object]]:
    return (map(_cell, row) for row in rows)


def _column_cells(column: "pd.Series") -> Iterable[object]:
    values: list[Any] = column.to_numpy(object, na_value=None).tolist()
    if column.dtype.kind in "iuf":
        return values
    # A long column of text has few different cells.
    return map(cache(_cell) if column.dtype == "str" else _cell, values)


def _frame_cells(table: "pd.DataFrame") -> Iterator[Iterable[object]]:
    return zip(*(_column_cells(column) for _, column in table.items()), strict=True)


def _write(file: TextIO, header: Iterable[str], cells: Iterable[Iterable[object]]) -> None:
    writer = csv.writer(file)
    writer.writerow(map(_cell, header))
    writer.writerows(cells)


def _open(path: Path) -> TextIO:
    return path.open("w", encoding="utf-8-sig", newline="")


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """Write `header` and `rows` to `path`, with a byte-order mark that tells Excel it is UTF-8. None is left empty."""
    with _open(path) as file:
        _write(file, header, _cells(rows))


def csv_text(header: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    """Return what `write_csv` would write, without the byte-order mark."""
    text = io.StringIO(newline="")
    _write(text, header, _cells(rows))
    return text.getvalue()


def frame_rows(table: "pd.DataFrame") -> list[list[Any]]:
    """Return the rows of a data frame as Python's own values, with None for a missing one."""
    rows: list[list[Any]] = table.to_numpy(object, na_value=None).tolist()
    return rows


def write_frame(path: Path, table: "pd.DataFrame") -> None:
    """Write a data frame to `path` as `write_csv` does, without its index."""
    with _open(path) as file:
        _write(file, table.columns, _frame_cells(table))


def frame_text(table: "pd.DataFrame") -> str:
    """Return what `write_frame` would write, without the byte-order mark."""
    return csv_text(list(table.columns), frame_rows(table))
