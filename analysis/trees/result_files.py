"""The rows of a tree test's results, as other tools export them. Nothing here knows the tree."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser

from analysis.tables import MAX_ROWS_ABOVE_HEADER, Row, Table, column_key, is_marker, read_rows, read_table
from analysis.tables.names import plain_id
from analysis.tables.numerals import read_numbers
from analysis.trees.tree import tidy_label
from crawler.errors import UserError

MAX_ROWS = 500_000
_HEADINGS = {
    "participant": "respondent, respondent number, respondent id, participant id, participant number, user id, id",
    "question": "task, task number, task id, task no, question number, question id",
    "text": "task text, question text, task description",
    "path": "path taken, paths, clicks path",
    "result": "path outcome, outcome, task result, task outcome, success",
    "seconds": "time spent (seconds), time spent, time taken (seconds), time taken (s), time taken, time (s), time",
    "destination": "final destination, nominated, answer",
    "site": "tree",
}
SYNONYMS = {column_key(other): name for name, others in _HEADINGS.items() for other in others.split(", ")}
# In a table with one row for each participant, such as `Task 1 Path Taken`.
_TASK_COLUMN = re.compile(r"(?:task|t)(\d+)(\D+)")
_CLOCK = re.compile(r"(?:(\d+):)?(\d+):(\d\d(?:[.,]\d+)?)")
_TAG = re.compile(r"</?(?:div|p|br|span|b|i|u|em|strong)\b[^<>]*>|&\w+;")
LEFT_OUT = ("abandoned", "incomplete", "excluded", "rejected", "screenedout", "withdrawn", "running", "waiting")


class Record(NamedTuple):
    """What an export says of one participant and one question. A column that it lacks is empty, or None."""

    line: int
    participant: str
    question: str
    text: str
    path: str
    result: str
    destination: str | None
    seconds: float | None
    site: str


class Export(NamedTuple):
    """The records of a file, and the participants who are left out because it says that they did not finish."""

    records: list[Record]
    left_out: set[str]
    cohort: str  # only navlab's own exports name one


def read_records(path: Path) -> Export:
    """Read a table with a row for each participant and question, or with columns for each task. Raises UserError."""
    task_path = _first_task_path(path)
    table = read_table(path, ["participant", task_path] if task_path else ["participant", "question", "path"], SYNONYMS)
    rows = list(islice(table.rows, MAX_ROWS + 1))
    if len(rows) > MAX_ROWS:
        raise UserError(f"{path} has more than the {MAX_ROWS:,} rows that navlab reads of a tree test.")
    who = table.place("participant")
    status = table.place("status")
    left_out = {plain_id(row.cell(who)) for row in rows if column_key(row.cell(status)) in LEFT_OUT}
    rows = [row for row in rows if plain_id(row.cell(who)) not in left_out]
    records = _by_task(table, rows) if task_path else _by_row(table, rows)
    cohort = rows[0].cell(table.place("cohort")) if rows else ""
    return Export([record for record in records if _was_asked(record)], left_out, cohort)


def _task_column(key: str) -> tuple[str, str] | None:
    """Return the task's number and the field, if the column with this key belongs to one task."""
    match = _TASK_COLUMN.fullmatch(key)
    if match is None:
        return None
    return match[1], SYNONYMS.get(match[2], match[2])


def _is_task_path(key: str) -> bool:
    column = _task_column(key)
    return column is not None and column[1] == "path"


def _first_task_path(path: Path) -> str | None:
    """Return the heading of the first task's path, if the table has columns for each task."""

    def is_header(keys: list[str]) -> bool:
        return any(_is_task_path(key) or SYNONYMS.get(key, key) == "path" for key in keys)

    for row in islice(read_rows(path, is_header), MAX_ROWS_ABOVE_HEADER):
        if is_header(row.column_keys):
            return next((cell for cell in row.cells if _is_task_path(column_key(cell))), None)
    return None


def _was_asked(record: Record) -> bool:
    return not (is_marker(record.path) and is_marker(record.result) and record.seconds is None)


def _by_row(table: Table, rows: Sequence[Row]) -> Iterator[Record]:
    places = {name: table.place(name) for name in _HEADINGS}
    return _records(table, rows, places)


def _by_task(table: Table, rows: Sequence[Row]) -> Iterator[Record]:
    tasks: dict[str, dict[str, int | None]] = {}
    for place, key in enumerate(table.keys):
        if column := _task_column(key):
            number, name = column
            tasks.setdefault(number, {"participant": table.place("participant")})[name] = place
    for number, places in tasks.items():
        if "path" in places:
            yield from (record._replace(question=number) for record in _records(table, rows, places))


def _records(table: Table, rows: Sequence[Row], places: dict[str, int | None]) -> Iterator[Record]:
    for row, seconds in zip(rows, _seconds(table, rows, places.get("seconds")), strict=True):
        cells = {name: row.cell(places.get(name)) for name in _HEADINGS}
        yield Record(
            line=row.line,
            participant=plain_id(cells["participant"]),
            question=plain_id(cells["question"]),
            text=cells["text"],
            path=cells["path"],
            result=cells["result"],
            destination=None if places.get("destination") is None else cells["destination"],
            seconds=seconds,
            site=cells["site"],
        )


def _seconds(table: Table, rows: Sequence[Row], place: int | None) -> Sequence[float | None]:
    """Return the column's times, which are either all in seconds, or all as on a clock."""
    if place is None:
        return [None] * len(rows)
    clocks = [_CLOCK.fullmatch(row.cell(place)) for row in rows]
    if all(clock or is_marker(row.cell(place)) for clock, row in zip(clocks, rows, strict=True)):
        return [_clock_seconds(clock) if clock else None for clock in clocks]
    where = f"{table.path}: the column {table.header.cell(place)}"
    numbers = read_numbers(rows, place, where)
    for row, number in zip(rows, numbers, strict=True):
        if number is not None and number < 0:
            raise UserError(f"{where} has the negative time {row.cell(place)} on line {row.line}.")
    return numbers


def _clock_seconds(clock: re.Match[str]) -> float:
    hours, minutes, seconds = clock.groups("0")
    return 3600 * int(hours) + 60 * int(minutes) + float(seconds.replace(",", "."))


def plain_text(text: str) -> str:
    """Return a question's words, without the markup that a tool's editor may have put around them.

    >>> plain_text("<div>Fish &amp; chips<br /></div>"), plain_text("Under <5 years")
    ('Fish & chips', 'Under <5 years')
    """
    if _TAG.search(text):
        text = LexborHTMLParser(text).text(separator=" ")
    return tidy_label(text)
