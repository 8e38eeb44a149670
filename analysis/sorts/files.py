"""Reading a card sort as other tools export it, any table of lists and members, and a table of merges."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from analysis.sorts.deck import MAX_CARDS, MIN_CARDS
from analysis.sorts.sort import CardSort, Listing
from analysis.sorts.spelling import name_key
from analysis.tables import TRUTHS, Table, column_key, is_marker, read_columns, read_table
from analysis.tables.names import plain_id
from analysis.trees.result_files import LEFT_OUT
from analysis.trees.tree import label_key, tidy_label
from analysis.words import counted, joined
from crawler.errors import UserError

MAX_ROWS = 2_000_000
MAX_MEMBERS = 100_000
# Where a table has several headings of one column, the first here is taken.
_HEADINGS = {
    "participant": "participant, participant id, participant number, respondent, respondent id, respondent number, "
    "user id, sorter, subject, owner, person, user",
    "card": "card label, card name, card title, card, member, member name, item, screen name, "
    "card id, member id, user, user id, username",
    "group": "group label, group name, category label, category name, group, category, list name, list, pile, "
    "group id, category id, list id",
    "number": "group number, group id, category id, list id",
    "merged": "merged group, standardized category, standardised category, standardized category label",
    "description": "description, list description",
    "question": "question",
    "status": "status, complete, completed",
    "cohort": "cohort",
}
_KEYS = {name: [column_key(heading) for heading in headings.split(", ")] for name, headings in _HEADINGS.items()}
_UNFINISHED = (*LEFT_OUT, "no", "unfinished")
_UNSORTED = ("unsorted", "unsortedcards", "notsorted")


class Imported(NamedTuple):
    """The sort in a file. One that names no participants is only lists, each of which then stands for a person."""

    sort: CardSort
    notes: list[str]
    cohort: str  # only navlab's own exports name one


class _Record(NamedTuple):
    line: int
    participant: str
    card: str
    group: str
    number: str
    merged: str
    description: str
    question: str
    status: str
    cohort: str


def _places(table: Table) -> dict[str, int | None]:
    places = {}
    for name, keys in _KEYS.items():
        places[name] = next((table.place(key) for key in keys if key in table.keys), None)
    if places["participant"] == places["card"]:  # In a table of lists, the users are the members.
        places["participant"] = None
    return places


def _open(path: Path) -> Table:
    """Return the table below the first row that names cards and groups, with its own headings as its keys."""
    synonyms = {key: name for name in ("card", "group") for key in _KEYS[name]}
    try:
        table = read_table(path, ["card", "group"], synonyms)
    except UserError as refusal:
        advice = "A sort has a row for each participant and card, with the columns participant, card and group."
        raise UserError(f"{refusal} {advice}") from None
    return Table(path, table.header, table.header.column_keys, table.rows)


def _records(table: Table, places: Mapping[str, int | None]) -> Iterator[_Record]:
    for count, row in enumerate(table.rows):
        if count == MAX_ROWS:
            raise UserError(f"{table.path} has more than the {MAX_ROWS:,} rows that navlab reads of a card sort.")
        participant, *others = map(row.cell, places.values())
        yield _Record(row.line, plain_id(participant), *others)


def _of_question(path: Path, records: list[_Record], question: str) -> list[_Record]:
    present = list(dict.fromkeys(record.question for record in records))
    if question in present and question:
        return [record for record in records if record.question == question]
    if question or len(present) > 1:
        raise UserError(f"Choose one of the sorts in {path} with --question. It has: {joined(present) or 'only one'}.")
    return records


def _check(path: Path, records: Iterable[_Record], has_participants: bool) -> None:
    for record in records:
        if not record.card:
            raise UserError(f"{path}, line {record.line} names no card.")
        if has_participants and not record.participant:
            raise UserError(f"{path}, line {record.line} names no participant.")


def _check_no_repeats(path: Path, records: Iterable[_Record]) -> None:
    """A card twice in one list suggests several people's groups, under a heading that was not understood."""
    seen = set()
    for record in records:
        if (key := (record.card, record.group, record.number)) in seen:
            raise UserError(
                f"{path}, line {record.line} repeats “{record.card}” in “{record.group}”. If the rows are of several "
                "people, call the column that tells them apart participant."
            )
        seen.add(key)


def _finished(records: list[_Record], heading: str) -> list[_Record]:
    """Return the records less those that the column with this `heading` marks as unfinished."""
    words = {*_UNFINISHED, *(word for word, is_true in TRUTHS.items() if not is_true)}
    if column_key(heading) == "status":
        words.remove("0")  # There it is a code, which Qualtrics gives an ordinary response.
    unfinished = {status for status in {record.status for record in records} if column_key(status) in words}
    return [record for record in records if record.status not in unfinished]


def _card_labels(records: Iterable[_Record]) -> dict[str, str]:
    """Return the label of each card as it is written. Spellings are one card, unless somebody was given both."""
    sorters = defaultdict(set)
    for record in records:
        sorters[record.card].add(record.participant)
    alike = defaultdict(list)
    for written in sorted(sorters, key=lambda written: -len(sorters[written])):
        alike[label_key(written)].append(written)
    labels: dict[str, str] = {}
    for spellings in alike.values():
        given = Counter(participant for written in spellings for participant in sorters[written] if participant)
        are_distinct = max(given.values(), default=0) > 1
        labels |= {written: tidy_label(written if are_distinct else spellings[0]) for written in spellings}
    return labels


def _lists(records: list[_Record], has_participants: bool) -> CardSort:
    labels = _card_labels(records)
    cards = sorted(set(labels.values()))
    numbers = {card: number for number, card in enumerate(cards)}
    tidy = {name: tidy_label(name) for name in {record.group for record in records}}
    is_unsorted = {name: column_key(name) in _UNSORTED for name in tidy}
    lacks_name = {name: is_marker(name) for name in tidy}
    members = defaultdict(set)
    spellings: dict[tuple[str, str, str], Counter[str]] = defaultdict(Counter)
    descriptions = {}
    for record in records:
        # A group with a number is one even if it has no name.
        is_nameless = lacks_name[record.group] and is_marker(record.number)
        if not is_nameless and not is_unsorted[record.group]:
            name = tidy[record.group]
            # One person's "Pets" and "pets" are one group, unless they have different numbers.
            key = (record.participant, name_key(name) if has_participants else name, record.number)
            spellings[key][name] += 1
            members[key].add(numbers[labels[record.card]])
            descriptions[key] = record.description
    names = {key: max(sorted(uses), key=uses.__getitem__) for key, uses in spellings.items()}
    participants: dict[str, int] = {}
    lists = []
    # Sorted, so that the rows' order changes no seeded result.
    for place, key in enumerate(sorted(members, key=lambda key: (key[0], names[key], key))):
        participant = key[0]
        owner = participants.setdefault(participant if has_participants else str(place), len(participants))
        lists.append(Listing(owner, names[key], tuple(sorted(members[key])), descriptions[key]))
    return CardSort(cards, list(participants), lists, _merges_in(records))


def _merges_in(records: Iterable[_Record]) -> dict[str, str]:
    """Return the merged name of each group's name that the file always merges in one way."""
    merged = defaultdict(set)
    for record in records:
        merged[record.group].add(record.merged)
    return {name: min(others) for name, others in merged.items() if len(others) == 1 and not is_marker(min(others))}


def _notes(sort: CardSort, left_out: set[str], has_participants: bool) -> Iterator[str]:
    if left_out:
        yield f"Left out {counted(len(left_out), 'participant')} who did not finish, or who placed no card."
    if not has_participants:
        return
    placed = Counter((listing.participant, card) for listing in sort.lists for card in listing.cards)
    if repeating := {participant for (participant, _), count in placed.items() if count > 1}:
        yield f"{counted(len(repeating), 'participant')} put a card in several groups. Each pair counts once."
    cards_of = Counter(participant for participant, _ in placed)
    if partial := [count for count in cards_of.values() if count < len(sort.cards)]:
        yield f"{counted(len(partial), 'participant')} left cards unsorted, which count as together with no other."


def read_sort(path: Path, question: str = "", as_lists: bool = False) -> Imported:
    """Read a table with a row for each card that somebody put in a group. Raises UserError.

    `question` picks one of several sorts. With `as_lists`, the table may have more members than a sort has cards.
    """
    table = _open(path)
    places = _places(table)
    has_participants = places["participant"] is not None
    records = _of_question(path, list(_records(table, places)), question)
    _check(path, records, has_participants)
    if not has_participants:
        _check_no_repeats(path, records)
    sort = _lists(_finished(records, heading=table.header.cell(places["status"])), has_participants)
    if not sort.lists or len(sort.cards) < MIN_CARDS:
        raise UserError(f"{path} holds no finished sort of two cards or more.")
    most = MAX_CARDS if has_participants and not as_lists else MAX_MEMBERS
    if len(sort.cards) > most:
        raise UserError(
            f"{path} has {len(sort.cards):,} different cards. A sort may have {MAX_CARDS}, and `navlab analyse lists` "
            f"takes {MAX_MEMBERS:,} members."
        )
    left_out = {record.participant for record in records if record.participant}.difference(sort.participants)
    return Imported(sort, list(_notes(sort, left_out, has_participants)), records[0].cohort)


def read_merges(path: Path) -> dict[str, str]:
    """Read a table with the columns name and merged, and return the second by the first. Raises UserError."""
    synonyms = dict.fromkeys(_KEYS["group"], "name") | dict.fromkeys([*_KEYS["merged"], "into", "mergeinto"], "merged")
    rows = read_columns(path, ["name", "merged"], synonyms=synonyms)
    return {tidy_label(row.cell(0)): tidy_label(row.cell(1)) for row in rows if row.cell(1)}
