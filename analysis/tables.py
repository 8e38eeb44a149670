"""Reading a table as people save it: any usual separator or encoding, or a spreadsheet."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, islice, tee
from pathlib import Path
from typing import NamedTuple

from w3lib.encoding import html_to_unicode

from analysis.safecsv import unguard
from crawler.errors import UserError

MOST_BYTES = 2 * 2**30
SPREADSHEETS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_SEPARATORS = (",", ";", "\t", "|")
_SAMPLE_LINES = 200
_HEADER_SEARCH = 50
_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—", "."}
# An address may hold commas in its query. One that comes before a space or another address still separates.
_QUERY = re.compile(r"(?<=\S)\?(?:(?!https?:)\S)*(?<![,;|])")


HeaderTest = Callable[[list[str]], bool]  # takes a row's cells, each as its `column_key`


class Row(NamedTuple):
    line: int
    cells: list[str]
    separator: str = ""  # none in a spreadsheet

    def cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""


def check_size(path: Path) -> None:
    if path.stat().st_size > MOST_BYTES:
        raise UserError(f"{path} is larger than the {MOST_BYTES // 2**30} GB that navlab reads.")


def decode(content: bytes) -> str:
    # The address only tells the library to prefer Western letters, or a lone £ would be read as Ł.
    return html_to_unicode(None, content, url="https://file.uk/")[1]


def read_text(path: Path) -> str:
    check_size(path)
    return decode(path.read_bytes())


def read_rows(path: Path, is_header: HeaderTest) -> Iterator[Row]:
    """The rows that hold anything, with their cells trimmed. A known header picks the sheet or the separator."""
    read = _sheet_rows if path.suffix.lower() in SPREADSHEETS else _text_rows
    for line, cells, separator in read(path, is_header):
        cells = [unguard(cell.strip()) for cell in cells]
        if any(cells):
            yield Row(line, cells, separator)


def _sheet_rows(path: Path, is_header: HeaderTest) -> Iterator[Row]:
    from python_calamine import CalamineError, CalamineWorkbook

    check_size(path)
    try:
        book = CalamineWorkbook.from_path(path)
        sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names]
    except CalamineError as error:
        raise UserError(f"{path} cannot be read as a spreadsheet: {error}") from error
    headed = [
        sheet
        for sheet in sheets
        if sheet.height > 1
        and any(is_header([column_key(str(cell)) for cell in row]) for row in sheet.to_python(nrows=_HEADER_SEARCH))
    ]
    if len(headed) > 1:
        names = listed(sheet.name for sheet in headed)
        raise UserError(f"{path} has such a table on several sheets: {names}. Save the one that you mean by itself.")
    # Without a header, the longest sheet holds the data and the others are notes.
    chosen = max(headed or sheets, key=lambda sheet: sheet.height)
    for line, cells in enumerate(chosen.to_python(skip_empty_area=False), 1):
        yield Row(line, [str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell) for cell in cells])


def _text_rows(path: Path, is_header: HeaderTest) -> Iterator[Row]:
    text = read_text(path)
    if "\0" in text[:4096]:
        raise UserError(f"{path} is not a text table. Save it as CSV, or as a spreadsheet that ends in .xlsx.")
    source = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline="")
    del text
    start = list(islice(source, _SAMPLE_LINES))
    source.seek(0)
    declared = re.fullmatch(r'"?sep=(.)"?\s*', start[0], re.I | re.S) if start else None
    separator = declared[1] if declared else _separator(start, is_header, path.suffix.lower() == ".csv")
    lines = (line if separator != " " or line[0] not in "#%" else "\n" for line in source)
    rows = islice(_records(path, lines, separator), 1 if declared else 0, None)
    head = list(islice(rows, _SAMPLE_LINES))
    if _has_row_names([row for row in head if row.cells]):
        next(row for row in head if row.cells).cells.insert(0, "")
    yield from chain(head, rows)


def _has_row_names(rows: Sequence[Row]) -> bool:
    """R's write.table numbers the rows, and gives that column no heading. Between commas it may be a decimal comma."""
    if len(rows) < 2 or rows[0].separator == "," or len(header := rows[0].cells) < 2:
        return False
    if any(cell[:1].isdigit() for cell in header) or any(len(row.cells) != len(header) + 1 for row in rows[1:]):
        return False
    numbers = {row.cells[0] for row in rows[1:] if row.cells[0].isdecimal()}
    return len(numbers) == len(rows) - 1 and any(row.cells[-1] for row in rows[1:])


def _records(path: Path, lines: Iterable[str], separator: str) -> Iterator[Row]:
    """Each with its first line. One of several lines is read strictly, or a stray quotation mark would swallow rows."""
    read = partial(csv.reader, delimiter=separator, skipinitialspace=True)
    lines, copies = tee(lines)
    reader, first = read(lines), 1
    try:
        for cells in reader:
            own_lines = list(islice(copies, reader.line_num + 1 - first))
            yield Row(first, cells if len(own_lines) == 1 else next(read(own_lines, strict=True)), separator)
            first = reader.line_num + 1
    except csv.Error as error:
        raise UserError(f"{path}, line {first}: {error}. Is a quotation mark left open?") from error


def _separator(lines: list[str], is_header: HeaderTest, is_csv: bool) -> str:
    for line in lines[:_HEADER_SEARCH]:
        for mark in _SEPARATORS:
            if mark in line and is_header(list(map(column_key, line.split(mark)))):
                return mark
    filled = [line for line in lines if line.strip() and not line.startswith("#")]
    if filled and all("\t" in line.strip() for line in filled):
        return "\t"
    from clevercsv import Detector

    sample = "".join(filled)[:20_000]
    sample = sample if is_csv else _QUERY.sub("", sample)
    present = [mark for mark in _SEPARATORS if mark in sample]
    if len(present) < 2:
        return present[0] if present else " "
    dialect = Detector().detect(sample, delimiters=present)
    return str(dialect.delimiter) if dialect and dialect.delimiter else present[0]


def column_key(name: str) -> str:
    """`Success rate`, `success_rate` and `SUCCESS-RATE` are one column."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


def read_columns(
    path: Path, names: Sequence[str], optional: Sequence[str] = (), synonyms: Mapping[str, str] | None = None
) -> list[Row]:
    """The named columns, below whichever row is their header. An optional column that is absent reads as empty.

    `synonyms` gives the column that another heading stands for. Both are written as their `column_key`.
    """
    wanted = [column_key(name) for name in names]

    def meant(keys: list[str]) -> list[str]:
        return [key if (other := (synonyms or {}).get(key, key)) in keys else other for key in keys]

    rows, above = read_rows(path, lambda keys: set(wanted) <= set(meant(keys))), []
    for header in islice(rows, _HEADER_SEARCH):
        keys = meant([column_key(cell) for cell in header.cells])
        if set(wanted) <= set(keys):
            break
        above.append(header)
    else:
        if not above:
            raise UserError(f"{path} is empty.")
        best = max(above, key=lambda row: (len({*map(column_key, row.cells)} & {*wanted}), sum(map(bool, row.cells))))
        missing = [name for name, key in zip(names, wanted, strict=True) if key not in map(column_key, best.cells)]
        raise UserError(f"{path} has no column {listed(missing)}. Line {best.line} has: {listed(best.cells)}.")
    for name in [*names, *optional]:
        if keys.count(column_key(name)) > 1:
            raise UserError(f"{path}, line {header.line}: two columns are named {name}. Rename one of them.")
    places = [keys.index(key) if key in keys else len(keys) for key in map(column_key, [*names, *optional])]
    picked = []
    for row in rows:
        if any(row.cells[len(keys) :]):
            raise UserError(
                f"{path}, line {row.line} has {len(row.cells)} cells, and the header has {len(keys)}. "
                "Is a decimal comma or a separator left unquoted?"
            )
        if row.cells != header.cells:  # Pasted exports repeat their header.
            picked.append(row._replace(cells=[row.cell(place) for place in places]))
    return picked


def listed(names: Iterable[str]) -> str:
    return ", ".join(name[:60] for name in islice(filter(None, names), 30))


def is_missing(cell: str) -> bool:
    return cell.casefold() in _MISSING
