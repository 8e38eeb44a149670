"""Reading a table as people save it: any usual separator or encoding, or a spreadsheet."""

from analysis.tables.cells import (
    MAX_ROWS_ABOVE_HEADER,
    TRUTHS,
    Cells,
    HeaderTest,
    Row,
    column_key,
    is_marker,
    is_missing,
    listed,
)
from analysis.tables.files import MAX_BYTES, check_size, decode, read_text
from analysis.tables.reading import (
    Table,
    has_one_column,
    is_spreadsheet,
    is_table_file,
    read_by_column,
    read_column,
    read_columns,
    read_rows,
    read_table,
)

__all__ = [
    "MAX_BYTES",
    "MAX_ROWS_ABOVE_HEADER",
    "TRUTHS",
    "Cells",
    "HeaderTest",
    "Row",
    "Table",
    "check_size",
    "column_key",
    "decode",
    "has_one_column",
    "is_marker",
    "is_missing",
    "is_spreadsheet",
    "is_table_file",
    "listed",
    "read_by_column",
    "read_column",
    "read_columns",
    "read_rows",
    "read_table",
    "read_text",
]
