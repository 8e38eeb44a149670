"""The rows of a spreadsheet, at a cost that follows its filled cells and not the distance between them."""

import zlib
from collections.abc import Iterator
from pathlib import Path
from struct import error as StructError
from zipfile import BadZipFile, ZipFile, is_zipfile

from openpyxl.utils.exceptions import InvalidFileException
from python_calamine import CalamineError
from xlrd import XLRDError
from xlrd.compdoc import CompDocError

from analysis.tables import excel, opendocument
from analysis.tables.cells import MAX_ROWS_ABOVE_HEADER, HeaderTest, Row, listed
from analysis.tables.files import MAX_BYTES, check_size
from crawler.errors import UserError

MAX_COMPRESSION = 200  # Real workbooks shrink to a fiftieth at most.
_SMALL_BYTES = 16 * 2**20
# What the readers raise for a damaged file. XML parsers raise a SyntaxError.
_DAMAGE = (
    CalamineError,
    InvalidFileException,
    XLRDError,
    CompDocError,
    BadZipFile,
    zlib.error,
    StructError,
    LookupError,
    ValueError,
    TypeError,
    SyntaxError,
    EOFError,
    NotImplementedError,
)


def sheet_rows(path: Path, is_header: HeaderTest, shown_in: str | None) -> Iterator[Row]:
    """Return the rows of the one sheet that has a known header, or else of the longest: the others are notes."""
    check_size(path)
    try:
        sheets = _read_sheets(path, shown_in)
    except _DAMAGE as error:
        raise UserError(f"{path} cannot be read as a spreadsheet: {error}") from error
    headed = [name for name, rows in sheets.items() if _has_table(rows, is_header)]
    if len(headed) > 1:
        raise UserError(
            f"{path} has such a table on several sheets: {listed(headed)}. Save the one that you mean by itself."
        )
    if headed:
        return iter(sheets[headed[0]])
    longest: list[Row] = max(sheets.values(), key=len, default=[])
    return iter(longest)


def _has_table(rows: list[Row], is_header: HeaderTest) -> bool:
    top = rows[:MAX_ROWS_ABOVE_HEADER]
    return len(rows) > 1 and any(is_header(row.column_keys) for row in top)


def _read_sheets(path: Path, shown_in: str | None) -> dict[str, list[Row]]:
    with path.open("rb") as file:
        is_archive = file.read(2) == b"PK" and is_zipfile(file)
    if not is_archive:
        return excel.read_xls(path, shown_in)
    with ZipFile(path) as archive:
        _check_unpacked_size(path, archive)
        if "content.xml" in archive.namelist():
            return opendocument.read_ods(path, archive, as_shown=shown_in is not None)
        if "xl/workbook.bin" in archive.namelist():
            return excel.read_xlsb(path, archive, shown_in)
        return excel.read_xlsx(path, archive, shown_in)


def _check_unpacked_size(path: Path, archive: ZipFile) -> None:
    unpacked = sum(member.file_size for member in archive.infolist())
    allowed = max(_SMALL_BYTES, MAX_COMPRESSION * path.stat().st_size)
    if unpacked > min(allowed, MAX_BYTES):
        raise UserError(
            f"{path} unpacks to {unpacked // 2**20:,} MB, which is too much for a workbook of its size. "
            "Save the table as CSV."
        )
