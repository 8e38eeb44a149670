"""Erasing a withdrawn participant from the places that deleting their rows does not reach.

Some of that must wait, as for an export that is reading the database. So each withdrawal leaves a marker, named by the
participant's code, and the server and every command finish the work that is marked.
"""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from django.db import connection

from crawler.folders import data_folder, data_home
from studysite.runtime.scratch import erase_abandoned

_MARKERS = "erasing"
_BUSY_TIMEOUT = 0.2  # Participants' answers wait for as long as a checkpoint does.
_ERASE_PARTICIPANT = (
    "DELETE FROM studies_event WHERE participant_id = ?",
    "DELETE FROM studies_reply WHERE participant_id = ?",
    "UPDATE studies_action SET detail = '' WHERE participant_id = ? AND kind != 'pay'",
    """UPDATE studies_participant SET status = 'withdrawn', stage = 'done', position = 0, stratum = '',
        reason = '', started_at = NULL, ended_at = NULL, running_since = NULL, deadline = NULL WHERE id = ?""",
)
_ERASE_BLOCKS = (
    "DELETE FROM studies_trial WHERE block_id IN (SELECT id FROM studies_block WHERE participant_id = ?)",
    "UPDATE studies_block SET used = 0 WHERE participant_id = ?",
)
_ERASE_ARRIVAL = (
    "UPDATE studies_participant SET device = '', window_width = NULL, window_height = NULL WHERE id = ?",
    "UPDATE studies_arrival SET panel_id = '' WHERE code_id = (SELECT code_id FROM studies_participant WHERE id = ?)",
    """UPDATE studies_seat SET device = '', window_width = NULL, window_height = NULL
        WHERE code_id = (SELECT code_id FROM studies_participant WHERE id = ?)""",
)
# A copy keeps the format that it had. In format 1, trials and the clock belong to the participant.
_ERASE_WITHOUT_BLOCKS = (
    "DELETE FROM studies_trial WHERE participant_id = ?",
    "UPDATE studies_participant SET used = 0 WHERE id = ?",
)


def erase_traces(code_letters: str) -> None:
    """Erase what is left of the participant with this code. Call it once their withdrawal is committed."""
    (data_folder(_MARKERS) / code_letters).touch()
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
        erase_trials = _ERASE_BLOCKS if "studies_block" in tables else _ERASE_WITHOUT_BLOCKS
        erase_arrival = _ERASE_ARRIVAL if "studies_arrival" in tables else ()
        db.execute("PRAGMA secure_delete = ON")
        for code in codes:
            people = db.execute(find, [code]).fetchall()
            for statement in (*erase_trials, *erase_arrival, *_ERASE_PARTICIPANT):
                db.executemany(statement, people)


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
