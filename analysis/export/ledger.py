"""What the tables held when they were written, for the changes that no other table would contradict.

It keeps no text that a participant typed, only checksums too short to give it away, so such text can be redacted.
"""

import re
import zlib
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd
from pydantic import BaseModel, ValidationError

from analysis.columns import TABLES
from analysis.export.sheets import Sheet, quoted
from analysis.plan import Plan
from analysis.tables import TRUTHS, read_text
from crawler.errors import UserError

LEDGER_FILE = "ledger.json"
_ON_PURPOSE = f"An edit made on purpose needs {LEDGER_FILE} deleted."
_LABELS = ("site", "treatment", "session", "stratum", "status")
_KEYS = {"trials": ["question"], "questionnaire": ["item", "block"], "blocks": ["block"]}
# By table, the columns that must stay as they are, and those that may be redacted.
_FIXED = {
    "blocks": ("block", "site", "treatment", "question_set", "status"),
    "trials": ("position", "ease", "block"),
    "questionnaire": ("block",),
    "views": ("question", "page", "source", "how", "blocked", "fault", "search", "tab", "link_region"),
    "suggestions": ("question", "at", "event", "page", "target"),
}
_TEXTS = {
    "blocks": (),
    "trials": ("answer", "evidence_url", "evidence_page"),
    "questionnaire": ("value",),
    "views": ("url", "title", "query", "link_text"),
    "suggestions": (),
}
_MAX_ROUNDING = 0.501  # in seconds


class Rows(BaseModel):
    """One participant's rows of one table, in the order of `_ordered`."""

    count: int
    checksums: dict[str, list[int]]  # by column
    seconds: list[float | None] = []


class Entry(BaseModel):
    """What the tables held of one participant."""

    labels: dict[str, str]  # by column of the participants' table
    outcomes: dict[str, str] = {}  # by question
    items: list[str] = []
    tables: dict[str, Rows]


class Ledger(BaseModel):
    """The contents of ledger.json: an entry for each participant, by their label."""

    participants: dict[str, Entry]


def plain(text: str) -> str:
    """Return `text` without the white space that reading a table may change."""
    return " ".join(text.split())


def _checksum(text: str) -> int:
    return zlib.crc32(plain(text).encode(errors="replace")) % 2**16


def _checksums(cells: pd.Series) -> pd.Series:
    places, values = cells.factorize(use_na_sentinel=False)
    checksums = np.array([_checksum(text) for text in values.astype("string").fillna("")], int)
    return pd.Series(checksums[places], cells.index)


def _ordered(table: str, rows: pd.DataFrame) -> pd.DataFrame:
    """Each participant's rows together, in an order that no edited position changes."""
    return rows.sort_values(["participant", *_KEYS.get(table, [])], kind="stable")


def ledger_of(tables: Mapping[str, pd.DataFrame]) -> Ledger:
    """Return the ledger of the tidy `tables`, whose rows must be in order."""
    entries = _entries(tables)
    for table, fixed in _FIXED.items():
        rows = _ordered(table, tables[table])
        checksums = {column: _checksums(rows[column]).to_numpy() for column in (*fixed, *_TEXTS[table])}
        seconds = rows["seconds"].round(3).to_numpy(object, na_value=None) if "seconds" in rows else None
        for participant, places in rows.groupby("participant").indices.items():
            entries[participant].tables[table] = Rows(
                count=len(places),
                checksums={column: values[places].tolist() for column, values in checksums.items()},
                seconds=[] if seconds is None else seconds[places].tolist(),
            )
    return Ledger(participants=entries)


def _entries(tables: Mapping[str, pd.DataFrame]) -> dict[str, Entry]:
    """Return each participant's entry, with its `tables` left empty."""
    entries = {}
    for person in tables["participants"].itertuples():
        labels = {name: plain(getattr(person, name)) for name in _LABELS}
        entries[person.participant] = Entry(labels=labels, tables={})
    for trial in tables["trials"][["participant", "question", "outcome"]].itertuples():
        entries[trial.participant].outcomes[trial.question] = trial.outcome
    for reply in tables["questionnaire"][["participant", "item"]].itertuples():
        entries[reply.participant].items.append(reply.item)
    return entries


def read_ledger(folder: Path) -> Ledger | None:
    """Return the ledger of the export in `folder`, or None if it is an older one, or someone meant to edit it."""
    path = folder / LEDGER_FILE
    if not path.is_file():
        return None
    try:
        return Ledger.model_validate_json(read_text(path))
    except ValidationError as error:
        raise UserError(f"{path} is damaged: {' '.join(str(error).splitlines()[:3])}") from error


def check_against_ledger(sheets: Mapping[str, Sheet], ledger: Ledger, plan: Plan) -> None:
    """Refuse the first difference. The rows of `sheets` are in order, and belong to listed participants."""
    sheets = {table: replace(sheet, advice=f"{sheet.advice} {_ON_PURPOSE}") for table, sheet in sheets.items()}
    found = _entries({table: sheet.rows for table, sheet in sheets.items()})
    # Someone who is gone from every table was removed on purpose, as after a late withdrawal.
    written = {participant: entry for participant, entry in ledger.participants.items() if participant in found}
    _check_participants(sheets["participants"], written, found)
    _check_trials(sheets["trials"], written, found)
    _check_replies(sheets["questionnaire"], written, found)
    recorded = [table for table in _FIXED if table != "blocks" or plan.format > 1]
    for table in recorded:
        _check_count(sheets[table], table, written)
    for table in recorded:
        _check_cells(replace(sheets[table], rows=_ordered(table, sheets[table].rows)), table, written, plan)


def _check_participants(sheet: Sheet, written: Mapping[str, Entry], found: Mapping[str, Entry]) -> None:
    for line, participant in sheet.rows["participant"].items():
        if participant not in written:
            sheet.refuse(line, f"{LEDGER_FILE} has no participant {quoted(participant)}")
        for name, now in found[participant].labels.items():
            before = written[participant].labels.get(name)
            is_exclusion = name == "status" and now == "excluded"
            if now != before and name != "session" and not is_exclusion:
                sheet.refuse(line, f"{name} is {quoted(now)}, but {LEDGER_FILE} has {quoted(before)}")
    _check_sessions(sheet, written)


def _check_sessions(sheet: Sheet, written: Mapping[str, Entry]) -> None:
    """A lab session named by its date may be respelt, as long as the same people stay together."""
    before = [written[participant].labels.get("session") for participant in sheet.rows["participant"]]
    names = sheet.rows[["session"]].assign(before=before).drop_duplicates()
    is_regrouped = names["session"].duplicated() | names["before"].duplicated()
    sheet.refuse_any(is_regrouped, f"session is {{session}}, which groups people otherwise than {LEDGER_FILE} does")


def _may_be_converted(text: str) -> bool:
    """Whether a spreadsheet could have made this text: a number, a date, a time, a truth value or an error."""
    if text.lower() in TRUTHS or text.startswith("#"):
        return True
    words = re.findall(r"[^\W\d_]{3,}", text)  # A date has one at most, its month.
    return bool(re.search(r"\d", text)) and len(words) <= 1 and not re.search(r"[\[*]|://", text)


def _check_trials(sheet: Sheet, written: Mapping[str, Entry], found: Mapping[str, Entry]) -> None:
    for trial in sheet.rows.itertuples():
        before = written[trial.participant]
        if trial.question not in before.outcomes:
            sheet.refuse(trial.Index, f"{trial.participant} had no question {quoted(trial.question)}")
        outcome = before.outcomes[trial.question]
        if trial.outcome != outcome:
            sheet.refuse(trial.Index, f"outcome is {quoted(trial.outcome)}, but {LEDGER_FILE} has {quoted(outcome)}")
    for participant, entry in written.items():
        for question in entry.outcomes:
            if question not in found[participant].outcomes:
                sheet.refuse(None, f"the row of {participant} for question {quoted(question)} is missing")


def _check_replies(sheet: Sheet, written: Mapping[str, Entry], found: Mapping[str, Entry]) -> None:
    for reply in sheet.rows.itertuples():
        if reply.item not in written[reply.participant].items:
            sheet.refuse(reply.Index, f"{reply.participant} gave no reply to item {quoted(reply.item)}")
    for participant, entry in written.items():
        for item in entry.items:
            if item not in found[participant].items:
                sheet.refuse(None, f"the row of {participant} for item {quoted(item)} is missing")


def _check_count(sheet: Sheet, table: str, written: Mapping[str, Entry]) -> None:
    counts = Counter(sheet.rows["participant"].tolist())
    for participant, entry in written.items():
        before = entry.tables[table].count if table in entry.tables else 0
        now = counts[participant]
        if now != before:
            line = min(sheet.rows.index[sheet.rows["participant"] == participant], default=None)
            sheet.refuse(line, f"{participant} has {now} of these rows, but {LEDGER_FILE} counts {before}")


def _written_checksums(parts: list[Rows], column: str) -> np.ndarray:
    return np.fromiter(chain.from_iterable(part.checksums[column] for part in parts), int)


def _check_cells(sheet: Sheet, table: str, written: Mapping[str, Entry], plan: Plan) -> None:
    """`sheet` has as many rows of each participant as were written, in the order of `_ordered`."""
    rows = sheet.rows
    if rows.empty:
        return
    fixed = [name for name in _FIXED[table] if TABLES[table][name].since <= plan.format]
    texts = [name for name in _TEXTS[table] if TABLES[table][name].since <= plan.format]
    try:
        parts = [written[participant].tables[table] for participant in rows["participant"].unique()]
        columns = (*fixed, *texts)
        before = pd.DataFrame({name: _written_checksums(parts, name) for name in columns}, rows.index)
        times = [value for part in parts for value in part.seconds]
        seconds = pd.Series(times or None, rows.index, dtype=float)
    except (KeyError, ValueError, OverflowError) as error:
        raise UserError(f"{sheet.path.with_name(LEDGER_FILE)} is damaged: it lacks part of {table}.") from error
    for column in fixed:
        is_changed = _checksums(rows[column]) != before[column]
        sheet.refuse_any(is_changed, f"{column} is {{{column}}}, which is not what navlab wrote")
    if "seconds" in rows:
        is_changed = (rows["seconds"].fillna(-1) - seconds.fillna(-1)).abs() > _MAX_ROUNDING
        sheet.refuse_any(is_changed, "seconds is {seconds}, which is not what navlab wrote")
    for column in texts:
        _check_texts(sheet, column, before[column], plan)


def _check_texts(sheet: Sheet, column: str, before: pd.Series, plan: Plan) -> None:
    """Text may be blanked or reworded, but neither converted by a spreadsheet nor moved to another row."""
    now = _checksums(sheet.rows[column])
    is_changed = now != before
    changed = sheet.rows[is_changed]
    # Checksums this short agree by chance now and then, so most of the changed cells must have moved.
    moved = Counter(now[is_changed]) & Counter(before[is_changed])
    if moved.total() > len(changed) / 2:
        sheet.refuse_any(is_changed & now.isin(list(moved)), f"{column} is {{{column}}}, which belongs to another row")
    is_refused = changed[column].map(_may_be_converted).astype(bool)
    if column == "answer":
        # The report lists the wrong answers. Of the others it needs only the outcome.
        is_refused &= changed["outcome"] == "wrong"
    if column == "value":
        is_refused |= changed["item"].isin([item.id for item in plan.items if item.options])
    source = "navlab wrote" if column in ("url", "title") else "{participant} gave"
    sheet.refuse_any(is_refused, f"{column} is {{{column}}}, which is not what {source}")
