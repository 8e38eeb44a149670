"""A list of sites, as a spreadsheet or as plain text."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from analysis.survey.addresses import Mention, host_in, is_address, sites_in
from analysis.survey.layout import Columns, as_line, find_columns, is_header, is_header_line
from analysis.tables import (
    MAX_ROWS_ABOVE_HEADER,
    Row,
    is_missing,
    is_table_file,
    listed,
    read_rows,
    read_text,
)
from crawler.errors import UserError
from crawler.spec import parse_start
from crawler.web.scope import parse_host
from crawler.web.urls import identity, shown

MAX_SITES = 10_000
MAX_BYTES = 20 * 2**20
_MISTYPED_ADDRESS = re.compile(r"//|\bwww\.|\bhttps?:", re.I)
_NUMBERED_NAME = re.compile(r"\s*#(?:\d| \d+ [^,;|\t]*[,;|\t])")  # such as `# 1 Bank`, which is no comment


class ListedSite(NamedTuple):
    """A site to survey: its home page, its name or "", any further hosts that belong to it, and its group or ""."""

    url: str
    name: str
    domains: list[str]
    group: str


class _Line(NamedTuple):
    number: int
    text: str


class _MentionOnLine(NamedTuple):
    line: int
    mention: Mention


def read_sites(path: Path) -> list[ListedSite]:
    """Return the sites in a text file or a spreadsheet, in their order. Any that is listed twice is `merged`."""
    if path.stat().st_size > MAX_BYTES:
        raise UserError(f"{path} is larger than the {MAX_BYTES // 2**20} MB that a list of sites may have.")
    sites = merged(_listed_site(path, line, mention) for line, mention in _mentions(path))
    if not 0 < len(sites) <= MAX_SITES:
        raise UserError(f"{path} must list between 1 and {MAX_SITES:,} sites, one on each row.")
    return sites


def merged(sites: Iterable[ListedSite]) -> list[ListedSite]:
    """Return each site once, with all its domains and the first name and group given. Stops past `MAX_SITES`."""
    by_page: dict[str, ListedSite] = {}
    for site in sites:
        key = identity(site.url)
        known = by_page.get(key, site)
        names = [one.name for one in (known, site) if one.name != _plain_name(one.url)]
        name = next(filter(None, names), _plain_name(known.url))
        domains = list(dict.fromkeys(known.domains + site.domains))
        by_page[key] = ListedSite(known.url, name, domains, known.group or site.group)
        if len(by_page) > MAX_SITES:
            break
    return list(by_page.values())


def _plain_name(url: str) -> str:
    return shown(url).partition("//")[2].rstrip("/")


def _listed_site(path: Path, line: int, mention: Mention) -> ListedSite:
    try:
        if mention.doubt:
            raise UserError(
                f"cannot tell whether {mention.doubt[:60]!r} is a site. "
                "Put each site on a line of its own, or use a table with the columns url and name."
            )
        url, credentials = parse_start(mention.address)
        if credentials:
            raise UserError("a survey takes no passwords. Crawl that site by itself.")
        domains = [parse_host(host) for host in mention.domains]
    except UserError as error:
        raise UserError(f"{path}, line {line}: {error}") from None
    name = "" if is_missing(mention.name) else _one_line(mention.name)
    return ListedSite(url, name, domains, _one_line(mention.group))  # A group NA may be a place.


def _one_line(text: str) -> str:
    """Return the text with single spaces, and without NUL, which PostgreSQL cannot store."""
    return " ".join(text.replace("\0", "").split())


def _mentions(path: Path) -> Iterator[_MentionOnLine]:
    """Each site as it was written, with its line."""
    is_table = is_table_file(path)
    if not is_table:
        lines = read_text(path).splitlines()
        first = next((line for line in lines if sites_in(line) or is_header_line(line)), "")
        if not is_header_line(first):
            return _without_header(path, (_Line(number, text) for number, text in enumerate(lines, 1)), is_table)
    rows = (row for row in read_rows(path, is_header) if not _is_comment(row))
    head = list(islice(rows, MAX_ROWS_ABOVE_HEADER))
    unmarked = [row for row in head if not _is_marked(row)]
    columns = find_columns(unmarked) or find_columns(head)
    if columns:
        below = (row for row in chain(head, rows) if row.line > columns.header.line)
        return _below_header(path, columns, below)
    return _without_header(path, (_Line(row.line, as_line(row)) for row in chain(head, rows)), is_table)


def _is_marked(row: Row) -> bool:
    return row.cells[0].startswith("# ")


def _is_comment(row: Row) -> bool:
    """A marked row that has an address in a later cell may be a site whose name begins with the mark."""
    return _is_marked(row) and not any(map(is_address, row.cells[1:]))


def _below_header(path: Path, columns: Columns, rows: Iterable[Row]) -> Iterator[_MentionOnLine]:
    width = len(columns.header.cells)
    for row in rows:
        if row.cells == columns.header.cells:  # Pasted exports repeat their header.
            continue
        if _is_marked(row) and (columns.url == 0 or not is_address(row.cell(columns.url))):
            continue
        if _is_marked(row) and not row.cells[0][2:3].isdigit():
            raise _comment_or_site(path, row.line)
        if any(row.cells[width:]):
            raise UserError(
                f"{path}, line {row.line} has {len(row.cells)} cells, and the header has {width}. "
                "Put a name that holds a comma between quotation marks."
            )
        typed = row.cell(columns.url)
        found = [Mention(typed)] if is_address(typed) else sites_in(typed)
        if not found:
            raise _no_address(path, row.line, typed or as_line(row))
        name = row.cell(columns.name)
        hosts = row.cell(columns.domains)
        group = row.cell(columns.group)
        domains = [] if is_missing(hosts) else re.findall(r"[^\s,;|]+", hosts)
        for mention in found:
            completed = replace(mention, name=name or mention.name, domains=mention.domains + domains, group=group)
            yield _MentionOnLine(row.line, completed)


def _without_header(path: Path, lines: Iterable[_Line], is_table: bool) -> Iterator[_MentionOnLine]:
    """Lines above the first site are a title. In a table, tabs stand between a line's cells."""
    has_begun = False
    for number, line in lines:
        if _NUMBERED_NAME.match(line) and sites_in(line):
            raise _comment_or_site(path, number)
        if not line.strip(' \t,;|"') or line.lstrip().startswith("#"):
            continue
        found = sites_in(line)
        if not found and (has_begun or _MISTYPED_ADDRESS.search(line) or host_in(line)):
            raise _no_address(path, number, line)
        for mention in found:
            if _MISTYPED_ADDRESS.search(mention.name):
                raise _no_address(path, number, mention.name)
            if is_table and "\t" in mention.name:
                words = listed(mention.name.split("\t"))
                raise UserError(
                    f"{path}, line {number}: cannot tell what these are: {words}. "
                    "Add a header with url and any of name, domains and group."
                )
            has_begun = True
            yield _MentionOnLine(number, mention)


def _comment_or_site(path: Path, line: int) -> UserError:
    return UserError(f"{path}, line {line}: cannot tell whether this is a comment or a site. Remove the # or the line.")


def _no_address(path: Path, line: int, text: str) -> UserError:
    return UserError(f"{path}, line {line}: expected a web address or a host name, found {text.strip()[:60]!r}.")
