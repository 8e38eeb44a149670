"""Whether a table has several rows for one participant, which the tests would count as different people."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from analysis.observations.summary_rows import Observed
from analysis.tables import Row, Table, is_missing
from analysis.words import joined
from crawler.errors import UserError

_NUMBER = r"(?:private|public|external)?(?:id|uuid|no|nr|num|number|nummer|code|key|identifier)"
_PARTICIPANT = r"(?:participant|respondent|subj|teilnehmer(?:in)?|proband(?:en|in)?|versuchsperson(?:en)?|vpn?|pp[nt]?)"
_ROLE = r"(?:subject|sub|person|user|tester|worker|student|pupil|patient|p)"
_SURE = re.compile(rf"{_PARTICIPANT}(?:{_NUMBER}|name|label)?|(?!tester){_ROLE}{_NUMBER}|prolificp?id|pid")
# These may number people or rows.
_ID = re.compile(r"(?:record|response|case|session|run|submission|unique|s|u|uu|gu)?id|case")
# These may name people, or kinds of people, or whoever ran the session.
_MAYBE = re.compile(rf"{_ROLE}(?:name)?|tester{_NUMBER}|(?:full)?name|code|(?:recipient)?e?mail(?:address|adresse)?")
_IDENTIFIER = re.compile(r"[\d@]")
_MAX_KINDS = 5


def spelling_key(spelling: str) -> str:
    """Return a key that is the same whatever the letter case, spacing, stored accents and closing full stop."""
    return " ".join(unicodedata.normalize("NFKC", spelling).casefold().split()).removesuffix(".")


def people_columns(source: Table, taken: Sequence[int]) -> list[int]:
    """Return the places of the columns whose headings suggest that they name participants, less those `taken`."""
    return [
        place
        for place, key in enumerate(source.keys)
        if place not in taken
        and any(pattern.fullmatch(key) for pattern in (_SURE, _ID, _MAYBE))
        and source.header.cell(place) != "p"  # That is a probability, unlike P#.
    ]


def check_people(source: Table, rows: Sequence[Row], observed: Sequence[Observed], places: Sequence[int]) -> list[str]:
    """Refuse a participant with several rows in one cell, and return notes on repeats that may be different people.

    `rows` also holds those with a missing value, since a name in merged cells may stand in one of them.
    """
    columns = [_Column(source, place, rows, observed, is_only=len(places) == 1) for place in places]
    sure = [column for column in columns if _SURE.fullmatch(column.key)]
    ids = [column for column in columns if _ID.fullmatch(column.key) and column.is_unique]
    is_settled = any(not column.counts_rows() for column in ids)
    notes = []
    for column in sure or columns:
        if column.crowded:
            if sure or (not is_settled and column.names_people(has_id=bool(ids))):
                raise column.refusal()
            if column.is_of_kinds(has_id=bool(ids)):
                continue
        if repeated := column.repeated():
            unit = "row" if column.crowded else "cell"
            notes.append(
                f"More than one {unit} has the {column.heading} {joined(repeated, most=3)}. The tests take each row "
                f"for a different person, and do not hold if these are the same people. If so, add "
                f"--subject {column.heading}."
            )
    return notes


class _Column:
    """The observations under each name in one column. `crowded` has the lines of each name that repeats in a cell."""

    def __init__(
        self, source: Table, place: int, rows: Sequence[Row], observed: Sequence[Observed], is_only: bool
    ) -> None:
        self.key = source.keys[place]
        self.heading = source.header.cell(place)
        self._path = source.path
        self._place = place
        self._names = names_by_line(rows, place, is_sure=is_only and _MAYBE.fullmatch(self.key) is None)
        self._people: dict[str, list[Observed]] = defaultdict(list)
        for one in observed:
            if name := self._names.get(one.row.line):
                self._people[spelling_key(name)].append(one)
        self.is_unique = len(self._people) == len(observed)
        fullest = (_fullest_cell(own) for own in self._people.values() if len(own) > 1)
        self.crowded = [own for own in fullest if len(own) > 1]

    def repeated(self) -> list[str]:
        return [self._names[own[0].row.line] for own in self._people.values() if len(own) > 1]

    def counts_rows(self) -> bool:
        """Return whether the names are rising numbers, which may only count the rows."""
        if not all(name.isdecimal() for name in self._people):
            return False
        return all(float(one) < float(other) for one, other in pairwise(self._people))

    def is_of_kinds(self, has_id: bool) -> bool:
        """Return whether the names are a few words that the groups share, such as novice and expert."""
        if self._has_identifiers():
            return False
        is_shared = any(len({one.cell for one in own}) > 1 for own in self._people.values())
        if has_id:
            return is_shared or len(self._people) < 3
        return is_shared and len(self._people) <= _MAX_KINDS

    def names_people(self, has_id: bool) -> bool:
        """Return whether its repeats are of one person. Two people may be named Anna, but most names are unique."""
        if _ID.fullmatch(self.key) or self._has_identifiers():
            return True
        return not self.is_of_kinds(has_id) and len(self.crowded) >= len(self._people) / 2

    def refusal(self) -> UserError:
        own = self.crowded[0]
        name = self._names[own[0].row.line][:60]
        lines = joined([str(one.row.line) for one in own])
        merged = ""
        if not all(one.row.cell(self._place) for one in own):
            merged = " An empty cell is read as the one above it, as in merged cells. Fill it in if it is someone else."
        return UserError(
            f"{self._path} has several rows for one participant in one cell: {self.heading} {name} is on lines "
            f"{lines}.{merged} The tests would count these as different people. Give each participant one row, "
            f"such as their mean, or add --subject {self.heading}. If the column {self.heading} does not "
            "name participants, rename it."
        )

    def _has_identifiers(self) -> bool:
        return sum(1 for name in self._people if _IDENTIFIER.search(name)) > len(self._people) / 2


def names_by_line(rows: Sequence[Row], place: int, is_sure: bool) -> dict[int, str]:
    """Return the name in the column `place` on each line that has one.

    Merged cells leave it only on a person's first row. An empty cell is read so if `is_sure`, or if most names have one
    below them.
    """
    names = {row.line: row.cell(place) for row in rows if not is_missing(row.cell(place))}
    continued = sum(1 for row, below in pairwise(rows) if row.line in names and not below.cell(place))
    if is_sure or (continued > len(names) / 2 and rows[0].line in names):
        for row, below in pairwise(rows):
            if row.line in names and not below.cell(place):
                names[below.line] = names[row.line]
    return names


def _fullest_cell(own: Sequence[Observed]) -> list[Observed]:
    cells = [tuple(map(spelling_key, one.cell)) for one in own]
    fullest, _ = Counter(cells).most_common(1)[0]
    return [one for one, cell in zip(own, cells, strict=True) if cell == fullest]
