"""The rows of a table that is saved as text, with any usual separator."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice, tee
from pathlib import Path

from analysis.tables.cells import MAX_ROWS_ABOVE_HEADER, HeaderTest, Row, column_key
from analysis.tables.files import read_text
from crawler.errors import UserError

_SEPARATORS = (",", ";", "\t", "|")
_NO_SEPARATOR = "\x1f"  # The reader needs one, and nobody types this.
_SAMPLE_LINES = 200
# An address may hold commas in its query. One that comes before a space or another address still separates.
_QUERY = re.compile(r"(?<=\S)\?(?:(?!https?:)\S)*(?<![,;|])")


def text_rows(path: Path, is_header: HeaderTest) -> Iterator[Row]:
    """Yield every record of the file at `path`, empty ones too. A known header picks the separator."""
    text = read_text(path)
    if "\0" in text[:4096]:
        raise UserError(f"{path} is not a text table. Save it as CSV, or as a spreadsheet that ends in .xlsx.")
    source = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline="")
    del text
    start = list(islice(source, _SAMPLE_LINES))
    source.seek(0)
    declared = re.fullmatch(r'"?sep=(.)"?\s*', start[0], re.I | re.S) if start else None
    is_csv = path.suffix.lower() == ".csv"
    separator = declared[1] if declared else _separator(start, is_header, is_csv)
    lines: Iterable[str] = source
    if separator == " ":
        lines = map(_without_comment, source)
    rows = _records(path, lines, separator)
    if declared:
        next(rows, None)
    head = list(islice(rows, _SAMPLE_LINES))
    filled = [row for row in head if row.cells]
    if _has_row_names(filled):
        filled[0].cells.insert(0, "")
    yield from chain(head, rows)


def whole_lines(path: Path) -> Iterator[Row]:
    """Yield every record of the file at `path` as one cell, with its indent, and without quotation marks around it."""
    lines = io.StringIO(read_text(path), newline="")
    return _records(path, lines, _NO_SEPARATOR)


def _without_comment(line: str) -> str:
    """A comment becomes an empty line, so that the later lines keep their numbers."""
    return "\n" if line[0] in "#%" else line


def _has_row_names(rows: Sequence[Row]) -> bool:
    """R's write.table numbers the rows, and gives that column no heading. Between commas it may be a decimal comma."""
    if len(rows) < 2 or rows[0].separator == "," or len(rows[0].cells) < 2:
        return False
    header = rows[0].cells
    if any(cell[:1].isdigit() for cell in header) or any(len(row.cells) != len(header) + 1 for row in rows[1:]):
        return False
    numbers = {row.cells[0] for row in rows[1:] if row.cells[0].isdecimal()}
    return len(numbers) == len(rows) - 1 and any(row.cells[-1] for row in rows[1:])


def _records(path: Path, lines: Iterable[str], separator: str) -> Iterator[Row]:
    """Yield each record with its first line.

    One of several lines is read again strictly, or a stray quotation mark would swallow rows.
    """
    read = partial(csv.reader, delimiter=separator, skipinitialspace=separator != _NO_SEPARATOR)
    lines, copies = tee(lines)
    reader = read(lines)
    first = 1
    try:
        for cells in reader:
            if reader.line_num == first:
                next(copies)
            else:
                own_lines = list(islice(copies, reader.line_num + 1 - first))
                cells = next(read(own_lines, strict=True))
            yield Row(first, cells, separator)
            first = reader.line_num + 1
    except csv.Error as error:
        raise UserError(f"{path}, line {first}: {error}. Is a quotation mark left open?") from error


def _separator(lines: list[str], is_header: HeaderTest, is_csv: bool) -> str:
    for line in lines[:MAX_ROWS_ABOVE_HEADER]:
        for mark in _SEPARATORS:
            if mark in line and is_header(list(map(column_key, line.split(mark)))):
                return mark
    filled = [line for line in lines if line.strip() and not line.startswith("#")]
    if filled and all("\t" in line.strip() for line in filled):
        return "\t"
    sample = "".join(filled)[:20_000]
    if not is_csv:
        sample = _QUERY.sub("", sample)
    present = [mark for mark in _SEPARATORS if mark in sample]
    if not present:
        return " "
    if len(present) == 1:
        return present[0]
    from clevercsv import Detector  # It takes 0.1 s to load, and most files show their separator without it.

    dialect = Detector().detect(sample, delimiters=present)
    return str(dialect.delimiter) if dialect and dialect.delimiter else present[0]
