"""The layout of a table of sites: which row is its header, and which columns hold what."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from analysis.survey.addresses import is_address, sites_in
from analysis.tables import Row, column_key

# The headings of each column, likeliest first. Beside a column of addresses, `site` holds names and `domain` hosts.
_URL = ("url", "webaddress", "website", "homepage", "home", "address", "link", "host", "domain", "site")
_NAME = ("name", "sitename", "site", "title", "label", "organisation", "organization")
_DOMAINS = ("domains", "extradomains", "otherdomains", "hosts", "extrahosts", "domain")
_GROUP = ("group", "groups", "category", "sector", "country", "region", "type", "kind", "area", "county", "state")
_NOT_A_NAME = re.compile(r"|no|nr|.*(?:id|code|notes?|comments?|remarks?|address|email|phone|date|status)")


@dataclass(frozen=True)
class Columns:
    """The header, and the place of each column from 0. One that the table lacks is None."""

    header: Row
    url: int
    name: int | None
    domains: int | None
    group: int | None


def is_header(keys: list[str]) -> bool:
    """Return whether a row with these `column_key`s names a column of addresses."""
    return any(key in _URL or key.endswith(("url", "website", "homepage")) for key in keys)


def is_header_line(line: str) -> bool:
    """Return whether a line of plain text heads a table.

    Between spaces every word must be a known heading, or the title `Our website list` would be one.
    """
    if sites_in(line) or line.startswith("# "):
        return False
    if "\t" in line.strip():  # Cells pasted from a spreadsheet.
        return True
    keys = [column_key(cell) for cell in re.split(r"[,;|]", line)]
    if len(keys) > 1:
        return is_header(keys)
    keys = [column_key(word) for word in line.split()]
    return len(keys) > 1 and is_header(keys) and set(keys) <= {*_URL, *_NAME, *_DOMAINS, *_GROUP}


def as_line(row: Row) -> str:
    """Return a row as a line of text, with tabs between its cells unless it was split at spaces."""
    separator = " " if row.separator == " " else "\t"
    return separator.join(row.filled)


def find_columns(head: list[Row]) -> Columns | None:
    """Return the columns of a table with these first rows, or None if it has no header above its first address."""
    start = next((place for place, row in enumerate(head) if sites_in(as_line(row))), None)
    if start is None:
        return None
    header = _find_header(head[:start])
    if header is None:
        return None
    body = head[start:]
    keys = header.column_keys
    url = _address_column(keys, body)
    if url is None:
        return None
    others = [index for index in range(len(keys)) if index != url]
    name = _column(keys, _NAME, others)
    domains = _column(keys, _DOMAINS, others)
    group = _column(keys, _GROUP, others)
    if name is None:
        name = _likeliest_names(keys, body, [index for index in others if index not in (domains, group)])
    return Columns(header, url, name, domains, group)


def _find_header(rows: list[Row]) -> Row | None:
    """The widest of these rows with a known heading, or else the last. A header has at least two cells."""
    possible = [row for row in rows if row.separator != " " or is_header_line(as_line(row))]
    if not possible:
        return None
    known = [row for row in possible if is_header(row.column_keys)]
    header = max(known, key=lambda row: len(row.filled), default=possible[-1])
    if len(header.filled) < 2:
        return None
    return header


def _address_column(keys: list[str], body: list[Row]) -> int | None:
    """Among the columns that hold any address, the one with the likeliest heading, or else with the most."""
    with_addresses = [index for index in range(len(keys)) if any(sites_in(row.cell(index)) for row in body)]
    by_heading = _column(keys, _URL, with_addresses)
    if by_heading is not None:
        return by_heading

    def addresses_in(index: int) -> int:
        return len([row for row in body if is_address(row.cell(index))])

    return max(with_addresses, key=addresses_in, default=None)


def _likeliest_names(keys: list[str], body: list[Row], among: list[int]) -> int | None:
    """Of the columns of words that could be names, the first with `name` in its heading, or else the first."""
    free = [index for index in among if not _NOT_A_NAME.fullmatch(keys[index])]
    worded = [index for index in free if any(_is_words(row.cell(index)) for row in body)]
    for index in worded:
        if "name" in keys[index]:
            return index
    return worded[0] if worded else None


def _column(keys: list[str], headings: Iterable[str], among: list[int]) -> int | None:
    for heading in headings:
        for index in among:
            if keys[index] == heading:
                return index
    return None


def _is_words(cell: str) -> bool:
    return any(map(str.isalpha, cell)) and not is_address(cell)
