"""After a withdrawal, no file that navlab made by itself holds what the person wrote."""

import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from studysite.runtime.scratch import erase_abandoned, scratch_folder, scratch_folder_in
from tests.support.commands import eventually
from tests.support.studies import Client, study_source

FIRST_FORMAT = Path(__file__).parents[2] / "fixtures/formats/1/navlab.sqlite3"
WORDS = "zebra-quartz-private"
QUESTIONS = [{"id": f"q{n}", "text": "?", "answers": {"a": {"correct": "right"}}} for n in (1, 2)]
WITHDRAW = """
from studysite.studies import clock, models, proctoring
proctoring.withdraw(models.Participant.objects.get(number=1), "pat", clock.moment())
"""
FROM_A_PANEL = f"""
from studysite.studies import links, models
person = models.Participant.objects.get(number=1)
link = links.make_link(person.study, links.LinkWish("panel", 2))
models.Arrival.objects.create(link=link, code=person.code, panel_id="{WORDS}")
"""


IN_A_SECOND_BLOCK = """
from studysite.studies import clock, codes, enrolment, models, progress
from studysite.studies.lifecycle import find_study
now = clock.moment()
person = enrolment.enrol(codes.issue_codes(find_study("study"), "monday", 1, "real")[0], now)
progress.ready(person, now)
progress.settle_overdue(now.plus(601))
person = progress.attend(models.Participant.objects.get(), now.plus(602))
progress.reply(person, "block", {}, now.plus(603))
progress.ready(person, now.plus(604))
assert models.Block.objects.exclude(started_at=None).count() == 2
"""
NOT_YET_CONSENTED = f"""
from studysite.studies import links, models
link = links.make_link(models.Study.objects.get(), links.LinkWish("open"))
models.Arrival.objects.create(link=link, screening={{"health": "{WORDS}"}})
"""


def holders(folder):
    return [path.name for path in folder.rglob("*") if path.is_file() and WORDS.encode() in path.read_bytes()]


@pytest.fixture
def answered(navlab):
    navlab.load(study_source(questions=QUESTIONS))
    navlab.serve()
    for code, answer in zip(navlab.codes("study", 2), (WORDS, "someone else's"), strict=True):
        Client(navlab.json("seat", navlab.url)).begin(code).send(answer=answer)
    assert holders(navlab.home)


def stopped_backup(navlab, name):
    """A backup that is held still while it has a copy of the database."""
    backup = navlab.start("backup", "-o", f"backups/{name}")
    eventually(lambda: list(navlab.folder.glob(f"backups/.*/{name}")))
    os.kill(backup.pid, signal.SIGSTOP)
    return backup


def test_a_killed_backup_is_erased_and_a_running_one_is_not(navlab, answered):
    navlab.sql("CREATE TABLE ballast AS SELECT randomblob(40000000)")  # It makes a backup last long enough to stop.
    running = stopped_backup(navlab, "running.zip")
    killed = stopped_backup(navlab, "killed.zip")
    navlab("shell", "-c", WITHDRAW)
    navlab.kill(killed)
    os.kill(running.pid, signal.SIGCONT)
    assert running.wait() == 0, running.output()
    assert zipfile.ZipFile(navlab.folder / "backups/running.zip").testzip() is None
    eventually(lambda: not list(navlab.home.glob("work/*")) and not list(navlab.home.glob("erasing/*")))
    assert os.listdir(navlab.folder / "backups") == ["running.zip"] and holders(navlab.home) == []


def test_the_log_is_emptied_once_a_reader_lets_go(navlab, answered):
    with closing(sqlite3.connect(navlab.home / "navlab.sqlite3")) as export:
        export.execute("BEGIN")
        export.execute("SELECT * FROM studies_trial").fetchall()
        navlab("shell", "-c", WITHDRAW)
        assert list(navlab.home.glob("erasing/*"))
    eventually(lambda: not list(navlab.home.glob("erasing/*")))
    assert holders(navlab.home) == []


def test_the_copy_from_before_an_upgrade_loses_only_that_person(navlab, answered):
    navlab.kill(navlab.server)
    navlab("shell", "-c", FROM_A_PANEL)
    navlab("migrate", "sessions", "zero")
    navlab("list")
    (copy,) = (navlab.home / "before-migration").iterdir()
    assert holders(copy.parent)
    navlab("shell", "-c", WITHDRAW)
    assert holders(navlab.home) == []
    with closing(sqlite3.connect(copy)) as db:
        assert db.execute("SELECT answer FROM studies_trial WHERE answer != ''").fetchall() == [("someone else's",)]


def test_the_copy_keeps_no_more_of_them_than_the_database_does(navlab):
    sites = {"a": "http://a.invalid/", "b": "http://b.invalid/"}
    questions = [
        asked | {"start": "/start", "time_limit": "20m", "answers": dict.fromkeys(sites, {"correct": "right"})}
        for asked in QUESTIONS
    ]
    navlab.load(study_source(sites, questions=questions, within=["site"]))
    navlab("shell", "-c", IN_A_SECOND_BLOCK + NOT_YET_CONSENTED)
    copy = navlab.home / "before-migration/navlab.sqlite3"
    copy.parent.mkdir()
    navlab.sql("VACUUM INTO ?", str(copy))
    navlab("shell", "-c", WITHDRAW)
    for table in ("studies_participant", "studies_block", "studies_trial", "studies_event"):
        assert rows_of(copy, table) == rows_of(navlab.home / "navlab.sqlite3", table)
    assert holders(copy.parent) == []


def rows_of(database, table):
    with closing(sqlite3.connect(database)) as db:
        db.row_factory = sqlite3.Row
        return [dict(row) | {"changed_at": None} for row in db.execute(f"SELECT * FROM {table} ORDER BY id")]


def test_a_deleted_study_leaves_no_answer_in_a_copy_of_the_first_format(navlab):
    navlab.home.mkdir()
    shutil.copy(FIRST_FORMAT, navlab.home)
    ((name,),) = navlab.sql("SELECT name FROM studies_study")
    assert navlab.sql("SELECT * FROM studies_trial")
    navlab("delete", "study", name, "--confirm", name)
    (copy,) = (navlab.home / "before-migration").iterdir()
    assert rows_of(copy, "studies_trial") == rows_of(copy, "studies_event") == rows_of(copy, "studies_reply") == []
    assert {(row["status"], row["used"]) for row in rows_of(copy, "studies_participant")} == {("withdrawn", 0)}


def test_only_abandoned_scratch_folders_are_erased(home, tmp_path):
    dies = """
import os, pathlib, sys
from studysite.runtime.scratch import scratch_folder, scratch_folder_in
outside = pathlib.Path(sys.argv[1])
with scratch_folder() as one, scratch_folder(in_work=False) as two, scratch_folder_in(outside) as three:
    for folder in (one, two, three):
        (folder / "copy").write_text(sys.argv[2])
    os._exit(0)
"""
    subprocess.run([sys.executable, "-c", dies, tmp_path, WORDS], check=True)
    (home / "work/tmpk3x_9a1b").mkdir()
    (home / "work/tmpk3x_9a1b/copy").write_text(WORDS)
    assert len(holders(tmp_path)) == 4
    crawl = home / "work/7-1"
    crawl.mkdir()
    with scratch_folder() as inside, scratch_folder_in(tmp_path) as outside:
        erase_abandoned()
        assert inside.exists() and outside.exists() and holders(tmp_path) == []
    assert sorted(tmp_path.rglob("*")) == [home, home / "work", crawl]
