"""Reading the cards of a sort from a file."""

from itertools import islice
from pathlib import Path

from analysis.sorts.deck import MAX_CARDS
from analysis.tables import Row, has_one_column, is_spreadsheet, is_table_file, read_column, read_rows, read_text
from analysis.trees.tree import tidy_label
from crawler.errors import UserError

_HEADINGS = ("cardlabel", "cardname", "cardtitle", "card", "cards", "label", "title")
_MAX_ROWS = 20 * MAX_CARDS  # Cards may repeat.
_HEADER_ROWS = 3  # Further down, such a word is more probably a card.


def _has_heading(keys: list[str]) -> bool:
    return any(key in _HEADINGS for key in keys)


def _find_header(rows: list[Row]) -> Row | None:
    return next((row for row in rows[:_HEADER_ROWS] if _has_heading(row.column_keys)), None)


def _from_table(path: Path) -> list[str]:
    rows = list(islice(read_rows(path, _has_heading, shown_in="en"), _MAX_ROWS))
    header = _find_header(rows)
    # Below a lone heading, a comma or a semicolon is part of a card.
    if has_one_column([header] if header else rows) and not is_spreadsheet(path):
        rows = list(islice(read_column(path), _MAX_ROWS))
        header = _find_header(rows)
    if header:
        column = next(header.column_keys.index(heading) for heading in _HEADINGS if heading in header.column_keys)
        return [row.cell(column) for row in rows if row.line > header.line]
    if any(any(row.cells[1:]) for row in rows):
        raise UserError(f"{path.name} has several columns. Call the one with the cards “card”, or save plain text.")
    return [row.cell(0) for row in rows]


def read_cards(path: Path) -> list[str]:
    """Return the cards in plain lines, or in a table's only column or one such as `card`. Raises UserError."""
    written = _from_table(path) if is_table_file(path) else read_text(path).splitlines()
    cards = list(dict.fromkeys(filter(None, map(tidy_label, written))))
    if not 0 < len(cards) <= MAX_CARDS:
        raise UserError(f"A sort may have up to {MAX_CARDS} cards, and {path.name} holds {len(cards) or 'none'}.")
    return cards
