"""Questions from a spreadsheet: one row for each question, or one for each question on each site."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from analysis.tables import Row, Table, column_key, read_table
from analysis.words import counted, joined
from crawler.errors import UserError
from studysite.design.schema import MAX_QUESTIONS
from studysite.questions.registry import KINDS
from studysite.questions.text import plain
from studysite.questions.typed.numbers import read_number

MAX_ROWS = 25_000

_LETTERS = "abcdefghijkl"
_PER_SITE = ("text", "correct", "pages", "choices", "tolerance")
_SHARED = ("kind", "scored", "practice")
_NUMBERED = [f"choice{number}" for number in range(1, len(_LETTERS) + 1)]
_OTHER_HEADINGS = {
    "text": ("questiontext", "question", "frage", "task"),  # the likeliest first
    "id": ("questionid",),
    "kind": ("type",),
    "correct": ("answer", "answers", "correctanswer", "correctanswers", "rightanswer", "key", "answerkey", "antwort"),
    "choices": ("options",),
    "pages": ("page", "url", "urls", "answerpage", "answerpages"),
}
_SYNONYMS = {heading: name for name, headings in _OTHER_HEADINGS.items() for heading in headings}
_SYNONYMS |= {
    f"{word}{mark}": name
    for number, name in enumerate(_NUMBERED)
    for word in ("choice", "option")
    for mark in (number + 1, _LETTERS[number])
}
_KINDS = {spelling: kind.name for kind in KINDS.values() for spelling in (kind.name, *kind.synonyms)}
_YES = ("yes", "y", "true", "1", "x", "ja", "wahr")
_NO = ("no", "n", "false", "0", "nein", "falsch")
_SHORT_LABEL = re.compile(r"\S*|\w+ \d+\w?")
_TOLERANCE = re.compile(r"(?:±|\+/?-)?\s*[£€$¥]?\s*([\d.,' ]+?)\s*[£€$¥%]?")


@dataclass
class Question:
    """What the file gives for one question, in a study file's words. What it leaves empty is absent."""

    line: int
    id: str
    shared: dict[str, str] = field(default_factory=dict)  # kind, scored and practice
    sites: dict[str, dict[str, Any]] = field(default_factory=dict)  # text, correct, pages, choices and tolerance
    first_row: dict[str, str] = field(default_factory=dict)


class Sheet(NamedTuple):
    """What was read from one file."""

    questions: list[Question]
    notes: list[str]  # what was not understood, or may have been meant otherwise


def read_questions(path: Path, sites: Sequence[str], language: str = "en") -> Sheet:
    """Return the questions in a CSV or Excel file, for a study with these sites.

    A spreadsheet's cell gives what it shows in the study's language. Raises UserError if rows contradict each other.
    """
    table = read_table(path, ["text"], _SYNONYMS, shown_in=language)
    rows = list(islice(table.rows, MAX_ROWS + 1))
    reader = _Reader(_with_one_text_column(table, rows), sites, language)
    reader.notes += reader.unread_columns(rows)
    for row in rows:
        reader.add(row)
    questions = list(reader.questions.values())
    if not 0 < len(questions) <= MAX_QUESTIONS or len(rows) > MAX_ROWS:
        raise UserError(f"{path} must have between 1 and {MAX_QUESTIONS} questions below its header.")
    return Sheet(questions, list(dict.fromkeys(reader.notes)))


def _with_one_text_column(table: Table, rows: Sequence[Row]) -> Table:
    """Of columns such as Task and Question, the text is the one that holds more than labels, or else the likelier."""
    headings = {place: column_key(table.header.cell(place)) for place, key in enumerate(table.keys) if key == "text"}
    if len(headings) == 1 or len(set(headings.values())) < len(headings):
        return table
    wordy = [place for place in headings if not all(_SHORT_LABEL.fullmatch(row.cell(place)) for row in rows)]
    chosen = min(wordy or headings, key=lambda place: _OTHER_HEADINGS["text"].index(headings[place]))
    del headings[chosen]
    return replace(table, keys=[headings.get(place, key) for place, key in enumerate(table.keys)])


def _bearing_letter(letter: str, choices: Sequence[str]) -> list[str]:
    """Return the choices in which this letter stands alone, as C does in "Band C"."""
    letters = {choice: set(re.findall(r"(?<![^\s(])[a-z](?![^\s).:,\d+])", choice.lower())) for choice in choices}
    if set().union(*letters.values()) == {"a"}:  # Among no other letters, it is an article unless it comes last.
        if letter != "a":
            return []
        return [choice for choice in choices if choice.lower().endswith(" a")]
    return [choice for choice in choices if letter in letters[choice]]


def _parts(cell: str, separator: str = r"[|\n]") -> list[str]:
    return [part.strip() for part in re.split(separator, cell) if part.strip()]


class _Reader:
    """Gathers `questions` and `notes` from a table's rows, one row at a time."""

    def __init__(self, table: Table, sites: Sequence[str], language: str) -> None:
        self.questions: dict[str, Question] = {}
        self.notes: list[str] = []
        self._table = table
        self._sites = sites
        self._language = language
        self._line = 0
        self._seen: dict[tuple[str, ...], int] = {}
        names = ["id", "site", *_SHARED, *_PER_SITE, *_NUMBERED]
        names += [f"{name} {site}" for site in sites for name in _PER_SITE]
        self._places: dict[str, int] = {}  # the index of each column that is understood
        for name in names:
            place = table.place(name)
            if place is not None:
                self._places[name] = place

    def unread_columns(self, rows: Sequence[Row]) -> Iterator[str]:
        """Yield a note for each column that holds something, but is not understood."""
        known = set(self._places.values())
        unread: dict[int, list[str]] = {}
        for row in rows:
            for place, cell in enumerate(row.cells):
                if cell and place not in known:
                    unread.setdefault(place, []).append(cell)
        for place, cells in sorted(unread.items()):
            heading = self._table.header.cell(place)
            column = f"The column “{heading[:60]}”" if heading else "A column with no heading"
            yield f"{column} is not imported. It holds {counted(len(cells), 'value')}, such as “{cells[0][:60]}”."

    def _note(self, message: str) -> None:
        self.notes.append(f"Line {self._line}: {message}.")

    def _refusal(self, message: str) -> UserError:
        return UserError(f"{self._table.path}, line {self._line}: {message}.")

    def add(self, row: Row) -> None:
        """Take in one row, which begins a question or gives it for another site."""
        self._line = row.line
        cells = {name: row.cell(place) for name, place in self._places.items() if row.cell(place)}
        first_line = self._seen.setdefault(tuple(row.cells), row.line)
        if not cells:
            return
        if first_line != row.line:
            self._note(f"this repeats line {first_line}, and is not imported again")
            return
        label = cells.get("id") or cells.get("text", "")
        if plain(label) not in self.questions:
            if "text" not in cells:
                self._note(f"there is no question, so “{joined(cells.values())[:80]}” is not imported")
                return
            name = re.sub(r"\s+", "-", cells.get("id", ""))
            self.questions[plain(label)] = Question(row.line, name, first_row=cells)
        self._add_to(self.questions[plain(label)], label, cells)

    def _add_to(self, question: Question, label: str, cells: dict[str, str]) -> None:
        if "text" not in cells:  # The row continues the question's first.
            cells = {name: cell for name, cell in question.first_row.items() if name in ("text", "tolerance")} | cells
        self._add_shared(question, cells)
        for site in self._named_sites(cells.get("site", "")):
            if site in question.sites:
                raise self._refusal(f"the question {label[:60]} is given twice for the site {site}")
            own = {name: cells[f"{name} {site}"] for name in _PER_SITE if f"{name} {site}" in cells}
            question.sites[site] = self._on_site(cells | own)

    def _named_sites(self, cell: str) -> Sequence[str]:
        if not cell:
            return self._sites
        if cell in self._sites:
            return [cell]
        named = [site for site in self._sites if column_key(cell) == column_key(site)]
        if not named:
            raise self._refusal(f"expected one of the sites {', '.join(self._sites)}, found {cell[:60]}")
        return named

    def _add_shared(self, question: Question, cells: dict[str, str]) -> None:
        for name in _SHARED:
            if name not in cells:
                continue
            value = self._kind(cells[name]) if name == "kind" else self._flag(name, cells[name])
            if question.shared.get(name, value) != value:
                raise self._refusal(f"{name} differs from line {question.line}, but must be the same on every site")
            if name not in question.shared and self._line != question.line:
                self._note(f"{name} cannot differ by site, so “{cells[name]}” also holds for line {question.line}")
            question.shared[name] = value

    def _kind(self, cell: str) -> str:
        if column_key(cell) not in _KINDS:
            *others, last = KINDS
            raise self._refusal(f"expected {', '.join(others)} or {last} as the kind, found {cell[:60]}")
        return _KINDS[column_key(cell)]

    def _flag(self, name: str, cell: str) -> str:
        if cell.lower() not in _YES + _NO:
            raise self._refusal(f"expected yes or no under {name}, found {cell[:60]}")
        return "true" if cell.lower() in _YES else "false"

    def _on_site(self, cells: dict[str, str]) -> dict[str, Any]:
        choices = self._choices(cells)
        given = {
            "text": cells.get("text"),
            "correct": self._correct(cells.get("correct", ""), choices),
            # An address may hold a semicolon or a comma, but no space, and no other address.
            "pages": _parts(cells.get("pages", ""), r"[|\n]|[;,](?=\s*(?:/|https?://))|;\s"),
            "choices": choices,
            "tolerance": self._tolerance(cells["tolerance"]) if "tolerance" in cells else None,
        }
        return {name: value for name, value in given.items() if value}

    def _choices(self, cells: dict[str, str]) -> list[str]:
        choices = _parts(cells.get("choices", ""))
        numbered = [cells[name] for name in _NUMBERED if name in cells]
        if choices and numbered:
            raise self._refusal("the choices are given both in one cell and in a column each")
        if len(choices) == 1:  # One choice would be no choice.
            choices = _parts(choices[0], ";")
        return choices or numbered

    def _correct(self, cell: str, choices: list[str]) -> list[str]:
        """Return the keys in a cell. A single letter may stand for the choice at that place."""
        keys = _parts(cell)
        if len(keys) != 1 or keys[0] in choices:
            return keys
        key = keys[0]
        lettered = dict(zip(_LETTERS, choices, strict=False))
        if key.lower() in lettered and key.lower() not in map(str.lower, choices):
            by_place = lettered[key.lower()]
            bearing = _bearing_letter(key.lower(), choices)
            if bearing and by_place not in bearing:
                raise self._refusal(
                    f"the answer {key} may mean “{bearing[0][:60]}” or, by its place among the choices, "
                    f"“{by_place[:60]}”. Write the right choice in full"
                )
            return [by_place]
        if choices and set(_parts(key, ";")) <= set(choices):
            return _parts(key, ";")
        if ";" in key:
            self._note(f"“{key[:80]}” is one answer. To accept several, put | between them")
        return keys

    def _tolerance(self, cell: str) -> str:
        written = _TOLERANCE.fullmatch(cell)
        number = read_number(written[1], self._language) if written else None
        if number is None:
            raise self._refusal(f"expected a number as the tolerance, found {cell[:60]}")
        digits = f"{number.normalize():f}"
        if "%" in cell:
            self._note(f"the tolerance {cell} is read as {digits} either side of the key, and not as a share of it")
        elif re.search(r"[1-9]\d*[.,]\d{3}$", cell):
            self._note(f"the tolerance {cell} is read as {digits}, by the study's language")
        return digits
