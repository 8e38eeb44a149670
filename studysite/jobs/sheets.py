"""A table in a job's output, as the console's `_sheet.html` shows it."""

from collections.abc import Callable, Collection, Sequence
from typing import Any


def sheet(
    header: Sequence[str],
    numeric: Collection[str],
    rows: Sequence[Sequence[str]],
    page_at: Callable[[int, int], int | None],
) -> dict[str, Any]:
    """Return the table as plain data. Each cell has its heading, which a narrow screen shows beside it.

    `numeric` are the headings of numbers. Given a row and a column, `page_at` gives the crawl's page to link to.
    """
    columns = [{"heading": heading, "is_number": heading in numeric} for heading in header]
    cells = [
        [columns[column] | {"text": text, "page": page_at(row, column)} for column, text in enumerate(texts)]
        for row, texts in enumerate(rows)
    ]
    return {"columns": columns, "rows": cells}
