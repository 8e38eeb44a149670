"""Erasing someone who withdrew, or whose study was deleted, from the places that deleting their rows does not reach.

Some of that must wait, as for an export that is reading the database. So each erasure leaves a marker, named by the
participant's code, and the server and every command finish the work that is marked.
"""

import sqlite3
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from django.db import connection

from crawler.folders import data_folder, data_home
from studysite.runtime.scratch import erase_abandoned

_MARKERS = "erasing"
_BUSY_TIMEOUT = 0.2  # Participants' answers wait for as long as a checkpoint does.
_DELETE = (
    "DELETE FROM studies_event WHERE participant_id = ?",
    "DELETE FROM studies_reply WHERE participant_id = ?",
)
# A copy keeps the format that it had. In format 1, trials and the clock belong to the participant.
_DELETE_TRIALS = "DELETE FROM studies_trial WHERE block_id IN (SELECT id FROM studies_block WHERE participant_id = ?)"
_DELETE_TRIALS_WITHOUT_BLOCKS = "DELETE FROM studies_trial WHERE participant_id = ?"


class _Blanking(NamedTuple):
    """What a withdrawal leaves in a table's columns, in the rows that `condition` finds by a participant's id."""

    table: str
    condition: str
    values: dict[str, object]


_BY_CODE = "code_id = (SELECT code_id FROM studies_participant WHERE id = ?)"
_NO_DISPLAY: dict[str, object] = {"device": "", "window_width": None, "window_height": None}
_NO_TIMES: dict[str, object] = {"used": 0, "started_at": None, "ended_at": None}
_NO_PROGRESS: dict[str, object] = {
    "status": "withdrawn",
    "stage": "done",
    "position": 0,
    "opening": "shown",
    "start_url": "",
    "browsing_since": None,
    "question_ends": None,
    "running_since": None,
    "deadline": None,
    "holds": "[]",
    "stratum": "",
    "reason": "",
}
_BLANKINGS = (
    _Blanking("studies_participant", "id = ?", _NO_PROGRESS | _NO_TIMES | _NO_DISPLAY),
    _Blanking("studies_block", "participant_id = ?", _NO_TIMES | {"is_cut_short": False}),
    _Blanking("studies_action", "participant_id = ? AND kind != 'pay'", {"detail": ""}),
    _Blanking("studies_arrival", _BY_CODE, {"panel_id": ""}),
    _Blanking("studies_seat", _BY_CODE, _NO_DISPLAY),
)


def erase_traces(codes: Iterable[str]) -> None:
    """Erase what is left of the participants whose codes have these letters, once their rows' erasure is committed."""
    markers = data_folder(_MARKERS)
    for letters in codes:
        (markers / letters).touch()
    finish_erasures()


def finish_erasures() -> None:
    """Erase what can be erased now, and leave the rest for the next call. It is cheap when nothing is waiting."""
    erase_abandoned()
    markers = list(data_home().glob(f"{_MARKERS}/*"))
    if not markers:
        return
    codes = [marker.name for marker in markers]
    is_finished = True
    for copy in data_home().glob("before-migration/*.sqlite3"):
        try:
            _erase_from_copy(copy, codes)
        except sqlite3.DatabaseError:  # It is busy or damaged, or the disk is full.
            is_finished = False
    with suppress(sqlite3.OperationalError):
        if _empty_write_ahead_log() and is_finished:
            for marker in markers:
                marker.unlink(missing_ok=True)


def _erase_from_copy(copy: Path, codes: list[str]) -> None:
    """Erase these participants from a copy that was made before an upgrade. It stays usable for everyone else."""
    find = """SELECT person.id FROM studies_participant person
        JOIN studies_code code ON code.id = person.code_id WHERE code.letters = ?"""
    with closing(sqlite3.connect(copy, timeout=_BUSY_TIMEOUT)) as db, db:
        tables = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
        if "studies_participant" not in tables:
            return
        db.execute("PRAGMA secure_delete = ON")
        people = [row for code in codes for row in db.execute(find, [code])]
        delete_trials = _DELETE_TRIALS if "studies_block" in tables else _DELETE_TRIALS_WITHOUT_BLOCKS
        for statement in (delete_trials, *_DELETE):
            db.executemany(statement, people)
        for blanking in _BLANKINGS:
            _blank(db, blanking, people)
        if "studies_arrival" in tables:
            # Someone who consented after the copy was made has no code in it, so everyone's must go.
            db.execute("UPDATE studies_arrival SET screening = NULL")


def _blank(db: sqlite3.Connection, blanking: _Blanking, people: list[tuple[int]]) -> None:
    """Blank those of the columns that the copy's format has."""
    present = {name for (name,) in db.execute("SELECT name FROM pragma_table_info(?)", [blanking.table])}
    values = {column: value for column, value in blanking.values.items() if column in present}
    if values:
        assignments = ", ".join(f"{column} = ?" for column in values)
        statement = f"UPDATE {blanking.table} SET {assignments} WHERE {blanking.condition}"
        db.executemany(statement, [(*values.values(), *person) for person in people])


def _empty_write_ahead_log() -> bool:
    """Try to empty the log, and return whether that worked. It cannot while someone reads an earlier state."""
    if connection.vendor != "sqlite":
        return True
    with closing(sqlite3.connect(connection.settings_dict["NAME"], timeout=_BUSY_TIMEOUT)) as db:
        # This kind of checkpoint holds nobody up, and shows whether the other kind can succeed.
        _, logged_pages, copied_pages = db.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()
        if copied_pages < logged_pages:
            return False
        is_busy, _, _ = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        return not is_busy
