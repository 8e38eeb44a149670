"""Reading a table as people save it: any usual separator or encoding, or a spreadsheet."""

import csv
import io
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice, tee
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
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?", re.I)
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")


class Row(NamedTuple):
    line: int
    cells: list[str]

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


def read_rows(path: Path, names: Sequence[str] = ()) -> Iterator[Row]:
    """The rows that hold anything, with their cells trimmed. `names` are columns that the header should have."""
    rows = _sheet_rows(path) if path.suffix.lower() in SPREADSHEETS else _text_rows(path, names)
    for line, cells in rows:
        cells = [unguard(cell.strip()) for cell in cells]
        if any(cells):
            yield Row(line, cells)


def _sheet_rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    from python_calamine import CalamineError, CalamineWorkbook

    check_size(path)
    try:
        book = CalamineWorkbook.from_path(path)
        sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names]
    except CalamineError as error:
        raise UserError(f"{path} cannot be read as a spreadsheet: {error}") from error
    # The longest sheet holds the data; the others are notes.
    for line, cells in enumerate(max(sheets, key=lambda sheet: sheet.height).to_python(skip_empty_area=False), 1):
        yield line, [str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell) for cell in cells]


def _text_rows(path: Path, names: Sequence[str]) -> Iterator[tuple[int, list[str]]]:
    text = read_text(path)
    if "\0" in text[:4096]:
        raise UserError(f"{path} is not a text table. Save it as CSV, or as a spreadsheet that ends in .xlsx.")
    source = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline="")
    del text
    start = list(islice(source, _SAMPLE_LINES))
    source.seek(0)
    declared = re.fullmatch(r'"?sep=(.)"?\s*', start[0], re.I | re.S) if start else None
    separator = declared[1] if declared else _separator(start, names)
    lines = (line if separator != " " or line[0] not in "#%" else "\n" for line in source)
    yield from islice(_records(path, lines, separator), 1 if declared else 0, None)


def _records(path: Path, lines: Iterable[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each with its first line. One of several lines is read strictly, or a stray quotation mark would swallow rows."""
    read = partial(csv.reader, delimiter=separator, skipinitialspace=True)
    lines, copies = tee(lines)
    reader, first = read(lines), 1
    try:
        for cells in reader:
            own_lines = list(islice(copies, reader.line_num + 1 - first))
            yield first, cells if len(own_lines) == 1 else next(read(own_lines, strict=True))
            first = reader.line_num + 1
    except csv.Error as error:
        raise UserError(f"{path}, line {first}: {error}. Is a quotation mark left open?") from error


def _separator(lines: list[str], names: Sequence[str]) -> str:
    for line in lines[:_HEADER_SEARCH] if names else ():
        for mark in _SEPARATORS:
            if mark in line and {*map(column_key, names)} <= {*map(column_key, line.split(mark))}:
                return mark
    from clevercsv import Detector

    sample = "".join(line for line in lines if line.strip() and not line.startswith("#"))[:20_000]
    present = [mark for mark in _SEPARATORS if mark in sample]
    if len(present) < 2:
        return present[0] if present else " "
    dialect = Detector().detect(sample, delimiters=present)
    return str(dialect.delimiter) if dialect and dialect.delimiter else present[0]


def column_key(name: str) -> str:
    """`Success rate`, `success_rate` and `SUCCESS-RATE` are one column."""
    return re.sub(r"[\W_]+", "", name.casefold())


def read_columns(
    path: Path, names: Sequence[str], optional: Sequence[str] = (), synonyms: Mapping[str, str] | None = None
) -> list[Row]:
    """The named columns, below whichever row is their header. An optional column that is absent reads as empty.

    `synonyms` gives the column that another heading stands for. Both are written as their `column_key`.
    """
    rows = read_rows(path, names)
    wanted = [column_key(name) for name in names]
    above = []
    for header in islice(rows, _HEADER_SEARCH):
        keys = [column_key(cell) for cell in header.cells]
        keys = [key if (meant := (synonyms or {}).get(key, key)) in keys else meant for key in keys]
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
            picked.append(Row(row.line, [row.cell(place) for place in places]))
    return picked


def listed(names: Iterable[str]) -> str:
    return ", ".join(name[:60] for name in islice(filter(None, names), 30))


def is_missing(cell: str) -> bool:
    return cell.casefold() in _MISSING


def read_numbers(cells: Sequence[tuple[int, str]], where: str) -> list[float | None]:
    """One column's numbers, given with their lines. The whole column decides what its decimal mark is."""
    texts = [
        (line, None if is_missing(cell) else re.sub(r"[\s'’]", "", cell).replace("−", "-")) for line, cell in cells
    ]
    present = [(line, text) for line, text in texts if text]
    marks: dict[str, tuple[int, str]] = {}
    for line, text in present:
        found = re.findall("[.,]", text)
        if found and not _GROUPED.fullmatch(text):
            repeated = found.count(found[-1]) > 1
            marks.setdefault({".": ",", ",": "."}[found[-1]] if repeated else found[-1], (line, text))
    if len(marks) > 1:
        (first, one), (second, other) = sorted(marks.values())
        raise UserError(f"{where} mixes decimal marks: {one} on line {first} and {other} on line {second}.")
    if not marks and (unclear := next(((line, text) for line, text in present if "," in text), None)):
        raise UserError(
            f"{where}, line {unclear[0]}: the comma in {unclear[1]} may mark decimals or thousands. "
            "Save the column with decimal points and no thousands separator."
        )
    decimal = next(iter(marks), ".")
    thousands = re.compile(rf"(?<=\d)[{'.' if decimal == ',' else ','}](?=\d{{3}}(?!\d))")
    numbers: list[float | None] = []
    for line, typed in texts:
        plain = thousands.sub("", typed).replace(decimal, ".") if typed else None
        if plain is not None and not (_NUMBER.fullmatch(plain) and math.isfinite(float(plain))):
            raise UserError(f"{where}, line {line}: expected a number, found {(typed or '')[:60]}.")
        numbers.append(None if plain is None else float(plain))
    return numbers
