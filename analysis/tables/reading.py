"""A file's rows, and the columns below its header."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest
from pathlib import Path

from analysis.tables.cells import MAX_ROWS_ABOVE_HEADER, Cells, HeaderTest, Row, column_key, listed
from analysis.tables.safecsv import unguard
from analysis.tables.text import text_rows, whole_lines
from crawler.errors import UserError

_SPREADSHEETS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_ROWS_AT_ONCE = 100  # So few are gone before the garbage collector looks at them.


def is_spreadsheet(path: Path) -> bool:
    """Return whether a file's suffix marks it as a workbook."""
    return path.suffix.lower() in _SPREADSHEETS


def is_table_file(path: Path) -> bool:
    """Return whether a file's suffix marks it as a table, where it might also be plain lines."""
    return path.suffix.lower() in (".csv", ".tsv", *_SPREADSHEETS)


def read_rows(path: Path, is_header: HeaderTest, shown_in: str | None = None) -> Iterator[Row]:
    """Yield the rows that hold anything, with their cells trimmed. A known header picks the sheet or the separator.

    A spreadsheet's numbers have their full value, unless `shown_in` names a language: then each is as its cell
    shows it to a reader of that language.
    """
    rows = _sheet_rows(path, is_header, shown_in) if is_spreadsheet(path) else text_rows(path, is_header)
    for line, cells, separator in rows:
        cells = list(map(str.strip, cells))
        text = "".join(cells)
        if "'" in text:
            cells = list(map(unguard, cells))
        if text:
            yield Row(line, cells, separator)


def _sheet_rows(path: Path, is_header: HeaderTest, shown_in: str | None) -> Iterator[Row]:
    from analysis.tables.workbooks import sheet_rows  # Its libraries are slow to load, and text needs none.

    return sheet_rows(path, is_header, shown_in)


def has_one_column(rows: Sequence[Row]) -> bool:
    """Return whether these rows of a table file have only one column, which `read_column` then reads rightly.

    A text with no other separator is split at its spaces, but in such a file they only stand between words.
    """
    return all(row.separator == " " or len(row.cells) == 1 for row in rows)


def read_column(path: Path, shown_in: str | None = None) -> Iterator[Row]:
    """Yield the rows of a table that has one column. No mark splits a cell, and it keeps the spaces before it."""
    rows = _sheet_rows(path, lambda keys: False, shown_in) if is_spreadsheet(path) else whole_lines(path)
    for row in rows:
        if row.cell(0).strip():
            yield Row(row.line, [unguard(row.cell(0).rstrip())])


@dataclass(frozen=True)
class Table:
    """A header, and the rows below it, which can be read once. `keys` has the `column_key` of each column."""

    path: Path
    header: Row
    keys: list[str]
    rows: Iterator[Row]

    def place(self, name: str) -> int | None:
        """Return the index of the column with this name, or None. Two such columns are refused."""
        key = column_key(name)
        if self.keys.count(key) > 1:
            raise UserError(f"{self.path}, line {self.header.line}: two columns are named {name}. Rename one of them.")
        return self.keys.index(key) if key in self.keys else None


def read_table(
    path: Path, names: Sequence[str], synonyms: Mapping[str, str] | None = None, shown_in: str | None = None
) -> Table:
    """Return the table below the first row that has all of `names`. `shown_in` is as for `read_rows`.

    `synonyms` gives the column that another heading stands for. Both are written as their `column_key`.
    """
    wanted = set(map(column_key, names))

    def meant(keys: list[str]) -> list[str]:
        others = [(synonyms or {}).get(key, key) for key in keys]
        present = set(keys)
        return [key if other in present else other for key, other in zip(keys, others, strict=True)]

    rows = read_rows(path, lambda keys: wanted <= set(meant(keys)), shown_in)
    above = []
    for header in islice(rows, MAX_ROWS_ABOVE_HEADER):
        keys = meant(header.column_keys)
        if wanted <= set(keys):
            return Table(path, header, keys, _below(path, header, rows))
        above.append(header)
    raise _no_header(path, names, above, meant)


def _no_header(
    path: Path, names: Sequence[str], rows: Sequence[Row], meant: Callable[[list[str]], list[str]]
) -> UserError:
    if not rows:
        return UserError(f"{path} is empty.")

    def missing(row: Row) -> list[str]:
        keys = meant(row.column_keys)
        return [name for name in names if column_key(name) not in keys]

    best = min(rows, key=lambda row: (len(missing(row)), row.cells.count("") - len(row.cells)))
    return UserError(f"{path} has no column {listed(missing(best))}. Line {best.line} has: {listed(best.cells)}.")


def _below(path: Path, header: Row, rows: Iterator[Row]) -> Iterator[Row]:
    width = len(header.cells)
    for row in rows:
        if row.separator and any(row.cells[width:]):
            raise UserError(
                f"{path}, line {row.line} has {len(row.cells)} cells, and the header has {width}. "
                "Is a decimal comma or a separator left unquoted?"
            )
        if row.cells != header.cells:  # Pasted exports repeat their header.
            yield row


def read_columns(
    path: Path, names: Sequence[str], optional: Sequence[str] = (), synonyms: Mapping[str, str] | None = None
) -> list[Row]:
    """Return the rows of `read_table` with only the named columns, in that order. An absent `optional` one is empty."""
    table = read_table(path, names, synonyms)
    places = [table.place(name) for name in [*names, *optional]]
    return [row._replace(cells=[row.cell(place) for place in places]) for row in table.rows]


def read_by_column(path: Path, names: Sequence[str], optional: Sequence[str] = ()) -> dict[str, Cells]:
    """Return the columns of `read_columns`, by name. It is for long tables, whose repeated cells share one string."""
    table = read_table(path, names)
    places = {name: table.place(name) for name in [*names, *optional]}
    lines: list[int] = []
    columns = {name: Cells([], lines, table.header.separator) for name in places}
    known: dict[str, str] = {}
    while rows := list(islice(table.rows, _ROWS_AT_ONCE)):
        lines += [row.line for row in rows]
        by_place = dict(enumerate(zip_longest(*[row.cells for row in rows], fillvalue="")))
        absent = ("",) * len(rows)
        for name, place in places.items():
            texts = absent if place is None else by_place.get(place, absent)
            columns[name].texts.extend(map(known.setdefault, texts, texts))
    return columns
