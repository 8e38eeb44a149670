"""Reading a file of timed links."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from analysis.communities.timed_links import TimedLinks
from analysis.graph.formats import is_link_list
from analysis.tables import MAX_ROWS_ABOVE_HEADER, Row, Table, listed, read_rows, read_table
from analysis.tables.numerals import read_numbers
from analysis.tables.times import is_time_of_day, read_split_times
from crawler.errors import UserError

_HEADINGS = {
    "source": "from sender src origin node1 user1 person1 persona caller exporter von absender sourceid sourceurl "
    "fromid fromname senderid senderaddress sourcenode",
    "target": "to recipient recipients receiver dst dest destination node2 user2 person2 personb callee importer an "
    "empfänger targetid targeturl toid toname recipientid recipientaddress receiverid targetnode",
    "time": "timestamp datetime when sent sentat created createdat unixtime epoch ts zeit zeitstempel timeutc",
    "date": "day datum",
    "weight": "count strength value gewicht",
}
# These are read only where nothing else gives the times. Left unread, they would pour all periods into one.
_PERIODS = ("period", "quarter", "week", "wave", "snapshot", "timestep", "timeset")
_SYNONYMS = {heading: column for column, headings in _HEADINGS.items() for heading in headings.split()}
# Under an unknown heading, or under none, other numbers might as well be weights.
_DATE = re.compile(
    r"""
    1?\d{9}(?:\d{3})?(?:\.\d+)?$                                # seconds since 1970, or thousandths
    | \d{1,4}([-/.])\d\d?\1\d{1,4} | \d{4}-\d\d$                # in figures
    | (?:19|20)\d\d[01]\d[0-3]\d$                               # 19990503
    | (?:\w+,?\ )?\d\d?\.?[ /-]\w{3,9}[ /-]\d\d                 # 3 May 1999
    | (?:\w+,?\ )?[a-z]{3,9}\.?\ \d\d?(?:st|nd|rd|th)?,?\ \d\d  # May 3, 1999
    """,
    re.VERBOSE | re.IGNORECASE,
)


class _Places(NamedTuple):
    source: int
    target: int
    time: list[int]  # none, one, or those of a date and its time of day
    weight: int | None


def read_timed_links(path: Path) -> TimedLinks | None:
    """Return the links in a file, or None if they have neither times nor weights, as in a site's graph file.

    Raises UserError for a row that lacks an end, or whose time or weight cannot be read.
    """
    if not is_link_list(path):
        return None
    rows = read_rows(path, _is_header)
    head = list(islice(rows, MAX_ROWS_ABOVE_HEADER))
    if any(_is_header(row.column_keys) for row in head):
        return _below_header(read_table(path, ["source", "target"], _SYNONYMS))
    return _without_header(path, head, rows)


def _is_header(keys: list[str]) -> bool:
    return {"source", "target"} <= {_SYNONYMS.get(key, key) for key in keys}


def _below_header(table: Table) -> TimedLinks | None:
    source = table.place("source")
    target = table.place("target")
    assert source is not None and target is not None
    first = next(table.rows, None)
    if first is None:
        raise UserError(f"{table.path} holds no links below its header.")
    places = _Places(source, target, _time_places(table, first), table.place("weight"))
    if not places.time and places.weight is None:
        return None
    links = _read(table.path, [first, *table.rows], places)
    used = {source, target, *places.time, places.weight}
    if unused := listed(heading for place, heading in enumerate(table.header.cells) if place not in used):
        return replace(links, remarks=[*links.remarks, f"These columns were not used: {unused}."])
    return links


def _time_places(table: Table, first: Row) -> list[int]:
    date = table.place("date")
    time = table.place("time")
    if date is not None and time is not None and is_time_of_day(first.cell(time)):
        return [date, time]
    for place in (time, date):
        if place is not None:
            return [place]
    year = table.place("year")
    month = table.place("month")
    if year is not None or month is not None:
        return [place for place in (year, month) if place is not None]
    others = [place for place, key in enumerate(table.keys) if key not in _HEADINGS]
    dated = [place for place in others if _DATE.match(first.cell(place))]
    if len(dated) > 1:
        headings = listed(table.header.cell(place) for place in dated)
        raise UserError(f"{table.path} may have its times in any of these columns: {headings}. Name one of them time.")
    return dated or [place for place in others if table.keys[place] in _PERIODS][:1]


def _without_header(path: Path, head: list[Row], rest: Iterator[Row]) -> TimedLinks | None:
    """Read the layout of SNAP's and KONECT's files: a source, a target, perhaps a weight, and then the time."""
    wide = [row for row in head if len(row.cells) > 2]
    if not wide or not any(map(_DATE.match, wide[-1].cells)):
        return None
    first = wide[0]
    if len(first.cells) > 4 or not _DATE.match(first.cells[-1]):
        raise UserError(
            f"{path}: cannot tell which columns hold each link's two ends and its time. Line {first.line} has: "
            f"{listed(first.cells)}. Name the columns source, target and time."
        )
    time = len(first.cells) - 1
    rows = [row for row in chain(head, rest) if row.line >= first.line]
    return _read(path, rows, _Places(0, 1, [time], 2 if time == 3 else None))


def _read(path: Path, rows: Sequence[Row], places: _Places) -> TimedLinks:
    columns: dict[str, object] = {}
    for name, place in (("source", places.source), ("target", places.target)):
        cells = [row.cell(place) for row in rows]
        if not all(cells):
            row = rows[cells.index("")]
            raise UserError(f"{path}, line {row.line} has no {name}. It has: {listed(row.cells)}.")
        columns[name] = cells
    if places.time:
        columns["time"] = read_split_times(rows, places.time, f"{path}, the column of times")
    if places.weight is not None and any(row.cell(places.weight) for row in rows):
        columns["weight"] = _weights(rows, places.weight, f"{path}, the column of weights")
    return TimedLinks.from_table(pd.DataFrame(columns), path)


def _weights(rows: Sequence[Row], place: int, where: str) -> list[float | None]:
    weights = read_numbers(rows, place, where)
    for row, weight in zip(rows, weights, strict=True):
        if weight is None or weight < 0:
            found = row.cell(place)[:60] or "nothing"
            raise UserError(f"{where}, line {row.line}: expected a number that is not below 0, found {found}.")
    return weights
