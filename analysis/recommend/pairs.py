"""Reading a table of pairs: users and their items, users and their contacts, or items and their tags."""

import re
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from analysis.tables import MAX_ROWS_ABOVE_HEADER, Row, listed, read_rows
from analysis.tables.names import plain_id
from crawler.errors import UserError

# These match a heading's `column_key`.
USER_HEADING = re.compile(
    r"(?:user|person|member|listener|reader|customer|participant|trial|from|source|follower)[1a]?(?:id|name)?1?|uid"
)
ITEM_HEADING = re.compile(
    r"(?:item|artist|product|page|url|movie|film|song|track|photo|favou?rite|interest)s?(?:id|name)?"
)
_OTHER_HEADING = re.compile(
    r"(?:friend|contact|to|target|follow(?:s|e[ed])|tag|feature|word|genre)(?:id|name)?|user(?:id)?[2b](?:id)?"
)
_EXTRA_HEADING = re.compile(r"id|index|row|weight|rating|count|plays|score|time|timestamp|date|")
_UNNAMED = (("V1", "V2"), ("X1", "X2"), ("Column1", "Column2"))  # as R and Excel head columns that have no name
_NO_VALUE = ("", "NA", "#N/A", "NaN")
_MAX_HEADER_ROW = 5  # among the rows with more than one cell


class _Layout(NamedTuple):
    """The places of the two columns, and the row at which the table begins."""

    first: int
    second: int
    top: Row
    has_header: bool


def read_pairs(path: Path, first: re.Pattern[str] = USER_HEADING) -> list[tuple[str, str]]:
    """Return the pairs in a table, given the headings that the column of their first values may have.

    Without a header that it knows, it reads the first two columns. Any weight is ignored. Raises UserError if the
    columns are unclear or a value is missing.
    """

    def is_header(keys: list[str]) -> bool:
        others = [key for key in keys if not first.fullmatch(key)]
        return others != keys and any(_is_second_heading(key) for key in others)

    rows = (row for row in read_rows(path, is_header) if not row.cells[0].startswith(("# ", "% ")))
    head = list(islice(rows, MAX_ROWS_ABOVE_HEADER))
    layout = _find_layout(path, head, first)
    pairs = []
    for row in chain(head, rows):
        if row.line < layout.top.line or (layout.has_header and row.cells == layout.top.cells):
            continue
        one = row.cell(layout.first)
        other = row.cell(layout.second)
        if one in _NO_VALUE or other in _NO_VALUE:
            raise UserError(f"{path}, line {row.line}: expected two values, found {listed(row.cells)}.")
        pairs.append((plain_id(one), plain_id(other)))
    return pairs


def _find_layout(path: Path, head: list[Row], first: re.Pattern[str]) -> _Layout:
    wide = [row for row in head if len(row.filled) > 1]
    if not wide:
        raise UserError(f"{path} holds no pairs: expected two columns.")
    widths_met = set()
    for row in wide[:_MAX_HEADER_ROW]:
        if len(row.filled) in widths_met:
            continue  # A row below one of its own width is data, whatever it says.
        widths_met.add(len(row.filled))
        if layout := _named_layout(path, row, first):
            return layout
    return _unnamed_layout(path, wide)


def _named_layout(path: Path, row: Row, first: re.Pattern[str]) -> _Layout | None:
    """The layout, if this row is a header with a known heading for the first column."""
    keys = row.column_keys
    first_place = next((place for place, key in enumerate(keys) if first.fullmatch(key)), None)
    if first_place is None:
        return None
    rest = [place for place in range(len(keys)) if place != first_place]
    others = [place for place in rest if not _EXTRA_HEADING.fullmatch(keys[place])]
    if not others:
        if any(keys[place] for place in rest):
            raise _unclear(path, row)  # Such as users with their weights, and no items.
        return None
    named = [place for place in others if _is_second_heading(keys[place])]
    if not named and any(keys[place][-1].isdigit() for place in [first_place, *others]):
        return None  # Such as `user1,user7`, which is data.
    possible = named or others
    if len(possible) > 1:
        raise _unclear(path, row)
    return _Layout(first_place, possible[0], row, has_header=True)


def _unnamed_layout(path: Path, wide: list[Row]) -> _Layout:
    """The first two columns. Their top row is a header if a program made it up, or if it has words above numbers."""
    top = wide[0]
    first, second, *further = [place for place, cell in enumerate(top.cells) if cell]
    is_above_numbers = len(wide) > 1 and not top.cell(first).isdecimal() and wide[1].cell(first).isdecimal()
    has_header = is_above_numbers or (top.cell(first), top.cell(second)) in _UNNAMED
    if has_header and further:
        raise _unclear(path, top)
    return _Layout(first, second, top, has_header)


def _is_second_heading(key: str) -> bool:
    return bool(ITEM_HEADING.fullmatch(key) or _OTHER_HEADING.fullmatch(key))


def _unclear(path: Path, row: Row) -> UserError:
    return UserError(
        f"{path}: cannot tell which two columns hold the pairs, among: {listed(row.cells)}. "
        "Name them user and item, user and contact, or item and tag."
    )
